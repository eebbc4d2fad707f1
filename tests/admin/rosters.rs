//! Importing rosters, and the ways in that students are given.

use std::process::Command;

use rapt_store::admin::Missing;

use super::*;

fn counts(changes: &RosterChanges) -> [usize; 4] {
    [changes.added.len(), changes.changed.len(), changes.removed.len(), changes.unchanged as usize]
}

#[tokio::test]
async fn importing_again_changes_only_what_differs() {
    let app = TestApp::new().await;
    let file = "Name,Email,Student ID\nAda Byron,ada@x.example,1a\nBo Li,bo@x.example,\nCy,,\nCy,,\nDi,,4d\nEd,,";
    assert_eq!(counts(&app.import("?preview=true", file).await.unwrap()), [6, 0, 0, 0]);
    assert!(app.members().await.is_empty());
    app.import("", file).await.unwrap();
    let before = app.members().await;
    let (second_cy, di) = (app.link_for(before[3].id).await, app.link_for(before[4].id).await);
    app.who_is(&di).await.unwrap();
    let joiner = app.join("Ed").await;
    assert_eq!(counts(&app.import("", file).await.unwrap()), [0, 0, 0, 6]);

    let next = "Name,Email,Student ID\nFay,,\nCy,,\nBo Li-Chen,BO@x.example,\nAda Lovelace,,1a";
    assert_eq!(counts(&app.import("?preview=true&keep=true", next).await.unwrap()), [1, 2, 0, 1]);
    assert_eq!(counts(&app.import("", next).await.unwrap()), [1, 2, 3, 1]);
    let after = app.members().await;
    let listed: Vec<_> = after.iter().map(|it| (it.name.as_str(), it.on_roster)).collect();
    let expected =
        [("Ada Lovelace", true), ("Bo Li-Chen", true), ("Cy", true), ("Di", false), ("Ed", false), ("Fay", true)];
    assert_eq!(listed, expected);
    assert!(after[..5].iter().map(|it| it.id).eq([before[0].id, before[1].id, second_cy.id, di.id, joiner.id]));
    assert_eq!(after[0].email.as_deref(), Some("ada@x.example"));

    app.import("?keep=true", "Name,Student ID\nDi,4d").await.unwrap();
    assert!(app.members().await.iter().any(|it| it.id == di.id && it.on_roster));
    // That list is still of those who have joined.
    assert_eq!(app.admin.get::<Vec<Value>>(&app.class_path("students")).await.unwrap().len(), 2);
}

#[tokio::test]
async fn any_roster_ends_as_its_file_says_and_then_stays() {
    let (app, mut random) = (TestApp::new().await, fastrand::Rng::with_seed(5));
    let store = app.store().await;
    for _ in 0..25 {
        let row = |number: usize| RosterEntry {
            name: ["Al", "Bo", "Cy"][random.usize(..3)].into(),
            email: random.bool().then(|| format!("{}@x.example", random.u8(..4))),
            external_id: random.bool().then(|| number.to_string()),
        };
        let rows: Vec<_> = (0..8).map(row).collect();
        store.apply_roster(app.class.id, &rows, Missing::Remove, false).await.unwrap();
        let members = app.members().await;
        let mut names: Vec<_> = rows.iter().map(|row| &row.name).collect();
        names.sort();
        assert!(members.iter().map(|it| &it.name).eq(names));
        let (again, _) = store.apply_roster(app.class.id, &rows, Missing::Remove, false).await.unwrap();
        assert_eq!(counts(&again), [0, 0, 0, 8], "{rows:?} {members:?}");
    }
}

#[tokio::test]
async fn namesakes_and_siblings_are_never_taken_for_each_other() {
    let app = TestApp::new().await;
    app.import("", "Name,Email,Student ID\nSam,,a\nAl,mum@x.example,\nBo,mum@x.example,").await.unwrap();
    let changes = app.import("", "Name,Email,Student ID\nSam,,b\nBo,mum@x.example,\nCy,mum@x.example,").await.unwrap();
    assert_eq!(counts(&changes), [2, 0, 2, 1]);

    let (store, before) = (app.store().await, app.members().await);
    let who = |id: &str| RosterEntry { name: "Sam".into(), email: None, external_id: Some(id.into()) };
    assert_eq!(store.admit_student(app.class.id, &who("b"), &[1; 32]).await.unwrap().id, before[2].id);
    assert_ne!(store.admit_student(app.class.id, &who("c"), &[2; 32]).await.unwrap().id, before[2].id);
}

#[tokio::test]
async fn no_list_hands_one_childs_record_to_another() {
    let app = TestApp::new().await;
    app.import("", "Name,Email,Student number\nAl Li,mum@x.example,\nAnn,,1\nCy,,2").await.unwrap();
    assert_eq!(counts(&app.import("?keep=true", "Name,Email\nBo Li,mum@x.example").await.unwrap()), [1, 0, 0, 0]);
    for renumbered in ["Ann,1\nBen,2\nCy,3", "Cy,1"] {
        assert_eq!(refusal(app.import("", format!("Name,Student number\n{renumbered}")).await).0, 400);
    }

    let al = app.members().await.remove(0);
    app.who_is(&app.link_for(al.id).await).await.unwrap();
    let impostor = RosterEntry { name: al.name, email: al.email, external_id: Some("lti:9".into()) };
    app.store().await.sync_roster(app.class.id, &[impostor]).await.unwrap();
    assert!(app.members().await.iter().any(|it| it.id == al.id && it.external_id.is_none()));
}

