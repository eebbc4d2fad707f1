//! Brings a class's roster in line with its course, by the Names and Role Provisioning Service.

use std::collections::HashSet;
use std::time::Duration;

use axum::http::{HeaderMap, header};
use rapt_protocol::ClassId;
use rapt_protocol::admin::RosterEntry;
use rapt_protocol::sign_on::{LinkedCourse, LtiSettings};
use serde::Deserialize;
use serde_json::json;
use url::Url;

use super::claims::{CourseRole, is_id};
use super::key;
use crate::shared::prelude::*;
use crate::sign_on::SignOn;
use crate::sign_on::key_sets::json_of;
use crate::sign_on::people::Person;

const SCOPE: &str = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly";
const MEDIA_TYPE: &str = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json";
const MOST_PAGES: usize = 500;
const SYNC_TIMEOUT: Duration = Duration::from_secs(45);

#[derive(Deserialize)]
struct Access {
    access_token: String,
}

#[derive(Deserialize)]
struct Page {
    members: Vec<Member>,
}

#[derive(Deserialize)]
struct Member {
    user_id: String,
    roles: Vec<String>,
    status: Option<String>,
    #[serde(flatten)]
    person: Person,
}

/// The prefix keeps the platform's user 7 apart from number 7 in an imported roster.
/// On many platforms people edit their own address, so it is not kept: it could lead to a classmate's history.
pub(super) fn entry(site: &Site, user: &str, person: &Person) -> RosterEntry {
    let tag: String = secrets::hash(user)[..2].iter().map(|byte| format!("{byte:02X}")).collect();
    let name = person.name_or(site, &format!("Student {tag}"));
    RosterEntry { name, email: None, external_id: Some(format!("lti:{user}")) }
}

/// The target of the `Link` header whose relation is `next`.
fn next_page(headers: &HeaderMap) -> Option<&str> {
    let lines = headers.get_all(header::LINK).iter().filter_map(|line| line.to_str().ok());
    let mut links = lines.flat_map(|line| line.split('<')).filter_map(|link| link.split_once('>'));
    let is_next = |parameter: &str| {
        let (name, value) = parameter.split_once('=').unwrap_or_default();
        let mut relations = value.split([' ', '"', ',']);
        name.trim().eq_ignore_ascii_case("rel") && relations.any(|relation| relation.eq_ignore_ascii_case("next"))
    };
    links.find(|(_, parameters)| parameters.split(';').any(is_next)).map(|(target, _)| target)
}

async fn access_token(area: &SignOn, platform: &LtiSettings, assertion: &str) -> std::result::Result<String, String> {
    let form = [
        ("grant_type", "client_credentials"),
        ("client_assertion_type", "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"),
        ("client_assertion", assertion),
        ("scope", SCOPE),
    ];
    let answer = area.outbound.send(|client| client.post(&platform.token_url).form(&form)).await;
    let access = answer.map_err(|error| error.to_string()).and_then(json_of::<Access>);
    access.map(|(_, access)| access.access_token).map_err(|cause| format!("asked for access, {cause}"))
}

/// All the current learners, or a clause that says why not: half a list would take the rest off the roster.
async fn learners(
    area: &SignOn,
    platform: &LtiSettings,
    first_page: &str,
    assertion: &str,
) -> std::result::Result<Vec<RosterEntry>, String> {
    let allowed = |url: std::result::Result<Url, _>| {
        let url = url.map_err(|_: url::ParseError| "it gave an address that cannot be read")?;
        let origin = url.origin().ascii_serialization();
        let elsewhere = || format!("the list is at {origin}, and the admin allowed only {}", platform.site_url);
        (origin == platform.site_url).then_some(url).ok_or_else(elsewhere)
    };
    let mut url = allowed(Url::parse(first_page))?;
    let token = access_token(area, platform, assertion).await?;
    let (mut entries, mut seen, limit) =
        (Vec::new(), HashSet::new(), area.site.config.limits.max_lesson_students as usize);
    for _ in 0..MOST_PAGES {
        let answer =
            area.outbound.send(|it| it.get(url.clone()).bearer_auth(&token).header(header::ACCEPT, MEDIA_TYPE));
        let (headers, page) = json_of::<Page>(answer.await.map_err(|error| error.to_string())?)?;
        for member in page.members {
            let is_active = member.status.as_ref().is_none_or(|status| status.eq_ignore_ascii_case("active"));
            let studies =
                is_active && CourseRole::of(&member.roles) == Some(CourseRole::Student) && is_id(&member.user_id);
            if studies && seen.insert(member.user_id.clone()) {
                entries.push(entry(&area.site, &member.user_id, &member.person));
            }
        }
        if entries.len() > limit {
            return Err(format!("the course is over the limit of {limit} students"));
        }
        let Some(next) = next_page(&headers) else { return Ok(entries) };
        url = allowed(url.join(next))?;
    }
    Err(format!("the list is over the limit of {MOST_PAGES} pages"))
}

/// A platform's fault is noted with the course, and leaves the roster as it was.
pub async fn sync(area: &SignOn, class: ClassId) -> Result<()> {
    let Some((platform, Some(url))) = area.store.course(class).await?.map(|it| (it.platform.0, it.roster_url)) else {
        return Ok(());
    };
    let (id, now) = (&platform.client_id, chrono::Utc::now().timestamp());
    let claims = json!({ "iss": id, "sub": id, "aud": platform.token_url, "iat": now - 5, "exp": now + 300, "jti": secrets::new_token() });
    let assertion = key::sign(&area.store, claims).await?;
    let entries = tokio::time::timeout(SYNC_TIMEOUT, learners(area, &platform, &url, &assertion)).await;
    let entries = entries.unwrap_or_else(|_| Err(format!("it took longer than {} s", SYNC_TIMEOUT.as_secs())));
    if let Ok(entries) = &entries {
        area.store.sync_roster(class, entries).await?;
    }
    Ok(area.store.note_roster_sync(class, entries.err().as_deref()).await?)
}

async fn describe(store: &Store, class: ClassId) -> Result<Option<LinkedCourse>> {
    Ok(store.course(class).await?.map(|course| LinkedCourse {
        platform_name: course.platform.0.name,
        offers_roster: course.roster_url.is_some(),
        synced_at: course.synced_at,
        sync_fault: course.sync_fault,
    }))
}

pub async fn get_course(State(store): State<Store>, OwnClass(class): OwnClass) -> Result<Json<Option<LinkedCourse>>> {
    describe(&store, class.id).await.map(Json)
}

pub async fn sync_course(area: SignOn, OwnClass(class): OwnClass) -> Result<Json<LinkedCourse>> {
    sync(&area, class.id).await?;
    let course = describe(&area.store, class.id).await?.filter(|course| course.offers_roster);
    course
        .map(Json)
        .ok_or_else(|| Failure::new(ErrorCode::Conflict, "No learning platform offers this class's roster."))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn next(line: &str) -> Option<String> {
        next_page(&HeaderMap::from_iter([(header::LINK, line.parse().unwrap())])).map(str::to_owned)
    }

    #[test]
    fn the_next_page_is_found_however_the_header_is_spelled() {
        for line in [
            "</m?ids=1,2;3>; rel=next",
            r#"</d>; rel="differences", </m?ids=1,2;3>; REL = "next last""#,
            r#"</m?ids=1,2;3>;title="x";rel="next",</first>; rel="first""#,
        ] {
            assert_eq!(next(line).as_deref(), Some("/m?ids=1,2;3"), "{line}");
        }
        assert_eq!(next(r#"</next>; rel="prev"; title="next""#), None);
    }
}
