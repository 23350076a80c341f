"""What read_table knows besides X and y: gaps, groups, roles, and the recipe for new rows."""

import io
import pickle
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_array_equal

from lrsvm_helpers.datasets import FOLDER, penguins
from lrsvm_helpers.tables import Doubt, Feature, read_table, table_of

NAN = np.nan
FIRST = """\
id;mass;town;price;ok
1;1,5 kg;Zürich;1.200;yes
2;2,5 kg;Bern;950;no
3;-;Bern;1.100;yes

4;3,5 kg;Genève;;no
5;4,5 kg;Zürich;700;
6;0,5 kg;Bern;800;no
"""


def read(text, **options):
    return read_table(text.encode(), **options)


@pytest.fixture(scope="module")
def data():
    return read(FIRST, missing="-")


@pytest.fixture(scope="module")
def recipe(data):
    return pickle.loads(pickle.dumps(table_of(data).recipe))


def test_the_table_keeps_rows_with_gaps(data):
    assert data.X.tolist() == [[1.5, 1, 1200], [2.5, 0, 950], [0.5, 0, 800]]
    assert data.feature_names == ("mass", "town = Zürich", "price")
    table = table_of(data)
    rows = [[1.5, 0, 1, 1200], [2.5, 0, 0, 950], [NAN, 0, 0, 1100], [3.5, 1, 0, NAN]]
    assert_array_equal(table.X, [*rows, [0.5, 0, 0, 800]])
    assert (table.y.tolist(), table.lines.tolist()) == ([1, 0, 1, 0, 0], [2, 3, 4, 6, 8])
    assert table.features[:2] == (Feature("mass", "kg"), Feature("town", "", "Genève", "Bern"))
    assert list(table.roles.values()) == ["identifier", "feature", "category", "feature"]
    assert table.groups is None
    assert "Left out line 7: it has no label." in data.notes
    assert "By class: 1 of 3 'no', 1 of 2 'yes'" in " ".join(data.notes)


@pytest.mark.parametrize(("last", "complete"), [("7,8", 1), (",8", 0)])
def test_a_class_with_no_complete_row_is_still_in_the_table(last, complete):
    data = read(f"a,b,y\n1.5,,1\n,2,1\n3.5,,0\n,5,0\n{last},0\n", keep="a")
    assert (data.X.shape, table_of(data).y.tolist()) == ((complete, 2), [1, 1, 0, 0, 0])


def test_the_table_goes_with_x_and_y_only(data):
    for same in (replace(data, class_names=("a", "b")), pickle.loads(pickle.dumps(data))):
        assert table_of(same).lines.tolist() == [2, 3, 4, 6, 8]
    changed = pickle.loads(pickle.dumps(data))
    changed.X[0, 0] = 9
    others = (
        replace(data, X=data.X * 2),
        replace(data, X=data.X[:, :1]),
        replace(data, y=1 - data.y),
    )
    for other in (changed, *others, data.standardised(), penguins()):
        assert table_of(other) is None


def visits(name, form, shuffled=False, mixed=False):
    """40 patients with 10 rows each, and each row's patient."""
    random = np.random.default_rng(0)
    who = random.permutation(400) % 40 if shuffled else np.arange(400) // 10
    y = random.integers(0, 2, 400) if mixed else random.integers(0, 2, 40)[who]
    rows = (
        f"{form.format(p + 1)},{random.normal():.2f},{c}\n" for p, c in zip(who, y, strict=True)
    )
    return f"{name},x,y\n" + "".join(rows), who


def same_groups(data, who):
    groups = table_of(data).groups
    return np.array_equal(groups[:, None] == groups, who[:, None] == who)


@pytest.mark.parametrize(("shuffled", "mixed"), [(False, False), (True, False), (True, True)])
@pytest.mark.parametrize("form", ["P{:02}", "{}"])
@pytest.mark.parametrize("name", ["patient", "patient_id", "Subject"])
def test_a_repeated_identifier_groups_the_rows(name, form, shuffled, mixed):
    text, who = visits(name, form, shuffled, mixed)
    data = read(text)
    assert data.feature_names == ("x",) and same_groups(data, who)
    assert table_of(data).grouped_by == (name,)


