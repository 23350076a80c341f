"""read_table on files as people save them: the same Dataset, or a sentence that settles it."""

import csv
import datetime
import io
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from lrsvm_helpers.datasets import FOLDER
from lrsvm_helpers.tables import Doubt, features, grids, label_choices, read_table

BODY = "1.5,1200,yes\n-2.25,980,no\n3.1,15000,yes\n0.5,1100,no\n4.75,3400,no\n"
CLEAN = "size,mass,ok\n" + BODY
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
X = [[1.5, 1200], [-2.25, 980], [3.1, 15000], [0.5, 1100], [4.75, 3400]]
Y = [1, 0, 1, 0, 0]
WORKBOOKS = Path(__file__).parent / "workbooks"  # saved by LibreOffice Calc


def read(text, *args, **options):
    return read_table(text.encode(), *args, **options)


def table(**columns):
    """Text with these columns, then a feature z and a label y."""
    m = len(next(iter(columns.values())))
    columns |= {"z": [i % 5 + 0.5 for i in range(m)], "y": [i % 2 for i in range(m)]}
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def notes(data):
    return " ".join(data.notes)


SAVED = {
    "clean": CLEAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", " "),
    "aligned": "  " + CLEAN.replace(",", "    ").replace("\n", " \n  "),
    "decimal commas": SEMICOLONS,
    "sep line": "sep=;\r\n" + SEMICOLONS,
    "title": "Results of the trial\n" + SEMICOLONS,
    "title with a comma": "Results, March\n\n" + SEMICOLONS,
    "padded title": "Results,,\n,,\n" + CLEAN,
    "title as wide as the table": "Results for March\n\n" + CLEAN.replace(",", " "),
    "long title": "Results of the trial in March\n" + CLEAN.replace(",", " "),
    "export details": "Exported,2024-01-05\nRows,5\n" + CLEAN,
    "group names": "measured,,outcome\n" + CLEAN,
    "empty rows": "\n" + CLEAN.replace("no\n", "no\n\n,,\n  \n"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator below the header": "size,mass,ok\n" + BODY.replace("\n", ",\n"),
    "padded": CLEAN.replace(",", " , "),
    "quoted and padded": CLEAN.replace("1200", ' "1200" '),
    "thousands commas": CLEAN.replace("1200", '"1,200.0"'),
    "thousands points": SEMICOLONS.replace("1200", "1.200,0"),
    "thousands spaces": SEMICOLONS.replace("15000", "15\u00a0000"),
    "minus sign": CLEAN.replace("-", "−"),
    "exponent": CLEAN.replace("1200", "1.2E+03"),
    "letter case": CLEAN.replace("15000,yes", "15000,YES").replace("1100,no", "1100,No"),
    "totals": CLEAN + "Total,21680,\n",
    "totals above a footnote": CLEAN + "Total,21680,2\nAverage,33,0.4\nSource: us\n",
    "comments": '# note, with a comma\n# a, b, c\n\n# "unclosed, and; more\n# x, y, z\n' + CLEAN,
    "a comment with no space": "#size, mass, outcome\n" + CLEAN,
    "one comment": "# size, mass, and the outcome\n" + SEMICOLONS,
    "a comment with quotes": '# from, "the" trial\n' + CLEAN,
    "prices": SEMICOLONS.replace("1200", "1.200")
    .replace("15000", "15.000")
    .replace("1100", "1.100")
    .replace("3400", "3.400"),
    "footnote": CLEAN + "\nSource: the laboratory\n",
    "a count of rows": CLEAN + "\n(5 rows affected)\n",
    "pandas index": "".join(
        f"{i},{row}\n" for i, row in zip(["", 7, 2, 9, 4, 30], CLEAN.split(), strict=True)
    ),
    "R row names": "size,mass,ok\n"
    + "".join(f'"{i + 1}",{row}\n' for i, row in enumerate(BODY.split())),
}


@pytest.mark.parametrize("form", SAVED)
def test_saved_forms_give_the_same_dataset(form):
    data = read(SAVED[form])
    assert (data.X.tolist(), data.y.tolist()) == (X, Y)
    assert (data.feature_names, data.class_names) == (("size", "mass"), ("no", "yes"))


@pytest.mark.parametrize(
    ("form", "note"),
    [
        ("title", "line 1 ('Results of the trial'): above or below"),
        ("totals", "line 7 ('Total'): above or below"),
        ("footnote", "line 8 ('Source: the laboratory'): above or below"),
        ("pandas index", "Left out 'column 1'"),
    ],
)
def test_what_is_left_out_is_noted(form, note):
    assert note in notes(read(SAVED[form]))


@pytest.mark.parametrize(
    ("encoding", "name", "no", "yes"),
    [
        *[(e, "<b>$身高$", "否", "是") for e in ("utf-8", "utf-8-sig", "utf-16", "gbk")],
        *[(e, "Zürich", "no", "sí") for e in ("utf-8", "cp1252")],
        ("cp1252", "Größe in €", "nein", "ja"),
        ("cp1252", "température", "décès", "survie"),
        *[("cp1252", name, "non", "oui") for name in ("préféré", "l’été", "Größe", "Pontuação")],
        *[("utf-8", name, "0", "1") for name in ("PRÉFÉRÉ", "Préféré")],
        ("gbk", "使用App数", "no", "yes"),
    ],
)
def test_encodings(encoding, name, no, yes):
    data = read_table((f"{name},y\n" + f"1.5,{yes}\n2.5,{no}\n" * 10).encode(encoding))
    assert (data.feature_names, data.class_names) == ((name,), (no, yes))
    assert data.y.tolist() == [1, 0] * 10
    assert ("Read the text as" in notes(data)) == (encoding in ("cp1252", "gbk"))


@pytest.mark.parametrize(
    "encoding",
    ["cp1251", "Windows-1251", "koi8-r", "utf-8-sig", "UTF8", "utf-16-le", "GBK", "sjis"],
)
def test_another_encoding_can_be_named(encoding):
    data = read_table("рост,y\n1.5,да\n2.5,нет\n".encode(encoding), encoding=encoding)
    assert (data.feature_names, data.class_names) == (("рост",), ("нет", "да"))


def test_text_that_fits_no_usual_encoding_is_refused():
    saved = "town,y\n廣州,0\n北京,1\n".encode("gbk")
    with pytest.raises(ValueError, match="encoding="):
        read_table(saved)
    assert read_table(saved, encoding="gbk").feature_names == ("town = 北京",)


@pytest.mark.parametrize("ones", [4, 6, 8])
@pytest.mark.parametrize(
    ("encoding", "classes", "towns", "unit"),
    [
        ("cp949", "합격 불합격", "서울 부산 대구", "세"),
        ("cp1251", "да нет", "Тверь Москва Омск", " лет"),
        ("cp1251", "болен здоров", "Ярославль Азов Omsk", " кг"),
        ("cp950", "是 否", "臺北 高雄 新竹", "歲"),
        ("gbk", "合格 不合格", "北京 上海 广州", "岁"),
        ("cp1250", "żywy śpiący", "Łódź Kraków Świdnica", " zł"),
        ("cp1252", "sí no", "Évora Ávila Zürich", " €"),
    ],
)
def test_a_wrong_guess_at_the_encoding_changes_no_number(encoding, classes, towns, unit, ones):
    classes, towns = classes.split(), towns.split()
    rows = [f"{towns[i % 3]},{20 + i % 7}{unit},{classes[i >= ones]}\n" for i in range(12)]
    text = "town,age,y\n" + "".join(rows)
    right, guessed = read(text), read_table(text.encode(encoding))
    assert right.X[:, 2].tolist() == [20 + i % 7 for i in range(12)]
    assert (guessed.X.tolist(), guessed.y.tolist()) == (right.X.tolist(), right.y.tolist())
    assert read_table(text.encode(encoding), positive=classes[1]).y.sum() == 12 - ones


def test_sources(tmp_path, monkeypatch):
    path = tmp_path / "my data.txt"
    path.write_text(CLEAN)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    saved = path.read_bytes()
    for source in (path, str(path), "~/my data.txt", memoryview(saved), io.BytesIO(saved)):
        assert read_table(source).X.tolist() == X
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileNotFoundError) as error:
        read_table("absent.csv")
    assert str(tmp_path / "absent.csv") in str(error.value)
    with pytest.raises(FileNotFoundError, match="no file at"):
        read_table(tmp_path)
    with pytest.raises(ValueError, match="mode 'rb'"):
        read_table(io.StringIO(CLEAN))


