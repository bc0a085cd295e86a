"""A small UCI client that costs the engines almost no CPU time."""

import contextlib
import queue
import shlex
import subprocess
import threading
import time
from dataclasses import dataclass, field

import chess

MATE_CENTIPAWNS = 100_000
SETUP_SECONDS = 30.0


class EngineError(Exception):
    """The engine has exited, or has not answered in time."""


@dataclass(frozen=True)
class Spec:
    """How to start an engine."""

    command: str
    options: dict[str, str] = field(default_factory=dict)
    name: str | None = None


@dataclass(frozen=True)
class Reply:
    """A move, with the last scored line before it."""

    move: str
    seconds: float
    info: list[str]

    def number(self, name: str) -> int | None:
        return int(self.info[self.info.index(name) + 1]) if name in self.info else None

    @property
    def centipawns(self) -> int | None:
        mate = self.number("mate")
        if mate is None:
            return self.number("cp")
        return MATE_CENTIPAWNS - mate if mate > 0 else -MATE_CENTIPAWNS - mate

    @property
    def line(self) -> list[str]:
        return self.info[self.info.index("pv") + 1 :] if "pv" in self.info else []


class Engine:
    def __init__(self, spec: Spec) -> None:
        self.process = subprocess.Popen(
            shlex.split(spec.command), stdin=subprocess.PIPE, stdout=subprocess.PIPE, errors="replace"
        )
        self.name = spec.name or spec.command
        self._replies: queue.SimpleQueue[tuple[float, list[str]] | None] = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()
        self.send("uci")
        for line in self.wait_for("uciok")[1]:
            if line.startswith("id name ") and not spec.name:
                self.name = line.removeprefix("id name ").strip()
        self.configure(spec.options)

    def __enter__(self) -> "Engine":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _read(self) -> None:
        """Hands over whole replies, stamped on arrival so that our own delays are not on the clock."""
        assert self.process.stdout
        lines = []
        for line in self.process.stdout:
            lines.append(line)
            if line.startswith(("bestmove", "readyok", "uciok")):
                self._replies.put((time.perf_counter(), lines))
                lines = []
        self._replies.put(None)

    def send(self, text: str) -> None:
        assert self.process.stdin
        try:
            self.process.stdin.write(text + "\n")
            self.process.stdin.flush()
        except OSError as error:
            raise EngineError(f"{self.name} has exited") from error

    def wait_for(self, word: str, seconds: float = SETUP_SECONDS) -> tuple[float, list[str]]:
        while True:
            try:
                reply = self._replies.get(timeout=seconds)
            except queue.Empty:
                raise EngineError(f"{self.name} sent no {word} in {seconds:.0f} s") from None
            if reply is None:
                raise EngineError(f"{self.name} has exited")
            if reply[1][-1].startswith(word):
                return reply

    def configure(self, options: dict[str, str]) -> None:
        for name, value in options.items():
            self.send(f"setoption name {name} value {value}")

    def new_game(self) -> None:
        self.send("ucinewgame\nisready")
        self.wait_for("readyok")

    def go(self, board: chess.Board, limits: str, seconds: float = 600.0) -> Reply:
        moves = "".join(f" {move.uci()}" for move in board.move_stack)
        position = f"position fen {board.root().fen(shredder=board.chess960)}" + (moves and f" moves{moves}")
        started = time.perf_counter()
        self.send(f"{position}\ngo {limits}")
        finished, lines = self.wait_for("bestmove", seconds)
        info = next((line for line in reversed(lines) if " score " in line), "")
        return Reply((lines[-1].split() + [""])[1], finished - started, info.split())

    def close(self) -> None:
        with contextlib.suppress(EngineError, subprocess.TimeoutExpired):
            self.send("quit")
            self.process.wait(1)
        self.process.kill()
        self.process.wait()
