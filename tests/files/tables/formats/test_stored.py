import uuid
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.dataset
import pyarrow.feather
import pyarrow.parquet as pq
import pytest

from likewise.files.tables import read_table
from likewise.files.tables.formats import parquet
from likewise.files.tables.formats.stored import filtered, parquet_writer
from likewise.tasks.split import split_to_folder

LEAVES = [
    (pa.int8(), lambda n: n % 100),
    (pa.uint64(), lambda n: 2**64 - 1 - n),
    (pa.int64(), lambda n: 2**60 + n),
    (pa.float32(), lambda n: n / 7),
    (pa.float64(), lambda n: [n / 7, np.inf, -0.0][n % 3]),
    (pa.bool_(), lambda n: n % 2 == 0),
    (pa.decimal128(30, 2), lambda n: Decimal(10**25 + n) / 100),
    (pa.string(), lambda n: ["NA", "", " é ", f"{n:05}"][n % 4]),
    (pa.large_string(), str),
    (pa.string_view(), lambda n: f"a view that is longer than twelve bytes {n}"),
    (pa.binary(), lambda n: bytes([255, n % 256])),
    (pa.binary_view(), lambda n: bytes([n % 256] * 20)),
    (pa.binary(2), lambda n: bytes([0, n % 256])),
    (pa.date32(), lambda n: date(1 + n, 1, 1)),
    (pa.time64("us"), lambda n: time(n % 24, 0, 0, n)),
    (pa.duration("ms"), lambda n: timedelta(days=n)),
    (pa.timestamp("ns", "Asia/Tokyo"), lambda n: 10**18 + n * 1000),
    (pa.timestamp("us"), lambda n: datetime(9999 - n, 12, 31)),
    (pa.null(), lambda n: None),
]


def random_type(rng, depth=0):
    """A type, and a function from a number to one of its values."""
    shape = rng.integers(8) if depth < 2 else 7
    if shape > 3:
        kind, value = LEAVES[rng.integers(len(LEAVES))]
    else:
        inner, item = random_type(rng, depth + 1)
        kind, value = [
            (pa.list_(inner), lambda n: [item(n + i) for i in range(n % 3)]),
            (pa.large_list(inner), lambda n: [item(n)]),
            (pa.struct({"a.b": inner, "n": pa.int32()}), lambda n: {"a.b": item(n), "n": n}),
            (pa.map_(pa.string(), inner), lambda n: [(f"key {n}", item(n))]),
        ][shape]
    return kind, lambda n: None if n % 11 == 0 else value(n)


def parts_of(path, out, **options):
    split_to_folder(path, out, **options)
    return pd.read_parquet(out / "assignment.parquet").groupby("part")["row"].agg(list)


