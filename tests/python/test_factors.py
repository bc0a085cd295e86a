"""`factors.py`, against a runner whose best settings are known."""

import math
import random
import re
import subprocess
import sys

from conftest import ROOT

from arena.statistics import Tally, expected_score, shrunken_elos

SCRIPT = ROOT / "scripts/factors.py"
RUNNER = """
import random, sys

def strength(text):
    values = {name: int(value) for name, value in (setting.split("=") for setting in text.split())}
    return 0.1 * values.get("good", 0) - 0.1 * values.get("bad", 0) - abs(values["margin"] - 70) / 200

random.seed(1)
for line in sys.stdin:
    _, _, first, second = line.split(";")
    print(*(int(random.random() < 0.5 + strength(first) - strength(second)) for _ in range(2)), flush=True)
"""


def experiment(folder, *arguments):
    """The output, and the Elo of each of its lines."""
    (runner := folder / "runner.py").write_text(RUNNER)
    (book := folder / "book.epd").write_text("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -\n")
    settings = ["--games", "4000", "--concurrency", "1", "--book", book]
    command = [sys.executable, SCRIPT, f"{sys.executable} {runner}", *settings, *arguments]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return output, [float(elo) for elo in re.findall(r"([+-][\d.]+) ±", output)]


def test_changes_are_told_apart_and_a_climber_finds_the_top(tmp_path):
    output, (good, bad, _) = experiment(tmp_path, "good=1", "bad=1", "--climb", "margin=130:20")
    assert 40 < good < 100
    assert -100 < bad < -40
    assert abs(int(re.findall(r"margin = (\d+)", output)[0]) - 70) < 15


def test_a_held_climber_shows_its_slope_and_then_takes_a_step_at_most(tmp_path):
    output, [slope] = experiment(tmp_path, "--climb", "margin=130:20", "--hold", tmp_path / "pairs")
    assert "margin = 110;" in output
    # The higher side scores 30%, which is -147 Elo.
    assert -170 < slope < -125


def test_a_held_run_goes_on_and_pools_only_what_was_played_alike(tmp_path):
    held = ["--climb", "margin=130:20", "--hold", tmp_path / "pairs"]
    experiment(tmp_path, *held, "--games", "500", "--limit", "100")
    experiment(tmp_path, *held, "--games", "1000")
    output, _ = experiment(tmp_path, "good=1", *held)
    assert re.findall(r"(\d+) games", output) == ["3000", "4000"]
    output, _ = experiment(tmp_path, "--climb", "margin=90:20", "--hold", tmp_path / "pairs")
    assert output == "margin = 90; a step up against a step down: no games\n"


def test_shrunken_slopes_are_nearer_the_truth():
    rng = random.Random(1)
    for spread in (0, 15):
        truths = [rng.gauss(0, spread) for _ in range(200)]
        tallies = [Tally() for _ in truths]
        for tally, truth in zip(tallies, truths, strict=True):
            games = [int(rng.random() < expected_score(truth)) for _ in range(540)]
            tally.pairs = list(zip(games[::2], games[1::2], strict=True))
        # The noise is 15 Elo too, so the best guess is off by 0, or by 15 over the root of 2.
        error = math.dist(shrunken_elos(tallies), truths) / math.sqrt(len(truths))
        assert abs(error - spread / math.sqrt(2)) < 2