#[tokio::test]
async fn a_student_keeps_their_record_through_a_wrong_list_a_spreadsheet_and_a_merge() {
    let app = TestApp::new().await;
    app.import("", "Name,Student ID\nAda,007\nBo,\nCy,").await.unwrap();
    let before: Vec<_> = app.members().await.iter().map(|it| it.id).collect();
    app.link_for(before[1]).await;
    refused_with(&app.admin, Method::PUT, &format!("/api/students/{}/exempt", before[2]), json!({ "exempt": true }))
        .await;
    assert_eq!(counts(&app.import("", "Name,Student ID\nAda,7").await.unwrap()), [0, 0, 2, 1]);
    app.import("", "Ada\nBo\nCy").await.unwrap();

    let (store, who) =
        (app.store().await, RosterEntry { name: "A".into(), email: None, external_id: Some("lti:1".into()) });
    let launched = store.admit_student(app.class.id, &who, &[1; 32]).await.unwrap().id;
    post(&app.admin, &format!("/api/students/{launched}/merge"), json!({ "into": before[0] })).await;
    assert_eq!(store.admit_student(app.class.id, &who, &[2; 32]).await.unwrap().id, before[0]);
    assert_eq!(counts(&app.import("", "Name,Student ID\nAda,lti:1\nAda,007\nBo,\nCy,").await.unwrap()), [0, 0, 0, 3]);
    assert!(app.members().await.iter().map(|it| it.id).eq(before));
}

#[tokio::test]
async fn a_bad_roster_changes_nothing() {
    let app = TestApp::new().await;
    app.import("", "Ada").await.unwrap();
    let over = format!("Bo\n{}", " ".repeat(10 << 20));
    for (file, status, words) in
        [("Name,Email\nBo,b@x.example\nCy,oops", 400, "Row 3"), (&over, 413, "10485760"), ("", 400, "empty")]
    {
        let Err(Error::Refused { status: given, error }) = app.import("", file).await else { panic!("it was taken") };
        assert!(given == status && error.message.contains(words), "{error:?}");
    }
    let under = format!("Name,Notes\nAda,x{}", "\n,".repeat(1 << 20));
    assert_eq!(counts(&app.import("", under).await.unwrap()), [0, 0, 0, 1]);
}

#[tokio::test]
async fn a_personal_link_outlasts_the_code_but_not_its_reissue() {
    let app = TestApp::new().await;
    app.import("", "=Ada\nBo").await.unwrap();
    let (joiner, ada) = (app.join("Cy").await, app.link_for(app.members().await[0].id).await);
    let rest: PersonalLinks = app.admin.send(Method::POST, &app.class_path("links"), json!({})).await.unwrap();
    assert!(rest.links.iter().map(|link| &link.name).eq(["Bo"]) && rest.csv.contains(&rest.links[0].url));

    let renewed: Class = app.admin.send(Method::POST, &app.class_path("code"), ()).await.unwrap();
    assert_eq!(refusal(app.node.api.join(&app.class, "Late").await).0, 404);
    app.node.api.join(&renewed, "Late").await.unwrap();
    for student in [&ada, &joiner] {
        let invitation: Invitation = app.node.api.as_student(student).get("/api/me/invitation").await.unwrap();
        assert_eq!((&invitation.code, &invitation.former_codes[0]), (&renewed.join_code, &app.class.join_code));
    }

    let again = post(&app.admin, &app.class_path("links"), json!({ "students": [ada.id] })).await;
    assert!(again["csv"].as_str().unwrap().contains("\"'=Ada\""));
    assert_eq!(refusal(app.who_is(&ada).await).0, 401);
    let stranger = app.node.api.join(&app.admin.add_class("Other").await.unwrap(), "Di").await.unwrap();
    let body = json!({ "students": [stranger.id] });
    assert_eq!(refused_with(&app.admin, Method::POST, &app.class_path("links"), body).await, 400);
}

#[test]
fn the_command_prints_how_a_roster_would_be_read() {
    let run = |text: &str| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        Command::new(env!("CARGO_BIN_EXE_rapt")).arg("roster").arg(file.path()).arg("--json").output().unwrap()
    };
    let read: Value =
        serde_json::from_slice(&run("Last Name,First Name,Email Address\nLi,Bo,b@x.example").stdout).unwrap();
    assert_eq!(read["students"], json!([{ "name": "Bo Li", "email": "b@x.example", "external_id": null }]));
    for (text, words) in
        [("Name,Email\n,b@x.example", "Row 2: the name is missing"), (&"a".repeat(11 << 20), "limit of 10485760")]
    {
        let refused = run(text);
        assert!(!refused.status.success() && refused.stdout.is_empty());
        assert!(String::from_utf8_lossy(&refused.stderr).contains(words));
    }
}

#[tokio::test]
async fn a_name_that_a_student_chose_captures_no_row_and_leaving_the_course_signs_them_out() {
    let app = TestApp::new().await;
    let (store, class) = (app.store().await, app.class.id);
    let named =
        |id: Option<&str>| RosterEntry { name: "Ada Lovelace".into(), email: None, external_id: id.map(Into::into) };
    store.admit_student(class, &named(Some("lti:7")), &[1; 32]).await.unwrap();
    let (changes, _) = store.apply_roster(class, &[named(None)], Missing::Keep, false).await.unwrap();
    assert_eq!(counts(&changes), [1, 0, 0, 0]);
    assert!(store.student(&[1; 32]).await.unwrap().is_some());
    store.sync_roster(class, &[]).await.unwrap();
    assert!(store.student(&[1; 32]).await.unwrap().is_none());
}
