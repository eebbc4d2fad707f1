"""What the two networks share."""

import torch
from torch import Tensor, nn

# Without instructions for it, half precision is far slower than full.
HAS_BFLOAT16 = torch.ops.mkldnn._is_mkldnn_bf16_supported()


def convolutions(layers: tuple[tuple[int, bool], ...]) -> list[nn.Module]:
    """Each one's channels, and whether the map is halved. Multiples of 16 fill ONNX Runtime's blocked layout."""
    modules: list[nn.Module] = []
    inputs = 1
    for outputs, halve in layers:
        modules.append(nn.Conv2d(inputs, outputs, 3, padding=1, bias=False))
        if halve:
            modules.append(nn.MaxPool2d(2))
        modules += [nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)]
        inputs = outputs
    return modules


def run(model: nn.Module, pixels: Tensor) -> Tensor:
    """Removes brightness and contrast first. The vision crate does the same to each live crop."""
    deviation = pixels.std((1, 2, 3), correction=0, keepdim=True)
    standard = (pixels - pixels.mean((1, 2, 3), keepdim=True)) / (deviation + 0.01)
    with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16 and model.training):
        return model(standard.contiguous(memory_format=torch.channels_last)).float()
