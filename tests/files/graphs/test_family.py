import csv
import gzip
import random
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest

from likewise.files.graphs.edges import parse_edges, parse_terms
from likewise.files.graphs.family import read_instances
from likewise.files.graphs.tsplib import parse_tsplib, read_tour, write_tour
from likewise.simeda.problems import PROBLEMS
from likewise.simeda.tsp.distances import located
from likewise.simeda.tsp.network import Network

COSTS = np.array([[0, 3, 4, 9], [3, 0, 5, 7], [4, 5, 0, 2.5], [9, 7, 2.5, 0]])
POINTS = "NAME: p\nTYPE: TSP\nDIMENSION: 2\nEDGE_WEIGHT_TYPE: {}\nNODE_COORD_SECTION\n{}\nEOF\n"
EXPLICIT = (
    "TYPE : TSP (a remark)\nDIMENSION : 4\nEDGE_WEIGHT_TYPE : EXPLICIT\n"
    "EDGE_WEIGHT_FORMAT : {}\nEDGE_WEIGHT_SECTION\n{}\n"
)
SQUARE = POINTS.format("EUC_2D", "1 0 0\n2 3 4")


def read_one(problem, path):
    (instance,) = read_instances(PROBLEMS[problem].notation, [path])
    return with_matrix(instance)


def with_matrix(instance):
    if instance.points is None:
        return instance
    return replace(instance, matrix=Network.of(located(instance.points, instance.metric)).matrix())


def parsed(text):
    instance = with_matrix(parse_tsplib("", text))
    return instance.matrix, instance.drawing


def test_published_solutions_have_their_published_values(reference_data):
    folder, checked = reference_data / "graphs", 0
    for row in csv.DictReader((folder / "optima.csv").read_text().splitlines()):
        problem = "maxcut" if row["problem"] == "maxcut" else "tsp"
        instance = read_one(problem, folder / row["name"])
        assert instance.matrix.shape == (int(row["n"]),) * 2
        if (path := folder / f"{instance.name}.opt.tour").exists():
            tour = read_tour(path)
            assert instance.matrix[tour, np.roll(tour, -1)].sum() == int(row["value"])
            checked += 1
        if (path := folder / f"{instance.name}.best.cut").exists():
            side = np.loadtxt(path)
            assert side @ instance.matrix @ (1 - side) == int(row["value"])
            checked += 1
    assert checked == 14


@pytest.mark.parametrize(
    ("name", "length"), [("pcb442", 221440), ("gr666", 423710), ("att532", 309636)]
)
def test_tours_in_file_order_have_the_lengths_that_tsplib_gives(reference_data, name, length):
    costs = read_one("tsp", reference_data / "graphs" / f"{name}.tsp").matrix
    assert np.trace(np.roll(costs, -1, axis=1)) == length


@pytest.mark.parametrize(
    ("half", "diagonal", "order"), list(product(["UPPER", "LOWER"], ["", "_DIAG"], ["ROW", "COL"]))
)
def test_every_triangular_format_in_wrapped_rows(half, diagonal, order):
    cells = [(i, j) if order == "ROW" else (j, i) for i, j in product(range(4), repeat=2)]
    cells = [(i, j) for i, j in cells if (i == j and diagonal) or (i < j, i > j)[half == "LOWER"]]
    numbers = "".join(f"{COSTS[cell]}" + " \n"[k % 5 == 4] for k, cell in enumerate(cells))
    costs, points = parsed(EXPLICIT.format(f"{half}{diagonal}_{order}", numbers))
    assert costs.tolist() == COSTS.tolist()
    assert points is None


def test_a_full_matrix_keeps_its_directions():
    costs, _ = parsed(EXPLICIT.format("FULL_MATRIX", " ".join(map(str, range(16)))))
    assert (costs[0, 1], costs[1, 0], costs[1, 1]) == (1, 4, 0)


@pytest.mark.parametrize(
    ("kind", "points", "distance"),
    [
        ("EUC_2D", "1 0 0\n2 1.5 2", 3),
        ("EUC_3D", "1 0 0 0\n2 2 3 6", 7),
        ("CEIL_2D", "1 0 0\n2 1 1", 2),
        ("MAN_2D", "1 0 0\n2 -3 4.2", 7),
        ("MAN_3D", "1 0 0 0\n2 2 3 6", 11),
        ("MAX_2D", "1 0 0\n2 -3 4.2", 4),
        ("MAX_3D", "1 0 0 0\n2 2 3 6", 6),
        ("ATT", "1 0 0\n2 6 8", 4),
        # A degree and a half of the equator, as minutes are sixtieths.
        ("GEO", "1 0 0\n2 0 -1.30", 167),
    ],
)
def test_distance_functions(kind, points, distance):
    assert parsed(POINTS.format(kind, points))[0].tolist() == [[0, distance], [distance, 0]]


