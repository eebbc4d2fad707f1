//! Who is calling. A handler's arguments show who may.

use std::time::Duration;

use axum::extract::{FromRef, FromRequestParts};
use axum::http::request::Parts;
use axum::http::{HeaderMap, header};
use rapt_policy::StudentProfile;
use rapt_protocol::admin::TokenScope;
use rapt_protocol::{Account, ClassId, ErrorCode, Lesson, LessonId, Role, StudentId};
use rapt_store::{ClassRow, TokenHash};

use super::Auth;
use crate::shared::error::{Failure, Result};
use crate::shared::input::Param;
use crate::shared::{audit, secrets};

/// Tells an API token from a student's secret, and lets a scanner for leaked secrets find it.
pub(crate) const TOKEN_PREFIX: &str = "rapt_";
const REVOCATION_CHECK: Duration = Duration::from_secs(5);

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

/// Any member of staff who is signed in, or an API token that acts for one.
pub(crate) struct Staff {
    /// Its role is `Admin` only if the caller may act as one.
    pub account: Account,
    /// The hash of the session's cookie, or of the token.
    pub session: TokenHash,
    pub by_token: bool,
}

impl Staff {
    /// By the session's cookie alone.
    pub async fn find(auth: &Auth, headers: &HeaderMap) -> Result<Option<Self>> {
        let Some(session) = auth.session(headers) else { return Ok(None) };
        Ok(auth.store.session_account(&session).await?.map(|account| Self { account, session, by_token: false }))
    }

    /// With a tutor token's classes.
    async fn identify(auth: &Auth, parts: &Parts) -> Result<(Self, Option<Vec<ClassId>>)> {
        let Some(token) = bearer(&parts.headers).filter(|token| token.starts_with(TOKEN_PREFIX)) else {
            let staff = Self::find(auth, &parts.headers).await?;
            let staff = staff.ok_or_else(|| Failure::new(ErrorCode::Unauthenticated, "Sign in first."))?;
            audit::by_staff(&staff.account, None);
            return Ok((staff, None));
        };
        let session = secrets::hash(token);
        let unknown = || Failure::new(ErrorCode::Unauthenticated, "This API token is unknown, revoked or expired.");
        let mut holder = auth.store.token_holder(&session).await?.ok_or_else(unknown)?;
        audit::by_staff(&holder.account, Some(&holder.token_name));
        if holder.scope == TokenScope::Read && !parts.method.is_safe() {
            return Err(Failure::new(ErrorCode::Forbidden, "This API token may only read."));
        }
        if holder.scope != TokenScope::Admin {
            holder.account.role = Role::Teacher;
        }
        let classes = (holder.scope == TokenScope::Tutor).then_some(holder.classes);
        Ok((Self { account: holder.account, session, by_token: true }, classes))
    }

    /// For an open socket: returns once the caller has lost their session, their token or the class.
    ///
    /// A database that cannot be reached shuts nobody out.
    pub async fn revoked(&self, auth: &Auth, class: ClassId) {
        loop {
            tokio::time::sleep(REVOCATION_CHECK).await;
            if let Ok(false) = self.still_reaches(auth, class).await {
                return;
            }
        }
    }

    async fn still_reaches(&self, auth: &Auth, class: ClassId) -> rapt_store::Result<bool> {
        let is_valid = if self.by_token {
            match auth.store.token_holder(&self.session).await? {
                Some(holder) if holder.scope == TokenScope::Tutor => return Ok(holder.classes.contains(&class)),
                holder => holder.is_some(),
            }
        } else {
            auth.store.session_account(&self.session).await?.is_some()
        };
        Ok(is_valid && !auth.store.classes(self.account.id, Some(class)).await?.is_empty())
    }
}

pub(crate) struct Admin(pub Account);

/// Whoever may do what a tutor program does: a tutor token for its classes, and staff for those that they teach.
pub(crate) struct Tutor {
    /// Only for `revoked`, and to say who made something. A tutor token has none of this account's other rights.
    pub caller: Staff,
    pub classes: Vec<ClassId>,
}

impl Tutor {
    pub fn check(&self, class: ClassId) -> Result<()> {
        audit::about(class.0);
        self.classes.contains(&class).then_some(()).ok_or_else(|| Failure::not_found("class"))
    }
}

/// The class in the path, which the caller teaches.
pub(crate) struct OwnClass(pub ClassRow);

