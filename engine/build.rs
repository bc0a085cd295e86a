//! Chooses the network to embed, and tells the tests whether their outside data is there.

use std::{env, path::PathBuf};

fn main() {
    let variable = |name| {
        println!("cargo::rerun-if-env-changed={name}");
        env::var_os(name).filter(|value| !value.is_empty())
    };
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("cargo sets it"));
    let network = package.join(variable("EVALFILE").unwrap_or("tabiya.nnue".into()));
    println!("cargo::rustc-env=TABIYA_NETWORK={}", network.display());

    println!("cargo::rustc-check-cfg=cfg(test_data)");
    if variable("TABIYA_TEST_DATA").is_some() {
        println!("cargo::rustc-cfg=test_data");
    }
}