@pytest.mark.parametrize(("shuffled", "mixed"), [(False, False), (True, False), (False, True)])
@pytest.mark.parametrize("form", ["M{}", "{}"])
def test_values_that_may_stand_for_individuals_are_asked_about(form, shuffled, mixed):
    text, who = visits("mouse", form, shuffled, mixed)
    with pytest.raises(Doubt) as doubt:
        read(text)
    assert pickle.loads(pickle.dumps(doubt.value)).column == "mouse"
    assert same_groups(read(text, identifier="mouse"), who)
    assert read(text, keep="mouse").X.shape == (400, 2 if form == "{}" else 40)
    assert read(text, categorical="mouse").X.shape == (400, 40)


@pytest.mark.parametrize("kinds", [20, 350])
def test_grouping_by_another_column_does_not_hide_the_individuals(kinds):
    text, who = visits("mouse", "{}", shuffled=True, mixed=False)
    others = ["sample_id", *(f"S{i % kinds}" for i in range(400))]
    text = "\n".join(map(",".join, zip(others, text.splitlines(), strict=True)))
    with pytest.raises(Doubt, match="'mouse'"):
        read(text)
    assert same_groups(read(text, identifier="mouse"), who)


def test_what_describes_a_known_individual_is_not_asked_about():
    text, who = visits("patient", "{}", shuffled=False, mixed=False)
    ages = ["age", *(str(20 + 7 * p % 41) for p in who)]
    data = read("\n".join(map(",".join, zip(ages, text.splitlines(), strict=True))))
    assert data.feature_names == ("age", "x") and same_groups(data, who)


def test_ordinary_columns_that_repeat_make_no_groups():
    random = np.random.default_rng(1)
    ages, stores = random.integers(20, 60, 400), random.integers(1, 21, 400)
    rows = (
        f"{a},S{s},{['art', 'maths', 'music'][s % 3]},{a > 40}\n"
        for a, s in zip(ages, stores, strict=True)
    )
    data = read("age,store,subject,y\n" + "".join(rows))
    assert data.X.shape == (400, 1 + 19 + 2) and table_of(data).groups is None


def test_too_many_categories_that_each_keep_to_one_label_make_groups():
    who = np.arange(320) % 80
    data = read("name,x,y\n" + "".join(f"{p}th,{i}.5,{p % 2}\n" for i, p in enumerate(who)))
    assert data.feature_names == ("x",) and same_groups(data, who)


def test_of_several_identifiers_the_individual_makes_the_groups():
    text, who = visits("patient_id", "{}")
    others = ["site_id,visit_id", *(f"{p % 4},{i % 10}" for i, p in enumerate(who))]
    assert same_groups(read("\n".join(map(",".join, zip(others, text.split(), strict=True)))), who)


def test_several_identifiers_link_rows_in_chains():
    text = "a,b,x,y\np,u,0.5,0\nq,v,1.5,1\nq,w,2.5,0\nr,w,3.5,1\n,,4.5,0\n,,5.5,1\n"
    assert table_of(read(text, identifier=["a", "b"])).groups.tolist() == [0, 1, 1, 1, 2, 3]


def test_the_recipe_gives_the_first_file_its_own_x():
    table = table_of(read_table(FOLDER / "penguins.csv", "species", positive="Adelie"))
    assert_array_equal(table.recipe.read(FOLDER / "penguins.csv").X, table.X)


def workbook(*rows):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    "saved",
    [
        "mass;town;price\n2,5 kg;Zürich;1.300\n".encode(),
        "New rows\n\nPrice;note;TOWN;ok;mass\n1.300;a, b;zürich;;2,5\n".encode("cp1252"),
        "town,price,mass\r\nZürich,1300,2.5\r\n".encode("utf-16"),
        "town\tprice\tmass\nZu\u0308rich\t1.300\t2,5 kg".encode(),
        workbook(["price", "mass", "town"], [1300, 2.5, "Zürich"]),
    ],
    ids=["alike", "other order", "commas", "tabs", "workbook"],
)
def test_one_new_row_however_it_is_saved(recipe, saved):
    assert recipe.read(saved).X.tolist() == [[2.5, 0, 1, 1300]]


def test_the_first_files_decimal_mark_holds_for_a_file_saved_like_it(recipe):
    assert recipe.read(b"mass;town;price\n2;Bern;1.300\n").X.tolist() == [[2, 0, 0, 1300]]


