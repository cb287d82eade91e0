"""The real tables and the model families that the splitting benchmarks share."""

from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.svm import SVR

SHIPPED = Path(__file__).parents[1] / "data"
SPACES, SEMICOLONS = {"sep": r"\s+"}, {"sep": ";"}
SRU = SPACES | {"skiprows": 1, "names": ["u1", "u2", "u3", "u4", "u5", "y1", "y2"]}
AIR = SEMICOLONS | {"decimal": ",", "na_values": ["-200", "-200,0"], "usecols": range(2, 15)}

# Name: file, options for reading it, target, columns to drop.
TUNING = {
    "power plant": ("ccpp.csv", {}, "energy", []),
    "turbine NOx, 2011": ("gt_2011.csv", {}, "NOX", ["CO"]),
    "turbine CO, 2011": ("gt_2011.csv", {}, "CO", ["NOX"]),
    "white wine": ("winequality-white.csv", SEMICOLONS, "quality", []),
    "debutanizer": ("debutanizer.txt", SPACES, "y", []),
}
HELD_OUT = {
    "California housing": ("california_housing.csv", {}, "median_house_value", ["ocean_proximity"]),
    "sulphur recovery": ("sru.txt", SRU, "y2", ["y1"]),
    "air quality": ("AirQualityUCI.csv", AIR, "NO2(GT)", ["NMHC(GT)", "CO(GT)", "NOx(GT)"]),
    "turbine NOx, 2015": ("gt_2015.csv", {}, "NOX", ["CO"]),
    "airfoil": ("airfoil_self_noise.dat", {"sep": "\t"}, "TARGET", []),
    "dryer": (SHIPPED / "dryer.csv", {}, "DryerTemp", ["batch_id"]),
    "nylon": (SHIPPED / "nylon.csv", {}, "Tag05", ["batch_id"]),
    "weather": (SHIPPED / "weather.csv", {}, "temp", ["origin", "wind_gust"]),
}
HEAVY_TAILS = {"turbine CO, 2015": ("gt_2015.csv", {}, "CO", ["NOX"])}

MODELS = {
    "ridge": Ridge,
    "5-NN": lambda: KNeighborsRegressor(algorithm="brute"),
    "extra trees": lambda: ExtraTreesRegressor(30, random_state=0),
    "SVR": SVR,
}


def load(folder, name):
    """X and y, standardised, without the rows that have gaps."""
    file, options, target, dropped = (TUNING | HELD_OUT | HEAVY_TAILS)[name]
    frame = pd.read_csv(Path(folder) / file, **options).drop(columns=dropped).dropna()
    y = frame.pop(target).to_numpy(float)
    X = frame.to_numpy(float)
    return (X - X.mean(axis=0)) / X.std(axis=0), (y - y.mean()) / y.std()


def errors(model, X, y, train, *held_out):
    """The mean squared error on each set of held-out rows, of a model fitted on `train`."""
    fitted = model().fit(X[train], y[train])
    rows = np.concatenate(held_out)
    squares = (fitted.predict(X[rows]) - y[rows]) ** 2
    return [part.mean() for part in np.split(squares, np.cumsum([len(h) for h in held_out])[:-1])]


def print_table(header, rows):
    for cells in chain([header, ["---"] * len(header)], rows):
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)
    print()
