"""The compiling process. The engine stays small and responsive, and never imports numba."""

import importlib
import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from coachwhip.errors import CompileError
from coachwhip.native.variants import Variant

_CODE_FOLLOWS = b"\0code\0"
_START = (
    "import json, sys; sys.path[:] = json.loads(sys.stdin.buffer.readline());"
    "from coachwhip.native.child import serve; serve()"
)


@dataclass(frozen=True)
class Order:
    entries: list[tuple[str, str]]
    """Each entry point's module and name."""
    variant: str
    bitcode_file: str
    """Where the wheel's build left numba's output, if it did."""


def compile_in_child(order: Order) -> bytes:
    """An object file for this machine. The child ends when this process does, however it ends."""
    pipe = subprocess.PIPE
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    with subprocess.Popen(
        [sys.executable, "-P", "-c", _START],
        stdin=pipe,
        stdout=pipe,
        stderr=subprocess.STDOUT,
        env=environment,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as child:
        assert child.stdin and child.stdout
        with suppress(BrokenPipeError):
            child.stdin.write(f"{json.dumps(sys.path)}\n{json.dumps(asdict(order))}\n".encode())
            child.stdin.flush()
        messages, marker, code = child.stdout.read().partition(_CODE_FOLLOWS)
        if child.wait() or not marker:
            report = messages.decode(errors="replace").strip()
            raise CompileError(f"the kernels did not compile: {report}")
    return code


def _end_with_parent() -> None:
    os.read(0, 1)  # The parent writes no more, so this returns when the pipe closes.
    os._exit(1)


def serve() -> None:
    order = Order(**json.loads(sys.stdin.buffer.readline()))
    if sys.platform == "win32" and not Path(order.bitcode_file).is_file():
        importlib.import_module("numba")  # Can hang there while a thread reads a pipe.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        code = _compile(order)
    except Exception as error:
        print(f"{type(error).__name__}: {error}", flush=True)
        os._exit(1)
    sys.stdout.buffer.write(_CODE_FOLLOWS + code)
    sys.stdout.buffer.flush()
    os._exit(0)  # Tearing numba down takes a noticeable time.


def _compile(order: Order) -> bytes:
    from coachwhip.native import backend

    machine = backend.machine_for(backend.host_target(), jit=True)
    with suppress(OSError, RuntimeError):  # Absent, damaged, or from a newer LLVM.
        return backend.emit_object(Path(order.bitcode_file).read_bytes(), machine)

    from coachwhip.native.compiler.frontend import compile_to_bitcode

    entries = [getattr(importlib.import_module(module), name) for module, name in order.entries]
    return backend.emit_object(compile_to_bitcode(entries, Variant(order.variant)), machine)
