"""The lab engine, used as a teacher would use it."""

import sys
from base64 import b64decode
from io import BytesIO
from types import SimpleNamespace
from xml.etree import ElementTree

import ipywidgets as widgets
import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from lrsvm_helpers import Lab, plots
from lrsvm_helpers.controls import log_slider, menu, slider, switch
from lrsvm_helpers.live import Readout, page, picture

AWKWARD = '<b style="x" d="1.23456">$5 & 肿瘤$</b>'


def make(backdrops):
    def setup(fig, wide):
        backdrops.append(wide)
        ax = fig.subplots()
        ax.set(xlim=(0, 10 if wide else 5), ylim=(0, 5))

        def draw(a):
            ax.plot([0, 1], [0, a])
            ax.scatter([1], [a])
            ax.bar([2], [a])
            ax.text(1, 1, AWKWARD, parse_math=False)
            if a == 3:
                raise ValueError("<i>three</i>")
            if a == 7:
                raise KeyboardInterrupt
            return Readout({AWKWARD: AWKWARD}, f"{AWKWARD} {a}")

        return draw

    return Lab(setup, "A test.", a=slider("a", 0, 9, 1, 1, play=True), wide=switch("wide"))


def test_only_a_setting_redraws_the_backdrop_and_only_once():
    backdrops = []
    lab = make(backdrops)
    first = lab.frame.backdrop, lab.frame.moving
    for a, wide in [(2, False), (9, True), (4, False), (5, True)]:
        lab.set(a=a, wide=wide)
        assert lab.frame.moving != first[1]
    lab.view.reset.click()
    assert backdrops == [False, True]
    assert (lab.frame.backdrop, lab.frame.moving) == first


def test_an_error_shows_as_text_and_the_lab_recovers():
    lab = make([])
    first = lab.frame.moving
    lab.set(a=3)
    assert "&lt;i&gt;three&lt;/i&gt;" in lab.view.readout.value
    lab.set(a=1)
    assert (lab.error, lab.frame.moving) == (None, first)


def test_the_stop_button_leaves_words_and_no_old_numbers():
    lab = make([])
    lab.view.inputs["a"].widget.children[0].value = 7
    assert "You stopped this lab" in lab.view.readout.value
    assert (lab.figures, lab.artists) == ({}, [])
    assert b"path" not in bytes(lab.view.moving.value)


def test_text_stays_text():
    lab = make([])
    assert "<b " not in lab.view.readout.value
    assert AWKWARD in "".join(ElementTree.fromstring(bytes(lab.frame.moving)).itertext())


def test_the_still_holds_the_moving_artists_and_leaves_the_lab_as_it_was():
    lab = make([])
    frame = lab.frame.moving
    backdrop, still = (Image.open(BytesIO(png)) for png in (lab.frame.backdrop, lab.still()))
    same_area = np.asarray(still.convert("RGB"), int)[: backdrop.height]
    assert 0.01 < np.mean(np.abs(same_area - np.asarray(backdrop)) > 60) < 0.2
    lab.reset()
    assert lab.frame.moving == frame


def test_closing_releases_every_widget(monkeypatch):
    made = []
    monkeypatch.setattr(widgets.Widget, "_widget_construction_callback", made.append)
    lab = make([])
    assert lab.widget
    lab.close()
    assert len(made) > 10
    assert [widget for widget in made if widget.comm is not None] == []


def shown_picture(monkeypatch, setup):
    """The bundle that picture() displays, and the widgets that it makes."""
    bundles, made = [], []
    monkeypatch.setattr(page, "display", lambda bundle, **_: bundles.append(bundle))
    monkeypatch.setattr(widgets.Widget, "_widget_construction_callback", made.append)
    picture(setup, AWKWARD)
    return bundles[0], made


def two_panels(fig):
    plots.panels(fig, 1, 1)


