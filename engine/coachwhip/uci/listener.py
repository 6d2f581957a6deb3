"""The thread that reads the host's lines. It never waits for the engine, nor imports it."""

import os
import time
from collections.abc import Sequence
from typing import NoReturn

from coachwhip.build_name import build_name
from coachwhip.errors import CoachwhipError
from coachwhip.uci.agenda import Agenda
from coachwhip.uci.commands import Command, Go, SetOption, SetPosition, Word
from coachwhip.uci.options import DEBUG_LOG_FILE, find_option, offered_options
from coachwhip.uci.output import Output
from coachwhip.uci.parser import MAX_LINE_BYTES, parse, sets_position
from coachwhip.uci.pipes import decode, read_batches

AUTHOR = "the Coachwhip developers"
# After `quit`, the time allowed for answers that are still owed.
QUIT_SECONDS = 0.6


class Listener:
    def __init__(self, agenda: Agenda, output: Output) -> None:
        self._agenda = agenda
        self._output = output
        self._batch_read_at = 0.0

    def listen(self, opening_lines: Sequence[str], source: int) -> NoReturn:
        for line in opening_lines:
            if line.strip() == Word.QUIT:
                self._finish_and_exit()
            self._hear(line)
        if os.isatty(source) and not opening_lines:
            self._output.notice(f"Coachwhip {build_name()} speaks UCI. See also coachwhip --help")
            self._output.release_notices()
        for batch in read_batches(source, MAX_LINE_BYTES):
            self._batch_read_at = time.perf_counter()
            for raw_line in batch:
                if len(raw_line) > MAX_LINE_BYTES:
                    self._refuse(decode(raw_line))
                elif raw_line:
                    self._hear(decode(raw_line))
        self._finish_and_exit()

    def _hear(self, line: str) -> None:
        self._output.heard(line)
        try:
            if not (command := parse(line, self._output.notice)):
                return
            if command is not Word.UCI:
                self._output.release_notices()
            self._obey(command)
        except CoachwhipError as error:
            self._output.notice(str(error))
        self._output.release_notices()

    def _refuse(self, line: str) -> None:
        self._output.notice(f"a line may have {MAX_LINE_BYTES} bytes at most; this one is ignored")
        self._output.release_notices()
        if sets_position(line):
            self._agenda.add(SetPosition(None))

    def _obey(self, command: Command) -> None:
        match command:
            case Word.UCI:
                self._output.say(
                    f"id name Coachwhip {build_name()}",
                    f"id author {AUTHOR}",
                    *(option.declaration() for option in offered_options()),
                    "uciok",
                )
            case Word.STOP:
                self._agenda.stop()
            case Word.PONDERHIT:
                self._agenda.ponderhit()
            case Word.QUIT:
                self._quit()
            case SetOption(name, value) if find_option(name) is DEBUG_LOG_FILE:
                self._output.keep_transcript(str(DEBUG_LOG_FILE.read(value)))
            case _:
                self._agenda.add(command)

    def _quit(self) -> NoReturn:
        """A script that writes `bench` and `quit` together wants the result, so that is spared."""
        self._agenda.stop(
            lambda task: (
                isinstance(task.command, Go) or task.control.started_at < self._batch_read_at
            )
        )
        self._agenda.wait_until_all_work_is_stopped()
        self._agenda.wait_until_empty(QUIT_SECONDS)
        self._output.end_process()

    def _finish_and_exit(self) -> NoReturn:
        self._agenda.end_input()
        self._agenda.wait_until_empty()
        self._output.end_process()
