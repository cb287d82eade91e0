"""Which seeds a job runs, and the random stream of each."""

import json
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path


def derive_seed(root_seed: int, *names: str | int) -> int:
    """The seed of whatever `names` stand for, the same in any config that holds them."""
    return int.from_bytes(sha256(json.dumps([root_seed, *names]).encode()).digest()[:8])


def batches(folder: Path, seeds: int, per_job: int) -> Iterator[str]:
    """Cover seeds 0 to `seeds` - 1 with ranges like "0-4", each a subfolder of `folder`.

    Ranges that are already there are kept, so that raising `seeds` computes only the new ones.
    """
    existing = [seeds_in(path.name) for path in folder.glob("[0-9]*-[0-9]*")]
    start = 0
    while start < seeds:
        reusable = (
            batch.stop for batch in existing if batch.start == start and batch.stop <= seeds
        )
        stop = max(reusable, default=min(start + per_job, seeds))
        yield f"{start}-{stop - 1}"
        start = stop


def seeds_in(batch: str) -> range:
    first, last = map(int, batch.split("-"))
    return range(first, last + 1)
