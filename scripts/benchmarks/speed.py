"""Perft against cozy-chess, nodes a second against Stockfish, two threads, start-up and memory."""

import os
import re
import statistics
import subprocess
import time

import chess

from arena.uci import Engine, Spec
from benchmarks.common import ROOT, STOCKFISH, TABIYA, peak_megabytes, run

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
ROUNDS = 9


def perft() -> None:
    target = ROOT / "target/cozy"
    build = ["cargo", "build", "-q", "--release", "--locked", "--target-dir", str(target)]
    subprocess.run(
        build,
        cwd=ROOT / "scripts/cozy-perft",
        env=os.environ | {"RUSTFLAGS": "-C target-cpu=native"},
        check=True,
    )
    commands = {"Tabiya": [TABIYA, "perft"], "cozy-chess": [str(target / "release/cozy-perft")]}
    for title, depth, fen in (("start", "6", chess.STARTING_FEN), ("Kiwipete", "5", KIWIPETE)):
        speeds: dict[str, list[float]] = {name: [] for name in commands}
        for _ in range(ROUNDS):
            for name, command in commands.items():
                seconds, leaves = re.findall(
                    r"Time: (\S+) s.*\nNodes searched: (\d+)", run(*command, depth, fen).output
                )[0]
                speeds[name].append(int(leaves) / float(seconds) / 1e6)
        print(
            f"perft {title} {depth}:",
            ", ".join(f"{n} {statistics.median(s):.0f} M/s" for n, s in speeds.items()),
        )


def search() -> None:
    """The engines take turns on each position, so that a noisy machine treats them alike."""
    setups = {"Stockfish": (STOCKFISH, "1"), "Tabiya": (TABIYA, "1"), "Tabiya, two threads": (TABIYA, "2")}
    engines = {
        name: Engine(Spec(path, {"Hash": "16", "Threads": threads}))
        for name, (path, threads) in setups.items()
    }
    speeds: dict[str, list[int]] = {name: [] for name in engines}
    for fen in (ROOT / "engine/src/benchmark/bench.epd").read_text().splitlines()[:-1]:
        for name, engine in engines.items():
            engine.new_game()
            speeds[name].append(engine.go(chess.Board(fen), "movetime 400").number("nps") or 0)
    for name, engine in engines.items():
        memory = peak_megabytes(engine.process.pid)
        print(f"{name}: {statistics.fmean(speeds[name]) / 1e6:.2f} M nodes/s, {memory:.0f} MB with Hash 16")
        engine.close()


def start_up() -> None:
    times = []
    for _ in range(ROUNDS):
        started = time.perf_counter()
        with Engine(Spec(TABIYA)):
            times.append(time.perf_counter() - started)
    print(f"uciok after {statistics.median(times) * 1000:.0f} ms (slowest {max(times) * 1000:.0f})")


def main() -> None:
    perft()
    search()
    start_up()
