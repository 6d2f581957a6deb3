"""Which machine code this process runs."""

from coachwhip.native.levels import LEVELS
from coachwhip.resources import IS_EXECUTABLE


def instruction_set() -> str:
    """Such as `x86-64-v3` in the executable, or `x86_64 znver4` when compiled for this CPU."""
    if IS_EXECUTABLE:
        from coachwhip.native.libraries import chosen_level

        return chosen_level()
    from coachwhip.native.loader import checked_target

    target = checked_target()
    return target.cpu if target.cpu in LEVELS else f"{target.triple.split('-')[0]} {target.cpu}"
