"""Chapter 10's form in Chromium, used as a learner uses it."""

import csv
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from lrsvm_helpers import datasets
from tools.browser import jupyter

expect.set_options(timeout=60_000)
PENGUINS = (datasets.FOLDER / "penguins.csv").read_text("utf-8").splitlines()


@pytest.fixture(scope="module", params=["jupyterlab", "nbclassic"])
def server(request):
    """The classic notebook, on ipywidgets 7.7.1, is the nearest thing to Colab's front end."""
    python = [request.getfixturevalue("colab")] if request.param == "nbclassic" else []
    with jupyter(request.param, *python) as started:
        started.write("form.ipynb", "from lrsvm_helpers import Workbench\nWorkbench()")
        yield started, request.param


@contextmanager
def form(server, width=1100):
    started, front_end = server
    if front_end == "jupyterlab":
        with started.run_all("form.ipynb", width=width) as page:
            yield page.locator(".lrsvm-workbench")
        return
    with started.page("nbclassic/notebooks/form.ipynb", width=width) as page:
        page.wait_for_function("window.Jupyter?.notebook?.kernel?.info_reply?.status === 'ok'")
        page.wait_for_function("Jupyter.notebook.kernel.widget_manager")
        page.evaluate("Jupyter.notebook.execute_all_cells()")
        yield page.locator(".lrsvm-workbench")


def press(part, name):
    part.get_by_role("button", name=name).first.click()


def upload(part, path):
    with part.page.expect_file_chooser() as chooser:
        press(part, "Upload")
    chooser.value.set_files(path)


def write(path, rows):
    """The first birds' measurements and sex."""
    path.write_text("\n".join(",".join(line.split(",")[2:7]) for line in PENGUINS[: rows + 1]))
    return path


def test_a_corrected_file_and_the_same_upload_are_read_again(server, tmp_path):
    mine = write(server[0].folder / "mine.csv", 0)
    with form(server) as bench:
        path = bench.get_by_placeholder("type a path").first
        path.fill("nowhere.csv")
        path.press("Enter")
        expect(bench).to_contain_text(str(mine.with_name("nowhere.csv")))
        path.fill("mine.csv")
        path.press("Enter")
        expect(bench).to_contain_text("only one row")
        write(mine, 46)
        path.press("Enter")
        expect(bench).to_contain_text("mine.csv: 41 rows")
        write(mine, 106)
        press(bench, "Compare")
        expect(bench).to_contain_text("Trained on 75 rows")
        sent = write(tmp_path / "sent.csv", 66)
        for _ in range(2):
            upload(bench, sent)
            expect(bench).not_to_contain_text("Trained on")
            expect(bench).to_contain_text("sent.csv: 60 rows")
            press(bench, "Compare")
            expect(bench).to_contain_text("Trained on 45 rows")


def test_an_awkward_file_to_a_download_in_a_narrow_window(server, tmp_path):
    rows = [line.split(",") for line in PENGUINS[1:]]
    rows[0][2], rows[20][4] = "391", "broken"
    lines = [";".join([*row[1:5], row[6]]).replace(".", ",") for row in rows]
    header = "Insel;Schnabellänge <b>außen</b>;$Tiefe$;Flosse;Geschlecht"
    (awkward := tmp_path / "vögel.csv").write_text("\n".join([header, *lines]), "cp1252")
    new = "Name;$Tiefe$;Insel;Schnabellänge <b>außen</b>\n=1+1;21,5;Anvers;50,1"
    (tmp_path / "neu.csv").write_text(new, "utf-8")
    with form(server, width=360) as bench:
        upload(bench, awkward)
        expect(bench).to_contain_text("marked menu")
        doubt = bench.locator(".lrsvm-column").first
        expect(doubt).to_have_text("(automatic)featurecategoryidentifierleave outFlosse")
        doubt.locator("select").select_option(index=4)
        expect(bench).to_contain_text("Left out 'Flosse': as asked.")
        press(bench, "Compare")
        expect(bench).to_contain_text("Check line 2, column “Schnabellänge <b>außen</b>”: 391")
        expect(bench.locator(".lrsvm-lab")).to_have_count(2)
        predict = bench.locator(".lrsvm-predict")
        upload(predict, tmp_path / "neu.csv")
        expect(predict).to_contain_text("neu.csv: press")
        press(predict, "Predict a file")
        expect(predict).to_contain_text("Anvers")
        with bench.page.expect_download() as download:
            predict.get_by_role("link", name="Download").click()
        saved = server[0].folder / download.value.suggested_filename
        assert download.value.path().read_bytes() == saved.read_bytes()
        _, row = csv.reader(saved.read_text("utf-8-sig").splitlines(), delimiter=";")
        assert row[:5] == ["'=1+1", "21,5", "Anvers", "50,1", "male"]
        expect(bench.locator("table").last).to_contain_text("$Tiefe$")
        edge = bench.evaluate("root => root.getBoundingClientRect().right")
        ends = "parts => parts.map(part => part.getBoundingClientRect().right)"
        assert max(bench.locator("table, select, input, button").evaluate_all(ends)) <= edge + 1
        assert edge <= 360