def test_shipped_tables():
    wdbc = read_table(FOLDER / "wdbc.csv")
    assert (wdbc.X.shape, wdbc.y.sum(), wdbc.X[0, 0]) == ((569, 30), 212, 17.99)
    assert (wdbc.X.dtype, wdbc.y.dtype) == (float, int)
    assert read_table(FOLDER / "challenger.csv").feature_names == ("temperature_f", "n_distressed")
    penguins = read_table(FOLDER / "penguins.csv", "sex")
    assert (penguins.X.shape, penguins.class_names) == ((333, 9), ("male", "female"))
    iris = read_table(FOLDER / "iris.csv", positive="Versicolor")
    assert (iris.y.sum(), iris.y[50], iris.class_names) == (50, 1, ("other", "versicolor"))


@pytest.mark.parametrize("separator", ", ")
@pytest.mark.parametrize("top", ["", "Results\n", "# made in May, by us, at home, alone\n"])
def test_no_header(top, separator):
    data = read(top + BODY.replace(",", separator))
    assert (data.X.tolist(), data.feature_names) == (X, ("column 1", "column 2"))


@pytest.mark.parametrize("separator", ",; \t|")
def test_two_columns_of_whole_numbers(separator):
    text = "5,0\n7,1\n3,100\n".replace(",", separator)
    for head in ("", f"x{separator}y\n"):
        assert read(head + text, positive=1).X.tolist() == [[5], [7], [3]]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("title", ["", "Our survey\n"])
