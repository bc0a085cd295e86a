#!/bin/sh
# Prints the folder of a cargo that can build for WebAssembly. If the one on the PATH cannot, micromamba installs
# conda-forge's under target/, at the oldest version that Tabiya supports.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
if [ -d "$(rustc --print sysroot)/lib/rustlib/wasm32-unknown-unknown" ]; then
    dirname "$(command -v cargo)"
    exit
fi
if ! command -v micromamba >/dev/null; then
    echo "error: run 'rustup target add wasm32-unknown-unknown', or install micromamba" >&2
    exit 1
fi
version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$root/Cargo.toml")
prefix=$root/target/rust-$version
[ -d "$prefix/lib/rustlib/wasm32-unknown-unknown" ] || micromamba create --quiet --yes --prefix "$prefix" \
    --channel conda-forge "rust=$version" "rust-std-wasm32-unknown-unknown=$version" >&2
echo "$prefix/bin"
