"""Cuts the brows out of the faces, says what is known of each, and knits calm ones."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image
from torch import Tensor

import faces
from augment import chance, spread
from eye_patches import Array
from eye_webcam import between

# As in the vision crate: what the network is shown, its width over the distance between the eyes' outer corners, and
# how far its centre is above the eyes' inner corners, in that distance.
WIDTH, HEIGHT, SPAN, RISE = 48, 32, 0.9, 0.17
# A patch holds more than that, so that it can be cut anew at each epoch.
PATCH = np.array([64, 48])
ACROSS = torch.arange(PATCH[0]) - float(PATCH[0] - 1) / 2
DOWN = (torch.arange(PATCH[1]) - float(PATCH[1] - 1) / 2).view(-1, 1)
INNER_BROWS = [55, 107, 285, 336]
BROW_DOWN = slice(1, 3)


@dataclass(frozen=True)
class Brows:
    pixels: Tensor  # N x 1 x 48 x 64, in bytes
    height: Tensor  # N: of the brows' inner ends, below the patch's centre
    knit: Tensor  # N: from 0 to 1

    def take(self, index: Tensor) -> "Brows":
        return Brows(self.pixels[index], self.height[index], self.knit[index])


def cut(jpeg: bytes, mesh: Array) -> tuple[Array, float]:
    level = mesh[263, :2] - mesh[33, :2]
    level /= np.linalg.norm(level)
    axes = np.array([level, [-level[1], level[0]]]).T * np.linalg.norm(mesh[263] - mesh[33]) * SPAN / WIDTH
    centre = mesh[[133, 362], :2].mean(0) - axes[:, 1] * RISE * WIDTH / SPAN
    origin = centre - axes @ (PATCH - 1) / 2
    # Twice as finely at first, as a photograph may be finer than the patch.
    matrix = np.c_[axes / 2, origin + 0.5 - axes.sum(1) / 2].flatten().tolist()
    size, photo = (2 * int(PATCH[0]), 2 * int(PATCH[1])), Image.open(io.BytesIO(jpeg)).convert("L")
    pixels = photo.transform(size, Image.Transform.AFFINE, matrix, Image.Resampling.BICUBIC, fillcolor=128).reduce(2)
    return np.asarray(pixels), float((np.linalg.inv(axes) @ (mesh[INNER_BROWS, :2].mean(0) - centre))[1])


def taught(path: Path, pictures: Iterator[tuple[int, bytes]]) -> Iterator[tuple[int, Array, float, Array]]:
    with np.load(path) as file:
        known = dict(zip(file["numbers"], zip(file["landmarks"], file["blendshapes"], strict=True), strict=True))
    for number, jpeg in pictures:
        if number in known:
            mesh, blendshapes = known[number]
            yield number, *cut(jpeg, mesh), blendshapes


def load(data: Path, candid: Path, voted: Path) -> tuple[Brows, Brows]:
    """The brows to train on, and those of the held-out faces."""
    shares = {faces.number_of(name): share for name, share in faces.crossness(data).items()}
    # The teacher's lowered brow is mostly the shape of a face, so it is believed only when it sees none.
    rows = [(*row, 0.0) for *row, shapes in taught(candid, faces.read(data)) if shapes[BROW_DOWN].mean() < 0.06]
    rows += [(number, *row, shares[number]) for number, *row, _ in taught(voted, faces.read_voted(data))]
    numbers, pixels, height, knit = (torch.from_numpy(np.array(column)) for column in zip(*rows, strict=True))
    brows = Brows(pixels.unsqueeze(1), height.float(), knit.float())
    is_held_out = torch.tensor([faces.is_held_out(number) for number in numbers.tolist()])
    return brows.take(~is_held_out), brows.take(is_held_out)


def bell(distance: Tensor, reach: Tensor | float) -> Tensor:
    return (-(distance / reach).square() / 2).exp()


def pull(pixels: Tensor, across: Tensor, down: Tensor) -> Tensor:
    places = torch.stack(torch.broadcast_tensors(ACROSS - across, DOWN - down), -1)[:, 0]
    return F.grid_sample(
        pixels, places / torch.from_numpy(PATCH / 2).float(), padding_mode="border", align_corners=False
    )


def knit(pixels: Tensor, height: Tensor) -> Tensor:
    """Draws the brows together, mostly downward too, and folds the skin between them. A child's hardly folds."""
    count, height = len(pixels), height.view(-1, 1, 1, 1)
    near = bell(DOWN - height, 5) * bell(ACROSS.abs() - 7, 7)
    pixels = pull(pixels, -(ACROSS / 4).tanh() * near * between(count, 1.3, 3.2), near * between(count, -0.7, 2.2))
    depth, middle = between(count, 0.03, 0.18), spread(count, 1.2)
    for side in (-1, 0, 1):
        below = DOWN - height - between(count, -4, 1)
        place = middle + side * (between(count, 2, 4.5) - below * between(count, -0.05, 0.3))
        fold = (ACROSS - place) / between(count, 0.9, 2.2)
        shade = bell(fold, 1) * (fold.square() / 2 - 1 + fold * spread(count, 0.7)) - bell(fold, 2.5) * 0.1
        pixels = pixels * (
            1 + depth * shade * bell(below, between(count, 2.5, 5)) * chance(count, 0.85 if side else 0.35)
        )
    return pixels


