"""Trains the eye network and writes its weights: `python training/eyes.py DATA TAUGHT.npz`."""

import argparse
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor, nn

import export
import eye_patches
import network
from eye_patches import HEIGHT, LIDS, WIDTH, Eyes
from eye_webcam import webcam
from fit import fit, outputs

WEIGHTS = Path(__file__).parent.parent / "crates/models/weights/eyes.onnx"
# The lids' logits, three measures in tenths of the eye's width, and four points in quarters of the patch's height.
PARTS, MEASURE_UNIT, POINT_UNIT = [len(LIDS), 3, 8], 0.1, HEIGHT / 4


def build() -> nn.Sequential:
    """2.5 M multiply-adds an eye."""
    layers = network.convolutions(((16, True), (32, True), (32, False), (48, True), (64, False)))
    hidden = nn.Linear(64 * (WIDTH // 8) * (HEIGHT // 8), 96)
    return nn.Sequential(*layers, nn.Flatten(), nn.Dropout(0.1), hidden, nn.ReLU(), nn.Linear(96, sum(PARTS)))


def distance(guess: Tensor, truth: Tensor) -> Tensor:
    known = truth.isfinite()
    return F.smooth_l1_loss(guess[known], truth[known], beta=0.2)


def loss(answers: Tensor, eyes: Eyes) -> Tensor:
    logits, measures, points = answers.split(PARTS, 1)
    surprise = logits.logsumexp(1) - logits.masked_fill(~eyes.could_be, -torch.inf).logsumexp(1)
    geometry = distance(measures, eyes.measures / MEASURE_UNIT) + distance(points, eyes.points.flatten(1) / POINT_UNIT)
    return surprise.mean() + 1.5 * geometry


def report(model: nn.Module, eyes: Eyes) -> str:
    logits, measures, _ = outputs(model, eyes.pixels).split(PARTS, 1)
    read, is_sure = logits.argmax(1), eyes.could_be.sum(1) == 1
    right = [(read[is_sure & eyes.could_be[:, index]] == index).float().mean() for index in range(len(LIDS))]
    errors = (measures * MEASURE_UNIT - eyes.measures).abs().nanmean(0)
    shares = ", ".join(f"{lids} {share:.1%}" for lids, share in zip(LIDS, right, strict=True))
    return f"{shares}; measures off by {errors.numpy().round(3)}"


def main(data: Path, taught: Path, epochs: int) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    train, held_out = eye_patches.load(data, taught)
    held_out, model = webcam(held_out), build()

    def batch_loss(index: Tensor, _: float) -> Tensor:
        eyes = webcam(train.take(index))
        return loss(network.run(model, eyes.pixels), eyes)

    fit(model, len(train), batch_loss, lambda: report(model, held_out), epochs, 1.0)
    units = torch.tensor([1, MEASURE_UNIT, POINT_UNIT]).repeat_interleave(torch.tensor(PARTS))
    export.chain(model, units).save("eyes", [2, 1, HEIGHT, WIDTH], [2, sum(PARTS)], [], WEIGHTS)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds faces")
    parser.add_argument("taught", type=Path, help="what teach.py wrote")
    parser.add_argument("--epochs", type=int, default=56)
    main(**vars(parser.parse_args()))
