"""Memory, as the operating system counts it."""

import json
import subprocess
import sys

import chess
import pytest

from benchmarks.common import peak_megabytes

# Neither king is in reach of a quick mate, so the dead position prover spends its whole budget.
INTRICATE = "4k3/8/2b3b1/8/3B4/1p6/pP6/K7 w - -"


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_one_intricate_position_does_not_swell_a_batch(tabiya):
    command = [tabiya, "analyse", "--file", "-", "--json", "--depth", "1", "--hash", "1", "--jobs", "1"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def peak_after(fen):
            print(fen, file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["status"] == "ongoing"
            return peak_megabytes(process.pid)

        ordinary = peak_after(chess.STARTING_FEN)
        assert peak_after(INTRICATE) - ordinary < 4
