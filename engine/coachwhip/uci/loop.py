"""Starts the threads of a UCI conversation: one listens, one works, one watches the host."""

import gc
import signal
import sys
import threading
from collections.abc import Sequence
from typing import NoReturn

from coachwhip.errors import CoachwhipError
from coachwhip.uci.agenda import Agenda
from coachwhip.uci.listener import Listener
from coachwhip.uci.output import Output
from coachwhip.uci.pipes import take_input, wait_for_output_to_close


def speak_uci(opening_lines: Sequence[str] = ()) -> NoReturn:
    """Obey `opening_lines`, then standard input. A `quit` among the former lets searches finish."""
    gc.disable()  # Starting makes many objects and hardly any garbage.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it, with no traceback.
    output = Output()
    agenda = Agenda(say_ready=lambda: output.say("readyok"))
    threading.excepthook = lambda failure: _give_up(output, f"{failure.exc_value!r}")
    listen = Listener(agenda, output).listen
    threading.Thread(target=listen, args=(opening_lines, take_input()), daemon=True).start()
    threading.Thread(target=_end_with_host, args=(output,), daemon=True).start()

    try:
        # The slow imports are all behind this one, and `uci` is answered meanwhile.
        from coachwhip.uci.session import Session

        session = Session(agenda, output)
    except (CoachwhipError, ImportError, MemoryError, OSError) as error:
        _give_up(output, str(error) or "there is not enough memory to start")
    gc.freeze()  # No collection during a game need look at these again.
    gc.enable()
    session.serve()


def _end_with_host(output: Output) -> None:
    if wait_for_output_to_close():
        output.end_process()


def _give_up(output: Output, cause: str) -> NoReturn:
    print(f"coachwhip: {cause}", file=sys.stderr, flush=True)
    output.notice(cause)
    output.release_notices()
    output.end_process(1)
