"""Races the library against its peers from PyTorch, with none of Lumascope's own timing code.

Usage: python3 docs/peers/race.py PIXELS SIDE..., such as rgb32f 2048 4096. It needs nvcc.
docs/tuning.md says what each column means.
"""

import ctypes
import os
import random
import runpy
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from statistics import mean, median

import torch

ROOT = Path(__file__).resolve().parents[2]
# These three are in the order of the library's enumerations.
ORDERS = ("rgb", "bgr", "rgba", "bgra")
TYPES = {
    "8": torch.uint8,
    "16": torch.uint16,
    "16f": torch.float16,
    "16bf": torch.bfloat16,
    "32f": torch.float32,
}
POLICIES = ("keep_result", "neutral", "hold_until_read")
ROUNDS, WARM_UP, SAMPLES = 5, 3, 10

Images = tuple[torch.Tensor, torch.Tensor]
Kernel = Callable[[Images], object]
# Takes a kernel and the number of the sample, and gives microseconds.
Measure = Callable[[Kernel, int], float]


def build_library(folder: Path) -> Path:
    library = folder / "shim.so"
    sources = [ROOT / "docs/peers/shim.cu", ROOT / "cuda/gray/tuned.cu"]
    flags = ["-O3", "-std=c++17", "-arch=native", "-shared", "-Xcompiler=-fPIC"]
    subprocess.run(["nvcc", *flags, f"-I{ROOT}/cuda/include", *sources, "-o", library], check=True)
    return library


def parse(pixels: str) -> tuple[str, str, bool]:
    """The order, the type, and whether the format is planar."""
    name = pixels.removesuffix("-planar")
    order = max((order for order in ORDERS if name.startswith(order)), key=len)
    return order, name.removeprefix(order), name != pixels


def load_kernels(pixels: str, library: Path) -> dict[str, Kernel]:
    shim = ctypes.CDLL(str(library))

    def call(function: str, extra: tuple[int, ...], images: Images) -> None:
        pointers = (ctypes.c_void_p(image.data_ptr()) for image in images)
        if status := getattr(shim, function)(*pointers, len(images[1]), *extra):
            raise RuntimeError(f"CUDA error {status}")

    order, sample, planar = parse(pixels)
    described = (ORDERS.index(order), list(TYPES).index(sample), int(planar))
    kernels: dict[str, Kernel] = {"plain": partial(call, "plain", ())} if pixels == "rgb32f" else {}
    for number, policy in enumerate(POLICIES):
        kernels[policy] = partial(call, "tuned", (*described, number))
    os.environ["LUMASCOPE_PIXELS"] = pixels
    sys.path.append(str(ROOT / "app/worker/child/python"))
    for name in ("torch_compile", "triton_gray"):
        kernels[name] = runpy.run_path(str(ROOT / f"assets/kernels/{name}.py"))["custom_kernel"]
    return kernels


def random_images(pixels: str, side: int) -> Images:
    order, sample, planar = parse(pixels)
    dtype = TYPES[sample]
    shape = (len(order), side, side) if planar else (side, side, len(order))
    values = torch.rand(shape, device="cuda")
    if not dtype.is_floating_point:
        values *= torch.iinfo(dtype).max
    return values.to(dtype), torch.empty((side, side), dtype=dtype, device="cuda")


def check_agreement(kernels: dict[str, Kernel], images: Images) -> None:
    rgb, out = images
    expected = torch.zeros_like(out)
    kernels["neutral"]((rgb, expected))
    tolerance = 4 * torch.finfo(out.dtype).eps if out.is_floating_point() else 1
    for name, kernel in kernels.items():
        actual = torch.zeros_like(out)
        kernel((rgb, actual))
        if not (actual.float() - expected.float()).abs().max() <= tolerance:
            raise RuntimeError(f"{name} disagrees with the library")


def time_last(*steps: Callable[[], object]) -> float:
    """Runs the steps after GPU MODE's 256 MiB fill, and returns the last one's microseconds."""
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    # The device waits until everything is enqueued, so that no time of Python's is counted.
    torch.cuda._sleep(500_000)
    torch.empty(256 << 17, dtype=torch.int64, device="cuda").fill_(42)
    for step in steps[:-1]:
        step()
    start.record()
    steps[-1]()
    end.record()
    torch.cuda.synchronize()
    return float(start.elapsed_time(end)) * 1000


def repeated_job(data: torch.Tensor, repeats: int) -> Callable[[], object]:
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(repeats):
            data.neg_()
    replay: Callable[[], object] = graph.replay
    return replay


def measures(sets: list[Images], job_data: torch.Tensor) -> dict[str, Measure]:
    once, ten_times = repeated_job(job_data, 1), repeated_job(job_data, 10)
    return {
        "same": lambda kernel, _: time_last(partial(kernel, sets[0])),
        "fresh": lambda kernel, i: time_last(partial(kernel, sets[i % len(sets)])),
        "job 1": lambda kernel, _: time_last(partial(kernel, sets[0]), once),
        "job 1-10": lambda kernel, _: time_last(partial(kernel, sets[0]), ten_times),
        "job 11-20": lambda kernel, _: time_last(partial(kernel, sets[0]), ten_times, ten_times),
    }


def race(kernels: dict[str, Kernel], columns: dict[str, Measure]) -> None:
    driver = ctypes.CDLL("libcuda.so.1")
    turns = list(product(kernels, columns))
    means: dict[tuple[str, str], list[float]] = {turn: [] for turn in turns}
    for _ in range(ROUNDS):
        for name, column in random.sample(turns, len(turns)):
            # One kernel's hints must not outlive its turn. Within a turn nothing is reset.
            if driver.cuCtxResetPersistingL2Cache() != 0:
                raise RuntimeError("cannot reset the cache's priorities")
            times = [columns[column](kernels[name], i) for i in range(WARM_UP + SAMPLES)]
            means[name, column].append(mean(times[WARM_UP:]))
    print(" " * 16, *(f"{column:>9}" for column in columns))
    for name in kernels:
        print(f"{name:16}", *(f"{median(means[name, column]):9.2f}" for column in columns))


def main(pixels: str, sides: list[int]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        kernels = load_kernels(pixels, build_library(Path(folder)))
    job_data = torch.rand(8_000_000, device="cuda")
    for side in sides:
        # No small image is used twice in a turn. A large one is gone from the cache anyway.
        sets = [
            random_images(pixels, side) for _ in range(WARM_UP + SAMPLES if side <= 4096 else 2)
        ]
        check_agreement(kernels, sets[0])
        print(f"\n{pixels} at {side}x{side} on {torch.cuda.get_device_name()}, microseconds")
        race(kernels, measures(sets, job_data))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(sys.argv[1], [int(side) for side in sys.argv[2:]])
