"""Each kind of control as core ipywidgets, from those that version 7.7.1 also has."""

from collections.abc import Callable
from typing import Any, NamedTuple

import ipywidgets as widgets
import traitlets

from ..controls import Control, Menu, Points, Slider, Switch
from .gestures import Gestures
from .readout import read_number

# change(get) sets the control to get(), or shows why it cannot.
Change = Callable[[Callable[[], Any]], None]

_TOOLS = {"add ● class 0": 0, "add ▲ class 1": 1, "delete": None}


class Input(NamedTuple):
    widget: widgets.Widget
    show: Callable[[Any], None]  # makes the widget display this value
    track: widgets.IntSlider | None = None


class _Track(widgets.IntSlider):  # type: ignore[misc]
    """A slider whose moves are not echoed to the page, where they would hold up the frame."""

    value = traitlets.CInt().tag(sync=True, echo_update=False)


def build(control: Control, change: Change, gestures: Gestures) -> Input:
    if isinstance(control, Slider):
        return _slider(control, change)
    if isinstance(control, Points):
        return _points(control, change, gestures)
    return _menu(control, change) if isinstance(control, Menu) else _switch(control, change)


def look(label: str) -> dict[str, Any]:
    """The keywords that give a widget a label and a width like those of the other controls."""
    return {
        "description": label,
        "style": {"description_width": "150px"},
        "layout": {"width": "auto"},
    }


def _slider(control: Slider, change: Change) -> Input:
    """The slider counts steps and a text box holds the number. A slider's own readout would snap
    a typed 4 to 3.98, and cannot read its own minus sign."""
    last = len(control.steps) - 1
    track = _Track(max=last, readout=False, **look(control.label))
    box = widgets.Text(description=control.label, continuous_update=False)
    box.observe(lambda _: change(lambda: read_number(box.value)), "value")
    counters, parts = [track], [track, box.add_class("lrsvm-number")]
    if control.play:
        # While the kernel is busy the front end keeps only a widget's newest value, so a slow lab
        # skips frames and never queues them.
        pause = min(600, max(40, 6000 // max(last, 1)))
        counters.append(widgets.Play(max=last, interval=pause, show_repeat=False))
        parts.append(counters[-1].add_class("lrsvm-play"))
    for counter in counters:
        counter.observe(lambda moved: change(lambda: control.steps[moved.new]), "value")

    def show(value: float) -> None:
        box.value, step = control.text(value), control.nearest(value)
        for counter in counters:
            counter.value = step

    return Input(widgets.HBox(parts).add_class("lrsvm-slider"), show, track)


def _switch(control: Switch, change: Change) -> Input:
    box = widgets.Checkbox(**look(control.label))
    box.observe(lambda _: change(lambda: box.value), "value")
    return Input(box, lambda value: setattr(box, "value", value))


def _menu(control: Menu, change: Change) -> Input:
    menu = widgets.Dropdown(options=control.names, **look(control.label))
    menu.observe(lambda _: change(lambda: control.steps[menu.index]), "index")
    return Input(menu, lambda value: setattr(menu, "index", control.steps.index(value)))


def _points(control: Points, change: Change, gestures: Gestures) -> Input:
    """A menu of starts, a choice of tool, and a way to use the tool without a pointer."""
    sets, rows = [*control.steps, ()], control.value  # the last set is the learner's latest
    menu = widgets.Dropdown(options=[*control.names, "your own points"], **look(control.label))
    tool = widgets.ToggleButtons(options=list(_TOOLS.items()), **look("tool"))
    x1, x2 = (widgets.Text("0", description=name) for name in ("x₁", "x₂"))
    button = widgets.Button(description="Use the tool there")

    def edited() -> Any:
        return control.edited(rows, read_number(x1.value), read_number(x2.value), tool.value)

    def show(value: Any) -> None:
        nonlocal rows
        rows = value
        if rows not in sets:
            sets[-1] = rows
        menu.index = sets.index(rows)

    menu.observe(lambda _: change(lambda: sets[menu.index]), "index")
    tool.observe(lambda _: setattr(gestures, "tool", tool.value), "value")
    button.on_click(lambda _: change(edited))
    typed = widgets.HBox([x1, x2, button]).add_class("lrsvm-place")
    return Input(widgets.VBox([menu, tool, typed]), show)
