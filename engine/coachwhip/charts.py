"""A line chart as one self-contained SVG picture.

pygal would not draw the search tree, which shares the page and the labels here, and it finds its
plug-ins through package metadata, which the executable does not carry.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape

Point = tuple[float, float]

WIDTH, HEIGHT = 720, 360
_LEFT, _RIGHT, _TOP, _BOTTOM = 72, 540, 48, 304
"""The edges of the plot. The legend stands to its right."""

_COLOURS = ("#1f5fa8", "#c8551b", "#23855a", "#8e4a9e", "#a3820a", "#555555")
_DASHES = ("none", "7 4", "2 3")
_MOST_MARKED_POINTS = 30
_TICKS = 5
_FORBIDDEN_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    y_label: str
    series: Mapping[str, Sequence[Point]]
    """Each line by its name in the legend. Points that are not finite are left out."""


@dataclass(frozen=True)
class _Axis:
    ticks: list[float]
    start: float
    end: float

    def place(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + share * (self.end - self.start), 1)


def draw_charts(*charts: Chart) -> str:
    """An SVG document with the charts one above another."""
    return svg_document(
        WIDTH,
        HEIGHT * len(charts),
        [
            f'<g transform="translate(0 {row * HEIGHT})">\n' + "\n".join(_draw(chart)) + "\n</g>"
            for row, chart in enumerate(charts)
        ],
    )


def svg_document(width: int, height: int, elements: Sequence[str]) -> str:
    """The elements on a white page."""
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13">'
    )
    page = f'<rect width="{width}" height="{height}" fill="white"/>'
    return "\n".join([opening, page, *elements, "</svg>\n"])


def svg_text(x: float, y: float, text: str, anchor: str = "middle", attributes: str = "") -> str:
    """A label. Whatever `text` holds stays text."""
    safe = escape(_FORBIDDEN_IN_XML.sub("\ufffd", text))
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}" {attributes}>{safe}</text>'


def _draw(chart: Chart) -> Iterator[str]:
    series = {
        name: [(x, y) for x, y in points if math.isfinite(x) and math.isfinite(y)]
        for name, points in chart.series.items()
    }
    across = _Axis(_ticks([x for points in series.values() for x, _ in points]), _LEFT, _RIGHT)
    upward = _Axis(_ticks([y for points in series.values() for _, y in points]), _BOTTOM, _TOP)
    centre, middle = (_LEFT + _RIGHT) / 2, (_TOP + _BOTTOM) / 2
    yield svg_text(_LEFT, 28, chart.title, "start", 'font-size="16" font-weight="bold"')
    yield svg_text(centre, _BOTTOM + 42, chart.x_label)
    yield svg_text(-middle, 18, chart.y_label, attributes='transform="rotate(-90)"')
    for tick in across.ticks:
        yield f'<path d="M{across.place(tick)} {_BOTTOM}v5" stroke="#777"/>'
        yield svg_text(across.place(tick), _BOTTOM + 20, f"{tick:.10g}")
    for tick in upward.ticks:
        yield f'<path d="M{_LEFT} {upward.place(tick)}H{_RIGHT}" stroke="#ddd"/>'
        yield svg_text(_LEFT - 8, upward.place(tick) + 4, f"{tick:.10g}", "end")
    yield f'<path d="M{_LEFT} {_TOP}V{_BOTTOM}H{_RIGHT}" fill="none" stroke="#777"/>'
    for index, (name, points) in enumerate(series.items()):
        yield from _draw_line(index, name, [(across.place(x), upward.place(y)) for x, y in points])


def _draw_line(index: int, name: str, points: list[Point]) -> Iterator[str]:
    """Dashes tell the lines apart for those who cannot tell the colours."""
    colour = _COLOURS[index % len(_COLOURS)]
    pen = f'stroke="{colour}" stroke-width="2" stroke-dasharray="{_DASHES[index % len(_DASHES)]}"'
    corners = " ".join(f"{x},{y}" for x, y in points)
    yield f'<polyline points="{corners}" fill="none" {pen}/>'
    if len(points) <= _MOST_MARKED_POINTS:
        yield from (f'<circle cx="{x}" cy="{y}" r="3" fill="{colour}"/>' for x, y in points)
    height = _TOP + 8 + 20 * index
    yield f'<path d="M{_RIGHT + 16} {height}h24" {pen}/>'
    yield svg_text(_RIGHT + 46, height + 4, name, "start")


def _ticks(values: list[float]) -> list[float]:
    """Round numbers, evenly spaced, that span the values. Whole values get whole ticks."""
    low, high = min(values, default=0), max(values, default=0)
    if math.isclose(low, high):
        margin = max(1, abs(low) / 100)
        low, high = low - margin, high + margin
    least_step = (high - low) / (_TICKS + 1)
    if all(value == round(value) for value in values):
        least_step = max(least_step, 1)
    power = 10.0 ** math.floor(math.log10(least_step))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least_step)
    return [step * count for count in range(math.floor(low / step), math.ceil(high / step) + 1)]
