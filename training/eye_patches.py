"""Cuts single eyes out of the faces, and says what is known of each."""

import io
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image, ImageFilter
from torch import Tensor

import faces

Array = NDArray[np.float64]

LIDS = ("open", "down", "shut", "hidden")
# As in the vision crate: what the network is shown, and its width over the distance between the eyes' outer corners.
WIDTH, HEIGHT, SPAN = 32, 24, 0.56
# A patch holds more than that, and more finely, so that it can be cut anew at each epoch.
ROOM, FINE = 1.5, 1.5
PATCH = np.array([WIDTH * ROOM * FINE, HEIGHT * ROOM * FINE])
COLUMNS, ROWS = np.arange(PATCH[0]), np.arange(PATCH[1])[:, None]
# The mesh's points, from the outer corner to the inner: the eye at the picture's left, and then the other.
UPPER = ([33, 246, 161, 160, 159, 158, 157, 173, 133], [263, 466, 388, 387, 386, 385, 384, 398, 362])
LOWER = ([33, 7, 163, 144, 145, 153, 154, 155, 133], [263, 249, 390, 373, 374, 380, 381, 382, 362])
IRISES = (468, 473)
BLINK, LOOK_DOWN, SMILE = slice(9, 11), slice(11, 13), slice(44, 46)
# Really shut eyes are rare, so each is shown this many times an epoch.
COPIES = {"shut": 6, "down": 2, "open": 3, "hidden": 2}


@dataclass(frozen=True)
class Eye:
    """With its outer corner to the left. Places are in the patch's pixels, and NaN stands for unknown."""

    pixels: Array
    upper: Array
    lower: Array
    # In widths of the eye: the gap between the lids, and how far the iris is right of and below the middle.
    measures: Array
    could_be: tuple[str, ...]


@dataclass(frozen=True)
class Eyes:
    pixels: Tensor  # N x 1 x 54 x 72, in bytes
    points: (
        Tensor  # N x 4 x 2: the corners and the middles of the lids, from the patch's centre, in the network's pixels
    )
    measures: Tensor  # N x 3
    could_be: Tensor  # N x 4, true or false

    @staticmethod
    def of(eyes: list[Eye]) -> "Eyes":
        points = np.array([[eye.upper[0], eye.upper[-1], eye.upper[4], eye.lower[4]] for eye in eyes])
        return Eyes(
            torch.from_numpy(np.array([eye.pixels.astype(np.uint8) for eye in eyes])).unsqueeze(1),
            torch.from_numpy((points - (PATCH - 1) / 2) / FINE).float(),
            torch.from_numpy(np.array([eye.measures for eye in eyes])).float(),
            torch.tensor([[lids in eye.could_be for lids in LIDS] for eye in eyes]),
        )

    def __len__(self) -> int:
        return len(self.pixels)

    def take(self, index: Tensor) -> "Eyes":
        return Eyes(*(getattr(self, field.name)[index] for field in fields(Eyes)))


def by_the_teacher(blendshapes: Array) -> tuple[str, ...]:
    """Its blink is as high for a squint as for a look down, so where it is unsure either answer is let pass."""
    blink, down, smile = (blendshapes[part].mean() for part in (BLINK, LOOK_DOWN, SMILE))
    if down < 0.5 if blink < 0.25 else blink < 0.5 and (down < 0.3 or smile > 0.6):
        return ("open",)
    if blink >= 0.4 and down >= 0.45 and smile < 0.4:
        return ("down", "shut") if blink >= 0.5 else ("down",)
    return ("open", "down", "shut") if blink >= 0.5 else ("open", "down")


def cut(photo: Image.Image, mesh: Array, side: int, could_be: tuple[str, ...], shift: Array) -> Eye:
    """`shift` moves the patch off the eye, in its own widths."""
    upper, lower = mesh[UPPER[side]], mesh[LOWER[side]]
    level = mesh[263, :2] - mesh[33, :2]
    level /= np.linalg.norm(level)
    step = np.linalg.norm(mesh[263] - mesh[33]) * SPAN / WIDTH / FINE
    axes = np.array([level * (-1 if side else 1), [-level[1], level[0]]]).T * step
    origin = (upper[0, :2] + upper[-1, :2]) / 2 + axes @ (shift * WIDTH * FINE - (PATCH - 1) / 2)
    # Pillow puts the corners of pixels at whole numbers, where the mesh puts their centres.
    matrix = np.c_[axes, origin + 0.5 - axes.sum(1) / 2].flatten().tolist()
    pixels = photo.transform((int(PATCH[0]), int(PATCH[1])), Image.Transform.AFFINE, matrix, Image.Resampling.BICUBIC)

    width = np.linalg.norm(upper[-1] - upper[0]) / step
    upper, lower, iris = ((it[..., :2] - origin) @ np.linalg.inv(axes).T for it in (upper, lower, mesh[IRISES[side]]))
    measures = np.array([max(0, (lower - upper)[3:6, 1].mean()), *(iris - (upper[0] + upper[-1]) / 2)]) / width
    eye = Eye(np.asarray(pixels, np.float64), upper, lower, measures, could_be)
    # The far eye of a turned head is behind the nose.
    if upper[-1, 0] - upper[0, 0] < 0.2 * WIDTH * FINE:
        return unmeasured(replace(eye, could_be=(*could_be, "hidden")))
    if could_be == ("shut",):
        return replace(eye, measures=np.array([0, np.nan, np.nan]))
    return unmeasured(eye) if "hidden" in could_be else eye


