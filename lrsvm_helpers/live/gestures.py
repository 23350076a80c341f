"""Between a lab and pointer.js. Places are shares of the picture, from its top left corner."""

from collections.abc import Callable
from itertools import groupby
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from .handles import Editable, Turn
from .lab import Lab
from .layers import PIXELS_PER_INCH

Place = list[float]


class Gestures:
    """Says what can be grabbed, and turns each event into values. Any view can use it."""

    def __init__(self, lab: Lab) -> None:
        self.lab = lab
        self.tool: int | None = 0  # the class that a tap adds, or None to delete
        self._move: Callable[[Place], None] = lambda _: None

    def targets(self) -> dict[str, Any]:
        """What the page needs in order to lay handles over the present frame."""
        lab = self.lab
        handles: list[list[Any]] = []
        for ax, run in groupby(lab.handles, lambda handle: handle.axes):
            group = list(run)
            places = _on_picture(ax, [handle.at for handle in group])
            handles += [[*place, h.kind] for place, h in zip(places, group, strict=True)]
        areas = [[*_box(a.axes), "turn" if isinstance(a, Turn) else "tap"] for a in lab.areas]
        fold = min(520, 0.8 * lab.size[0] * PIXELS_PER_INCH)
        return {"handles": handles, "areas": areas, "narrow": lab.narrow, "narrowBelow": fold}

    def receive(self, event: dict[str, Any]) -> None:
        """Act on {narrow}, {tap}, or {to}. The first `to` of a drag says what was grabbed."""
        lab = self.lab
        if event.get("narrow", lab.narrow) != lab.narrow:
            lab.resize(event["narrow"])
        if "tap" in event:
            self._tap(event["tap"])
        if "handle" in event or "area" in event:
            self._move = self._grab(event)
        if "to" in event:
            self._move(event["to"])

    def _grab(self, event: dict[str, Any]) -> Callable[[Place], None]:
        lab = self.lab
        try:
            held: Any = lab.handles[event["handle"]] if "handle" in event else None
            if held:
                return lambda to: lab.drag(held, *_in_data(held.axes, to))
            held = lab.areas[event["area"]]
        except IndexError:  # a newer frame has taken it away
            return lambda _: None
        began = lab.values

        def turn(to: Place) -> None:
            shares = np.subtract(to, event["from"]) / _box(held.axes)[2:]
            values = {}
            for name, share in zip((held.x, held.y), shares, strict=True):
                if name:
                    steps = lab.controls[name].steps
                    values[name] = began[name] + share * (steps[-1] - steps[0])
            lab.snap(**values)

        return turn

    def _tap(self, place: Place) -> None:
        for area in self.lab.areas:
            left, top, width, height = _box(area.axes)
            inside = left <= place[0] <= left + width and top <= place[1] <= top + height
            if isinstance(area, Editable) and inside:
                control, (x, y) = self.lab.controls[area.name], _in_data(area.axes, place)
                x, y = np.clip(x, *control.xlim), np.clip(y, *control.ylim)
                rows = control.edited(self.lab.values[area.name], x, y, self.tool)
                self.lab.set(**{area.name: rows})


def _box(ax: Axes) -> list[float]:
    """Left, top, width and height."""
    box = ax.bbox.transformed(ax.figure.figure.transFigure.inverted())
    return np.round([box.x0, 1 - box.y1, box.width, box.height], 5).tolist()


def _on_picture(ax: Axes, points: list[tuple[float, float]]) -> list[Place]:
    """A point beyond the axes is brought to their edge, where it can still be grabbed."""
    dots = np.clip(np.nan_to_num(ax.transData.transform(points)), *ax.bbox.get_points())
    across, up = (dots / ax.figure.figure.bbox.size).T
    return np.column_stack([across, 1 - up]).round(4).tolist()


def _in_data(ax: Axes, place: Place) -> list[float]:
    dots = ax.figure.figure.transFigure.transform([place[0], 1 - place[1]])
    return ax.transData.inverted().transform(np.clip(dots, *ax.bbox.get_points())).tolist()
