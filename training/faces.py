"""The faces that the eye and brow networks learn from: FairFace's candid ones, and some of FER-2013's."""

import csv
import tarfile
from collections.abc import Iterator
from pathlib import Path

VOTES = ("neutral", "happiness", "surprise", "sadness", "anger", "disgust", "fear", "contempt")


def is_held_out(number: int) -> bool:
    """`rapt eval` measures on these faces alone."""
    return number % 8 == 0


def number_of(name: str) -> int:
    return int(Path(name).stem.split("_")[-1])


def files(path: Path) -> Iterator[tuple[str, bytes]]:
    with tarfile.open(path) as archive:
        for member in archive:
            if file := archive.extractfile(member):
                yield member.name, file.read()


def read(data: Path) -> Iterator[tuple[int, bytes]]:
    """Each candid face's number, and its JPEG."""
    for path in sorted((data / "faces").glob("*.tar.gz")):
        yield from ((number_of(name), jpeg) for name, jpeg in files(path))


def crossness(data: Path) -> dict[str, float]:
    """By file, the share of votes for a look that knits the brows. Calm faces abound, so a third of them is taken."""
    shares = {}
    with (data / "fer2013/labels-all-votes.csv").open(newline="") as labels:
        for row in csv.DictReader(labels):
            votes = {name: float(row[f"votes_{name}"] or 0) for name in VOTES}
            if row["split"] == "train" and (total := sum(votes.values())):
                share = (votes["anger"] + votes["disgust"] + 0.7 * votes["sadness"]) / total
                if share >= 0.5 or (share <= 0.1 and number_of(row["file"]) % 3 == 0):
                    shares[row["file"]] = share
    return shares


def read_voted(data: Path) -> Iterator[tuple[int, bytes]]:
    wanted = crossness(data)
    return ((number_of(name), jpeg) for name, jpeg in files(data / "fer2013/images.tar.gz") if name in wanted)
