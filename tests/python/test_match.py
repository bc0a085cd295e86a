"""The match script."""

import subprocess
import sys

import pytest
from conftest import ROOT

from arena.statistics import Tally

ROGUE = """
import sys
for line in sys.stdin:
    replies = {"uci": "uciok", "isready": "readyok", "go": "bestmove a1a8"}
    print(replies.get(line.split()[0], ""), flush=True)
"""


def match(*arguments):
    command = [sys.executable, ROOT / "scripts/match.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_elo_and_its_interval_match_a_worked_example():
    # Pair scores of 1 and 0.5, fifty each: a mean of 0.75, with a standard error of 0.025.
    tally = Tally([(1, 1), (1, 0)] * 50)
    assert "75.0%, Elo +191" in str(tally)
    assert tally.elo_margin() == pytest.approx((239.7 - 148.0) / 2, abs=0.2)
    # The hypotheses expect 0.5 and 0.52875, then 0.75975 and 0.90909: z-scores of 10, 8.85, 0.39 and 6.364.
    assert tally.log_likelihood_ratio(0, 20) == pytest.approx((10**2 - 8.85**2) / 2, abs=0.01)
    assert tally.log_likelihood_ratio(200, 400) == pytest.approx((0.39**2 - 6.364**2) / 2, abs=0.01)


def test_the_stronger_side_wins_and_the_games_are_saved(tabiya, tmp_path):
    weak = ["--option2", "UCI_LimitStrength=true", "--option2", "UCI_Elo=400"]
    assert "+4 =0 -0" in match(
        tabiya, tabiya, "--games", "4", "--nodes", "3000", "--pgn", tmp_path / "a.pgn", *weak
    )
    assert (tmp_path / "a.pgn").read_text().count("[Result ") == 4


def test_an_illegal_move_forfeits(tabiya, tmp_path):
    (tmp_path / "rogue.py").write_text(ROGUE)
    report = match(tabiya, f"{sys.executable} {tmp_path / 'rogue.py'}", "--games", "2", "--nodes", "100")
    assert "+2 =0 -0" in report and report.count("illegal move by rogue.py") == 2


def test_a_clean_sweep_gets_a_bound():
    # Wilson's lower bound for 50 of 50 is 0.9287.
    assert str(Tally([(1.0, 1.0)] * 50)).endswith("Elo at least +446")
    assert str(Tally([(0.0, 0.0)] * 50)).endswith("Elo at most -446")
