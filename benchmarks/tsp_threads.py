"""How much faster two threads solve a TSP family of 20 than one.

python benchmarks/tsp_threads.py
"""

import time

from tsp_inputs import FAMILIES

from likewise import solve


def seconds(family, n_jobs):
    start = time.perf_counter()
    solve("tsp", family, random_state=0, n_jobs=n_jobs)
    return time.perf_counter() - start


def main():
    solve("tsp", FAMILIES["road"](100, 3, 0))  # Loads the kernels.
    print("| Family | N | One thread, s | Two threads, s | Speed-up |")
    print("|---|--:|--:|--:|--:|")
    for kind in ("paper", "road"):
        for size in (100, 250, 500, 1000):
            family = FAMILIES[kind](size, 20, 7000)
            one, two = (min(seconds(family, n_jobs) for _ in range(2)) for n_jobs in (1, 2))
            print(f"| {kind} | {size} | {one:.2f} | {two:.2f} | {one / two:.2f}× |", flush=True)


if __name__ == "__main__":
    main()
