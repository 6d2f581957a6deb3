"""The compiling process. The engine stays small and responsive, and never imports numba."""

import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import asdict

from coachwhip.errors import CompileError
from coachwhip.native.bitcode import Order, bitcode_for
from coachwhip.native.parents import wait_for_exit

_CODE_FOLLOWS = b"\0code\0"
_START = (
    "import json, sys; sys.path[:] = json.loads(sys.stdin.buffer.readline());"
    "from coachwhip.native.child import serve; serve()"
)


def compile_in_child(order: Order) -> bytes:
    """An object file for this machine. The child ends when this process does, however it ends."""
    pipe = subprocess.PIPE
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "PYTHONIOENCODING": "utf-8:replace"}
    with subprocess.Popen(
        [sys.executable, "-P", "-c", _START],
        stdin=pipe,
        stdout=pipe,
        stderr=subprocess.STDOUT,
        env=environment,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    ) as child:
        assert child.stdin and child.stdout
        lines = [[str(folder) for folder in sys.path], os.getpid(), asdict(order)]
        with suppress(OSError):  # It has ended already, and its output says why.
            child.stdin.write("".join(f"{json.dumps(line)}\n" for line in lines).encode())
            child.stdin.flush()
        messages, marker, code = child.stdout.read().partition(_CODE_FOLLOWS)
        if child.wait() or not marker:
            report = messages.decode(errors="replace").strip() or f"status {child.returncode}"
            raise CompileError(f"the kernels did not compile: {report}")
    return code


def _end_with(parent: int) -> None:
    wait_for_exit(parent)
    os._exit(1)


def serve() -> None:
    parent = json.loads(sys.stdin.buffer.readline())
    order = Order(**json.loads(sys.stdin.buffer.readline()))
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    try:
        from coachwhip.native import backend

        code = backend.emit_object(bitcode_for(order), backend.host_target(), jit=True)
    except Exception as error:
        print(f"{type(error).__name__}: {error}", flush=True)
        os._exit(1)
    sys.stdout.buffer.write(_CODE_FOLLOWS + code)
    sys.stdout.buffer.flush()
    os._exit(0)  # Tearing numba down takes a noticeable time.