@pytest.mark.parametrize("when", ["2024-01-05 10:00", "2024/01/05 3:01:11 PM GMT+1"])
@pytest.mark.parametrize("remark", ["", "good", 'Long, but "fine".\nThank you'])
def test_a_survey_with_times_and_remarks(separator, title, when, remark):
    saved = io.StringIO()
    rows = [[when, 20 + i % 7, i % 2, remark * (i % 3 == 0)] for i in range(60)]
    csv.writer(saved, delimiter=separator).writerows([["Timestamp", "age", "y", "remark"], *rows])
    data = read(title + saved.getvalue(), "y")
    assert (data.X.tolist(), data.y.tolist()) == ([row[1:2] for row in rows], [0, 1] * 30)


@pytest.mark.parametrize("separator", ";\t|")
def test_a_comma_in_every_name_is_no_separator(separator):
    rows = "".join(f"Smith, Mr. {i}{separator}{i}.5{separator}{i % 2}\n" for i in range(8))
    assert read("Results, May\n" + rows).X.ravel().tolist() == [i + 0.5 for i in range(8)]


def test_padded_tabs_beside_text_with_spaces():
    rows = [f" Smith, Mr. {'AB'[i % 2]} \t {i}.5 \t {i % 2} \n" for i in range(8)]
    assert read(" who \t x \t y \n" + "".join(rows)).feature_names == ("who = Smith, Mr. B", "x")


def test_a_word_after_a_space_can_be_a_column_and_no_unit():
    assert read("x y\n1.5 yes\n2.5 no\n").y.tolist() == [1, 0]


def test_a_first_row_with_a_gap_is_data():
    assert "Dropped 1 of 6 rows" in notes(read("?,5,no\n" + BODY))
    assert "Dropped 1 of 6 rows" in notes(read(",5,no\n" + BODY))


def test_tables_of_words_alone():
    body = "red,big,p\nred,small,e\nblue,big,e\nblue,small,p\nred,big,p\n"
    assert read(body).y.tolist() == [0, 1, 1, 0, 0]
    assert read("cap,size,class\n" + body).feature_names == ("cap = red", "size = small")


def test_a_first_row_of_rare_words_and_numbers_is_asked_about():
    body = "green,1.5,huge,0\n" + "red,2.5,big,1\nblue,0.5,small,0\n" * 4
    with pytest.raises(ValueError, match="header=True or header=False"):
        read(body)
    assert len(read(body, header=False).y) == 9


def test_names_may_start_with_a_hash():
    assert read("# of rooms,mass,ok\n" + BODY).feature_names == ("# of rooms", "mass")
    assert read('#size,"mass",ok\n' + BODY).feature_names == ("#size", "mass")
    assert read("#cap,y\n" + "red,p\nblue,e\n" * 3).feature_names == ("#cap = red",)


def test_numbers_as_names():
    assert read("0,1,2\n" + BODY).X.tolist() == X
    assert read("0,1,target\n" + BODY).X.tolist() == X
    assert read("size,2020,ok\n" + BODY).feature_names == ("size", "2020")
    assert read("2h glucose,y\n95,0\n140,1\n").feature_names == ("2h glucose",)
    with pytest.raises(ValueError, match="Line 1 .* header=True or header=False"):
        read("2019,2020,ok\n" + BODY)
    assert read("2019,2020,ok\n" + BODY, header=True).feature_names == ("2019", "2020")
    assert len(read("2019,2020,ok\n" + BODY, header=False, positive="yes").y) == 6


