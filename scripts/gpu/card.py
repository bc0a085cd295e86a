"""The graphics card: compiles the kernels, launches them, and reads and writes their arrays by name."""

import itertools
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

import cupy  # type: ignore[import-not-found, unused-ignore]
import numpy as np
from numpy.typing import DTypeLike, NDArray

Array: TypeAlias = NDArray[Any]

# Each may use those before it.
SOURCES = [
    "warp.cuh",
    "board.cuh",
    "moves.cuh",
    "policy.cuh",
    "teacher.cu",
    "window.cuh",
    "games.cu",
    "inputs.cuh",
    "forward.cu",
    "backward.cu",
    "users.cu",
    "descend.cu",
]
BLOCK = 256
LANES = 32


def source(constants: Mapping[str, float]) -> str:
    """The kernels, after the numbers that they share with Python, each with the type that it has here."""
    shared = {"BLOCK": BLOCK, "LANES": LANES, **constants}
    lines = [f"constexpr {type(value).__name__} {name} = {value};" for name, value in shared.items()]
    folder = Path(__file__).with_name("kernels")
    return "\n".join(lines + [f'#line 1 "{name}"\n{(folder / name).read_text()}' for name in SOURCES])


class Card:
    def __init__(self, constants: Mapping[str, float], seed: int) -> None:
        self._module = cupy.RawModule(code=source(constants), options=("-std=c++17", "-default-device"))
        self._kernels: dict[str, Any] = {}
        self._buffers: list[Any] = []
        self._seeds = itertools.count(int(np.random.default_rng(seed).integers(1 << 31)))

    def seed(self) -> np.uint32:
        """One that no launch has had."""
        return np.uint32(next(self._seeds))

    def launch(
        self, name: str, threads: int, *arguments: np.generic, block: int = BLOCK, shared: int = 0
    ) -> None:
        if name not in self._kernels:
            self._kernels[name] = self._module.get_function(name)
            self._kernels[name].max_dynamic_shared_size_bytes = shared
        self._kernels[name]((-(-threads // block),), (block,), arguments, shared_mem=shared)

    def allocate(self, size: int) -> int:
        """The address of so many bytes."""
        self._buffers.append(cupy.empty(size, np.uint8))
        return int(self._buffers[-1].data.ptr)

    def put(self, name: str, values: Array) -> None:
        values = np.ascontiguousarray(values)
        self._module.get_global(name).copy_from_host(values.ctypes.data, values.nbytes)

    def get(self, name: str, shape: int | tuple[int, ...], dtype: DTypeLike) -> Array:
        values = np.empty(shape, dtype)
        self._module.get_global(name).copy_to_host(values.ctypes.data, values.nbytes)
        return values

    def clear(self, name: str, size: int) -> None:
        self._module.get_global(name).memset_async(0, size)
