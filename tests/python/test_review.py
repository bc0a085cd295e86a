"""Reviewed games, read back by python-chess."""

import io
import subprocess

import chess.pgn


def read_games(text):
    file = io.StringIO(text)
    return list(iter(lambda: chess.pgn.read_game(file), None))


def assert_kept(original, reviewed):
    """The reviewed tree holds every move, comment and glyph of the original, in the same places."""
    pending = [(original, reviewed)]
    while pending:
        before, after = pending.pop()
        assert before.move == after.move and before.nags <= after.nags
        assert [c for c in after.comments if c in before.comments] == before.comments
        assert before is original or before.starting_comments == after.starting_comments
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
