"""How many mistakes of real games get a reason, of which kinds, and whether the material stays won."""

import json
import os
from collections import Counter
from typing import Any

import chess
import chess.engine

from benchmarks.common import STOCKFISH, TABIYA, data, run

# The reasons were written with the sample in view, so a fair figure needs other games.
GAMES = os.environ.get("TABIYA_GAMES")
WORTH = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9, chess.KING: 0}
PLIES_PLAYED_ON = 6
MOST_PLIES = 16
LIMIT = chess.engine.Limit(nodes=100_000)

Record = dict[str, Any]


def balance(board: chess.Board, side: chess.Color) -> int:
    return sum(
        WORTH[piece.piece_type] * (1 if piece.color == side else -1) for piece in board.piece_map().values()
    )


def shortfall(stockfish: chess.engine.SimpleEngine, start: chess.Board, reason: Record) -> int:
    """How much of the gain is gone, unless the winner mates, once Stockfish has played on to a rest."""
    winner = start.turn if reason["missed"] else not start.turn
    board = start.copy()
    for san in reason["line"]:
        board.push_san(san)
    # A new game for each claim keeps its verdict from hanging on the claims before it.
    game = object()
    for ply in range(MOST_PLIES):
        if board.is_game_over():
            break
        played = stockfish.play(board, LIMIT, game=game, info=chess.engine.INFO_SCORE)
        assert played.move
        if (played.info["score"].pov(winner).mate() or 0) > 0:
            return 0
        is_forcing = board.is_check() or board.is_capture(played.move) or board.gives_check(played.move)
        if ply >= PLIES_PLAYED_ON and not (is_forcing or played.move.promotion):
            break
        board.push(played.move)
    if board.is_checkmate():
        return int(reason["gain"]) if board.turn == winner else 0
    return max(0, int(reason["gain"]) - (balance(board, winner) - balance(start, winner)))


def marked_moves(games: list[Record]) -> list[tuple[chess.Board, Record]]:
    found = []
    for game in games:
        board = chess.Board(game["fen"])
        for move in game["moves"]:
            if move["mark"]:
                found.append((board.copy(), move))
            board.push_san(move["san"])
    return found


def report(games: list[Record]) -> None:
    moves = marked_moves(games)
    mistakes = [move for _, move in moves if move["mark"] != "?!"]
    explained = sum(bool(move["reasons"]) for move in mistakes)
    print(f"{len(games)} games: {explained} of {len(mistakes)} moves marked ? or ?? have a reason")
    kinds = Counter(move["reasons"][0]["kind"] if move["reasons"] else "none" for move in mistakes)
    print(", ".join(f"{kind} {count / len(mistakes):.0%}" for kind, count in kinds.most_common()), flush=True)

    claims = [
        (board, reason) for board, move in moves for reason in move["reasons"] if reason["kind"] == "material"
    ]
    with chess.engine.SimpleEngine.popen_uci(STOCKFISH) as stockfish:
        short = [(reason["gain"], shortfall(stockfish, board, reason)) for board, reason in claims]
    whole = sum(gone == 0 for _, gone in short)
    # Only of a piece or more.
    nearly = sum(gone == 1 and gain >= 3 for gain, gone in short)
    print(f"{whole} of {len(claims)} material claims survive whole, and {nearly} more but for a pawn")


def main() -> None:
    output = run(TABIYA, "review", GAMES or data("pgn/lichess-sample.pgn"), "--json", "--jobs", "2").output
    report([json.loads(line) for line in output.splitlines()])
