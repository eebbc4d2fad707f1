"""Trains the brow network and writes its weights: `python training/brows.py DATA CANDID.npz VOTED.npz`."""

import argparse
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor, nn

import brow_patches
import export
import network
from brow_patches import HEIGHT, WIDTH, Brows, has_bare_brows, knit, reframe, vary
from eye_webcam import GROUP, film
from fit import fit, outputs

WEIGHTS = Path(__file__).parent.parent / "crates/models/weights/brows.onnx"
# How far the logit is to rise when a face's brows are knit.
RISE = 2.0


def build() -> nn.Sequential:
    """4.7 M multiply-adds."""
    layers = network.convolutions(((16, True), (32, True), (32, False), (48, True), (48, False)))
    return nn.Sequential(*layers, nn.Flatten(), nn.Dropout(0.2), nn.Linear(48 * (WIDTH // 8) * (HEIGHT // 8), 1))


def webcam(pixels: Tensor, height: Tensor) -> Tensor:
    groups = reframe(vary(pixels, height)).split(GROUP)
    return torch.cat([film(group) if torch.rand(()) < 0.7 else group for group in groups])


def loss(model: nn.Module, brows: Brows) -> Tensor:
    """A student is compared with themselves, so half of the faces are shown twice: as they are, or with brows knit."""
    pixels, quarter = brows.pixels / 255, len(brows.pixels) // 4
    twins = torch.cat([pixels[:quarter], knit(pixels[quarter : 2 * quarter], brows.height[quarter : 2 * quarter])])
    shown = webcam(torch.cat([pixels, twins]), torch.cat([brows.height, brows.height[: 2 * quarter]]))
    logits, same, knitted = network.run(model, shown)[:, 0].split([len(pixels), quarter, quarter])
    is_calm = (brows.knit < 0.2).logical_and(has_bare_brows(pixels))[quarter : 2 * quarter]
    told = F.binary_cross_entropy_with_logits(logits, brows.knit)
    rise = (knitted - logits[quarter : 2 * quarter])[is_calm]
    return (
        told
        + 0.3 * F.smooth_l1_loss(same, logits[:quarter])
        + 0.15 * F.smooth_l1_loss(rise, torch.full_like(rise, RISE))
    )


def report(model: nn.Module, pixels: Tensor, truth: Tensor) -> str:
    logits = outputs(model, pixels)[:, 0]
    return f"AUC {(logits[truth >= 0.5].view(-1, 1) > logits[truth < 0.5]).float().mean():.1%}"


def main(data: Path, candid: Path, voted: Path, epochs: int) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    train, held_out = brow_patches.load(data, candid, voted)
    shown, model = webcam(held_out.pixels / 255, held_out.height), build()

    def batch_loss(index: Tensor, _: float) -> Tensor:
        return loss(model, train.take(index))

    fit(model, len(train.pixels), batch_loss, lambda: report(model, shown, held_out.knit), epochs, 1.0)
    export.chain(model, torch.tensor(1.0)).save("brows", [1, 1, HEIGHT, WIDTH], [1, 1], [], WEIGHTS)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds faces and fer2013")
    parser.add_argument("candid", type=Path, help="what teach.py wrote")
    parser.add_argument("voted", type=Path, help="what teach.py --voted wrote")
    parser.add_argument("--epochs", type=int, default=22)
    main(**vars(parser.parse_args()))
