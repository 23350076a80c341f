"""The lab engine: values go in, and a frame comes out. It knows no widget. See docs/writing.md."""

import inspect
from base64 import b64encode
from collections.abc import Callable
from contextvars import ContextVar
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from ..controls import Control, Points, Slider
from . import page
from .handles import Editable, Handle, Turn, collected
from .layers import PIXELS_PER_INCH, Layers, Setup
from .readout import Readout

if TYPE_CHECKING:
    from .notebook import View

_EMPTY = b'<svg xmlns="http://www.w3.org/2000/svg"/>'
_STILL = "This is a still picture. To bring it to life, choose Run All Cells in the Run menu."
_INTERRUPTED = "You stopped this lab before it had drawn. Move a control to try again."


class Frame(NamedTuple):
    backdrop: bytes  # a PNG
    moving: bytes  # an SVG, to lay over it
    words: Readout


class Lab:
    """A picture with controls and a readout. It shows itself when it ends a cell.

    `setup(fig, ...)` draws what stays still and returns `draw(...)`, which draws what moves and
    returns the readout. A control goes to `setup` if that has a parameter of its name, and
    otherwise to `draw`. `description` says in words what the picture shows; `size` is in inches.
    """

    def __init__(
        self, setup: Setup, description: str, size: tuple[float, float] = (7, 3.25), **controls: Any
    ) -> None:
        if hasattr(size, "value"):
            raise TypeError("`size` is the figure's size. Give that control another name.")
        self.setup, self.description, self.size, self.controls = setup, description, size, controls
        self.narrow = False
        self.frame = Frame(b"", _EMPTY, Readout({}))
        self.error: BaseException | None = None
        self.handles: list[Handle] = []
        self.areas: list[Turn | Editable] = []
        self.watchers: list[Callable[[], None]] = []  # each is called after every frame
        self.outdated: Callable[[], bool] = lambda: False  # a view redraws once this is true
        self._values: dict[str, Any] = {}
        self._storing = False
        self._settings = [name for name in inspect.signature(setup).parameters if name in controls]
        self._layers = lru_cache(maxsize=6)(partial(Layers, setup, size))
        for name, control in controls.items():
            if not hasattr(control, "value"):
                raise TypeError(f"{name} must be a control, such as slider(...), not {control!r}.")
            if not isinstance(control, Control):  # an author's own ipywidget
                control.observe(partial(self._follow, name), "value")
        self._defaults = {name: control.value for name, control in controls.items()}
        self.reset()
        page.close_on_rerun(self.close)

    @property
    def values(self) -> dict[str, Any]:
        """What each control is set to."""
        return dict(self._values)

    @property
    def readout(self) -> str:
        """The readout as plain text."""
        return str(self.frame.words)

    @property
    def figures(self) -> dict[str, str]:
        """The readout's large figures, by label."""
        return self.frame.words.figures

    @property
    def artists(self) -> list[Artist]:
        """What the latest frame added to the backdrop."""
        return self._current().added()

    @property
    def figure(self) -> Figure:
        """The figure, with the backdrop's artists and the latest frame's."""
        return self._current().figure

    def points(self) -> tuple[np.ndarray, np.ndarray]:
        """X and y, of a lab whose points can be edited."""
        for name, control in self.controls.items():
            if isinstance(control, Points):
                return Points.arrays(self._values[name])
        raise ValueError("This lab has no points of your own. Try labs.playground().")

    def set(self, **values: Any) -> None:
        """Move several controls, then draw once."""
        self._store({name: self._accepted(name, value) for name, value in values.items()})
        self.update()

    def snap(self, **values: Any) -> None:
        """As `set`, but to each slider's nearest step, and with no frame if nothing moves."""
        for name, value in values.items():
            if isinstance(control := self.controls.get(name), Slider):
                values[name] = control.steps[control.nearest(value)]
        if any(self._values.get(name) != value for name, value in values.items()):
            self.set(**values)

    def drag(self, handle: int | Handle, x: float, y: float) -> None:
        """Pull a handle, or the one at this index of `handles`, to a place in data coordinates."""
        self.snap(**(handle if isinstance(handle, Handle) else self.handles[handle]).to(x, y))

    def reset(self) -> None:
        """Put every control back where it began."""
        self.set(**self._defaults)

    def resize(self, narrow: bool) -> None:
        """Draw for a narrow screen, or for a wide one."""
        self.narrow = narrow
        self.update()

    def update(self) -> None:
        """Draw the frame for the present values."""
        backdrop, moving = self.frame.backdrop, _EMPTY
        self.error, self.handles, self.areas = None, [], []
        try:
            layers = self._current()
            backdrop = layers.backdrop
            values = {k: v for k, v in self._values.items() if k not in self._settings}
            with collected() as offers:
                moving, said = layers.frame(values)
            words = said if isinstance(said, Readout) else Readout({}, str(said or ""))
            self.areas = [offer for offer in offers if not isinstance(offer, Handle)]
            self.handles = [offer for offer in offers if isinstance(offer, Handle)]
            self.handles += [h for a in self.areas if isinstance(a, Editable) for h in self._of(a)]
        except (Exception, KeyboardInterrupt) as error:  # from a callback it would reach only a log
            self.error = error.with_traceback(None)
            stopped = isinstance(error, KeyboardInterrupt)
            words = Readout({}, _INTERRUPTED if stopped else f"This lab stopped: {error}")
        self.frame = Frame(backdrop, moving, words)
        for watcher in self.watchers:
            watcher()

    def still(self) -> bytes:
        """The present frame as a PNG, captioned with its readout and description."""
        figures = [f"{label}: {figure}" for label, figure in self.figures.items()]
        return self._current().still(figures, self.frame.words.text, self.description, _STILL)

    @cached_property
    def view(self) -> "View":
        """The lab in a notebook. Nothing imports ipywidgets until this is asked for."""
        from .notebook import View

        return View(self)

    @property
    def widget(self) -> Any:
        """The lab as an ipywidget, to place among others."""
        return self.view.root

    def close(self) -> None:
        """Release the widgets and figures."""
        if view := vars(self).pop("view", None):
            view.close()
        self._layers.cache_clear()
        self.handles, self.areas = [], []

    def _ipython_display_(self) -> None:
        if "view" not in vars(self):
            self.update()  # in case it was closed, which releases the figure
        if self.error:
            page.show_widget(self.widget, {"text/plain": self.readout})
        else:
            page.show_widget(self.widget, *_bundle(self.still(), self.description, self.figure))

    def _current(self) -> Layers:
        return self._layers(self.narrow, **{name: self._values[name] for name in self._settings})

    def _accepted(self, name: str, value: Any) -> Any:
        if name not in self.controls:
            raise ValueError(f"This lab has no control {name}. It has {', '.join(self.controls)}.")
        control = self.controls[name]
        return control.accept(value) if isinstance(control, Control) else value

    def _store(self, values: dict[str, Any]) -> None:
        self._storing = True
        try:
            for name, value in values.items():
                if not isinstance(control := self.controls[name], Control):
                    control.value = value
                    value = control.value  # the widget may have clamped it
                self._values[name] = value
        finally:
            self._storing = False

    def _follow(self, name: str, change: Any) -> None:
        if not self._storing:
            self._values[name] = change.new
            self.update()

    def _of(self, area: Editable) -> list[Handle]:
        """A handle for each point."""
        control, rows = self.controls[area.name], self._values[area.name]

        def to(index: int, x: float, y: float) -> dict[str, Any]:
            return {area.name: control.moved(rows, index, x, y)}

        return [Handle(area.axes, row[:2], partial(to, i), "point") for i, row in enumerate(rows)]


