"""The website as a book, and its notebooks in JupyterLite. See docs/website.md."""

import csv
import json
import os
import re
from urllib.parse import parse_qs, unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from lrsvm_helpers import compare, datasets, labs, read_table
from tools import NOTEBOOKS, ROOT
from tools.browser import drag
from tools.cells import has_tag
from tools.site import pages
from tools.site.__main__ import main
from tools.site.book import DOCS
from tools.site.bundle import node_modules
from tools.site.maths import stacked
from tools.site.visit import tab

expect.set_options(timeout=60_000)
CHAPTERS = [path.stem for path in NOTEBOOKS]
PAGES = ["index", *CHAPTERS, *DOCS, "search"]
# JupyterLite's own service worker answers these, so they never reach a server.
INTERNAL = r"^(Fetched )?http://127\.0\.0\.1:\d+/.*api/(drive|service-worker-heartbeat)$"
NOTEBOOK = "jupyterapp.shell.currentWidget"


def read(site_folder, name):
    if not (file := site_folder / f"{name}.html").exists() and name in CHAPTERS:
        assert "SITE" in os.environ
        pytest.skip("That site was built with --only.")
    return BeautifulSoup(file.read_text("utf-8"), "html.parser")


def before_python(page, name):
    """Open a page on which Python never arrives."""
    page.route(
        "**/live/worker*", lambda route: route.fulfill(body="", content_type="text/javascript")
    )
    page.goto(f"{name}.html", wait_until="networkidle")
    expect(page.locator("[aria-busy=true]")).to_have_count(0)  # a lab fades while its frames load


def serious(page, **options):
    page.add_script_tag(path=node_modules() / "axe-core" / "axe.min.js")
    found = page.evaluate(
        "options => axe.run({exclude: ['.katex-html']}, options).then(r => r.violations)",
        {"resultTypes": ["violations"], **options},
    )
    grave = (each for each in found if each["impact"] in ("serious", "critical"))
    return [(each["id"], each["nodes"][0]["html"][:200]) for each in grave]


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_light_accessible_and_fits_a_phone(browser, site, site_folder, name):
    read(site_folder, name)
    with tab(browser, site, width=360, touch=True) as (page, faults):
        sizes = []
        page.on("response", lambda got: sizes.append(int(got.headers.get("content-length", 0))))
        before_python(page, name)
        assert 50_000 < sum(sizes) < 1_000_000
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        for picture in page.locator(".picture img").all():  # shrunk, its text could not be read
            assert picture.evaluate("image => image.naturalWidth < 2.2 * image.clientWidth")
        assert serious(page) == []
        assert faults == []


@pytest.mark.parametrize("name", ["index", CHAPTERS[0]])
def test_the_dark_theme_can_be_read(browser, site, name):
    with tab(browser, site, width=1400) as (page, _):
        page.emulate_media(color_scheme="dark")
        before_python(page, name)
        paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert max(map(int, re.findall(r"\d+", paper))) < 60
        assert serious(page) == []


@pytest.mark.parametrize("name", PAGES)
def test_no_link_is_dead(site_folder, name):
    for tag in read(site_folder, name).select("[href], [src]"):
        link = urlsplit(tag.get("href") or tag.get("src"))
        if link.scheme:
            assert tag.name == "a" or link.scheme == "data"
            continue
        assert not link.path.startswith("/")
        target = site_folder / (link.path or f"{name}.html")
        assert target.is_file(), tag
        assert not link.fragment or f'id="{unquote(link.fragment)}"' in target.read_text("utf-8")
        for notebook in parse_qs(link.query).get("path", []):
            assert (site_folder / "lite" / "files" / notebook).is_file()


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_chapter_has_what_teaches_and_no_plumbing(site_folder, path):
    article = read(site_folder, path.stem).article
    cells = [c for c in nbformat.read(path, 4).cells if not has_tag(c, "notebook-only")]
    # A picture on the site never changes, so it cannot show a reader's own function.
    assert not any(re.search(r"labs\.show_\w+\(.*\bmy_", cell.source) for cell in cells)
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert len(article.select("h2")) == len(re.findall(r"(?m)^## ", prose))
    assert len(article.select(":is(.formula, .wide) > .katex-display")) == prose.count("$$") // 2
    printed = [out.text for cell in cells for out in cell.get("outputs", []) if "text" in out]
    assert [pre.text for pre in article.select(".printed")] == [t.rstrip() for t in printed]
    assert all(len(image["alt"]) > 20 for image in article.select(".picture img"))
    assert article.select_one(".as-notebook a")["href"].endswith(path.name)
    for part in article.select(".highlight"):
        assert not re.search(r"\blabs\.|\bexercises\.|show_source|Set-up", part.text)
    for part in article.select(".katex, .highlight, .printed, .to-notebook, .lrsvm-part, code"):
        part.extract()
    assert not re.findall(r".*(?:\$|\*\*|Not started yet|Run All|Shift\+Enter).*", article.text)


def test_search_finds_a_word_of_the_text(browser, site):
    with tab(browser, site) as (page, faults):
        before_python(page, "reference")
        page.get_by_role("textbox", name="Search").fill("biologist")
        page.keyboard.press("Enter")
        expect(page.locator("#search-results li a").first).to_have_text("0. Start here")
        assert faults == []


def test_a_handout_has_the_chapter_and_no_navigation(browser, site):
    with tab(browser, site, width=660) as (page, _):  # the width of A4 inside its margins
        page.emulate_media(color_scheme="dark")
        before_python(page, CHAPTERS[0])
        page.emulate_media(media="print")
        assert (
            page.locator("aside, header, footer, button:not(.lrsvm-choice), .as-notebook")
            .filter(visible=True)
            .all()
            == []
        )
        assert (
            page.evaluate("getComputedStyle(document.querySelector('h1')).color") == "rgb(0, 0, 0)"
        )
        expect(page.locator("article img").first).to_be_visible()
        expect(page.locator(".lrsvm-glass svg").first).to_be_visible()


