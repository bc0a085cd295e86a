"""Whole games and endings, through python-chess."""

import logging

import chess
import chess.engine
import pytest

from benchmarks.tablebases import count_spoiled

# The stock configuration of lichess-bot, with less memory.
OPTIONS = {"Move Overhead": 100, "Threads": 2, "Hash": 32, "SyzygyPath": "./syzygy/", "UCI_ShowWDL": True}


@pytest.mark.parametrize(
    ("board", "ponder"),
    [(chess.Board(), False), (chess.Board(), True), (chess.Board.from_chess960_pos(3), False)],
)
def test_a_whole_game_is_legal_and_draws_no_warning(tabiya, board, ponder, caplog):
    with (
        chess.engine.SimpleEngine.popen_uci(tabiya, timeout=60) as white,
        chess.engine.SimpleEngine.popen_uci(tabiya, timeout=60) as black,
    ):
        white.configure(OPTIONS)
        while not board.is_game_over(claim_draw=True):
            engine, nodes = (white, 20_000) if board.turn else (black, 500)
            result = engine.play(
                board, chess.engine.Limit(nodes=nodes), ponder=ponder, info=chess.engine.INFO_ALL
            )
            assert result.move in board.legal_moves and result.info["pv"][0] == result.move
            board.push(result.move)
    assert board.ply() > 10
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]


@pytest.mark.parametrize("pieces", ["KQ6", "KR6", "KBB5", "KBN5", "K1BN4", "KN5B"])
def test_a_bare_king_is_mated(tabiya, pieces):
    board = chess.Board(f"8/8/8/4k3/8/8/8/{pieces} w - - 0 1")
    with chess.engine.SimpleEngine.popen_uci(tabiya, timeout=60) as engine:
        # A claim includes one by the coming move, which only the defender would make.
        while not board.is_game_over(claim_draw=board.turn == chess.BLACK):
            board.push(engine.play(board, chess.engine.Limit(nodes=30_000)).move)
    assert board.is_checkmate()


@pytest.mark.usefixtures("data")
def test_tablebase_endings_are_not_spoiled(tabiya):
    assert count_spoiled(tabiya, 100) == 0
