"""`factors.py`, against a runner whose best settings are known."""

import re
import subprocess
import sys

from conftest import ROOT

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
    command = [sys.executable, SCRIPT, f"{sys.executable} {runner}", *arguments, *settings]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return output, [float(elo) for elo in re.findall(r"([+-][\d.]+) ±", output)]


def test_changes_are_told_apart_and_a_climber_finds_the_top(tmp_path):
    output, (good, bad, _) = experiment(tmp_path, "good=1", "bad=1", "--climb", "margin=130:20")
    assert 40 < good < 100
    assert -100 < bad < -40
    assert abs(int(re.findall(r"margin = (\d+)", output)[0]) - 70) < 15


def test_a_held_climber_stays_and_shows_its_slope(tmp_path):
    output, [slope] = experiment(tmp_path, "--climb", "margin=130:20", "--hold")
    assert "margin = 130;" in output
    # The higher side scores 30%, which is -147 Elo.
    assert -170 < slope < -125
