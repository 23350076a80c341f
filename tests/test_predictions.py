"""Predicting a file that has no labels, and the CSV that is saved."""

import csv
import pickle
import shutil
import subprocess
from functools import cache

import numpy as np
import openpyxl
import pytest
from made_up import as_file, file_of, rings, shifted

from lrsvm_helpers import compare, datasets, read_table

PENGUINS = datasets.FOLDER / "penguins.csv"
HEADER = "name,body_mass_g,island,bill_depth_mm"


@cache
def penguins():
    drop = ["species", "bill_length_mm", "flipper_length_mm", "year"]
    return compare(read_table(PENGUINS, "sex", positive="male", drop=drop))


def file(*rows, header=HEADER):
    return "\n".join([header, *rows]).encode()


def saved(path, delimiter=","):
    with path.open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.reader(lines, delimiter=delimiter))


def test_columns_are_matched_by_name_and_no_row_is_lost():
    result = penguins()
    new = result.predict_file(
        file("a,4700,Dream,20", "b,3000,Biscoe,16", "c,,Dream,18", "d,4000,Anvers,18")
    )
    names = ("island = Dream", "island = Torgersen", "bill_depth_mm", "body_mass_g")
    assert result.train.feature_names == names
    dream, torgersen, _, mass = result.scale.mean
    X = [[1, 0, 20, 4700], [0, 0, 16, 3000], [1, 0, 18, mass], [dream, torgersen, 18, 4000]]
    assert new.probability == pytest.approx(result.models["logistic"].probability(result.scale(X)))
    assert new.predicted[:2].tolist() == ["male", "female"]
    assert "Anvers" in str(new)
    with pytest.raises(ValueError, match="bill_depth_mm"):
        result.predict_file(file("a,4700,Dream", header="name,body_mass_g,island"))


def test_a_value_far_from_the_training_rows_gets_a_remark():
    new = penguins().predict_file(file("a,4700,Dream,200", "b,6500,Biscoe,13", "c,47000,,18"))
    far = "is far outside the training rows' range"
    both = f"'island' is missing; 'body_mass_g' {far}"
    assert new.remarks == [f"'bill_depth_mm' {far}", "", both]
    assert f"'body_mass_g' {far}: line 4." in str(new)


def test_a_code_for_a_gap_is_remarked_on_as_one():
    data = shifted(400, 1, 200)
    x = np.where(np.arange(400) % 12, data.X[:, 0], -999)
    new = compare(read_table(as_file(x=x, y=data.y))).predict_file(b"x\n-999\n0.5\nNA\n")
    assert new.remarks == ["'x' is -999, which marks a gap", "", "'x' is missing"]
    assert new.probability[0] == new.probability[2]


def test_the_threshold_and_the_model_can_be_chosen():
    rows = file("a,4700,Dream,20", "b,3000,Biscoe,16")
    assert set(penguins().predict_file(rows, threshold=0).predicted) == {"male"}
    svm = penguins().predict_file(rows, model="SVM")
    assert svm.predicted.tolist() == ["male", "female"]
    assert not np.array_equal(svm.probability, penguins().predict_file(rows).probability)
    for wrong, words in [({"model": "tree"}, "Choose from"), ({"threshold": 50}, "from 0 to 1")]:
        with pytest.raises(ValueError, match=words):
            penguins().predict_file(rows, **wrong)
    with pytest.raises(ValueError, match="did not come from read_table"):
        compare(shifted(40, 2, 20)).predict_file(rows)


def test_a_pickled_result_predicts_new_rings():
    result, fresh = compare(read_table(file_of(rings(200, 0)))), rings(100, 1)
    again = pickle.loads(pickle.dumps(result))
    assert str(again) == str(result)
    assert np.mean(again.predict_file(file_of(fresh)).predicted == fresh.y.astype(str)) > 0.97


def test_saving_overwrites_nothing(tmp_path):
    source = tmp_path / "new.csv"
    source.write_bytes(content := file('"Ann, ""the elder""",4700,Dream,20', "NA,,Dream,18"))
    new = penguins().predict_file(source)
    assert [new.save(source).name for _ in range(2)] == ["new (2).csv", "new (3).csv"]
    assert source.read_bytes() == content
    header, first, second = saved(tmp_path / "new (2).csv")
    assert header == [*HEADER.split(","), "predicted", "probability of male", "remarks"]
    assert first[:5] == ['Ann, "the elder"', "4700", "Dream", "20", "male"]
    assert float(first[5]) == pytest.approx(new.probability[0], abs=1e-6)
    assert (second[0], first[6], "body_mass_g" in second[6]) == ("NA", "", True)
    twice = penguins().predict_file(tmp_path / "new (2).csv").save(tmp_path / "twice.csv")
    assert len(set(saved(twice)[0])) == 10


def test_decimal_commas_are_saved_as_they_came(tmp_path):
    new = penguins().predict_file(file("a;4700;Dream;20,5", header=HEADER.replace(",", ";")))
    row = saved(new.save(tmp_path / "out.csv"), ";")[1]
    assert row[3:] == ["20,5", "male", f"{new.probability[0]:.6f}".replace(".", ",")]


NAMES = ["=1+1", "+A1", "-2+3", "@SUM(A1)", "企鹅;=Größe", "-1.5"]


def awkward(folder):
    rows = file(*(f'"{name}",4700,Dream,20' for name in NAMES), header=f"={HEADER}")
    return penguins().predict_file(rows).save(folder / "out.csv")


def test_no_cell_starts_a_formula(tmp_path):
    names = [row[0] for row in saved(awkward(tmp_path))]
    assert names == ["'=name", *(f"'{name}" for name in NAMES[:4]), *NAMES[4:]]


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_a_spreadsheet_sees_text_as_text_and_numbers_as_numbers(tmp_path):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    # Commas, semicolons and tabs all separate, and the text is UTF-8.
    options = ["--headless", "--infilter=CSV:44/59/9,34,76", "--convert-to", "xlsx"]
    command = ["soffice", profile, *options, awkward(tmp_path)]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    rows = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.rows)
    assert [row[0].data_type for row in rows] == ["s"] * 6 + ["n"]
    assert [rows[1][0].value, rows[5][0].value, rows[6][0].value] == ["'=1+1", NAMES[4], -1.5]
    assert all(0.5 < row[5].value <= 1 for row in rows[1:])
