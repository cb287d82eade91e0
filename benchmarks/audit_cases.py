"""Splits of real tables for benchmarks/audit_faults.py: with a planted fault, and sound."""

import warnings
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split
from split_frames import task

from likewise import SplitWarning, partition

ROWS = 4000
# Source, target and columns; for a panel, also its subjects. The audit was tuned on the first set.
TABLES = {
    "tuning": {
        "rows": [
            ("carData/SLID", "wages", "-"),
            ("modeldata/credit_data", "Status", "-"),
            ("ggplot2/diamonds", "log(price)", "-price"),
            ("wooldridge/gpa2", "colgpa", "-"),
            ("california_housing.csv", "median_house_value", "-"),
            ("modeldata/mlc_churn", "churn", "-"),
            ("modeldata/lending_club", "int_rate", "-sub_grade"),
            ("wooldridge/k401ksubs", "nettfa", "-"),
            ("AER/CPS1988", "log(wage)", "-wage"),
            ("ISLR/Default", "default", "-"),
        ],
        "panels": [
            ("AER/PSID7682", "log(wage)", "-wage", "id"),
            ("plm/Males", "wage", "-residence", "nr"),
            ("plm/LaborSupply", "lnwg", "-", "id"),
            ("wooldridge/airfare", "lfare", "id year ldist lpassen bmktshr", "id"),
            ("plm/Snmesp", "n", "-", "firm"),
            ("mlmRev/egsingle", "math", "-schoolid", "childid"),
            ("plm/Cigar", "sales", "-", "state"),
        ],
        "recordings": [
            ("debutanizer.txt", "y", "-"),
            ("gt_2011.csv", "NOX", "-CO"),
            ("robustbase/NOxEmissions", "LNOx", "LNOxEm sqrtWS"),
            ("sru.txt", "y2", "-y1"),
            ("AirQualityUCI.csv", "NO2(GT)", "-NMHC(GT) CO(GT) NOx(GT)"),
            ("gt_2015.csv", "NOX", "-CO"),
            ("nylon.csv", "Tag05", "-batch_id"),
            ("nycflights13/weather", "humid", "temp wind_dir wind_speed precip pressure visib"),
        ],
    },
    "held out": {
        "rows": [
            ("ISLR/Wage", "logwage", "-wage region"),
            ("AER/NMES1988", "visits", "-"),
            ("modeldata/wa_churn", "churn", "-"),
            ("Ecdat/BudgetFood", "wfood", "-"),
            ("mosaicData/SaratogaHouses", "price", "-"),
            ("modeldata/attrition", "Attrition", "-"),
        ],
        "panels": [
            (
                "plm/Crime",
                "crmrte",
                "county year prbarr prbconv prbpris avgsen polpc density taxpc pctmin wcon",
                "county",
            ),
            ("plm/Produc", "unemp", "-", "state"),
            ("plm/EmplUK", "log(emp)", "-emp", "firm"),
            ("AER/Guns", "log(violent)", "-violent", "state"),
            ("plm/SumHes", "sr", "-", "country"),
        ],
        "recordings": [
            ("dryer.csv", "DryerTemp", "-batch_id"),
            ("fpp2/elecdemand", "Demand", "-"),
            (
                "modeldata/Chicago",
                "ridership",
                "Austin Belmont Clark_Lake Harlem temp dew humidity pressure wind",
            ),
            ("mosaicData/Weather", "avg_humidity", "avg_temp high_hg low_hg avg_vis avg_wind"),
            ("datasets/EuStockMarkets", "DAX", "-"),
        ],
    },
}


@dataclass
class Case:
    """A table with its target in "target". `kinds` and `column` are what should be named."""

    frame: pd.DataFrame
    labels: np.ndarray
    groups: str | None = None
    time: str | None = None
    column: str | None = None
    kinds: tuple = ()

    @property
    def test(self):
        return np.flatnonzero(self.labels == 1)

    def some_test(self, share, rng):
        return rng.permutation(self.test)[: max(1, round(share * len(self.test)))]


