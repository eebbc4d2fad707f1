//! What the operator decides, and the flags that set it.

use std::num::NonZero;
use std::time::Duration;

use clap::{Args, FromArgMatches, value_parser};
use ipnet::IpNet;
use url::Url;

use super::forwarded;
use super::tls::Certificate;

#[derive(Debug, Clone, Args)]
pub struct Config {
    /// The address that browsers use, such as https://rapt.school.example. It sets every link
    #[arg(long, env = "RAPT_PUBLIC_URL", value_name = "URL", value_parser = public_url)]
    pub public_url: Option<Url>,
    /// Proxies whose X-Forwarded-For is believed: addresses or networks, with commas between
    #[arg(long, env = "RAPT_TRUSTED_PROXY", value_name = "ADDR", value_delimiter = ',', value_parser = forwarded::network)]
    pub trusted_proxy: Vec<IpNet>,
    /// How long to go on serving after SIGTERM, with /readyz failing
    #[arg(long, env = "RAPT_DRAIN_SECONDS", value_name = "N", default_value_t = 0)]
    pub drain_seconds: u64,
    /// Inference threads [default: one for each core]
    #[arg(long, env = "RAPT_THREADS", value_name = "N")]
    pub threads: Option<NonZero<usize>>,
    #[command(flatten)]
    pub limits: Limits,
    #[arg(skip)]
    pub demo: bool,
    #[arg(skip)]
    pub certificate: Option<Certificate>,
}

#[derive(Debug, Clone, Copy, Args)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    #[command(flatten)]
    pub frame: FrameLimits,
    /// Memory shared by all the frames that wait
    #[arg(long, env = "RAPT_FRAME_BUDGET_BYTES", value_name = "N", default_value_t = 64 << 20)]
    pub frame_budget_bytes: u32,
    /// The size of a JSON body
    #[arg(long, env = "RAPT_MAX_BODY_BYTES", value_name = "N", default_value_t = 1 << 20)]
    pub max_body_bytes: usize,
    /// The size of an imported tutor log
    #[arg(long, env = "RAPT_MAX_LOG_BYTES", value_name = "N", default_value_t = 32 << 20)]
    pub max_log_bytes: usize,
    /// The size of a study's file of labels, or of an uploaded clip
    #[arg(long, env = "RAPT_MAX_STUDY_FILE_BYTES", value_name = "N", default_value_t = 64 << 20)]
    pub max_study_file_bytes: usize,
    /// The size of a roster
    #[arg(long, env = "RAPT_MAX_ROSTER_BYTES", value_name = "N", default_value_t = 10 << 20)]
    pub max_roster_bytes: usize,
    /// The length of a name or title, in characters
    #[arg(long, env = "RAPT_MAX_NAME_CHARS", value_name = "N", default_value_t = 200)]
    pub max_name_chars: usize,
    /// Students in one lesson
    #[arg(long, env = "RAPT_MAX_LESSON_STUDENTS", value_name = "N", default_value_t = 2000)]
    pub max_lesson_students: u32,
    /// A lesson ends by itself after this long
    #[arg(long, env = "RAPT_MAX_LESSON_SECONDS", value_name = "N", default_value_t = 12 * 3600)]
    #[arg(value_parser = value_parser!(u64).range(1..=24 * 3600))]
    pub max_lesson_seconds: u64,
    /// A lesson ends by itself after this long with no face seen and no teacher watching a student
    #[arg(long, env = "RAPT_IDLE_LESSON_SECONDS", value_name = "N", default_value_t = 1800)]
    #[arg(value_parser = value_parser!(u64).range(1..=24 * 3600))]
    pub idle_lesson_seconds: u64,
    /// Students on this server [default: as many as it measures that it can serve]
    #[arg(long, env = "RAPT_MAX_STUDENTS", value_name = "N")]
    pub max_students: Option<usize>,
    /// Summaries and flags held while the database is away
    #[arg(long, env = "RAPT_WRITE_BUFFER_ROWS", value_name = "N", default_value_t = 250_000)]
    pub write_buffer_rows: usize,
}

#[derive(Debug, Clone, Copy, Args)]
pub struct FrameLimits {
    /// The size of a frame's image
    #[arg(long, env = "RAPT_MAX_FRAME_BYTES", value_name = "N", default_value_t = 1 << 20)]
    pub max_frame_bytes: u32,
    /// The width and height of a frame, in pixels
    #[arg(long, env = "RAPT_MAX_FRAME_SIDE", value_name = "N", default_value_t = 1920)]
    pub max_frame_side: u16,
}

impl From<FrameLimits> for rapt_vision::Limits {
    fn from(limits: FrameLimits) -> Self {
        Self { max_bytes: limits.max_frame_bytes as usize, max_side: limits.max_frame_side.into() }
    }
}

impl Default for Config {
    fn default() -> Self {
        let without_environment = Self::augment_args(clap::Command::default()).mut_args(|arg| arg.env(None));
        Self::from_arg_matches(&without_environment.get_matches_from([""])).expect("no flag is required")
    }
}

impl Config {
    pub(crate) fn live(&self) -> rapt_live::Config {
        let limits = self.limits;
        rapt_live::Config {
            threads: threads(self.threads),
            frame_limits: limits.frame.into(),
            frame_budget: limits.frame_budget_bytes as usize,
            lesson_students: limits.max_lesson_students as usize,
            lesson_length: Duration::from_secs(limits.max_lesson_seconds),
            server_students: limits.max_students,
        }
    }
}

/// As many as were asked for, or else one for each core.
pub fn threads(asked: Option<NonZero<usize>>) -> usize {
    asked.or(std::thread::available_parallelism().ok()).map_or(1, NonZero::get)
}

fn public_url(text: &str) -> Result<Url, &'static str> {
    let is_origin = |url: &Url| url.as_str().strip_suffix('/') == Some(&url.origin().ascii_serialization());
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https") && is_origin(url));
    url.ok_or("it must be http:// or https:// and a host, with no path")
}
