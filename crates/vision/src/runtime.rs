//! Loading ONNX Runtime, and choosing between the embedded models and a user's own.

use std::borrow::Cow;
use std::fs::{self, DirBuilder};
use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use ort::environment::Environment;
use ort::session::Session;
use rapt_models::{BROWS, DETECTOR, EMOTION, EYES, MESH, Model, RUNTIME, RUNTIME_HASH};

use crate::Error;

const ALL: [&Model; 5] = [&DETECTOR, &MESH, &EYES, &BROWS, &EMOTION];

/// ONNX Runtime allows one in a process.
static ENVIRONMENT: Mutex<Option<Environment>> = Mutex::new(None);

#[derive(Clone)]
pub struct Models {
    environment: Environment,
    own: Option<PathBuf>,
}

impl Models {
    /// A model's file in the folder `own` takes the place of the embedded one.
    pub fn load(own: Option<&Path>) -> Result<Self, Error> {
        let names = ALL.map(|model| model.file_name);
        if let Some(folder) = own.filter(|folder| !names.iter().any(|name| folder.join(name).is_file())) {
            return Err(Error::OwnModel {
                path: folder.into(),
                cause: format!("it holds none of {}", names.join(", ")),
            });
        }
        let mut shared = ENVIRONMENT.lock().expect("loading the runtime does not panic");
        let environment = match &*shared {
            Some(environment) => environment.clone(),
            None => shared.insert(start_runtime()?).clone(),
        };
        Ok(Self { environment, own: own.map(Path::to_owned) })
    }

    /// Each model's file name, and the bytes in use.
    pub fn files(&self) -> [(&'static str, Cow<'static, [u8]>); ALL.len()] {
        ALL.map(|model| {
            let own = self.own.as_ref().and_then(|folder| fs::read(folder.join(model.file_name)).ok());
            (model.file_name, own.map_or(model.onnx.into(), Cow::Owned))
        })
    }

    /// A session that runs on the calling thread alone.
    pub(crate) fn session(&self, model: &Model) -> Result<Session, Error> {
        let mut builder = Session::builder(&self.environment)?.with_intra_threads(1).map_err(ort::Error::from)?;
        match self.own.as_ref().map(|folder| folder.join(model.file_name)).filter(|path| path.exists()) {
            Some(path) => {
                builder.commit_from_file(&path).map_err(|error| Error::OwnModel { path, cause: error.to_string() })
            }
            None => Ok(builder.commit_from_memory(model.onnx)?),
        }
    }
}

fn start_runtime() -> Result<Environment, Error> {
    let cache = dirs::cache_dir().ok_or_else(|| Error::Runtime("no home folder to unpack it to; set HOME".into()))?;
    let path = cache.join("rapt").join(format!("onnxruntime-{RUNTIME_HASH}.{}", std::env::consts::DLL_EXTENSION));
    if !fs::metadata(&path).is_ok_and(|file| file.len() == RUNTIME.len() as u64) {
        unpack(&path).map_err(|cause| Error::Cache { path: path.clone(), cause })?;
    }
    let builder = ort::init_from(&path).map_err(|error| Error::Runtime(error.to_string()))?;
    Ok(builder.with_telemetry(false).build()?)
}

/// The library is code that will run, so its folder is private, and it appears whole or not at all.
fn unpack(path: &Path) -> io::Result<()> {
    let folder = path.parent().expect("the path was joined to a folder");
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(RUNTIME)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
