"""Whether a won or drawn ending is ever spoiled, at any move clock, judged by python-chess's own prober."""

import random

import chess
import chess.syzygy

from arena.uci import Engine, Spec
from benchmarks.common import TABIYA, data, random_placement


def values(tables: chess.syzygy.Tablebase, board: chess.Board) -> set[int]:
    """What the position may be worth to the side to move (1, 0 or -1), with fifty moves and repetition."""
    if board.is_checkmate():
        return {-1}
    if board.is_game_over() or board.is_fifty_moves() or board.is_repetition():
        return {0}
    distance = tables.probe_dtz(board)
    sign = (distance > 0) - (distance < 0)
    # The tables may round a distance down by a ply, so one that ends exactly on the limit decides nothing.
    return {sign if abs(distance) + lost + board.halfmove_clock <= 100 else 0 for lost in (0, 1)}


def random_ending(rng: random.Random) -> chess.Board:
    while True:
        pieces = "".join(rng.choices("QRBNPPqrbnpp", k=rng.choice((1, 2, 2, 2))))
        if not (board := random_placement("Kk" + pieces, rng)).is_game_over():
            return board


def count_spoiled(binary: str, endings: int) -> int:
    """Tabiya plays both sides of each ending, on a tiny search, so that the tables do the work."""
    rng, spoiled = random.Random(1), 0
    folder = str(data("syzygy"))
    with (
        chess.syzygy.open_tablebase(folder) as tables,
        Engine(Spec(binary, {"SyzygyPath": folder})) as engine,
    ):
        for _ in range(endings):
            board = random_ending(rng)
            # A third start with the clock at the very edge of a win or a loss.
            edge = 100 - abs(tables.probe_dtz(board)) + rng.choice((-2, -1, 0, 1))
            board.halfmove_clock = max(0, min(99, rng.choice((0, rng.randrange(100), edge))))
            possible = values(tables, board)
            plies = 400 if possible != {0} or board.halfmove_clock > 60 else 20
            while plies and not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
                board.push_uci(engine.go(board, "nodes 300").move)
                possible, plies = {-value for value in possible} & values(tables, board), plies - 1
                if not possible:
                    print("spoiled:", board.root().fen(), *board.move_stack)
                    spoiled += 1
                    break
    return spoiled


def main() -> None:
    print(f"{count_spoiled(TABIYA, 1000)} of 1000 endings spoiled")
