"""The worker in the folder TABIYA_WEB, under Node, beside the native build: the bench, and `stop`."""

import os
import random
import statistics
import subprocess
import time

from arena.uci import Engine, Spec
from benchmarks.common import TABIYA

STOPS = 40


def bench(*command: str) -> tuple[int, int]:
    words = subprocess.run(
        command, input="bench\n", capture_output=True, text=True, check=True
    ).stdout.split()
    return int(words[-4]), int(words[-2])


def main() -> None:
    worker = ("node", f"{os.environ['TABIYA_WEB']}/tabiya.js")
    rounds = [(bench("env", "TABIYA_NO_AVX512=1", TABIYA), bench(*worker)) for _ in range(3)]
    for side, name in enumerate(("native, without AVX-512", "worker")):
        speed = statistics.median(results[side][1] for results in rounds)
        print(f"{name}: {rounds[0][side][0]} nodes, {speed / 1e6:.2f} M nodes/s")

    rng, delays = random.Random(1), []
    with Engine(Spec(" ".join(worker))) as engine:
        for _ in range(STOPS):
            engine.send("go infinite")
            time.sleep(rng.uniform(0, 0.3))
            asked = time.perf_counter()
            engine.send("stop")
            delays.append(1000 * (engine.wait_for("bestmove")[0] - asked))
    print(f"stop answered in {statistics.median(delays):.0f} ms, and {max(delays):.0f} at most of {STOPS}")
