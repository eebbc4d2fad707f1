"""Trains the emotion model and writes its weights: `python training/emotion.py DATA`. About 50 minutes on one core."""

import argparse
import copy
from pathlib import Path

import torch
import torch.nn.functional as F
from onnx import TensorProto, helper
from torch import Tensor, nn

import augment
import export
import fer
import network
import portraits
from fit import fit, outputs

WEIGHTS = Path(__file__).parent.parent / "crates/models/weights/emotion.onnx"
CALIBRATION_FACES = 1000
PORTRAIT_COPIES = 24
HIDDEN = 256


def build() -> nn.Sequential:
    """43 M multiply-adds."""
    layers = ((32, True), (48, True), (96, False), (96, True), (160, False), (160, True), (HIDDEN, False))
    head = [nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Dropout(0.2), nn.Linear(HIDDEN, len(fer.EMOTIONS))]
    return nn.Sequential(*network.convolutions(layers), *head)


def accuracy(model: nn.Module, faces: fer.Faces, labels: Tensor) -> str:
    return f"{(outputs(model, faces.pixels).argmax(1) == labels).float().mean():.1%}"


def learn(model: nn.Module, faces: fer.Faces, held_out: fer.Faces, epochs: int, peak: float) -> None:
    compressed = augment.jpeg_copies(faces.pixels)

    def loss(index: Tensor, pace: float) -> Tensor:
        pixels = torch.where(augment.chance(len(index), 0.2), compressed[index], faces.pixels[index])
        scores = network.run(model, augment.webcam(pixels, strength=min(1, 0.6 + 4 * pace)))
        return F.cross_entropy(scores, faces.targets[index], label_smoothing=0.03)

    fit(model, len(faces), loss, lambda: accuracy(model, held_out, held_out.targets.argmax(1)), epochs, peak)


def write(model: nn.Sequential, calibration: fer.Faces, path: Path) -> None:
    graph = export.chain(model, torch.tensor(1 / temperature(model, calibration)))
    embedding = helper.make_tensor_value_info(graph.nodes[-1].input[0], TensorProto.FLOAT, [1, HIDDEN])
    graph.then("Softmax")
    graph.save("emotion", [1, 1, fer.SIDE, fer.SIDE], [1, len(fer.EMOTIONS)], [embedding], path)


def temperature(model: nn.Module, faces: fer.Faces) -> float:
    scores, labels = outputs(model, faces.pixels), faces.targets.argmax(1)
    return min((step / 50 for step in range(25, 100)), key=lambda value: F.cross_entropy(scores / value, labels).item())


def refine(model: nn.Sequential, train: fer.Faces, calibration: fer.Faces, data: Path) -> None:
    torch.manual_seed(1)
    before = copy.deepcopy(model)
    mixed = fer.Faces.joined([train] + PORTRAIT_COPIES * [portraits.load(data / "portraits")])
    learn(model, mixed, calibration, 5, 0.12)
    blend(model, before)


def blend(model: nn.Module, before: nn.Module) -> None:
    """Going a little of the way back keeps most of what the portraits taught, and more of FER-2013's accuracy."""
    old, new = before.state_dict(), model.state_dict()
    model.load_state_dict({name: 0.25 * old[name] + 0.75 * new[name] for name in new})


def main(data: Path) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    faces = fer.load(data / "fer2013", "train")
    order = torch.randperm(len(faces))
    calibration, train = faces.take(order[:CALIBRATION_FACES]), faces.take(order[CALIBRATION_FACES:])
    model = build()
    learn(model, train, calibration, 70, 1.0)
    refine(model, train, calibration, data)
    write(model, calibration, WEIGHTS)

    validation = fer.load(data / "fer2013", "public_test")
    print(f"corrected labels: {accuracy(model, validation, validation.targets.argmax(1))}")
    print(f"original labels: {accuracy(model, validation, validation.original)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds fer2013 and portraits")
    main(parser.parse_args().data)
