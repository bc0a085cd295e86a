"""The motifs that `analyse` names at 200,000 nodes, against the themes of Lichess's puzzles."""

import csv
import json
import tempfile
from pathlib import Path

import chess

from benchmarks.common import TABIYA, data, run

THEMES = (
    "fork", "pin", "skewer", "discoveredAttack", "doubleCheck", "hangingPiece", "trappedPiece",
    "capturingDefender", "deflection", "attraction", "sacrifice", "promotion", "backRankMate",
)  # fmt: skip


def after_the_mistake(puzzle: dict[str, str]) -> str:
    board = chess.Board(puzzle["FEN"])
    board.push_uci(puzzle["Moves"].split()[0])
    return board.fen()


def main() -> None:
    with data("suites/puzzles.csv").open() as file:
        puzzles = list(csv.DictReader(file))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "puzzles.fen"
        path.write_text("\n".join(map(after_the_mistake, puzzles)))
        output = run(TABIYA, "analyse", "--file", path, "--nodes", "200000", "--jobs", "2", "--json").output
    named = [set(json.loads(line)["motifs"]) for line in output.splitlines()]
    pairs = [(set(puzzle["Themes"].split()), ours) for puzzle, ours in zip(puzzles, named, strict=True)]
    for title, themes in [*((theme, {theme}) for theme in THEMES), ("together", set(THEMES))]:
        right = sum(len(theirs & ours & themes) for theirs, ours in pairs)
        there, said = (sum(len(pair[side] & themes) for pair in pairs) for side in (0, 1))
        print(
            f"{title:18} recall {right / max(there, 1):4.0%} of {there:3}, "
            f"precision {right / max(said, 1):4.0%} of {said:3}"
        )
