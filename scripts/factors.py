#!/usr/bin/env python3
"""Measures many changes to the search at once, in quick games inside one process.

In each pair of games, each change goes to a side at random, so that every game counts for every change.
A parameter to --climb is a step higher for one side and a step lower for the other, and follows the winner.
With --hold FILE it stays where it is until the end, and the file keeps the games, so that a run can go on.
Example: scripts/factors.py selfplay razor_base=200 --climb futility_base=120:50 --book book.epd
"""

import argparse
import json
import random
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from arena.pairing import load_openings
from arena.selfplay import SelfPlay, Settings
from arena.statistics import Tally, shrunken_elos
from arena.uci import EngineError

# The Elo that a step from the best value is taken to cost. Choose steps of about that size.
STEP_COST = 1.75
# The steps that a pair's lead of one point moves a climber: at first, and half of it after so many pairs.
CLIMB_RATE, CLIMB_PAIRS = 0.025, 1500

# For each change and climber as it was typed: 1 if the first side has it, or the higher value, and else -1.
Ways = dict[str, int]


@dataclass
class Climber:
    text: str
    name: str
    value: float
    step: float

    @staticmethod
    def read(text: str) -> "Climber":
        name, numbers = text.split("=")
        value, step = map(float, numbers.split(":"))
        return Climber(text, name, value, step)

    def move_to_top(self, slope: float) -> None:
        """Goes to the top of the parabola with this `slope`, but no further than the games have been."""
        self.value += self.step * max(-1, min(1, slope / (4 * STEP_COST)))


def read_change(text: str) -> Settings:
    return {name: int(value) for name, value in (setting.split("=") for setting in text.split(","))}


class Experiment:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments, self.lock, self.is_stopped = arguments, threading.Lock(), False
        self.openings = load_openings(arguments.book, chess960=False, seed=arguments.seed)
        # The points of the side that had the change, or the higher value.
        self.tallies = {text: Tally() for text in arguments.changes + [each.text for each in arguments.climb]}
        self.numbers = iter(range(self.read_held_pairs(), arguments.games // 2))

    def read_held_pairs(self) -> int:
        """Counts the earlier games on this limit for whatever they had in common with this run."""
        path = self.arguments.hold
        lines = path.read_text().splitlines() if path and path.exists() else []
        pairs = [pair for pair in map(json.loads, lines) if pair["limit"] == self.arguments.limit]
        for pair in pairs:
            self.count(pair["ways"], *pair["points"])
        return len(pairs)

    def count(self, ways: Ways, as_white: float, as_black: float) -> None:
        for text in ways.keys() & self.tallies.keys():
            pair = (as_white, as_black) if ways[text] > 0 else (1 - as_white, 1 - as_black)
            self.tallies[text].pairs.append(pair)

    def work(self) -> None:
        runner = SelfPlay(self.arguments.runner, self.arguments.limit)
        try:
            while not self.is_stopped and (number := next(self.numbers, None)) is not None:
                self.play_pair(runner, number)
        finally:
            runner.close()

    def settings(self, ways: Ways, side: int) -> Settings:
        """Those of the first side for 1, and of the second for -1."""
        settings: Settings = dict(self.arguments.both)
        for climber in self.arguments.climb:
            settings[climber.name] = round(climber.value + side * ways[climber.text] * climber.step)
        for change in self.arguments.changes:
            if ways[change] == side:
                settings |= read_change(change)
        return settings

    def play_pair(self, runner: SelfPlay, number: int) -> None:
        rng = random.Random(f"{self.arguments.seed} {number}")
        ways = {text: rng.choice((-1, 1)) for text in self.tallies}
        opening = self.openings[number % len(self.openings)]
        points = runner.play_pair(opening, self.settings(ways, 1), self.settings(ways, -1))
        with self.lock:
            self.count(ways, *points)
            if self.arguments.hold:
                pair = {"limit": self.arguments.limit, "ways": ways, "points": points}
                with self.arguments.hold.open("a") as file:
                    print(json.dumps(pair), file=file)
            else:
                steps = (sum(points) - 1) * CLIMB_RATE / (1 + number / CLIMB_PAIRS)
                for climber in self.arguments.climb:
                    climber.value += ways[climber.text] * climber.step * steps
            print(f"{2 * number + 2} of {self.arguments.games} games", end="\r", file=sys.stderr)

    def move_held_climbers(self) -> None:
        measured = [climber for climber in self.arguments.climb if self.tallies[climber.text].pairs]
        slopes = shrunken_elos([self.tallies[climber.text] for climber in measured])
        for climber, slope in zip(measured, slopes, strict=True):
            climber.move_to_top(slope)

    def report(self) -> None:
        results = {text: tally if tally.pairs else "no games" for text, tally in self.tallies.items()}
        for change in self.arguments.changes:
            print(f"{change}: {results[change]}")
        for each in self.arguments.climb:
            print(f"{each.name} = {round(each.value)}; a step up against a step down: {results[each.text]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("runner", help="built by: cargo build --release --features tune --example selfplay")
    parser.add_argument("changes", nargs="*", metavar="NAME=VALUE[,NAME=VALUE]", help="no name may be in two")
    parser.add_argument("--book", type=Path, required=True)
    parser.add_argument("--games", type=int, default=5000)
    parser.add_argument("--limit", default="5000", help="nodes for a move, or a clock as SECONDS+INCREMENT")
    parser.add_argument("--climb", type=Climber.read, nargs="+", default=[], metavar="NAME=VALUE:STEP")
    parser.add_argument("--hold", type=Path, metavar="FILE", help="its games count towards --games")
    parser.add_argument("--both", type=read_change, default={}, help="settings for both sides")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--concurrency", type=int, default=2)
    arguments = parser.parse_intermixed_args()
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
    if arguments.hold:
        experiment.move_held_climbers()
    experiment.report()


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError, EngineError) as error:
        sys.exit(f"error: {error}")
