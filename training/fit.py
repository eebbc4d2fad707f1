"""The training loop."""

import sys
import time
from collections.abc import Callable

import torch
from torch import Tensor, nn

import network

BATCH = 128


def orthogonalise(update: Tensor) -> Tensor:
    """Muon's Newton-Schulz step (Jordan et al. 2024), which needs about half of SGD's epochs."""
    matrix = update.flatten(1).to(torch.bfloat16 if network.HAS_BFLOAT16 else torch.float32)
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
def outputs(model: nn.Module, pixels: Tensor) -> Tensor:
    model.eval()
    return torch.cat([network.run(model, batch) for batch in pixels.split(BATCH)])


def fit(
    model: nn.Module,
    examples: int,
    loss: Callable[[Tensor, float], Tensor],
    report: Callable[[], str],
    epochs: int,
    peak: float,
) -> None:
    """The learning rate rises to `peak` times its usual height, and falls to nothing.

    `loss` takes a batch's indices, and that share of the usual rate.
    """
    for parameter in model.parameters():
        if parameter.dim() == 4:
            parameter.data = parameter.data.contiguous(memory_format=torch.channels_last)
    filters: list[Tensor] = [p for p in model.parameters() if p.dim() == 4]
    momenta = [torch.zeros_like(weight) for weight in filters]
    rest = torch.optim.AdamW([p for p in model.parameters() if p.dim() != 4], weight_decay=0.02)
    batches = examples // BATCH
    started = time.monotonic()
    for epoch in range(epochs):
        model.train()
        for number, index in enumerate(torch.randperm(examples).split(BATCH)[:batches]):
            steps = epoch * batches + number
            left = 1 - steps / (epochs * batches)
            pace = peak * min((steps + 1) / 100, left)
            model.zero_grad()
            torch.autograd.backward(loss(index, peak * left))
            step_filters(filters, momenta, 0.012 * pace)
            rest.param_groups[0]["lr"] = 3e-3 * pace
            rest.step()
        print(f"epoch {epoch + 1}, {time.monotonic() - started:.0f} s. Held out: {report()}", file=sys.stderr)
