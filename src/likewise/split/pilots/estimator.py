"""The user's own estimator as a pilot."""

from typing import Any

import numpy as np

from likewise.arrays import Bools, Floats
from likewise.split.pilots.inputs import Batch, Classes, Inputs, Predictor
from likewise.split.table.encoding import sample_rows
from likewise.split.table.frames import as_array
from likewise.split.table.table import Table

_TRAIN_ROWS = 100_000  # More than the other pilots get, since a likeness to the tested model pays.


class Estimator:
    """Fits clones on X and y as the user holds them, and turns their answers into outputs."""

    def __init__(
        self, estimator: Any, table: Table, inputs: Inputs, generator: np.random.Generator
    ) -> None:
        from sklearn.base import clone, is_classifier  # scikit-learn takes a second to import.

        self.table, self.inputs, self.clone, self.generator = table, inputs, clone, generator
        self.estimator, self.is_classifier = clone(estimator), is_classifier(estimator)
        # The split's seed should fix the split.
        unseeded = [
            name
            for name, value in self.estimator.get_params().items()
            if name.endswith("random_state") and value is None
        ]
        self.estimator.set_params(**dict.fromkeys(unseeded, int(generator.integers(2**31))))

    def fit(self, train: Batch, held_out: Bools) -> Predictor:
        others = np.flatnonzero(~held_out)
        rows = others[sample_rows(len(others), _TRAIN_ROWS, self.generator)]
        fitted = self.clone(self.estimator).fit(*self.table.as_given(rows))
        return lambda batch: self._answers(fitted, self.table.as_given(batch.rows)[0])[None]

    def _answers(self, fitted: Any, X: Any) -> Floats:
        answers, blocks = as_array(fitted.predict(X)), []
        answers = answers.reshape(len(answers), -1)
        has_chances = (
            self.is_classifier and answers.shape[1] == 1 and hasattr(fitted, "predict_proba")
        )
        for target in self.inputs.targets:
            answer = answers[:, [c is target.source for c in self.table.targets].index(True)]
            if not isinstance(target, Classes):
                blocks.append(target.standardised(answer.astype(float))[:, None])
            elif has_chances:
                blocks.append(fitted.predict_proba(X) @ target.marks_of(fitted.classes_))
            elif self.is_classifier:
                blocks.append(target.marks_of(answer))
            else:
                blocks.append(target.nearness(answer.astype(float)))
        return np.hstack(blocks, dtype=np.float32)
