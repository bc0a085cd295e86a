"""`status` on the winnability suite and on ordinary positions, timed as a whole process."""

import json

from benchmarks.common import ROOT, TABIYA, data, run


def status(fen: str) -> tuple[bool, float]:
    """Whether it is called dead, and the better of two times, since the machine may hiccup."""
    runs = [run(TABIYA, "status", fen, "--json") for _ in range(2)]
    return json.loads(runs[0].output)["status"] in ("dead_position", "stalemate"), min(
        r.seconds for r in runs
    )


def main() -> None:
    rows = [
        (line[:2] == "--", *status(line[3:]))
        for line in data("suites/winnability.txt").read_text().splitlines()
    ]
    for kind, is_dead in (("dead", True), ("live", False)):
        verdicts = [called_dead for truth, called_dead, _ in rows if truth == is_dead]
        print(f"{sum(verdicts)} of {len(verdicts)} {kind} positions called dead")
    print(f"slowest: {max(seconds for _, _, seconds in rows) * 1000:.0f} ms")
    ordinary = (ROOT / "engine/src/analysis/bench.epd").read_text().splitlines()
    print(
        f"slowest of {len(ordinary)} ordinary positions: "
        f"{max(status(fen)[1] for fen in ordinary) * 1000:.1f} ms"
    )
