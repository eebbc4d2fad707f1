//! The committed TypeScript matches the Rust types. `UPDATE_SNAPSHOTS=1 cargo test -p rapt-protocol` rewrites it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use rapt_protocol::*;
use ts_rs::Config;

fn read_folder(folder: &Path) -> BTreeMap<String, String> {
    let read =
        |entry: fs::DirEntry| (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap());
    fs::read_dir(folder).unwrap().map(Result::unwrap).map(read).collect()
}

fn generate(folder: &Path) {
    export_typescript(&Config::new().with_out_dir(folder));
    let line = |file: String| format!("export type * from \"./{}\";\n", file.trim_end_matches(".ts"));
    fs::write(folder.join("index.ts"), read_folder(folder).into_keys().map(line).collect::<String>()).unwrap();
}

#[test]
fn the_committed_typescript_has_not_drifted() {
    let committed = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../static/src/protocol");
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::remove_dir_all(&committed).unwrap();
        generate(&committed);
    }
    let fresh = tempfile::tempdir().unwrap();
    generate(fresh.path());
    assert_eq!(read_folder(&committed), read_folder(fresh.path()));
}
