"""Network files of version 3 and 256 units, as `docs/network.md` describes them."""

import zlib
from pathlib import Path

import numpy as np

from card import Array

WIDTH = 256
INPUTS = 81_200
HEADS = 8
TAIL_WEIGHTS = 32 + 2 * 32 * 32 + 3 * 32 + 16
SIGNATURE = b"TABIYANN" + np.array([3, WIDTH, INPUTS, HEADS, 32, 32], "<u4").tobytes()
HEADER_SIZE = 64
HEAD = np.dtype([("sparse", "i1", (WIDTH // 4, 32, 4)), ("tail", "<f4", TAIL_WEIGHTS)])
BODY = np.dtype([("rows", "i1", (INPUTS, WIDTH)), ("bias", "<i2", WIDTH), ("heads", HEAD, HEADS)])


def header(body: bytes) -> bytes:
    return (SIGNATURE + zlib.crc32(body).to_bytes(4, "little")).ljust(HEADER_SIZE, b"\0")


def read(path: Path) -> Array:
    file = path.read_bytes()
    body = file[HEADER_SIZE:]
    if not file.startswith(SIGNATURE):
        raise ValueError(f"{path} is not a Tabiya network of version 3 with {WIDTH} units")
    if len(body) != BODY.itemsize or not file.startswith(header(body)):
        raise ValueError(f"{path} is damaged")
    return np.frombuffer(body, BODY).reshape(())


def write(path: Path, network: Array) -> None:
    """Writes through a temporary file, so that a killed run leaves no half-written one."""
    body = network.tobytes()
    partial = path.with_suffix(".partial")
    partial.write_bytes(header(body) + body)
    partial.replace(path)