def load(folder, family, source, rng, rows=ROWS):
    """Rows at random, whole subjects at random, or one run of a recording."""
    X, y = task(folder, *source[:3])
    frame = X.assign(target=y)
    if family == "rows":
        frame = frame.iloc[rng.permutation(len(frame))[:rows]]
    elif family == "panels":
        frame = frame.rename(columns={source[3]: "subject"})
        names = rng.permutation(frame.subject.unique())
        frame = frame[frame.subject.isin(names[: len(names) * rows // len(frame)])]
        frame = frame.assign(subject=[f"S{code:04}" for code in pd.factorize(frame.subject)[0]])
    else:
        frame = frame[rng.integers(max(1, len(frame) - rows)) :][:rows]
    return frame.reset_index(drop=True)


def last_quarter(frame):
    return (np.arange(len(frame)) >= 0.75 * len(frame)).astype(int)


def at_random(frame, rng):
    return rng.permutation(last_quarter(frame))


def by_subject(frame, rng):
    names = rng.permutation(frame.subject.unique())
    return frame.subject.isin(names[: len(names) // 4]).to_numpy().astype(int)


def dated(frame):
    return frame.assign(date=pd.date_range("2020-01-01", periods=len(frame), freq="h"))


def measured(frame):
    numbers = frame.drop(columns="target").select_dtypes("number")
    return list(numbers.columns[numbers.nunique() >= 20])


def copies(change):
    def plant(case, share, rng):
        rows = case.some_test(share, rng)
        origins = np.arange(len(case.frame))
        origins[rows] = rng.choice(np.flatnonzero(case.labels == 0), len(rows), replace=False)
        frame = case.frame.iloc[origins].reset_index(drop=True)
        frame = frame.astype(dict.fromkeys(measured(frame), float))
        return replace(case, frame=change(frame, rows, rng), kinds=("copies",))

    return plant


def jittered(frame, rows, rng):
    for name in measured(frame):
        frame.loc[rows, name] += rng.normal(0, 0.01 * frame[name].std(), len(rows))
    return frame


def through_float32(frame, rows, rng):
    for name in measured(frame):
        frame.loc[rows, name] = frame.loc[rows, name].astype(np.float32).astype(float)
    return frame


def reloaded(frame, rows, rng):
    return frame.assign(loaded_at=pd.to_datetime(rng.integers(10**7, size=len(frame)), unit="s"))


def giveaway(case, noise, rng):
    target = case.frame.target
    if target.nunique() > 2:
        leak = np.arcsinh(
            (target - target.mean()) / target.std() + rng.normal(0, noise, len(target))
        )
    else:
        leak = pd.factorize(target)[0] + rng.normal(0, 2 * noise, len(target))
    return replace(case, frame=case.frame.assign(extra=leak), column="extra", kinds=("giveaway",))


def in_a_column(change, kinds=("shift",), in_order=False):
    def plant(case, strength, rng):
        name = rng.choice(measured(case.frame))
        values = case.frame[name].to_numpy(float, copy=True)
        rows = case.test[::-1] if in_order else rng.permutation(case.test)
        values[rows] = change(values[rows], strength, case.frame[name])
        return replace(case, frame=case.frame.assign(**{name: values}), column=name, kinds=kinds)

    return plant


def moved(values, deviations, column):
    return values + deviations * column.std()


def widened(values, factor, column):
    return column.median() + factor * (values - column.median())


def first_share(new):
    return lambda values, share, column: np.where(
        np.arange(len(values)) < share * len(values), new(values, column), values
    )


stuck = first_share(lambda values, column: column.quantile(0.6, interpolation="nearest"))
missing = first_share(lambda values, column: np.nan)
in_thousandths = first_share(lambda values, column: 1000 * values)


def rounded(case, digits, rng):
    """So many digits fewer than the column has, where that leaves it some values."""
    for name in rng.permutation(measured(case.frame)):
        values = case.frame[name].to_numpy(float, copy=True)
        places = next(
            (p for p in range(-2, 4) if np.allclose(values, values.round(p), 0, 1e-9, True)), 3
        )
        values[case.test] = values[case.test].round(places - digits)
        if len(pd.unique(values[case.test])) >= 5:
            frame = case.frame.assign(**{name: values})
            return replace(case, frame=frame, column=name, kinds=("rounding", "shift"))
    return None


def respelled(case, share, rng):
    names = case.frame.drop(columns="target").select_dtypes(exclude="number").columns
    if names.empty:
        return None
    name, rows = rng.choice(names), case.some_test(share, rng)
    values = case.frame[name].astype(object).to_numpy(copy=True)
    values[rows] = [f"{value}*" for value in values[rows]]
    return replace(case, frame=case.frame.assign(**{name: values}), column=name, kinds=("shift",))


def shuffled(case, name, share, kinds, rng):
    rows, values = case.some_test(share, rng), case.frame[name].to_numpy(copy=True)
    values[rows] = values[rng.permutation(rows)]
    return replace(case, frame=case.frame.assign(**{name: values}), column=name, kinds=kinds)


def misjoined(case, share, rng):
    """Only a column that has to do with another can be out of line with it."""
    links = case.frame[measured(case.frame)].corr("spearman").abs()
    names = links.columns[(links >= 0.5).sum() > 1]
    kinds = ("links", "separable")
    return shuffled(case, rng.choice(names), share, kinds, rng) if len(names) else None


def mislabelled(case, share, rng):
    return shuffled(case, "target", share, ("relation",), rng)


def embedded(case, deviations, rng):
    vectors, direction = rng.normal(size=(len(case.frame), 64)), rng.choice([-1, 1], 64) / 8
    vectors[case.test] += deviations * direction
    frame = case.frame.assign(embedding=list(vectors))
    return replace(case, frame=frame, column="embedding", kinds=("shift", "separable"))


def crossing(named, spell=str):
    def plant(case, share, rng):
        """A share of the test rows are replaced by rows of training subjects."""
        frame, labels = case.frame.copy(), case.labels.copy()
        taken = rng.choice(np.flatnonzero(labels == 0), round(share * len(case.test)), False)
        labels[case.some_test(share, rng)], labels[taken] = -1, 1
        frame.loc[labels == 1, "subject"] = frame.subject[labels == 1].map(spell)
        kinds, groups = (("groups",), "subject") if named else (("subjects",), None)
        frame = frame[labels >= 0].reset_index(drop=True)
        return Case(frame, labels[labels >= 0], groups, None, "subject", kinds)

    return plant


def row_by_row(case, with_dates, rng):
    """As two files: shuffled but dated, or in their order and with no dates."""
    labels = at_random(case.frame, rng)
    rows = rng.permutation(len(labels)) if with_dates else np.arange(len(labels))
    rows = rows[np.argsort(labels[rows], kind="stable")]
    frame = case.frame.iloc[rows].drop(columns=[] if with_dates else "date").reset_index(drop=True)
    return Case(frame, labels[rows], column="date" if with_dates else None, kinds=("sequence",))


# For each family of tables: a fault's name, how it is planted, and its strong and weak setting.
FAULTS = {
    "rows": [
        ("Copies", copies(lambda frame, rows, rng: frame), 0.3, 0.03),
        ("Copies through float32", copies(through_float32), 0.3, 0.05),
        ("Copies with a new load time", copies(reloaded), 0.3, 0.05),
        ("Copies with 1% jitter", copies(jittered), 1, 0.1),
        ("The target in disguise", giveaway, 0, 0.1),
        ("A shifted column", in_a_column(moved), 1, 0.25),
        ("A wider column", in_a_column(widened), 2, 1.4),
        ("A stuck sensor", in_a_column(stuck), 1, 0.15),
        ("Gaps", in_a_column(missing, ("gaps",)), 0.3, 0.05),
        ("A rounded column", rounded, 2, 1),
        ("Levels spelled anew", respelled, 1, 0.05),
        ("A column joined to the wrong rows", misjoined, 1, 0.4),
        ("Shuffled targets", mislabelled, 1, 0.4),
        ("A shifted embedding", embedded, 3, 1),
    ],
    "panels": [
        ("Subjects that cross", crossing(named=False), 1, 0.1),
        ("Groups that cross", crossing(named=True), 0.3, 0.01),
        ("Groups that cross in another spelling", crossing(True, str.lower), 0.3, 0.01),
    ],
    "recordings": [
        ("A recording cut row by row", row_by_row, True, False),
        ("By time: a stuck sensor", in_a_column(stuck, in_order=True), 1, 0.5),
        ("By time: gaps", in_a_column(missing, ("gaps",), in_order=True), 1, 0.5),
        ("By time: another unit", in_a_column(in_thousandths, in_order=True), 1, 0.5),
    ],
}


def faulty(folder, tables, seed):
    """Each fault's name, strength, table and case."""
    for family, faults in FAULTS.items():
        for number, source in enumerate(TABLES[tables][family]):
            rng = np.random.default_rng([seed, number])
            frame = load(folder, family, source, rng)
            if family == "recordings":
                case = Case(dated(frame), last_quarter(frame), time="date")
            else:
                case = Case(frame, (at_random if family == "rows" else by_subject)(frame, rng))
            for name, plant, *settings in faults:
                for strength, setting in zip(("strong", "weak"), settings, strict=True):
                    if planted := plant(case, setting, rng):
                        yield name, strength, source[0], planted


def own(frame, rng, **options):
    with warnings.catch_warnings(action="ignore", category=SplitWarning):
        return partition(frame, "target", random_state=rng, **options).labels


def sound(folder, tables, seed, sizes=(200, 1000, ROWS)):
    """Each sound split's name, table and case."""
    for family, sources in TABLES[tables].items():
        for number, source in enumerate(sources):
            for size in sizes:
                rng = np.random.default_rng([seed, number, size])
                frame = load(folder, family, source, rng, size)
                for name, case in SOUND[family](frame, rng).items():
                    yield name, f"{source[0]}, {size} rows", case


def sound_rows(frame, rng):
    target = frame.target
    strata = target if target.nunique() <= 2 else pd.qcut(target.rank(method="first"), 5).cat.codes
    test = train_test_split(frame.index, stratify=strata, random_state=rng.integers(2**31))[1]
    return {
        "Random": Case(frame, at_random(frame, rng)),
        "Stratified": Case(frame, frame.index.isin(test).astype(int)),
        "By time, without drift": Case(dated(frame), last_quarter(frame), time="date"),
        "By an unnamed date, without drift": Case(dated(frame), last_quarter(frame)),
        "Our own, of independent rows": Case(frame, own(frame, rng)),
    }


def sound_panels(frame, rng):
    return {
        "By groups": Case(frame, by_subject(frame, rng), groups="subject"),
        "By unnamed groups": Case(frame, by_subject(frame, rng)),
        "Our own, of panels": Case(frame, own(frame, rng)),
    }


def sound_recordings(frame, rng):
    return {
        "Our own, of recordings": Case(frame, own(frame, rng)),
        DRIFTING: Case(dated(frame), last_quarter(frame), time="date"),
    }


DRIFTING = "By time, of real recordings with their drift"
SOUND = {"rows": sound_rows, "panels": sound_panels, "recordings": sound_recordings}
