import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from sklearn.neighbors import KNeighborsRegressor

from likewise import audit, partition

ROWS = 1200
LAST = (np.arange(ROWS) >= 900).astype(int)
RANDOM = np.random.default_rng(1).permutation(LAST)
pytestmark = pytest.mark.filterwarnings("ignore::likewise.SplitWarning", "error::RuntimeWarning")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def with_target(X, noise):
    return pd.DataFrame(X, columns=list("abcde")).assign(y=X[:, 0] + X[:, 1] * X[:, 2] + noise)


@pytest.fixture
def table(rng):
    return with_target(rng.normal(size=(ROWS, 5)), rng.normal(size=ROWS))


@pytest.fixture
def panel(rng):
    own = np.arange(ROWS) // 10
    X = rng.normal(size=(120, 5))[own] + 0.5 * rng.normal(size=(ROWS, 5))
    frame = with_target(X, rng.normal(size=120)[own] + 0.3 * rng.normal(size=ROWS))
    return frame.assign(patient=[f"P-{code:03}" for code in own])


@pytest.fixture
def recording(rng):
    waves = lfilter([0.25], [1, -0.97], rng.normal(size=(ROWS, 6)), axis=0)
    return with_target(waves[:, :5], waves[:, 5])


def dated(frame):
    return frame.assign(when=pd.date_range("2024-01-01", periods=len(frame), freq="h"))


def named(report):
    return [(finding.kind, finding.column) for finding in report.findings]


@pytest.mark.parametrize(
    "change",
    [
        lambda rows, rng: rows,
        lambda rows, rng: rows.astype(np.float32).astype(float),
        lambda rows, rng: rows + rng.normal(0, 0.01, rows.shape),
    ],
    ids=["exact", "float32", "jitter"],
)
@pytest.mark.parametrize("count", [20, 300])
def test_copies_are_counted_and_shown(table, rng, change, count):
    table.iloc[-count:] = change(table[:count], rng).to_numpy()
    loaded = table.assign(loaded=pd.to_datetime(LAST, unit="D"))
    for frame in table, loaded:
        (finding,) = audit(frame, LAST, "y").findings
        assert (finding.kind, finding.rows) == ("copies", pytest.approx(count, rel=0.1))
        assert np.median([row - mate for row, mate in finding.examples]) == ROWS - count


def test_jitter_shows_where_rows_lie_too_thick_for_clumps(rng):
    X = rng.normal(size=(4000, 2))
    test = np.arange(4000) >= 3000
    assert not audit(X, test).alarming
    twinned = audit(X, partition(X, criterion="energy", random_state=0).labels)
    assert (twinned.findings, [note.kind for note in twinned.notes]) == ([], ["near"])
    X[test] = X[:1000] + rng.normal(0, 0.01, (1000, 2))
    assert named(audit(X, test)) == [("copies", None)]


def test_near_copies_in_a_large_table_are_counted_from_a_slice(rng):
    X, test = rng.normal(size=(120_000, 8)), np.arange(120_000) >= 90_000
    X[-6000:] = X[:6000] + rng.normal(0, 0.01, (6000, 8))
    (finding,) = audit(X, test).findings
    assert finding.rows == pytest.approx(6000, rel=0.1)
    assert np.median([row - mate for row, mate in finding.examples]) == 114_000


def test_oversampled_rows_are_copies_and_no_subjects(table):
    oversampled = table.iloc[np.arange(ROWS) % 400]
    assert named(audit(oversampled, RANDOM, "y")) == [("copies", None)]


def test_a_file_against_itself_is_all_copies_though_each_could_be_chance(rng):
    discrete = rng.integers(4, size=(600, 5))
    report = audit(np.vstack([discrete, discrete]), np.repeat([0, 1], 600))
    assert report.verdict.startswith("600 of 600 test rows (100%) are copies of rows in train")


def test_rows_that_are_equal_by_chance_raise_no_alarm(rng):
    discrete = pd.DataFrame(rng.integers(3, size=(ROWS, 5)), columns=list("abcdy"))
    molecules = discrete[["a", "y"]].assign(smiles=["C" * length + "O" for length in range(ROWS)])
    for frame in discrete, molecules:
        for labels in RANDOM, partition(frame, "y", random_state=0).labels:
            report = audit(frame, labels, "y")
            assert report.crossing_duplicates > 200
            assert not report.alarming


