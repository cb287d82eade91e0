"""What a column's name and levels say of its meaning. The data alone cannot tell a patient, whom
a model will not meet again, from a shop, which it will.
"""

import re

import numpy as np

from likewise.split.table.columns import Column, is_whole

_SUBJECTS = set(
    """account animal athlete author batch child client cluster customer device driver employee
    engine episode experiment family firm household individual lot match member mouse participant
    patient person player respondent run sample session speaker specimen student subj subject trial
    trip unit user video visit volunteer wafer writer""".split()  # noqa: SIM905
)
_CATEGORIES = set(
    """area branch brand category city class department district kind postcode region sector shop
    store town type zip zipcode""".split()  # noqa: SIM905
)
_CODES = {"id", "ids", "key", "code", "name", "no", "nr", "num", "number", "uuid", "guid"}
_ID = re.compile(
    r"(p|u|s|pat|pt|subj|usubj|hh|cust|user|person|patient|subject)?id(code|num)?|mrn|nr"
)
_TIMES = {"date", "datetime", "day", "epoch", "ms", "t", "time", "timestamp", "ts"}

_FEWEST_SUBJECTS = 4  # One for each quarter of the rows.
_MANY_CODES, _MANY_WORDS = 20, 50
_HEAD = 20_000


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def names_subjects(name: str) -> bool:
    """Whether the name alone says that the column tells who or what a row is about.

    >>> [names_subjects(n) for n in ("PatientID", "batch_no", "id", "patient_age", "store_id")]
    [True, True, True, False, False]
    """
    words = _words(name)
    rest = [word for word in words if word not in _CODES]
    is_id = bool(words and _ID.fullmatch(words[-1]))
    return (is_id and not rest[1:] and not set(rest) - set(words[-1:])) or (
        bool(rest) and rest[-1] in _SUBJECTS
    )


def names_a_category(name: str) -> bool:
    return bool(_CATEGORIES & set(_words(name)))


def names_a_time(name: str) -> bool:
    words = _words(name)
    return bool(_TIMES & set(words[-1:] + words[:1])) or words[-1:] == ["at"] != words


def may_name_subjects(column: Column) -> bool:
    """Whether the column holds repeated names or codes, not measurements or a few categories."""
    if column.kind not in ("number", "category", "free text") or column.times is not None:
        return False
    named, ends_in_id = names_subjects(column.name), _words(column.name)[-1:] == ["id"]
    if not named and names_a_category(column.name):
        return False
    if column.levels is None:
        head = column.values[:_HEAD]
        if not (named or ends_in_id) or not is_whole(head[np.isfinite(head)]):
            return False
        counts = np.bincount(column.codes())
        levels, is_code = len(counts), True
        # A few numbers that thin out are a count, such as the size of a `family`.
        named &= (
            bool(_CODES & set(_words(column.name)))
            or counts.max() <= 4 * counts.min()
            or levels >= _MANY_CODES
        )
    else:
        levels = len(column.levels)
        is_code = bool(
            ends_in_id
            or np.mean([bool(re.search(r"\d", str(v))) for v in column.levels[:50]]) > 0.9
        )
    many = _MANY_CODES if is_code else max(_MANY_WORDS, np.sqrt(len(column.values)))
    return bool(levels >= (_FEWEST_SUBJECTS if named else many))
