"""The HTML of labs, questions, problems and exercises. It reads, and prints, without a script."""

import json
import re
from collections.abc import Sequence
from html import escape
from string import ascii_uppercase
from typing import Any

from lrsvm_helpers import Lab
from lrsvm_helpers.controls import Control, Menu, Slider, Switch
from lrsvm_helpers.exercises import Exercise, Problem, Question, wording
from lrsvm_helpers.live.page import as_html

from .frames import Reel

PHONE = "screen and (max-width: 551px)"
_STATUS = '<div class="lrsvm-status" role="status"></div>'
_REPLY = '<div class="lrsvm-reply" role="status"></div>'
_TOOLS = {"0": "add ● class 0", "1": "add ▲ class 1", "null": "delete"}


def part(kind: str, about: dict[str, Any], inside: str) -> str:
    """The root of a live part. Its script reads `about`."""
    anchor = f' id="part-{about["cell"]}"' if "cell" in about else ""
    return (
        f'<div class="lrsvm-part lrsvm-live lrsvm-{kind} tex2jax_ignore mathjax_ignore"{anchor} '
        f'data-part="{kind}" data-about="{escape(json.dumps(about))}">{inside}</div>'
    ).replace("\n", "&#10;")  # on one line, it passes through Markdown unchanged


def lab(shown: Lab, wide: Reel, narrow: Reel) -> str:
    def layer(wide_file: str, narrow_file: str, alt: str) -> str:
        return (
            f'<picture><source media="{PHONE}" srcset="{narrow_file}" '
            f'width="{narrow.size[0]}" height="{narrow.size[1]}">'
            f'<img src="{wide_file}" width="{wide.size[0]}" height="{wide.size[1]}" '
            f'loading="lazy" alt="{escape(alt)}"></picture>'
        )

    opening = wide.opening
    rows = "".join(_row(name, c, opening["shown"][name]) for name, c in shown.controls.items())
    return (
        f'<div class="lrsvm-controls">{rows}</div><div class="lrsvm-picture">'
        f"{layer(wide.backdrop, narrow.backdrop, shown.description)}"
        f"{layer(wide.moving, narrow.moving, '')}<div></div></div>"
        f'<div class="lrsvm-foot"><div class="lrsvm-readout" aria-live="polite">'
        f"{opening['readout']}</div>{_button('reset', 'Reset')}</div>"
        '<div class="lrsvm-status"></div>'
    )


def _row(name: str, control: Control, shown: dict[str, Any]) -> str:
    label = escape(control.label)
    if isinstance(control, Slider):
        play = _button("play", "", f'aria-label="Play {label}" aria-pressed="false"')
        inside = (
            f'<span>{label}</span><input type="range" aria-label="{label}" '
            f'max="{len(control.steps) - 1}" value="{shown["step"]}" autocomplete="off">'
            f"{_box(f'{label}, as a number', shown['text'])}{play if control.play else ''}"
        )
    elif isinstance(control, Switch):
        ticked = " checked" * control.value
        inside = f'<label><input type="checkbox" autocomplete="off"{ticked}> {label}</label>'
    elif isinstance(control, Menu):
        inside = _menu(label, control.names, shown["step"])
    else:
        inside = _menu(label, [*control.names, "your own points"], shown["step"]) + _tools()
    kind = type(control).__name__.lower()
    return f'<div class="lrsvm-row" data-control="{kind}" data-name="{name}">{inside}</div>'


def _menu(label: str, names: Sequence[str], chosen: int) -> str:
    options = "".join(
        f"<option{' selected' * (k == chosen)}>{escape(name)}</option>"
        for k, name in enumerate(names)
    )
    return f'<span>{label}</span><select aria-label="{label}" autocomplete="off">{options}</select>'


def _tools() -> str:
    buttons = "".join(
        _button("tool", name, f'value="{tool}" aria-pressed="{str(tool == "0").lower()}"')
        for tool, name in _TOOLS.items()
    )
    boxes = "".join(f"<label>{name} {_box(name, '0')}</label>" for name in ("x₁", "x₂"))
    return (
        f'<div class="lrsvm-buttons" role="group" aria-label="What a tap does">{buttons}</div>'
        f'<details><summary>Type a point</summary><div class="lrsvm-buttons">{boxes}'
        f"{_button('use', 'Use the tool there')}</div></details>"
    )


def question(asked: Question) -> str:
    choices = ""
    for letter, (choice, why) in zip(ascii_uppercase, asked.choices.items(), strict=False):
        right = letter == asked.right
        reply = escape(f"{letter} is {'right' if right else 'not it'}. {why}")
        extra = f'value="{escape(choice)}" data-right="{right:d}" data-reply="{reply}"'
        choices += _button("choice", f"<b>{letter}</b><span>{escape(choice)}</span>", extra)
    return f"{_asked('Question', asked.text)}{choices}{_REPLY}"


def problem(asked: Problem) -> str:
    row = f"{_box('Your answer', '')}{_button('check', 'Check')}"
    return (
        f'{_asked("On paper", asked.text)}<div class="lrsvm-buttons">{row}</div>{_STATUS}{_REPLY}'
        f"{_help(asked.hints, as_html(asked.working))}"
    )


def exercise(asked: Exercise, stub: str, function: str) -> str:
    """The solution takes the name of the stub's function, so that it passes if it is pasted in."""
    row = _button("check", "Check") + _button("stop", "Stop", "hidden")
    source = wording.plain_source(asked.answer)
    solution = escape(re.sub(r"def \w+", f"def {function}", source, count=1))
    solution = f'<pre class="lrsvm-code" tabindex="0">{solution}</pre>'
    return (
        f'{_asked("Exercise", "")}<div class="lrsvm-editor"><pre class="lrsvm-code" tabindex="0">'
        f'{escape(stub)}</pre></div><div class="lrsvm-buttons">{row}'
        f"{_button('again', 'Start again')}</div>{_STATUS}{_REPLY}{_help(asked.hints, solution)}"
    )


def work() -> str:
    return f"<p></p>{_button('download', 'Download as a notebook, with your answers')}{_STATUS}"


def _asked(kind: str, text: str) -> str:
    words = f'<p class="lrsvm-asked">{escape(text)}</p>' if text else ""
    return f'<div class="lrsvm-kind">{kind}</div>{words}'


def _help(hints: Sequence[str], solution: str) -> str:
    steps = {f"Hint {n}": as_html(hint) for n, hint in enumerate(hints, 1)} | {"Solution": solution}
    folds = (f"<details><summary>{name}</summary>{body}</details>" for name, body in steps.items())
    return f'<div class="lrsvm-help">{"".join(folds)}</div>'


def _box(label: str, text: str) -> str:
    return (
        f'<input type="text" aria-label="{label}" value="{text}" autocomplete="off" '
        'autocapitalize="off" spellcheck="false" enterkeyhint="done">'
    )


def _button(job: str, inside: str, extra: str = "") -> str:
    return f'<button type="button" class="lrsvm-{job}" {extra}>{inside}</button>'
