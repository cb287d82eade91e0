"""The optimism that a finding states, beside that which real models show.

    python benchmarks/audit_optimism.py TABLES

A model's optimism is 1 - (squared error on the leaky split) / (squared error on the sound one),
over eight draws of each held-out table with a numeric target.
"""

import sys

import numpy as np
from audit_cases import TABLES, Case, at_random, by_subject, copies, jittered, load
from split_frames import REGRESSORS, numbers
from split_tables import print_table

from likewise import audit


def with_copies(frame, rng):
    sound = Case(frame, at_random(frame, rng))
    return copies(jittered)(sound, 0.5, rng), sound


def with_subjects(frame, rng):
    return Case(frame, at_random(frame, rng)), Case(frame, by_subject(frame, rng))


def with_neighbours(frame, rng):
    stretches = rng.permutation(8)[np.arange(len(frame)) * 8 // len(frame)]
    return Case(frame, at_random(frame, rng)), Case(frame, (stretches < 2).astype(int))


def errors(case):
    X = numbers(case.frame.drop(columns=["target", "subject"], errors="ignore"))
    y, test = case.frame.target.to_numpy(), case.labels == 1
    guesses = (model().fit(X[~test], y[~test]).predict(X[test]) for model in REGRESSORS.values())
    return [np.mean((guess - y[test]) ** 2) for guess in guesses]


def lines(folder):
    leaks = {"rows": with_copies, "panels": with_subjects, "recordings": with_neighbours}
    for family, plant in leaks.items():
        for source in TABLES["held out"][family]:
            rng = np.random.default_rng(0)
            frame = load(folder, family, source, rng)
            if frame.target.nunique() > 2:
                pairs = [plant(frame, rng) for _ in range(8)]
                leaky, sound = np.mean([[*map(errors, pair)] for pair in pairs], axis=0)
                found = audit(pairs[0][0].frame, pairs[0][0].labels, "target").findings
                stated = max((f.optimism or 0 for f in found if f.kind != "giveaway"), default=0)
                yield source[0], family, *(f"{share:.0%}" for share in (stated, *1 - leaky / sound))


if __name__ == "__main__":
    print_table(["Table", "Family", "Stated", *REGRESSORS], lines(sys.argv[1]))
