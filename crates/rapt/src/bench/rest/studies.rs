//! Studies and their labels.

use anyhow::Result;
use rapt_client::Api;
use rapt_protocol::Class;

use super::Stopwatch;

pub(super) async fn time(_watch: &mut Stopwatch, _admin: &Api, _class: &Class, _round: usize) -> Result<()> {
    Ok(())
}
