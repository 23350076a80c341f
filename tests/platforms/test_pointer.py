"""Handles, play and typing in JupyterLab. A lab's twin, moved from code, says what is right."""

from itertools import product
from math import dist

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks import LAB_NAMES, open_lab
from lrsvm_helpers.controls import Slider
from lrsvm_helpers.live.handles import Turn
from tools import ROOT
from tools.browser import KNOB, drag, jupyter, pull, rerun, spot

expect.set_options(timeout=20_000)
IMPORTS = f"import sys; sys.path.append({str(ROOT)!r})\nfrom benchmarks import open_lab"
SLOW = """
import time
from lrsvm_helpers import Lab
from lrsvm_helpers.controls import log_slider, slider
frames = []
def draw(w, C, step):
    frames.append(step)
    time.sleep(60 if w == 2 else 0.3 * (step < 100))
    return f"w {w} C {C} step {step} frames {len(frames)}."
Lab(lambda fig: draw, "A slow lab.", w=slider("w", -2, 2, -1, 0.1),
    C=log_slider("C", 0.01, 1000, 1), step=slider("step", 0, 100, 100, 1, play=True))
"""


@pytest.fixture(scope="module")
def server():
    with jupyter() as started:
        started.write("pointer.ipynb", IMPORTS)
        yield started


@pytest.fixture(scope="class")
def page(server, request):
    with server.run_all("pointer.ipynb", width=request.cls.width) as opened:
        opened.set_viewport_size({"width": request.cls.width, "height": 1700})
        yield opened


def shares(ax, at):
    """Where a point of these axes lies on the picture, from its top left corner."""
    across, up = (ax.transData - ax.figure.transFigure).transform(at)
    return float(across), float(1 - up)


def shown(page, name):
    """The lab on the page, and its twin."""
    rerun(page, f"open_lab({name!r})")
    twin = open_lab(name)
    twin.resize(narrow=page.viewport_size["width"] < 500)
    agree(page, twin)
    return twin


def agree(page, twin):
    sliders = {name: c for name, c in twin.controls.items() if isinstance(c, Slider)}
    for k, (name, control) in enumerate(sliders.items()):
        value, row = twin.values[name], page.locator(".lrsvm-slider").nth(k)
        expect(row.locator("input")).to_have_value(control.text(value))
        expect(row.locator(KNOB)).to_have_attribute("aria-valuenow", f"{control.nearest(value)}.0")
    words = "".join(f"{label} {figure}" for label, figure in twin.figures.items())
    expect(page.locator(".lrsvm-readout")).to_have_text(words + twin.frame.words.text)
    page.wait_for_function(
        "svg => { const wanted = document.createElement('div'); wanted.innerHTML = svg;"
        "return wanted.innerHTML === document.querySelector('.lrsvm-glass').shadowRoot.innerHTML }",
        arg=twin.frame.moving.decode(),
    )
    # The backdrop gives the picture its shape, and loads by itself.
    page.wait_for_function(
        "shape => { const box = document.querySelector('.lrsvm-picture img');"
        "return box.complete && Math.abs(box.clientHeight - shape * box.clientWidth) < 3 }",
        arg=twin.figure.get_figheight() / twin.figure.get_figwidth(),
    )


def on_page(page, ax, at):
    return spot(page.locator(".lrsvm-picture img").first, *shares(ax, at))


def somewhere_else(twin, index):
    """A place to which this handle can be dragged, and where it will then rest."""
    start, held = twin.values, twin.handles[index]
    for corner in product([0.62, 0.3, 0.45, 0.85, 0.15, 0], repeat=2):
        twin.drag(held, *(held.axes.transAxes - held.axes.transData).transform(corner))
        at = twin.handles[index].at
        twin.set(**start)
        inside = held.axes.bbox.contains(*held.axes.transData.transform(at))
        if inside and dist(shares(held.axes, at), shares(held.axes, held.at)) > 0.04:
            return at
    pytest.fail(f"Handle {index} cannot be dragged anywhere.")