def test_repeated_and_empty_names():
    assert read("a,a,y\n" + BODY).feature_names == ("a", "a #2")
    assert read("a,,y\n" + BODY).feature_names == ("a", "column 2")


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        ("1 0 1.0", ("0", "1")),
        ("+1 -1 1", ("-1", "1")),
        ("4 2 4", ("2", "4")),
        ("10 9 10", ("9", "10")),
        ("1 2 1", ("2", "1")),
        ("TRUE False true", ("False", "TRUE")),
        ("ill not_ill ILL", ("not_ill", "ill")),
        ("present absent present", ("absent", "present")),
        ("tested_positive tested_negative tested_positive", ("tested_negative", "tested_positive")),
        ("Some None some", ("None", "Some")),
    ],
)
def test_which_class_becomes_one(cells, names):
    data = read("x,y\n" + "".join(f"{i}.5,{cell}\n" for i, cell in enumerate(cells.split())))
    assert (data.y.tolist(), data.class_names) == ([1, 0, 1], names)
    assert f"class 1 is {names[1]!r}" in notes(data)


@pytest.mark.parametrize(("rare", "common"), [("fraud", "legit"), ("spam", "ham")])
def test_failing_yes_or_no_the_rarer_class_is_one(rare, common):
    data = read(f"x,y\n0.5,{common}\n1.5,{rare}\n2.5,{common}\n")
    assert (data.y.tolist(), data.class_names) == ([0, 1, 0], (common, rare))


def test_choosing_the_label():
    text = "ok,x\n1,0.5\n0,1.5\n1,2.5\n"
    for label in ("ok", "OK", 0, -2, np.int64(0)):
        assert read(text, label).y.tolist() == [1, 0, 1]
    assert read(text, "ok", positive=0.0).y.tolist() == [0, 1, 0]


def test_missing_cells():
    data = read(CLEAN + "NA,1,no\n1,?,no\n1,1,\n-999.0,1,no\n", missing=-999)
    assert data.X.tolist() == X
    assert "3 of 8 rows for missing cells (2 in 'size', 1 in 'mass')" in notes(data)
    assert "line 7, 8, 10" in notes(data)


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("a", [""] * 17, "empty"),
        ("a", ["late", "ill", *[""] * 15], "more than half"),
        ("a", [7] * 16 + [""], "constant"),
        ("n", range(1, 18), "row numbers"),
        ("a", np.random.default_rng(0).permutation(150) + 1001, "row numbers"),
        ("PassengerId", range(500, 670, 10), "identifiers"),
        ("Sample code number", [1000025 + 7 * min(i, 15) for i in range(17)], "identifiers"),
        ("Unnamed: 0", range(3, 54, 3), "identifiers"),
        ("Unnamed: 0", [3, 9, 3, 0, 7, 7, 1, 3], "identifiers"),
        ("#", [3, 9, 4, 12, 7, 8, 1, 2], "row numbers"),
        ("index", [3, 9, 3, 0, 7, 7, 1, 2], "identifiers"),
        ("a", [f"P{i}" for i in range(17)], "identifiers"),
        ("a", [f"town {i % 101}" for i in range(1000)], "101 categories"),
        ("a", ["2024-01-05", "2024-01-06"] * 8, "dates"),
        ("a", ["5.1.2024", "6.1.2024"] * 8, "dates"),
        ("a", ["5 Jan 2024", "6 Jan 2024"] * 8, "dates"),
        ("day", range(45300, 45317), "dates"),
        ("obs", ["", *range(2, 18)], "row numbers"),
        ("visit_date", [20240105, 20240106] * 8, "dates"),
        ("Buchungstag", [20240105, 20241231] * 8, "dates"),
        ("Ticket", [f"PC {i}" if i % 4 == 0 else 347 * i for i in range(80)], "identifiers"),
    ],
)
def test_columns_left_out(name, cells, reason):
    data = read(table(**{name: cells}))
    assert (data.feature_names, len(data.y)) == (("z",), len(cells))
    assert any(f"Left out {name!r}" in note and reason in note for note in data.notes)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("income", range(21000, 38000, 1000)),
        ("population", range(19_000_101, 21_000_000, 123_457)),
        ("age", range(20, 37)),
        ("glycaemic index", range(30, 81, 3)),
        ("acid", range(30, 81, 3)),
        ("NO", range(30, 81, 3)),
        ("steps per day", range(21000, 38000, 1000)),
        ("day sales", range(31000, 48000, 1000)),
        ("sales_day", range(31000, 48000, 1000)),
        ("sales to date", range(31000, 48000, 1000)),
        ("dose", range(1, 7)),
        ("group_id", [1, 2] * 4),
        ("month", np.repeat(range(1, 13), 4)),
    ],
)
def test_distinct_whole_numbers_can_be_a_feature(name, cells):
    assert read(table(**{name: cells})).X[:, 0].tolist() == list(cells)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("dose", range(1, 11)),
        ("week", range(52)),
        ("policy_number", range(310, 480, 10)),
        ("visit", range(45300, 45400, 7)),
    ],
)
def test_numbers_that_may_be_no_feature_are_asked_about(name, cells):
    text = table(**{name: cells})
    with pytest.raises(Doubt, match="keep=.*identifier=") as doubt:
        read(text)
    assert doubt.value.column == name
    assert read(text, keep=name).X[:, 0].tolist() == list(cells)
    assert read(text, identifier=name).feature_names == ("z",)


