"""Labs in JupyterLab and Chromium: `python -m benchmarks.sliders [LAB ...]`, about seven minutes.

A move is timed from a key press on a slider until the new picture is painted. Frames are
counted while the mouse sweeps a slider or a handle to and fro, sixty times a second.
With --stock, the server runs without the settings in .jupyter/.
"""

import random
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any, NamedTuple

from playwright.sync_api import Locator, Page

from tools import ROOT
from tools.browser import KNOB, Jupyter, Spot, jupyter, pull, rerun, spot

from . import LAB_NAMES, row

KEY_LABS = ["learning_rate", "cost_tradeoff", "outlier"]
SWEEP = 0.6  # seconds
KERNEL = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"


class Move(NamedTuple):
    milliseconds: float
    kilobytes: float


@contextmanager
def workspace(server: Jupyter, density: int = 1) -> Iterator[Page]:
    """A notebook with one cell, in a fresh kernel."""
    imports = f"import sys; sys.path.append({str(ROOT)!r})\nfrom benchmarks import open_lab, rivals"
    server.write("timed.ipynb", imports)
    with server.run_all("timed.ipynb", density) as page:
        page.add_script_tag(path=Path(__file__).with_name("watch.js"), type="module")
        page.wait_for_function("'settled' in window")
        yield page


def settled(page: Page) -> Any:
    return page.evaluate("settled()")


def sliders_of(page: Page, code: str) -> list[Locator]:
    """Put this code in the cell and run it."""
    rerun(page, code)
    page.locator(".jp-OutputArea :is(img, canvas, .noUi-handle)").first.wait_for()
    time.sleep(0.2)
    settled(page)
    return page.locator(".widget-slider").all()


def presses(page: Page, rounds: int) -> list[Any]:
    """The page's log of each key: near the opening value, and at both ends."""
    logs = []
    for key in ("ArrowLeft", "End", "Home", "PageUp") * rounds:
        time.sleep(random.uniform(0, 1 / 60))  # at any moment between two of the screen's frames
        page.keyboard.down(key)
        time.sleep(0.04)  # to ask for the log would take a core from the answer
        logs.append(settled(page))
    return logs


def move(slider: Locator, rounds: int = 3) -> Move:
    """The median time and the most bytes."""
    slider.locator(KNOB).focus()
    settled(slider.page)
    logs = presses(slider.page, rounds)
    # A frozen fit sends no picture, and to count that would flatter the lab.
    logs = [log for log in logs if log["painted"]]
    logs = [log for log in logs if log["pictures"]] or logs
    times = [log["painted"][-1] - log["pressed"] for log in logs]
    return Move(median(times), max(log["bytes"] for log in logs) / 1000)


def frame_rate(page: Page, start: Spot, one: Spot, other: Spot, stops: int = 10) -> float:
    """Frames a second, while what is at `start` is swept between two places."""
    strides = min(stops, 10) - 1  # a move that stays on one step would have nothing to show
    shares = cycle([*range(strides), *range(strides, 0, -1)])
    page.mouse.move(*start)
    page.mouse.down()
    began = time.perf_counter()
    while time.perf_counter() < began + SWEEP:  # each move waits for the page's next frame
        share = next(shares) / strides
        page.mouse.move(*(a + share * (b - a) for a, b in zip(one, other, strict=True)))
    page.mouse.up()
    log = settled(page)
    shown = [moment for moment in log["painted"] if moment <= log["released"]]
    return 1000 * (len(shown) - 1) / (log["released"] - shown[0]) if shown else 0


def slider_rate(slider: Locator) -> float:
    track, knob = slider.locator(".noUi-base"), slider.locator(KNOB)
    stops = 1 + int(float(knob.get_attribute("aria-valuemax") or 0))
    return frame_rate(slider.page, spot(knob), spot(track, 0), spot(track, 1), stops)


def handle_rate(handle: Locator) -> float:
    """Between the places that it reaches when pulled each way, in five stops: some have no more."""
    page, (x, y), ends = handle.page, spot(handle), []
    for sign in (-1, 1):
        pull(page, spot(handle), (x + 150 * sign, y - 200 * sign))
        settled(page)
        ends.append(spot(handle))
    return frame_rate(page, ends[1], ends[1], ends[0], stops=5)


