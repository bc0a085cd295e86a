"""The worker in the folder TABIYA_WEB, under Node, beside the native AVX2 build: nodes, speed and `stop`."""

import os
import random
import shlex
import statistics
import subprocess
import time

import chess

from arena.uci import Engine, Spec
from benchmarks.common import ROOT, TABIYA

ROUNDS, DEPTH, WARM_UP_MS, STOPS = 10, 14, 1000, 40


def bench_nodes(command: str) -> str:
    done = subprocess.run(shlex.split(command), input="bench\n", capture_output=True, text=True, check=True)
    return done.stdout.split()[-4]


def speeds(commands: tuple[str, str]) -> list[float]:
    """They take turns on each bench position, so that a noisy machine treats them alike."""
    nodes, seconds = [0, 0], [0.0, 0.0]
    with Engine(Spec(commands[0])) as native, Engine(Spec(commands[1])) as worker:
        # The host compiles a module's hot functions well only once they have run.
        worker.go(chess.Board(), f"movetime {WARM_UP_MS}")
        for fen in (ROOT / "engine/src/benchmark/bench.epd").read_text().splitlines():
            for side, engine in enumerate((native, worker)):
                engine.new_game()
                reply = engine.go(chess.Board(fen), f"depth {DEPTH}")
                nodes[side] += reply.number("nodes") or 0
                seconds[side] += reply.seconds
    return [count / spent / 1e6 for count, spent in zip(nodes, seconds, strict=True)]


def compare_speeds(commands: tuple[str, str]) -> None:
    """Each round has new processes, since one keeps its luck in the caches for as long as it runs."""
    shares = []
    for number in range(1, ROUNDS + 1):
        fast, slow = speeds(commands)
        shares.append(slow / fast)
        print(f"round {number}: native {fast:.2f} M nodes/s, worker {slow:.2f} M ({slow / fast:.1%})")
    print(f"mean {statistics.mean(shares):.1%}, standard error {statistics.stdev(shares) / ROUNDS**0.5:.1%}")


def time_stops(worker: Engine) -> None:
    rng, delays = random.Random(1), []
    worker.send("position startpos")
    for _ in range(STOPS):
        worker.send("go infinite")
        time.sleep(rng.uniform(0, 0.3))
        asked = time.perf_counter()
        worker.send("stop")
        delays.append(1000 * (worker.wait_for("bestmove")[0] - asked))
    print(f"stop answered in {statistics.median(delays):.0f} ms, and {max(delays):.0f} at most of {STOPS}")


def main() -> None:
    commands = f"env TABIYA_NO_AVX512=1 {TABIYA}", f"node {os.environ['TABIYA_WEB']}/tabiya.js"
    print("bench: {} nodes natively, {} in the worker".format(*map(bench_nodes, commands)))
    compare_speeds(commands)
    with Engine(Spec(commands[1])) as worker:
        time_stops(worker)