def test_na_can_be_a_region():
    text = table(region=["NA", "EU", "APAC"] * 4, answer=["YES", "NO"] * 5 + ["NA"] * 2)
    data = read(text, drop="answer")
    assert data.feature_names == ("region = EU", "region = NA", "z")
    assert data.X[:, 1].tolist() == [1, 0, 0] * 4
    assert len(read(text).y) == 10
    assert len(read(text, drop="answer", missing="NA").y) == 8
    assert read(text, "region", positive="NA", drop="answer").y.tolist() == [1, 0, 0] * 4
    assert len(read(table(region=["NA", "EU", "APAC", "Other"] * 3)).y) == 12
    assert len(read(table(state=["NA", *["CA", "NY"] * 6])).y) == 12  # too rare to be a value
    assert len(read(table(town=["NA", "Bern", "Basel"] * 4)).y) == 8


def test_totals_are_not_examples():
    text = "name,x,y\n" + "".join(f"P{i},{i + 10},{i % 2}\n" for i in range(7)) + "Max,8,1\n"
    assert len(read(text, positive=1).y) == 8
    assert len(read(text + "Total,99,2\nAverage,33,0.67\n", positive=1).y) == 8
    for word in ("Yhteensä", ""):
        with pytest.raises(ValueError, match=r"the label of line 10.*skip=\[10\]"):
            read(text + f"{word},99,4\n", positive=1)
    rated = table(rating=["good", "average", "good", "poor", "good", "average"])
    assert len(read(rated).y) == 6


def test_a_count_is_kept_when_it_is_the_only_feature_or_on_request():
    text = table(x=range(1, 21))
    for options in ({"drop": "z"}, {"keep": "x"}):
        assert read(text, **options).X[:, 0].tolist() == list(range(1, 21))
    named = table(name=[f"P{i}" for i in range(20)], x=range(1, 21))
    assert read(named, drop="z").feature_names == ("x",)


def test_long_numbers_without_a_name_are_ambiguous():
    text = table(a=range(1000025, 1000195, 10)).split("\n", 1)[1]
    with pytest.raises(ValueError, match=r"keep=\['column 1'\].*drop=\['column 1'\]"):
        read(text)
    assert read(text, drop=0).feature_names == ("column 2",)
    assert read(text, keep=0).X[0, 0] == 1000025


def test_one_hot():
    data = read(table(pain=["None", "mild", "Severe", "none", "MILD", "severe"]))
    assert data.feature_names == ("pain = None", "pain = Severe", "z")
    assert data.X[:, :2].tolist() == [[1, 0], [0, 0], [0, 1]] * 2
    assert "'mild', 'None', 'Severe', but the first" in notes(data)
    data = read(table(children=[0, 1, "3+", 0]), categorical="children")
    assert data.feature_names == ("children = 1", "children = 3+", "z")


@pytest.mark.parametrize(
    "form",
    [
        "${}",
        "{}%",
        "%{}",
        "{} kg",
        "{} €",
        "{} years",
        "{}g",
        "R$ {}",
        "USD {}",
        "Rs. {}",
        "Ksh {:.2f}",
        "{} km/h",
        "{} m2",
        "{}°C",
    ],
)
def test_a_shared_unit_is_removed(form):
    data = read(table(a=[form.format(value) for value in (12.5, 3, 7, 3)]))
    assert data.X[:, 0].tolist() == [12.5, 3, 7, 3]
    assert "Read 'a' as numbers, without" in notes(data)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (['"$1,200"', "$950", '"$12,000"'], [1200, 950, 12000]),
        (["($3.00)", "$4.50", "-$1.25", "$(2.00)"], [-3, 4.5, -1.25, -2]),
        (['"₹4,32,732"', '"₹1,20,00,000.50"', '"₹9,500"'], [432732, 12000000.5, 9500]),
        ([" $4.50 ", " $-   ", " $(2.00)"], [4.5, 0, -2]),
        (["4.50 €", " -   € ", "-2.00 €"], [4.5, 0, -2]),
        (["1 year", "23 years", "5 years"], [1, 23, 5]),
    ],
)
def test_amounts(cells, numbers):
    assert read(table(a=cells)).X[:, 0].tolist() == numbers


