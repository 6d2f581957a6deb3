"""The options that a host sees. Their defaults and ranges are those of the engine's settings."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from coachwhip.errors import SettingError
from coachwhip.files.quotations import quoted
from coachwhip.native.variants import Variant, chosen_variant
from coachwhip.settings import BOOK_SELECTIONS, RANGES, Settings
from coachwhip.uci.parser import unquoted, whole_number

Value = bool | int | str | None

EMPTY = "<empty>"
_TRUTHS = {"true": True, "on": True, "1": True, "false": False, "off": False, "0": False}


@dataclass(frozen=True)
class Option:
    name: str
    default: Value
    """Its type gives the kind of option. A button has None."""
    setting: str = ""
    """The field of Settings that it sets, if any."""
    bounds: tuple[int, int] = (0, 0)
    choices: tuple[str, ...] = ()

    def declaration(self) -> str:
        match self.default:
            case None:
                kind = "button"
            case bool():
                kind = f"check default {str(self.default).lower()}"
            case int():
                kind = f"spin default {self.default} min {self.bounds[0]} max {self.bounds[1]}"
            case _ if self.choices:
                kind = " var ".join([f"combo default {self.default}", *self.choices])
            case _:
                kind = f"string default {self.default or EMPTY}"
        return f"option name {self.name} type {kind}"

    def changes(self, value: Value, settings: Settings) -> dict[str, Any]:
        """For `Engine.configure`. To a host, `UCI_Elo` does nothing without `UCI_LimitStrength`."""
        return {"limit_strength": settings.limit_strength, self.setting: value}

    def read(self, text: str) -> Value:
        text = unquoted(text)
        match self.default:
            case None:
                return None
            case bool() if text.lower() in _TRUTHS:
                return _TRUTHS[text.lower()]
            case bool():
                raise SettingError(f"{self.name} takes true or false, not {quoted(text)}")
            case int():
                return whole_number(self.name, text, *self.bounds)
            case _ if not self.choices:
                return "" if text.lower() == EMPTY else text
            case _ if text.lower() in self.choices:
                return text.lower()
        raise SettingError(f"{self.name} takes {' or '.join(self.choices)}, not {quoted(text)}")


def _for_setting(name: str, setting: str, choices: tuple[str, ...] = ()) -> Option:
    return Option(name, getattr(Settings, setting), setting, RANGES.get(setting, (0, 0)), choices)


CLEAR_HASH = Option("Clear Hash", None)
CHESS960 = Option("UCI_Chess960", False)
SHOW_WDL = Option("UCI_ShowWDL", False)
DEBUG_LOG_FILE = Option("Debug Log File", "")

OPTIONS = (
    _for_setting("Hash", "hash_mb"),
    CLEAR_HASH,
    _for_setting("Threads", "threads"),
    _for_setting("MultiPV", "multipv"),
    _for_setting("Move Overhead", "move_overhead_ms"),
    _for_setting("Ponder", "ponder"),
    _for_setting("UCI_AnalyseMode", "analyse_mode"),
    CHESS960,
    SHOW_WDL,
    _for_setting("EvalFile", "eval_file"),
    _for_setting("OwnBook", "own_book"),
    _for_setting("BookFile", "book_file"),
    _for_setting("BookDepth", "book_depth"),
    _for_setting("BookSelection", "book_selection", BOOK_SELECTIONS),
    _for_setting("TablebasePath", "tablebase_path"),
    _for_setting("SyzygyPath", "syzygy_path"),
    _for_setting("SyzygyProbeLimit", "syzygy_probe_limit"),
    _for_setting("SyzygyProbeDepth", "syzygy_probe_depth"),
    _for_setting("Syzygy50MoveRule", "syzygy_fifty_move_rule"),
    _for_setting("Skill Level", "skill_level"),
    _for_setting("UCI_LimitStrength", "limit_strength"),
    _for_setting("UCI_Elo", "elo"),
    _for_setting("Human Timing", "human_timing"),
    DEBUG_LOG_FILE,
)


@cache
def offered_options() -> tuple[Option, ...]:
    if chosen_variant() is not Variant.TUNE:
        return OPTIONS
    from coachwhip.search.tunables import TUNABLES

    return OPTIONS + tuple(
        Option(name, int(tunable), bounds=(tunable.minimum, tunable.maximum))
        for name, tunable in TUNABLES.items()
    )


def find_option(name: str) -> Option:
    """Case and spaces do not matter."""
    wanted = name.lower().replace(" ", "")
    for option in offered_options():
        if option.name.lower().replace(" ", "") == wanted:
            return option
    raise SettingError(f"there is no option {quoted(name)}")
