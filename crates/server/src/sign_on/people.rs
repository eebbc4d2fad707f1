//! What becomes of someone whom a provider or a platform has vouched for.

use axum::response::{IntoResponse, Response};
use rapt_protocol::ClassId;
use rapt_protocol::admin::RosterEntry;
use rapt_protocol::sign_on::SignOnOutcome;
use serde::Deserialize;

use crate::shared::prelude::*;

/// The claims about a person that ID tokens and rosters share.
#[derive(Default, Deserialize)]
pub(super) struct Person {
    pub name: Option<String>,
    pub given_name: Option<String>,
    pub family_name: Option<String>,
    pub email: Option<String>,
}

impl Person {
    pub fn name_or(&self, site: &Site, otherwise: &str) -> String {
        let parts = Vec::from_iter([&self.given_name, &self.family_name].into_iter().flatten().map(String::as_str));
        let names = [self.name.as_deref().unwrap_or_default(), &parts.join(" "), otherwise];
        names.into_iter().find_map(|name| one_line(site, name)).unwrap_or_default()
    }

    pub fn address(&self) -> Option<String> {
        input::email(self.email.as_deref()?).ok()
    }
}

/// A name from another system is made to fit, since nobody here could correct it.
pub(super) fn one_line(site: &Site, text: &str) -> Option<String> {
    let words =
        text.split(|letter: char| letter.is_control() || letter.is_whitespace()).filter(|word| !word.is_empty());
    let line: String = Vec::from_iter(words).join(" ").chars().take(site.config.limits.max_name_chars).collect();
    (!line.is_empty()).then_some(line)
}

pub async fn admit_student(store: &Store, class: ClassId, join_code: &str, who: &RosterEntry) -> Result<Response> {
    let secret = secrets::new_token();
    store.admit_student(class, who, &secrets::hash(&secret)).await?;
    Ok(Json(SignOnOutcome::Done { path: format!("/join/{join_code}#key={secret}") }).into_response())
}
