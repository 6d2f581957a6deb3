"""The one family of exceptions. Each message names the cause and, where there is one, a remedy."""


class CoachwhipError(Exception):
    """Anything that a user can put right."""


class PositionError(CoachwhipError, ValueError):
    """A position or a move that cannot be played."""

    def __init__(self, cause: str, index: int | None = None) -> None:
        super().__init__(cause)
        self.index = index
        """Its place among many positions, counted from 0."""

    def __str__(self) -> str:
        cause = super().__str__()
        return cause if self.index is None else f"position {self.index}: {cause}"


class SettingError(CoachwhipError, ValueError):
    """An option, a limit or an argument with a value that cannot be used."""


class FileError(CoachwhipError):
    """A file that is missing, damaged, of another kind, or cannot be written."""


class CompileError(CoachwhipError):
    """Kernels that could not be compiled or loaded."""
