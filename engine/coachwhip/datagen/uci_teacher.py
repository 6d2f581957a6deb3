"""A UCI engine that labels positions."""

from coachwhip.client import Client, PeerError
from coachwhip.resources import find_program

SEARCH_SECONDS = 3600  # How long a teacher may stay silent.
# The protocol does not promise that a `go` sent during a search waits its turn. These do.
QUEUEING_ENGINES = ("Stockfish", "Coachwhip")
# Reading each line as it comes would wake us ten times for every position.
GATHERING_SECONDS = 0.001


class TeacherError(PeerError):
    """A teacher that does not start, stops, or breaks the protocol."""


class Teacher(Client):
    def __init__(self, command: list[str], options: dict[str, str]) -> None:
        program = find_program(command[0])
        if program is None:
            raise TeacherError(f"no teacher at {command[0]}: give a UCI engine's path or name")
        super().__init__([program, *command[1:]])
        try:
            self.greet()
            self.prefer(UCI_Chess960=True, OwnBook=False)
            self.configure(options)
        except BaseException as failure:
            self.__exit__(failure)
            raise
        self.plays_chess960 = "uci_chess960" in self.options
        self.queues_searches = self.name.startswith(QUEUEING_ENGINES)
        self.gathering_seconds = GATHERING_SECONDS * self.queues_searches
        self.patience = SEARCH_SECONDS

    def receive(self) -> bytes:
        if not (lines := super().receive()):
            raise TeacherError(f"the teacher, {self.name}, stopped or does not speak UCI")
        return lines
