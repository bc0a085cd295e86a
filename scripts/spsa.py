#!/usr/bin/env python3
"""Tunes search parameters by SPSA: each step plays a pair of games between two random, opposite nudges.

The engine must be built with `--features tune`. The state file is rewritten after every pair, and a run
resumes from it. Copy the values that it prints into engine/src/params.rs, and confirm them by a match.
"""

import argparse
import json
import random
import re
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path

import chess

from arena.game import Rules
from arena.pairing import Table, load_openings, points
from arena.uci import Spec

# Spall's recommended exponents for the decay of the step and of the nudge, and his stability constant.
STEP_DECAY, NUDGE_DECAY, STABILITY = 0.602, 0.101, 0.1


@dataclass
class Parameter:
    name: str
    value: float
    low: float
    high: float
    final_nudge: float
    final_rate: float

    def clamp(self, value: float) -> float:
        return min(max(value, self.low), self.high)

    def nudge(self, pair: int, pairs: int) -> float:
        return self.final_nudge * float((pairs / pair) ** NUDGE_DECAY)

    def step(self, pair: int, pairs: int) -> float:
        """How far one point of difference in a pair moves the value."""
        decay = float(((1 + STABILITY) * pairs / (STABILITY * pairs + pair)) ** STEP_DECAY)
        return self.final_rate * self.final_nudge**2 * decay / self.nudge(pair, pairs)


def ask_engine(engine: str, pattern: str) -> list[Parameter]:
    output = subprocess.run([engine], input="spsa\n", capture_output=True, text=True, check=True).stdout
    rows = [line.split(", ") for line in output.splitlines() if ", int, " in line]
    parameters = [Parameter(row[0], *map(float, row[2:])) for row in rows if re.search(pattern, row[0])]
    if not parameters:
        raise SystemExit("no parameter matches; was the engine built with --features tune?")
    return parameters


class Tuner:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments, self.lock, self.is_stopped = arguments, threading.Lock(), False
        self.openings = load_openings(arguments.book, chess960=False, seed=0)
        self.played = 0
        if arguments.state.exists():
            state = json.loads(arguments.state.read_text())
            self.played, self.parameters = state["played"], [Parameter(**row) for row in state["parameters"]]
        else:
            self.parameters = ask_engine(arguments.engine, arguments.only)
            for parameter in self.parameters:
                parameter.final_nudge *= arguments.nudge_scale
                parameter.final_rate *= arguments.rate_scale
        self.numbers = iter(range(self.played + 1, arguments.pairs + 1))

    def work(self) -> None:
        table = Table((Spec(self.arguments.engine), Spec(self.arguments.engine)))
        try:
            while not self.is_stopped and (pair := next(self.numbers, None)):
                self.play_pair(table, pair)
        finally:
            table.close()

    def play_pair(self, table: Table, pair: int) -> None:
        pairs, rng = self.arguments.pairs, random.Random(pair)
        signs = [(parameter, rng.choice((-1, 1))) for parameter in self.parameters]
        for engine, side in zip(table.engines, (1, -1), strict=True):
            nudged = ((p, p.value + side * sign * p.nudge(pair, pairs)) for p, sign in signs)
            engine.configure({p.name: str(round(p.clamp(value))) for p, value in nudged})
        games = table.play_pair(self.openings[pair % len(self.openings)], Rules.parse(self.arguments.tc))
        lead = 2 * (points(games[0], chess.WHITE) + points(games[1], chess.BLACK) - 1)
        with self.lock:
            if not self.is_stopped:
                for p, sign in signs:
                    p.value = p.clamp(p.value + lead * sign * p.step(pair, pairs))
                self.played += 1
                self.save()

    def save(self) -> None:
        draft = self.arguments.state.with_suffix(".partial")
        draft.write_text(
            json.dumps({"played": self.played, "parameters": list(map(asdict, self.parameters))})
        )
        draft.replace(self.arguments.state)
        print(f"{self.played} of {self.arguments.pairs} pairs", end="\r", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("engine")
    parser.add_argument("--state", type=Path, required=True, help="a JSON file, outside the checkout")
    parser.add_argument("--book", type=Path, required=True)
    parser.add_argument("--only", default="", help="a regular expression for the names to tune")
    parser.add_argument("--pairs", type=int, default=10_000)
    parser.add_argument("--nudge-scale", type=float, default=1, help="widens the nudges, for a short run")
    parser.add_argument("--rate-scale", type=float, default=1, help="lengthens the steps, for a short run")
    parser.add_argument("--tc", default="1+0.01")
    parser.add_argument("--concurrency", type=int, default=2)
    tuner = Tuner(parser.parse_args())
    with ThreadPoolExecutor(tuner.arguments.concurrency) as pool:
        try:
            for worker in [pool.submit(tuner.work) for _ in range(tuner.arguments.concurrency)]:
                worker.result()
        except KeyboardInterrupt:
            print("Interrupted; run the same command to resume.")
        finally:
            tuner.is_stopped = True
    print("", *(f"{p.name} = {round(p.value)}" for p in tuner.parameters), sep="\n")


if __name__ == "__main__":
    main()
