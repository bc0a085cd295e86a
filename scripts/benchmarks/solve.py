"""`solve` on every mate in up to 4 of the suite. Where the mover is the one mated, each reply is solved."""

import json
import statistics
from collections import defaultdict

import chess

from benchmarks.common import TABIYA, run
from benchmarks.mates import suite

LONGEST = 4


def main() -> None:
    times: dict[int, list[float]] = defaultdict(list)

    def solve(board: chess.Board, moves: int) -> int | None:
        done = run(TABIYA, "solve", board.fen(), "--mate", str(moves), "--json")
        mate: int | None = json.loads(done.output)["mate"]
        times[mate or 0].append(done.seconds)
        return mate

    def after(board: chess.Board, move: chess.Move) -> chess.Board:
        child = board.copy()
        child.push(move)
        return child

    cases = [(board, known) for board, known in suite() if abs(known) <= LONGEST]
    confirmed = 0
    for board, known in cases:
        starts = [board] if known > 0 else [after(board, move) for move in board.legal_moves]
        confirmed += max(solve(start, abs(known)) or LONGEST + 1 for start in starts) == abs(known)
    print(f"{confirmed} of {len(cases)} confirmed")
    for length, seconds in sorted(times.items()):
        print(
            f"mate in {length}: {len(seconds)} runs, median {statistics.median(seconds) * 1000:.0f} ms, "
            f"slowest {max(seconds):.2f} s"
        )