@pytest.mark.parametrize("seed", range(12))
def test_random_schemas_come_back_with_every_value(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(parquet, "BATCH_BYTES", 5000)
    rng = np.random.default_rng(seed)
    numbers = rng.integers(1000, size=(8, 40)).tolist()
    types = [random_type(rng) for _ in numbers]
    table = pa.table(
        {
            f"c{i}": pa.array(map(value, numbers[i]), kind, size=40)
            for i, (kind, value) in enumerate(types)
        }
        | {"id": pa.array([uuid.UUID(int=n).bytes for n in numbers[0]], pa.uuid())}
        | {"kind": pa.array(rng.choice(list("abc"), 40)).dictionary_encode()}
    ).replace_schema_metadata({"owner": "plant"})
    codec = ["none", "snappy", "gzip", "zstd", "lz4", "brotli"][seed % 6]
    # pq.write_table cannot write views inside structs.
    with parquet_writer(tmp_path / "t.parquet", table.schema, compression=codec) as writer:
        for start in range(0, 40, 17):
            writer.write_table(filtered(table, np.arange(40) // 17 == start // 17))
    stored = pq.ParquetFile(tmp_path / "t.parquet")
    rows = pq.read_table(tmp_path / "t.parquet").to_pylist()
    for part, chosen in parts_of(tmp_path / "t.parquet", tmp_path / "out", group="id").items():
        path = tmp_path / f"out/{part}.parquet"
        assert pq.read_schema(path).equals(stored.schema_arrow, check_metadata=True)
        assert repr(pq.read_table(path).to_pylist()) == repr([rows[row] for row in chosen])
        codecs = (
            m.row_group(0).column(0).compression for m in (pq.read_metadata(path), stored.metadata)
        )
        assert len(set(codecs)) == 1


@pytest.mark.parametrize(
    ("unit", "stamps"),
    [("us", [datetime(9999, 12, 31), datetime(1, 1, 2), None]), ("ns", [10**18 + 1, -5, None])],
)
def test_int96_timestamps_keep_their_values_and_their_form(tmp_path, unit, stamps):
    table = pa.table({"until": pa.array(stamps, pa.timestamp(unit))})
    pq.write_table(
        table, tmp_path / "t.parquet", use_deprecated_int96_timestamps=True, store_schema=False
    )
    read_table(tmp_path / "t.parquet").write([0, 1, 2], tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet", coerce_int96_timestamp_unit=unit).equals(table)
    assert pq.read_metadata(tmp_path / "out.parquet").schema[0].physical_type == "INT96"


@pytest.mark.parametrize("name", ["patient", None, "x"])
@pytest.mark.parametrize("suffix", [".parquet", ".feather"])
def test_an_index_of_evenly_spaced_numbers_is_kept(tmp_path, name, suffix):
    frame = pd.DataFrame({"x": np.arange(20) ** 0.5}, pd.RangeIndex(500, 540, 2, name=name))
    save, read = {
        ".parquet": (pq.write_table, pd.read_parquet),
        ".feather": (pyarrow.feather.write_feather, pd.read_feather),
    }[suffix]
    save(pa.Table.from_pandas(frame), tmp_path / f"t{suffix}")
    rows = parts_of(tmp_path / f"t{suffix}", tmp_path / "out")["test"]
    pd.testing.assert_frame_equal(read(tmp_path / f"out/test{suffix}"), frame.iloc[rows])


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    sites = rng.choice(["Oslo", "a/b c", None], 60)
    return pd.DataFrame(
        {"n": range(60), "y": rng.normal(size=60), "site": sites, "year": [2023, 2024] * 30}
    )


@pytest.mark.parametrize("codec", [None, "lz4", "zstd"])
@pytest.mark.parametrize("form", ["file", "stream", "polars"])
def test_arrow_keeps_its_form_and_compression(tmp_path, frame, codec, form):
    frame = pd.concat([frame] * 5, ignore_index=True).assign(n=range(300), note="the same " * 50)
    table, path = pa.Table.from_pandas(frame.astype({"site": "category"})), tmp_path / "t.arrow"
    new, reopen = (
        (pa.ipc.new_stream, pa.ipc.open_stream)
        if form == "stream"
        else (pa.ipc.new_file, pa.ipc.open_file)
    )
    if form == "polars":
        pl.from_arrow(table).write_ipc(path, compression=codec or "uncompressed")
    else:
        with new(
            str(path), table.schema, options=pa.ipc.IpcWriteOptions(compression=codec)
        ) as writer:
            writer.write_table(table, 100)
    rows, written = parts_of(path, tmp_path / "out")["train"], tmp_path / "out/train.arrow"
    found = reopen(written.read_bytes()).read_all()
    assert found.schema == reopen(path.read_bytes()).schema
    assert found.to_pylist() == table.take(rows).to_pylist()
    assert (b"\x28\xb5\x2f\xfd" in written.read_bytes()) == (codec == "zstd")
    assert (written.stat().st_size < 50_000) == bool(codec)


def test_a_folder_keeps_its_partitions_which_serve_as_columns(tmp_path, frame):
    folder, out = tmp_path / "visits", tmp_path / "out"
    frame.to_parquet(folder, partition_cols=["year", "site"], compression="gzip")
    (folder / "_SUCCESS").touch()
    (folder / "README.md").write_text("Visits")
    for previous in (None, out):
        notes = split_to_folder(
            folder, out, target="y", stratify=["site"], previous=previous, force=True
        ).notes
    assert "'README.md'" in notes[0]
    train, test = (
        pyarrow.dataset.dataset(out / part, partitioning="hive").to_table()
        for part in ("train", "test")
    )
    both = pa.concat_tables([train, test]).sort_by("n").select(list(frame))
    assert both.to_pylist() == pa.Table.from_pandas(frame).to_pylist()
    assert len(test) == 15
    for path in (out / "test").rglob("*.parquet"):
        assert (folder / path.relative_to(out / "test")).exists()
        assert pq.read_metadata(path).row_group(0).column(0).compression == "GZIP"
    with pytest.raises(ValueError, match="is an input"):
        split_to_folder(out / "train", out, force=True)


def test_a_folders_files_may_differ_in_columns_and_each_keeps_its_own(tmp_path, frame):
    (tmp_path / "in").mkdir()
    frame[:30].to_parquet(tmp_path / "in/a.parquet", index=False)
    frame[30:].drop(columns="site").astype({"n": "int16"}).to_parquet(
        tmp_path / "in/b.parquet", index=False
    )
    frame[:0].to_parquet(tmp_path / "in/c.parquet", index=False)
    split_to_folder(tmp_path / "in", tmp_path / "out")
    assert pq.read_schema(tmp_path / "out/test/b.parquet") == pq.read_schema(
        tmp_path / "in/b.parquet"
    )
    read_table(tmp_path / "in").write([59, 0], tmp_path / "one.parquet")
    assert pd.read_parquet(tmp_path / "one.parquet")["n"].tolist() == [59, 0]


@pytest.mark.parametrize("suffix", [".parquet", ".arrow"])
def test_damage_inside_a_column_is_named(tmp_path, suffix):
    path, table = tmp_path / f"t{suffix}", pa.table({"site": ["Oslo", "Bern", "Zulu"]})
    if suffix == ".arrow":
        pyarrow.feather.write_feather(table, path, "uncompressed")
    else:
        pq.write_table(table, path, compression="none")
    path.write_bytes(path.read_bytes().replace(b"Oslo", b"Os\xffo"))
    with pytest.raises(ValueError, match=rf"t\{suffix}: .*UTF8"):
        read_table(path)
