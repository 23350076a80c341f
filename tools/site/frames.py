"""A lab's frames along its main slider, which the page shows until Python has arrived."""

import gzip
import inspect
import json
from base64 import b64decode
from contextlib import redirect_stdout
from io import StringIO
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lrsvm_helpers import Lab
from lrsvm_helpers.controls import Slider
from lrsvm_helpers.live import cells
from lrsvm_helpers.live.cells import Cell
from lrsvm_helpers.live.lab import gallery
from lrsvm_helpers.live.layers import PIXELS_PER_INCH
from lrsvm_helpers.live.website import View

from .bundle import keep

MOST_FRAMES = 25
MOST_BACKDROPS = 5  # for a slider that redraws the whole picture


class Reel(NamedTuple):
    """One layout's files in the site's `live` folder, and its opening frame."""

    frames: str
    backdrop: str
    moving: str
    size: tuple[int, int]
    opening: dict[str, Any]


def main_slider(lab: Lab) -> str:
    """The first that changes the opening frame but not its backdrop, or else the first, if any."""
    sliders = [name for name, control in lab.controls.items() if isinstance(control, Slider)]
    quick = (name for name in sliders if not _redraws(lab, name) and _changes(lab, name))
    return next(chain(quick, sliders), "")


def reel(lab: Lab, narrow: bool, folder: Path) -> Reel:
    """Draw the frames for one layout. The first is the one that the lab opens on."""
    view, name, start = View(lab), main_slider(lab), lab.values
    lab.resize(narrow)
    width, height = (round(side) for side in PIXELS_PER_INCH * lab.figure.get_size_inches())
    moves: list[dict[str, Any]] = [{}]
    if name:
        steps = lab.controls[name].steps
        count = MOST_BACKDROPS if _redraws(lab, name) else MOST_FRAMES
        spread = np.unique(np.linspace(0, len(steps) - 1, count).round().astype(int)).tolist()
        moves += [{"set": {name: {"step": k}}} for k in spread if steps[k] != start[name]]
    frames, backdrop = [], ""
    for move in moves:
        frame = view.act(move)
        if lab.error:
            raise RuntimeError(f"A lab stopped at {lab.values}: {lab.description}") from lab.error
        if frame["backdrop"]:
            backdrop = keep(b64decode(frame["backdrop"].partition(",")[2]), folder, ".png")
        frames.append(frame | {"backdrop": f"live/{backdrop}"})
    lab.set(**start)
    packed = keep(gzip.compress(json.dumps(frames).encode(), mtime=0), folder, ".bin")
    moving = keep(frames[0]["moving"].encode(), folder, ".svg")
    return Reel(
        f"live/{packed}", frames[0]["backdrop"], f"live/{moving}", (width, height), frames[0]
    )


def narrow_pictures(source: list[Cell]) -> dict[str, bytes]:
    """The pictures that the last cell shows, by their descriptions, as PNGs for a phone."""
    pictures: list[Lab] = []
    token = gallery.set(pictures)
    with redirect_stdout(StringIO()):
        cells.run(source)
    gallery.reset(token)
    for picture in pictures:
        picture.resize(narrow=True)
    return {picture.description: picture.still() for picture in pictures}


def _changes(lab: Lab, name: str) -> bool:
    """A learning rate does not, in a lab that opens before its first step."""
    start, steps, pictures = lab.values, lab.controls[name].steps, set()
    for value in (steps[0], steps[-1], start[name]):
        lab.set(**{name: value})
        pictures.add(lab.frame.moving)
    return len(pictures) > 1


def _redraws(lab: Lab, name: str) -> bool:
    return name in inspect.signature(lab.setup).parameters