def unmeasured(eye: Eye) -> Eye:
    return replace(eye, upper=eye.upper * np.nan, lower=eye.lower * np.nan, measures=eye.measures * np.nan)


def outline(eye: Eye) -> tuple[Array, Array, float]:
    """The height of each lid in each column, and the eye's width."""
    upper, lower = (np.interp(COLUMNS, *lid[lid[:, 0].argsort()].T) for lid in (eye.upper, eye.lower))
    return upper, lower, eye.upper[-1, 0] - eye.upper[0, 0]


def lower_lid(eye: Eye, share: float, random: np.random.Generator) -> Eye:
    """Draws the upper lid down over `share` of the opening. The same face open and shut teaches what differs."""
    upper, lower, width = outline(eye)
    across = 2 * (COLUMNS - eye.upper[0, 0]) / width - 1
    edge, top = upper + (lower - upper) * share, upper - random.uniform(0.2, 0.4) * width
    fold = upper - random.uniform(0.04, 0.16) * width
    soft = np.asarray(Image.fromarray(eye.pixels.astype(np.uint8)).filter(ImageFilter.GaussianBlur(1.5)))

    def at(heights: Array) -> Array:
        return np.take_along_axis(soft, heights.round().clip(0, PATCH[1] - 1).astype(int), 0)

    def ramp(value: Array, length: float) -> Array:
        return (value / length).clip(0, 1)

    stretched, cheek = at(top + (ROWS - top) * (fold - top) / (edge - top)), at(lower[None] + 0.35 * width)
    skin = stretched + (cheek * random.uniform(0.8, 1.05) - stretched) * random.uniform(0.3, 1)
    inside = ramp(1.15 - abs(across), 0.25)
    lid = inside * ramp(ROWS - top, 0.2 * width) * ramp(edge + 1 - ROWS, 1)
    lashes = inside * ramp(random.uniform(0.04, 0.09) * width - abs(ROWS - edge), 0.05 * width)
    pixels = eye.pixels + (skin - eye.pixels) * lid
    pixels += (skin * random.uniform(0.15, 0.55) - pixels) * lashes
    measures = np.array([eye.measures[0] * max(0, 1 - share), np.nan, np.nan])
    lids = "shut" if share > 0.8 else "down"
    return Eye(pixels.clip(0, 255), eye.upper + (eye.lower - eye.upper) * share, eye.lower, measures, (lids,))


def move_iris(eye: Eye, offset: float) -> Eye:
    """Slides the iris to this share of the eye's width from its middle. Few candid eyes are far aside."""
    upper, lower, width = outline(eye)
    opening = (np.minimum(ROWS - upper, lower - ROWS) / 1.5).clip(0, 1)
    source = COLUMNS - (offset - eye.measures[1]) * width
    from_iris = abs((source - eye.upper[0, 0]) / width - 0.5 - eye.measures[1])
    white = np.percentile(eye.pixels[opening > 0.5], 90)
    slid = white + (eye.pixels[:, source.round().clip(0, PATCH[0] - 1).astype(int)] - white) * (
        (0.3 - from_iris) / 0.08
    ).clip(0, 1)
    measures = np.array([eye.measures[0], offset, eye.measures[2]])
    return replace(eye, pixels=eye.pixels + (slid - eye.pixels) * opening, measures=measures)


def eyes_of(
    photo: Image.Image, mesh: Array, blendshapes: Array, label: str, random: np.random.Generator
) -> Iterator[Eye]:
    could_be = tuple(label.split(" or ")) if label else by_the_teacher(blendshapes)
    pair = [cut(photo, mesh, side, could_be, np.zeros(2)) for side in (0, 1)]
    # Most eyes are plainly open, and one of a pair teaches as much as both.
    is_plain = not label and blendshapes[BLINK].mean() < 0.1
    side = int(random.integers(2))
    yield from [pair[side]] if is_plain else pair * COPIES.get(label, 1)
    other, draw = pair[1 - side], random.random()
    if could_be == ("open",) and other.measures[0] > 0.14 and draw < 0.4:
        yield lower_lid(other, random.uniform(0.9, 1.2) if draw < 0.3 else random.uniform(0.4, 0.6), random)
    elif could_be == ("open",) and other.measures[0] > 0.22 and abs(other.measures[1]) < 0.08 and draw < 0.75:
        yield move_iris(other, random.uniform(-0.35, 0.35))
    if random.random() < 0.1:
        # Brow, forehead, hair or cheek, where the mesh puts the eyes of a face that it only guesses at.
        height = random.uniform(-1.1, -0.45) if random.random() < 0.8 else random.uniform(0.5, 0.9)
        yield cut(photo, mesh, side, ("hidden",), np.array([random.uniform(-0.5, 0.5), height]))


def load(data: Path, taught: Path) -> tuple[Eyes, Eyes]:
    """The eyes to train on, and those of the held-out faces."""
    with np.load(taught) as file:
        known = dict(zip(file["numbers"], zip(file["landmarks"], file["blendshapes"], strict=True), strict=True))
    listed = tomllib.loads(Path(__file__).with_name("lids.toml").read_text())
    labels = {number: label for label, numbers in listed.items() for number in numbers}
    random = np.random.default_rng(0)
    parts: tuple[list[Eye], list[Eye]] = ([], [])
    for number, jpeg in faces.read(data):
        if number in known and (label := labels.get(number, "")) != "unclear":
            photo = Image.open(io.BytesIO(jpeg)).convert("L")
            mesh, blendshapes = known[number]
            parts[faces.is_held_out(number)].extend(eyes_of(photo, mesh, blendshapes, label, random))
    return Eyes.of(parts[0]), Eyes.of(parts[1])
