"""Checkpoint files: all that a run needs in order to go on. docs/training.md gives the layout."""

import json
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from coachwhip.errors import FileError
from coachwhip.evaluation.network import OUTPUT_BUCKETS
from coachwhip.evaluation.perspectives import PIECE_SQUARES
from coachwhip.evaluation.shape import Shape
from coachwhip.files.outputs import Output
from coachwhip.native.vectors import F32_LANES
from coachwhip.trainer.chains import BIAS_ROW, FIRST_PIECE_ROW
from coachwhip.trainer.optimiser import STATE
from coachwhip.trainer.parameters import Parameters, king_buckets

VERSION, FIRST_WITH_BYTES = 3, 3
SUFFIX = ".checkpoint"
# What zipfile raises at a damaged archive, and numpy or json at one of another kind.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, KeyError)


class TrainingFiles:
    """A network, and the checkpoint and the plot beside it. The arguments are `Output`'s."""

    def __init__(
        self,
        network: Path,
        command: str,
        inputs: Sequence[Path] = (),
        force: bool = False,
        also_read: Sequence[Path] = (),
    ) -> None:
        self.network, self.checkpoint, self.plot = (
            Output(path, command, inputs, force, also_read)
            for path in (network, network.with_suffix(SUFFIX), network.with_suffix(".svg"))
        )


def flags_of(shape: Shape) -> str:
    threats = "--relations" if shape.has_threats else "--no-relations"
    layers = ",".join(map(str, shape.layers)) or "none"
    return f"--width {shape.width} --buckets {shape.buckets} {threats} --layers {layers}"


def save_checkpoint(
    output: Output, parameters: Parameters, command: str, note: dict[str, Any]
) -> None:
    version = VERSION if parameters.shape.reads_bytes else FIRST_WITH_BYTES - 1
    heading = {"version": version, "command": command, "shape": flags_of(parameters.shape)}
    arrays = {"first": parameters.first, "stacks": parameters.heads}
    with output.writing() as stream:
        np.savez(stream, allow_pickle=False, note=json.dumps(heading | note), **arrays)


def shape_of_checkpoint(path: Path) -> Shape:
    with _opened(path) as (_, note):
        return _shape_in(note)


def load_checkpoint(path: Path, parameters: Parameters, command: str) -> dict[str, Any]:
    """Fills the parameters in, and returns the note."""
    with _opened(path) as (stored, note):
        if note["command"] != command:
            raise FileError(f"{path} is for `train {note['command']}`")
        if (shape := _shape_in(note)) != parameters.shape:
            raise FileError(f"{path} is for {flags_of(shape)}")
        if note["version"] == 1:
            _take_version_1(stored, parameters)
        else:
            parameters.first[:], parameters.heads[:] = stored["first"], stored["stacks"]
        return note


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Mapping[str, Any], dict[str, Any]]]:
    with path.open("rb") as stream:
        try:
            with np.load(_verified(stream)) as stored:
                yield stored, _note_of(path, stored)
        except _DAMAGE as error:
            raise FileError(
                f"{path} is damaged or not a checkpoint; remove it to start afresh"
            ) from error


def _verified(stream: BinaryIO) -> BinaryIO:
    """numpy meets an array's checksum only at its end, which a damaged heading may not reach."""
    with zipfile.ZipFile(stream) as archive:
        if archive.testzip():
            raise zipfile.BadZipFile
    stream.seek(0)
    return stream


def _note_of(path: Path, stored: Mapping[str, Any]) -> dict[str, Any]:
    note: dict[str, Any] = json.loads(str(stored["note"]))
    if note["version"] == 1:
        flags = "--width {width} --buckets {buckets}".format(**note["plan"])
        note |= {"command": "fit", "shape": flags}
    elif note["version"] not in range(2, VERSION + 1):
        raise FileError(f"{path} has format {note['version']}, which this release lacks")
    return note


def _shape_in(note: Mapping[str, Any]) -> Shape:
    width, buckets, *layers = map(int, re.findall("[0-9]+", note["shape"]))
    has_threats, reads_bytes = "--relations" in note["shape"], note["version"] >= FIRST_WITH_BYTES
    return Shape(width, king_buckets(buckets), has_threats, (*layers,), reads_bytes or not layers)


def _take_version_1(stored: Mapping[str, Any], parameters: Parameters) -> None:
    """It has the same numbers, in one flat array for each of STATE."""
    shape = parameters.shape
    output_biases, output_weights = shape.output_parts
    sizes = [
        shape.buckets * PIECE_SQUARES * shape.width,
        shape.width,
        2 * OUTPUT_BUCKETS * shape.width,
        F32_LANES,
    ]
    for state, name in enumerate(STATE):
        pieces, biases, weights, last_biases, shared = np.split(stored[name], np.cumsum(sizes))
        for start, rows in [
            (BIAS_ROW, biases),
            (FIRST_PIECE_ROW, pieces),
            (parameters.rows, shared),
        ]:
            parameters.set_rows(start, rows.reshape(-1, shape.width), state)
        parameters.later(output_weights, state)[:] = weights.reshape(OUTPUT_BUCKETS, -1)
        parameters.later(output_biases, state)[:, 0] = last_biases[:OUTPUT_BUCKETS]