@pytest.mark.parametrize(
    "cells",
    [
        *["Q1,Q2,Q3", "type 1,type 2,type 3", "No. 1,No. 2,No. 3", "4th,5th,6th", "1a,1b,2a"],
        *["18-25,26-35,36+", "2WD,4WD,FWD", "< 1 year,2 years,10+ years", "PC 17,PC 9,A/5"],
    ],
)
def test_codes_with_digits_stay_categories(cells):
    assert len(read(table(a=cells.split(",") * 2)).feature_names) == 3


def test_one_column_shows_the_decimal_mark_of_the_next():
    text = "a;b;y\n1,50 €;1.200 €;0\n2,25 €;950 €;1\n"
    assert read(text).X.tolist() == [[1.5, 1200], [2.25, 950]]
    assert read(text.replace(";", "\t")).X.tolist() == [[1.5, 1200], [2.25, 950]]
    with pytest.raises(Doubt, match="'1.200 €' on line 2.*decimal="):
        read("b,y\n1.200 €,0\n950 €,1\n")


def test_decimals_or_thousands():
    for mark, other in (",.", ".,"):
        text = f"a;y\n1{mark}234;0\n2{mark}500;1\n"
        with pytest.raises(ValueError, match=f"'a' has '1{mark}234' on line 2.*decimal="):
            read(text)
        assert read(text, decimal=mark).X.tolist() == [[1.234], [2.5]]
        assert read(text, decimal=other).X.tolist() == [[1234], [2500]]
    assert read("a,y\n1.234,0\n2.500,1\n").X.tolist() == [[1.234], [2.5]]
    assert read("a;b;y\n1,234;0,5;0\n2,500;1;1\n").X.tolist() == [[1.234, 0.5], [2.5, 1]]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "empty"),
        ("a,b,y\n", {}, "only one row"),
        ("a\n1\n2\n", {}, "only one column"),
        ("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", {}, "not text"),
        (CLEAN + "high,1,no\n", {}, r"'size' has 'high' on line 7.*missing=\['high'\]"),
        (table(a=["$1", "$2", "free", "$4"]), {}, "'a' has 'free' on line 4"),
        ("+1 1:0.25 3:0.7\n-1 2:0.5\n+1 1:1 2:0.5 3:2\n", {}, "LIBSVM"),
        ("0\n1 1:0.25 3:0.7\n0 2:0.5\n1 1:1 2:0.5 3:2\n", {}, "LIBSVM"),
        (CLEAN + "inf,1,no\n", {}, "'size' has 'inf' on line 7"),
        (CLEAN + "1e999,1,no\n", {}, "'size' has '1e999' on line 7"),
        ("sep=,\nsize,mass,ok\ncm,kg,\n" + BODY, {}, "'cm' on line 3.*skip="),
        (table(a=["1.5 kg", "300 g", "2 kg", "40 g"]), {}, "'a' has '300 g' on line 3"),
        (CLEAN + '"1,5",1,no\n', {}, "'1,5' on line 7, which is not a number like the others"),
        ("a,b,c,y\n" + BODY, {}, "Line 2 has 3 cells, but line 1 has 4"),
        ("x\n1,5\n2,5\n", {}, "only one column"),
        ("+1 3:1 11:1\n-1 5:1 7:1\n", {}, "LIBSVM"),
        (CLEAN + "1,5,1,no\n", {}, r"Line 7 has 4 cells, but line 1 has 3.*skip=\[7\]"),
        (CLEAN + "1,no\n", {}, "Line 7 has 2 cells"),
        ("x,y\n1,5,0\n4,5,1\n7,2,0\n", {}, "Line 2 has 3 cells"),
        (CLEAN.replace("980,no", '980,"no'), {}, "quotation marks of line 3"),
        (CLEAN.replace("yes", "no"), {}, "'ok' has 1 value.*'no'.*label="),
        (CLEAN + "1,1,yse\n", {}, "'ok' has 3 value.*'yse'.*positive="),
        (CLEAN, {"positive": "maybe"}, "'no', 'yes'. Pass positive="),
        (CLEAN, {"label": "okay"}, "no column 'okay'.*'size', 'mass', 'ok'"),
        (CLEAN, {"label": 3}, "no column 3 among"),
        (CLEAN, {"decimal": ";"}, "decimal is ';'"),
        (CLEAN, {"encoding": "none such"}, "not text in none such.*encoding="),
        ("größe,y\n1,0\n", {"encoding": "ascii"}, "not text in ascii"),
        ("x,y\n1,0\n1,1\n", {}, "No feature remains.*'x': it is constant"),
        ("id,y\n1,0\n2,1\n3,1\n", {}, "No feature remains.*keep="),
    ],
)
def test_refusals(text, options, message):
    with pytest.raises(ValueError, match=message):
        read(text, **options)


