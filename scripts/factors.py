#!/usr/bin/env python3
"""Measures many changes to the search at once, in quick games inside one process.

In each pair of games, each change goes to a side at random, so that every game counts for every change.
A parameter to --climb is a step higher for one side and a step lower for the other, and follows the winner.
With --hold it stays where it is, so that the results of separate runs can be added up.
Example: scripts/factors.py selfplay razor_base=200 --climb futility_base=120:50 --book book.epd
"""

import argparse
import random
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from arena.pairing import load_openings
from arena.selfplay import SelfPlay, Settings
from arena.statistics import Tally
from arena.uci import EngineError

# The steps that a pair's lead of one point moves a climber: at first, and half of it after so many pairs.
# They suit steps that cost about 2 Elo when taken from the best value.
CLIMB_RATE, CLIMB_PAIRS = 0.025, 1500


@dataclass
class Climber:
    name: str
    value: float
    step: float
    # The points of the side that had the higher value.
    higher: Tally = field(default_factory=Tally)

    @staticmethod
    def read(text: str) -> "Climber":
        name, numbers = text.split("=")
        value, step = map(float, numbers.split(":"))
        return Climber(name, value, step)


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
        runner = SelfPlay(self.arguments.runner, self.arguments.limit)
        try:
            while not self.is_stopped and (number := next(self.numbers, None)) is not None:
                self.play_pair(runner, number)
        finally:
            runner.close()

    def play_pair(self, runner: SelfPlay, number: int) -> None:
        rng = random.Random(f"{self.arguments.seed} {number}")
        owners = {change: rng.randrange(2) for change in self.tallies}
        sides: list[Settings] = [dict(self.arguments.both), dict(self.arguments.both)]
        climbers = [(climber, rng.choice((-1, 1))) for climber in self.arguments.climb]
        for side, sign in zip(sides, (1, -1), strict=True):
            side.update({each.name: round(each.value + sign * way * each.step) for each, way in climbers})
        for change, owner in owners.items():
            sides[owner] |= read_change(change)
        first = runner.play_pair(self.openings[number % len(self.openings)], *sides)
        second = (1 - first[0], 1 - first[1])
        rate = 0 if self.arguments.hold else CLIMB_RATE / (1 + number / CLIMB_PAIRS)
        with self.lock:
            for climber, way in climbers:
                climber.value += way * climber.step * (sum(first) - 1) * rate
                climber.higher.pairs.append(first if way > 0 else second)
            for change, owner in owners.items():
                self.tallies[change].pairs.append(second if owner else first)
            print(f"{2 * number + 2} of {self.arguments.games} games", end="\r", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("runner", help="built by: cargo build --release --features tune --example selfplay")
    parser.add_argument("changes", nargs="*", metavar="NAME=VALUE[,NAME=VALUE]", help="no name may be in two")
    parser.add_argument("--book", type=Path, required=True)
    parser.add_argument("--games", type=int, default=5000)
    parser.add_argument("--limit", default="5000", help="nodes for a move, or a clock as SECONDS+INCREMENT")
    parser.add_argument("--climb", type=Climber.read, nargs="+", default=[], metavar="NAME=VALUE:STEP")
    parser.add_argument("--hold", action="store_true", help="measure the climbers without moving them")
    parser.add_argument("--both", type=read_change, default={}, help="settings for both sides")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--concurrency", type=int, default=2)
    arguments = parser.parse_args()
    names = [name for change in arguments.changes for name in read_change(change)]
    names += [climber.name for climber in arguments.climb]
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
    for climber in arguments.climb:
        slope = climber.higher if climber.higher.pairs else "no games"
        print(f"{climber.name} = {round(climber.value)}; a step up against a step down: {slope}")


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError, EngineError) as error:
        sys.exit(f"error: {error}")
