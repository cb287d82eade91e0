"""The report's findings, as sentences computed from the tables."""

from collections import defaultdict
from collections.abc import Iterable

import pandas as pd
from scipy.stats import gmean

from likewise.simeda.problems import PROBLEMS

_METHODS = {"pbil": "PBIL", "memetic": "the memetic method"}
_VERDICTS = {"better": "better", "worse": "worse", "insignificant": "no different"}
_SAMPLES = {"random": "random", "tabu": "partly searched", "skewed": "deliberately skewed"}


def on_simeda(summary: pd.DataFrame) -> list[str]:
    tested = summary.dropna(subset="verdict")
    sentences = [
        sentence
        for (method, problem), table in tested.groupby(["method", "problem"], sort=False)
        for sentence in _verdicts(f"{PROBLEMS[problem].title} with {_METHODS[method]}", table)
    ]
    comparable = tested.dropna(subset="verdict_published")
    if len(comparable):
        same = (comparable["verdict"] == comparable["verdict_published"]).sum()
        sentences.append(f"{same} of {len(comparable)} verdicts agree with the paper's.")
    significant = tested.query("method == 'pbil' and verdict != 'insignificant'")
    if len(significant):
        held = (significant["verdict"] == significant["run_verdict"]).sum()
        runs = tested["runs"].max()
        sentences.append(
            f"The paper's test counts the islands of one run as independent. Tested on whole runs "
            f"with Holm's correction, {held} of PBIL's {len(significant)} significant verdicts hold"
            + (f": {runs} runs are too few for that test." if runs < 8 and not held else ".")
        )
    return sentences + _on_memetic(summary)


def _verdicts(subject: str, table: pd.DataFrame) -> list[str]:
    """One sentence for the strategies that fare alike on every family."""
    alike = defaultdict(list)
    for strategy, rows in _by(table, "strategy"):
        outcomes = (
            f"{_VERDICTS[verdict]} on {_listed(found['family'])}"
            for verdict, found in _by(rows, "verdict")
        )
        alike[", and ".join(outcomes)].append(f"“{strategy}”")
    return [
        f"{subject}, against no migration: {_listed(strategies)} "
        f"{'are' if len(strategies) > 1 else 'is'} {outcome}."
        for outcome, strategies in alike.items()
    ]


def _on_memetic(summary: pd.DataFrame) -> list[str]:
    if summary["method"].nunique() < 2:
        return []
    sentences = []
    for problem, table in _by(summary, "problem"):
        best = table.sort_values("mean", ascending=not PROBLEMS[problem].maximize)
        figures = best.drop_duplicates(["family", "method"]).pivot(
            index="family", columns="method", values=["mean", "cpu_seconds"]
        )
        ratio = figures.xs("memetic", axis=1, level=1) / figures.xs("pbil", axis=1, level=1)
        sentences.append(
            f"{PROBLEMS[problem].title}: the memetic method's mean value differs from that of "
            f"PBIL's best strategy by {_span(ratio['mean'] - 1, '+.2%')}, in "
            f"{_span(ratio['cpu_seconds'], '.2g')} times the CPU time."
        )
    return sentences


def on_searches(summary: pd.DataFrame) -> list[str]:
    searched = summary[summary["method"] == "ellipsoid"]
    if searched.empty:
        return []
    weakest = searched.loc[searched["h_reduction"].idxmin()]
    return [
        f"The tabu search ends with H {gmean(searched['h_reduction']):,.0f} times below a random "
        f"split's (geometric mean of {len(searched)} data sets), in "
        f"{_span(searched['seconds'], '.2f')} s. It gains least on {weakest['dataset']}: "
        f"{weakest['h_reduction']:,.1f} times. The same splits have "
        f"{1 / gmean(searched['k_reduction']):.0%} of a random split's K."
    ]


def on_correlation(correlation: pd.DataFrame) -> list[str]:
    medians = correlation.groupby(["bandwidth_rule", "sample"])["spearman"].median()
    scott = (f"{medians['scott', name]:.2f} among {_SAMPLES[name]} splits" for name in _SAMPLES)
    unit = (f"{medians['unit', name]:.2f}" for name in _SAMPLES)
    return [
        f"The rank correlation of H with K (median of the data sets) is {_listed(scott)}, at "
        f"Scott's bandwidth. At bandwidth 1 it is {_listed(unit)}."
    ]


def on_trust(trust: pd.DataFrame) -> list[str]:
    # The polynomial's error is set by a few far rows, and would drown the other models.
    steady = trust[trust["model"] != "polynomial"]
    if steady.empty:
        return []
    return [
        f"Against fresh rows, the test error of “{method}” splits is off by "
        f"{_span(rows['bias'], '+.1%')} on average, by model (standard errors up to "
        f"{rows['bias_error'].max():.1%})"
        + (
            ". Negative is optimistic, and the overfitted polynomial is left aside."
            if method == "random"
            else f", with {gmean(rows['error_ratio']):.2f} of a random split's squared error."
        )
        for method, rows in _by(steady, "method")
    ]


def on_gaps(gaps: pd.DataFrame) -> list[str]:
    sentences = []
    for criterion, rows in _by(gaps, "criterion"):
        narrower, wider = rows.loc[rows["low"] > 0, "model"], rows.loc[rows["high"] < 0, "model"]
        sentences.append(
            f"A lower {criterion.upper()} goes with a narrower gap between train and test error "
            f"for {len(narrower)} of {len(rows)} models"
            + (f" ({_listed(narrower)})" if len(narrower) else "")
            + (f", and with a wider one for {_listed(wider)}" if len(wider) else "")
            + f". It explains at most {rows['r_squared'].max():.0%} of the gap's variance."
        )
    return sentences


def _by(table: pd.DataFrame, column: str) -> Iterable[tuple[str, pd.DataFrame]]:
    return table.groupby(column, sort=False)


def _listed(words: Iterable[str]) -> str:
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last


def _span(values: pd.Series, style: str) -> str:
    low, high = format(values.min(), style), format(values.max(), style)
    return low if low == high else f"{low} to {high}"
