#!/usr/bin/env python3
"""Measures many changes to the search at once, in fixed-node games.

In each pair of games, each change goes to a side at random, so that every game counts for every change.
Example: scripts/factors.py selfplay futility_base=80 razor_base=200,probcut_margin=170 --book book.epd
"""

import argparse
import random
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from arena.pairing import load_openings
from arena.selfplay import SelfPlay, Settings
from arena.statistics import Tally
from arena.uci import EngineError


def read_change(text: str) -> Settings:
    return {name: int(value) for name, value in (setting.split("=") for setting in text.split(","))}


class Experiment:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments, self.lock, self.is_stopped = arguments, threading.Lock(), False
        self.openings = load_openings(arguments.book, chess960=False, seed=arguments.seed)
        self.numbers = iter(range(arguments.games // 2))
        # The points of the side that had the change.
        self.tallies = {change: Tally() for change in arguments.changes}

    def work(self) -> None:
        runner = SelfPlay(self.arguments.runner, self.arguments.nodes)
        try:
            while not self.is_stopped and (number := next(self.numbers, None)) is not None:
                self.play_pair(runner, number)
        finally:
            runner.close()

    def play_pair(self, runner: SelfPlay, number: int) -> None:
        rng = random.Random(f"{self.arguments.seed} {number}")
        owners = {change: rng.randrange(2) for change in self.tallies}
        sides: list[Settings] = [{}, {}]
        for change, owner in owners.items():
            sides[owner] |= read_change(change)
        first = runner.play_pair(self.openings[number % len(self.openings)], *sides)
        with self.lock:
            for change, owner in owners.items():
                self.tallies[change].pairs.append((1 - first[0], 1 - first[1]) if owner else first)
            print(f"{2 * number + 2} of {self.arguments.games} games", end="\r", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("runner", help="built by: cargo build --release --features tune --example selfplay")
    parser.add_argument("changes", nargs="+", metavar="NAME=VALUE[,NAME=VALUE]", help="no name may be in two")
    parser.add_argument("--book", type=Path, required=True)
    parser.add_argument("--games", type=int, default=5000)
    parser.add_argument("--nodes", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--concurrency", type=int, default=2)
    arguments = parser.parse_args()
    names = [name for change in arguments.changes for name in read_change(change)]
    if len(set(names)) < len(names):
        parser.error("a parameter is in two changes")
    experiment = Experiment(arguments)
    with ThreadPoolExecutor(arguments.concurrency) as pool:
        try:
            for worker in [pool.submit(experiment.work) for _ in range(arguments.concurrency)]:
                worker.result()
        except KeyboardInterrupt:
            print("Interrupted.", file=sys.stderr)
        finally:
            experiment.is_stopped = True
    for change, tally in experiment.tallies.items():
        print(f"{change}: {tally if tally.pairs else 'no games'}")


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError, EngineError) as error:
        sys.exit(f"error: {error}")
