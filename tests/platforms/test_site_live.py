"""The website's labs, questions and exercises, in Chromium, against the notebooks themselves."""

import ast
import json
import re
from contextlib import contextmanager

import nbformat
import pytest
from playwright.sync_api import expect

from lrsvm_helpers import Lab, exercises, labs
from lrsvm_helpers.controls import Slider, Switch
from tools import NOTEBOOKS, ROOT, progress
from tools.browser import pull, spot
from tools.cells import has_tag, parse
from tools.site.visit import tab

expect.set_options(timeout=60_000)
FIRST = "00_start_here.html"
PYTHON = "**/worker.js"
MARKUP = "<img src=x onerror='window.ran=1'> <b>$x$</b> &amp;"
SCORES = "def my_scores(X, w, b):\n    return X @ w + b"


@pytest.fixture
def reader(browser, site, site_folder):
    """Opens a page for a new reader. With `python=False`, Python cannot load."""

    @contextmanager
    def opened(name, python=True, **options):
        if not (site_folder / name).exists():
            pytest.skip(f"SITE was built without {name}.")
        with tab(browser, site, **options) as (page, faults):
            if not python:
                page.context.route(PYTHON, lambda route: route.abort())
            page.goto(name)
            yield page
            assert [fault for fault in faults if python or "ERR_FAILED" not in fault] == []

    return opened


def part(page, kind, **about):
    """The first part of this kind whose description has these entries."""
    for found in page.locator(f".lrsvm-{kind}").all():
        if about.items() <= json.loads(found.get_attribute("data-about")).items():
            found.scroll_into_view_if_needed()
            return found
    raise AssertionError(f"The page has no {kind} with {about}.")


def live(lab):
    expect(lab).to_have_attribute("data-live", "")
    return lab


def readout(lab):
    """Its words, once it has caught up with its controls."""
    expect(lab).to_have_attribute("aria-busy", "false")
    return " ".join(" ".join(lab.locator(".lrsvm-readout pre").all_text_contents()).split())


def words(lab):
    """The same, from a lab in a notebook."""
    assert lab.error is None, lab.readout
    figures = [f"{label} {figure}" for label, figure in lab.figures.items()]
    return " ".join(" ".join([*figures, lab.frame.words.text]).split())


def row(lab, name):
    return lab.locator(f'[data-name="{name}"]')


def write(exercise, code):
    exercise.locator(".cm-content").press("ControlOrMeta+a")
    exercise.page.keyboard.insert_text(code)


def check(task, code=None):
    if code is not None:
        write(task, code)
    task.get_by_role("button", name="Check").click()
    expect(task).to_have_attribute("aria-busy", "false")
    return task.locator(".lrsvm-reply").text_content()


def solution(task):
    return task.locator(".lrsvm-help .lrsvm-code").text_content()


def run_all(path):
    """Each lab by cell id, from running every cell in order, as far as the last lab."""
    code = [c for c in parse(path.read_bytes()).cells if c.cell_type == "code"]
    while code and "labs." not in code[-1].source:
        code.pop()
    namespace, found = {}, {}
    exec("from lrsvm_helpers import datasets, exercises, labs", namespace)
    for cell in code:
        if not has_tag(cell, "setup") and not cell.source.startswith(("exercises.", "labs.show_")):
            *before, last = ast.parse(cell.source).body
            final = f"_ = {ast.unparse(last)}" if isinstance(last, ast.Expr) else ast.unparse(last)
            exec("\n".join([*map(ast.unparse, before), final]), namespace)
            if isinstance(shown := namespace.pop("_", None), Lab):
                found[cell.id] = shown
    return found


