//! The school's consent text, and guardians' consent.

use rapt_protocol::admin::{ConsentChange, ConsentPolicy, GuardianConsent};

use super::Administration;
use super::teachers::ManagedClass;
use crate::shared::prelude::*;

const TEXT_CHARS: usize = 5000;

pub async fn get_consent_policy(State(store): State<Store>, _: Staff) -> Result<Json<ConsentPolicy>> {
    Ok(Json(store.consent_policy().await?))
}

pub async fn change_consent_policy(
    State(store): State<Store>,
    _: Admin,
    Body(mut change): Body<ConsentChange>,
) -> Result<Json<ConsentPolicy>> {
    change.text = change.text.map(|text| text.trim().replace("\r\n", "\n"));
    let text = change.text.as_deref().unwrap_or_default();
    if text.chars().count() > TEXT_CHARS {
        return Err(Failure::invalid("text", format!("The text is over the limit of {TEXT_CHARS} characters.")));
    }
    if text.contains(|letter: char| letter.is_control() && !['\n', '\t'].contains(&letter)) {
        return Err(Failure::invalid("text", "The text must not hold control characters."));
    }
    store.change_consent_policy(&change).await?;
    let policy = store.consent_policy().await?;
    let (version, required) =
        (policy.versions.len(), if policy.requires_guardian { "required" } else { "not required" });
    audit::detail(format!("version {version}, guardians' consent {required}"));
    Ok(Json(policy))
}

pub async fn record_guardian_consent(
    area: Administration,
    ManagedClass(class): ManagedClass,
    Body(GuardianConsent { students, given }): Body<GuardianConsent>,
) -> Result<StatusCode> {
    if !area.store.record_guardian_consent(class.id, &students, given).await? {
        return Err(Failure::invalid("students", "One of those students is not in this class."));
    }
    area.live.refresh_students(&students).await?;
    audit::detail(if given { "given" } else { "withdrawn" });
    audit::about_students(students);
    Ok(StatusCode::NO_CONTENT)
}
