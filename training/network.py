"""The emotion network: seven convolutions, 43 M multiply-adds."""

from torch import Tensor, nn

from fer import EMOTIONS

# Output channels, and whether the map is halved. Multiples of 16 fill ONNX Runtime's blocked layout.
LAYERS = ((32, True), (48, True), (96, False), (96, True), (160, False), (160, True), (256, False))


def standardise(pixels: Tensor) -> Tensor:
    """Removes brightness and contrast. The vision crate does the same to each live crop."""
    deviation = pixels.std((1, 2, 3), correction=0, keepdim=True)
    return (pixels - pixels.mean((1, 2, 3), keepdim=True)) / (deviation + 0.01)


def build() -> nn.Sequential:
    layers: list[nn.Module] = []
    inputs = 1
    for outputs, halve in LAYERS:
        layers.append(nn.Conv2d(inputs, outputs, 3, padding=1, bias=False))
        if halve:
            layers.append(nn.MaxPool2d(2))
        layers += [nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)]
        inputs = outputs
    head = [nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Dropout(0.2), nn.Linear(inputs, len(EMOTIONS))]
    return nn.Sequential(*layers, *head)