def move(shown, lab, name):
    """Move one control, both on the page and in the notebook's lab."""
    control, inputs = lab.controls[name], row(shown, name)
    if isinstance(control, Slider):
        now, count = control.nearest(lab.values[name]), len(control.steps)
        step = count // 3
        step += step == now
        inputs.get_by_role("slider").fill(str(step))
    else:
        step = (control.steps.index(lab.values[name]) + 1) % len(control.steps)
        if isinstance(control, Switch):
            inputs.get_by_role("checkbox").set_checked(bool(step))
        else:
            inputs.get_by_role("combobox").select_option(index=step)
    lab.set(**{name: control.steps[step]})


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_chapter_works_as_its_notebook_does(reader, path):
    with reader(f"{path.stem}.html") as page:
        notebook = run_all(path)
        assert page.locator(".lrsvm-lab").count() == len(notebook)
        for cell, lab in notebook.items():
            shown = live(part(page, "lab", cell=cell))
            assert readout(shown) == words(lab)
            for name in lab.controls:
                move(shown, lab, name)
                assert readout(shown) == words(lab), (cell, name)
            assert shown.locator(".lrsvm-handle").count() == len(lab.handles)
        stubs = [task for task in progress.tasks(ROOT) if task.chapter == path.stem]
        assert page.locator(".lrsvm-exercise").count() == len(stubs)
        for stub in stubs:
            task = part(page, "exercise", name=stub.name)
            if stub is stubs[0]:
                (function,) = stub.functions
                assert check(task, f"def {function}(*given):\n    return 123").startswith("Not yet")
            assert check(task, solution(task)).startswith("✓ Correct"), stub.name


def test_the_main_slider_answers_before_python_and_other_moves_wait_faded(browser, site):
    with tab(browser, site) as (page, _):
        held = []
        page.context.route(PYTHON, lambda route: held.append(route))
        page.goto(FIRST)
        shown, lab = part(page, "lab"), labs.fit_by_hand()
        main, other, *_ = lab.controls
        expect(shown.locator(".lrsvm-status")).to_contain_text("Python is loading")
        track, box = row(shown, main).get_by_role("slider"), row(shown, main).get_by_role("textbox")
        seen = {readout(shown)}
        for act in (lambda: track.fill("7"), lambda: track.press("ArrowRight")):
            act()
            seen.add(said := readout(shown))
            lab.set(**{main: lab.controls[main].steps[int(track.input_value())]})
            assert (said, float(box.input_value())) == (words(lab), lab.values[main])
        x, y = spot(shown.locator(".lrsvm-grip"))
        pull(page, (x, y), (x + 150, y))
        expect(shown.locator(".lrsvm-held")).to_have_count(0)
        seen.add(said := readout(shown))
        lab.set(**{main: float(box.input_value())})
        assert said == words(lab) and len(seen) == 4

        move(shown, lab, other)
        expect(shown.locator(".lrsvm-picture img").first).to_have_css("opacity", "0.3")
        held[0].continue_()
        assert readout(live(shown)) == words(lab)
        expect(shown.locator(".lrsvm-picture img").first).to_have_css("opacity", "1")


@pytest.mark.parametrize(
    "keys",
    [["Home", "ArrowLeft", *["ArrowRight"] * 3, "PageUp", "ArrowUp"], ["End", "PageDown"]],
)
def test_keys_go_as_far_as_on_the_browsers_own_slider(reader, keys):
    with reader(FIRST) as page:
        shown, lab = live(part(page, "lab")), labs.fit_by_hand()
        name, control = next(iter(lab.controls.items()))
        track = row(shown, name).get_by_role("slider")
        track.evaluate("track => document.body.append(track.cloneNode())")
        native = page.locator("body > input[type=range]")
        for slider in (native, track):
            slider.focus()
            for key in [*keys, "ArrowDown"]:  # with no wait for the frames
                page.keyboard.press(key)
        lab.set(**{name: control.steps[int(native.input_value())]})
        assert readout(shown) == words(lab)
        expect(track).to_have_value(native.input_value())


@pytest.mark.parametrize("lost", [PYTHON, "**/pyodide.asm.wasm", "**/live/*.zip"])
def test_without_python_the_page_says_so_and_goes_on(browser, site, lost):
    with tab(browser, site) as (page, _):
        page.context.route(lost, lambda route: route.abort())
        page.goto(FIRST)
        shown, lab = part(page, "lab"), labs.fit_by_hand()
        main, other, *_ = lab.controls
        expect(shown.locator(".lrsvm-status")).to_contain_text("Python could not load")
        expect(row(shown, other).get_by_role("slider")).to_be_disabled()
        row(shown, main).get_by_role("slider").fill("0")
        lab.set(**{main: lab.controls[main].steps[0]})
        assert readout(shown) == words(lab)
        if lost != PYTHON:
            return
        asked = part(page, "question", name="count_or_cost")
        asked.get_by_role("button").nth("ABCD".index(exercises.count_or_cost.right)).click()
        expect(asked.locator(".lrsvm-reply")).to_contain_text("is right")
        task = part(page, "exercise", name="scores")
        assert "Python could not load" in check(task, SCORES)

        page.context.unroute(lost)
        shown.get_by_role("button", name="Try again").click()
        move(live(shown), lab, other)
        assert readout(shown) == words(lab)
        assert check(task).startswith("✓ Correct")


