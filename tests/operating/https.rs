//! The server's own certificate, and a proxy's word on who is calling.

use std::fs;
use std::path::Path;
use std::process::Command;

use rapt_server::Certificate;

use crate::support::*;

async fn self_signed(folder: &Path, url: &str) -> Certificate {
    let certificate = Certificate::kept_in(folder, &url.parse().unwrap());
    certificate.keep_self_signed(&url.parse().unwrap()).await.unwrap();
    certificate
}

/// Whether curl, trusting nothing but this certificate, gets an answer.
fn is_trusted(node: &TestNode, certificate: &Certificate) -> bool {
    let url = node.api.origin.replace("http", "https") + "/healthz";
    let mut curl = Command::new("curl");
    curl.args(["--silent", "--noproxy", "*", "--cacert"]).arg(&certificate.chain).arg(url).output().unwrap().stdout
        == b"ok"
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_new_certificate_is_taken_up_once_both_files_are_there() {
    let (folder, url) = (tempfile::tempdir().unwrap(), "https://127.0.0.1");
    let (first, second) =
        (self_signed(&folder.path().join("1"), url).await, self_signed(&folder.path().join("2"), url).await);
    let served = Certificate::kept_in(folder.path(), &url.parse().unwrap());
    fs::copy(&first.chain, &served.chain).unwrap();
    fs::copy(&first.key, &served.key).unwrap();
    let db = Database::new().await;
    let node = TestNode::start(&db, Default::default(), |config| config.certificate = Some(served.clone())).await;
    assert!(is_trusted(&node, &first) && !is_trusted(&node, &second));

    fs::copy(&second.chain, &served.chain).unwrap();
    tokio::time::sleep(std::time::Duration::from_secs(3)).await;
    assert!(is_trusted(&node, &first));
    fs::copy(&second.key, &served.key).unwrap();
    eventually(async || is_trusted(&node, &second)).await;
}

#[tokio::test]
async fn a_self_signed_certificate_is_kept_and_names_only_its_host() {
    let folder = tempfile::tempdir().unwrap();
    for url in ["https://rapt.lan:8443", "https://192.168.1.20", "https://[fd00::1]"] {
        let certificate = self_signed(folder.path(), url).await;
        let made = fs::read(&certificate.chain).unwrap();
        assert_eq!(fs::read(self_signed(folder.path(), url).await.chain).unwrap(), made);
        let verdict = certificate.inspect(&url.parse().unwrap()).await.unwrap();
        assert!(
            verdict.names_the_host
                && (797..800).contains(&(verdict.expires_at.unwrap() - chrono::Utc::now()).num_days())
        );
        assert!(!certificate.inspect(&"https://other.lan".parse().unwrap()).await.unwrap().names_the_host);
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(certificate.key).unwrap()) & 0o077, 0);
    }
}

#[tokio::test]
async fn rate_limits_follow_the_forwarded_address_only_behind_a_trusted_proxy() {
    for (trusted, elsewhere) in [("127.0.0.0/8", 200), ("10.0.0.0/8", 429)] {
        let app = TestApp::with(Mode::Full, |config| config.trusted_proxy = vec![trusted.parse().unwrap()]).await;
        let sign_in = async |from: &str, password: &str| {
            let outcome =
                app.node.api.with_header("x-forwarded-for", from).sign_in("admin@school.example", password).await;
            if outcome.is_ok() { 200 } else { refusal(outcome).0 }
        };
        for forged in 0..10 {
            assert_eq!(sign_in(&format!("198.51.100.{forged}, 192.0.2.1"), "a wrong password").await, 401);
        }
        assert_eq!((sign_in("192.0.2.1", PASSWORD).await, sign_in("192.0.2.2", PASSWORD).await), (429, elsewhere));
    }
}
