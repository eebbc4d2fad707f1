//! Set-up, sign-in, origins, headers and rate limits.

use futures_util::future::join_all;

use crate::support::*;

const ADMIN: &str = "admin@school.example";

#[tokio::test]
async fn the_set_up_link_is_needed_and_works_once() {
    let db = Database::new().await;
    let TestNode { server, api, .. } = TestNode::start(&db, Default::default(), |_| {}).await;
    let link = server.setup_link().unwrap().as_str();
    assert!(api.get::<Session>("/api/session").await.unwrap().needs_setup);
    assert_eq!(refusal(api.set_up("#guess", Mode::Full, PASSWORD).await), (403, "token".into()));
    assert_eq!(refusal(api.set_up(link, Mode::Full, "short").await), (400, "password".into()));

    let (first, second) = tokio::join!(api.set_up(link, Mode::Full, PASSWORD), api.set_up(link, Mode::Full, PASSWORD));
    assert_eq!(refusal(first.and(second)).0, 409);
    assert_eq!(db.count("accounts").await, 1);
    let session: Session = api.get("/api/session").await.unwrap();
    assert!(!session.needs_setup && session.account.is_none() && session.school.is_none());
}

#[tokio::test]
async fn signing_out_or_changing_the_password_ends_sessions_and_their_dashboards() {
    let app = TestApp::new().await;
    let (lesson, api) = (app.start_lesson().await, &app.node.api);
    let elsewhere = api.sign_in(" Admin@School.example", PASSWORD).await.unwrap();
    let mut dashboard = Dashboard::open(&elsewhere, lesson.id).await.unwrap();

    let change = |current| json!({ "current": current, "password": "a new long password" });
    let path = "/api/session/password";
    assert_eq!(refusal(app.admin.send::<()>(Method::PUT, path, change("wrong")).await), (400, "current".into()));
    app.admin.send::<()>(Method::PUT, path, change(PASSWORD)).await.unwrap();
    assert_eq!(refusal(elsewhere.get::<School>("/api/school").await).0, 401);
    soon(async { while dashboard.update().await.is_ok() {} }).await;
    assert_eq!(refusal(api.sign_in(ADMIN, PASSWORD).await).0, 401);

    let link = json!({ "token": app.admin.session_token() });
    assert_eq!(refusal(api.open_session("/api/session/link", link).await).0, 401, "only the demo has links");
    app.admin.delete("/api/session").await.unwrap();
    assert_eq!(refusal(app.admin.get::<School>("/api/school").await).0, 401);

    let again = api.sign_in(ADMIN, "a new long password").await.unwrap();
    app.db.execute("UPDATE sessions SET expires_at = now()").await;
    assert_eq!(refusal(again.get::<School>("/api/school").await).0, 401);
}

#[tokio::test]
async fn no_token_or_password_is_stored_as_it_is() {
    let app = TestApp::new().await;
    let ada = app.join("Ada").await;
    let dump = format!("{:?}", app.db.dump().await);
    for secret in [&ada.secret, app.admin.session_token().unwrap(), PASSWORD] {
        let hex: String = secret.bytes().map(|byte| format!("{byte:02x}")).collect();
        assert!(!dump.contains(secret) && !dump.contains(&hex));
    }
    assert!(dump.contains("$argon2id$"));
}

#[tokio::test]
async fn the_public_url_sets_links_cookies_and_the_origin_that_is_let_in() {
    for public in [None, Some("https://rapt.school.example")] {
        let app = TestApp::with(Mode::Full, |config| config.public_url = public.map(|url| url.parse().unwrap())).await;
        let (lesson, origin) = (app.start_lesson().await, public.unwrap_or(&app.node.api.origin));
        assert_eq!(app.class.join_url, format!("{origin}/join/{}", app.class.join_code));

        let credentials = json!({ "email": ADMIN, "password": PASSWORD }).to_string();
        let answer = app.node.api.raw(Method::POST, "/api/session", credentials.into()).await.unwrap();
        let cookie = answer.headers["set-cookie"].to_str().unwrap();
        assert!(cookie.contains("HttpOnly") && cookie.contains("SameSite=Lax"));
        assert_eq!(cookie.contains("Secure"), public.is_some());

        let ours = app.admin.with_header("origin", origin);
        ours.add_class("Ours").await.unwrap();
        Dashboard::open(&ours, lesson.id).await.unwrap();
        for foreign in ["https://other.example", "null", &format!("{origin}.other.example")] {
            let theirs = app.admin.with_header("origin", foreign);
            assert_eq!(refusal(theirs.add_class("Theirs").await).0, 403);
            assert_eq!(refusal(Dashboard::open(&theirs, lesson.id).await).0, 403);
            assert_eq!(refusal(Socket::open(&theirs, "/api/student/socket").await).0, 403);
        }
    }
}