def test_a_finger_drags_a_handle_on_a_phone_and_numbers_can_be_typed(reader):
    with reader(FIRST, width=360, touch=True) as page:
        shown, lab = live(part(page, "lab")), labs.fit_by_hand()
        before = readout(shown)
        assert shown.locator(".lrsvm-narrow").count() == 1
        x, y = spot(shown.locator(".lrsvm-handle").first)
        pull(page, (x, y), (x + 40, y), touch=True)
        expect(shown.locator(".lrsvm-held")).to_have_count(0)
        page.wait_for_timeout(200)
        assert readout(shown) != before
        sliders = [name for name, c in lab.controls.items() if isinstance(c, Slider)]
        boxes = {name: row(shown, name).get_by_role("textbox") for name in sliders}
        lab.set(**{n: float(box.input_value().replace("−", "-")) for n, box in boxes.items()})
        assert readout(shown) == words(lab)

        for typed, said in [("43.21", ""), (MARKUP, "is not a number")]:
            boxes[sliders[0]].fill(typed)
            boxes[sliders[0]].press("Enter")
            lab.set(**{sliders[0]: 43.21})
            assert readout(shown).endswith(words(lab)) and said in readout(shown)
            assert boxes[sliders[0]].input_value() == "43.21"
        assert "<img src=x" in readout(shown)
        shown.get_by_role("button", name="Reset").tap()
        assert readout(shown) == before


def test_points_are_added_and_deleted_and_kept_in_the_menu(reader):
    path = next(path for path in NOTEBOOKS if "labs.playground(" in path.read_text("utf-8"))
    with reader(f"{path.stem}.html") as page:
        shown = page.locator(".lrsvm-lab", has=page.locator("[data-control=points]")).first
        shown.scroll_into_view_if_needed()
        points, menu = live(shown).locator("[data-kind=point]"), shown.get_by_role("combobox").first
        menu.select_option(index=menu.locator("option").count() - 1)
        expect(points).to_have_count(0)
        area = shown.locator("[data-kind=tap]").first
        for count, (tool, across) in enumerate([("class 0", 0.3), ("class 1", 0.7)], 1):
            shown.get_by_role("button", name=tool).click()
            page.mouse.click(*spot(area, across))
            expect(points).to_have_count(count)
        shown.get_by_text("Type a point").click()
        shown.get_by_role("button", name="Use the tool there").click()
        expect(points).to_have_count(3)
        shown.get_by_role("button", name="delete").click()
        page.mouse.click(*spot(area, 0.3))
        expect(points).to_have_count(2)
        mine = readout(shown)
        menu.select_option(index=0)
        assert readout(shown) != mine
        menu.select_option(label="your own points")
        assert readout(shown) == mine


def test_the_readers_function_trains_the_lab_and_play_runs_to_the_end(reader):
    with reader("05_gradient_descent.html") as page:
        task = part(page, "exercise", name="penalised_gradient")
        cell = json.loads(task.get_attribute("data-about"))["cell"]
        shown = live(part(page, "lab", uses=[cell]))
        assert "course's function" in readout(shown)
        check(task, "def my_penalised_gradient(beta, X_hat, y, lam):\n    return 0 * beta")
        assert "fails its check" in readout(shown)
        check(task, solution(task))
        lab = labs.train_logistic(exercises.penalised_gradient.answer)
        assert readout(shown) == words(lab)

        page.reload()
        shown = live(part(page, "lab", uses=[cell]))
        assert readout(shown) == words(lab)
        name = next(name for name, c in lab.controls.items() if getattr(c, "play", False))
        play = shown.locator(".lrsvm-play")
        play.click()
        expect(play).to_have_attribute("aria-pressed", "true")
        expect(play).to_have_attribute("aria-pressed", "false")
        lab.set(**{name: lab.controls[name].steps[-1]})
        assert readout(shown) == words(lab)


