"""Mates found at 100,000 nodes, on one thread and two, checked against the known lengths and the rules."""

import chess

from arena.uci import Engine, Spec
from benchmarks.common import TABIYA, data


def suite() -> list[tuple[chess.Board, int]]:
    rows = (line.split(" bm #") for line in data("suites/mates.epd").read_text().splitlines())
    return [(chess.Board(fen), int(mate.split(";")[0])) for fen, mate in rows]


def is_whole(start: chess.Board, line: list[str], mate: int) -> bool:
    board = start.copy()
    for move in map(chess.Move.from_uci, line):
        if not board.is_legal(move) or board.is_fifty_moves() or board.is_repetition():
            return False
        board.push(move)
    return board.is_checkmate() and len(line) == (2 * mate - 1 if mate > 0 else -2 * mate)


def main() -> None:
    positions = suite()
    for threads in ("1", "2"):
        found = shortest = false = broken = 0
        with Engine(Spec(TABIYA, {"Threads": threads})) as engine:
            for board, known in positions:
                engine.new_game()
                reply = engine.go(board, "nodes 100000")
                if (mate := reply.number("mate")) is not None:
                    found += 1
                    shortest += mate == known
                    false += mate * known <= 0 or abs(mate) < abs(known)
                    broken += not is_whole(board, reply.line, mate) or reply.line[0] != reply.move
        print(
            f"{threads} thread(s): {found} of {len(positions)} found, {shortest} shortest, "
            f"{false} false, {broken} broken"
        )
