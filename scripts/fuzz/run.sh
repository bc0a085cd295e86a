#!/bin/sh
# Fuzzes the parsers and the network loader. Needs `cargo install cargo-fuzz`.
# Usage: scripts/fuzz/run.sh SECONDS [fen epd san uci network pgn]
set -eu
seconds=${1:?give the seconds for each target}
shift
[ $# -gt 0 ] || set -- fen epd san uci network pgn
cd "$(dirname "$0")"

fen='r3k2r/1P4p1/8/2pP3P/8/8/1p4P1/R3K2R w KQkq c6 0 9'
for target in "$@"; do
    mkdir -p "corpus/$target"
    case $target in
    fen) printf '[FEN "%s"]' "$fen" ;;
    epd) printf '%s bm O-O; id "a \\" b"; hmvc 3;\r\n' "$fen" ;;
    san) printf '%s\ndxc6 O-O bxa8=Q+ b2a1n Ke1-e2 Rf2+ e2f2' "$fen" ;;
    uci) printf 'position fen %s moves e1g1\ngo wtime 5 movestogo 2 searchmoves a1a2\nsetoption name A value b\n' "$fen" ;;
    network) printf '\003' ;;
    pgn) printf '[Event "e"]\n[FEN "%s"]\n\n9. dxc6! {a\nb} (9. O-O $2 ; c\n--) O-O +- 1-0\n\n%% d\ntext\n1. e4 *' "$fen" ;;
    esac >"corpus/$target/seed"
    # The fuzzed code has no unsafe parsing, so a sanitizer would only slow it down.
    cargo fuzz run --fuzz-dir . --sanitizer none --debug-assertions "$target" -- -max_total_time="$seconds" -timeout=5
done
