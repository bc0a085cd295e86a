"""Quick games inside one process, through the engine's `selfplay` example."""

import shlex
import subprocess

import chess

from arena.uci import EngineError

Settings = dict[str, int]


class SelfPlay:
    def __init__(self, runner: str, limit: str) -> None:
        self.process = subprocess.Popen(
            shlex.split(runner), stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
        )
        self.limit = limit

    def play_pair(self, opening: chess.Board, first: Settings, second: Settings) -> tuple[float, float]:
        """The first player's points, as White and as Black."""
        assert self.process.stdin and self.process.stdout
        sides = (" ".join(f"{name}={value}" for name, value in side.items()) for side in (first, second))
        print(opening.fen(), self.limit, *sides, sep=";", file=self.process.stdin)
        if not (line := self.process.stdout.readline()):
            raise EngineError("the runner has exited")
        as_white, as_black = map(float, line.split())
        return as_white, as_black

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
