//! Flags, variables and the file; logs, draining, completions and `rapt doctor`.

use std::fs::{self, File};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use rapt_client::ServerProcess;
use sqlx::ConnectOptions;

use super::printed;
use crate::commands::{complaint, rapt};
use crate::support::*;

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_flag_beats_a_variable_beats_the_file_and_a_draining_server_is_not_ready() {
    let (db, folder) = (Database::new().await, tempfile::tempdir().unwrap());
    let (file, log) = (folder.path().join("rapt.toml"), folder.path().join("log"));
    let settings = format!(
        "\u{feff}database-url = '{}'\r\nlisten = '127.0.0.1:0'\r\nlog_format = 'json'\r\ndrain-seconds = 600\r\n\
         max-name-chars = 5\r\nmax-body-bytes = 5\r\ntrusted-proxy = ['10.0.0.0/8', '::1']\r\ntls-self-signed = false\r\n",
        db.through_link.to_url_lossy()
    );
    fs::write(&file, settings).unwrap();
    let mut command = rapt(&["--max-name-chars", "20"]);
    command.env("RAPT_CONFIG", &file).env("RAPT_MAX_NAME_CHARS", "10").env("RAPT_MAX_BODY_BYTES", "1000");
    let mut server = ServerProcess::start(command.stderr(File::create(&log).unwrap())).unwrap();
    let admin = Api::new(&server.url).set_up(&server.next_link().unwrap(), Mode::Full, PASSWORD).await.unwrap();
    assert!(admin.add_class(&"a".repeat(21)).await.unwrap_err().to_string().contains("limit of 20"));
    assert!(admin.add_class(&"a".repeat(1000)).await.unwrap_err().to_string().contains("limit of 1000 bytes"));

    let status = async |path| admin.raw(Method::GET, path, Vec::new()).await.unwrap().status;
    assert_eq!(status("/readyz").await, 200);
    kill(Pid::from_raw(server.pid() as i32), Signal::SIGTERM).unwrap();
    eventually(async || status("/readyz").await == 503).await;
    assert_eq!(status("/readyz?ignore_database=true").await, 503);
    assert_eq!((status("/healthz").await, status("/api/classes").await), (200, 200));
    assert!(server.end_with(Signal::SIGTERM).unwrap().success());

    let log = fs::read_to_string(log).unwrap();
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let warning = lines.iter().find(|line| line["level"] == "WARN").unwrap();
    assert!(warning["message"].as_str().unwrap().contains("only on this machine") && warning["timestamp"].is_string());
}

#[test]
fn a_fault_in_the_file_is_named_and_a_password_is_not() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (text, cause) in [
        ("lisen = 'x'", "no setting `lisen`"),
        ("\ndatabase-url = postgres://a:hunter2@b/c", "line 2"),
        ("threads = 0", "--threads"),
        ("listen = true", "`listen` must be"),
        ("tls-self-signed = 'yes'", "true or false"),
        ("tls-cert = 'a.pem'", "--tls-key"),
        ("[limits]\nmax-students = 3", "no setting `limits`"),
    ] {
        fs::write(&file, text).unwrap();
        let line = complaint(rapt(&["doctor", "--config"]).arg(file.path()));
        assert!(
            line.contains(cause) && line.contains(file.path().to_str().unwrap()) && !line.contains("hunter2"),
            "{line}"
        );
    }
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(printed(&mut rapt(&["completions", shell])).contains("tls-self-signed"), "{shell}");
    }
}

#[test]
fn the_doctor_changes_nothing_and_names_each_fault() {
    let (folder, taken) = (tempfile::tempdir().unwrap(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let (data_dir, nowhere) = (folder.path().join("data"), folder.path().to_str().unwrap());
    let verdicts = |report: &str| -> Vec<String> {
        report.lines().map(|line| line[..19].split_whitespace().collect::<Vec<_>>().join(" ")).collect()
    };
    let report = printed(rapt(&["doctor", "--listen", "127.0.0.1:0", "--data-dir"]).arg(&data_dir));
    for line in ["ok database", "ok port", "warn links", "ok runtime", "ok models", "ok capacity"] {
        assert!(verdicts(&report).contains(&line.into()), "{report}");
    }
    assert!(!data_dir.exists());

    let mut command = rapt(&["doctor", "--models", nowhere, "--tls-cert", nowhere, "--tls-key", nowhere]);
    command.args(["--public-url", "https://a.example", "--listen", &taken.local_addr().unwrap().to_string()]);
    command.env("DATABASE_URL", format!("postgres://rapt:hunter2@localhost/rapt?host={nowhere}"));
    let output = command.env("NATS_URL", "http://rapt:hunter2@localhost").output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    assert!(!output.status.success() && !report.contains("hunter2") && report.contains("is in use"), "{report}");
    for line in ["FAIL database", "FAIL NATS", "FAIL certificate", "FAIL models"] {
        assert!(verdicts(&report).contains(&line.into()), "{report}");
    }
}
