"""`explore` at a terminal of 80 by 24, as an emulator shows it."""

import os
import signal
import subprocess
import termios
import time

import pexpect
import pyte
import pytest

PATIENCE = 120
GAME = '[White "Doe"]\n\n1. e4 e5 2. Bc4 (2. Nf3 Nc6) Nc6 3. Qh5 Nf6 *\n'
LEFT, RIGHT, DOWN, HOME = "\x1b[D", "\x1b[C", "\x1b[B", "\x1b[H"


class Terminal:
    def __init__(self, tabiya, *arguments):
        self.screen = pyte.Screen(80, 24)
        self.stream = pyte.ByteStream(self.screen)
        self.output = b""
        environment = {**os.environ, "TERM": "xterm-256color", "NO_COLOR": "1"}
        self.child = pexpect.spawn(tabiya, ["explore", *arguments], dimensions=(24, 80), env=environment)

    def text(self):
        return "\n".join(self.screen.display)

    def read(self):
        try:
            chunk = self.child.read_nonblocking(1 << 16, timeout=0.05)
        except pexpect.TIMEOUT:
            return
        self.output += chunk
        self.stream.feed(chunk)

    def expect(self, *texts, after=""):
        self.child.send(after)
        deadline = time.monotonic() + PATIENCE
        while not all(text in self.text() for text in texts):
            assert time.monotonic() < deadline, self.text()
            self.read()

    def check_restored(self):
        with pytest.raises(pexpect.EOF):
            for _ in range(20 * PATIENCE):
                self.read()
        flags = termios.tcgetattr(self.child.child_fd)[3]
        assert flags & termios.ECHO and flags & termios.ICANON
        assert self.output.rfind(b"\x1b[?1049l") > self.output.rfind(b"\x1b[?1049h")
        assert self.output.rfind(b"\x1b[?25h") > self.output.rfind(b"\x1b[?25l")
        assert self.child.wait() == 0


def test_a_game_is_stepped_through_questioned_and_kept(tabiya, tmp_path):
    game, session = tmp_path / "game.pgn", tmp_path / "game.tabiya"
    game.write_text(GAME)
    terminal = Terminal(tabiya, str(game), "--session", str(session), "--depth", "6")
    terminal.expect("Bishop's Opening", "2. Nf3", "#1  4. Qxf7#")
    terminal.expect("Nf6?? is a blunder", "Allows mate in 1", after="why\r")
    terminal.expect("checkmate", after="1\r")
    terminal.expect("King's Knight Opening", "Black to move", "Depth 6", after=HOME + RIGHT * 3 + DOWN)
    terminal.expect("Sorry", "Ke3", after="Ke3\r")
    terminal.expect("Philidor", "2... d6", "Depth 6", after="d6\r")
    terminal.expect("King's Knight Opening", "from the session", after=LEFT)
    terminal.child.send("quit\r")
    terminal.check_restored()
    export = subprocess.run([tabiya, "session", session, "--pgn"], capture_output=True, text=True, check=True)
    assert '[White "Doe"]' in export.stdout and "d6" in export.stdout


@pytest.mark.parametrize("way", ["\x03", "\x04", "\x1b", signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_every_way_out_restores_the_terminal(tabiya, way):
    terminal = Terminal(tabiya)
    terminal.expect("Depth")
    terminal.child.setwinsize(3, 5)
    if isinstance(way, str):
        terminal.child.send(way)
    else:
        terminal.child.kill(way)
    terminal.check_restored()
