#!/bin/sh
# Labels positions and trains a network of the shipped kind, all in FOLDER. Run it again to resume.
# Usage: scripts/train-network.sh FOLDER [options of `tabiya-trainer train`]
set -eu
folder=${1:?give a folder for the data, outside the checkout}
shift
shards=${SHARDS:-880}
# A shard's number seeds its games, and the shipped network has seen lower ones.
first=${FIRST_SHARD:-4000}
root=$(cd "$(dirname "$0")/.." && pwd)

# The trainer relies on the compiler to vectorise for this very CPU.
RUSTFLAGS="-C target-cpu=native" cargo build --release --locked --manifest-path "$root/Cargo.toml" \
    --package tabiya-trainer --target-dir "$folder/build"
trainer=$folder/build/release/tabiya-trainer

# The weights are read at random, so ask glibc for huge pages.
export GLIBC_TUNABLES=glibc.malloc.hugetlb=1
label() { "$trainer" label --first-shard "$first" "$@"; }
if [ -n "${TEACHER:-}" ]; then
    label --data "$folder/shards" --shards "$shards" --teacher "$TEACHER"
else
    stockfish=${STOCKFISH:-/usr/games/stockfish}
    (cd "$folder" && printf 'export_net teacher.nnue\nquit\n' | "$stockfish" >/dev/null)
    label --data "$folder/shards" --shards "$shards" --teacher-network "$folder/teacher.nnue"
    label --data "$folder/trees" --shards $((shards / 4)) --teacher-network "$folder/teacher.nnue" --trees
    set -- --data "$folder/trees" "$@"
fi
"$trainer" train --data "$folder/shards" --output "$folder/tabiya.nnue" "$@"
