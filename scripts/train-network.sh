#!/bin/sh
# Labels positions and trains a network of the shipped kind, all in FOLDER. Run it again to resume.
# Usage: scripts/train-network.sh FOLDER [options of `tabiya-trainer train`]
set -eu
folder=${1:?give a folder for the data, outside the checkout}
shift
root=$(cd "$(dirname "$0")/.." && pwd)

# The trainer relies on the compiler to vectorise for this very CPU.
RUSTFLAGS="-C target-cpu=native" cargo build --release --locked --manifest-path "$root/Cargo.toml" \
    --package tabiya-trainer --target-dir "$folder/build"
trainer=$folder/build/release/tabiya-trainer

"$trainer" label --data "$folder/shards" --shards "${SHARDS:-400}" --teacher "${TEACHER:-/usr/games/stockfish}"
# The weights are read at random, so ask glibc for huge pages.
export GLIBC_TUNABLES=glibc.malloc.hugetlb=1
"$trainer" train --data "$folder/shards" --output "$folder/unsettled.nnue" "$@"
# Weights that hover at a rounding step keep flipping. A short, slow run from the rounded ones settles them.
"$trainer" train --data "$folder/shards" --output "$folder/tabiya.nnue" \
    --from "$folder/unsettled.nnue" --rate 0.00004 --millions "${SETTLE_MILLIONS:-20}"
