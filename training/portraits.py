"""The London Set's neutral and smiling portraits. Its faint smiles are closer to a classroom's than FER-2013's."""

import csv
from pathlib import Path

import numpy as np
import torch
from PIL import Image

from fer import EMOTIONS, SIDE, Faces

# The portraits are aligned, so one box cuts each face as the vision crate would: left, top, right, bottom.
BOX = (153, 162, 386, 395)


def is_held_out(person: int) -> bool:
    """`rapt eval` measures the emotion model on these people alone."""
    return person % 5 < 2


def load(folder: Path) -> Faces:
    with (folder / "labels.csv").open(newline="") as labels:
        rows = [row for row in csv.DictReader(labels) if not is_held_out(int(row["person"]))]
    crops = [
        Image.open(folder / row["file"]).convert("L").crop(BOX).resize((SIDE, SIDE), Image.Resampling.BOX)
        for row in rows
    ]
    classes = torch.tensor([EMOTIONS.index("happy" if row["expression"] == "smiling" else "neutral") for row in rows])
    return Faces.of([np.asarray(crop) for crop in crops], torch.eye(len(EMOTIONS))[classes], classes)
