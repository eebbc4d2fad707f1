"""The training loop."""

import sys
import time

import torch
import torch.nn.functional as F
from torch import Tensor, nn

import augment
import network
from fer import Faces

BATCH = 128


def orthogonalise(update: Tensor) -> Tensor:
    """Muon's Newton-Schulz step (Jordan et al. 2024), which needs about half of SGD's epochs."""
    matrix = update.flatten(1).bfloat16()
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (2.0315 * gram @ gram - 4.775 * gram) @ matrix
    return matrix.view(update.shape).float()


@torch.no_grad()
def step_filters(filters: list[Tensor], momenta: list[Tensor], rate: float) -> None:
    for weight, momentum in zip(filters, momenta, strict=True):
        assert weight.grad is not None
        momentum.mul_(0.9).add_(weight.grad)
        # Batch norm follows each filter, so a fixed norm takes the place of weight decay.
        weight.mul_(len(weight) ** 0.5 / weight.norm())
        weight.sub_(orthogonalise(weight.grad + 0.9 * momentum), alpha=rate)


@torch.no_grad()
def logits(model: nn.Module, faces: Faces) -> Tensor:
    model.eval()
    return torch.cat([model(network.standardise(batch)) for batch in faces.pixels.split(BATCH)])


def accuracy(scores: Tensor, labels: Tensor) -> float:
    return (scores.argmax(1) == labels).float().mean().item()


def fit(model: nn.Module, faces: Faces, held_out: Faces, epochs: int, peak: float) -> None:
    """The learning rate rises to `peak` times its usual height, and falls to nothing."""
    for parameter in model.parameters():
        if parameter.dim() == 4:
            parameter.data = parameter.data.contiguous(memory_format=torch.channels_last)
    filters: list[Tensor] = [p for p in model.parameters() if p.dim() == 4]
    momenta = [torch.zeros_like(weight) for weight in filters]
    rest = torch.optim.AdamW([p for p in model.parameters() if p.dim() != 4], weight_decay=0.02)
    compressed = augment.jpeg_copies(faces.pixels)
    batches = len(faces) // BATCH
    started = time.monotonic()
    for epoch in range(epochs):
        model.train()
        for number, index in enumerate(torch.randperm(len(faces)).split(BATCH)[:batches]):
            steps = epoch * batches + number
            left = 1 - steps / (epochs * batches)
            pace = peak * min((steps + 1) / 100, left)
            pixels = torch.where(augment.chance(BATCH, 0.2), compressed[index], faces.pixels[index])
            pixels = network.standardise(augment.webcam(pixels, strength=min(1, 0.6 + 4 * peak * left)))
            with torch.autocast("cpu", torch.bfloat16):
                scores = model(pixels.contiguous(memory_format=torch.channels_last))
            model.zero_grad()
            torch.autograd.backward(F.cross_entropy(scores.float(), faces.targets[index], label_smoothing=0.03))
            step_filters(filters, momenta, 0.012 * pace)
            rest.param_groups[0]["lr"] = 3e-3 * pace
            rest.step()
        held = accuracy(logits(model, held_out), held_out.targets.argmax(1))
        print(f"epoch {epoch + 1}: {held:.1%} held out, {time.monotonic() - started:.0f} s", file=sys.stderr)