def test_an_endless_loop_never_costs_the_answer(reader):
    with reader(FIRST) as page:
        shown, lab = live(part(page, "lab")), labs.fit_by_hand()
        main, other, *_ = lab.controls
        move(shown, lab, main)
        task = part(page, "exercise", name="scores")
        assert "never ends" in check(task, "def my_scores(X, w, b):\n    while True: pass")
        assert "RecursionError" in check(task, "def my_scores(*a):\n    return my_scores(*a)")
        assert "line 2, `return X @`" in check(task, "def my_scores(X, w, b):\n    return X @")

        stuck = "import itertools\nsum(itertools.repeat(0))"  # in C, where no watch can stop it
        write(task, stuck)
        task.get_by_role("button", name="Check").click()
        page.wait_for_timeout(500)
        task.get_by_role("button", name="Stop").click()
        expect(task.locator(".lrsvm-reply")).to_contain_text("You stopped")
        move(shown, lab, other)
        assert readout(shown) == words(lab)  # from a new Python, which has the first move too

        task.get_by_role("button", name="Check").click()
        page.reload()
        task = part(page, "exercise", name="scores")
        expect(task.locator(".cm-line")).to_have_text(stuck.splitlines())
        assert check(task, SCORES).startswith("✓ Correct")


def test_work_stays_text_survives_a_reload_and_downloads_as_the_notebook(reader):
    code = f'print("{MARKUP}")\n{SCORES}'
    with reader(FIRST) as page:
        gone = {"kind": "exercise", "chapter": "00_start_here", "cell": "x", "text": "old = 1"}
        page.evaluate("text => localStorage.setItem('lrsvm/1/answer/gone', text)", json.dumps(gone))
        page.evaluate("localStorage.setItem('lrsvm/1/answer/reading_shapes', '{damaged')")
        assert MARKUP in check(part(page, "exercise", name="count_mistakes"), f'1 / "{MARKUP}"')
        problem = part(page, "problem", name="boundary_on_paper")
        problem.get_by_role("textbox").fill(MARKUP)
        assert MARKUP[:30] in check(problem)
        problem.get_by_role("textbox").fill(str(exercises.boundary_on_paper.answer))
        assert "is right" in check(problem)
        part(page, "question", name="count_or_cost").get_by_role("button").first.click()
        assert check(part(page, "exercise", name="scores"), code).startswith(f"{MARKUP}\n✓ Correct")
        replies = page.locator(".lrsvm-reply").all_text_contents()

        page.reload()
        expect(page.locator(".lrsvm-reply")).to_have_text(replies)
        expect(part(page, "exercise", name="scores").locator(".cm-line")).to_have_text(
            code.splitlines()
        )
        assert page.evaluate("window.ran") is None
        assert page.locator(".lrsvm-reply *").count() == 0
        with page.expect_download() as download:
            page.get_by_role("button", name="Download as a notebook").click()
        assert download.value.suggested_filename == "00_start_here.ipynb"
        mine = nbformat.read(download.value.path(), as_version=4)
        nbformat.validate(mine)
        sources = [cell.source for cell in mine.cells]
        assert code in sources and sources[-1].endswith("old = 1")
        states = progress.states(progress.tasks(ROOT), [mine])
        started = {task.name: state for task, state in states.items() if state != "not started"}
        assert started == {"scores": "solved", "count_mistakes": "tried"}

        anchor = part(page, "exercise", name="scores").get_attribute("id")
        page.goto("index.html")
        link = page.locator(".lrsvm-progress a")
        expect(link).to_contain_text("Go on with")
        assert link.get_attribute("href") == f"{FIRST}#{anchor}"


def test_a_browser_that_saves_nothing_says_so_and_the_download_still_has_the_answer(reader):
    with reader(FIRST, python=False) as page:
        page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
        write(task := part(page, "exercise", name="scores"), SCORES)
        expect(task).to_have_attribute("data-unsaved", re.compile("not saving"))
        with page.expect_download() as download:
            page.get_by_role("button", name="Download as a notebook").click()
        assert SCORES in [cell.source for cell in parse(download.value.path().read_bytes()).cells]
