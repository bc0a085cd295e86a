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


def test_changes_are_told_apart_and_a_climber_finds_the_top(tmp_path):
    (runner := tmp_path / "runner.py").write_text(RUNNER)
    (book := tmp_path / "book.epd").write_text("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -\n")
    changes = ["good=1", "bad=1", "--climb", "margin=130:20", "--games", "4000", "--concurrency", "1"]
    command = [sys.executable, SCRIPT, f"{sys.executable} {runner}", *changes, "--book", book]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    good, bad = (float(elo) for elo in re.findall(r"([+-][\d.]+) ±", output))
    assert 40 < good < 100
    assert -100 < bad < -40
    assert abs(int(re.findall(r"margin = (\d+)", output)[0]) - 70) < 15
