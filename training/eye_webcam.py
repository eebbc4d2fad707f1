"""What a loose crop, glasses, a dark room and a small JPEG do to an eye."""

import torch
import torch.nn.functional as F
from torch import Tensor

from augment import chance, spread
from eye_patches import HEIGHT, ROOM, WIDTH, Eyes

# Each pixel's place from the centre, in the network's pixels.
ACROSS = torch.arange(WIDTH) - (WIDTH - 1) / 2
DOWN = (torch.arange(HEIGHT) - (HEIGHT - 1) / 2).view(-1, 1)
ORDERS = torch.arange(8.0)
COSINES = F.normalize(torch.cos(ORDERS.view(-1, 1) * (ORDERS + 0.5) * torch.pi / 8))
# Close to the steps of JPEG's usual table, at quality 50.
JPEG_STEPS = (9 + 1.6 * (ORDERS + ORDERS.view(-1, 1)) ** 1.9).clamp(max=105) / 255
GROUP = 32


def between(count: int, low: float, high: float) -> Tensor:
    return low + torch.rand(count, 1, 1, 1) * (high - low)


def reframe(eyes: Eyes) -> tuple[Tensor, Tensor]:
    count = len(eyes)
    angle, zoom = spread(count, 0.15), spread(count, 0.15).exp()
    turn = (zoom * torch.cat([angle.cos(), -angle.sin(), angle.sin(), angle.cos()], 1)).view(count, 2, 2)
    shift = torch.randn(count, 1, 2) * 1.3
    places = torch.stack(torch.broadcast_tensors(ACROSS, DOWN), -1).view(1, -1, 2) @ turn + shift
    grid = (places / (torch.tensor([WIDTH, HEIGHT]) * ROOM / 2)).view(count, HEIGHT, WIDTH, 2)
    pixels = F.grid_sample(eyes.pixels / 255, grid, padding_mode="border", align_corners=False)
    return pixels, (eyes.points - shift) @ turn.inverse()


def oval(count: int, stray: float, across: tuple[float, float], down: tuple[float, float]) -> Tensor:
    """Under 1 inside a rounded box of these radii."""
    x = ((ACROSS - spread(count, stray)) / between(count, *across)).square()
    y = ((DOWN - spread(count, stray) + ACROSS * spread(count, 0.12)) / between(count, *down)).square()
    return torch.lerp((x + y).sqrt(), (x * x + y * y).sqrt().sqrt(), between(count, 0, 1))


def cover(pixels: Tensor) -> tuple[Tensor, Tensor]:
    """Adds frames, glare and things held in front. Also says how much of each eye that hides."""
    count = len(pixels)
    skin, wears = pixels.mean((2, 3), keepdim=True), chance(count, 0.35)
    rim = (oval(count, 4, (13, 21), (8, 15)) - 1).abs()
    frame = ((between(count, 0.05, 0.22) - rim) / 0.08).clamp(0, 1) * wears
    pixels = torch.lerp(pixels, skin * torch.where(chance(count, 0.8), between(count, 0, 0.5), 1.4), frame)
    glare = ((1 - oval(count, 9, (2, 11), (1.5, 7))) * 3).clamp(0, 1) * between(count, 0.2, 1)
    glare = glare * wears * chance(count, 0.4)
    pixels = torch.lerp(pixels, (skin * between(count, 1.3, 2.2)).clamp(max=1), glare)
    hand = ((1 - oval(count, 12, (8, 20), (6, 16))) * 6).clamp(0, 1) * chance(count, 0.05)
    pixels = torch.lerp(pixels, skin * (between(count, 0, 1.3) + 0.1 * (ACROSS * spread(count, 1)).sin()), hand)
    return pixels, torch.maximum(glare, hand)[:, 0, HEIGHT // 2 - 3 :][:, :6, WIDTH // 2 - 6 :][..., :12].mean((1, 2))


def jpeg(pixels: Tensor, coarseness: Tensor) -> Tensor:
    count, _, height, width = pixels.shape
    left, top = torch.randint(8, (2,)).tolist()
    padded = F.pad(pixels, (left, -(width + left) % 8, top, -(height + top) % 8), "replicate")
    blocks = padded.view(count, padded.shape[2] // 8, 8, -1, 8).transpose(2, 3)
    steps = JPEG_STEPS * coarseness.unsqueeze(-1)
    blocks = COSINES.T @ ((COSINES @ blocks @ COSINES.T / steps).round() * steps) @ COSINES
    return blocks.transpose(2, 3).reshape(padded.shape)[..., top : top + height, left : left + width]


def film(pixels: Tensor) -> Tensor:
    """At one size for all of these, from an eye that is 9 pixels wide to one of 27."""
    (count, _, height, width), scale = pixels.shape, 0.5 + float(torch.rand(()))
    size = (round(height * scale), round(width * scale))
    pixels = F.interpolate(pixels, size, mode="bilinear", antialias=True)
    blurred = F.avg_pool2d(pixels, 3, 1, 1, count_include_pad=False)
    is_dark = chance(count, 0.25)
    light = torch.where(is_dark, between(count, 0.06, 0.25) / pixels.mean((2, 3), keepdim=True).clamp(min=0.2), 1)
    pixels = torch.lerp(pixels, blurred, spread(count, 0.7) - 0.3) * light
    pixels = pixels + torch.randn_like(pixels) * between(count, 0, 0.01)
    pixels = jpeg(pixels, between(count, 0.05, 0.9) * torch.where(is_dark, 0.35, 1))
    return F.interpolate(pixels, (height, width), mode="bilinear")


def webcam(eyes: Eyes) -> Eyes:
    """The same eyes as the network is shown them, with what can still be known of each."""
    count = len(eyes)
    pixels, points = reframe(eyes)
    side_light = 1 + spread(count, 0.025) * ACROSS + spread(count, 0.025) * DOWN
    pixels, hidden = cover(pixels.clamp(min=1e-3) ** spread(count, 0.45).exp() * side_light)
    could_be = eyes.could_be & (hidden < 0.7).view(-1, 1)
    could_be[:, -1] |= hidden > 0.35
    measures = torch.where((hidden > 0.5).view(-1, 1), torch.nan, eyes.measures)
    return Eyes(torch.cat([film(group) for group in pixels.clamp(0, 1).split(GROUP)]), points, measures, could_be)