/// The lesson in the path, whose class the caller teaches.
pub(crate) struct OwnLesson {
    pub lesson: Lesson,
    pub teacher: Staff,
}

/// The student whose secret is the bearer token.
pub(crate) struct Student(pub StudentProfile);

impl Staff {
    async fn extract(parts: &mut Parts, auth: &Auth) -> Result<Self> {
        match Self::identify(auth, parts).await? {
            (staff, None) => Ok(staff),
            (_, Some(_)) => Err(Failure::new(ErrorCode::Forbidden, "A tutor token may not do that.")),
        }
    }
}

impl Tutor {
    async fn extract(parts: &mut Parts, auth: &Auth) -> Result<Self> {
        let (caller, classes) = Staff::identify(auth, parts).await?;
        let classes = match classes {
            Some(classes) => classes,
            None => auth.store.class_ids(caller.account.id).await?,
        };
        Ok(Self { caller, classes })
    }
}

impl Admin {
    async fn extract(parts: &mut Parts, auth: &Auth) -> Result<Self> {
        let account = Staff::extract(parts, auth).await?.account;
        match account.role {
            Role::Admin => Ok(Self(account)),
            Role::Teacher => Err(Failure::new(ErrorCode::Forbidden, "Only an admin may do that.")),
        }
    }
}

impl OwnClass {
    async fn extract(parts: &mut Parts, auth: &Auth) -> Result<Self> {
        let teacher = Staff::extract(parts, auth).await?;
        let Param::<ClassId>(id) = Param::from_request_parts(parts, auth).await?;
        let class = auth.store.classes(teacher.account.id, Some(id)).await?.pop();
        class.map(Self).ok_or_else(|| Failure::not_found("class"))
    }
}

impl OwnLesson {
    async fn extract(parts: &mut Parts, auth: &Auth) -> Result<Self> {
        match Self::by_database(parts, auth).await {
            Err(failure) if failure.is_unavailable() => Self::by_standby(parts, auth).await.ok_or(failure),
            outcome => outcome,
        }
    }

    async fn by_standby(parts: &mut Parts, auth: &Auth) -> Option<Self> {
        let session = auth.session(&parts.headers).filter(|_| bearer(&parts.headers).is_none())?;
        let Param::<LessonId>(id) = Param::from_request_parts(parts, auth).await.ok()?;
        let (account, lesson) = auth.standby.lesson(&session, id)?;
        audit::by_staff(&account, None);
        Some(Self { lesson, teacher: Staff { account, session, by_token: false } })
    }

    async fn by_database(parts: &mut Parts, auth: &Auth) -> Result<Self> {
        let teacher = Staff::extract(parts, auth).await?;
        let Param::<LessonId>(id) = Param::from_request_parts(parts, auth).await?;
        let lesson = auth.store.lesson(teacher.account.id, id).await?.ok_or_else(|| Failure::not_found("lesson"))?;
        Ok(Self { lesson, teacher })
    }
}

impl Student {
    async fn extract(parts: &mut Parts, auth: &Auth) -> Result<Self> {
        let unknown = || Failure::new(ErrorCode::Unauthenticated, "No student has that secret.");
        let secret = bearer(&parts.headers).ok_or_else(unknown)?;
        let student = auth.store.student(&secrets::hash(secret)).await?.ok_or_else(unknown)?;
        audit::by_student(student.id);
        Ok(Self(student))
    }
}

/// The student in the path, whose class the caller teaches.
pub(crate) struct OwnStudent(pub ClassId, pub StudentId);

impl OwnStudent {
    async fn extract(parts: &mut Parts, auth: &Auth) -> Result<Self> {
        let teacher = Staff::extract(parts, auth).await?.account.id;
        let Param(id) = Param::from_request_parts(parts, auth).await?;
        let (class, id) = auth.store.own_student(teacher, id).await?.ok_or_else(|| Failure::not_found("student"))?;
        Ok(Self(class, id))
    }
}

macro_rules! extractors {
    ($($caller:ty),*) => {$(
        impl<S: Send + Sync> FromRequestParts<S> for $caller where Auth: FromRef<S> {
            type Rejection = Failure;

            async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
                Self::extract(parts, &Auth::from_ref(state)).await
            }
        }
    )*};
}

extractors!(Staff, Tutor, Admin, OwnClass, OwnLesson, Student, OwnStudent);
