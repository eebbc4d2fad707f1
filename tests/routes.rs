//! Who may call what. The walk follows the OpenAPI document, so a new route fails here until it has a rule.

use crate::support::*;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Who {
    Stranger,
    Student,
    Colleague,
    /// An admin who does not teach the class.
    Admin,
    Owner,
}

pub const ANYONE: &[Who] = &[Who::Stranger, Who::Student, Who::Colleague, Who::Admin, Who::Owner];
pub const STAFF: &[Who] = &[Who::Colleague, Who::Admin, Who::Owner];

type Rules = fn(&str, &str) -> Option<&'static [Who]>;

const RULES: [Rules; 6] = [
    allowed,
    crate::admin::rules::allowed,
    crate::classroom::rules::allowed,
    crate::problems::rules::allowed,
    crate::sign_on::rules::allowed,
    crate::studies::rules::allowed,
];

fn allowed(method: &str, route: &str) -> Option<&'static [Who]> {
    Some(match (method, route) {
        ("GET", "/healthz" | "/readyz" | "/api/openapi.json" | "/api/session" | "/api/student/socket")
        | ("POST", "/api/setup" | "/api/session" | "/api/session/link")
        | ("GET" | "POST", "/api/join/{code}") => ANYONE,
        ("GET" | "DELETE", "/api/me") => &[Who::Student],
        ("GET", "/api/school" | "/api/school/settings")
        | ("GET" | "POST", "/api/classes")
        | ("PUT", "/api/session/password")
        | ("DELETE", "/api/session") => STAFF,
        ("GET" | "POST", "/api/accounts") | ("PATCH", "/api/school") | ("PUT", "/api/school/settings") => &[Who::Admin],
        ("GET" | "PATCH" | "DELETE", "/api/classes/{id}")
        | ("GET" | "POST", "/api/classes/{id}/lessons")
        | ("GET" | "PUT", "/api/classes/{id}/settings" | "/api/lessons/{id}/settings")
        | ("GET", "/api/classes/{id}/students" | "/api/lessons/{id}")
        | ("GET", "/api/lessons/{id}/report" | "/api/lessons/{id}/socket")
        | ("POST", "/api/lessons/{id}/end")
        | ("DELETE", "/api/students/{id}") => &[Who::Owner],
        _ => return None,
    })
}

pub async fn documented(app: &TestApp) -> Vec<(Method, String)> {
    let document: Value = app.node.api.get("/api/openapi.json").await.unwrap();
    let methods = |(route, item): (&String, &Value)| -> Vec<_> {
        item.as_object().unwrap().keys().map(|method| (method.to_uppercase().parse().unwrap(), route.clone())).collect()
    };
    document["paths"].as_object().unwrap().iter().flat_map(methods).collect()
}

pub fn fill(route: &str, app: &TestApp, lesson: &Lesson, student: &Identity) -> String {
    let route = route.replace("classes/{id}", &format!("classes/{}", app.class.id));
    let route = route.replace("lessons/{id}", &format!("lessons/{}", lesson.id));
    route.replace("students/{id}", &format!("students/{}", student.id)).replace("{code}", &app.class.join_code)
}

async fn status(caller: &Api, method: Method, path: &str) -> u16 {
    if path.ends_with("socket") {
        return Socket::open(caller, path).await.map_or_else(|error| refusal::<()>(Err(error)).0, |_| 101);
    }
    caller.raw(method, path, b"{}".into()).await.unwrap().status
}

/// A running lesson of a class that only `owner` teaches, and one caller of each kind.
pub struct Callers {
    pub app: TestApp,
    pub owner: Api,
    pub colleague: Api,
    pub lesson: Lesson,
    /// The student whom paths name.
    pub ada: Identity,
    /// The student who calls.
    pub bo: Identity,
}

impl Callers {
    pub async fn new() -> Self {
        let mut app = TestApp::new().await;
        let (owner, colleague) =
            (app.add_teacher("owner@school.example").await, app.add_teacher("other@school.example").await);
        app.class = owner.add_class("Not the admin's").await.unwrap();
        let lesson = owner.start_lesson(&app.class, "Private").await.unwrap();
        let (ada, bo) = (app.join("Ada").await, app.join("Bo").await);
        assert!(colleague.get::<Vec<Class>>("/api/classes").await.unwrap().is_empty());
        Self { app, owner, colleague, lesson, ada, bo }
    }

    /// Calls each route that `rules` knows as each caller. `complete` fills in the parameters that [`fill`] does not.
    pub async fn walk(&self, rules: Rules, complete: impl Fn(String) -> String) {
        let Self { app, owner, colleague, lesson, ada, bo } = self;
        let student = app.node.api.as_student(bo).with_header("cookie", &format!("rapt_session={}", bo.secret));
        let callers = [&app.node.api, &student, colleague, &app.admin, owner];
        let mut routes = documented(app).await;
        // What destroys goes last: the parts before the whole, then the class, then the sessions.
        routes.sort_by_key(|(method, route)| {
            (
                method == Method::DELETE,
                route == "/api/session",
                route == "/api/classes/{id}",
                !route.matches('/').count(),
            )
        });
        for (method, route) in routes {
            let Some(allowed) = rules(method.as_str(), &route) else { continue };
            let path = complete(fill(&route, app, lesson, ada));
            let (admitted, refused): (Vec<_>, Vec<_>) =
                ANYONE.iter().zip(callers).partition(|(who, _)| allowed.contains(who));
            for (who, caller) in refused {
                let status = status(caller, method.clone(), &path).await;
                assert!([401, 403, 404].contains(&status), "{method} {route} answered {status} to {who:?}");
            }
            for (who, caller) in admitted {
                let status = status(caller, method.clone(), &path).await;
                assert!(status < 400 || [400, 409].contains(&status), "{method} {route} answered {status} to {who:?}");
            }
        }
    }
}

#[tokio::test]
async fn every_route_has_one_rule() {
    for (method, route) in documented(&TestApp::new().await).await {
        let rules = RULES.iter().filter_map(|rules| rules(method.as_str(), &route)).count();
        assert_eq!(rules, 1, "rules for who may call {method} {route}");
    }
}

#[tokio::test]
async fn each_route_admits_only_those_it_is_for() {
    Callers::new().await.walk(allowed, |path| path).await;
}

#[tokio::test]
async fn a_students_socket_reaches_only_their_own_classs_lesson() {
    let app = TestApp::new().await;
    app.admin.start_lesson(&app.admin.add_class("Another").await.unwrap(), "Not Ada's").await.unwrap();
    let mut student = app.connect(&app.join("Ada").await, None).await;
    assert!(matches!(soon(student.hear()).await, Ok(ToStudent::Waiting)));
}
