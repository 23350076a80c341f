"""A lab in a notebook: ipywidgets that carry values to it and frames from it."""

import html
import re
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets
from threadpoolctl import ThreadpoolController

from ..controls import Control
from . import inputs, page
from .gestures import Gestures
from .lab import Lab
from .layers import PIXELS_PER_INCH

_libraries = cache(ThreadpoolController)


def core_only() -> bool:
    """Whether to do without the pointer layer.

    On Colab one custom widget would swap the manager that shows every other widget. In
    ipywidgets 7, one that the front end cannot load would take the whole lab with it.
    """
    return "google.colab" in sys.modules or widgets.__version__.startswith("7.")


def _script(name: str) -> str:
    """Less its imports, since anywidget takes a single module."""
    return re.sub(r"(?m)^import .*", "", Path(__file__).with_name(name).read_text("utf-8"))


class Pointer(anywidget.AnyWidget):
    """The layer that lies over the picture. Each event from it is answered by a new `frame`."""

    _esm = "".join(_script(name) for name in ("pointer.js", "inputs.js", "notebook.js"))
    ids: Any = traitlets.List().tag(sync=True)  # of the readout's model, and then each slider's
    frame: Any = traitlets.Dict().tag(sync=True)


class View:
    """Shows every frame that the lab draws, whether code or the learner asked for it."""

    def __init__(self, lab: Lab) -> None:
        self.lab, self.gestures = lab, Gestures(lab)
        self.inputs = {
            name: inputs.build(control, partial(self._change, name), self.gestures)
            for name, control in lab.controls.items()
            if isinstance(control, Control)
        }
        self.backdrop, self.moving = widgets.Image(format="png"), widgets.Image(format="svg+xml")
        self.readout = widgets.HTML()
        known = filter(None, [self.readout, *(shown.track for shown in self.inputs.values())])
        self.pointer = None if core_only() else Pointer(ids=[part.model_id for part in known])
        if self.pointer:
            self.pointer.on_msg(lambda _, event, __: self._receive(event))
        layers = filter(None, [self.backdrop, self.pointer, self.moving])
        self._picture = widgets.GridBox(list(layers)).add_class("lrsvm-picture")
        self.root = self._assemble()
        self._showing, self._answered = False, 0
        lab.watchers.append(self.show)
        if shell := page.shell():
            shell.events.register("post_run_cell", self._refresh)
        self.show()

    def show(self, complaint: str = "") -> None:
        """Send whatever has changed, the picture first."""
        lab, (backdrop, moving, words) = self.lab, self.lab.frame
        note = page.as_html(complaint, page.BAD) if complaint else ""
        readout = note + words.as_html(failed=lab.error is not None)
        self.backdrop.value = backdrop
        if self.pointer:
            targets = {**self.gestures.targets(), "answered": self._answered}
            self.pointer.frame = {"moving": moving.decode(), "readout": readout, "targets": targets}
        if not self._answered:  # a pointer layer that has spoken shows both, and far sooner
            self.moving.value, self.readout.value = moving, readout
        values, self._showing = lab.values, True
        try:
            for name, shown in self.inputs.items():
                shown.show(values[name])
        finally:
            self._showing = False
        self._picture.layout.max_width = "420px" if lab.narrow else None

    def close(self) -> None:
        self.lab.watchers.remove(self.show)
        if shell := page.shell():
            shell.events.unregister("post_run_cell", self._refresh)
        page.close_tree(self.root)

    def _assemble(self) -> widgets.Widget:
        lab, (width, height) = self.lab, self.lab.size
        rows = [self.inputs[n].widget if n in self.inputs else c for n, c in lab.controls.items()]
        described = page.furniture(f'<pre class="lrsvm-said">{html.escape(lab.description)}</pre>')
        self.reset = widgets.Button(description="Reset").add_class("lrsvm-reset")
        self.reset.on_click(lambda _: self._do(self._reset))
        self.readout.add_class("lrsvm-readout")
        foot = widgets.HBox([self.readout, self.reset]).add_class("lrsvm-foot")
        # On a large screen it grows, as far as the controls and readout still fit beside it.
        most = f"max({width * PIXELS_PER_INCH:g}px, min(60vw, {55 * width / height:.0f}vh))"
        root = widgets.VBox([described, *rows, self._picture, foot], layout={"max_width": most})
        return root.add_class("lrsvm-live").add_class("lrsvm-lab")

    def _refresh(self, _result: object) -> None:
        if self.lab.outdated():
            self._do(self.lab.update)

    def _receive(self, event: dict[str, Any]) -> None:
        self._answered += 1
        self._do(partial(self.gestures.receive, event))
        if self.pointer and self.pointer.frame["targets"]["answered"] != self._answered:
            self.show()  # nothing moved, but the page waits to hear back

    def _change(self, name: str, get: Callable[[], Any]) -> None:
        if not self._showing:
            self._do(lambda: self.lab.set(**{name: get()}))

    def _reset(self) -> None:
        for shown in self.inputs.values():
            for part in getattr(shown.widget, "children", ()):
                if isinstance(part, widgets.Play):
                    part.playing = part._playing = False  # ipywidgets 8 and 7
        self.lab.reset()

    def _do(self, action: Callable[[], None]) -> None:
        # A lab's matrices are small, and spare threads would spin on the core the browser needs.
        with _libraries().limit(limits=1, user_api="blas"):
            try:
                action()
            except Exception as error:  # from a callback it would reach only a log
                self.show(str(error))


class PictureView(View):
    """A picture and its caption. Its pointer layer is there to report the width."""

    def _assemble(self) -> widgets.Widget:
        caption = page.furniture(page.as_html(self.lab.description))
        most = f"{self.lab.size[0] * PIXELS_PER_INCH:g}px"
        root = widgets.VBox([self._picture, caption, self.readout], layout={"max_width": most})
        return root.add_class("lrsvm-live").add_class("lrsvm-plain")
