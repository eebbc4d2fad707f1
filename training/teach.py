"""Has MediaPipe's Face Landmarker label the faces: `python training/teach.py DATA TASK OUT.npz [--voted]`.

It needs `mediapipe==0.10.21`, in an environment of its own. All that it writes is model-labelled.
"""

import argparse
import io
from pathlib import Path

import mediapipe as mp
import numpy as np
from mediapipe.tasks.python import BaseOptions, vision
from PIL import Image

import faces


def main(data: Path, task: Path, out: Path, voted: bool) -> None:
    options = vision.FaceLandmarkerOptions(BaseOptions(model_asset_path=str(task)), output_face_blendshapes=True)
    numbers, landmarks, blendshapes = [], [], []
    with vision.FaceLandmarker.create_from_options(options) as teacher:
        for number, jpeg in faces.read_voted(data) if voted else faces.read(data):
            picture = np.asarray(Image.open(io.BytesIO(jpeg)).convert("RGB"))
            # A face that fills the picture is not found.
            margin = len(picture) // 4
            padded = np.pad(picture, ((margin, margin), (margin, margin), (0, 0)), "edge")
            found = teacher.detect(mp.Image(mp.ImageFormat.SRGB, padded))
            if found.face_landmarks:
                height, width, _ = padded.shape
                points = np.array([[point.x, point.y, point.z] for point in found.face_landmarks[0]])
                numbers.append(number)
                landmarks.append(points * [width, height, width] - [margin + 0.5, margin + 0.5, 0])
                blendshapes.append([shape.score for shape in found.face_blendshapes[0]])
    np.savez(out, numbers=numbers, landmarks=np.array(landmarks), blendshapes=np.array(blendshapes))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds faces")
    parser.add_argument("task", type=Path, help="MediaPipe's face_landmarker.task")
    parser.add_argument("out", type=Path)
    parser.add_argument("--voted", action="store_true", help="FER-2013's faces, in place of the candid ones")
    main(**vars(parser.parse_args()))
