"""How many mistakes of real games get a reason, of which kinds, and whether the material claimed stays won."""

import json
from collections import Counter
from typing import Any

import chess
import chess.engine

from benchmarks.common import STOCKFISH, TABIYA, data, run

# The reasons were written with the games before these in view.
FIRST_UNSEEN_GAME = 19
WORTH = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9, chess.KING: 0}
PLIES_PLAYED_ON = 6
MOST_PLIES = 16
NODES = 200_000

Record = dict[str, Any]


def balance(board: chess.Board, side: chess.Color) -> int:
    return sum(WORTH[piece.piece_type] * (1 if piece.color == side else -1) for piece in board.piece_map().values())


def survives(stockfish: chess.engine.SimpleEngine, start: chess.Board, reason: Record) -> bool:
    """Whether the winner still has the gain, or mates, once Stockfish has played on and come to rest."""
    winner = start.turn if reason["missed"] else not start.turn
    board = start.copy()
    for san in reason["line"]:
        board.push_san(san)
    for ply in range(MOST_PLIES):
        if board.is_game_over():
            break
        played = stockfish.play(board, chess.engine.Limit(nodes=NODES), info=chess.engine.INFO_SCORE)
        assert played.move
        if (played.info["score"].pov(winner).mate() or 0) > 0:
            return True
        is_forcing = board.is_check() or board.is_capture(played.move) or board.gives_check(played.move)
        if ply >= PLIES_PLAYED_ON and not (is_forcing or played.move.promotion):
            break
        board.push(played.move)
    if board.is_checkmate():
        return board.turn != winner
    return balance(board, winner) - balance(start, winner) >= int(reason["gain"])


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

    claims = [(board, reason) for board, move in moves for reason in move["reasons"] if reason["kind"] == "material"]
    with chess.engine.SimpleEngine.popen_uci(STOCKFISH) as stockfish:
        failed = [(board, reason) for board, reason in claims if not survives(stockfish, board, reason)]
    for board, reason in failed:
        print(f"  {board.fen()}  {' '.join(reason['line'])}  gain {reason['gain']}")
    print(f"{len(claims) - len(failed)} of {len(claims)} claims of material survive")


def main() -> None:
    output = run(TABIYA, "review", data("pgn/lichess-sample.pgn"), "--json", "--jobs", "2").output
    games = [json.loads(line) for line in output.splitlines()]
    report([game for game in games if game["game"] >= FIRST_UNSEEN_GAME])
