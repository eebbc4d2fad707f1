"""Trains the emotion model and writes its weights: `python training/emotion.py DATA`. About 50 minutes on one core."""

import argparse
import copy
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import nn

import export
import fer
import network
import portraits
from fit import accuracy, fit, logits

WEIGHTS = Path(__file__).parent.parent / "crates/models/weights/emotion.onnx"
CALIBRATION_FACES = 1000
PORTRAIT_COPIES = 24


def temperature(model: nn.Module, faces: fer.Faces) -> float:
    scores, labels = logits(model, faces), faces.targets.argmax(1)
    return min((step / 50 for step in range(25, 100)), key=lambda value: F.cross_entropy(scores / value, labels).item())


def refine(model: nn.Sequential, train: fer.Faces, calibration: fer.Faces, data: Path) -> None:
    torch.manual_seed(1)
    before = copy.deepcopy(model)
    fit(model, fer.Faces.joined([train] + PORTRAIT_COPIES * [portraits.load(data / "portraits")]), calibration, 5, 0.12)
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
    model = network.build()
    fit(model, train, calibration, 70, 1.0)
    refine(model, train, calibration, data)
    export.write(model, temperature(model, calibration), WEIGHTS)

    validation = fer.load(data / "fer2013", "public_test")
    scores = logits(model, validation)
    print(f"corrected labels: {accuracy(scores, validation.targets.argmax(1)):.1%}")
    print(f"original labels: {accuracy(scores, validation.original):.1%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds fer2013 and portraits")
    main(parser.parse_args().data)