def test_skip():
    assert read("size,mass,ok\ncm,kg,\n" + BODY + "1,no\n", skip=[2, 8]).X.tolist() == X


def test_more_columns_than_rows_and_duplicated_columns():
    data = read(table(**{f"g{j}": [0.5, 1.5, 0.25] for j in range(300)}))
    assert data.X.shape == (3, 301)
    assert read(table(**{f"g{j}": [0.1 + 0.2, 1 / 3] for j in range(8000)})).X.shape == (2, 8001)
    assert data.X[:, 299].tolist() == [0.5, 1.5, 0.25]


def test_workbook():
    rows = [
        [None, datetime.date(2024, 1, i + 1), size, mass, bool(y)]
        for i, ((size, mass), y) in enumerate(zip(X, Y, strict=True))
    ]
    rows = [[], [None, "Results"], [], [None, "day", "size", "mass", "ok"], *rows]
    for decimal in (None, ","):
        data = read_table(workbook(about=[["A trial"]], results=rows), decimal=decimal)
        assert (data.X.tolist(), data.y.tolist(), data.class_names) == (X, Y, ("False", "True"))
    assert "'results'" in notes(data) and "'day': it holds dates" in notes(data)
    rows[5][2] = "#DIV/0!"
    with pytest.raises(ValueError, match="'size' has '#DIV/0!' on line 6"):
        read_table(workbook(results=rows))
    rows[5][2] = "=1+1"
    with pytest.raises(ValueError, match="cell C6 has no saved result"):
        read_table(workbook(results=rows))


def test_workbooks_saved_by_libreoffice():
    with pytest.raises(ValueError, match=r"skip=\[10, 11, 12\] if totals"):
        read_table(WORKBOOKS / "formulas.xlsx", positive=True)
    data = read_table(WORKBOOKS / "formulas.xlsx", positive=True, skip=[10, 11, 12])
    assert (data.X.tolist(), data.y.tolist(), data.feature_names) == (X, Y, ("size", "mass"))
    data = read_table(WORKBOOKS / "merged.xlsx", "ok")
    assert (data.y.tolist(), data.feature_names) == ([1] * 4 + [0] * 4, ("size", "mass"))
    with pytest.raises(Doubt, match="'size' has '#DIV/0!' on line 6"):
        read_table(WORKBOOKS / "errors.xlsx")
    data = read_table(WORKBOOKS / "errors.xlsx", missing="#DIV/0!", keep="size")
    assert data.X.tolist() == [[1.234, 0.05], [2.125, 0.25]]


def test_decimal_concerns_only_the_text_of_a_workbook():
    saved = workbook(s=[["a", "b", "y"], [1.234, "0,5", 0], [2.125, "1,5", 1]])
    with pytest.raises(Doubt, match="decimal="):  # rather than 1234
        read_table(saved)
    assert read_table(saved, decimal=",").X.tolist() == [[1.234, 0.5], [2.125, 1.5]]


def test_a_formula_gives_its_saved_result():
    saved = io.BytesIO()
    plain = io.BytesIO(workbook(s=[["x", "y"], [1.5, 0], [2.5, 1]]))
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(saved, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<v>2.5</v>", b"<f>A2+3</f><v>4.5</v>"))
    assert read_table(saved.getvalue()).X.tolist() == [[1.5], [4.5]]


def test_several_sheets():
    saved = workbook(a=[["x", "y"], [1.5, 0], [2.5, 1]], b=[["x", "y"], [3.5, 0], [4.5, 1]])
    for sheet in (None, "c"):
        with pytest.raises(ValueError, match=r"sheet= one of \['a', 'b'\]"):
            read_table(saved, sheet=sheet)
    assert read_table(saved, sheet="b").X.tolist() == [[3.5], [4.5]]


def test_a_hidden_sheet_is_read_only_by_name():
    rows = {"a": [["x", "y"], [1.5, 0], [2.5, 1]], "b": [["x", "y"], [3.5, 0], [4.5, 1]]}
    book, saved = openpyxl.load_workbook(io.BytesIO(workbook(**rows))), io.BytesIO()
    book["b"].sheet_state = "hidden"
    book.save(saved)
    assert read_table(saved.getvalue()).X.tolist() == [[1.5], [2.5]]
    assert read_table(saved.getvalue(), sheet="b").X.tolist() == [[3.5], [4.5]]


def test_a_far_off_cell_is_refused():
    saved = workbook(s=[["x", "y"], *[[]] * 999, {"XFD": 1}])
    with pytest.raises(ValueError, match="10,000,000 cells"):
        read_table(saved)


def test_other_binary_files():
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("data.csv", CLEAN)
    for saved, message in [
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500), "old .xls"),
        (archive.getvalue(), "an archive"),
        (workbook(s=[["x", "y"], [1, 0]])[:900], "cannot be read"),
        (workbook(s=[]), "empty"),
    ]:
        with pytest.raises(ValueError, match=message):
            read_table(saved)


