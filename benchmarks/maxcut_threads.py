"""Wall time of the memetic Max-Cut on one thread and on two, as the median of five runs.

OPENBLAS_NUM_THREADS=1 python benchmarks/maxcut_threads.py
"""

import time

import numpy as np

from likewise import similar_instances, solve


def seconds(family, n_jobs):
    start = time.perf_counter()
    solve("maxcut", family, random_state=0, n_jobs=n_jobs)
    return time.perf_counter() - start


def main():
    solve("maxcut", similar_instances(100, 3))
    print("| N | One thread, s | Two threads, s | Speed-up |")
    print("|---:|---:|---:|---:|")
    for size in (250, 500, 1000):
        family = similar_instances(size, random_state=2016)
        one, two = np.median([[seconds(family, n) for n in (1, 2)] for _ in range(5)], axis=0)
        print(f"| {size:,} | {one:.3f} | {two:.3f} | {one / two:.2f} |", flush=True)


if __name__ == "__main__":
    main()