class _Picture(Lab):
    """A lab with no controls, so that it too is drawn again for a narrow screen."""

    def reset(self) -> None:
        self._current().frame({})  # outside `update`, so that an error stops the cell
        super().reset()

    def still(self) -> bytes:
        return self._current().still([], self.description)

    @cached_property
    def view(self) -> "View":
        from .notebook import PictureView

        return PictureView(self)


# The website's build sets this to a list, which then gets each picture in place of a notebook.
gallery: ContextVar[list[Lab] | None] = ContextVar("gallery", default=None)


def picture(setup: Setup, description: str, size: tuple[float, float] = (7, 2.75)) -> None:
    """Show what setup(fig) draws, with no controls."""
    shown = _Picture(setup, description, size)
    if (kept := gallery.get()) is not None:
        return kept.append(shown)
    from .notebook import core_only

    data, metadata = _bundle(shown.still(), description, shown.figure)
    if core_only():  # nothing would report the width
        page.display(data, metadata=metadata)
    else:
        page.show_widget(shown.widget, data, metadata)


def _bundle(png: bytes, description: str, figure: Figure) -> tuple[dict[str, Any], dict[str, Any]]:
    shown = {"width": round(figure.get_figwidth() * PIXELS_PER_INCH), "alt": description}
    return {"image/png": b64encode(png).decode(), "text/plain": description}, {"image/png": shown}
