"""What a session of 50 MB costs a search of one second, and how soon `stop` is answered with it."""

import logging
import random
import statistics
import tempfile
import time
from pathlib import Path

import chess
import chess.engine

from benchmarks.common import TABIYA

BYTES = 50_000_000
ROUNDS = 12


def start(session: Path | None) -> chess.engine.SimpleEngine:
    engine = chess.engine.SimpleEngine.popen_uci(TABIYA)
    if session:
        engine.configure({"Hash File": str(session)})
        engine.configure({"Save Hash to File": None})
    return engine


def fill(session: Path, rng: random.Random) -> list[chess.Board]:
    """Analyses along games that all begin in the start position, and returns their positions."""
    boards = []
    with start(session) as engine:
        board = chess.Board()
        while not session.exists() or session.stat().st_size < BYTES:
            lines = engine.analyse(board, chess.engine.Limit(nodes=600_000), multipv=3)
            boards.append(board.copy())
            board.push(rng.choice(lines)["pv"][0])
            if board.ply() > 40 or board.is_game_over(claim_draw=True):
                board.reset()
    return boards


def measure(engine: chess.engine.SimpleEngine, board: chess.Board) -> tuple[int, float]:
    """The nodes of one second, and the seconds from `stop` to `bestmove` in the next search."""
    nodes = engine.analyse(board, chess.engine.Limit(time=1), game=object())["nodes"]
    with engine.analysis(board) as analysis:
        time.sleep(0.3)
        stopped = time.perf_counter()
        analysis.stop()
        analysis.wait()
        return nodes, time.perf_counter() - stopped


def main() -> None:
    # The client does not expect the note that answers a save.
    logging.getLogger("chess.engine").setLevel(logging.ERROR)
    rng = random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        session = Path(folder) / "session"
        boards = [chess.Board(), *rng.sample(fill(session, rng), ROUNDS - 1)]
        started = time.perf_counter()
        with start(session) as kept, start(None) as plain:
            kept.ping()
            print(f"{session.stat().st_size / 1e6:.0f} MB, opened in {time.perf_counter() - started:.2f} s")
            pairs = [(measure(kept, board), measure(plain, board)) for board in boards]
    shares = [kept[0] / plain[0] for kept, plain in pairs]
    error = statistics.stdev(shares) / ROUNDS**0.5
    print(f"nodes in 1 s: {statistics.mean(shares):.0%} of those without, ± {error:.0%}")
    print(f"stop is answered in {1000 * max(kept[1] for kept, _ in pairs):.0f} ms at most")
