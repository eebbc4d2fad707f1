//! Who may work on studies, and the files that they bring.

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::header;
use axum::http::request::Parts;
use rapt_engagement::Mode;
use rapt_protocol::StudentId;
use rapt_protocol::studies::{LabelScheme, Study, StudyId};
use rapt_store::admin::AuditRecord;
use rapt_store::studies::RaterRow;

use super::Studies;
use crate::shared::files;
use crate::shared::prelude::*;

pub(super) fn impossible() -> Failure {
    Failure::new(ErrorCode::Conflict, "There are no studies in attention-only mode.")
}

pub(super) fn ended() -> Failure {
    Failure::new(ErrorCode::Conflict, "This study has ended.")
}

/// An admin of a school in which studies are possible.
pub(super) struct Researcher;

impl FromRequestParts<Studies> for Researcher {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, area: &Studies) -> Result<Self> {
        Admin::from_request_parts(parts, area).await?;
        area.store.school().await?.filter(|school| school.mode == Mode::Full).map(|_| Self).ok_or_else(impossible)
    }
}

/// The study in the path, for an admin.
pub(super) struct OwnStudy(pub Study);

impl FromRequestParts<Studies> for OwnStudy {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, area: &Studies) -> Result<Self> {
        Researcher::from_request_parts(parts, area).await?;
        let Param::<StudyId>(id) = Param::from_request_parts(parts, area).await?;
        area.store.studies(Some(id)).await?.pop().map(Self).ok_or_else(|| Failure::not_found("study"))
    }
}

/// The rater of an open study whose secret is the bearer token. They have no account, so no other route knows them.
pub(super) struct Rater(pub RaterRow);

impl FromRequestParts<Studies> for Rater {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, area: &Studies) -> Result<Self> {
        let unknown = || Failure::new(ErrorCode::Unauthenticated, "The study has ended, or your access to it has.");
        let header = parts.headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
        let secret = header.and_then(|header| header.strip_prefix("Bearer ")).ok_or_else(unknown)?;
        area.store.rater(&secrets::hash(secret)).await?.map(Self).ok_or_else(unknown)
    }
}

impl Rater {
    pub fn scheme(&self, key: &str) -> Result<&LabelScheme> {
        let found = self.0.study.schemes.iter().find(|scheme| scheme.key == key);
        found.ok_or_else(|| Failure::invalid("scheme", "This study has no such scheme."))
    }

    pub fn qualified_scheme(&self, key: &str) -> Result<&LabelScheme> {
        let scheme = self.scheme(key)?;
        if self.0.qualified.contains(&scheme.key) { Ok(scheme) } else { Err(unqualified()) }
    }

    /// Records in the audit log that they were shown something of this student.
    pub fn log(&self, area: &Studies, what: &str, student: StudentId) {
        let who = format!("{}, a rater of “{}”", self.0.name, self.0.study.name);
        area.audit.push(AuditRecord { ids: vec![student.0], ..AuditRecord::of_system(what, Some(who)) });
    }

    /// Nothing of a student is shown before this.
    pub fn must_be_qualified(&self) -> Result<()> {
        if self.0.qualified.is_empty() { Err(unqualified()) } else { Ok(()) }
    }
}

fn unqualified() -> Failure {
    Failure::new(ErrorCode::Forbidden, "Pass the practice round first.")
}

/// A body that may be far larger than a JSON request's.
pub(super) struct StudyFile(pub Bytes);

impl FromRequest<Studies> for StudyFile {
    type Rejection = Failure;

    async fn from_request(request: Request, area: &Studies) -> Result<Self> {
        let file = files::upload(request.into_body(), "file", area.site.config.limits.max_study_file_bytes).await?;
        Ok(Self(file.into()))
    }
}
