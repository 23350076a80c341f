"""The website beside JupyterLite: `python -m benchmarks.site FOLDER [PART ...]`.

FOLDER is a site built with --pyodide, so that every byte passes through the server here. That
compresses and caches as GitHub Pages does. The parts are opening, slow (the same, over a slow
link), weight and moves. Together they take about six minutes.
"""

import gzip
import json
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any, ClassVar

from playwright.sync_api import BrowserContext, Locator, Page, sync_playwright

from tools import NOTEBOOKS
from tools.browser import jupyter, spot
from tools.cells import parse
from tools.site import lite
from tools.site.visit import Handler, launch_options, served

from . import row, sliders

CHAPTER = NOTEBOOKS[0]
LOOPBACK, SLOW = (float("inf"), 0.0), (10e6 / 8, 0.1)  # bytes a second, and seconds of delay
_PACKED = {".bin", ".png", ".whl", ".woff2", ".zip"}
_PIECE = 32_768


@cache
def _body(file: Path) -> bytes:
    return file.read_bytes() if file.suffix in _PACKED else gzip.compress(file.read_bytes(), 6)


class Host(Handler):
    """One link, which all connections share. Each request waits for one round trip."""

    link: ClassVar[tuple[float, float]] = LOOPBACK
    sent: ClassVar[int] = 0
    wire = Lock()

    def do_GET(self) -> None:
        file, (rate, delay) = Path(self.translate_path(self.path)), self.link
        time.sleep(delay)
        if not file.is_file():
            return self.send_error(404)
        body = _body(file)
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(file))
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "max-age=600")
        if file.suffix not in _PACKED:
            self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        for start in range(0, len(body), _PIECE):
            piece = body[start : start + _PIECE]
            with self.wire:
                Host.sent += len(piece)
                time.sleep(len(piece) / rate)
            self.wfile.write(piece)


@contextmanager
def profile() -> Iterator[BrowserContext]:
    """A browser with an empty cache on disk. A private window would keep no large file."""
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        size: Any = {"width": 1100, "height": 1000}
        context = playwright.chromium.launch_persistent_context(
            folder, viewport=size, **launch_options()
        )
        context.set_default_timeout(180_000)
        yield context
        context.close()


def now(page: Page) -> float:
    """Seconds since the reader followed the link."""
    return page.evaluate("performance.now()") / 1000


def visit(page: Page, url: str) -> None:
    page.add_init_script(path=Path(__file__).with_name("page.js"))
    page.goto(url, wait_until="domcontentloaded")


def main_slider(lab: Locator) -> Locator:
    lab.scroll_into_view_if_needed()
    name = json.loads(lab.get_attribute("data-about") or "")["main"]
    return lab.locator(f'[data-name="{name}"] [type=range]')


def move(track: Locator) -> float:
    """Milliseconds from a key to the painted frame, for the keys that sliders.py presses."""
    track.focus()
    logs = sliders.presses(track.page, rounds=3)
    return median(log["painted"][-1] - log["pressed"] for log in logs if log["painted"])


def open_site(page: Page, url: str) -> tuple[float, float, float]:
    """Seconds to the first answer of a slider and to a live lab, and a move's milliseconds."""
    visit(page, f"{url}{CHAPTER.stem}.html")
    lab = page.locator(".lrsvm-lab").first
    (track := main_slider(lab)).press("PageUp")
    answered = sliders.settled(page)["painted"][-1] / 1000
    lab.and_(page.locator("[data-live]")).wait_for()
    sliders.settled(page)
    return answered, now(page), move(track)


def open_lite(page: Page, url: str) -> float:
    """Seconds to a live lab, with Run All chosen as soon as there is a kernel to ask."""
    page.goto(url + lite.link(CHAPTER))
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
    )
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    page.wait_for_function(
        """() => {
            const cells = jupyterapp.shell.currentWidget.content.widgets;
            const lab = cells.find(cell => /labs\\./.test(cell.model.sharedModel.getSource()));
            jupyterapp.shell.currentWidget.content.scrollToCell(lab);
            return document.querySelector('.lrsvm-handle');
        }""",
        polling=100,
    )
    return now(page)


def opening(folder: Path, url: str) -> None:
    for file in folder.rglob("*"):  # compress now, and not while the clock runs
        if file.is_file():
            _body(file)
    found: list[tuple[Any, float]] = []
    for opener in (open_site, open_lite):
        with profile() as context:
            for _ in ("cold", "warm"):
                Host.sent, page = 0, context.new_page()
                found.append((opener(page, url), Host.sent / 1e6))
                page.close()
    row("cache", "first drag, s", "live, s", "JupyterLite, s", "ratios", "MB", "a move, ms")
    for state, (ours, a), (theirs, b) in zip(("cold", "warm"), found[:2], found[2:], strict=True):
        drag, live, moved = ours
        seconds = (f"{value:.1f}" for value in (drag, live, theirs))
        ratios = f"{theirs / drag:.0f}x, {theirs / live:.1f}x"
        row(state, *seconds, ratios, f"{a:.1f} / {b:.1f}", f"{moved:.0f}")


