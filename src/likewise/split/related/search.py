"""Look for all three kinds of related rows, and say what was found."""

from dataclasses import dataclass, field

import numpy as np

from likewise.arrays import Ints
from likewise.split.related.copies import find_copies
from likewise.split.related.evidence import MATERIAL, Evidence, Relation
from likewise.split.related.names import names_subjects
from likewise.split.related.sequence import Sequence, find_sequence
from likewise.split.related.subjects import find_subjects
from likewise.split.table.keys import combine, join

_FEWEST_ROWS = 12
_TRIAL_STRETCHES = 8


@dataclass
class Related:
    """What must stay together. `relations` are those that a split should act on."""

    units: Ints | None = None  # Copies and subjects together, or None where there are neither.
    sequence: Sequence | None = None
    relations: list[Relation] = field(default_factory=list)
    crossed: list[Relation] = field(default_factory=list)  # These leak less, and cut across those.

    def add(self, relation: Relation) -> None:
        units = relation.units if self.units is None else join(self.units, relation.units)
        # Chains of links could join most of the table, and leave nothing to test.
        if self.units is not None and _largest(units) > max(0.2, 2 * _largest(self.units)):
            self.crossed.append(relation)
        else:
            self.units = units
            self.relations.append(relation)


def find_related(evidence: Evidence, groups: Ints | None = None, *, near: bool = True) -> Related:
    """Given the user's `groups`, only copies that cross them are looked for."""
    related = Related(groups)
    if evidence.rows < _FEWEST_ROWS:
        return related
    copies = find_copies(evidence, near=near)
    subjects = find_subjects(evidence, copies) if groups is None else []
    if subjects:
        related.add(subjects[0])
        related.crossed += [r for r in subjects[1:2] if not _is_inside(r.units, subjects[0].units)]
    if copies and (related.units is None or not _is_inside(copies.units, related.units)):
        related.add(copies)
    if groups is None:
        _add_sequence(evidence, related, copies)
    return related


def _add_sequence(evidence: Evidence, related: Related, copies: Relation | None) -> None:
    units = np.arange(evidence.rows) if related.units is None else related.units
    if (sequence := find_sequence(evidence, units)) is None:
        return
    stretches = sequence.ticks * _TRIAL_STRETCHES // evidence.rows
    optimism = evidence.optimism(stretches, sequence.order)
    if optimism is not None and optimism < MATERIAL and not sequence.drifts:
        return
    relation = Relation("sequence", sequence.column, stretches, optimism)
    subjects = next((r for r in related.relations if r.kind == "subjects"), None)
    if subjects and _come_back(subjects.units, stretches):
        is_named = names_subjects(subjects.column or "")
        # A name is evidence too, so it wins a near tie.
        if is_named and (subjects.optimism or 1) >= 0.8 * (optimism or 0):
            related.crossed.append(relation)
            return
        related.crossed = [subjects] if is_named else []
        related.units, related.relations = (copies.units, [copies]) if copies else (None, [])
    related.sequence = sequence
    related.relations.append(relation)


def _come_back(subjects: Ints, stretches: Ints) -> bool:
    """Whether subjects recur over time. Those that come one after another fit into stretches."""
    return bool(combine(subjects, stretches).max() > 1.5 * subjects.max() + _TRIAL_STRETCHES)


def _largest(units: Ints) -> float:
    return float(np.bincount(units).max() / len(units))


def _is_inside(fine: Ints, coarse: Ints) -> bool:
    return bool(combine(fine, coarse).max() == fine.max())
