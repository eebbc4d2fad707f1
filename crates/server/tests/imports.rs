//! Imports run one way: no two modules with the same parent lead to each other, directly or through others.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

type Module = Vec<String>;

fn read_modules(path: &Path, module: Module, found: &mut Vec<(Module, String)>) {
    if !path.is_dir() {
        return found
            .extend(path.extension().filter(|it| *it == "rs").map(|_| (module, fs::read_to_string(path).unwrap())));
    }
    for path in fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().filter(|name| !["mod", "lib"].contains(name));
        read_modules(&path, module.iter().cloned().chain(name.map(String::from)).collect(), found);
    }
}

/// Every path in `code` that starts with `crate` or `super`, from the crate's root.
fn paths(module: &Module, code: &str) -> Vec<Module> {
    let code = code.split("\nmod tests").next().unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
    let is_in_path = |letter: char| letter.is_alphanumeric() || "_:".contains(letter);
    let mut paths = Vec::new();
    for (start, base) in [("crate::", &[][..]), ("super::", &module[..module.len().saturating_sub(1)])] {
        for rest in code.split(start).skip(1) {
            let (stem, rest) = rest.split_at(rest.find(|letter| !is_in_path(letter)).unwrap_or(rest.len()));
            let group = rest.strip_prefix('{').and_then(|rest| rest.split('}').next()).unwrap_or_default();
            for path in group.split(',').map(|last| format!("{stem}{}", last.trim())) {
                paths.push(base.iter().cloned().chain(path.split("::").map(String::from)).collect());
            }
        }
    }
    paths
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let mut modules = Vec::new();
    read_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Vec::new(), &mut modules);
    let mut imports = BTreeSet::new();
    // A route table names the test-only module that gathers it.
    for (module, code) in modules.iter().filter(|(module, _)| module != &["openapi"]) {
        for path in paths(module, code) {
            let parting = module.iter().zip(&path).position(|(own, other)| own != other);
            imports.extend(parting.map(|at| (module[..=at].join("::"), path[..=at].join("::"))));
        }
    }
    assert!(imports.contains(&("app".into(), "admin".into())) && imports.contains(&("admin".into(), "shared".into())));
    // An import of what imports nothing is in no circle. What is left after taking those away leads into one.
    while let Some(end) = imports.iter().find(|(_, to)| imports.iter().all(|(from, _)| from != to)).cloned() {
        imports.remove(&end);
    }
    assert!(imports.is_empty(), "there is a circle among {imports:#?}");
}