def test_gaps_and_unseen_categories_in_new_rows(recipe):
    new = recipe.read("who;mass;town;price\n=A1;-;Basel;1.300\n\nB;1,5;Genève;5\n".encode())
    assert_array_equal(new.X, [[NAN, NAN, NAN, 1300], [1.5, 1, 0, 5]])
    assert new.table.lines.tolist() == [2, 4]
    assert {said: rows.tolist() for said, rows in new.remarks.items() if rows.any()} == {
        "'mass' is missing": [True, False],
        "'town' has a value that the first file did not have ('Basel')": [True, False],
    }


def test_na_in_new_rows_means_what_it_did_in_the_first_file():
    rows = "NA,NA,0\nEU,Bern,1\nAPAC,Basel,0\nEU,Basel,1\n"
    recipe = table_of(read("region,town,y\n" + rows * 2)).recipe
    assert_array_equal(recipe.read(b"region,town\nNA,NA\n").X, [[0, 1, NAN]])


def test_a_bare_number_is_not_taken_for_a_percentage():
    recipe = table_of(read("rate,y\n5%,0\n7%,1\n")).recipe
    with pytest.raises(ValueError, match="unit was '%'"):
        recipe.read(b"rate\n0.05\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mass;town\n1;Bern\n", "no column 'price' among 'mass', 'town'"),
        ("1;Bern;2\n3;Bern;4\n", "no column 'mass'"),
        ("mass;town;price\n", "no rows of data"),
        ("mass;town;price\n300 g;Bern;5\n", "'300 g' on line 2, but .* unit was 'kg'"),
        ("mass;town;price\nheavy;Bern;5\n", r"'heavy' on line 2.*not data\.$"),
        ("mass\ttown\tprice\n2\tBern\t1.300\n", "decimals or thousands"),
    ],
)
def test_new_rows_that_do_not_fit(recipe, text, message):
    with pytest.raises(ValueError, match=message):
        recipe.read(text.encode())


def test_new_rows_of_one_column():
    recipe = table_of(read("dose in mg;y\n0,5;0\n2,5;1\n")).recipe
    assert recipe.read(b"dose in mg\n1,5\n").X.tolist() == [[1.5]]
    assert recipe.read(b"dose in mg\n1.5\n2\n").X.tolist() == [[1.5], [2]]


def test_new_rows_of_one_column_with_a_unit():
    recipe = table_of(read("mass,y\n1 kg,0\n3 kg,1\n")).recipe
    assert recipe.read(b"mass\n2 kg\n").X.tolist() == [[2]]


def test_names_in_another_script_are_told_apart():
    recipe = table_of(read("Курит?,y\n1,0\n0,1\n")).recipe
    with pytest.raises(ValueError, match="no column 'Курит"):
        recipe.read("Болен?\n1\n".encode())


def test_no_new_row_is_taken_for_a_total_or_a_footnote():
    recipe = table_of(read("rating,x,y\n" + "average,1.5,0\ngood,2.5,1\n" * 2)).recipe
    assert_array_equal(recipe.read(b"rating,x\naverage,3\ngood,\n").X, [[0, 3], [1, NAN]])


def test_new_rows_go_by_position_if_the_first_file_had_no_names():
    recipe = table_of(read("1,0.5,7\n0,1.5,9\n1,2.5,4\n", label=0)).recipe
    for saved in (b"3.5,6\n", b"1,3.5,6\n"):
        assert recipe.read(saved).X.tolist() == [[3.5, 6]]
    with pytest.raises(ValueError, match="must be column 2, column 3"):
        recipe.read(b"1,2,3,4\n")


@pytest.mark.parametrize("encodings", [("cp949", "utf-8"), ("utf-8", "cp949")])
def test_names_and_categories_match_across_a_wrong_guess(encodings):
    first = "도시,키,y\n" + "서울,1.5,0\n부산,2.5,1\n" * 2
    recipe = table_of(read_table(first.encode(encodings[0]))).recipe
    new = recipe.read("키,도시\n3.5,부산\n4.5,서울\n".encode(encodings[1]))
    assert new.X.tolist() == [[1, 3.5], [0, 4.5]]
