"""Races lumascope against torch.compile and torchvision. A ratio above 1 means that we lead."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any

import torch
from torchvision.transforms.v2.functional import rgb_to_grayscale
from turns import OURS, Call, race, wall_time

import lumascope

SIDE = 4096
# Calls take turns with this many images, so that none finds its input in the L2 cache.
IMAGES = 6
Case = tuple[str, dict[str, Call]]


def weighted_sum(image: torch.Tensor, axis: int) -> torch.Tensor:
    red, green, blue = image.float().unbind(axis)
    gray = 0.2989 * red + 0.587 * green + 0.114 * blue
    return (gray if image.is_floating_point() else gray + 0.5).to(image.dtype)


def make_case(dtype: torch.dtype, layout: str) -> Case:
    axis, shape = (-1, (SIDE, SIDE, 3)) if layout == "hwc" else (-3, (3, SIDE, SIDE))
    white = 255 if dtype == torch.uint8 else 1
    images = [(torch.rand(shape, device="cuda") * white).to(dtype) for _ in range(IMAGES)]
    compiled = torch.compile(weighted_sum, fullgraph=True, dynamic=False)
    rivals: dict[str, Callable[[Any], Any]] = {
        OURS: lumascope.rgb_to_gray,
        "torch.compile": lambda image: compiled(image, axis),
        "torchvision": lambda image: rgb_to_grayscale(image.movedim(axis, 0))[0],
    }
    expected = weighted_sum(images[0], axis).float()
    for name, rival in rivals.items():
        if (rival(images[0]).float() - expected).abs().max().item() > white / 250:
            raise RuntimeError(f"{name} gives a wrong result for {dtype} {layout}")
    turns = itertools.cycle(images)
    calls: dict[str, Call] = {
        name: lambda rival=rival: rival(next(turns))  # type: ignore[misc]
        for name, rival in rivals.items()
    }
    return f"{SIDE}² {str(dtype).removeprefix('torch.')} {layout}", calls


def cases() -> Iterator[Case]:
    for layout in ("hwc", "chw"):
        for dtype in (torch.float32, torch.float16, torch.uint8):
            yield make_case(dtype, layout)


def kernel_time(call: Call) -> float:
    """One call's time on the GPU, from a cold cache, leaving out everyone's time on the host."""
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    filler = torch.empty(256 << 20, dtype=torch.uint8, device="cuda")
    # These cycles let the host enqueue all that follows before the GPU reaches it.
    torch.cuda._sleep(1_000_000)
    filler.zero_()
    start.record()
    call()
    end.record()
    end.synchronize()
    return float(start.elapsed_time(end)) * 1e3


def loop_time(call: Call, repeats: int = 24) -> float:
    """A call's share of a loop, whether the host or the GPU sets the pace."""
    torch.cuda.synchronize()
    return wall_time(call, repeats) + wall_time(torch.cuda.synchronize, 1) / repeats


def host_time(call: Call) -> float:
    """The queue starts empty and never fills, so no call waits for the GPU."""
    torch.cuda.synchronize()
    return wall_time(call, 200)


def race_on_host() -> None:
    image = torch.rand(64, 64, 3, device="cuda")
    gray = lumascope.rgb_to_gray(image)
    for name, out in (("new", None), ("out=", gray)):
        calls = {
            OURS: lambda out=out: lumascope.rgb_to_gray(image, out=out),
            "torch.neg": lambda out=out: torch.neg(gray, out=out),
        }
        race(f"host time, {name}", calls, host_time, 15)


def race_on_gpu(case: Case) -> None:
    title, calls = case
    race(f"{title}, kernel", calls, kernel_time, 15)
    race(f"{title}, loop", calls, loop_time, 5)


def main() -> None:
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    race_on_host()
    for case in cases():
        race_on_gpu(case)


if __name__ == "__main__":
    main()
