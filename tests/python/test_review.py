"""Reviewed games, read back by python-chess."""

import io
import os
import shutil
import subprocess

import chess.pgn
import pytest


def read_games(text):
    file = io.StringIO(text)
    return list(iter(lambda: chess.pgn.read_game(file), None))


def words(comments):
    """Export format wraps comments, so only their spacing may change."""
    return [comment.split() for comment in comments]


def assert_kept(original, reviewed):
    """The reviewed tree holds every move, comment and glyph of the original, in the same places."""
    pending = [(original, reviewed)]
    while pending:
        before, after = pending.pop()
        assert before.move == after.move and before.nags <= after.nags
        assert [c for c in words(after.comments) if c in words(before.comments)] == words(before.comments)
        assert before is original or words(before.starting_comments) == words(after.starting_comments)
        assert len(before.variations) <= len(after.variations)
        pending.extend(zip(before.variations, after.variations, strict=False))


def test_every_sample_file_keeps_its_games_tags_and_comments(tabiya, data):
    paths = sorted(data.glob("pgn/*.pgn"))
    assert paths
    for path in paths:
        output = subprocess.run(
            [tabiya, "review", path, "--depth", "3"], capture_output=True, check=True
        ).stdout
        originals = read_games(path.read_text(encoding="utf-8-sig"))
        for original, reviewed in zip(originals, read_games(output.decode()), strict=True):
            assert not reviewed.errors and reviewed.headers == original.headers
            assert_kept(original, reviewed)
            assert all(node.eval() is not None for node in reviewed.mainline())


def test_pgn_extract_reads_the_same_games_from_lines_under_80_columns(tabiya, data):
    extract = shutil.which("pgn-extract", path=f"{os.environ['PATH']}:/usr/games")
    if not extract:
        pytest.skip("needs pgn-extract")

    def moves(text):
        done = subprocess.run(
            [extract, "-s", "-C", "-N", "-V", "--notags"], input=text, capture_output=True, check=True
        )
        assert not done.stderr
        return done.stdout.split()

    for name in ["lichess-sample.pgn", "kasparov-deep-blue-1997.pgn", "nepomniachtchi-liren-game1.pgn"]:
        path = data / "pgn" / name
        output = subprocess.run(
            [tabiya, "review", path, "--depth", "2"], capture_output=True, check=True
        ).stdout
        assert moves(output) == moves(path.read_bytes()) != []
        assert all(len(line) < 80 for line in output.decode().splitlines() if not line.endswith('"]'))
