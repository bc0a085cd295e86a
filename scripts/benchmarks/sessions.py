"""The nodes that a new process needs with and without the session of a search to depth 20."""

import json
import shutil
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from benchmarks.common import ROOT, TABIYA, run


def analyse(fen: str, depth: int, *flags: str | Path) -> dict[str, Any]:
    return dict(json.loads(run(TABIYA, "analyse", fen, "--depth", str(depth), "--json", *flags).output))


def measure(fen: str) -> Counter[str]:
    with tempfile.TemporaryDirectory() as folder:
        session, copy = Path(folder) / "session", Path(folder) / "copy"
        first = analyse(fen, 20, "--session", session)
        shutil.copy(session, copy)
        # This puts the stored result in doubt, so that it has to be searched again.
        analyse(fen, 12, "--session", copy, "--moves", " ".join(first["lines"][0]["pv"][:2]))
        answers = {
            "depth 20 from nothing": first,
            "depth 20 again": analyse(fen, 20, "--session", session, "--hash", "32"),
            "depth 20 again, after a step into the line": analyse(fen, 20, "--session", copy),
            "depth 22 from nothing": analyse(fen, 22),
            "depth 22 with the session": analyse(fen, 22, "--session", session),
        }
    return Counter({title: answer["nodes"] for title, answer in answers.items()})


def main() -> None:
    total: Counter[str] = Counter()
    with ThreadPoolExecutor(2) as pool:
        for nodes in pool.map(measure, (ROOT / "engine/src/benchmark/bench.epd").read_text().splitlines()):
            total.update(nodes)
    for title, count in total.items():
        print(f"{count / 1e6:6.1f} M nodes: {title}")
