"""What a webcam and an imperfect crop do to a face."""

import io

import numpy as np
import torch
import torch.nn.functional as F
from PIL import Image
from torch import Tensor

from fer import SIDE


def jpeg_copies(pixels: Tensor) -> Tensor:
    """Each face once through JPEG, at a random quality."""
    copies = []
    for face in (pixels[:, 0] * 255).byte().numpy():
        buffer = io.BytesIO()
        Image.fromarray(face).save(buffer, "JPEG", quality=int(torch.randint(40, 90, ())))
        copies.append(np.asarray(Image.open(buffer)))
    return torch.from_numpy(np.stack(copies)).unsqueeze(1).float() / 255


def spread(count: int, limit: float) -> Tensor:
    return (torch.rand(count, 1, 1, 1) * 2 - 1) * limit


def chance(count: int, probability: float) -> Tensor:
    return torch.rand(count, 1, 1, 1) < probability


def reframe(pixels: Tensor, strength: float) -> Tensor:
    count = len(pixels)
    angle, zoom = spread(count, 0.26 * strength), spread(count, 0.18 * strength).exp()
    across = zoom * spread(count, 0.08 * strength).exp() * torch.where(chance(count, 0.5), -1, 1)
    shift_x, shift_y = spread(count, 0.16 * strength), spread(count, 0.16 * strength)
    rows = [across * angle.cos(), -zoom * angle.sin(), shift_x, across * angle.sin(), zoom * angle.cos(), shift_y]
    grid = F.affine_grid(torch.cat(rows, 1).view(count, 2, 3), list(pixels.shape), align_corners=False)
    return F.grid_sample(pixels, grid, padding_mode="border", align_corners=False)


def webcam(pixels: Tensor, strength: float) -> Tensor:
    count = len(pixels)
    pixels = reframe(pixels, strength)
    blurred = F.avg_pool2d(pixels, 3, 1, 1, count_include_pad=False)
    # A negative share sharpens, as webcams do, and offsets the softening of the resampling above.
    pixels = torch.lerp(pixels, blurred, spread(count, 0.8) - 0.2).clamp(1e-3, 1)
    ramp = torch.linspace(-1, 1, SIDE)
    side_light = 1 + spread(count, 0.35 * strength) * ramp + spread(count, 0.2 * strength) * ramp.view(-1, 1)
    pixels = pixels ** spread(count, 0.5 * strength).exp() * side_light
    pixels = pixels + torch.randn_like(pixels) * spread(count, 0.03) * chance(count, 0.3)
    hand = ((ramp - spread(count, 1)).abs() < 0.3) & ((ramp.view(-1, 1) - spread(count, 1)).abs() < 0.3)
    return torch.where(hand & chance(count, 0.5 * strength), torch.rand(count, 1, 1, 1), pixels)
