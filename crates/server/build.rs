//! Builds the pages on a copy of `static/`, and lists the result for embedding.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// Made by tools, in the source folder or in the copy.
const NOT_SOURCE: [&str; 2] = ["node_modules", "dist"];

fn main() -> Result<(), Box<dyn Error>> {
    let source = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../../static");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let (copy, built) = (out.join("static"), out.join("pages"));

    fs::create_dir_all(&copy)?;
    for stale in entries(&copy)? {
        if stale.is_dir() { fs::remove_dir_all(stale) } else { fs::remove_file(stale) }?;
    }
    for entry in entries(&source)? {
        println!("cargo::rerun-if-changed={}", entry.display());
        for file in files(&entry)? {
            let target = copy.join(file.strip_prefix(&source)?);
            fs::create_dir_all(target.parent().ok_or("a file has a folder")?)?;
            fs::copy(file, target)?;
        }
    }

    let (lockfile, installed) = (fs::read(copy.join("package-lock.json"))?, copy.join("node_modules/.installed"));
    if fs::read(&installed).ok().as_ref() != Some(&lockfile) {
        run(Command::new("npm").args(["ci", "--ignore-scripts", "--omit=dev", "--no-audit"]).current_dir(&copy))?;
        fs::write(installed, lockfile)?;
    }
    run(Command::new("npm").args(["run", "build", "--", "--outDir"]).arg(&built).current_dir(&copy))?;

    let mut table = String::from("&[");
    for file in files(&built)? {
        write!(table, "({:?}, include_bytes!({file:?})),", Path::new("/").join(file.strip_prefix(&built)?))?;
    }
    Ok(fs::write(out.join("pages.rs"), table + "]")?)
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| !NOT_SOURCE.iter().any(|name| path.ends_with(name)));
    paths.sort();
    Ok(paths)
}

fn files(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    Ok(entries(path)?.iter().map(|entry| files(entry)).collect::<io::Result<Vec<_>>>()?.concat())
}

fn run(command: &mut Command) -> Result<(), String> {
    let status = command.status().map_err(|error| format!("building the pages needs Node.js and npm: {error}"))?;
    status.success().then_some(()).ok_or_else(|| format!("{command:?} failed"))
}