def slow(folder: Path, url: str) -> None:
    print("At 10 Mbit/s, with 100 ms of delay:\n")
    Host.link = SLOW
    opening(folder, url)
    Host.link = LOOPBACK


def _pages(folder: Path) -> list[Path]:
    return [path for path in NOTEBOOKS if (folder / f"{path.stem}.html").exists()]


def weight(folder: Path, url: str) -> None:
    """Everything but Python that a page fetches, with no cache, as it is read to its end."""
    sizes = {}
    with profile() as context:
        context.route("**/worker.js", lambda route: route.abort())  # routing turns the cache off
        for path in _pages(folder):
            Host.sent, page = 0, context.new_page()
            page.goto(f"{url}{path.stem}.html")
            for part in page.locator(".lrsvm-lab, .lrsvm-exercise, img:not(.lrsvm-lab *)").all():
                part.evaluate("part => part.scrollIntoView({behavior: 'instant'})")
                page.wait_for_timeout(50)
            page.wait_for_load_state("networkidle")
            sizes[path.stem] = Host.sent / 1e6
            page.close()
    heaviest = max(sizes, key=sizes.__getitem__)
    print(f"Before Python: median {median(sizes.values()):.2f} MB a page,", end=" ")
    print(f"most {sizes[heaviest]:.2f} MB ({heaviest})")


def moves(folder: Path, url: str) -> None:
    """Every lab's main slider and first handle; and `interact` for each chapter's first lab."""
    times, rates = {}, {}
    firsts: dict[str, tuple[str, str | None]] = {}
    with profile() as context:
        for path in _pages(folder):
            sources = {cell.id: cell.source for cell in parse(path.read_bytes()).cells}
            visit(page := context.new_page(), f"{url}{path.stem}.html")
            for lab in page.locator(".lrsvm-lab:has([type=range])").all():
                about = json.loads(lab.get_attribute("data-about") or "")
                name = re.findall(r"labs\.(\w+)", sources[about["cell"]])[-1]
                track = main_slider(lab)
                lab.and_(page.locator("[data-live]")).wait_for()
                page.wait_for_timeout(400)  # the next lab, which is also near, is being opened
                for handle in lab.locator(".lrsvm-handle").all()[:1]:
                    rates[f"{name} (handle)"] = sliders.handle_rate(handle)
                    lab.locator(".lrsvm-reset").click()
                    sliders.settled(page)
                times[name] = move(track)
                middle, left, right = (spot(track, at) for at in (0.5, 0, 1))
                stops = 1 + int(track.get_attribute("max") or 0)
                rates[name] = sliders.frame_rate(page, middle, left, right, stops)
                label = track.get_attribute("aria-label")
                firsts.setdefault(path.stem, (name, label))
            page.close()
    slow = ", ".join(f"{name} {rate:.0f}" for name, rate in rates.items() if rate < 30)
    print(f"A move, in {len(times)} labs: median {median(times.values()):.0f} ms,", end=" ")
    print(f"most {max(times.values()):.0f} ms")
    print(f"Frames a second, in {len(rates)} drags: median {median(rates.values()):.0f}")
    print(f"Under 30: {slow or 'none'}\n")
    row("lab", "a move, ms", "with interact in JupyterLab", "ratio")
    ratios = []
    with jupyter() as server, sliders.workspace(server) as page:
        for name, label in firsts.values():
            rivals = sliders.sliders_of(page, f"rivals.with_interact({name!r})")
            rival = next(r for r in rivals if r.locator(".widget-label").inner_text() == label)
            theirs = sliders.move(rival).milliseconds
            ratios.append(theirs / times[name])
            row(name, f"{times[name]:.0f}", f"{theirs:.0f}", f"{ratios[-1]:.1f}x")
    print(f"Geometric mean {geometric_mean(ratios):.1f}x, least {min(ratios):.1f}x")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (opening, slow, weight, moves)}
    built, *chosen = sys.argv[1:] or [""]
    if not Path(built, "pyodide").is_dir() or set(chosen) - set(parts):
        raise SystemExit(__doc__)
    with served(Path(built).resolve(), Host) as address:
        for part_name in chosen or parts:
            parts[part_name](Path(built).resolve(), address)
            print()
