#!/bin/sh
# Trains a network of the shipped kind in FOLDER, labelling fresh positions as it goes. Run it again to resume.
# Usage: scripts/train-network.sh FOLDER TEACHER_NETWORK [options of `tabiya-trainer train`]
set -eu
folder=${1:?give a folder for the network and its checkpoint, outside the checkout}
teacher=${2:?give the big network file of Stockfish 17.1}
shift 2
root=$(cd "$(dirname "$0")/.." && pwd)

# The trainer relies on the compiler to vectorise for this very CPU. For Intel's it would avoid the widest registers.
flags="-C target-cpu=native"
[ "$(uname -m)" != x86_64 ] || flags="$flags -C target-feature=-prefer-256-bit"
RUSTFLAGS=$flags cargo build --release --locked --manifest-path "$root/Cargo.toml" \
    --package tabiya-trainer --target-dir "$root/target/native"
mkdir -p "$folder"

# The weights are read at random, so ask glibc for huge pages, and to keep what each batch frees.
malloc=glibc.malloc
export GLIBC_TUNABLES=$malloc.hugetlb=1:$malloc.mmap_threshold=1073741824:$malloc.trim_threshold=2147483648
exec nice "$root/target/native/release/tabiya-trainer" train --teacher-network "$teacher" --output "$folder/tabiya.nnue" "$@"
