"""The ways in which the same kernels can be compiled."""

import os
from enum import StrEnum

from coachwhip.errors import SettingError

# Symbols of the `checked` variant: the test of an index, and the loader's reports of failures.
RANGE_CHECK = "check_range"
RANGE_FAILURE = "coachwhip_range_failure"
REQUIRE_FAILURE = "coachwhip_require_failure"


class Variant(StrEnum):
    RELEASE = "release"
    CHECKED = "checked"
    """Every index and `require` is tested. A failure ends the process with the kernel's name."""
    TUNE = "tune"
    """Tunables are variables."""


def chosen_variant() -> Variant:
    name = os.environ.get("COACHWHIP_VARIANT") or Variant.RELEASE
    try:
        return Variant(name)
    except ValueError:
        raise SettingError(
            f"COACHWHIP_VARIANT is {name!r}: use one of {', '.join(Variant)}"
        ) from None
