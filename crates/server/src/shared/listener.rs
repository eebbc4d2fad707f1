//! Takes connections, plain or with TLS, and gives up on those that never finish a request.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use axum::Router;
use axum_server::accept::NoDelayAcceptor;
use axum_server::tls_rustls::{RustlsAcceptor, RustlsConfig};
use tokio::net::{TcpListener, TcpSocket};

use super::jobs::{FINISHING_TIME, Jobs};

/// Left to itself the kernel would queue megabytes, and so minutes of stale updates, for a slow dashboard.
const SEND_BUFFER: u32 = 128 << 10;
/// A whole school may connect at the bell.
const BACKLOG: u32 = 4096;
const FIRST_REQUEST_TIME: Duration = Duration::from_secs(10);
/// It also ends an idle connection, so it is longer than the minute for which load balancers keep one.
const LATER_REQUEST_TIME: Duration = Duration::from_secs(75);
const MAX_HEADER_BYTES: usize = 64 << 10;

pub fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.set_send_buffer_size(SEND_BUFFER)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Serves until the server stops, and then finishes the requests that have begun.
pub(crate) fn serve(jobs: &Jobs, listener: TcpListener, router: Router, tls: Option<RustlsConfig>) {
    let handle = axum_server::Handle::<SocketAddr>::new();
    let server = axum_server::Server::from_listener(listener).handle(handle.clone());
    let mut server = server.first_request_timeout(FIRST_REQUEST_TIME).acceptor(NoDelayAcceptor);
    server.http_builder().http1().header_read_timeout(LATER_REQUEST_TIME).max_buf_size(MAX_HEADER_BYTES);
    server.http_builder().http2().keep_alive_interval(LATER_REQUEST_TIME);
    let service = router.into_make_service_with_connect_info::<SocketAddr>();
    match tls {
        Some(tls) => jobs.tasks.spawn(server.map(|plain| RustlsAcceptor::new(tls).acceptor(plain)).serve(service)),
        None => jobs.tasks.spawn(server.serve(service)),
    };
    let stopping = jobs.stopping.clone();
    jobs.tasks.spawn(async move {
        stopping.cancelled().await;
        handle.graceful_shutdown(Some(FINISHING_TIME));
    });
}
