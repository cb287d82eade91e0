"""What makes parts alike. A criterion is one module here, and one entry in `CRITERIA`."""

from collections.abc import Callable

from likewise.split.criteria.balance.criterion import Balance
from likewise.split.criteria.base import Criterion, Task
from likewise.split.criteria.distribution import density, energy
from likewise.split.criteria.ellipsoid import Ellipsoid

CRITERIA: dict[str, Callable[[Task], Criterion]] = {
    "balance": Balance,
    "ellipsoid": Ellipsoid,
    "density": density,
    "energy": energy,
}