@pytest.mark.skipif(widgets.__version__.startswith("7."), reason="no pointer layer there")
def test_a_picture_is_saved_wide_and_stacks_on_a_narrow_screen(monkeypatch):
    bundle, made = shown_picture(monkeypatch, two_panels)
    (root,) = (w for w in made if w.model_id == bundle[page.WIDGET_VIEW]["model_id"])
    backdrop, pointer, _ = root.children[0].children
    pointer._handle_custom_msg({"narrow": True}, [])
    saved, live = (Image.open(BytesIO(p)) for p in (b64decode(bundle["image/png"]), backdrop.value))
    assert saved.width > 2 * saved.height and live.height > live.width
    assert "&lt;b style" in root.children[1].value


def test_on_colab_a_picture_is_only_its_still(monkeypatch):
    monkeypatch.setitem(sys.modules, "google.colab", SimpleNamespace())
    bundle, made = shown_picture(monkeypatch, two_panels)
    assert (set(bundle), made) == ({"image/png", "text/plain"}, [])


def test_an_error_in_a_picture_stops_the_cell(monkeypatch):
    with pytest.raises(ZeroDivisionError):
        shown_picture(monkeypatch, lambda fig: 1 / 0)


def test_a_stills_caption_keeps_each_figure_beside_its_label(monkeypatch):
    figures, written = {"street width": "3.60 mm", "support vectors": "17"}, []
    lab = Lab(lambda fig: lambda: Readout(figures), "A test.")
    monkeypatch.setattr(Figure, "text", lambda _, x, y, text, **__: written.append(text))
    for narrow, between in [(False, "     "), (True, "\n")]:
        lab.resize(narrow)
        lab.still()
        assert written[-2] == f"street width: 3.60 mm{between}support vectors: 17"


def test_global_settings_are_left_alone():
    before = repr(dict.items(matplotlib.rcParams))
    make([]).still()
    assert repr(dict.items(matplotlib.rcParams)) == before


def echo(**controls):
    """A lab that keeps the values of every frame in `frames`."""
    frames = []
    lab = Lab(lambda fig: lambda **values: frames.append(values), "A test.", **controls)
    lab.frames = frames
    return lab


def test_an_authors_own_widget_is_a_control():
    word, amount = widgets.Text("a"), widgets.FloatSlider(1, max=5)
    lab = echo(word=word, amount=amount)
    assert {word, amount} <= set(lab.widget.children)
    word.value = "b"
    lab.set(word="c", amount=9)
    assert (word.value, amount.value) == ("c", 5)
    lab.reset()
    assert [tuple(f.values()) for f in lab.frames] == [("a", 1), ("b", 1), ("c", 5), ("a", 1)]


@pytest.mark.parametrize(
    ("typed", "value", "shown"),
    [("4", 4, "4"), ("4.37", 4.37, "4.37"), ("1e3", 1000, "1000"), ("5,000", 1000, "1000")]
    + [("−3", 1e-5, "0.00001"), (" 1/4 ", 0.25, "0.25"), ("0,5", 0.5, "0.5")],
)
def test_a_typed_number_is_kept_as_typed(typed, value, shown):
    lab = echo(C=log_slider("C", 1e-5, 1000, 1))
    track, box = lab.view.inputs["C"].widget.children
    box.value = typed
    assert (lab.frames[1:], box.value) == ([{"C": value}], shown)
    assert lab.controls["C"].steps[track.value] == pytest.approx(value, rel=0.15)


@pytest.mark.parametrize("typed", ["", "nan", "<b>4", "1/0"])
def test_what_is_not_a_number_is_refused_in_words(typed):
    lab = echo(w=slider("w", -2, 2, -1, 0.1))
    _, box = lab.view.inputs["w"].widget.children
    box.value = typed
    assert (lab.values, box.value) == ({"w": -1}, "−1.0")
    assert "is not a number" in lab.view.readout.value
    assert "<b>" not in lab.view.readout.value


def test_widgets_and_code_move_the_same_values_with_one_frame_each():
    lab = echo(n=slider("n", 2, 10, 4, 2), on=switch("on"), pick=menu("pick", {"a": 1, "b": 2}))
    row, tick, choice = (shown.widget for shown in lab.view.inputs.values())
    row.children[0].value, tick.value, choice.value = 4, True, "b"
    assert lab.values == {"n": 10, "on": True, "pick": 2}
    lab.set(n=2, on=False, pick=1)
    assert (row.children[0].value, tick.value, choice.value) == (0, False, "a")
    assert len(lab.frames) == 5


