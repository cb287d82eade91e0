"""Sparse Ising models of several kinds, and the annealer that is tuned to each.

A model is a pair of fields and a sparse matrix of couplings, as `solve("ising", ...)` takes it.
"""

import time

import dimod
import numpy as np
from dwave.samplers import SimulatedAnnealingSampler
from scipy import sparse
from scipy.spatial import Delaunay

UPDATES = 2 * 10**8
"""Of the annealer's one read, which takes about 2 s."""


def _upper(tails, heads, size):
    """Each edge once, with weight 1."""
    ends = np.unique(np.sort([tails, heads], axis=0)[:, tails != heads], axis=1)
    return sparse.csr_array((np.ones(ends.shape[1]), tuple(ends)), (size, size))


def _random_graph(size, edges, generator):
    return _upper(*generator.integers(size, size=(2, edges)), size)


def _torus(side):
    cells = np.arange(side * side).reshape(side, side)
    onward = np.stack([np.roll(cells, 1, axis) for axis in (0, 1)])
    return _upper(np.tile(cells.ravel(), 2), onward.ravel(), side * side)


def _weighted(graph, weights):
    return sparse.csr_array((weights.astype(float), graph.indices, graph.indptr), graph.shape)


def _from_qubo(linear, upper):
    """The same energies up to a constant, which the third item is."""
    degrees = upper.sum(axis=0) + upper.sum(axis=1)
    return linear / 2 + degrees / 4, upper / 4, linear.sum() / 2 + upper.sum() / 4


def from_cut(upper):
    """The energy is minus the weight of the cut."""
    return np.zeros(upper.shape[0]), upper / 2, -upper.sum() / 2


def random_cut(size, edges, seed):
    """As Gset's random graphs."""
    return from_cut(_random_graph(size, edges, np.random.default_rng(seed)))


def toroidal_cut(side, seed):
    """As Gset's toroidal grids, with weights of ±1."""
    graph = _torus(side)
    return from_cut(_weighted(graph, np.random.default_rng(seed).choice([-1, 1], graph.nnz)))


def planar_cut(size, seed):
    """The union of two triangulations, like Gset's planar graphs."""
    generator = np.random.default_rng(seed)
    corners = np.vstack([Delaunay(generator.random((size, 2))).simplices for _ in range(2)])
    return from_cut(_upper(corners.ravel(), np.roll(corners, 1, axis=1).ravel(), size))


def independent_set(size, edges, penalty, seed, worth=None):
    """Minus the worth of the chosen vertices, plus a penalty for each edge between them."""
    graph = _random_graph(size, edges, np.random.default_rng(seed))
    return _from_qubo(-np.ones(size) if worth is None else -worth, penalty * graph)


def colouring(size, edges, penalty, seed):
    """Edges within one of three colours, plus a penalty for a vertex without exactly one."""
    clashes = sparse.kron(_random_graph(size, edges, np.random.default_rng(seed)), np.eye(3))
    choices = sparse.kron(sparse.eye_array(size), np.triu(np.ones((3, 3)), 1))
    upper = sparse.csr_array(clashes + 2 * penalty * choices)
    upper.eliminate_zeros()
    fields, couplings, offset = _from_qubo(np.full(3 * size, -penalty, float), upper)
    return fields, couplings, offset + penalty * size


def glass_grid(side, seed):
    """Normal couplings and normal fields on a torus."""
    generator, graph = np.random.default_rng(seed), _torus(side)
    return generator.normal(size=side * side), _weighted(graph, generator.normal(size=graph.nnz)), 0


def magnet_grid(side, seed):
    """Neighbours want to agree, against normal fields."""
    return np.random.default_rng(seed).normal(0, 1.5, side * side), -_torus(side), 0


def worth_sweep(seed, count=20):
    """An independent set, as its vertices' worth moves from one valuation towards another."""
    first, second = np.random.default_rng([seed, 1]).uniform(0.5, 1.5, (2, 3000))
    shares = np.linspace(0, 0.5, count)
    return [independent_set(3000, 15_000, 3, seed, first + s * (second - first)) for s in shares]


def price_sweep(seed, count=20):
    """A sparse QUBO with normal terms, as the price of choosing any variable rises."""
    generator = np.random.default_rng(seed)
    graph = _random_graph(3000, 15_000, generator)
    upper, linear = _weighted(graph, generator.normal(size=graph.nnz)), generator.normal(size=3000)
    return [_from_qubo(linear + price, upper) for price in np.linspace(0, 1, count)]


def penalty_sweep(seed, count=20):
    """A colouring, as its penalty rises."""
    return [colouring(1000, 3000, penalty, seed) for penalty in np.linspace(1, 2, count)]


def video(seed, count=20, side=100):
    """A disc that drifts over a fixed texture, with fresh noise in each frame."""
    generator = np.random.default_rng(seed)
    rows, columns = np.indices((side, side)).reshape(2, -1) / side
    texture = generator.normal(0, 1.2, side * side)
    discs = (np.hypot(rows - 0.5, columns - 0.3 - 0.01 * frame) < 0.25 for frame in range(count))
    noise = generator.normal(0, 0.3, (count, side * side))
    return [
        (0.5 - disc + texture + own, -0.7 * _torus(side), 0)
        for disc, own in zip(discs, noise, strict=True)
    ]


def unrelated(seed, count=20):
    return [independent_set(3000, 15_000, 2, [seed, index]) for index in range(count)]


FAMILIES = {
    "sweep of worths": worth_sweep,
    "sweep of prices": price_sweep,
    "sweep of penalties": penalty_sweep,
    "video": video,
    "unrelated models": unrelated,
}

KINDS = {
    "random, degree 5": lambda seed: random_cut(5000, 12_500, seed),
    "random, degree 20": lambda seed: random_cut(2000, 20_000, seed),
    "toroidal": lambda seed: toroidal_cut(100, seed),
    "planar": lambda seed: planar_cut(2000, seed),
    "independent set, penalty 1.1": lambda seed: independent_set(3000, 15_000, 1.1, seed),
    "independent set, penalty 2": lambda seed: independent_set(3000, 15_000, 2, seed),
    "independent set, penalty 1,000": lambda seed: independent_set(3000, 15_000, 1000, seed),
    "colouring, penalty 1.5": lambda seed: colouring(1000, 3000, 1.5, seed),
    "colouring, penalty 10": lambda seed: colouring(1000, 3000, 10, seed),
    "glass grid with fields": lambda seed: glass_grid(100, seed),
    "magnet grid with fields": lambda seed: magnet_grid(100, seed),
}

BETAS = [(0.1, 1), (0.2, 2), (0.4, 4), (0.8, 8), (1.6, 8), (3, 12)]
"""The ranges of inverse temperature among which the annealer is tuned."""


def anneal(model, betas, seed, updates=UPDATES):
    """The energy that D-Wave's annealer reaches, and its CPU seconds."""
    fields, couplings, offset = model
    edges = couplings.tocoo()
    bqm = dimod.BQM.from_numpy_vectors(fields, (*edges.coords, edges.data), offset, "SPIN")
    options = {"beta_range": betas, "num_sweeps": updates // len(fields), "seed": seed}
    start = time.process_time()
    energy = SimulatedAnnealingSampler().sample(bqm, **options).first.energy
    return energy, time.process_time() - start


def tuned_betas(model):
    """The best range in short runs."""
    return min(
        BETAS, key=lambda betas: sum(anneal(model, betas, s, UPDATES // 20)[0] for s in (0, 1, 2))
    )
