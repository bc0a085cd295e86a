"""The basic mates without tablebases, at 100 ms a move against Stockfish's defence."""

import random
from concurrent.futures import ThreadPoolExecutor

import chess
import chess.syzygy

from arena.uci import Engine, Spec
from benchmarks.common import STOCKFISH, TABIYA, data, random_placement

GAMES = 50


def play_ending(pieces: str) -> str:
    rng, lengths = random.Random(pieces), []
    with (
        chess.syzygy.open_tablebase(str(data("syzygy"))) as tables,
        Engine(Spec(TABIYA)) as attacker,
        # With the tables, the defence is perfect even when it is quick.
        Engine(Spec(STOCKFISH, {"SyzygyPath": str(data("syzygy"))})) as defender,
    ):
        for _ in range(GAMES):
            while tables.probe_wdl(board := random_placement(pieces, rng)) != 2:
                pass
            attacker.new_game()
            while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
                reply = (
                    attacker.go(board, "movetime 100") if board.turn else defender.go(board, "movetime 10")
                )
                board.push_uci(reply.move)
            if board.is_checkmate():
                lengths.append(board.fullmove_number)
            else:
                print("no mate from", board.root().fen())
    return f"{pieces}: {len(lengths)} of {GAMES} mated, in {max(lengths, default=0)} moves at most"


def main() -> None:
    with ThreadPoolExecutor(2) as pool:
        for result in pool.map(play_ending, ("KBNk", "KBBk", "KRk", "KQk")):
            print(result)
