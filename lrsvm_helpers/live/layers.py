"""A picture in two layers: a backdrop drawn once, and the artists that each frame adds to it."""

import textwrap
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from io import BytesIO
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from PIL import Image

from .readout import Readout
from .svg import svg

Draw = Callable[..., Readout | str | None]
Setup = Callable[..., Draw | None]

PIXELS_PER_INCH = 96  # on the page; the backdrop has twice as many, for dense screens
NARROW = (3.4, 3.25)  # inches: the width on a phone, and the most height unless setup asks for it
STYLE: Any = {
    "font.size": 9.0,
    "axes.titlesize": 9.5,
    "axes.titlelocation": "left",
    "axes.facecolor": "white",
    "axes.edgecolor": "#666666",
    "axes.labelcolor": "black",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "text.color": "black",
    "xtick.color": "#444444",
    "ytick.color": "#444444",
    "legend.frameon": False,
    "legend.handletextpad": 0.4,
    "legend.columnspacing": 1.3,
    "lines.linewidth": 1.8,
    "svg.fonttype": "none",
    "svg.hashsalt": "lab",
    "svg.image_inline": True,
}


@contextmanager
def _drawing() -> Iterator[None]:
    """The course's style."""
    settings: Any = matplotlib.rcParams
    before = {key: settings._get(key) for key in STYLE}
    for key, value in STYLE.items():  # rc_context would copy and check them all, at every frame
        settings._set(key, value)
    try:
        with warnings.catch_warnings():
            # The browser draws a frame's text, and has scripts that matplotlib's font lacks.
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
            yield
    finally:
        for key, value in before.items():
            settings._set(key, value)


class Layers:
    """Runs setup(figure, **settings) and keeps the result as `backdrop`, a PNG."""

    def __init__(
        self, setup: Setup, size: tuple[float, float], narrow: bool, /, **settings: Any
    ) -> None:
        if narrow:
            size = (min(size[0], NARROW[0]), min(size[1], NARROW[1]))
        with _drawing():
            layout = ConstrainedLayoutEngine(rect=(0.01, 0.01, 0.975, 0.985))
            figure = Figure(size, dpi=2 * PIXELS_PER_INCH, facecolor="white", layout=layout)
            self.figure, self._canvas = figure, FigureCanvasAgg(figure)
            self._draw = setup(figure, **settings)
            if narrow:
                _fit_height(figure)
            self._canvas.draw()
        self._pixels = np.array(self._canvas.buffer_rgba())
        self.backdrop = _png(Image.fromarray(self._pixels).convert("RGB"))
        figure.set_layout_engine("none")
        figure.set_dpi(72)  # SVG measures in points
        for ax in figure.axes:
            ax.set_autoscale_on(False)
            # Every new artist asks for this in order to be clipped, and it is slow to work out.
            vars(ax.patch)["get_transform"] = cache(ax.patch.get_transform)
        self._fixed = {child for ax in figure.axes for child in ax.get_children()}

    def frame(self, values: dict[str, Any]) -> tuple[bytes, Readout | str | None]:
        """An SVG of what draw(**values) adds, and the readout that it returns."""
        self._clear()
        try:
            with _drawing():
                readout = self._draw(**values) if self._draw else None
                return svg(self.added(), *self.figure.bbox.size).encode(), readout
        except BaseException:
            self._clear()
            raise

    def still(self, figures: list[str], *paragraphs: str) -> bytes:
        """A PNG of the backdrop and the latest frame, with these figures and words underneath."""
        self.figure.set_dpi(2 * PIXELS_PER_INCH)
        try:
            with _drawing():
                renderer = self._canvas.get_renderer()
                pixels = np.asarray(renderer.buffer_rgba())
                pixels[:] = self._pixels
                for artist in self.added():
                    artist.draw(renderer)
                width = self.figure.get_figwidth()
                words = [
                    _caption(_headline(figures, _letters(width, 10.5)), width, 10.5),
                    _caption("\n".join(paragraphs), width, 8),
                ]
        finally:
            self.figure.set_dpi(72)
        image = Image.fromarray(np.vstack([pixels, *words])).convert("RGB")
        return _png(image.quantize(method=Image.Quantize.MEDIANCUT))  # notebooks store these

    def added(self) -> list[Artist]:
        """The latest frame's artists, from the back to the front."""
        children = (child for ax in self.figure.axes for child in ax.get_children())
        return sorted((c for c in children if c not in self._fixed), key=Artist.get_zorder)

    def _clear(self) -> None:
        for artist in self.added():
            artist.remove()
        for ax in self.figure.axes:
            ax.containers.clear()
            ax.set_prop_cycle(None)  # or a line with no colour of its own would flicker


def _fit_height(figure: Figure) -> None:
    """Give a lone axes of equal aspect the height at which it fills the width."""
    if len(figure.axes) == 1 and (ax := figure.axes[0]).get_aspect() != "auto":
        for _ in range(2):  # the margins change with the height
            figure.draw_without_rendering()
            width, height = figure.get_size_inches()
            room, used = ax.get_position(original=True), ax.get_position()
            most = max(width, room.height * height)  # a square, unless setup asked for more
            wanted = min(room.width * used.height / used.width * height, most)
            figure.set_figheight(height * (1 - room.height) + wanted)


def _letters(width: float, size: float) -> int:
    """How many letters of this point size fit in so many inches."""
    return int(128 * width / size)


def _headline(figures: list[str], letters: int) -> str:
    """Side by side if they fit, and otherwise one a line, so that each keeps its label."""
    together = "     ".join(figures)
    return together if len(together) <= letters else "\n".join(figures)


def _caption(text: str, width: float, size: float) -> np.ndarray:
    letters = _letters(width, size)
    lines = [line for part in text.splitlines() for line in textwrap.wrap(part, letters)]
    height = 0.05 + 0.02 * size * len(lines)
    figure = Figure((width, height), dpi=2 * PIXELS_PER_INCH, facecolor="white")
    figure.text(0.01, 0.5, "\n".join(lines), size=size, color="#333", va="center", parse_math=False)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return np.asarray(canvas.buffer_rgba())


def _png(image: Image.Image) -> bytes:
    file = BytesIO()
    image.save(file, "png", compress_level=3)
    return file.getvalue()
