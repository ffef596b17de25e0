"""Races lumascope against OpenCV's cvtColor on NumPy arrays. A ratio above 1 means that we lead."""

import os
import time
from typing import Any

import cv2
import numpy as np
from turns import OURS, Call, race, wall_time

import lumascope

SIZES = ((224, 224), (1920, 1080), (4096, 4096))


def race_on(image: Any, rounds: int) -> None:
    height, width, _ = image.shape
    repeats = max(3, 20_000_000 // (width * height))

    def clock(call: Call) -> float:
        # OpenMP's threads spin for 0.2 s after their work, and would take cores from the next turn.
        time.sleep(0.25)
        call()
        return wall_time(call, repeats)

    theirs = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    ours = lumascope.rgb_to_gray(image, weights="bt601", order="bgr")
    np.testing.assert_allclose(ours, theirs, atol=1e-6)
    for name, out in (("new", None), ("out=", ours)):
        calls = {
            OURS: lambda out=out: lumascope.rgb_to_gray(
                image, weights="bt601", order="bgr", out=out
            ),
            "OpenCV": lambda out=out: cv2.cvtColor(image, cv2.COLOR_BGR2GRAY, dst=out),
        }
        race(f"{width}×{height} {image.dtype} {name}", calls, clock, rounds)


def main(rounds: int = 11) -> None:
    cores = len(os.sched_getaffinity(0))
    print(f"{cores} cores, OpenCV {cv2.__version__} with {cv2.getNumThreads()} threads")
    random = np.random.default_rng(0)
    for width, height in SIZES:
        race_on(random.integers(256, size=(height, width, 3), dtype=np.uint8), rounds)
        race_on(random.random((height, width, 3), dtype=np.float32), rounds)


if __name__ == "__main__":
    main()
