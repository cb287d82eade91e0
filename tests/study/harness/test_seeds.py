from likewise.study.harness.seeds import batches, derive_seed


def test_seeds_differ_by_root_and_by_every_name():
    names = [(0, "a", 1), (1, "a", 1), (0, "b", 1), (0, "a", 2), (0, "a1"), (0, "a", "1")]
    assert len({derive_seed(*name) for name in names}) == len(names)


def test_batches_cover_each_seed_once(tmp_path):
    assert list(batches(tmp_path, 7, 3)) == ["0-2", "3-5", "6-6"]


def test_batches_on_disk_are_kept_where_they_fit(tmp_path):
    for name in ("0-1", "2-2", "2-9"):
        (tmp_path / name).mkdir()
    assert list(batches(tmp_path, 7, 3)) == ["0-1", "2-2", "3-5", "6-6"]
    assert list(batches(tmp_path, 11, 3)) == ["0-1", "2-9", "10-10"]
