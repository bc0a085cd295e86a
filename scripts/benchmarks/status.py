"""`status` on the winnability suite and on ordinary positions, timed as a whole process."""

import json

from benchmarks.common import ROOT, TABIYA, data, run


def status(fen: str) -> tuple[str, float]:
    """Who may still mate, as in the suite and with ? if that is open, and the better of two times."""
    runs = [run(TABIYA, "status", fen, "--json") for _ in range(2)]
    record = json.loads(runs[0].output)
    verdict = "".join(
        "-" if side in record["cannot_mate"] else side[0].upper() for side in ("white", "black")
    )
    return verdict + ("" if record["proven"] else "?"), min(r.seconds for r in runs)


def main() -> None:
    rows = [(line[:2], *status(line[3:])) for line in data("suites/winnability.txt").read_text().splitlines()]
    for kind, truths in (("dead", ("--",)), ("one-sided", ("W-", "-B"))):
        proved = [verdict == truth for truth, verdict, _ in rows if truth in truths]
        print(f"{sum(proved)} of {len(proved)} {kind} positions proved")
    print(f"{sum('?' in verdict for _, verdict, _ in rows)} of {len(rows)} left open")
    false = sum(truth == "--" != verdict and "?" not in verdict for truth, verdict, _ in rows)
    print(f"{false} dead positions are given as proven to go on")
    wrong = sum(verdict[side] == "-" != truth[side] for truth, verdict, _ in rows for side in (0, 1))
    print(f"{wrong} sides that can mate are said not to")
    print(f"slowest: {max(seconds for _, _, seconds in rows) * 1000:.0f} ms")
    ordinary = (ROOT / "engine/src/benchmark/bench.epd").read_text().splitlines()
    print(
        f"slowest of {len(ordinary)} ordinary positions: "
        f"{max(status(fen)[1] for fen in ordinary) * 1000:.1f} ms"
    )