def handle_rates(page: Page, afresh: Callable[[], object]) -> Iterator[tuple[str, float]]:
    """For the first two handles, and for a surface that turns."""
    for handle in page.locator(".lrsvm-handle").all()[:2]:
        afresh()
        yield f"handle ({handle.get_attribute('data-kind')})", handle_rate(handle)
    for area in page.locator('.lrsvm-area[data-kind="turn"]').all():
        afresh()
        x, y = spot(area)
        yield "turning", frame_rate(page, (x, y), (x - 60, y + 40), (x + 60, y - 40))


def against_interact(page: Page, names: list[str]) -> None:
    (slider,) = sliders_of(page, "rivals.floor()")
    print(f"A slider that only sets a label: {move(slider).milliseconds:.0f} ms,", end=" ")
    print(f"{slider_rate(slider):.0f} frames a second\n")
    row("lab", "control", "frames a second", "a move, ms", "with interact", "ratio", "KB")
    pairs: list[tuple[float, float]] = []
    rates: dict[str, list[float]] = {"sliders": [], "handles": []}

    def afresh() -> None:
        page.evaluate(f"void {KERNEL}.requestExecute({{code: 'lab.set(**start)', silent: true}})")
        time.sleep(0.05)
        settled(page)

    for name in names:
        sliders = sliders_of(page, f"lab = open_lab({name!r})\nstart = lab.values\nlab")
        labels = [slider.locator(".widget-label").inner_text() for slider in sliders]
        ours = [move(slider) for slider in sliders]
        swept = []
        for slider in sliders:
            afresh()
            swept.append(slider_rate(slider))
        for kind, rate in handle_rates(page, afresh):
            rates["handles"].append(rate)
            row(name, kind, f"{rate:.0f}", "", "", "", "")
        rivals = sliders_of(page, f"rivals.with_interact({name!r})") if sliders else []
        for label, rate, (a, sent), rival in zip(labels, swept, ours, rivals, strict=True):
            b, theirs = move(rival, rounds=1)
            pairs.append((a, b))
            rates["sliders"].append(rate)
            sizes = f"{sent:.0f} / {theirs:.0f}"
            row(name, label, f"{rate:.0f}", f"{a:.0f}", f"{b:.0f}", f"{b / a:.1f}x", sizes)
    _summarise(pairs, rates)


def _summarise(pairs: list[tuple[float, float]], rates: dict[str, list[float]]) -> None:
    if ratios := [b / a for a, b in pairs]:
        ours, theirs = map(median, zip(*pairs, strict=True))
        print(
            f"\nA move: median {ours:.0f} ms against {theirs:.0f}; geometric mean "
            f"{geometric_mean(ratios):.1f}x, least {min(ratios):.1f}x, "
            f"under 5x: {sum(r < 5 for r in ratios)} of {len(ratios)}"
        )
    for kind, found in rates.items():
        if found:
            print(
                f"Frames a second, {kind}: median {median(found):.0f}, least {min(found):.0f}, "
                f"under 25: {sum(rate < 25 for rate in found)} of {len(found)}"
            )


def against_ipympl(page: Page, names: list[str], density: int) -> None:
    for name in names:
        cells = []
        for code in (f"open_lab({name!r})", f"%matplotlib widget\nrivals.with_ipympl({name!r})"):
            slider = sliders_of(page, code)[0]
            cells += [f"{move(slider).milliseconds:.0f}", f"{slider_rate(slider):.0f}"]
        row(name, f"{density}x", *cells)


def main(names: list[str], stock: bool) -> None:
    with jupyter(stock=stock) as server:
        with workspace(server) as page:
            against_interact(page, names)
        if key_labs := [name for name in KEY_LABS if name in names]:
            print()
            row("lab", "density", "a move, ms", "frames a second", "ipympl, ms", "its frames")
            for density in (1, 2):
                with workspace(server, density) as page:
                    against_ipympl(page, key_labs, density)


if __name__ == "__main__":
    chosen = [word for word in sys.argv[1:] if word != "--stock"]
    main(chosen or LAB_NAMES, "--stock" in sys.argv)
