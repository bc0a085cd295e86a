//! Chooses the network to embed, names the version, and tells the tests whether their outside data is there.

use std::{env, path::PathBuf, process::Command};

fn main() {
    let variable = |name| {
        println!("cargo::rerun-if-env-changed={name}");
        env::var_os(name).filter(|value| !value.is_empty())
    };
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("cargo sets it"));
    let network = package.join(variable("EVALFILE").unwrap_or("tabiya.nnue".into()));
    println!("cargo::rustc-env=TABIYA_NETWORK={}", network.display());

    let version = env::var("CARGO_PKG_VERSION").expect("cargo sets it");
    let is_release = variable("TABIYA_RELEASE").is_some_and(|tag| tag == format!("v{version}").as_str());
    println!(
        "cargo::rustc-env=TABIYA_VERSION={}",
        if is_release { version } else { version_by_git(&version) }
    );

    println!("cargo::rustc-check-cfg=cfg(test_data)");
    if variable("TABIYA_TEST_DATA").is_some() {
        println!("cargo::rustc-cfg=test_data");
    }
}

/// The plain version only at its tag. A debug build names no commit, so that it is not compiled again after each.
fn version_by_git(version: &str) -> String {
    let git = |arguments: &str| {
        let output = Command::new("git")
            .args(arguments.split(' '))
            .output()
            .ok()
            .filter(|output| output.status.success())?;
        Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    };
    let is_optimised = env::var("PROFILE").is_ok_and(|profile| profile == "release");
    let Some(commit) = git("rev-parse --short=7 HEAD").filter(|_| is_optimised) else {
        return format!("{version}-dev");
    };
    if let Some(log) = git("rev-parse --git-path logs/HEAD").filter(|log| PathBuf::from(log).exists()) {
        println!("cargo::rerun-if-changed={log}");
    }
    let is_tagged = git("describe --tags --exact-match --dirty") == Some(format!("v{version}"));
    if is_tagged { version.to_owned() } else { format!("{version}-dev-{commit}") }
}
