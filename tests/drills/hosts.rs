//! Every address that the server reaches for, as the kernel sees it.

use std::collections::BTreeSet;
use std::process::Command;

use super::crowd::Crowd;
use super::site::{Site, binary};
use crate::support::*;

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs strace"]
async fn the_server_contacts_only_what_it_was_given() {
    let folder = tempfile::tempdir().unwrap();
    let trace = folder.path().join("trace");
    let traced = move || {
        let mut command = Command::new("strace");
        // With -D the server stays the child, and so gets the signals.
        command.args([
            "-D",
            "-f",
            "-qq",
            "--seccomp-bpf",
            "-s0",
            "-A",
            "-e",
            "trace=connect,sendmsg,sendmmsg,sendto",
            "-o",
        ]);
        command.arg(&trace).arg(binary());
        command
    };
    let site = Site::with(Database::new().await, 2, traced).await;
    let crowd = Crowd::gather(&site).await;
    let document: Value = site.admin.get("/api/openapi.json").await.unwrap();
    let paths = document["paths"].as_object().unwrap().keys().map(String::as_str);
    for path in paths.filter(|path| !path.contains("stream")).chain(["/", "/join", "/check"]) {
        let id = if path.contains("lessons/") { site.lesson.id.to_string() } else { site.class.id.to_string() };
        let path = path.replace("{id}", &id).replace(['{', '}'], "");
        site.admin.raw(Method::GET, &path, Vec::new()).await.unwrap();
    }
    site.admin.as_student(crowd.identity(0)).get::<Value>("/api/me").await.unwrap();
    crowd.conclude(&site, 0.0).await;

    let ports = [site.nats.as_ref().unwrap().port.clone(), site.db.through_link.get_port().to_string()];
    let given = ports.map(|port| format!("AF_INET, sin_port=htons({port}), sin_addr=inet_addr(\"127.0.0.1\")"));
    drop(site);
    let trace = std::fs::read_to_string(folder.path().join("trace")).unwrap();
    let on_a_network = |address: &&str| address.starts_with("AF_INET");
    let reached: BTreeSet<_> =
        trace.split("sa_family=").filter(on_a_network).map(|rest| rest.split('}').next().unwrap().to_owned()).collect();
    assert_eq!(reached, BTreeSet::from(given));
    println!("Hosts: through a start, a lesson and every GET route, two servers reached for Postgres and NATS alone");
}
