"""FER-2013 faces with their FER+ votes."""

import csv
import tarfile
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor

EMOTIONS = ("angry", "disgust", "fear", "happy", "sad", "surprise", "neutral")
VOTE_COLUMNS = ("anger", "disgust", "fear", "happiness", "sadness", "surprise", "neutral")
SIDE = 48


@dataclass(frozen=True)
class Faces:
    pixels: Tensor  # N x 1 x 48 x 48, in [0, 1]
    targets: Tensor  # N x 7: shares of the votes, or the original label where nobody voted
    original: Tensor  # N

    @staticmethod
    def of(images: list[NDArray[np.uint8]], targets: Tensor, original: Tensor) -> "Faces":
        return Faces(torch.from_numpy(np.stack(images)).unsqueeze(1).float() / 255, targets, original)

    @staticmethod
    def joined(parts: list["Faces"]) -> "Faces":
        return Faces(*(torch.cat([getattr(part, field.name) for part in parts]) for field in fields(Faces)))

    def __len__(self) -> int:
        return len(self.pixels)

    def take(self, index: Tensor) -> "Faces":
        return Faces(self.pixels[index], self.targets[index], self.original[index])


def target(row: dict[str, str]) -> list[float]:
    votes = [float(row[f"votes_{name}"] or 0) for name in VOTE_COLUMNS]
    if sum(votes) == 0:
        return [float(name == row["label"]) for name in EMOTIONS]
    return [count / sum(votes) for count in votes]


def load(folder: Path, split: str) -> Faces:
    with (folder / "labels-all-votes.csv").open(newline="") as labels:
        rows = {row["file"]: row for row in csv.DictReader(labels) if row["split"] == split}
    pixels, kept = [], []
    with tarfile.open(folder / "images.tar.gz") as archive:
        for member in archive:
            if member.name in rows and (file := archive.extractfile(member)):
                pixels.append(np.asarray(Image.open(file).convert("L")))
                kept.append(rows[member.name])
    return Faces.of(
        pixels,
        torch.tensor([target(row) for row in kept]),
        torch.tensor([EMOTIONS.index(row["label"]) for row in kept]),
    )