def test_cities_are_ordered_by_their_numbers():
    assert parsed(POINTS.format("EUC_2D", "2 3 4\n1 0 0"))[1].tolist() == [[0, 0], [3, 4]]


def test_tsplib_as_windows_saves_it_and_gzipped(tmp_path):
    text = b"\xef\xbb\xbfCOMMENT: Gr\xf6tschel\n" + SQUARE.encode()
    (tmp_path / "p.TSP.gz").write_bytes(gzip.compress(text.replace(b"\n", b"\r\n")))
    instance = read_one("tsp", tmp_path / "p.TSP.gz")
    assert (instance.name, instance.matrix[0, 1]) == ("p", 5)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("EUC_2D", "XRAY1", "EDGE_WEIGHT_TYPE XRAY1 is not supported"),
        ("TYPE: TSP", "TYPE: HCP", "TYPE HCP is not supported"),
        ("EOF", "FIXED_EDGES_SECTION\n1 3\n-1", "pairs of cities from 1 to 2"),
        ("EOF", "DEMAND_SECTION\n1 2", "DEMAND_SECTION on line 8 is not supported"),
        ("2 3 4", "2 0.3 0.4", "rounds distances to whole numbers.* only 0.5 apart.* table"),
        ("EUC_2D\nNODE_COORD_SECTION\n1 0 0", "GEO\nNODE_COORD_SECTION\n1 52.517 0", "decimal"),
        ("EUC_2D\nNODE_COORD_SECTION\n1 0 0", "GEO\nNODE_COORD_SECTION\n1 48.86 0", "decimal"),
        ("DIMENSION: 2", "DIMENSION: 2000000000", "past the limit of 2,000,000"),
        ("DIMENSION: 2", "DIMENSION: 20000", "has 6 numbers where 60,000 are due"),
        ("DIMENSION: 2", "", "DIMENSION is missing"),
        ("2 3 4", "2 3 x", "line 7 is not all numbers"),
        ("2 3 4", "1 3 4", "each city from 1 to 2 once"),
        ("2 3 4", "2 nan 4", "not a finite number"),
    ],
)
def test_bad_tsplib_is_named(old, new, message):
    with pytest.raises(ValueError, match=message):
        parsed(SQUARE.replace(old, new))


def test_a_tour_survives_writing_and_a_broken_one_is_refused(tmp_path):
    path = tmp_path / "a.tour"
    write_tour(path, np.array([2, 0, 1]), 12.0)
    assert "TOUR_SECTION\n3\n1\n2\n-1\nEOF\n" in path.read_text()
    assert read_tour(path).tolist() == [2, 0, 1]
    path.write_text(path.read_text().replace("\n3\n", "\n"))
    with pytest.raises(ValueError, match=r"a\.tour: .*each city"):
        read_tour(path)


def test_edge_lists_are_symmetric_and_without_loops():
    matrix = parse_edges("# remark\n3 3 \n2 1 -0.5\n\n2 3\n3 3 0\n")
    assert matrix.toarray().tolist() == [[0, -0.5, 0], [-0.5, 0, 1], [0, 1, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("3 2\n1 2 1\n", "declares 2 edges, but 1 follow"),
        ("3 1\n0 2 1\n", "line 2 has a vertex outside 1 to 3"),
        ("3 2\n1 2 1\n2 1 1\n", "line 3 repeats an edge"),
        ("3 1\n2 2 -1\n", "line 2 is a loop.* solve it as qubo"),
        ("3 1\n1 2 nan\n", "not finite"),
        ("3 1\n1 2 3 4\n", "line 2 is not 'from to weight'"),
        ("99999999999 1\n1 2 1\n", "past the limit"),
        ("9999999 1\n1 2 1\n", "9,999,999 vertices for 1 edges"),
    ],
)
def test_bad_edge_lists_are_named(text, message):
    with pytest.raises(ValueError, match=message):
        parse_edges(text)


@pytest.mark.parametrize("names", [None, ["a", "New York", "c", "d"]])
@pytest.mark.parametrize(("header", "index"), [(False, False), (True, False), (True, True)])
@pytest.mark.parametrize("style", [{}, {"sep": ";", "decimal": ","}, {"sep": "\t"}])
@pytest.mark.parametrize("diagonal", [0, np.nan])
def test_csv_matrices_as_pandas_writes_them(tmp_path, names, header, index, style, diagonal):
    frame = pd.DataFrame(COSTS + np.diag([diagonal] * 4), names, names)
    frame.to_csv(tmp_path / "m.csv", header=header, index=index, **style)
    assert read_one("tsp", tmp_path / "m.csv").matrix.tolist() == COSTS.tolist()


