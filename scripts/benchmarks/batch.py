"""How `analyse --file` and `review` scale with jobs and with the size of their input."""

import itertools
import subprocess
import tempfile
import time
from pathlib import Path

import chess.pgn

from benchmarks.common import TABIYA, data, peak_megabytes, run


def measure(*arguments: str | Path) -> str:
    started, peak = time.perf_counter(), 0.0
    with subprocess.Popen([TABIYA, *arguments], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, peak_megabytes(process.pid))
            time.sleep(0.02)
    return f"{time.perf_counter() - started:.1f} s, {peak:.1f} MB, exit code {process.returncode}"


def main() -> None:
    positions = data("openings/unbalanced.epd").read_text().splitlines(keepends=True)
    with data("pgn/lichess-sample.pgn").open() as file:
        games = list(iter(lambda: chess.pgn.read_game(file), None))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "input"

        def write(items: list[str], count: int) -> Path:
            path.write_text("".join(itertools.islice(itertools.cycle(items), count)))
            return path

        write(positions, 400)
        one, two = (
            run(TABIYA, "analyse", "--file", path, "--nodes", "50000", "--jobs", n).seconds for n in "12"
        )
        print(
            f"positions a second: {400 / one:.1f} with one job, {400 / two:.1f} with two "
            f"({one / two:.2f} times)"
        )
        tiny = ("--depth", "1", "--hash", "1", "--jobs", "2")
        for count in (100_000, 1_000_000):
            flags = ("--csv", "-o", Path(folder) / "output", *tiny)
            print(
                f"{count} positions:",
                measure("analyse", "--file", write(positions, count), *flags),
                flush=True,
            )
        for megabytes in ("16", "256"):
            flags_for_hash = ("--depth", "1", "--hash", megabytes)
            print(
                f"2000 positions with {megabytes} MB:",
                measure("analyse", "--file", write(positions, 2000), *flags_for_hash),
            )
        for count in (1000, 10_000):
            print(
                f"{count} games:", measure("review", write([f"{game}\n\n" for game in games], count), *tiny)
            )

        board = next(game for game in games if game.end().ply() >= 80).end().board()
        while board.ply() > 80:
            board.pop()
        print(
            "a 40-move game, by default:",
            measure("review", write([str(chess.pgn.Game.from_board(board))], 1)),
        )
