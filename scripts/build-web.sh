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
worker() {
    printf '"use strict";\nconst WASM_BYTES = %d;\nfunction loadBindings(host) {\n' "$(wc -c <"$folder/tabiya.wasm")"
    cat "$bound/tabiya_wasm.js"
    printf '\nreturn wasm_bindgen;\n}\n'
    cat worker/engine.js worker/browser.js
}
{ echo '#!/usr/bin/env node'; worker; cat worker/tabiya.js; } >"$folder/tabiya.js"
# A bundler follows this form of URL to the module, and only an ES module may have it.
{ worker; echo 'serveAsWorker(() => new URL("./tabiya.wasm", import.meta.url).href);'; } >"$folder/worker.mjs"

rm -rf "$folder/page" "$folder/replay" "$folder"/tabiya-*.tgz
mkdir "$folder/page" "$folder/replay"
cp page/index.html "$root/LICENSE-MIT" "$root/LICENSE-APACHE" "$folder"
cp page/*.js page/*.css "$folder/page"
cp replay/*.js replay/*.css "$folder/replay"
(
    cd "$folder"
    set -- index.html tabiya.js tabiya.wasm page/* replay/*
    printf 'const BUILD = "%s";\nconst FILES = ["./"' "$(cat "$@" | cksum)"
    printf ', "%s"' "$@"
    echo '];'
    cat "$web/worker/offline.js"
) >"$folder/offline.js"

package=$(mktemp -d)
trap 'rm -r "$package"' EXIT
cp worker/package.json worker/tabiya.d.ts "$folder/tabiya.js" "$folder/worker.mjs" "$folder/tabiya.wasm" "$folder"/LICENSE-* "$package"
cp "$root/docs/browser.md" "$package/README.md"
(cd "$package" && npm pack --silent --pack-destination "$folder")
