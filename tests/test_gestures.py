"""What the page's pointer events mean. Every axes here has a known place on the picture."""

import ipywidgets
import numpy as np
import pytest

from lrsvm_helpers import Lab
from lrsvm_helpers.controls import MOST_POINTS, log_slider, points, slider
from lrsvm_helpers.live import editable, handle, turn
from lrsvm_helpers.live.gestures import Gestures


def opened(offer, axes=None, **controls):
    """Axes from (-2, -2) to (2, 2) fill the picture's top right quarter."""

    def setup(fig):
        fig.set_layout_engine("none")
        ax = fig.add_axes((0.5, 0.5, 0.5, 0.5))
        ax.set(**{"xlim": (-2, 2), "ylim": (-2, 2)} | (axes or {}))
        return lambda **values: offer(ax, **values)

    lab = Lab(setup, "A test.", **controls)
    return lab, Gestures(lab)


@pytest.mark.parametrize("narrow", [False, True])
def test_a_handle_follows_the_pointer_in_steps_and_stays_in_its_axes(narrow):
    lab, page = opened(
        lambda ax, a, b: handle(ax, (a, b), x="a", y="b"),
        a=slider("a", -9, 9, 0, 0.5),
        b=slider("b", -1, 1, 1, 0.5),
    )
    page.receive({"narrow": narrow})
    assert page.targets()["handles"] == [[0.75, 0.125, "free"]]
    page.receive({"handle": 0, "from": [0.75, 0.125], "to": [0.63, 0.31]})
    assert lab.values == {"a": -1, "b": -0.5}
    page.receive({"to": [3, 3]})
    assert lab.values == {"a": 2, "b": -1}
    lab.set(a=-9)
    assert page.targets()["handles"] == [[0.5, 0.375, "free"]]


def test_a_handle_on_a_log_axis():
    lab, page = opened(
        lambda ax, C: handle(ax, (C, 0), x="C"),
        {"xscale": "log", "xlim": (0.01, 100)},
        C=log_slider("C", 0.01, 100, 10),
    )
    assert page.targets()["handles"] == [[0.875, 0.25, "across"]]
    page.receive({"handle": 0, "to": [0.75 + np.log10(4) / 8, 0]})
    assert lab.values == {"C": 4}


def test_a_handle_whose_place_is_computed():
    lab, page = opened(
        lambda ax, r: handle(ax, (0.6 * r, 0.8 * r), to=lambda x, y: {"r": np.hypot(x, y)}),
        r=slider("r", 0, 3, 1, 0.1),
    )
    page.receive({"handle": 0, "to": [1, 0.25]})
    assert lab.values == {"r": 2}


def test_a_turn_counts_from_where_it_began():
    lab, page = opened(
        lambda ax, **_: turn(ax, x="spin", y="tilt"),
        spin=slider("spin", 0, 200, 20, 1),
        tilt=slider("tilt", 0, 80, 40, 1),
    )
    assert page.targets()["areas"] == [[0.5, 0, 0.5, 0.5, "turn"]]
    page.receive({"area": 0, "from": [0.6, 0.3], "to": [0.7, 0.3]})
    page.receive({"to": [0.85, 0.175]})
    assert lab.values == {"spin": 120, "tilt": 20}


def playground():
    starts = {"two": ([[0, 0], [1, 1]], [0, 1]), "none": ([], [])}
    return opened(lambda ax, rows: editable(ax, "rows"), rows=points("", starts, (-2, 2), (-2, 2)))


def test_points_are_added_dragged_and_deleted():
    lab, page = playground()
    page.tool = 1
    page.receive({"tap": [0.625, 0.375]})
    page.receive({"tap": [0.1, 0.9]})  # outside the axes
    page.receive({"handle": 1, "to": [0.9, -1]})
    assert lab.values["rows"] == ((0, 0, 0), (1.2, 2, 1), (-1, -1, 1))
    page.tool = None
    page.receive({"tap": [0.76, 0.25]})
    with pytest.raises(ValueError, match="no point there"):
        page.receive({"tap": [0.76, 0.25]})
    page.receive({"handle": 2, "to": [0.5, 0.5]})  # a handle that has gone
    X, y = lab.points()
    assert (X.tolist(), y.tolist()) == ([[1.2, 2], [-1, -1]], [1, 1])


def test_points_without_a_pointer_and_a_way_back_to_them():
    lab, _ = playground()
    starts, tool, typed = lab.view.inputs["rows"].widget.children
    x1, x2, button = typed.children
    tool.index, x1.value, x2.value = 1, "−1.5", "0.25"
    button.click()
    mine = ((0, 0, 0), (1, 1, 1), (-1.5, 0.25, 1))
    assert (lab.values["rows"], starts.value) == (mine, "your own points")
    starts.value = "none"
    assert lab.points()[0].shape == (0, 2)
    starts.value = "your own points"
    assert lab.values["rows"] == mine
    x1.value = "7"
    button.click()
    assert "x₁ from -2 to 2" in lab.view.readout.value
    assert lab.values["rows"] == mine


@pytest.mark.skipif(ipywidgets.__version__.startswith("7."), reason="no pointer layer there")
def test_a_full_playground_says_so_and_still_answers_the_page():
    lab, _ = playground()
    lab.set(rows=[(0, 0, 0)] * MOST_POINTS)
    lab.view.pointer._handle_custom_msg({"tap": [0.6, 0.1]}, [])
    assert f"room for {MOST_POINTS} points" in lab.view.pointer.frame["readout"]
    assert lab.view.pointer.frame["targets"]["answered"] == 1


@pytest.mark.parametrize("rows", [[(0, 0)], [(0, 0, 2)], [(np.nan, 0, 1)], "three"])
def test_bad_points_are_refused(rows):
    with pytest.raises(ValueError, match="Give each point|offers two, none"):
        playground()[0].set(rows=rows)
