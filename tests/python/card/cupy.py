"""Stands in for as much of CuPy as `scripts/gpu/card.py` uses, and runs the kernels on `emulator.hpp`."""

import ctypes
import re
import subprocess
import tempfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np

LAUNCHER = """
extern "C" void launch_{name}(int blocks, int block{declarations}) {{
    emulator::launch(blocks, block, [&] {{ {name}({arguments}); }});
}}"""


def launchers(code):
    for name, parameters in re.findall(r"^KERNEL.* (\w+)\((.*)\) \{", code, re.MULTILINE):
        arguments = ", ".join(re.findall(r"\w+ (\w+)", parameters))
        yield LAUNCHER.format(name=name, declarations=parameters and f", {parameters}", arguments=arguments)


class RawModule:
    def __init__(self, code, options):
        with tempfile.TemporaryDirectory() as folder:
            emulator = Path(__file__).with_name("emulator.hpp")
            flags = [
                "-O2",
                "-shared",
                "-fPIC",
                "-fwrapv",
                "-fno-strict-aliasing",
                "-fno-semantic-interposition",
                "-fno-gnu-unique",
            ]
            command = [
                "c++",
                "-std=c++17",
                *flags,
                "-include",
                emulator,
                "-xc++",
                "-",
                "-o",
                f"{folder}/kernels.so",
            ]
            subprocess.run(command, input=code + "".join(launchers(code)), text=True, check=True)
            self.library = ctypes.CDLL(f"{folder}/kernels.so")

    def get_function(self, name):
        def launch(grid, block, arguments, shared_mem):
            scalars = [np.ctypeslib.as_ctypes_type(value.dtype)(value.item()) for value in arguments]
            getattr(self.library, f"launch_{name}")(*grid, *block, *scalars)

        return launch

    def get_global(self, name):
        address = ctypes.addressof(ctypes.c_char.in_dll(self.library, name))
        return SimpleNamespace(
            copy_from_host=lambda host, size: ctypes.memmove(address, host, size),
            copy_to_host=lambda host, size: ctypes.memmove(host, address, size),
            memset_async=lambda value, size: ctypes.memset(address, value, size),
        )


def empty(size, dtype):
    array = np.zeros(size, dtype)
    return SimpleNamespace(array=array, data=SimpleNamespace(ptr=array.ctypes.data))