#[tokio::test]
async fn pages_come_with_a_strict_policy_and_only_the_students_may_be_framed() {
    let app = TestApp::new().await;
    let get = async |path: &str| app.node.api.raw(Method::GET, path, Vec::new()).await.unwrap();
    for (path, ancestors) in [("/", "'none'"), ("/lessons/any", "'none'"), ("/join", "*"), ("/join/CODE", "*")] {
        let page = get(path).await;
        let policy = page.headers["content-security-policy"].to_str().unwrap();
        assert!(policy.starts_with("default-src 'self'") && !policy.contains("unsafe"));
        assert!(policy.ends_with(&format!("frame-ancestors {ancestors}")), "{path}");

        let script = str::from_utf8(&page.body).unwrap().split('"').find(|part| part.ends_with(".js")).unwrap();
        let browser = app.node.api.with_header("accept-encoding", "gzip");
        let script = browser.raw(Method::GET, script, Vec::new()).await.unwrap();
        assert_eq!(script.headers["content-encoding"], "gzip");
        assert!(script.headers["content-type"].to_str().unwrap().starts_with("text/javascript"));
        assert!(script.headers["cache-control"].to_str().unwrap().contains("immutable"));
    }
    assert_eq!(get("/api/session").await.headers["cache-control"], "no-store");
}

#[tokio::test]
async fn wrong_passwords_are_limited_for_that_account_alone() {
    let app = TestApp::new().await;
    app.add_teacher("colleague@school.example").await;
    let tries = join_all((0..14).map(|_| app.node.api.sign_in(ADMIN, "not the password"))).await;
    let statuses: Vec<u16> = tries.into_iter().map(|outcome| refusal(outcome).0).collect();
    assert_eq!([401, 429].map(|status| statuses.iter().filter(|it| **it == status).count()), [10, 4]);
    assert_eq!(refusal(app.node.api.sign_in(ADMIN, PASSWORD).await).0, 429);
    for _ in 0..12 {
        app.node.api.sign_in("colleague@school.example", PASSWORD).await.unwrap();
    }
}

#[tokio::test]
async fn a_whole_school_joins_from_one_address_even_while_someone_there_mistypes_codes() {
    let app = TestApp::new().await;
    let look_up = async |code: &str| app.node.api.get::<Invitation>(&format!("/api/join/{code}")).await;
    let (first, rest) = app.class.join_code.split_at(4);
    assert_eq!(look_up(&format!("{first}-{}", rest.to_lowercase())).await.unwrap().code, app.class.join_code);

    let mut wrong = 0;
    while refusal(look_up("WRONG").await).0 == 404 {
        wrong += 1;
        assert!(wrong < 2000, "guessing is not limited");
    }
    assert!(wrong >= 300);
    for _ in 0..20 {
        join_all((0..50).map(|_| app.join("Student"))).await;
    }
    assert_eq!(app.db.count("students").await, 1000);
}

#[tokio::test]
async fn signing_out_clears_the_cookie_even_while_the_database_is_away() {
    let app = TestApp::new().await;
    app.db.set_reachable(false);
    let answer = app.admin.raw(Method::DELETE, "/api/session", Vec::new()).await.unwrap();
    assert_eq!(answer.status, 204);
    assert!(answer.headers["set-cookie"].to_str().unwrap().starts_with("rapt_session=;"));
}
