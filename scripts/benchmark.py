#!/usr/bin/env python3
"""Runs benchmarks on the release build, or on the binary that TABIYA names. Leave the machine idle."""

import argparse

from benchmarks import (
    batch,
    endings,
    expand,
    large_session,
    marks,
    mates,
    motifs,
    reasons,
    sessions,
    solve,
    speed,
    status,
    tablebases,
    web,
)

BENCHMARKS = {
    module.__name__.split(".")[1]: module
    for module in (
        speed,
        status,
        mates,
        solve,
        endings,
        tablebases,
        batch,
        motifs,
        marks,
        reasons,
        sessions,
        large_session,
        expand,
        web,
    )
}


def main() -> None:
    listing = "\n".join(f"{name:15}{module.__doc__}" for name, module in BENCHMARKS.items())
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=listing, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("names", nargs="+", choices=BENCHMARKS)
    for name in parser.parse_args().names:
        BENCHMARKS[name].main()


if __name__ == "__main__":
    main()
