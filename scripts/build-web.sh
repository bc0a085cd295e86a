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

optimise() {
    npx wasm-opt --enable-simd --enable-bulk-memory --enable-bulk-memory-opt --enable-sign-ext \
        --enable-nontrapping-float-to-int "$@"
}
# Asyncify lets a search return to the event loop and resume. No search is reached through a function pointer.
text=$root/target/web/tabiya.wat
optimise "$root/target/web/wasm32-unknown-unknown/release/tabiya_wasm.wasm" --optimize-level 2 --asyncify \
    --pass-arg=asyncify-imports@tabiya.pause --pass-arg=asyncify-ignore-indirect --emit-text --output "$text"
node wasm/fast-paths.js "$text"
optimise "$text" --no-inline='*_rewinding' -O2 --output "$folder/tabiya.wasm"

mkdir -p "$folder/page" "$folder/replay" "$folder/vendor"
cp page/index.html worker/tabiya.js "$root/LICENSE-MIT" "$root/LICENSE-APACHE" "$folder"
cp page/*.js page/*.css "$folder/page"
cp replay/replay.js replay/replay.css "$folder/replay"
cp node_modules/gchessboard/dist/index.es.js "$folder/vendor/gchessboard.js"
cp node_modules/gchessboard/LICENSE "$folder/vendor/gchessboard-LICENSE.txt"

package=$(mktemp -d)
trap 'rm -r "$package"' EXIT
cp worker/package.json worker/tabiya.d.ts worker/tabiya.js "$folder/tabiya.wasm" "$folder"/LICENSE-* "$package"
cp "$root/docs/browser.md" "$package/README.md"
(cd "$package" && npm pack --silent --pack-destination "$folder")
