#!/bin/sh
# Checks that `bench` gives the same node count on other CPUs and on Windows, by emulation.
# Debian packages: gcc-aarch64-linux-gnu gcc-mingw-w64-x86-64 qemu-user wine64
# Rust: either `rustup target add aarch64-unknown-linux-gnu x86_64-pc-windows-gnu`, or the rust-src
# component and BUILD_STD=1.
# Usage: scripts/cross-check.sh [DEPTH]
set -eu
cd "$(dirname "$0")/.."
depth=${1:-}
arm=aarch64-unknown-linux-gnu
windows=x86_64-pc-windows-gnu

cargo build --release --locked --package tabiya
build="cargo build --release --locked --package tabiya --target $arm --target $windows"
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
if [ -n "${BUILD_STD:-}" ]; then RUSTC_BOOTSTRAP=1 $build -Zbuild-std=std,panic_abort; else $build; fi

# Wine 8 lacks the library from which Rust's standard library takes random bytes.
x86_64-w64-mingw32-gcc -shared -x c - -o "target/$windows/release/bcryptprimitives.dll" -ladvapi32 <<'END'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T size) { return SystemFunction036(bytes, size); }
END
export WINEDEBUG=-all WINEPREFIX="$PWD/target/wine"
wine=$(command -v wine64 || command -v wine || echo /usr/lib/wine/wine64)

expected=
check() {
    name=$1
    shift
    output=$("$@" bench $depth 2>/dev/null | tr -d '\r')
    nodes=$(echo "$output" | tail -n 1 | cut -d ' ' -f 1)
    echo "$name: $nodes nodes ($(echo "$output" | head -n 1))"
    [ -n "$nodes" ] && [ "$nodes" = "${expected:=$nodes}" ] || { echo "the node counts differ" >&2; exit 1; }
}
check "this machine" target/release/tabiya
check "Haswell" qemu-x86_64 -cpu Haswell target/release/tabiya
check "old x86-64" qemu-x86_64 -cpu qemu64 target/release/tabiya
check "aarch64" qemu-aarch64 -L /usr/aarch64-linux-gnu "target/$arm/release/tabiya"
check "Windows" "$wine" "target/$windows/release/tabiya.exe"

# A long search of an ending goes deepest, and Windows gives threads the least stack.
printf 'position fen 8/8/8/3k4/8/8/3P4/3K4 w - - 0 1\ngo movetime 20000\n' |
    "$wine" "target/$windows/release/tabiya.exe" 2>/dev/null | tail -n 2 | cut -c 1-60 | grep -B 1 bestmove
