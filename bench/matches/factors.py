"""The things that a tuning run varies, and the draw of their levels for each pair of games."""

import random
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from coachwhip.client import OfferedOption
from coachwhip.errors import SettingError

Levels = list[int]
"""For each factor, the index of the level that one side plays with."""


@dataclass(frozen=True)
class Factor:
    name: str
    labels: list[str]
    settings: list[dict[str, str]]
    """For each level. The first is the one that the others are measured against."""


def read_factors(texts: Sequence[str], offered: Mapping[str, OfferedOption]) -> list[Factor]:
    factors = [_read_factor(text, offered) for text in texts]
    uses = Counter(name for factor in factors for name in factor.settings[0])
    if shared := [name for name, count in uses.items() if count > 1]:
        raise SettingError(f"{shared[0]} is in two factors")
    return factors


def draw_levels(factors: Sequence[Factor], seed: int, pair: int) -> tuple[Levels, Levels]:
    """The sides differ in every factor: a pair in which they agreed would tell nothing of it."""
    chooser = random.Random(f"{seed} {pair}")
    drawn = [chooser.sample(range(len(factor.labels)), 2) for factor in factors]
    return [first for first, _ in drawn], [second for _, second in drawn]


def settings_at(factors: Sequence[Factor], levels: Levels) -> dict[str, str]:
    return {
        name: value
        for factor, level in zip(factors, levels, strict=True)
        for name, value in factor.settings[level].items()
    }


def _read_factor(text: str, offered: Mapping[str, OfferedOption]) -> Factor:
    name, _, listed = text.partition("=")
    labels = [label.strip() for label in listed.split(",")]
    if not all(labels):
        raise SettingError(f"{text!r} is not OPTIONS=LEVEL[,LEVEL...]")
    options: list[OfferedOption] = []
    for pattern in map(str.strip, name.split("+")):
        if not (found := [offered[key] for key in offered if fnmatchcase(key, pattern.lower())]):
            raise SettingError(f"the engine has no option {pattern!r}")
        options += found
    labels = labels if len(labels) > 1 else ["default", *labels]
    settings = [{option.name: _value(option, label) for option in options} for label in labels]
    for level, setting in enumerate(settings):
        if (earlier := settings.index(setting)) < level:
            raise SettingError(f"{name}: {labels[earlier]} and {labels[level]} are the same")
    return Factor(name, labels, settings)


def _value(option: OfferedOption, label: str) -> str:
    default = option.details.partition("default")[2].partition(" var ")[0].strip()
    if option.kind == "spin":
        numbers = dict(re.findall(r"\b(default|min|max) (-?[0-9]+)", option.details))
        default = numbers.get("default", "0")
        if re.fullmatch(r"x[0-9]*\.?[0-9]+", label):
            scaled = round(int(default) * float(label[1:]))
            scaled = max(scaled, int(numbers.get("min", scaled)))
            return str(min(scaled, int(numbers.get("max", scaled))))
    return option.checked(default if label == "default" else label)
