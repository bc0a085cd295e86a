"""The trainer for graphics cards, on an emulator. The judges are the Rust trainer and python-chess."""

import random
import re
import subprocess
import sys
from pathlib import Path

import chess
import chess.pgn
import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
EMULATOR = Path(__file__).with_name("card")
sys.path[:0] = [str(EMULATOR), str(ROOT / "scripts/gpu")]

import card  # noqa: E402
import network_file  # noqa: E402
import train  # noqa: E402

EMBEDDED = ROOT / "engine/tabiya.nnue"
SIZES = train.Sizes(batch=1024, games=256, window=100_000)
PROBED_MOVE = np.dtype(
    [("after", "<u8", 4), ("code", "<i4"), ("gain", "<i4"), ("log_odds", "<f4"), ("", "V4")]
)


def run_trainer(*arguments):
    command = ["cargo", "run", "--quiet", "--locked", "--bin", "tabiya-trainer", "--", *arguments]
    return subprocess.run(command, cwd=ROOT, check=True, text=True, capture_output=True).stderr


def random_teacher():
    """In the format of Stockfish 15.1."""
    rng = np.random.default_rng(1)

    def numbers(kind, spread, count):
        return rng.integers(-spread, spread, count, dtype=kind).tobytes()

    parts = [np.array([0x7AF32F20, 0x1C102EF2, 0, 0], "<u4").tobytes()]
    parts += [numbers("i2", 150, 1024), numbers("i2", 20, 22_528 * 1024), numbers("i4", 900, 22_528 * 8)]
    for _ in range(8):
        parts += [bytes(4), numbers("i4", 3000, 16), numbers("i1", 8, 16 * 1024)]
        parts += [
            numbers("i4", 3000, 32),
            numbers("i1", 40, 32 * 32),
            numbers("i4", 500, 1),
            numbers("i1", 20, 32),
        ]
    return b"".join(parts)


def random_games(count):
    rng = random.Random(1)
    for _ in range(count):
        board = chess.Board()
        while not board.is_game_over() and board.ply() < 200:
            moves = list(board.legal_moves)
            board.push(rng.choice([move for move in moves if board.is_castling(move)] or moves))
        yield board


def forced_moves(games):
    """Games of one move, from which the policy can learn no bad habit."""
    for game in games:
        while game.move_stack:
            move = game.pop()
            if game.legal_moves.count() == 1:
                board = chess.Board(game.fen())
                board.push(move)
                yield board


def planes(pieces):
    """From squares, each with its piece's index."""
    pieces = list(pieces)
    return [sum((index + 2 >> plane & 1) << square for square, index in pieces) for plane in range(4)]


