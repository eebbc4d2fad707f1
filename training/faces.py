"""FairFace's candid faces, from which the eye network learns."""

import tarfile
from collections.abc import Iterator
from pathlib import Path


def is_held_out(number: int) -> bool:
    """`rapt eval` measures on these faces alone."""
    return number % 8 == 0


def read(data: Path) -> Iterator[tuple[int, bytes]]:
    """Each face's number, and its JPEG."""
    for path in sorted((data / "faces").glob("*.tar.gz")):
        with tarfile.open(path) as archive:
            for member in archive:
                if file := archive.extractfile(member):
                    yield int(Path(member.name).stem), file.read()
