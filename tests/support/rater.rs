//! A simulated rater of a study, and a clip for them to label.

use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hyper::Method;
use rapt_camera::{Act, Actor, capture};
use rapt_protocol::studies::{
    ClipFrame, NewRater, PracticeAnswers, PracticeResult, RaterDesk, RaterId, RaterInvitation, Study,
};
use rapt_protocol::{LinkToken, View};

use rapt_client::{Api, Result};

pub struct Rater {
    pub id: RaterId,
    pub api: Api,
}

impl Rater {
    /// Is invited by `admin`, and accepts.
    pub async fn join(admin: &Api, study: &Study, name: &str) -> Result<Self> {
        let path = format!("/api/studies/{}/raters", study.id);
        let invitation: RaterInvitation = admin.send(Method::POST, &path, NewRater { name: name.into() }).await?;
        let (api, token) = (Api::new(&admin.origin), invitation.link.rsplit('#').next().unwrap_or_default().into());
        let secret: LinkToken = api.send(Method::POST, "/api/rater", LinkToken { token }).await?;
        Ok(Self { id: invitation.rater, api: api.with_header("authorization", &format!("Bearer {}", secret.token)) })
    }

    pub async fn desk(&self) -> Result<RaterDesk> {
        self.api.get("/api/rater").await
    }

    /// Passes every practice round, with the answers that the admin's view of the study holds.
    pub async fn qualify(&self, study: &Study) -> Result<()> {
        for (pass, scheme) in self.desk().await?.passes.iter().zip(&study.schemes) {
            let answer = |case| scheme.labels.iter().find(|label| label.examples.contains(case));
            let labels = pass.practice.iter().filter_map(answer).map(|label| label.key.clone()).collect();
            let answers = PracticeAnswers { scheme: scheme.key.clone(), labels };
            self.api.send::<PracticeResult>(Method::POST, "/api/rater/practice", answers).await?;
        }
        Ok(())
    }
}

/// What an admin might upload: an actor who does each thing for two seconds, at two frames a second.
pub fn acted_frames(acts: &[Act]) -> Vec<ClipFrame> {
    let frame = |(act, at_ms): (&Act, u32)| {
        let picture = Actor::new(0).picture(*act, Duration::from_millis(at_ms.into()));
        let (_, _, jpeg) = capture(&picture, View { region: None, longest_side: 400, quality: 60 });
        ClipFrame { at_ms, image: STANDARD.encode(jpeg) }
    };
    acts.iter().flat_map(|act| [act; 4]).zip((0..).step_by(500)).map(frame).collect()
}
