"""Look for every kind of shift, on one budget of false alarms."""

from likewise.split.audit.design import Design
from likewise.split.audit.parts import Outcome, Parts
from likewise.split.audit.shifts.classifier import check_classifier
from likewise.split.audit.shifts.columns import check_columns
from likewise.split.audit.shifts.links import check_links
from likewise.split.audit.shifts.sample import draw_sample
from likewise.split.audit.shifts.targets import check_targets
from likewise.split.table.table import Table

# The chance of a false alarm from each check, over all its columns and parts. Together, 1.5%.
_COLUMNS, _LINKS, _CLASSIFIER, _TARGETS = 0.009, 0.002, 0.002, 0.002


def find_shifts(table: Table, parts: Parts, design: Design) -> Outcome:
    sample, outcome = draw_sample(table, parts, design.units, design.order), Outcome()
    apart = design.apart
    differing = check_columns(sample, apart, _COLUMNS, outcome)
    features = [column for column in sample.features if column.used and column.name not in apart]
    check_links(sample, [c for c in features if c.name not in differing], _LINKS, outcome)
    # Columns that are known to differ would hide what else does.
    if all(finding.kind != "links" for finding in outcome.findings):
        others = [column for column in features if column.name not in differing]
        check_classifier(sample, others, _CLASSIFIER, outcome)
    check_targets(sample, features, _TARGETS, outcome)
    return outcome
