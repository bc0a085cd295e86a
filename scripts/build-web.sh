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
cargo build --quiet --locked --manifest-path bindgen/Cargo.toml --target-dir "$root/target/web"
tools=$root/target/web/debug
"$tools/tabiya-bindgen" "$root/target/web/wasm32-unknown-unknown/release/tabiya_wasm.wasm" "$bound"

# Asyncify lets a search return to the event loop and resume. No search is reached through a function pointer.
npx wasm-opt "$bound/tabiya_wasm_bg.wasm" --strip-debug \
    --asyncify --pass-arg='asyncify-imports@*.__wbg_pause_*' --pass-arg=asyncify-ignore-indirect -O2 \
    --output "$bound/code.wasm"

# The bindings hold the state of one instance, so they go inside a function that each engine calls.
worker() {
    printf '"use strict";\nconst WASM_BYTES = %d;\nfunction loadBindings(host) {\n' "$(wc -c <"$1")"
    cat "$bound/tabiya_wasm.js"
    printf '\nreturn wasm_bindgen;\n}\n'
    cat worker/engine.js worker/browser.js
}

# Usage: variant SUFFIX NETWORK, where a relative path starts from `engine/`, as in a native build.
variant() {
    name=tabiya$1
    (cd "$root/engine" && gzip -9 <"$2") >"$bound/network.gz"
    { cat "$bound/code.wasm"; "$tools/attach" network <"$bound/network.gz"; } >"$folder/$name.wasm"
    { echo '#!/usr/bin/env node'; worker "$folder/$name.wasm"; cat worker/tabiya.js; } >"$folder/$name.js"
    # A bundler follows this form of URL to the module, and only an ES module may have it.
    { worker "$folder/$name.wasm"; echo "serveAsWorker(() => new URL(\"./$name.wasm\", import.meta.url).href);"; } >"$folder/worker$1.mjs"
}
variant "" "${EVALFILE:-tabiya.nnue}"
variant -small web/wasm/small.nnue

rm -rf "$folder/page" "$folder/replay" "$folder"/tabiya-*.tgz
mkdir "$folder/page" "$folder/replay"
cp page/index.html "$root/LICENSE-MIT" "$root/LICENSE-APACHE" "$folder"
cp page/*.js page/*.css "$folder/page"
cp replay/*.js replay/*.css "$folder/replay"
(
    cd "$folder"
    set -- index.html tabiya.js tabiya-small.js tabiya-small.wasm page/* replay/*
    printf 'const BUILD = "%s";\nconst FILES = ["./"' "$(cat "$@" tabiya.wasm | cksum)"
    printf ', "%s"' "$@"
    printf '];\nconst FILES_ON_DEMAND = ["tabiya.wasm"];\n'
    cat "$web/worker/offline.js"
) >"$folder/offline.js"

package=$(mktemp -d)
trap 'rm -r "$package"' EXIT
cp worker/package.json worker/tabiya.d.ts "$folder"/LICENSE-* "$package"
cp worker/tabiya.d.ts "$package/tabiya-small.d.ts"
for suffix in "" -small; do
    cp "$folder/tabiya$suffix.js" "$folder/tabiya$suffix.wasm" "$folder/worker$suffix.mjs" "$package"
done
cp "$root/docs/browser.md" "$package/README.md"
(cd "$package" && npm pack --silent --pack-destination "$folder")