def run_in_lite(page, name, until=None):
    """Follow a page's link to its notebook, and run the cells as far as the one with this text."""
    before_python(page, name)
    page.get_by_role("link", name="Open as a notebook").click()
    idle = f"window.jupyterapp && {NOTEBOOK}?.sessionContext?.session?.kernel?.status === 'idle'"
    page.wait_for_function(idle, timeout=180_000)
    sources = [cell.source for cell in nbformat.read(ROOT / f"notebooks/{name}.ipynb", 4).cells]
    last = next((i for i, text in enumerate(sources) if until and until in text), len(sources) - 2)
    page.evaluate(f"{NOTEBOOK}.content.activeCellIndex = {last + 1}")
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-above')")
    cells = page.evaluate(f"{NOTEBOOK}.model.toJSON().cells")
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert [out for out in outputs if "ename" in out or out.get("name") == "stderr"] == []
    return sources


def go_to(page, index):
    page.evaluate(f"{NOTEBOOK}.content.scrollToItem({index}, 'start')")


def test_a_chapter_runs_in_jupyterlite_and_its_lab_moves(browser, site):
    with tab(browser, site) as (page, faults):
        sources = run_in_lite(page, CHAPTERS[0])
        go_to(page, sources.index("labs.fit_by_hand()"))
        expected = labs.fit_by_hand()
        name, control = next(iter(expected.controls.items()))
        expected.set(**{name: control.steps[-1]})
        drag(page.locator(".lrsvm-lab .widget-slider").first, 1.05)
        for figure in expected.figures.values():
            expect(page.locator(".lrsvm-readout").first).to_contain_text(figure)
        assert [fault for fault in faults if not re.search(INTERNAL, fault)] == []


def test_the_form_reads_a_readers_files_in_jupyterlite(browser, site, site_folder, tmp_path):
    import openpyxl

    read(site_folder, "10_your_own_data")
    lines = (datasets.FOLDER / "penguins.csv").read_text("utf-8").splitlines()
    rows = [row[2:7] for row in csv.reader(lines[:107])]
    rows[0][0] = "longueur du bec, mesurée à côté"
    with (tmp_path / "birds.csv").open("w", encoding="cp1252", newline="") as file:
        csv.writer(file).writerows(rows)
    workbook = openpyxl.Workbook()
    for row in rows[:67]:
        workbook.active.append(row)
    workbook.save(tmp_path / "birds.xlsx")
    with tab(browser, site) as (page, faults):
        sources = run_in_lite(page, "10_your_own_data", until=pages.FORM)
        go_to(page, next(i for i, text in enumerate(sources) if pages.FORM in text))
        form, sent = page.locator(".lrsvm-workbench"), []
        page.context.on("request", lambda request: sent.append((request.method, request.url)))
        for path in (tmp_path / "birds.csv", tmp_path / "birds.xlsx"):
            with page.expect_file_chooser() as chooser:
                form.get_by_role("button", name="Upload").first.click()
            chooser.value.set_files(path)
            data = read_table(path)
            expect(form).to_contain_text(f"{path.name}: {len(data.y)} rows")
            form.get_by_role("button", name="Compare").click()
            expect(form).to_contain_text(f"Trained on {len(compare(data).train_rows)} rows")
        posted = [url for method, url in sent if method != "GET"]
        assert [fault for fault in faults + posted if not re.search(INTERNAL, fault)] == []


def test_a_shipped_pyodide_is_the_only_one_that_jupyterlite_knows(site_folder):
    config = json.loads((site_folder / "lite" / "jupyter-lite.json").read_bytes())
    [kernel] = config["jupyter-config-data"]["litePluginSettings"].values()
    assert kernel["disablePyPIFallback"]
    assert ("//" in kernel["pyodideUrl"]) != (site_folder / "pyodide").exists()


def test_links_lead_to_pages_and_code_is_left_alone():
    text = (
        "[a](01_x.ipynb#The-Rule) [b](../docs/other.md)\n```\nf[0](x)\n```\n$[0, 1](z)$ `g[i](y)`"
    )
    assert pages.relinked(text, {"01_x.ipynb": "01_x"}) == text.replace(
        "01_x.ipynb#The-Rule) [b](../docs/other.md)", "01_x.md#the-rule) b"
    )


def test_a_phone_gets_one_formula_or_reason_to_a_line():
    assert stacked(r"a \qquad b").count(r"\\") == 1
    assert stacked(r"\frac{a \qquad b}{c}") == r"\frac{a \qquad b}{c}"
    steps = "\\begin{aligned}\na &= b && \\text{why} \\\\\n&= c && \\text{so}\n\\end{aligned}"
    rows = [
        re.sub(r"\[.*?\]|\\quad|\\footnotesize|\s", "", row) for row in stacked(steps).split("\\\\")
    ]
    assert rows == [r"\begin{aligned}a&=b", r"&\text{why}", "&=c", r"&\text{so}\end{aligned}"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [([], "other than this site"), (["--only", "99"], "99"), (["--pyodide", "."], "Pyodide")],
)
def test_a_bad_request_is_refused_and_no_file_is_lost(tmp_path, capsys, arguments, complaint):
    (tmp_path / "mine.txt").touch()
    with pytest.raises(SystemExit):
        main(["--out", str(tmp_path), *arguments])
    assert complaint in capsys.readouterr().err.splitlines()[-1]
    assert (tmp_path / "mine.txt").exists()
