#!/usr/bin/env python3
"""Plays a match between two UCI engines, and reports the first one's Elo with a 95% interval.

Example: scripts/match.py target/release/tabiya /usr/games/stockfish --games 200 --tc 3+0.03 --book book.epd
"""

import argparse
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import chess
import chess.pgn

from arena.game import FORFEITS, Rules
from arena.pairing import Table, load_openings, points
from arena.statistics import SPRT_BOUND, Tally
from arena.uci import EngineError, Spec


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("engines", nargs=2, metavar="ENGINE", help="a command that starts a UCI engine")
    parser.add_argument("--games", type=int, default=200, help="the most games to play (default 200)")
    parser.add_argument("--tc", default="3+0.03", help="seconds + increment (default 3+0.03)")
    parser.add_argument("--nodes", type=int, help="nodes a move, instead of a clock")
    parser.add_argument("--book", type=Path, help="openings, one FEN or EPD a line")
    parser.add_argument("--seed", type=int, default=1, help="shuffles the openings")
    parser.add_argument("--chess960", action="store_true")
    parser.add_argument("--concurrency", type=int, default=2, help="games at a time (default 2)")
    parser.add_argument("--no-adjudication", action="store_true", help="play every game to its end")
    parser.add_argument(
        "--sprt", type=float, nargs=2, metavar=("ELO0", "ELO1"), help="stop once one is shown"
    )
    parser.add_argument("--pgn", type=Path, help="append the games to this file")
    for flag, whom in (("--option", "both"), ("--option1", "the first"), ("--option2", "the second")):
        parser.add_argument(flag, action="append", default=[], metavar="NAME=VALUE", help=f"for {whom}")
    return parser.parse_args()


def make_spec(command: str, own_options: list[str], arguments: argparse.Namespace) -> Spec:
    options = {"Threads": "1", "Hash": "16"} | ({"UCI_Chess960": "true"} if arguments.chess960 else {})
    options |= {name: value for name, _, value in (o.partition("=") for o in arguments.option + own_options)}
    return Spec(command, options, " ".join([Path(command).name, *own_options]))


class Match:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.rules = Rules.parse(arguments.tc, arguments.nodes, not arguments.no_adjudication)
        self.specs = (
            make_spec(arguments.engines[0], arguments.option1, arguments),
            make_spec(arguments.engines[1], arguments.option2, arguments),
        )
        self.openings = load_openings(arguments.book, arguments.chess960, arguments.seed)
        self.rounds = iter(range((arguments.games + 1) // 2))
        self.tally = Tally()
        self.forfeits: list[str] = []
        self.lock = threading.Lock()
        self.is_over = False

    def next_round(self) -> int | None:
        with self.lock:
            return None if self.is_over else next(self.rounds, None)

    def play_at_one_table(self) -> None:
        table = Table(self.specs)
        try:
            while (number := self.next_round()) is not None:
                games = table.play_pair(self.openings[number % len(self.openings)], self.rules)
                with self.lock:
                    self.record(number, games)
        finally:
            table.close()

    def record(self, number: int, games: list[chess.pgn.Game]) -> None:
        self.tally.pairs.append((points(games[0], chess.WHITE), points(games[1], chess.BLACK)))
        for game in games:
            game.headers["Round"] = str(number + 1)
            if game.headers["Termination"] in FORFEITS:
                culprit = game.headers["White" if game.end().turn() == chess.WHITE else "Black"]
                self.forfeits.append(f"{game.headers['Termination']} by {culprit} in round {number + 1}")
            if self.arguments.pgn:
                with self.arguments.pgn.open("a", encoding="utf-8") as file:
                    print(game, end="\n\n", file=file)
        if self.arguments.sprt:
            self.is_over |= abs(self.tally.log_likelihood_ratio(*self.arguments.sprt)) >= SPRT_BOUND
        if len(self.tally.pairs) % 10 == 0:
            print(self.standing(), file=sys.stderr, flush=True)

    def standing(self) -> str:
        if not self.arguments.sprt:
            return str(self.tally)
        ratio = self.tally.log_likelihood_ratio(*self.arguments.sprt)
        verdict = "undecided" if abs(ratio) < SPRT_BOUND else "passed" if ratio > 0 else "failed"
        return f"{self.tally}, LLR {ratio:+.2f} of ±{SPRT_BOUND:.2f}: {verdict}"


def main() -> None:
    match = Match(parse_arguments())
    with ThreadPoolExecutor(match.arguments.concurrency) as pool:
        try:
            for table in [pool.submit(match.play_at_one_table) for _ in range(match.arguments.concurrency)]:
                table.result()
        except KeyboardInterrupt:
            print("Interrupted.", file=sys.stderr)
        finally:
            # Ctrl-C also reaches the engines, so the games in progress must not count.
            with match.lock:
                match.is_over = True
                if match.tally.pairs:
                    print(f"{match.specs[0].name} against {match.specs[1].name}: {match.standing()}")
                    print("Forfeits:", "; ".join(match.forfeits) or "none")
                match.arguments.pgn = None


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError, EngineError) as error:
        sys.exit(f"error: {error}")
