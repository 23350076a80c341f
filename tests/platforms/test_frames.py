"""A frame's SVG, as Chromium paints it, against the same artists as matplotlib paints them."""

from io import BytesIO

import numpy as np
import pytest
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import PolyCollection
from matplotlib.patches import Circle, FancyBboxPatch, PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from PIL import Image
from scipy.ndimage import uniform_filter

from benchmarks import LAB_NAMES, open_lab
from lrsvm_helpers import Lab
from lrsvm_helpers.controls import Slider

DPI = 192
GRID = np.arange(11)
SQUARE = np.array([[0, 0], [3, 0], [3, 3], [0, 3]])
ARCH = Path(
    [(1, 1), (3, 9), (5, 1), (7, -3), (9, 5), (9, 9), (5, 9), (7, 6)], [1, *[3] * 4, 4, 4, 4]
)


def tiles(ax, corners=(SQUARE + 1, SQUARE + 3, SQUARE + 8), **style):
    look = {"fc": ["r", "g", "b"], "ec": "k", "lw": 3} | style
    return ax.add_collection(PolyCollection(corners, **look))


DRAWINGS = {
    "a line with gaps": lambda ax: ax.plot([0, 3, np.nan, 5, 12], [1, 8, 4, 2, 9], lw=5),
    "dashes, far off the frame": lambda ax: ax.plot([2, 1e12], [2, 1e12], "k--", lw=5),
    "square ends": lambda ax: ax.plot([2, 5, 8], [2, 6, 2], lw=16, solid_joinstyle="miter"),
    "one faint marker": lambda ax: ax.plot(5, 5, "ko", ms=40, alpha=0.4, mew=0),
    "markers over each other": lambda ax: ax.plot(
        [4, 5, 10], [4, 5, 5], "^", ms=50, mec="w", mew=4
    ),
    "markers that are nowhere": lambda ax: ax.plot([2, np.nan, np.inf, 1e30], [5] * 4, "s", ms=20),
    "unclipped": lambda ax: ax.plot(10, 5, "o", ms=20, clip_on=False),
    "curves": lambda ax: ax.add_patch(PathPatch(ARCH, lw=3, fc="y")),
    "a rounded box": lambda ax: ax.add_patch(FancyBboxPatch((3, 3), 4, 4, "round,pad=2")),
    "a fill with a gap": lambda ax: ax.fill_between([0, 2, 4, 6, 9], [5, 8, np.nan, 3, 7]),
    "hatching": lambda ax: ax.bar(5, 8, 6, hatch="/", fc="w", ec="k", lw=3),
    "a clip path": lambda ax: ax.bar(5, 9, 9)[0].set_clip_path(
        Circle((5, 5), 3, transform=ax.transData)
    ),
    "scatter": lambda ax: ax.scatter([2, 5, 8], [2, 5, 3], [200, 900, 400], ["r", "g", "b"]),
    "an image": lambda ax: ax.imshow([[0, 1], [2, 3]], extent=(2, 8, 2, 8), aspect="auto"),
    "contours": lambda ax: ax.contourf(GRID, GRID, np.outer(GRID, GRID), [5, 20, 60, 200, 300]),
    "a mesh": lambda ax: ax.pcolormesh(GRID[2:6], GRID[2:6], np.eye(4)),
    "arrows": lambda ax: ax.quiver([2, 6], [2, 6], [1, 1], [1, -1], scale=4, width=0.03),
    "error bars": lambda ax: ax.errorbar([2, 6], [4, 5], 2, lw=4, capsize=6),
    "empty things": lambda ax: [
        *(draw([], []) for draw in (ax.plot, ax.scatter, ax.fill_between)),
        ax.vlines([], [], []),
        tiles(ax, []),
        tiles(ax, [np.empty((0, 2))], fc="r"),
        tiles(ax),
    ],
    "tiles": tiles,
    "faint tiles": lambda ax: tiles(ax, alpha=0.4, ls="--"),
    "tiles with their own edges": lambda ax: tiles(ax, ec=["b", "r", "g"]),
    "shifted tiles": lambda ax: tiles(
        ax, offsets=[(0.5, 0)], offset_transform=ax.figure.dpi_scale_trans
    ),
    "a tile with a gap": lambda ax: tiles(ax, [SQUARE + 1, SQUARE + np.nan, SQUARE + 6]),
    "own and borrowed": lambda ax: [
        ax.plot(2, 2, "o"),
        ax.bar(5, 5, hatch="x"),
        ax.plot(8, 8, "o"),
    ],
}


@pytest.fixture(scope="module")
def page(browser):
    return browser.new_page()


def difference(page, lab):
    """The most that any patch of 15 by 15 pixels differs, and the most ink in any, from 0 to 1."""
    assert lab.error is None
    width, height = (lab.figure.get_size_inches() * DPI).round().astype(int).tolist()
    page.set_content(f'<body style="margin:0"><div style="width:{width}px;height:{height}px">')
    sheet = page.locator("div")
    sheet.evaluate("(sheet, svg) => sheet.innerHTML = svg", lab.frame.moving.decode())
    page.add_style_tag(content="text {display: none}")  # its font is the browser's
    seen = np.array(Image.open(BytesIO(sheet.screenshot())).convert("RGB")) / 255
    lab.figure.set_dpi(DPI)
    renderer = RendererAgg(width, height, DPI)
    for artist in lab.artists:
        artist.set_snap(False)
        if not isinstance(artist, Text):
            artist.draw(renderer)
    lab.figure.set_dpi(72)
    colours, alpha = np.split(np.array(renderer.buffer_rgba()) / 255, [3], axis=2)
    wanted = colours * alpha + 1 - alpha
    return [abs(uniform_filter(gap, (15, 15, 1))).max() for gap in (seen - wanted, 1 - wanted)]


@pytest.mark.parametrize("name", DRAWINGS)
def test_whatever_an_author_draws_looks_as_matplotlib_would_show_it(page, name):
    def setup(fig):
        ax = fig.subplots()
        ax.set(xlim=(0, 10), ylim=(0, 10))
        return lambda: DRAWINGS[name](ax) and ""

    wrong, ink = difference(page, Lab(setup, name, size=(3, 3)))
    assert wrong < 0.15 < ink / 2


@pytest.mark.parametrize("name", LAB_NAMES)
def test_each_lab_looks_as_matplotlib_would_show_it(page, name):
    lab = open_lab(name)
    lab.set(**{key: c.steps[-1] for key, c in lab.controls.items() if isinstance(c, Slider)})
    wrong, ink = difference(page, lab)
    assert wrong < min(0.15, ink / 2)
