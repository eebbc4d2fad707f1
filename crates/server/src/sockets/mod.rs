//! The student's socket and the teacher's.

mod dashboard;
mod link;
mod open_secrets;
mod student;

use std::sync::Arc;
use std::time::Duration;

use rapt_store::Store;

use crate::shared::auth::Auth;
use crate::shared::jobs::Jobs;
use crate::shared::live::Live;
use crate::shared::secrets::TicketKey;
use crate::shared::site::Site;

const SECRET_CHECK_INTERVAL: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub(crate) struct Sockets {
    pub store: Store,
    pub site: Site,
    pub live: Live,
    pub auth: Auth,
    pub jobs: Jobs,
    pub tickets: Arc<TicketKey>,
    pub open_secrets: Arc<open_secrets::OpenSecrets>,
}

state_parts!(Sockets { auth: Auth });

routes! {
    Sockets;
    /// A WebSocket that carries the live dashboard: a snapshot, then deltas.
    get "/api/lessons/{id}/socket" dashboard::watch_lesson, by session => SWITCHING_PROTOCOLS ToTeacher;
    /// A WebSocket that carries a student's frames and readings. Its first message holds their secret.
    get "/api/student/socket" student::attend_lesson => SWITCHING_PROTOCOLS ToStudent;
}

pub(crate) fn start_jobs(area: &Sockets) {
    area.jobs.repeat(area, "checking students' secrets", SECRET_CHECK_INTERVAL, |area| async move {
        area.open_secrets.check(&area.store).await
    });
}
