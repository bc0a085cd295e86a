//! Imports point one way, as `docs/architecture.md` says.

use std::path::{Path, PathBuf};

/// From the top down. A part may name only those after it.
const LAYERS: [&str; 14] = [
    "analysis",
    "engine",
    "search::threads",
    "search::root",
    "search::proof",
    "search::tree",
    "search::order",
    "search",
    "tablebase",
    "table",
    "history",
    "eval",
    "score",
    "platform",
];

fn sources(path: &Path) -> Vec<(PathBuf, String)> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => {
            let path = path.with_extension("rs");
            std::fs::read_to_string(&path).map(|text| (path, text)).into_iter().collect()
        }
    }
}

fn sources_of(module: &str) -> Vec<(PathBuf, String)> {
    let found = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module.replace("::", "/")));
    assert!(!found.is_empty(), "{module}");
    found
}

#[test]
fn no_part_imports_one_above_it() {
    for (index, layer) in LAYERS.iter().enumerate() {
        for (path, text) in sources_of(layer) {
            for above in LAYERS[..index].iter().filter(|above| !above.starts_with(layer)) {
                assert!(!text.contains(&format!("crate::{above}::")), "{} imports {above}", path.display());
            }
        }
    }
}

#[test]
fn uci_names_no_private_module() {
    for (path, text) in sources_of("uci") {
        assert!(
            !LAYERS.iter().any(|layer| text.contains(&format!("crate::{layer}::"))),
            "{}",
            path.display()
        );
    }
}
