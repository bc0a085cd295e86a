#!/usr/bin/env python3
"""Trains a network of 256 units further on an NVIDIA card, which also plays and labels the games.

Example: scripts/gpu/train.py kit.safetensors engine/tabiya.nnue trained.nnue --minutes 20
"""

import argparse
import math
import time
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

import games
import network_file
import student
from card import Array, Card

KIT_VERSION = 1
WARM_UP_STEPS = 1000
FINAL_RATE = 0.000_002
# The shares of the run at which the first weights and the last come to rest on their bytes.
SNAPPING = (0.955, 0.995)
# Rounds played before the first step, so that the games have spread from their starts.
HEAD_START_ROUNDS = 40
SECONDS_BETWEEN_SAVES = 30


@dataclass(frozen=True)
class Sizes:
    batch: int = 65_536
    games: int = 262_144
    # In samples, at 34 bytes each.
    window: int = 1_000_000_000


def rate_at(peak: float, steps: int, progress: float) -> float:
    return (FINAL_RATE + (peak - FINAL_RATE) * (1 - progress)) * min(1, (steps + 1) / WARM_UP_STEPS)


def snap_at(progress: float) -> float:
    """Just over a half, it holds every weight."""
    return float(np.interp(progress, SNAPPING, (0, 0.501)))


class Trainer:
    def __init__(self, kit: Mapping[str, Array], start: Array, sizes: Sizes) -> None:
        # The weights seed the games, so a run that goes on from another meets new ones.
        seed = zlib.crc32(start["heads"].tobytes())
        self.card = Card({**games.constants(kit, sizes.games), **student.constants(kit, sizes.batch)}, seed)
        self.games = games.Games(self.card, kit, sizes.games, sizes.window, sizes.batch)
        self.student = student.Student(self.card, kit, sizes.batch)
        self.student.load(start)
        self.batch = sizes.batch
        self.steps = 0
        self._yardstick = kit["yardstick_boards"], kit["yardstick_scores"].view("<i2").ravel()

    def describe(self) -> str:
        on_real_games = f"loss on real games {self.student.loss(*self._yardstick):.6f}"
        if self.steps == 0:
            return on_real_games
        fresh = int(self.games.arrivals().sum())
        return (
            f"{self.steps * self.batch // 10**6} million samples, of {fresh // 10**6} million fresh ones, "
            f"training loss {self.student.last_batch_loss():.6f}, {on_real_games}"
        )

    def run(self, seconds: float, peak_rate: float, reuse: float, output: Path) -> None:
        for _ in range(HEAD_START_ROUNDS):
            self.games.play_round()
        head_start = int(self.games.arrivals().sum())
        started = saved = time.monotonic()
        while (progress := (time.monotonic() - started) / seconds) < 1:
            self.games.play_round()
            due = reuse * (int(self.games.arrivals().sum()) - head_start) / self.batch
            while self.steps < due:
                self.student.learn(rate_at(peak_rate, self.steps, progress), snap_at(progress))
                self.steps += 1
            if time.monotonic() - saved > SECONDS_BETWEEN_SAVES:
                saved = time.monotonic()
                self.save(output, f"{progress:.1%}")
        self.save(output, str(output))

    def save(self, output: Path, label: str) -> None:
        network_file.write(output, self.student.network())
        print(f"{label}: {self.describe()}", flush=True)


def read_kit(path: Path) -> Mapping[str, Array]:
    try:
        kit: Mapping[str, Array] = load_file(path)
    except SafetensorError as error:
        raise ValueError(f"{path} is not a kit: {error}") from error
    if not np.array_equal(kit.get("tabiya_kit_version", []), [[KIT_VERSION]]):
        raise ValueError(f"{path} is not a kit of version {KIT_VERSION}")
    return kit


def positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ValueError(text)
    return float(text)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("kit", type=Path, help="made by `tabiya-trainer kit`")
    parser.add_argument("start", type=Path, help="the network to go on from")
    parser.add_argument("output", type=Path, help="the network to write, every half minute and at the end")
    parser.add_argument("--minutes", type=positive, required=True)
    parser.add_argument(
        "--rate", type=positive, default=0.0008, help="the first rate, which falls to nothing"
    )
    parser.add_argument("--reuse", type=positive, default=3, help="how often a sample is trained on")
    parser.add_argument(
        "--window", type=positive, default=Sizes.window // 10**6, help="samples held, in millions"
    )
    options = parser.parse_args()
    if options.output.exists():
        parser.error(f"{options.output} exists, and a network gets worse before it gets better: name another")
    sizes = Sizes(window=math.ceil(options.window) * 10**6)
    try:
        start = network_file.read(options.start)
        trainer = Trainer(read_kit(options.kit), start, sizes)
        trainer.save(options.output, str(options.start))
    except (OSError, ValueError) as error:
        parser.error(str(error))
    trainer.run(60 * options.minutes, options.rate, options.reuse, options.output)


if __name__ == "__main__":
    main()
