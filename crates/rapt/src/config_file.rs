//! Settings from a TOML file. Each key is a flag's name, and a flag or a variable wins over it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use clap::parser::ValueSource;
use clap::{ArgMatches, Command, Parser};
use toml::{Table, Value};

/// Parses the command line as if it also held what the file named by `--config` says.
pub fn parse<Cli: Parser>() -> Result<Cli> {
    let (mut arguments, command) = (std::env::args_os().collect::<Vec<_>>(), Cli::command());
    let matches = command.clone().get_matches_from(&arguments);
    let (chosen, given, place) = match matches.subcommand() {
        Some((name, given)) => (command.find_subcommand(name).expect("it was matched"), given, 2),
        None => (&command, &matches, 1),
    };
    let Ok(Some(path)) = given.try_get_one::<PathBuf>("config_file") else {
        return Ok(Cli::from_arg_matches(&matches)?);
    };
    let in_file = || format!("in {}", path.display());
    arguments.splice(place..place, flags(&read(path)?, &command, chosen, given).with_context(in_file)?);
    let first_line = |error: clap::Error| {
        let text = error.to_string();
        let words: Vec<_> = text.split("\n\n").next().unwrap_or_default().split_whitespace().skip(1).collect();
        anyhow!(words.join(" "))
    };
    Cli::try_parse_from(arguments).map_err(first_line).with_context(in_file)
}

/// A fault is named by its line's number, since the line itself may hold a password.
fn read(path: &Path) -> Result<Table> {
    let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    text.parse().map_err(|error: toml::de::Error| {
        let line = text.bytes().take(error.span().map_or(0, |span| span.start)).filter(|byte| *byte == b'\n').count();
        anyhow!("in {}, line {}: {}", path.display(), line + 1, error.message())
    })
}

/// The file is the server's. Another command takes from it the settings that it has too.
fn flags(file: &Table, server: &Command, chosen: &Command, given: &ArgMatches) -> Result<Vec<OsString>> {
    let mut flags = Vec::new();
    for (key, value) in file {
        let name = key.replace('_', "-");
        let find = |command: &Command| command.get_arguments().find(|flag| flag.get_long() == Some(&name)).cloned();
        if name == "config" || find(server).is_none() {
            bail!("there is no setting `{key}`; `rapt serve --help` lists them");
        }
        let Some(flag) = find(chosen) else { continue };
        let source = given.value_source(flag.get_id().as_str());
        if matches!(source, Some(ValueSource::CommandLine | ValueSource::EnvVariable)) {
            continue;
        }
        for value in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            match (value, flag.get_action().takes_values()) {
                (Value::Boolean(on), false) => flags.extend(on.then(|| format!("--{name}").into())),
                (Value::String(text), true) => flags.push(format!("--{name}={text}").into()),
                (Value::Integer(_) | Value::Float(_), true) => flags.push(format!("--{name}={value}").into()),
                (_, true) => bail!("`{key}` must be a number, or text in quotes"),
                (_, false) => bail!("`{key}` must be true or false"),
            }
        }
    }
    Ok(flags)
}
