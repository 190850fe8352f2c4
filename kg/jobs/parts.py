"""Output in parts, kept beside the output file until the job ends, so that a stopped job resumes."""

import json
import os
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from kg import __version__
from kg.errors import InputError
from kg.formats.documents import PARTS_SUFFIX, Piece
from kg.formats.files import open_binary
from kg.formats.saving import replacing
from kg.jobs.work import BATCH, Recipe, Result, Workers
from kg.snapshot.folder import Snapshot, link_or_copy

PART_SIZE = 4 * BATCH


class Parts:
    """`job.json` says what was asked, `snapshot` is the job's own, and a part's name hashes its input."""

    def __init__(self, output: Path, recipe: Recipe) -> None:
        self.folder = output.with_name(output.name + PARTS_SUFFIX)
        self.job = {"release": __version__, **asdict(recipe)}
        self.names: list[str] = []
        self.stored = {path.name.partition("-")[0]: path.name for path in self.folder.glob("[0-9]*-*.gz")}
        if (self.folder / "job.json").exists():
            if self.stored and (self.folder / "job.json").read_bytes() != json.dumps(self.job).encode():
                raise self._refusal("other options, or another release")
        elif any(self.folder.glob("[!.]*")):
            raise InputError(
                f"{self.folder} is in the way of this job's parts; move it, or choose another -o"
            )

    def kept_snapshot(self) -> Path | None:
        return self.folder / "snapshot" if self.stored else None

    def begin(self, snapshot: Snapshot) -> None:
        """Keep a copy of the snapshot, which outlives the pruning of its original. Links cost no space."""
        kept = self.folder / "snapshot"
        if not self.stored:
            self.folder.mkdir(exist_ok=True)
            with replacing(self.folder / "job.json") as file:
                file.write(json.dumps(self.job).encode())
            shutil.rmtree(kept, ignore_errors=True)
            shutil.copytree(snapshot.path, kept, copy_function=link_or_copy)
            for folder, _, _ in os.walk(kept):
                Path(folder).chmod(0o700)  # the copy of a read-only folder must be removable
        copy = Snapshot(kept)
        if copy.fingerprint != snapshot.fingerprint:
            raise self._refusal(f"snapshot {copy.fingerprint}")

    def submit(self, workers: Workers, pieces: Sequence[Piece]) -> Result:
        number = f"{len(self.names):08}"
        name = f"{number}-{xxh3_64_hexdigest(repr(pieces).encode())}.gz"
        self.names.append(name)
        if number in self.stored:
            if self.stored[number] != name:
                raise self._refusal(f"other input (it differs in or after {pieces[0].block.doc!r})")
            return bytes
        result = workers.submit(pieces)

        def store() -> bytes:
            rendered = result()
            with replacing(self.folder / name) as file:
                file.write(rendered)
            return b""

        return store

    def read(self) -> Iterator[bytes]:
        if len(self.stored) > len(self.names):
            raise self._refusal("more input")
        for name in self.names:
            try:
                with open_binary(self.folder / name, max_bytes=1 << 40, max_line=None) as part:
                    rendered = part.read()
            except InputError as error:
                (self.folder / name).unlink(missing_ok=True)
                raise InputError(
                    f"{self.folder / name} was damaged; run the command again to redo it"
                ) from error
            yield rendered

    def remove(self) -> None:
        for name in self.names:  # first, so that no part is ever left without its snapshot
            (self.folder / name).unlink()
        shutil.rmtree(self.folder / "snapshot")
        shutil.rmtree(self.folder)

    def _refusal(self, difference: str) -> InputError:
        return InputError(
            f"{self.folder} holds a stopped job that had {difference}; "
            "repeat that job as it was, or delete the folder to start again"
        )
