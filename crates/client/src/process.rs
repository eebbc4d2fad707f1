//! `rapt serve` in a process of its own.

use std::io::{self, BufRead, BufReader, Lines};
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

/// Dropping it stops the server in good order.
pub struct ServerProcess {
    child: Child,
    output: Lines<BufReader<ChildStdout>>,
    pub url: String,
}

impl ServerProcess {
    /// Waits until the server says that it is ready.
    pub fn start(command: &mut Command) -> io::Result<Self> {
        let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn()?;
        let output = BufReader::new(child.stdout.take().expect("it is piped")).lines();
        let mut server = Self { child, output, url: String::new() };
        server.url = server.next_link()?;
        Ok(server)
    }

    /// The link in the next line that it prints. A new school's first is the set-up link.
    pub fn next_link(&mut self) -> io::Result<String> {
        let line =
            self.output.next().unwrap_or_else(|| Err(io::Error::other("the server stopped before it was ready")))?;
        Ok(line.rsplit(' ').next().unwrap_or_default().to_owned())
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    /// Sends the signal, and waits for the process to end.
    pub fn end_with(&mut self, signal: Signal) -> io::Result<ExitStatus> {
        if self.child.try_wait()?.is_none() {
            kill(Pid::from_raw(self.pid() as i32), signal)?;
        }
        self.child.wait()
    }
}

impl Drop for ServerProcess {
    fn drop(&mut self) {
        let _ = self.end_with(Signal::SIGTERM);
    }
}
