"""What the benchmarks share."""

import os
import random
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import chess

ROOT = Path(__file__).resolve().parents[2]
TABIYA = os.environ.get("TABIYA", str(ROOT / "target/release/tabiya"))
STOCKFISH = os.environ.get("STOCKFISH", "stockfish")


def data(name: str) -> Path:
    if "TABIYA_TEST_DATA" not in os.environ:
        raise SystemExit("this benchmark needs TABIYA_TEST_DATA; see docs/development.md")
    return Path(os.environ["TABIYA_TEST_DATA"]) / name


@dataclass(frozen=True)
class Run:
    output: str
    seconds: float


def run(*command: str | Path) -> Run:
    started = time.perf_counter()
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=True)
    return Run(done.stdout, time.perf_counter() - started)


def peak_megabytes(pid: int) -> float:
    """The most memory that a running process has used, or 0 once it has ended. Linux only."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next((int(line.split()[1]) / 1024 for line in lines if line.startswith("VmHWM")), 0.0)


def random_placement(pieces: str, rng: random.Random) -> chess.Board:
    """A legal position with these FEN letters on random squares, in which White has a move."""
    while True:
        board = chess.Board(None)
        board.set_piece_map(
            dict(
                zip(rng.sample(chess.SQUARES, len(pieces)), map(chess.Piece.from_symbol, pieces), strict=True)
            )
        )
        if board.is_valid() and any(board.legal_moves):
            return board
