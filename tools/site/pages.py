"""A notebook or a page of the docs, as the Markdown of a web page."""

import ast
import html
import re
from base64 import b64decode
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path

from nbformat import NotebookNode
from PIL import Image

from lrsvm_helpers.live.cells import Cell

from ..cells import COLAB_LINK, has_tag
from .bundle import keep
from .frames import narrow_pictures
from .live import Part
from .markup import PHONE

LINK = r"\[(?P<words>[^\[\]]+)\]\((?!https?:)(?P<file>[^)#]*)(?P<heading>#[^)]*)?\)"
VERBATIM = r"(?s:(`+|\$\$?).*?\1)"  # code and maths, where a[i](x) is no link
NEXT = r"(?m:^Next: \[.*\)$)"  # the theme has its own link
PLUMBING = r"labs\.|show_source\(|import numpy|from lrsvm_helpers|np\.set_printoptions"
FORM = "Workbench("


def chapter(notebook: NotebookNode, parts: Mapping[str, Part], site: Path, lite: str) -> str:
    """The page of one notebook. Its pictures go into `site`; `lite` opens it as a notebook."""
    blocks, code = [], []
    for cell in notebook.cells:
        if cell.cell_type == "code":
            code.append(Cell(cell.id, cell.source))
        if has_tag(cell, "setup") or has_tag(cell, "notebook-only"):
            continue
        if cell.cell_type == "markdown":
            blocks.append(re.sub(f"{COLAB_LINK}|{NEXT}", "", cell.source))
        elif part := parts.get(cell.id):
            printed = [_output(out) for out in cell.outputs if part.code and "text" in out]
            blocks += [fenced("python", taught(part.code)), *printed, raw(part.html)]
        elif FORM in cell.source:
            blocks.append(_way_to_the_form(lite))
        else:
            blocks.append(fenced("python", taught(cell.source)))
            narrow = narrow_pictures(code) if "labs.show_" in cell.source else {}
            for output in cell.outputs:
                drawn = "image/png" in output.get("data", {})
                blocks.append(_picture(output, narrow, site) if drawn else _output(output))
    return "\n\n".join(filter(None, blocks))


def taught(source: str) -> str:
    """The code, less the usual imports and the lines that only put something on the page."""
    lines = source.splitlines()
    for statement in reversed(ast.parse(source).body):
        if re.match(PLUMBING, ast.unparse(statement)):
            del lines[statement.lineno - 1 : statement.end_lineno]
    return "\n".join(lines).strip()


def relinked(text: str, names: Mapping[str, str]) -> str:
    """Point each link to a file at that file's page in `names`, or else keep only its words."""

    def link(match: re.Match[str]) -> str:
        words, file, heading = match["words"], match["file"], (match["heading"] or "").lower()
        if not words:
            return match[0]
        if not file:
            return f"[{words}]({heading})"
        page = names.get(Path(file).name)
        return f"[{words}]({page}.md{heading})" if page else words

    return re.sub(f"{VERBATIM}|{LINK}", link, text)


def fenced(kind: str, text: str) -> str:
    """A block that no backticks in the text can end early."""
    fence = "```" + max(re.findall("`+", text), key=len, default="")
    return f"{fence}{kind}\n{text.rstrip()}\n{fence}" if text.strip() else ""


def raw(markup: str) -> str:
    return fenced("{raw} html", markup)


def _output(output: NotebookNode) -> str:
    data = output.get("data") or {"text/plain": output.text}
    if "text/markdown" in data:
        return data["text/markdown"]
    return raw(f'<pre class="printed">{html.escape(data["text/plain"].rstrip())}</pre>')


def _picture(output: NotebookNode, narrow: Mapping[str, bytes], site: Path) -> str:
    def file(png: bytes) -> str:
        """Its address and size, as attributes. It has two pixels for each of the page's."""
        width, height = Image.open(BytesIO(png)).size
        name = keep(png, site / "pictures", ".png")
        return f'"pictures/{name}" width="{width // 2}" height="{height // 2}"'

    alt = output.metadata["image/png"].alt
    phone = f'<source media="{PHONE}" srcset={file(narrow[alt])}>' if alt in narrow else ""
    image = f'<img src={file(b64decode(output.data["image/png"]))} alt="{html.escape(alt)}">'
    return raw(f'<picture class="picture">{phone}{image}</picture>')


def _way_to_the_form(lite: str) -> str:
    opens = f'<a href="{lite}">Open this chapter as a notebook</a>' if lite else "Open the notebook"
    return raw(
        f'<p class="to-notebook">{opens} and choose <em>Run All Cells</em> in the <em>Run</em> '
        "menu. The form appears at this point. It runs in your browser, so your file never "
        "leaves your computer.</p>"
    )
