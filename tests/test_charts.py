import math
import random
from xml.etree import ElementTree

import pytest

from coachwhip.charts import HEIGHT, WIDTH, Chart, draw_charts

SVG = "{http://www.w3.org/2000/svg}"


def drawn(*charts):
    return ElementTree.fromstring(draw_charts(*charts))


def labels(picture):
    return [text.text for text in picture.iter(f"{SVG}text")]


def lines(picture):
    return [
        [tuple(map(float, corner.split(","))) for corner in line.get("points").split()]
        for line in picture.iter(f"{SVG}polyline")
    ]


def test_text_stays_text():
    name = '<b>O\'Neil & "Co"</b>'
    picture = drawn(Chart(name, name, name, {name: [(0, 0)], "bell\a": []}))
    assert labels(picture).count(name) == 4
    assert "bell\ufffd" in labels(picture)


def test_a_point_stands_at_the_ticks_that_name_it():
    picture = drawn(Chart("", "", "", {"line": [(1, 20), (3, 60), (4, 70)]}))
    ticks = {text.text: text for text in picture.iter(f"{SVG}text")}
    x, y = lines(picture)[0][1]
    assert x == float(ticks["3"].get("x"))
    assert y == pytest.approx(float(ticks["60"].get("y")), abs=5)
    assert "1.5" not in ticks


def test_points_of_any_scale_stay_on_the_page_and_in_order():
    chooser = random.Random(1)
    for _ in range(200):
        scale, offset = 10 ** chooser.uniform(-9, 12), chooser.choice([0, -1, 1000])
        values = sorted(scale * (offset + chooser.random()) for _ in range(chooser.randint(1, 5)))
        [line] = lines(drawn(Chart("", "", "", {"line": [(value, value) for value in values]})))
        assert all(0 < x < WIDTH and 0 < y < HEIGHT for x, y in line)
        assert line == sorted(line, key=lambda point: (point[0], -point[1]))


def test_points_that_are_not_finite_are_left_out():
    chart = Chart("", "", "", {"gaps": [(1, math.nan), (2, 5), (3, math.inf)], "empty": []})
    assert [len(line) for line in lines(drawn(chart))] == [1, 0]


def test_charts_stack():
    picture = drawn(Chart("upper", "", "", {}), Chart("lower", "", "", {}))
    assert picture.get("height") == str(2 * HEIGHT)
    assert {"upper", "lower"} <= set(labels(picture))
