"""One snapshot on disk: `manifest.json`, and a `.npy` file for each array of each group."""

import hashlib
import io
import json
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from xxhash import xxh3_64, xxh3_64_hexdigest

from kg.errors import SnapshotError
from kg.snapshot.arrays import Array, Arrays

FORMAT = 1
MANIFEST = "manifest.json"
ENCODER = "encoder"


class DamagedSnapshot(SnapshotError):
    def __init__(self, path: Path, reason: str) -> None:
        super().__init__(
            f"the snapshot in '{path}' {reason}; run 'kg build' to make it again, or copy it anew"
        )
        self.path, self.reason = path, reason

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.path, self.reason)


def digest(value: Any) -> str:
    """A short hash of anything that JSON can hold."""
    return xxh3_64_hexdigest(json.dumps(value, sort_keys=True).encode())


def _checksum(array: Array) -> str:
    return digest([array.dtype.str, array.shape, xxh3_64_hexdigest(array.reshape(-1).view(np.uint8).data)])


def checksums(arrays: Arrays) -> dict[str, str]:
    return {name: _checksum(np.ascontiguousarray(array)) for name, array in arrays.items()}


def _file_checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxh3_64).hexdigest()


class _Folder:
    path: Path
    parts: dict[str, Any]

    def group(self, source: str, name: str) -> dict[str, Array]:
        """Map one group's arrays, and check each against its checksum. A group of no use here has none."""
        arrays = {}
        for array_name, path, checksum in self._files(source, name):
            try:
                array = np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))
            except Exception as error:  # numpy raises whatever its header parser meets
                raise DamagedSnapshot(self.path, f"cannot read '{path.name}' ({error})") from error
            if _checksum(array) != checksum:
                raise DamagedSnapshot(self.path, f"is damaged in '{path.name}'")
            arrays[array_name] = array
        return arrays

    def is_whole(self, source: str, name: str) -> bool:
        try:
            self.group(source, name)
        except DamagedSnapshot:
            return False
        return True

    def _files(self, source: str, name: str) -> Iterator[tuple[str, Path, str]]:
        for array_name, checksum in self.parts[source]["groups"].get(name, {}).items():
            yield array_name, self.path / _file_name(name, array_name, checksum), checksum


class Snapshot(_Folder):
    """A published snapshot. `manifest["parts"]` describes each dictionary and lists its groups of arrays."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.lease: object = None
        try:
            self.manifest = json.loads((path / MANIFEST).read_bytes())
            if self.manifest["format"] != FORMAT:
                raise DamagedSnapshot(
                    path, f"has format {self.manifest['format']}, and this release reads {FORMAT}"
                )
            self.fingerprint: str = self.manifest["fingerprint"]
            if self.fingerprint != _fingerprint(self.manifest):
                raise DamagedSnapshot(path, "has a manifest that does not match its fingerprint")
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise DamagedSnapshot(path, f"has no readable {MANIFEST}") from error
        self.parts = self.manifest["parts"]

    def encoder_folder(self) -> Path:
        """The encoder's files, checked against their checksums."""
        for name, checksum in self.manifest["encoder"].items():
            path = self.path / ENCODER / name
            if not path.is_file() or _file_checksum(path) != checksum:
                raise DamagedSnapshot(self.path, f"is damaged in '{ENCODER}/{name}'")
        return self.path / ENCODER

    def is_sound(self) -> bool:
        try:
            self.verify()
        except DamagedSnapshot:
            return False
        return True

    def verify(self) -> None:
        self.encoder_folder()
        for source, part in self.parts.items():
            for name in part["groups"]:
                self.group(source, name)


def _file_name(group: str, array: str, checksum: str) -> str:
    return f"{group}.{array}.{checksum}.npy"


def _fingerprint(manifest: Mapping[str, Any]) -> str:
    return digest({name: value for name, value in manifest.items() if name != "fingerprint"})


def write_durably(path: Path, *chunks: Any) -> None:
    with path.open("wb") as file:
        for chunk in chunks:
            file.write(chunk)
        file.flush()
        os.fsync(file.fileno())


def link_or_copy(path: str | Path, target: str | Path) -> None:
    """A snapshot's files never change, so they are shared where the file system can do that."""
    try:
        os.link(path, target)
    except OSError:
        shutil.copyfile(path, target)


class Draft(_Folder):
    """A snapshot being written. Nothing reads it until the store renames its folder."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.parts = {}
        self.encoder: dict[str, str] = {}

    def describe(self, source: str, **facts: Any) -> None:
        self.parts.setdefault(source, {"groups": {}}).update(facts)

    def add(self, source: str, name: str, arrays: Arrays) -> None:
        sums = self.parts[source]["groups"][name] = checksums(arrays)
        for array_name, array in arrays.items():
            array = np.ascontiguousarray(array)
            path = self.path / _file_name(name, array_name, sums[array_name])
            if not path.exists():
                header = io.BytesIO()
                np.lib.format.write_array_header_1_0(header, np.lib.format.header_data_from_array_1_0(array))
                write_durably(path, header.getvalue(), array.reshape(-1).view(np.uint8).data)

    def add_encoder(self, files: Iterable[Path]) -> None:
        (self.path / ENCODER).mkdir()
        for file in files:
            write_durably(self.path / ENCODER / file.name, file.read_bytes())
            self.encoder[file.name] = _file_checksum(file)

    def reuse(self, old: Snapshot, source: str, name: str) -> None:
        """Take a group over from an earlier snapshot."""
        for _, path, _ in old._files(source, name):
            if not (self.path / path.name).exists():
                link_or_copy(path, self.path / path.name)
        self.parts[source]["groups"][name] = old.parts[source]["groups"][name]

    def seal(self, **facts: Any) -> Snapshot:
        manifest = {"format": FORMAT, **facts, "encoder": self.encoder, "parts": self.parts}
        manifest["fingerprint"] = _fingerprint(manifest)
        write_durably(self.path / MANIFEST, json.dumps(manifest, indent=1, sort_keys=True).encode())
        return Snapshot(self.path)
