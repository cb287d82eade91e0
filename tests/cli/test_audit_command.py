from pathlib import Path

import pytest

AUDIT = "audit train.csv test.csv --target yield"


@pytest.fixture
def write(plant):
    def write(train, test):
        train.to_csv("train.csv", index=False)
        test.to_csv("test.csv", index=False)

    return write


def test_a_skewed_split_is_called_so_and_the_report_is_not_replaced(
    likewise, refused, write, plant
):
    write(plant[plant["flow"] < 0.5], plant[plant["flow"] >= 0.5])
    assert "The parts differ more than chance" in likewise(f"{AUDIT} --out audit.html")
    assert "The parts differ more than chance" in Path("audit.html").read_text()
    assert "--force" in refused(f"{AUDIT} --out audit.html")
    assert ".html file" in refused(f"{AUDIT} --out train.csv --force")


def test_leaks_are_named_across_files_that_are_spelled_differently(likewise, write, plant):
    test = plant[88:].rename(columns=str.upper).iloc[:, ::-1].assign(note="x")
    test.loc[119, "SITE"] = "west"
    write(plant[:90], test)
    summary = likewise(f"{AUDIT} --group batch")
    assert "Groups in more than one part: 'b22'." in summary
    assert "2 duplicate rows" in summary
    assert "Values of 'site' that train lacks: 'west'." in summary
    assert "only one table has them: 'note'" in summary


def test_a_group_is_found_where_one_file_has_only_numeric_ids(likewise, write, plant):
    plant["batch"] = plant["batch"].str[1:]
    plant.loc[0, "batch"] = "0b"
    write(plant[:90], plant[90:])
    assert "more than one part: '22'." in likewise(f"{AUDIT} --group batch")


def test_a_column_of_two_types_is_refused_unless_one_is_empty(likewise, refused, write, plant):
    write(plant[:90], plant[90:].assign(flow="high"))
    assert "'flow' is read as number in train.csv but as text in test.csv" in refused(AUDIT)
    write(plant[:90], plant[90:].assign(site=None))
    assert "25.0%" in next(line for line in likewise(AUDIT).splitlines() if "site" in line)
