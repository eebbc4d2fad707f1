//! What an admin does with the binary, and what an upgrade must keep.

mod backup;
mod https;
mod settings;
mod upgrades;

use std::process::Command;

/// What a command prints, if it succeeds.
fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{text}{}", String::from_utf8_lossy(&output.stderr));
    text
}
