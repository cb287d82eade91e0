"""Assemble the study's page from its tables."""

from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from likewise.report.page import write_page
from likewise.simeda.problems import PROBLEMS
from likewise.study.report import findings, partition_figures, simeda_figures

Tables = dict[str, pd.DataFrame]


def write_report(
    *,
    simeda: list[Path],
    partition: list[Path],
    validation: list[Path],
    parts: list[Path],
    published: Path,
    config: dict[str, Any],
    page: Path,
) -> None:
    """A list of tables is empty where that stage is switched off."""
    tables = {path.stem: pd.read_parquet(path) for path in [*simeda, *partition, *validation]}
    write_page(
        page,
        Path(__file__).with_name("templates") / "study.html",
        config=config,
        settings=yaml.safe_dump(config, sort_keys=False, default_flow_style=None),
        simeda=simeda and _simeda(tables, pd.read_csv(published), config["simeda"]["families"]),
        partition=partition and _partition(tables, parts),
        validation=validation and _validation(tables),
    )


def _simeda(tables: Tables, published: pd.DataFrame, families: list[Any]) -> dict[str, Any]:
    summary = _beside_published(tables["simeda_summary"], published, families)
    return {
        "findings": findings.on_simeda(summary),
        "problems": PROBLEMS,
        "summaries": summary.groupby(["method", "problem"], sort=False),
        "convergence": simeda_figures.convergence(tables["simeda_curves"]),
        "similarity": simeda_figures.similarity(tables["simeda_similarity"]),
    }


def _beside_published(
    summary: pd.DataFrame, published: pd.DataFrame, families: list[Any]
) -> pd.DataFrame:
    """Only PBIL on a family that was generated as the paper's were has published figures."""
    as_in_paper = pd.DataFrame(
        [
            (spec["name"], spec["problem"], spec["size"], "pbil")
            for spec in families
            if "size" in spec and (spec["count"], spec["change"]) == (20, 0.05)
        ],
        columns=["family", "problem", "size", "method"],
    )
    keys = ["family", "method", "strategy"]
    figures = as_in_paper.merge(published)[[*keys, "mean", "verdict"]]
    return summary.merge(figures, how="left", on=keys, suffixes=("", "_published"))


def _partition(tables: Tables, parts: list[Path]) -> dict[str, Any]:
    summary, correlation = tables["partition_summary"], tables["hk_correlation"]
    first_seed = pd.concat(pd.read_parquet(path, filters=[("seed", "==", 0)]) for path in parts)
    searched = "ellipsoid" if "ellipsoid" in set(summary["method"]) else summary["method"].iloc[1]
    of_random_splits = correlation.query("sample == 'random' and bandwidth_rule == 'scott'")
    return {
        "findings": findings.on_searches(summary) + findings.on_correlation(correlation),
        "searched": searched,
        "section_4": summary[summary["method"] == searched].merge(of_random_splits, on="dataset"),
        "summary": summary,
        "correlation": correlation,
        "traces": partition_figures.traces(tables["partition_traces"], searched),
        "h_against_k": partition_figures.h_against_k(tables["hk_samples"]),
        "correlations": partition_figures.correlations(correlation),
        "ellipses": partition_figures.ellipses(first_seed, searched),
    }


def _validation(tables: Tables) -> dict[str, Any]:
    fits, trust, gaps = (tables[f"validation{name}"] for name in ("", "_trust", "_gaps"))
    return {
        "findings": findings.on_trust(trust) + findings.on_gaps(gaps),
        "trust": trust,
        "gaps": gaps,
        "trust_figure": len(trust) and partition_figures.trust(trust),
        "gap_figure": partition_figures.gaps(fits),
    }