def test_subjects_that_cross_are_named_with_what_a_model_gains(panel):
    (finding,) = audit(panel, RANDOM, "y").findings
    assert (finding.kind, finding.column, finding.rows) == ("subjects", "patient", 300)
    X, y = panel[list("abcde")], panel.y

    def error(test):
        guesses = KNeighborsRegressor().fit(X[~test], y[~test]).predict(X[test])
        return np.mean((guesses - y[test]) ** 2)

    folds = np.arange(ROWS), np.arange(ROWS) // 10
    by_rows, by_patients = (sum(error(units % 4 == k) for k in range(4)) for units in folds)
    assert finding.optimism >= 1 - by_rows / by_patients - 0.1


@pytest.mark.parametrize("spell", [str.lower, " {} ".format, lambda name: f"P{int(name[2:])}"])
@pytest.mark.parametrize("groups", ["patient", None])
def test_groups_cross_in_another_spelling(panel, spell, groups):
    panel.loc[RANDOM == 1, "patient"] = panel.patient.map(spell)
    report = audit(panel, RANDOM, "y", groups)
    assert named(report) == [("groups" if groups else "subjects", "patient")]
    assert report.findings[0].rows == 300
    assert bool(report.crossing_groups) == bool(groups)


def test_codes_that_differ_in_case_alone_may_be_two_groups(table):
    codes = [f"x{'Qq'[part]}Z{row % 30}" for row, part in enumerate(LAST)]
    assert not audit(table, LAST, "y", codes).alarming


def test_a_split_by_subjects_is_sound_whether_or_not_they_are_named(panel):
    for groups in "patient", None:
        report = audit(panel, LAST, "y", groups)
        assert not report.alarming
        assert "Judged as a split by groups of patient." in map(str, report.notes)


def test_subjects_may_return_in_a_split_by_time(panel):
    visits = panel.assign(year=2010 + np.arange(ROWS) % 10)
    report = audit(visits, visits.year > 2017, "y", time="year")
    assert not report.alarming
    assert ("subjects", "patient") in [(note.kind, note.column) for note in report.notes]


def test_a_recording_cut_row_by_row_is_found_however_it_is_held(recording, rng):
    assert named(audit(recording, RANDOM, "y")) == [("sequence", None)]
    files = np.argsort(RANDOM, kind="stable")
    assert named(audit(recording.iloc[files], LAST, "y")) == [("sequence", None)]
    shuffled = dated(recording).iloc[rng.permutation(ROWS)]
    for time in "when", None:
        (finding,) = audit(shuffled, LAST, "y", time=time).findings
        assert (finding.kind, finding.column) == ("sequence", "when")
        assert finding.optimism > 0.3


def test_the_date_of_an_export_excuses_nothing(panel, recording):
    exported = pd.to_datetime(RANDOM, unit="D")
    assert named(audit(panel.assign(exported=exported), RANDOM, "y")) == [("subjects", "patient")]
    frame = dated(recording.assign(exported=exported))
    assert named(audit(frame, RANDOM, "y")) == [("sequence", "when"), ("shift", "exported")]


def test_a_recording_in_stretches_is_sound(recording):
    for labels in LAST, np.arange(ROWS) // 150 % 4 == 1, partition(recording, "y").labels:
        assert not audit(recording, labels, "y").alarming
        assert not audit(dated(recording), labels, "y").alarming


def test_named_times_must_neither_mix_nor_run_backward(table):
    times = np.arange(ROWS)
    assert not audit(table, LAST, "y", time=times).alarming
    assert named(audit(table, LAST, "y", time=times - 100 * LAST)) == [("sequence", None)]
    assert named(audit(table, LAST, "y", time=-times)) == [("backward", None)]


@pytest.mark.parametrize(
    "disguise",
    [
        lambda y, rng: 3 * y + 1,
        lambda y, rng: (30 * y).round(),
        lambda y, rng: np.exp(-y + rng.normal(0, 0.1, ROWS)),
        lambda y, rng: pd.qcut(y, 15).astype(str),
    ],
)
def test_a_number_in_disguise_is_named(table, rng, disguise):
    report = audit(table.assign(extra=disguise(table.y, rng)), RANDOM, "y")
    assert named(report) == [("giveaway", "extra")]


def test_a_class_that_shows_in_a_gap_is_named(table):
    left = table.y > 2
    frame = table.assign(y=left.map({True: "left", False: "stayed"}), e=table.e.where(left))
    assert named(audit(frame, RANDOM, "y")) == [("giveaway", "e")]


def test_strong_but_honest_features_give_nothing_away(table, rng):
    assert not audit(table.assign(y=table.a + 0.3 * table.y), RANDOM, "y").alarming
    assert not audit(
        table[list("abcde")].add(10 * RANDOM[::-1], axis=0), LAST, RANDOM[::-1]
    ).alarming
    price = np.cumsum(rng.normal(size=ROWS + 1))
    walk = dated(table.assign(y=price[1:], yesterday=price[:-1]))
    assert not audit(walk, LAST, "y", time="when").alarming
