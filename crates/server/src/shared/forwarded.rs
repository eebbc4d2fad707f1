//! Whose address a request is from, when it came through a proxy.

use std::net::{IpAddr, SocketAddr};

use axum::http::HeaderMap;
use ipnet::IpNet;

/// Each proxy adds the address that it saw to the end of the list. What stands before a stranger's, the stranger wrote.
pub(crate) fn client(trusted: &[IpNet], peer: IpAddr, headers: &HeaderMap) -> IpAddr {
    let lines = headers.get_all("x-forwarded-for").iter().rev();
    let mut earlier = lines.flat_map(|line| line.as_bytes().rsplit(|byte| *byte == b',')).map(address);
    let mut client = peer.to_canonical();
    while trusted.iter().any(|network| network.contains(&client))
        && let Some(Some(before)) = earlier.next()
    {
        client = before.to_canonical();
    }
    client
}

/// Some proxies add the port.
fn address(text: &[u8]) -> Option<IpAddr> {
    let text = str::from_utf8(text).ok()?.trim();
    text.parse().or_else(|_| text.parse().map(|with_port: SocketAddr| with_port.ip())).ok()
}

pub(crate) fn network(text: &str) -> Result<IpNet, &'static str> {
    let network = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
    network.map_err(|_| "it must be an address or a network, such as 127.0.0.1 or 10.0.0.0/8")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_trusted_proxy_wrote_is_believed() {
        let trusted = ["10.0.0.0/8", "::1"].map(|text| network(text).unwrap());
        let cases: [(&str, &[&str], &str); 8] = [
            ("192.0.2.1", &["192.0.2.9"], "192.0.2.1"),
            ("10.0.0.1", &[], "10.0.0.1"),
            ("10.0.0.1", &["192.0.2.9, 192.0.2.1"], "192.0.2.1"),
            ("10.0.0.1", &["192.0.2.9", "192.0.2.1,10.0.0.2"], "192.0.2.1"),
            ("10.0.0.1", &["é, 192.0.2.1:4711"], "192.0.2.1"),
            ("10.0.0.1", &["192.0.2.9, unknown"], "10.0.0.1"),
            ("::ffff:10.0.0.1", &["[2001:db8::1]:80"], "2001:db8::1"),
            ("::1", &["10.0.0.7"], "10.0.0.7"),
        ];
        for (peer, lines, expected) in cases {
            let line = |text: &&str| ("x-forwarded-for".parse().unwrap(), text.as_bytes().try_into().unwrap());
            let found = client(&trusted, peer.parse().unwrap(), &lines.iter().map(line).collect());
            assert_eq!(found.to_string(), expected, "{lines:?}");
        }
    }
}
