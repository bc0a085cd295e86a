"""Openings, and pairs of games with the colours swapped."""

import random
from pathlib import Path

import chess
import chess.pgn

from arena.game import Rules, play
from arena.uci import Engine, Spec


def load_openings(book: Path | None, chess960: bool, seed: int) -> list[chess.Board]:
    """The positions of a FEN or EPD file, or else the start positions of the variant, shuffled."""
    if book:
        lines = book.read_text(encoding="utf-8-sig").splitlines()
        boards = [
            chess.Board(" ".join(line.split()[:4]), chess960=chess960) for line in lines if line.strip()
        ]
    else:
        boards = [chess.Board.from_chess960_pos(n) for n in range(960)] if chess960 else [chess.Board()]
    random.Random(seed).shuffle(boards)
    return boards


def points(game: chess.pgn.Game, color: chess.Color) -> float:
    for_white = {"1-0": 1.0, "0-1": 0.0}.get(game.headers["Result"], 0.5)
    return for_white if color == chess.WHITE else 1 - for_white


class Table:
    """Two running engines, restarted after a crash."""

    def __init__(self, specs: tuple[Spec, Spec]) -> None:
        self.specs = specs
        self.engines = [Engine(spec) for spec in specs]

    def play_pair(self, opening: chess.Board, rules: Rules) -> list[chess.pgn.Game]:
        """The first engine has White in the first game."""
        games = []
        for white, black in ((0, 1), (1, 0)):
            games.append(play(self.engines[white], self.engines[black], opening, rules))
            if games[-1].headers["Termination"] == "crash":
                self.close()
                self.engines = [Engine(spec) for spec in self.specs]
        return games

    def close(self) -> None:
        for engine in self.engines:
            engine.close()