class Dragging:
    @pytest.mark.parametrize("name", [n for n in LAB_NAMES if not n.startswith("playground_")])
    def test_a_lab_fits_and_each_handle_sets_what_code_would(self, page, name):
        twin = shown(page, name)
        lab = page.locator(".lrsvm-lab")
        assert lab.evaluate("lab => lab.scrollWidth <= lab.clientWidth + 1")
        assert all(t.bounding_box()["width"] > 110 for t in lab.locator(".noUi-base").all())
        expect(lab.locator(".lrsvm-handle")).to_have_count(len(twin.handles))
        for index in range(min(len(twin.handles), 3)):
            grip, ax = lab.locator(".lrsvm-handle").nth(index), twin.handles[index].axes
            at = somewhere_else(twin, index)
            pull(page, spot(grip), on_page(page, ax, at), moves=3, touch=self.touch)
            twin.drag(index, *at)
            agree(page, twin)
            page.wait_for_function(
                "([grip, [x, y]]) => { const box = grip.getBoundingClientRect();"
                "return Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y) < 1.5 }",
                arg=[grip.element_handle(), on_page(page, ax, twin.handles[index].at)],
            )
        for index, area in enumerate(twin.areas):
            if isinstance(area, Turn):
                steps, surface = twin.controls[area.x].steps, lab.locator(".lrsvm-area").nth(index)
                goal = steps[len(steps) // (4 if twin.values[area.x] > np.median(steps) else -4)]
                share = (goal - twin.values[area.x]) / (steps[-1] - steps[0])
                ends = [spot(surface, 0.5 + side * share / 2, 0.06) for side in (-1, 1)]
                pull(page, *ends, moves=3, touch=self.touch)
                twin.set(**{area.x: goal})
                agree(page, twin)

    def test_a_tap_adds_a_point_and_deletes_one(self, page):
        twin = shown(page, "playground")
        ax, rows = twin.areas[0].axes, twin.values["rows"]
        tap = page.touchscreen.tap if self.touch else page.mouse.click
        page.get_by_role("button", name="class 1").click()
        tap(*on_page(page, ax, (-1, 1.5)))
        expect(page.locator(".lrsvm-handle")).to_have_count(len(rows) + 1)
        added = spot(page.locator(".lrsvm-handle").last)
        assert added == pytest.approx(on_page(page, ax, (-1, 1.5)), abs=2)
        page.get_by_role("button", name="delete", exact=True).click()
        tap(*added)
        expect(page.locator(".lrsvm-handle")).to_have_count(len(rows))
        agree(page, twin)


class TestMouseOnALargeScreen(Dragging):
    width, touch = 1400, False


class TestTouchOnAPhone(Dragging):
    width, touch = 360, True


class TestControls:
    width = 1100

    @pytest.fixture
    def readout(self, page):
        rerun(page, SLOW)
        expect(page.locator(".lrsvm-pointer")).to_be_attached()
        return page.locator(".lrsvm-readout")

    def test_the_arrow_keys_work_after_a_click_on_the_track(self, page, readout):
        page.mouse.click(*spot(page.locator(".noUi-base").first, 0.75))
        expect(readout).to_contain_text("w 1.0 ")
        page.keyboard.press("ArrowLeft")
        expect(readout).to_contain_text("w 0.9 ")

    def test_quick_keys_all_count_and_the_knob_follows(self, page, readout):
        knob = page.locator(KNOB).first
        knob.focus()
        for key in ["Home", "ArrowLeft", *["ArrowRight"] * 7, "PageUp", "ArrowDown"]:
            page.keyboard.press(key)
        expect(readout).to_contain_text("w -1.0 ")  # as it began, so go one further
        page.keyboard.press("ArrowUp")
        expect(readout).to_contain_text("w -0.9 ")
        expect(knob).to_have_attribute("aria-valuenow", "11.0")

    def test_typing_replaces_the_number_and_is_kept(self, page, readout):
        w, C, _ = page.locator(".lrsvm-number input").all()
        for typed in ("4", "44", "1000"):
            C.click()
            page.keyboard.type(f"{typed}\n")
            expect(readout).to_contain_text(f"C {typed}.0 ")
            expect(C).to_have_value(typed)
        w.click()
        for key in ("End", "Backspace", "5", "Enter"):
            page.keyboard.press(key)
        expect(readout).to_contain_text("w -1.5 ")

    def test_a_fast_drag_settles_on_its_last_value(self, page, readout):
        drag(page.locator(".widget-slider").nth(1), 1.05, moves=40)
        expect(readout).to_contain_text("C 1000.0 ")

    def test_play_skips_the_frames_that_a_slow_lab_cannot_draw(self, page, readout):
        page.locator(".lrsvm-play button").first.click()
        expect(readout).not_to_contain_text("step 100")
        expect(readout).to_contain_text("step 100")
        assert 3 < int(readout.inner_text().split()[-1].strip(".")) < 70

    def test_reset_ends_play(self, page, readout):
        page.locator(".lrsvm-play button").first.click()
        expect(readout).not_to_contain_text("step 100")
        page.get_by_role("button", name="Reset").click(delay=300)
        expect(page.locator(".lrsvm-play .fa-play")).to_be_visible()
        expect(readout).to_contain_text("step 100")

    def test_the_page_hears_that_python_is_busy_only_if_that_lasts(self, page, readout):
        page.evaluate(
            "jupyterapp.shell.currentWidget.sessionContext.statusChanged"
            ".connect((_, status) => (window.heard ??= []).push(status))"
        )
        page.locator(KNOB).first.press("ArrowRight")
        expect(readout).to_contain_text("w -0.9 ")
        page.wait_for_timeout(400)
        assert page.evaluate("window.heard") is None
        page.locator(KNOB).last.press("Home")  # this frame takes its time
        page.wait_for_function("String(window.heard) === 'busy,idle'")

    def test_a_second_view_opens_on_the_latest_frame_and_follows(self, page, readout):
        page.locator(KNOB).first.press("ArrowRight")
        expect(readout).to_contain_text("w -0.9 ")
        page.evaluate("void jupyterapp.commands.execute('notebook:create-output-view')")
        expect(readout).to_have_count(2)
        expect(readout.last).to_contain_text("w -0.9 ")
        expect(page.locator(".lrsvm-pointer")).to_have_count(2)
        page.locator(".lrsvm-lab").last.locator(KNOB).first.press("ArrowRight")
        expect(readout.first).to_contain_text("w -0.8 ")
        page.locator(".lm-TabBar-tab", has_text="Output View").locator(
            ".lm-TabBar-tabCloseIcon"
        ).click()

    def test_the_stop_button_leaves_words(self, page, readout):
        page.locator(KNOB).first.press("End")
        page.wait_for_timeout(1500)
        page.evaluate("jupyterapp.commands.execute('notebook:interrupt-kernel')")
        expect(readout).to_contain_text("You stopped this lab")

    def test_after_a_restart_labs_and_questions_say_what_to_do(self, page):
        ask = "from lrsvm_helpers.exercises import Question\nQuestion('?', {'a': ''}, 'A').ask()"
        rerun(page, ask + SLOW)
        notices = page.get_by_text("choose Run All Cells").filter(visible=True)
        expect(page.locator(".lrsvm-readout")).to_be_visible()
        expect(notices).to_have_count(0)
        page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        expect(notices).to_have_count(2)
        expect(page.locator(".lrsvm-readout")).to_be_hidden()
