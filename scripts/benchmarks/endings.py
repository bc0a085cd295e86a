"""Won endings without tablebases, against a defender that has them: at full strength and at club level."""

import random

import chess
import chess.syzygy

from arena.uci import Engine, Spec
from benchmarks.common import TABIYA, data, random_placement

GAMES = 30
NODES = 100_000


def longest_defence(tables: chess.syzygy.Tablebase, board: chess.Board, rng: random.Random) -> chess.Move:
    """A move that draws if any does, and else puts off the next capture or mate for longest."""

    def merit(move: chess.Move) -> tuple[bool, int, float]:
        zeroes = board.is_zeroing(move)
        board.push(move)
        distance = 0 if board.is_repetition() else tables.probe_dtz(board)
        board.pop()
        return distance <= 0, 0 if zeroes else distance, rng.random()

    return max(board.legal_moves, key=merit)


def play_ending(pieces: str, options: dict[str, str]) -> str:
    rng, lengths = random.Random(pieces), []
    with (
        chess.syzygy.open_tablebase(str(data("syzygy"))) as tables,
        Engine(Spec(TABIYA, options)) as attacker,
    ):
        for _ in range(GAMES):
            # A position in which the defender's piece falls at once would test nothing.
            while tables.probe_dtz(board := random_placement(pieces, rng)) < 8:
                pass
            attacker.new_game()
            while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
                if board.turn:
                    board.push_uci(attacker.go(board, f"nodes {NODES}").move)
                else:
                    board.push(longest_defence(tables, board, rng))
            if board.is_checkmate():
                lengths.append(board.fullmove_number)
    return f"{len(lengths)} of {GAMES} mated, in {max(lengths, default=0)} moves at most"


def main() -> None:
    for pieces in ("KQkr", "KBNk"):
        print(f"{pieces} at {NODES} nodes:", play_ending(pieces, {}), flush=True)
    for pieces in ("KRk", "KQk"):
        print(f"{pieces} at 1200:", play_ending(pieces, {"UCI_LimitStrength": "true", "UCI_Elo": "1200"}))
