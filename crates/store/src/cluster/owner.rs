//! Who runs Postgres. It refuses to run as root, so root hands it to an unprivileged user.

use std::fs::{self, File};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::{MetadataExt, chown};
use std::path::Path;
use std::process::Stdio;

use nix::fcntl::{FcntlArg, FdFlag, fcntl};
use nix::unistd::{User, geteuid};
use tokio::process::Command;

pub(super) enum Owner {
    Ourselves,
    Other { uid: u32, gid: u32 },
}

impl Owner {
    /// A cluster that exists stays with whoever has it.
    pub fn of(folder: &Path) -> io::Result<Self> {
        if !geteuid().is_root() {
            return Ok(Self::Ourselves);
        }
        if let Ok(folder) = fs::metadata(folder) {
            return Ok(Self::Other { uid: folder.uid(), gid: folder.gid() });
        }
        let user = ["postgres", "nobody"].into_iter().find_map(|name| User::from_name(name).ok().flatten());
        let user =
            user.ok_or_else(|| io::Error::other("it cannot run as root, and there is no user `postgres` or `nobody`"))?;
        Ok(Self::Other { uid: user.uid.as_raw(), gid: user.gid.as_raw() })
    }

    pub fn take_over(&self, path: &Path) -> io::Result<()> {
        match *self {
            Self::Ourselves => Ok(()),
            Self::Other { uid, gid } => chown(path, Some(uid), Some(gid)),
        }
    }

    /// Runs `program` on the cluster in `folder`. Keep the file open until the program has started.
    pub fn command(&self, program: &Path, folder: &Path) -> io::Result<(Command, File)> {
        let handle = File::open(folder)?;
        let mut command = Command::new(program);
        command.current_dir("/").stdin(Stdio::null()).env("LC_ALL", "C").env("PGDATA", folder);
        if let Self::Other { uid, gid } = *self {
            command.uid(uid).gid(gid);
            if cfg!(target_os = "linux") {
                // The folders above may be closed to that user, as /root is. An inherited descriptor leads past them,
                // so none has to be opened up.
                fcntl(&handle, FcntlArg::F_SETFD(FdFlag::empty()))?;
                command.env("PGDATA", format!("/proc/self/fd/{}", handle.as_raw_fd()));
            }
        }
        Ok((command, handle))
    }
}