def planes_of(board):
    seen = board if board.turn else board.mirror()
    return planes(
        (square, 2 * piece.piece_type - 1 - piece.color) for square, piece in seen.piece_map().items()
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gpu")
    (folder / "teacher").write_bytes(random_teacher())
    for name, games in (("games", random_games(20)), ("forced", forced_moves(random_games(50)))):
        (folder / name).write_text("\n\n".join(str(chess.pgn.Game.from_board(game)) for game in games))
    teacher = ["--teacher-network", folder / "teacher"]
    run_trainer("kit", *teacher, "--games", folder / "forced", "--output", folder / "kit")
    run_trainer("yardstick", folder / "games", *teacher, "--output", folder / "shard")
    return folder


@pytest.fixture(scope="module")
def kit(folder):
    return train.read_kit(folder / "kit")


@pytest.fixture(scope="module")
def compiled(kit):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(card, "SOURCES", [*card.SOURCES, EMULATOR / "probe.cu"])
        return train.Trainer(kit, network_file.read(EMBEDDED), SIZES)


@pytest.fixture
def trainer(compiled):
    compiled.student.load(network_file.read(EMBEDDED))
    return compiled


def probe(trainer, board):
    trainer.card.put("batch_boards", np.array(planes_of(board), np.uint64))
    trainer.card.launch("probe_moves", 1)
    count = trainer.card.get("probed_count", 1, np.int32)[0]
    moves = {}
    for probed in trainer.card.get("probed_moves", count, PROBED_MOVE):
        origin, target = (int(probed["code"]) >> shift & 63 ^ 56 * (not board.turn) for shift in (0, 6))
        moves[board.find_move(origin, target).uci()] = probed
    return moves


def test_the_moves_and_their_results_are_those_of_python_chess(trainer):
    for game in random_games(6):
        while game.move_stack:
            game.pop()
            board = chess.Board(game.fen())
            board.ep_square = None
            board.castling_rights = chess.BB_CORNERS
            expected = {}
            for move in (move for move in board.legal_moves if move.promotion in (None, chess.QUEEN)):
                board.push(move)
                expected[move.uci()] = planes_of(board)
                board.pop()
            assert {
                move: probed["after"].tolist() for move, probed in probe(trainer, board).items()
            } == expected


@pytest.mark.parametrize(
    ("fen", "move", "pawns"),
    [
        ("4k3/8/8/3p4/8/8/3R4/4K3 w", "d2d5", 1),
        ("4k3/8/4p3/3n4/8/8/3R4/4K3 w", "d2d5", -2),
        ("3rk3/8/8/3p4/8/8/3R4/3RK3 w", "d2d5", 1),
        ("3qk3/8/8/3n4/4P3/8/3R4/4K3 w", "e4d5", 3),
        ("4k3/3r4/8/8/8/8/3Q4/3RK3 w", "d2d7", 5),
        ("r3k3/1P6/8/8/8/8/8/4K3 w", "b7b8q", -1),
    ],
)
def test_an_exchange_goes_on_only_while_it_pays(trainer, fen, move, pawns):
    assert probe(trainer, chess.Board(fen))[move]["gain"] == pawns


def test_the_policy_takes_a_queen_and_saves_its_own(trainer):
    for side, answer in (("w", "f3h4"), ("b", "h4..")):
        moves = probe(trainer, chess.Board(f"rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R {side}"))
        assert re.fullmatch(answer, max(moves, key=lambda move: moves[move]["log_odds"]))


def test_the_teacher_gives_the_trainers_scores(trainer, folder):
    samples = np.fromfile(
        folder / "shard", [("occupied", "<u8"), ("pieces", "V16"), ("score", "<i2")], offset=24
    )

    def pieces(sample):
        nibbles = int.from_bytes(sample["pieces"].tobytes(), "little")
        squares = chess.SquareSet(int(sample["occupied"]))
        return ((square, nibbles >> 4 * slot & 15) for slot, square in enumerate(squares))

    boards = np.array([planes(pieces(sample)) for sample in samples], np.uint64)
    assert len(set(samples["score"])) > 100
    assert trainer.games.teacher.scores(boards).tolist() == samples["score"].tolist()


def test_a_saved_network_is_unchanged_and_has_the_trainers_loss(trainer, tmp_path, capsys):
    trainer.save(tmp_path / "saved.nnue", "")
    assert (tmp_path / "saved.nnue").read_bytes() == EMBEDDED.read_bytes()
    expected = run_trainer("average", EMBEDDED, EMBEDDED, "--output", tmp_path / "mean.nnue")
    assert capsys.readouterr().out.split("real games")[1] == expected.split("real games")[1]


def test_no_training_loss_is_claimed_before_the_first_step(trainer):
    assert "training loss" not in trainer.describe()


def test_each_layer_learns_from_the_games_and_snapped_weights_rest(trainer):
    trainer.games.play_round()
    assert trainer.games.arrivals()[1:].all()
    start = trainer.student.network()
    for _ in range(4):
        trainer.student.learn(0.002, train.snap_at(0))
    learnt = trainer.student.network()
    trainer.student.learn(0.002, train.snap_at(1))
    snapped = trainer.student.network()
    boards = trainer.card.get("batch_boards", (SIZES.batch, 4), np.uint64)
    scores = trainer.card.get("batch_scores", SIZES.batch, np.int16)

    def loss_of(network):
        trainer.student.load(network)
        return trainer.student.loss(boards, scores)

    layers = [lambda net: net["rows"], lambda net: net["heads"]["sparse"], lambda net: net["heads"]["tail"]]
    before = loss_of(start)
    for layer in layers:
        mixed = start.copy()
        layer(mixed)[...] = layer(learnt)
        assert loss_of(mixed) < 0.98 * before
    assert [np.array_equal(layer(snapped), layer(learnt)) for layer in layers] == [True, True, False]


def test_a_run_replaces_no_network(tmp_path, monkeypatch, capsys):
    (tmp_path / "earlier").write_text("kept")
    monkeypatch.setattr(
        sys, "argv", ["train", "kit", str(EMBEDDED), str(tmp_path / "earlier"), "--minutes", "1"]
    )
    with pytest.raises(SystemExit):
        train.main()
    assert "earlier exists" in capsys.readouterr().err


def test_other_files_are_refused_by_name(tmp_path):
    (tmp_path / "cut").write_bytes(EMBEDDED.read_bytes()[:-1])
    with pytest.raises(ValueError, match="cut is damaged"):
        network_file.read(tmp_path / "cut")
    with pytest.raises(ValueError, match="small.nnue is not .* with 256 units"):
        network_file.read(ROOT / "engine/web/wasm/small.nnue")
    with pytest.raises(ValueError, match="cut is not a kit"):
        train.read_kit(tmp_path / "cut")
