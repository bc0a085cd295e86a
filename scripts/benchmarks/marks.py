"""How often a review's marks agree with one at twenty times the nodes, and Topalov's mistakes."""

import json
import tempfile
from pathlib import Path

import chess.pgn

from benchmarks.common import TABIYA, data, run

GAMES = 4
KASPAROV_TOPALOV = """1. e4 d6 2. d4 Nf6 3. Nc3 g6 4. Be3 Bg7 5. Qd2 c6 6. f3 b5 7. Nge2 Nbd7 8. Bh6 Bxh6
9. Qxh6 Bb7 10. a3 e5 11. O-O-O Qe7 12. Kb1 a6 13. Nc1 O-O-O 14. Nb3 exd4 15. Rxd4 c5 16. Rd1 Nb6
17. g3 Kb8 18. Na5 Ba8 19. Bh3 d5 20. Qf4+ Ka7 21. Rhe1 d4 22. Nd5 Nbxd5 23. exd5 Qd6 24. Rxd4 cxd4
25. Re7+ Kb6 26. Qxd4+ Kxa5 27. b4+ Ka4 28. Qc3 Qxd5 29. Ra7 Bb7 30. Rxb7 Qc4 31. Qxf6 Kxa3
32. Qxa6+ Kxb4 33. c3+ Kxc3 34. Qa1+ Kd2 35. Qb2+ Kd1 36. Bf1 Rd2 37. Rd7 Rxd7 38. Bxc4 bxc4 39. Qxh8 Rd3
40. Qa8 c3 41. Qa4+ Ke1 42. f4 f5 43. Kc1 Rd2 44. Qa7 1-0"""


def marks(pgn: str, *flags: str) -> list[str | None]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "games.pgn"
        path.write_text(pgn)
        output = run(TABIYA, "review", path, "--json", "--jobs", "2", *flags).output
    return [move["mark"] for line in output.splitlines() for move in json.loads(line)["moves"]]


def main() -> None:
    famous = marks(KASPAROV_TOPALOV)
    print(f"Topalov played 24... cxd4{famous[47] or ''} and 31... Kxa3{famous[61] or ''}", flush=True)

    with data("pgn/lichess-sample.pgn").open() as file:
        games = [
            game for game in iter(lambda: chess.pgn.read_game(file), None) if 40 <= game.end().ply() <= 80
        ]
    pgn = "\n\n".join(map(str, games[:GAMES]))
    pairs = list(zip(marks(pgn), marks(pgn, "--nodes", "1000000"), strict=True))
    quick, deep = (sum(pair[side] is not None for pair in pairs) for side in (0, 1))
    print(
        f"{len(pairs)} moves, {sum(a == b for a, b in pairs)} with the same verdict; "
        f"{quick} marked by default, "
        f"{deep} by the deep review, {sum(bool(a and b) for a, b in pairs)} by both"
    )
