#!/bin/sh
# Builds the page and the worker into FOLDER, ready for any static host, with the npm package beside them.
# It needs Node, and a Rust with the wasm32-unknown-unknown target: the one on the PATH or, failing that, conda-forge's.
set -eu
mkdir -p "${1:?usage: scripts/build-web.sh FOLDER}"
folder=$(cd "$1" && pwd)
root=$(cd "$(dirname "$0")/.." && pwd)
web=$root/engine/web

PATH=$("$root/scripts/wasm-toolchain.sh"):$PATH
cd "$web"
[ node_modules/.package-lock.json -nt package-lock.json ] || npm ci --silent
(cd wasm && cargo build --release --locked --target-dir "$root/target/web")

bound=$root/target/web/bound
cargo run --quiet --locked --manifest-path bindgen/Cargo.toml --target-dir "$root/target/web" -- \
    "$root/target/web/wasm32-unknown-unknown/release/tabiya_wasm.wasm" "$bound"

# Asyncify lets a search return to the event loop and resume. No search is reached through a function pointer.
npx wasm-opt "$bound/tabiya_wasm_bg.wasm" --strip-debug \
    --asyncify --pass-arg='asyncify-imports@*.__wbg_pause_*' --pass-arg=asyncify-ignore-indirect -O2 \
    --output "$folder/tabiya.wasm"

# The bindings hold the state of one instance, so they go inside a function that each engine calls.
{
    printf '#!/usr/bin/env node\n"use strict";\nfunction loadBindings(host) {\n'
    cat "$bound/tabiya_wasm.js"
    printf '\nreturn wasm_bindgen;\n}\n'
    cat worker/tabiya.js
} >"$folder/tabiya.js"

mkdir -p "$folder/page" "$folder/replay" "$folder/vendor"
cp page/index.html "$root/LICENSE-MIT" "$root/LICENSE-APACHE" "$folder"
cp page/*.js page/*.css "$folder/page"
cp replay/replay.js replay/replay.css "$folder/replay"
cp node_modules/gchessboard/dist/index.es.js "$folder/vendor/gchessboard.js"
cp node_modules/gchessboard/LICENSE "$folder/vendor/gchessboard-LICENSE.txt"

package=$(mktemp -d)
trap 'rm -r "$package"' EXIT
cp worker/package.json worker/tabiya.d.ts "$folder/tabiya.js" "$folder/tabiya.wasm" "$folder"/LICENSE-* "$package"
cp "$root/docs/browser.md" "$package/README.md"
(cd "$package" && npm pack --silent --pack-destination "$folder")