def test_a_matrix_as_a_spreadsheet_saves_it(tmp_path):
    (tmp_path / "m.csv").write_text("Minutes;;;\n;;;\nfrom;A;B;\na;-;1.250;\nb;−2,5;;\n", "utf-8")
    assert read_one("tsp", tmp_path / "m.csv").matrix.tolist() == [[0, 1250], [-2.5, 0]]


def test_rows_of_a_matrix_are_matched_to_its_columns_by_name(tmp_path):
    (tmp_path / "m.csv").write_text(",a,b\nb,2,\na,,1\n")
    instance = read_one("tsp", tmp_path / "m.csv")
    assert (instance.matrix.tolist(), instance.names) == ([[0, 1], [2, 0]], ["a", "b"])


def test_terms_count_once_from_1_or_in_qbsolv_from_0():
    for text in ("2 3\n1 1 -1\n1 2 3\n2 1 1\n", "c x\np qubo 0 2 1 2\n0 0 -1\n0 1 3\n1 0 1\n"):
        assert parse_terms(text).toarray().tolist() == [[-1, 3], [1, 0]]


def test_a_first_row_that_counts_up_is_still_costs(tmp_path):
    (tmp_path / "m.csv").write_text("0,1,2\n1,0,inf\n2,1,0\n")
    costs = read_one("tsp", tmp_path / "m.csv").matrix
    assert costs.tolist() == [[0, 1, 2], [1, 0, np.inf], [2, 1, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,5,2\n5,0,3\n", "not square"),
        ("0,5,2\n,0,3\n2,3,0\n", "line 2 has '' where a number is due"),
        ("0;950\n1.250;0\n", "decimals or thousands"),
        (",a,b\nc,0,1\na,1,0\n", "line 2 starts with 'c', which has no column"),
    ],
)
def test_bad_csv_matrices_are_named(tmp_path, text, message):
    (tmp_path / "m.csv").write_text(text)
    with pytest.raises(ValueError, match=rf"m\.csv: .*{message}"):
        read_one("tsp", tmp_path / "m.csv")


def test_a_stack_gives_one_instance_a_matrix_with_distinct_names(tmp_path):
    np.save(tmp_path / "day.npy", np.stack([COSTS, 2 * COSTS]))
    np.save(tmp_path / "day-0.npy", 3 * COSTS)
    family = read_instances("tsplib", [tmp_path / "day.npy", tmp_path / "day-0.npy"])
    assert [instance.name for instance in family] == ["day-0", "day-1", "day-0-2"]
    assert [instance.matrix[0, 1] for instance in family] == [3, 6, 9]


@pytest.mark.parametrize(
    "array", [np.zeros((3, 2)), np.zeros(4), np.array([[{}]]), np.eye(2, dtype=complex)]
)
def test_arrays_that_are_no_cost_matrices_are_refused(tmp_path, array):
    np.save(tmp_path / "m.npy", array)
    with pytest.raises(ValueError, match=r"m\.npy"):
        read_one("tsp", tmp_path / "m.npy")


def test_a_small_npy_file_that_declares_a_huge_shape_is_refused(tmp_path):
    with (tmp_path / "m.npy").open("wb") as file:
        header = {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)}
        np.lib.format.write_array_header_1_0(file, header)
    with pytest.raises(ValueError, match=r"m\.npy"):
        read_one("tsp", tmp_path / "m.npy")


def mutated(text, rng):
    pieces = ["", "\n", ":", "-1", "0", "1", "2", "nan", "inf", "1e308", "9" * 30, "²", "EOF", "\0"]
    words = text.replace("\n", " \n ").split(" ")
    for _ in range(rng.randint(1, 3)):
        place = rng.randrange(len(words))
        words[place : place + rng.randint(0, 1)] = [rng.choice(pieces + words)]
    return " ".join(words)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("parse", "text"),
    [
        (lambda text: parsed(text)[0], SQUARE.replace("EUC_2D", "GEO")),
        (lambda text: parsed(text)[0], EXPLICIT.format("UPPER_ROW", "1 2 3\n4 5\n6")),
        (lambda text: parse_edges(text).toarray(), "4 3\n1 2 1\n2 3 -2\n1 4 0.5\n"),
    ],
)
def test_any_text_gives_a_symmetric_matrix_or_a_value_error(parse, text):
    rng, parsed = random.Random(0), 0
    for _ in range(1500):
        try:
            matrix = parse(mutated(text, rng))
        except ValueError:
            continue
        np.testing.assert_array_equal(matrix, matrix.T)
        assert not matrix.diagonal().any()
        parsed += 1
    assert 0 < parsed < 1500
