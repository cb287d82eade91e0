"""Faults of instances, as data: Python counts the instances, and the command line names them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager


class InstanceError(ValueError):
    """Something is wrong with `instances`, which are positions in the family.

    >>> error = InstanceError("is empty", [1], lead="the start of")
    >>> str(error), error.worded(lambda index: "'monday'")
    ('the start of instance 1 is empty', "the start of instance 'monday' is empty")
    """

    def __init__(self, cause: str, instances: Sequence[int] = (), lead: str = "") -> None:
        super().__init__(cause)
        self.cause, self.instances, self.lead = cause, list(instances), lead

    def worded(self, name: Callable[[int], str]) -> str:
        """The message, with each instance called what `name` says."""
        named = ", ".join(f"instance {name(index)}" for index in self.instances)
        return " ".join(filter(None, [self.lead, named, self.cause]))

    def __str__(self) -> str:
        return self.worded(str)


class InstanceTypeError(InstanceError, TypeError):
    """An instance is of a kind that its problem does not take."""


@contextmanager
def blaming(index: int, lead: str = "") -> Iterator[None]:
    """Say which instance an `InstanceError` of the block is about."""
    try:
        yield
    except InstanceError as error:
        error.instances, error.lead = [index], lead
        raise
