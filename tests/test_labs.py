"""What every lab must do. These tests find the labs by themselves."""

import itertools
import random
import re
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pytest
from lab_helpers import NAMES, look, opened
from matplotlib.backends.backend_agg import RendererAgg
from PIL import Image

from lrsvm_helpers import datasets
from lrsvm_helpers.controls import Slider


def ends(control):
    steps = control.steps
    return [steps[0], steps[-1]] if len(steps) > 4 else steps


def frame(lab, **values):
    readout = look(lab, **values)
    assert not re.search(r"\de[-+]\d|\d{12}", readout), (values, readout)
    assert len(lab.frame.moving) < 38_000, values
    return lab.frame.backdrop, lab.frame.moving, readout


@pytest.fixture(scope="module", params=NAMES)
def shared(request):
    lab = opened(request.param)
    yield lab
    lab.close()


@pytest.fixture
def lab(shared):
    shared.narrow = False
    shared.reset()
    return shared


def test_a_description_holds_when_the_panels_are_stacked(lab):
    assert not re.search(r"(?i)\b(left|right):|on the (left|right)", lab.description)


def test_every_control_works_alone(lab):
    start, chance = frame(lab), random.Random(0)
    for name, control in lab.controls.items():
        assert control.label
        assert control.value in control.steps, f"{name} starts off its steps"
        seen = {frame(lab, **{name: value}) for value in ends(control)}
        if isinstance(control, Slider):
            for value in chance.sample(control.steps, min(10, len(control.steps))):
                seen.add(frame(lab, **{name: value}))
            frame(lab, **{name: chance.uniform(*control.steps[:2])})  # as if typed
        assert len(seen) > 1, f"{name} changes nothing"
        lab.reset()
        assert frame(lab) == start


def test_the_corners_draw(lab):
    corners = list(itertools.product(*map(ends, lab.controls.values())))
    for index in sorted(random.Random(0).sample(range(len(corners)), min(24, len(corners)))):
        _, svg, _ = frame(lab, **dict(zip(lab.controls, corners[index], strict=True)))
        ElementTree.fromstring(svg)


def test_a_handle_is_where_its_values_put_it(lab):
    start = lab.values
    for index in range(min(4, len(lab.handles))):
        ax, at = lab.handles[index].axes, lab.handles[index].at
        if lab.handles[index].kind != "point":  # a drag rounds a point's place
            lab.drag(index, *at)
            assert lab.values == start, "to(x, y) is not the inverse of the handle's place"
        reached = set()
        for corner in [(0, 0), (0, 1), (1, 0), (1, 1), (0.4, 0.6)]:
            lab.drag(index, *(ax.transAxes - ax.transData).transform(corner))
            reached.add(frame(lab))
            lab.reset()
        assert len(reached) > 1, "dragging changes nothing"


def test_on_a_narrow_screen_it_says_the_same_and_nothing_is_cut_off(lab):
    wide = lab.readout
    lab.resize(narrow=True)
    assert look(lab) == wide
    figure = lab.figure
    titles = [t for ax in figure.axes for t in (ax.title, ax._left_title, ax.xaxis.label)]
    for words in [*figure.legends, *(t for t in titles if t.get_text())]:
        box = words.get_window_extent(RendererAgg(1, 1, figure.dpi))
        assert box.x0 > -3 and box.x1 < figure.bbox.x1 + 3, words
    edges = np.asarray(Image.open(BytesIO(lab.frame.backdrop)))[:, [0, -1]]
    assert edges.min() == 255, "something runs off the side"
    assert max(ax.get_position(original=True).width for ax in figure.axes) > 0.5, "stack the panels"


@pytest.mark.parametrize("name", ["morph", "penguin_street", "logistic_meets_svm"])
def test_a_phone_gets_the_same_fit_to_the_gentoos_with_the_axes_swapped(name):
    lab, X = opened(name), datasets.penguins("Gentoo").X
    moved, control = next(iter(lab.controls.items()))

    def seen(narrow, value):
        lab.resize(narrow)
        said, ax = look(lab, **{moved: value}), lab.figure.axes[-1]
        (line,) = (a for a in ax.lines if a in lab.artists and a.get_linestyle() == "-")
        start, end = line.get_xydata()[:, :: -1 if narrow else 1]
        across = (end - start)[::-1] * [1, -1] / np.hypot(*(end - start))
        return said, np.abs((X - start) @ across), ax

    for value in control.steps[::6]:
        (said, away, _), (same, narrow_away, ax) = seen(False, value), seen(True, value)
        assert same == said
        assert narrow_away == pytest.approx(away, abs=1e-4)
    assert (ax.get_ylabel(), ax.get_aspect()) == ("bill length (mm)", 1)
    assert ax.bbox.height / lab.figure.dpi > 4


def test_on_a_phone_the_first_labs_handles_start_clear_of_the_birds():
    lab = opened("fit_by_hand")
    lab.resize(narrow=True)
    assert len(lab.handles) == 2
    for held in lab.handles:
        birds, place = map(held.axes.transData.transform, (datasets.penguins().X, held.at))
        assert np.hypot(*(birds - place).T).min() > 13  # in points; a halo's radius is 10
