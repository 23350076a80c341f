"""Artists as an SVG that is quick to write, and quick for a browser to show."""

import re
from collections.abc import Iterable
from functools import lru_cache
from io import StringIO
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.colors import to_hex
from matplotlib.path import Path
from matplotlib.transforms import Transform

_Matplotlibs: Any = RendererSVG  # its methods have no annotations
_NO_METADATA: Any = dict.fromkeys(["Creator", "Date", "Format", "Type"])
# What to write for a vertex, by its code in a Path. The last two take a place and drop it.
_STEPS = {code: f"{letter}%.2f %.2f" for code, letter in enumerate("MLQC", 1)}
_STEPS |= {int(Path.STOP): "%.0s%.0s", int(Path.CLOSEPOLY): "z%.0s%.0s"}
_CURVE = re.compile(r"(Q[^Q]*)Q|(C[^C]*)C([^C]*)C")  # one letter serves for all of its vertices


def svg(artists: Iterable[Artist], width: float, height: float) -> str:
    """The artists of a figure whose size is given in points."""
    renderer = _Renderer(width, height)
    for artist in artists:
        artist.draw(renderer)
    renderer.finalize()
    return renderer.text.getvalue()


class _Renderer(_Matplotlibs):  # type: ignore[misc]
    """Writes plain lines, fills and markers itself, and leaves all else to matplotlib."""

    def __init__(self, width: float, height: float) -> None:
        self.text = StringIO()
        super().__init__(width, height, self.text, metadata=_NO_METADATA)
        self._boxes: dict[tuple[float, ...], str] = {}
        # matplotlib's own opening has a style sheet, which the page would compile at every frame.
        self.text.truncate(self.text.seek(0))
        self.text.write(
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'viewBox="0 0 {width:g} {height:g}" width="100%" height="100%" '
            'stroke-linejoin="round">'
        )

    def open_group(self, s: str, gid: str | None = None) -> None:
        """Groups only name their parts."""

    def close_group(self, s: str) -> None:
        """See open_group."""

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        if _ornate(gc):
            return super().draw_path(gc, path, transform, rgbFace)
        # A browser would work out every dash of a line that runs far off the picture.
        box = (0, 0, self.width, self.height) if rgbFace is None else None
        simplify = bool(box) and path.should_simplify
        path = path.cleaned(transform, True, box, simplify=simplify, curves=True)
        outline = _outline(path, self.height)
        self.text.write(f'<path d="{outline}" {_paint(gc, rgbFace)}{self._clip(gc)}/>')

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        """An unseen line with a marker at each corner: one element, however many the points."""
        if _ornate(gc):
            return super().draw_markers(gc, marker_path, marker_trans, path, trans, rgbFace)
        places = trans.transform(path.vertices)
        if not len(places := places[(abs(places) < 1e5).all(axis=1)]):  # nor is NaN drawn
            return
        name, shape = f"m{self.text.tell()}", marker_path.cleaned(marker_trans, curves=True)
        self.text.write(
            f'<marker id="{name}" overflow="visible">'
            f'<path d="{_outline(shape, 0)}" {_paint(gc, rgbFace)}/></marker>'
        )
        # The last corner is given twice and left bare, since a lone point would be start and end.
        corners = _outline(Path(np.concatenate([places, places[-1:]])), self.height)
        marks = f'marker-start="url(#{name})" marker-mid="url(#{name})"'
        self.text.write(f'<path d="{corners}" fill="none" {marks}{self._clip(gc)}/>')

    def draw_path_collection(self, gc: GraphicsContextBase, *given: Any, **named: Any) -> None:
        """Tiles that differ only in their corners and colour, as a surface's do, share a style."""
        transform, paths, sizes, offsets, shift, faces, edges, widths, dashes = given[:9]
        whole = transform.transform_path(Path.make_compound_path(*paths))
        alike = len(edges) == len(widths) == len(dashes) == 1 and not len(sizes) and not _ornate(gc)
        placed = np.isfinite(whole.vertices).all() and not shift.transform(offsets).any()
        tiles = _outline(whole, self.height).split("M")[1:] if alike and placed else []
        if not 0 < len(tiles) == len(faces) == len(paths):
            return super().draw_path_collection(gc, *given, **named)
        gc.set_foreground(tuple(edges[0]))
        gc.set_linewidth(widths[0])
        gc.set_dashes(*dashes[0])
        self.text.write(f"<g {_paint(gc, None)}{self._clip(gc)}>")
        for tile, face in zip(tiles, faces.tolist(), strict=True):
            self.text.write(f'<path d="M{tile}" {_ink("fill", tuple(face), None)}/>')
        self.text.write("</g>")

    def _clip(self, gc: GraphicsContextBase) -> str:
        """The attribute that keeps an element within its axes."""
        if not (clip := gc.get_clip_rectangle()):
            return ""
        left, bottom, right, top = box = tuple(clip.get_points().ravel().tolist())
        if box not in self._boxes:
            self._boxes[box] = f"c{len(self._boxes)}"
            self.text.write(
                f'<clipPath id="{self._boxes[box]}"><path d="M{left:g} {self.height - top:g}'
                f'H{right:g}V{self.height - bottom:g}H{left:g}z"/></clipPath>'
            )
        return f' clip-path="url(#{self._boxes[box]})"'


def _ornate(gc: GraphicsContextBase) -> bool:
    return bool(gc.get_hatch() or gc.get_clip_path()[0] or gc.get_sketch_params())


def _outline(path: Path, height: float) -> str:
    """SVG measures down from the top."""
    codes = np.minimum(np.arange(len(path)) + 1, 2) if path.codes is None else path.codes
    places = (np.asarray(path.vertices) * (1, -1) + (0, height)).ravel().tolist()
    steps = "".join(map(_STEPS.__getitem__, np.asarray(codes).tolist()))
    if "Q" in steps or "C" in steps:
        steps = _CURVE.sub(lambda m: " ".join(filter(None, m.groups())) + " ", steps)
    return steps % tuple(places)


def _paint(gc: GraphicsContextBase, face: Any) -> str:
    alpha = gc.get_alpha() if gc.get_forced_alpha() else None
    paint = _ink("fill", tuple(face), alpha) if face is not None else 'fill="none"'
    if not (width := gc.get_linewidth()):
        return paint
    cap, (offset, dashes) = gc.get_capstyle().replace("projecting", "square"), gc.get_dashes()
    paint += f' {_ink("stroke", tuple(gc.get_rgb()), alpha)} stroke-width="{width:g}"'
    paint += f' stroke-linecap="{cap}" stroke-linejoin="{gc.get_joinstyle()}"'
    if dashes is not None:
        lengths = " ".join(f"{length:g}" for length in np.asarray(dashes))
        paint += f' stroke-dasharray="{lengths}" stroke-dashoffset="{offset:g}"'
    return paint


@lru_cache(maxsize=500)
def _ink(part: str, colour: Any, alpha: float | None) -> str:
    opacity = (*colour, 1)[3] if alpha is None else alpha
    faint = f' {part}-opacity="{opacity:.3g}"' if opacity < 1 else ""
    return f'{part}="{to_hex(colour)}"{faint}'
