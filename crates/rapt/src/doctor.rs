//! `rapt doctor`: takes the server's own settings, changes nothing, and may run while the server does.

use std::io::Write;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use chrono::Utc;
use nix::unistd::{AccessFlags, access};
use rapt_camera::{Act, Actor, capture};
use rapt_engagement::Settings;
use rapt_pipeline::Playback;
use rapt_store::Inspection;
use rapt_vision::{Engine, Frame, Models};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::database::{connect_options, unusable};
use crate::serve::Serve;
use crate::service;

const FRAMES: u32 = 60;
const LITTLE_DISK: u64 = 1 << 30;
const EXPIRY_NOTICE_DAYS: i64 = 14;

enum Finding {
    Good(String),
    Doubt(String),
}
use Finding::{Doubt, Good};

pub async fn run(serve: Serve) -> Result<()> {
    let mut failures = 0;
    let mut report = |name: &str, finding: Result<Finding>| {
        failures += usize::from(finding.is_err());
        let (mark, text) = match finding {
            Ok(Good(text)) => ("ok", text),
            Ok(Doubt(text)) => ("warn", text),
            Err(error) => ("FAIL", format!("{error:#}")),
        };
        let _ = writeln!(std::io::stdout(), "{mark:<6}{name:<13}{text}");
    };
    match serve.database.external_url() {
        Some(url) => report("database", reachable_database(url).await),
        None => {
            report("database", private_database(&serve).await);
            report("data folder", data_folder(&serve));
        }
    }
    if let Some(nats) = serve.nats().await.transpose() {
        report("NATS", nats.map(|_| Good("it answers".into())));
    }
    report("port", port(serve.listen, "--listen"));
    if let Some(address) = serve.metrics_listen {
        report("metrics port", port(address, "--metrics-listen"));
    }
    report("links", Ok(links(&serve)));
    report("certificate", certificate(&serve).await);
    match Models::load(serve.models.as_deref()) {
        Ok(models) => {
            report("runtime", Ok(Good("ONNX Runtime loads".into())));
            match frame_cost(&models) {
                Ok(cost) => {
                    report("models", Ok(Good(format!("they read a face in {cost:.1?}"))));
                    report("capacity", Ok(capacity(&serve, cost)));
                }
                Err(error) => report("models", Err(error)),
            }
        }
        Err(error @ rapt_vision::Error::OwnModel { .. }) => report("models", Err(error.into())),
        Err(error) => report("runtime", Err(error.into())),
    }
    ensure!(failures == 0, "{failures} of the checks failed");
    Ok(())
}

async fn reachable_database(url: &str) -> Result<Finding> {
    let found = Inspection::of(&connect_options(url)?).await.map_err(unusable)?;
    let (version, oldest) = (found.major_version, rapt_store::OLDEST_POSTGRES);
    ensure!(version as u32 >= oldest, "it is Postgres {version}, and rapt needs {oldest} or later");
    Ok(if !found.fsync {
        Doubt(format!("Postgres {version} has fsync off, so a power cut can lose saved data"))
    } else if found.clock_ahead.abs() > 2.0 {
        Doubt(format!("its clock is {:.0} s from this machine's; run NTP on both", found.clock_ahead.abs()))
    } else {
        Good(format!("Postgres {version} answers{}", if found.has_school { "" } else { ", and has no school yet" }))
    })
}

async fn private_database(serve: &Serve) -> Result<Finding> {
    let options = serve.database.cluster_options();
    if let Some(url) = options.running_url().await {
        return reachable_database(&url).await;
    }
    Ok(match options.installed_programs()? {
        Some(programs) => {
            Good(format!("Postgres {} will be started from {}", programs.major, programs.folder.display()))
        }
        None => Doubt("Postgres is not installed, so the first start will download it".into()),
    })
}

