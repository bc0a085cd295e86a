"""The commands of docs/batches.md as they stand there, and the CSV in pandas."""

import io
import os
import re
import subprocess
from pathlib import Path

import pandas as pd

DOC = (Path(__file__).resolve().parents[2] / "docs/batches.md").read_text()
OPENINGS = ["e4 e5 Qh5 Nc6 Bc4 Nf6", "f3 e5 g4 d5", "d4 d5 Bh6 e6", "e4 d5 Ba6 c6", "c4 c5 Qa4 b5"]
GAMES = "".join(
    f'[White "Doe"]\n[Black "=1+1"]\n\n{moves} {{[%clk 0:01:30]}} 0-1\n\n' for moves in OPENINGS * 2
)
FEN = "7k/8/6K1/8/8/8/8/R7 w - - 0 1"
# Stands in for the binary. The first worker on shard 3 is killed as soon as it has begun its work.
WORKER = """#!/bin/sh
case "$*" in *3/8*)
    if mkdir killed 2>/dev/null; then
        "$REAL" "$@" &
        until ls part3.jsonl* >/dev/null 2>&1; do sleep 0.01; done
        kill -9 $! $$
    fi
esac
exec "$REAL" "$@"
"""


def test_parallel_workers_give_the_result_of_one_run_though_one_is_killed(tabiya, tmp_path):
    (tmp_path / "games.pgn").write_text(GAMES)
    (tmp_path / "hosts").write_text("2/:\n")
    (tmp_path / "tabiya").write_text(WORKER)
    (tmp_path / "tabiya").chmod(0o755)
    environment = {
        **os.environ,
        "REAL": tabiya,
        "PATH": f"{tmp_path}:{os.environ['PATH']}",
        "HOME": str(tmp_path),
    }
    spread, _, join = re.findall(r"```sh\n(.*?)```", DOC, re.DOTALL)
    script = f"set -e\n{spread}{join}tabiya review games.pgn --player Doe --json --jobs 2 -o single.jsonl"
    subprocess.run(["bash", "-c", script], cwd=tmp_path, env=environment, check=True)
    assert (tmp_path / "killed").exists()
    assert (tmp_path / "whole.jsonl").read_text() == (tmp_path / "single.jsonl").read_text()


def table(tabiya, text, *arguments):
    done = subprocess.run(
        [tabiya, *arguments, "--csv", "--depth", "4"], input=text, capture_output=True, text=True
    )
    return pd.read_csv(io.StringIO(done.stdout))


def test_a_review_loads_as_one_row_a_move(tabiya):
    moves = table(tabiya, GAMES, "review", "-")
    assert len(moves) == 2 * sum(len(opening.split()) for opening in OPENINGS)
    last = moves[moves.game == 1].iloc[-1]
    assert (last.ply, last.mark, last.reason, last.mate, last.clock, last.black) == (
        6,
        "??",
        "mate",
        1,
        90,
        "'=1+1",
    )
    assert moves.score.dtype == float and moves.loss.dtype == float


def test_positions_load_with_their_own_columns(tabiya):
    rows = table(tabiya, f'Rating,fen,Note\n-5,{FEN},"@SUM(1,2)"\n7,none,x\n', "analyse", "--file", "-")
    assert list(rows.Rating) == [-5, 7] and list(rows.Note) == ["'@SUM(1,2)", "x"]
    assert (rows.best_san[0], rows.mate[0], rows.input_fen[0]) == ("Ra8#", 1, FEN) and "ranks" in rows.error[
        1
    ]
