import gc

import numpy as np
import pytest

from kg.errors import SnapshotError
from kg.settings import Settings
from kg.snapshot.store import SnapshotStore


@pytest.fixture
def store(tmp_path):
    return SnapshotStore(Settings(tmp_path / "home", tmp_path / "cache"))


def publish(store, value):
    with store.draft() as draft:
        draft.describe("toy")
        draft.add("toy", "numbers", {"values": np.full(1000, value)})
        draft.seal(sources=[])
        return store.publish(draft).fingerprint


def value_in(snapshot):
    return snapshot.group("toy", "numbers")["values"][0]


def test_the_same_content_has_the_same_fingerprint(store):
    assert publish(store, 1) == publish(store, 1) != publish(store, 2)


def test_a_build_that_fails_leaves_the_last_snapshot(store):
    publish(store, 1)
    with pytest.raises(OSError, match="full"), store.draft() as draft:
        draft.describe("toy")
        draft.add("toy", "numbers", {"values": np.full(1000, 2)})
        raise OSError("disk full")
    assert value_in(store.open()) == 1
    assert not list(store.path.glob("draft-*"))


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-9],
        lambda data: data[:-9] + b"\7" + data[-8:],
        lambda data: b"",
        lambda data: b"x" + data,
    ],
)
@pytest.mark.parametrize("pattern", ["*.npy", "manifest.json"])
def test_damage_is_named_and_the_next_build_repairs_it(store, pattern, damage):
    (path,) = (store.path / publish(store, 1)).glob(pattern)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(SnapshotError, match="kg build"):
        value_in(store.open())
    publish(store, 1)
    assert value_in(store.open()) == 1


def test_pin_go_back_and_unpin(store):
    first = publish(store, 1)
    publish(store, 2)
    assert store.roll_back() == first
    for value in range(3, 8):
        publish(store, value)
    assert value_in(store.open()) == 1
    with pytest.raises(SnapshotError, match="no earlier"):
        store.roll_back()
    store.pin(None)
    assert value_in(store.open()) == 7


def test_a_snapshot_in_use_is_not_pruned(store):
    first = publish(store, 1)
    in_use = store.open()
    for value in range(2, 7):
        publish(store, value)
    assert value_in(in_use) == 1
    del in_use
    gc.collect()
    assert store.prune() == [first]
    assert len(store.index()["published"]) == 3


def test_a_copy_opens_anywhere_and_overwrites_nothing(store, tmp_path):
    fingerprint = publish(store, 1)
    store.copy(fingerprint[:5], tmp_path / "copy")
    elsewhere = SnapshotStore(Settings(tmp_path / "other", tmp_path / "cache"))
    assert elsewhere.open(tmp_path / "copy").fingerprint == fingerprint
    with pytest.raises(SnapshotError, match="exists"):
        store.copy(None, tmp_path / "copy")