@pytest.mark.parametrize(("high", "seconds"), [(4, 2.4), (100, 6)])
def test_play_runs_its_slider_to_the_last_step_at_a_pace_to_follow(high, seconds):
    lab = echo(n=slider("n", 0, high, 2, 1, play=True))
    track, _, play = lab.view.inputs["n"].widget.children
    assert (play.min, play.value, play.step) == (0, 2, 1)  # the stop button returns to min
    assert play.interval * high == 1000 * seconds
    play.value = play.max
    assert (lab.values, track.value) == ({"n": high}, high)
    track.value = 1
    assert (lab.values, play.value) == ({"n": 1}, 1)


def test_reset_pauses_play():
    lab = echo(n=slider("n", 0, 9, 2, 1, play=True))
    track, _, play = lab.view.inputs["n"].widget.children
    playing = "playing" if play.has_trait("playing") else "_playing"  # ipywidgets 8 or 7
    setattr(play, playing, True)
    track.value = 5
    lab.view.reset.click()
    assert (getattr(play, playing), lab.values) == (False, {"n": 2})


@pytest.mark.parametrize("bad", [{"m": 1}, {"pick": 3}, {"on": "yes"}, {"n": float("nan")}])
def test_a_bad_value_is_refused_and_nothing_moves(bad):
    lab = echo(n=slider("n", 2, 10, 4, 2), on=switch("on"), pick=menu("pick", {"a": 1, "b": 2}))
    with pytest.raises(ValueError, match=next(iter(bad))):
        lab.set(**{"n": 8} | bad)
    assert lab.values == {"n": 4, "on": False, "pick": 1}


def test_on_colab_only_core_widgets_are_made(monkeypatch):
    made = []
    monkeypatch.setattr(widgets.Widget, "_widget_construction_callback", made.append)
    monkeypatch.setitem(sys.modules, "google.colab", SimpleNamespace())
    assert make([]).widget
    assert {widget._model_module.split("/")[0] for widget in made} == {"@jupyter-widgets"}


@pytest.mark.parametrize("named", [lambda c: {"cellId": c}, lambda c: {"colab": {"cell_id": c}}])
def test_a_cell_that_runs_again_closes_its_own_widgets_and_not_its_twins(named, monkeypatch):
    closed = []
    monkeypatch.setattr(page, "_made_by_cell", {})
    for run, (cell, code) in enumerate([("a", "lab"), ("b", "lab"), ("a", "edited")]):
        request = {"content": {"code": code}, "metadata": named(cell), "header": {"msg_id": run}}
        monkeypatch.setattr(page, "shell", lambda r=request: SimpleNamespace(parent_header=r))
        page.close_on_rerun(lambda run=run: closed.append(run))
        assert closed == [0] * (run == 2)


@pytest.mark.parametrize("beta", [(1, 0, -2), (0, -3, 6), (1, 2, -5), (1e-9, 0, -2e-9)])
def test_a_boundary_is_where_the_score_is_zero_and_crosses_the_frame(beta):
    ax = Figure().subplots()
    ax.set(xlim=(0, 4), ylim=(0, 4))
    plots.boundary(ax, np.array(beta))
    ends = ax.lines[0].get_xydata()
    assert (ends @ beta[:2] + beta[2]) / np.hypot(*beta[:2]) == pytest.approx([0, 0], abs=1e-9)
    assert np.all(np.abs(ends - 2).max(axis=1) > 2)


@pytest.mark.parametrize(
    ("b", "tinted"), [(1, [False, True]), (0, [False, True]), (-1, [True, False])]
)
def test_with_no_weights_the_whole_frame_is_one_class(b, tinted):
    ax = Figure().subplots()
    plots.sides(ax, np.array([0, 0, b]))
    assert [patch.get_path().contains_point((0.4, 0.6)) for patch in ax.patches] == tinted