@pytest.mark.parametrize("last", ["Mittelwert,25.5,0.5", "Total score,204,4\nbest,40,1"])
def test_a_summary_row_in_any_words_is_asked_about(last):
    rows = "team,score,pass\n" + "a,30,1\nb,29,0\na,40,1\nb,3,0\n" * 2
    with pytest.raises(ValueError, match=r"skip=\[10"):
        read(rows + last, positive=1)
    assert len(read(rows + last, positive=1, skip=[10, 11]).y) == 8
    assert len(read(rows + "a,5,2\nb,6,2", positive=1).y) == 10  # a third class is no summary


def test_limits(tmp_path, monkeypatch):
    with open(tmp_path / "large.csv", "wb") as file:
        file.truncate(100_000_001)
    with pytest.raises(ValueError, match="limit of 100 MB"):
        read_table(tmp_path / "large.csv")
    monkeypatch.setattr(grids, "MAX_UNPACKED_MB", 1)
    with pytest.raises(ValueError, match="1 MB when unpacked"):
        read_table(workbook(s=[[f"{i}" + "a" * 30_000] for i in range(40)]))
    monkeypatch.setattr(features, "MAX_VALUES", 10)
    with pytest.raises(ValueError, match=r"come from 'b' \(2\), 'a' \(1\).*drop="):
        read(table(a="pqqpqq", b="pqrpqr"))
    monkeypatch.setattr(grids, "MAX_CELLS", 10)
    with pytest.raises(ValueError, match="10 cells"):
        read(CLEAN)


def test_an_oversized_file_is_refused_before_it_is_parsed(monkeypatch):
    monkeypatch.setattr(grids, "MAX_ROWS", 1000)
    with pytest.raises(ValueError, match="limit of 1,000 rows"):
        read(CLEAN + BODY * 50 + '"never reached\n' + BODY * 200)
    assert len(read(CLEAN + BODY * 50 + ",,\n" * 5000).y) == 255


def test_a_long_file_keeps_its_rows_in_line():
    rows = [f"{i}.5,{i % 3 // 2}" + "," * (i % 311 == 0) for i in range(999)]
    data = read("Title\nx,y\n" + "\n".join(rows) + "\nTotal,333\nSource: us\n")
    assert data.X[:, 0].tolist() == [i + 0.5 for i in range(999)]
    assert data.y.tolist() == [0, 0, 1] * 333


def test_label_choices():
    text = "x,empty,kind,y\n10,,Cat,1.0\nstray,,cat,1\n2,,Dog,NA\n3,,eel,0\n4,,dog,0\n"
    choices = label_choices(text.encode())
    assert list(choices) == ["x", "kind", "y"]
    assert (choices["kind"], choices["y"]) == (["Cat", "Dog", "eel"], ["0", "1"])
    assert list(label_choices(text.encode(), drop="x")) == ["kind", "y"]
    for value in choices["kind"]:
        assert read(text, "kind", positive=value, drop=["x"]).class_names[1] == value
    assert label_choices(table(a=range(200)).encode())["a"] == [str(i) for i in range(50)]


def test_importing_loads_no_heavy_library():
    heavy = "{'scipy', 'sklearn', 'pandas', 'charset_normalizer', 'python_calamine'}"
    code = f"import sys, lrsvm_helpers.tables; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_category_typed_with_a_stop_or_in_wide_letters_is_the_same_one():
    towns = ["Oslo", "Rome", "Rome.", "\uff32\uff4f\uff4d\uff45", "Oslo", "rome"]
    data = read("town,y\n" + "".join(f"{town},{i % 2}\n" for i, town in enumerate(towns)))
    assert (data.feature_names, data.X.ravel().tolist()) == (("town = Rome",), [0, 1, 1, 1, 0, 1])
