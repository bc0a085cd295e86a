#!/usr/bin/env python3
"""Fits the two constants of engine/src/eval/wdl.rs to games that Tabiya played against itself.

The model is P(win) = sigmoid((score - even_odds) / spread), and its mirror image for a loss. The games need
each mover's score in a comment, as match.py and fastchess write them.
"""

import argparse
import math
import re
from collections import Counter
from pathlib import Path

import chess.pgn

from arena.pairing import points

SCORE = re.compile(r"([+-]?\d+\.\d+)/\d+")
MAX_CENTIPAWNS = 400


def read_samples(paths: list[Path]) -> tuple[int, Counter[tuple[int, float]]]:
    """The number of games, and how often each score went with each result for its side."""
    games, samples = 0, Counter[tuple[int, float]]()
    for path in paths:
        with path.open(encoding="utf-8") as file:
            while game := chess.pgn.read_game(file):
                games += 1
                mover = game.turn()
                for node in game.mainline():
                    if (found := SCORE.match(" ".join(node.comments))) and abs(
                        float(found[1])
                    ) * 100 <= MAX_CENTIPAWNS:
                        samples[round(float(found[1]) * 20) * 5, points(game, mover)] += 1
                    mover = not mover
    return games, samples


def log_likelihood(samples: Counter[tuple[int, float]], even_odds: int, spread: int) -> float:
    total = 0.0
    for (score, result), count in samples.items():
        win, loss = (1 / (1 + math.exp((even_odds - own) / spread)) for own in (score, -score))
        total += count * math.log(max({1.0: win, 0.0: loss}.get(result, 1 - win - loss), 1e-12))
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pgn", type=Path, nargs="+")
    parser.add_argument("--units", type=int, required=True, help="EVEN_ODDS_UNITS of the build that played")
    arguments = parser.parse_args()
    games, samples = read_samples(arguments.pgn)
    grid = ((even_odds, spread) for even_odds in range(20, 260, 2) for spread in range(10, 130, 2))
    even_odds, spread = max(grid, key=lambda point: log_likelihood(samples, *point))
    print(f"{games} games, {samples.total()} positions")
    print(f"EVEN_ODDS_UNITS = {even_odds * arguments.units / 100:.0f}")
    print(f"SPREAD_UNITS = {spread * arguments.units / 100:.0f}")
    spread = max(range(10, 130), key=lambda spread: log_likelihood(samples, 100, spread))
    print(f"SPREAD_UNITS = {spread * arguments.units / 100:.0f}, if the scale stays as it is")


if __name__ == "__main__":
    main()
