"""`--expand` against one search of equal nodes, on problems that a tenth of those nodes does not solve."""

import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import chess

from benchmarks.common import TABIYA, data, run

NODES = 1_000_000
POSITIONS = 50
MATES_TRIED = 250

# A FEN with its best moves, or with none if any mate will do.
Problem = tuple[str, set[str]]


def solves(problem: Problem, nodes: int, *flags: str | Path) -> bool:
    fen, best = problem
    answer = json.loads(run(TABIYA, "analyse", fen, "--nodes", str(nodes), "--json", *flags).output)
    return answer["bestmove"] in best if best else "mate" in answer["lines"][0]["score"]


def compare(problem: Problem) -> tuple[bool, bool]:
    with tempfile.TemporaryDirectory() as folder:
        return solves(problem, NODES), solves(
            problem, NODES, "--expand", "--session", Path(folder) / "session"
        )


def problems() -> list[Problem]:
    boards = map(chess.Board.from_epd, data("suites/win-at-chess.epd").read_text().splitlines())
    tactics = [
        (board.fen(), {move.uci() for move in best})
        for board, tags in boards
        if isinstance(best := tags.get("bm"), list)
    ]
    mates = data("suites/mates.epd").read_text().splitlines()
    return tactics + [(" ".join(line.split()[:4]), set()) for line in mates[:: len(mates) // MATES_TRIED]]


def main() -> None:
    with ThreadPoolExecutor(2) as pool:
        candidates = problems()
        is_easy = pool.map(lambda problem: solves(problem, NODES // 10), candidates)
        hard = [problem for problem, easy in zip(candidates, is_easy, strict=True) if not easy][:POSITIONS]
        results = list(pool.map(compare, hard))
    single, expanded = (sum(result[side] for result in results) for side in (0, 1))
    both = sum(all(result) for result in results)
    print(f"of {len(hard)} positions, one search solves {single}, --expand {expanded}, and both {both}")
