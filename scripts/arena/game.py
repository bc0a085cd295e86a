"""One game: clocks, the rules, and adjudication."""

from dataclasses import dataclass

import chess
import chess.pgn

from arena.uci import MATE_CENTIPAWNS, Engine, EngineError, Reply

WIN_CENTIPAWNS, WIN_PLIES = 600, 6
DRAW_CENTIPAWNS, DRAW_PLIES, DRAW_FROM_PLY = 10, 12, 68
# How long past its clock an engine may stay silent before it counts as hung.
PATIENCE_SECONDS = 10.0
FORFEITS = ("time forfeit", "illegal move", "crash")


@dataclass(frozen=True)
class Rules:
    seconds: float
    increment: float
    nodes: int | None = None
    adjudicates: bool = True

    @staticmethod
    def parse(time_control: str, nodes: int | None = None, adjudicates: bool = True) -> "Rules":
        seconds, _, increment = time_control.partition("+")
        return Rules(float(seconds), float(increment or 0), nodes, adjudicates)

    def limits(self, clocks: dict[chess.Color, float]) -> str:
        if self.nodes:
            return f"nodes {self.nodes}"
        white, black = (max(1, round(clocks[color] * 1000)) for color in (chess.WHITE, chess.BLACK))
        increment = round(self.increment * 1000)
        return f"wtime {white} btime {black} winc {increment} binc {increment}"


def play(white: Engine, black: Engine, opening: chess.Board, rules: Rules) -> chess.pgn.Game:
    board = opening.copy(stack=False)
    comments: list[str] = []
    winner, termination = _play_out({chess.WHITE: white, chess.BLACK: black}, board, rules, comments)
    game = chess.pgn.Game.from_board(board)
    game.headers.update(
        White=white.name,
        Black=black.name,
        Result={chess.WHITE: "1-0", chess.BLACK: "0-1", None: "1/2-1/2"}[winner],
        Termination=termination,
        TimeControl="-" if rules.nodes else f"{rules.seconds:g}+{rules.increment:g}",
    )
    for node, comment in zip(game.mainline(), comments, strict=True):
        node.comments = [comment]
    return game


def _play_out(
    engines: dict[chess.Color, Engine], board: chess.Board, rules: Rules, comments: list[str]
) -> tuple[chess.Color | None, str]:
    clocks = dict.fromkeys(engines, rules.seconds)
    scores: list[int | None] = []
    while not (outcome := board.outcome()):
        if board.is_fifty_moves() or (board.halfmove_clock >= 8 and board.is_repetition()):
            return None, "normal"
        if rules.adjudicates and (result := _adjudicate(scores)):
            return result[0], "adjudication"
        mover = board.turn
        try:
            if len(board.move_stack) < 2:
                engines[mover].new_game()
            reply = engines[mover].go(board, rules.limits(clocks), clocks[mover] + PATIENCE_SECONDS)
            move = board.parse_uci(reply.move)
        except EngineError:
            return not mover, "crash"
        except ValueError:
            return not mover, "illegal move"
        if not move:
            return not mover, "illegal move"
        if not rules.nodes:
            if reply.seconds > clocks[mover]:
                return None if board.has_insufficient_material(not mover) else not mover, "time forfeit"
            clocks[mover] += rules.increment - reply.seconds
        board.push(move)
        comments.append(_describe(reply))
        scores.append(reply.centipawns and (reply.centipawns if mover == chess.WHITE else -reply.centipawns))
    return outcome.winner, "normal"


def _adjudicate(scores: list[int | None]) -> tuple[chess.Color | None] | None:
    """A result on which both engines have agreed for some moves, from their scores for White."""

    def all_within(plies: int, low: int, high: int) -> bool:
        return len(scores) >= plies and all(s is not None and low <= s <= high for s in scores[-plies:])

    if all_within(WIN_PLIES, WIN_CENTIPAWNS, MATE_CENTIPAWNS):
        return (chess.WHITE,)
    if all_within(WIN_PLIES, -MATE_CENTIPAWNS, -WIN_CENTIPAWNS):
        return (chess.BLACK,)
    if len(scores) >= DRAW_FROM_PLY and all_within(DRAW_PLIES, -DRAW_CENTIPAWNS, DRAW_CENTIPAWNS):
        return (None,)
    return None


def _describe(reply: Reply) -> str:
    """The mover's score and depth and the time, as tournament managers write them."""
    mate, centipawns = reply.number("mate"), reply.number("cp") or 0
    score = f"{centipawns / 100:+.2f}" if mate is None else f"{'+' if mate > 0 else '-'}M{abs(mate)}"
    return f"{score}/{reply.number('depth') or 0} {reply.seconds:.3f}s"