fn data_folder(serve: &Serve) -> Result<Finding> {
    let folder = std::path::absolute(&serve.database.data_dir)?;
    let nearest = folder.ancestors().find(|path| path.exists()).context("it has no parent")?;
    ensure!(nearest.is_dir(), "{} is not a folder", nearest.display());
    access(nearest, AccessFlags::W_OK).with_context(|| format!("this user cannot write in {}", nearest.display()))?;
    let disk = nix::sys::statvfs::statvfs(nearest)?;
    let free = (disk.blocks_available() as f64) * (disk.fragment_size() as f64);
    let text = format!("{} has {:.1} GB free", folder.display(), free / 1e9);
    Ok(if free < LITTLE_DISK as f64 { Doubt(text) } else { Good(text) })
}

fn port(address: SocketAddr, flag: &str) -> Result<Finding> {
    match rapt_server::listen(address) {
        Err(error) if error.kind() == std::io::ErrorKind::AddrInUse && another_rapt_runs() => {
            Ok(Doubt(format!("{address} is in use, which is as it should be if the rapt that is running has it")))
        }
        Err(error) => Err(service::cannot_listen(address, flag, &error)),
        Ok(_) => Ok(Good(format!("{address} is free"))),
    }
}

fn another_rapt_runs() -> bool {
    let Ok(mut system) = System::new() else { return false };
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, ProcessRefreshKind::nothing().without_tasks());
    system.processes_by_exact_name("rapt".as_ref()).any(|process| process.pid().as_u32() != std::process::id())
}

fn links(serve: &Serve) -> Finding {
    match (serve.link_warning(), &serve.config.public_url) {
        (None, Some(url)) => Good(format!("open {url}check on a student's device to try the whole way")),
        (warning, _) => Doubt(warning.unwrap_or_default().into()),
    }
}

async fn certificate(serve: &Serve) -> Result<Finding> {
    let Some((certificate, url)) = serve.certificate()? else {
        let is_proxied = serve.config.public_url.as_ref().is_some_and(|url| url.scheme() == "https");
        return Ok(match (is_proxied, serve.config.trusted_proxy.is_empty()) {
            (true, true) => Doubt("a proxy holds it; without --trusted-proxy, everyone shares its rate limits".into()),
            (true, false) => Good("a proxy holds it".into()),
            (false, _) => Good("none is in use".into()),
        });
    };
    if serve.tls_self_signed && !certificate.chain.exists() {
        return Ok(Doubt("a self-signed one will be made at the next start".into()));
    }
    let (verdict, host) = (certificate.inspect(url).await?, url.host_str().unwrap_or_default());
    ensure!(verdict.names_the_host, "{} is not for {host}", certificate.chain.display());
    let end = verdict.expires_at.context("its dates cannot be read")?;
    let (text, days) = (format!("it is for {host}, until {}", end.date_naive()), (end - Utc::now()).num_days());
    Ok(match days {
        _ if end < Utc::now() => bail!("it expired on {}", end.date_naive()),
        ..EXPIRY_NOTICE_DAYS => Doubt(format!("{text}: renew it")),
        _ if serve.tls_self_signed => {
            Doubt(format!("{text}; devices warn until they trust {}", certificate.chain.display()))
        }
        _ => Good(text),
    })
}

/// The mean over a simulated student, with no frame skipped for stillness, so that the estimate errs low.
fn frame_cost(models: &Models) -> Result<Duration> {
    let (mut engine, actor, mut spent) = (Engine::new(models)?, Actor::new(0), Duration::ZERO);
    let mut playback = Playback::new(Settings::default().into(), &Default::default());
    engine.measure_every_frame();
    for number in 0..=FRAMES {
        let at = Duration::from_millis(500) * number;
        let (region, camera, bytes) = capture(&actor.picture(Act::Watching, at), playback.view());
        let start = Instant::now();
        playback.show(&mut engine, Frame { bytes: &bytes, at, placement: Some((region, camera)) })?;
        // The first frame loads a model.
        spent += start.elapsed() * u32::from(number > 0);
    }
    ensure!(playback.view().region.is_some(), "they found no face in a portrait");
    Ok(spent / FRAMES)
}

fn capacity(serve: &Serve, cost: Duration) -> Finding {
    let threads = rapt_server::threads(serve.config.threads);
    let (at_full_rate, at_most) = rapt_live::students_carried(threads, cost);
    Good(format!("about {at_full_rate} students at 4 frames a second, and {at_most} at 1, with --threads {threads}"))
}
