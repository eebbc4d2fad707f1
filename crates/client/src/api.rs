//! The REST API, as one caller.

use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper::header::{CONTENT_TYPE, HeaderName, SET_COOKIE};
use hyper::{HeaderMap, Method, Request, Response};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioExecutor;
use rapt_engagement::Mode;
use rapt_protocol::{Class, ClassName, Identity, Join, Lesson, Location, NewLesson, Setup, SignIn};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result, transport};

/// For the accounts of throw-away schools.
pub const PASSWORD: &str = "correct horse battery";

#[derive(Clone)]
pub struct Api {
    client: Client<HttpConnector, Full<Bytes>>,
    /// Such as `http://127.0.0.1:8080`.
    pub origin: String,
    pub(crate) headers: HeaderMap,
}

pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Bytes,
}

impl Answer {
    /// An empty body reads as `()`.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        if self.status >= 400 {
            return Err(Error::Refused { status: self.status, error: serde_json::from_slice(&self.body)? });
        }
        Ok(serde_json::from_slice(if self.body.is_empty() { b"null" } else { &self.body })?)
    }
}

impl Api {
    pub fn new(url: &str) -> Self {
        let client = Client::builder(TokioExecutor::new()).build_http();
        Self { client, origin: url.trim_end_matches('/').to_owned(), headers: HeaderMap::new() }
    }

    /// The same caller, sending one more header with each request.
    pub fn with_header(&self, name: &'static str, value: &str) -> Self {
        let mut api = self.clone();
        api.headers.insert(HeaderName::from_static(name), value.parse().expect("it is fit for a header"));
        api
    }

    pub fn as_student(&self, identity: &Identity) -> Self {
        Self::new(&self.origin).with_header("authorization", &format!("Bearer {}", identity.secret))
    }

    pub fn session_token(&self) -> Option<&str> {
        Some(self.headers.get("cookie")?.to_str().ok()?.split_once('=')?.1)
    }

    pub async fn request(&self, method: Method, path: &str, body: Vec<u8>) -> Result<Response<Incoming>> {
        let request = Request::builder().method(method).uri(format!("{}{path}", self.origin));
        let mut request = request.header(CONTENT_TYPE, "application/json").body(body.into()).map_err(transport)?;
        request.headers_mut().extend(self.headers.clone());
        self.client.request(request).await.map_err(transport)
    }

    pub async fn raw(&self, method: Method, path: &str, body: Vec<u8>) -> Result<Answer> {
        let (head, body) = self.request(method, path, body).await?.into_parts();
        let body = body.collect().await.map_err(transport)?.to_bytes();
        Ok(Answer { status: head.status.as_u16(), headers: head.headers, body })
    }

    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        self.raw(Method::GET, path, Vec::new()).await?.json()
    }

    pub async fn delete(&self, path: &str) -> Result<()> {
        self.raw(Method::DELETE, path, Vec::new()).await?.json()
    }

    pub async fn send<T: DeserializeOwned>(&self, method: Method, path: &str, body: impl Serialize) -> Result<T> {
        self.raw(method, path, serde_json::to_vec(&body)?).await?.json()
    }

    /// Posts to a route that signs in, and returns the caller who is then signed in.
    pub async fn open_session(&self, path: &str, body: impl Serialize) -> Result<Self> {
        let answer = self.raw(Method::POST, path, serde_json::to_vec(&body)?).await?;
        answer.json::<rapt_protocol::Session>()?;
        let cookie = answer.headers.get(SET_COOKIE).and_then(|cookie| cookie.to_str().ok()?.split(';').next());
        Ok(self.with_header("cookie", cookie.unwrap_or_default()))
    }

    pub async fn sign_in(&self, email: &str, password: &str) -> Result<Self> {
        self.open_session("/api/session", SignIn { email: email.into(), password: password.into() }).await
    }

    /// Sets up a throw-away school by its printed link, and returns its admin, `admin@school.example`.
    pub async fn set_up(&self, link: &str, mode: Mode, password: &str) -> Result<Self> {
        let setup = Setup {
            token: link.rsplit('#').next().unwrap_or_default().into(),
            school_name: "Demo School".into(),
            location: Location::Elsewhere,
            mode,
            name: "Alex Rivera".into(),
            email: "admin@school.example".into(),
            password: password.into(),
        };
        self.open_session("/api/setup", setup).await
    }

    pub async fn add_class(&self, name: &str) -> Result<Class> {
        self.send(Method::POST, "/api/classes", ClassName { name: name.into() }).await
    }

    pub async fn start_lesson(&self, class: &Class, title: &str) -> Result<Lesson> {
        let path = format!("/api/classes/{}/lessons", class.id);
        self.send(Method::POST, &path, NewLesson { title: Some(title.into()) }).await
    }

    pub async fn end_lesson(&self, lesson: &Lesson) -> Result<Lesson> {
        self.send(Method::POST, &format!("/api/lessons/{}/end", lesson.id), ()).await
    }

    /// The student is marked as simulated.
    pub async fn join(&self, class: &Class, name: &str) -> Result<Identity> {
        let join = Join { name: name.into(), simulated: Some(true) };
        self.send(Method::POST, &format!("/api/join/{}", class.join_code), join).await
    }
}