def hair(across: Tensor, height: Tensor) -> Tensor:
    """How much of each pixel a fringe or a lock covers. Its strands are what is most like the folds of a frown."""
    count = len(across)

    def strands(fineness: float) -> Tensor:
        waves = between(count, 0.3, 1) * fineness * across
        return (waves + spread(count, 3.2)).sin() + (0.62 * waves + spread(count, 3.2)).sin()

    ends = height + between(count, -12, 5) + between(count, 0, 3) * strands(1.2)
    fringe = ((ends - DOWN) / between(count, 2, 10)).clamp(0, 1) * (between(count, 0.3, 1) + 0.15 * strands(2.5))
    lock = bell(across - spread(count, 14), between(count, 0.6, 3)) * (ends > DOWN) * between(count, 0.3, 1)
    return torch.maximum(fringe * chance(count, 0.25), lock * chance(count, 0.1)).clamp(0, 1)


def has_bare_brows(pixels: Tensor) -> Tensor:
    """Whether the forehead is about as light as the nose, and so is not under hair."""
    return pixels[:, 0, 10:20, 24:40].mean((1, 2)) > 0.9 * pixels[:, 0, 28:40, 28:36].mean((1, 2))


def vary(pixels: Tensor, height: Tensor) -> Tensor:
    """What is no frown: a head that nods or turns, hair, and glasses that slip."""
    count, height = len(pixels), height.view(-1, 1, 1, 1)
    ridge, nod = bell(DOWN - height, 7), spread(count, 1.8) + bell(ACROSS, 14) * spread(count, 1.5)
    pixels = pull(pixels, ridge * bell(ACROSS, 12) * spread(count, 1.8), ridge * nod)
    skin = pixels.mean((2, 3), keepdim=True)
    across = ACROSS + DOWN * spread(count, 0.5)
    pixels = torch.lerp(pixels, skin * between(count, 0.1, 0.8), hair(across, height))
    below = DOWN - between(count, 7, 14)
    lens = ((ACROSS.abs() - 18).abs() / between(count, 13, 16)) ** 3 + (below.abs() / between(count, 8, 13)) ** 3
    rim = (between(count, 0.5, 1.6) - 11 * (lens ** (1 / 3) - 1).abs()).clamp(0, 1)
    bridge = (1.2 - (below + between(count, 2, 7)).abs()).clamp(0, 1) * (lens > 1) * (ACROSS.abs() < 12)
    return torch.lerp(pixels, skin * between(count, 0, 1.4), torch.maximum(rim, bridge) * chance(count, 0.2))


def reframe(pixels: Tensor) -> Tensor:
    """As loosely as the mesh places a patch, and under another lamp."""
    count = len(pixels)
    angle, zoom, flip = spread(count, 0.08), spread(count, 0.1).exp(), torch.where(chance(count, 0.5), -1, 1)
    x, y = ACROSS[8:-8] * zoom * flip, DOWN[8:-8] * zoom * spread(count, 0.12).exp()
    places = [x - angle * y + spread(count, 2), y + angle * x + spread(count, 2)]
    grid = torch.stack(places, -1)[:, 0] / torch.from_numpy(PATCH / 2).float()
    pixels = F.grid_sample(pixels, grid, padding_mode="border", align_corners=False).clamp(min=1e-3)
    side = ((x + spread(count, 3)) / between(count, 1.5, 4) ** 2).tanh()
    return (pixels ** spread(count, 0.45).exp() * (1 + spread(count, 0.45) * side + spread(count, 0.015) * y)).clamp(
        0, 1
    )
