"""Runs a GPU MODE submission for Lumascope: run_submission.py LIBWORKER ORDINAL CACHE.

libworker.so talks to the program and does the timing, as it does for compiled kernels.
This file only turns its pointers into tensors.
"""

from __future__ import annotations

import contextlib
import ctypes
import fcntl
import functools
import hashlib
import importlib.machinery
import importlib.util
import os
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from torch import Tensor

ON_CPU = -1
# The task's smallest size, which every submission can take.
WARM_UP_SIDE = 128

Load = ctypes.CFUNCTYPE(None, ctypes.c_char_p)
Launch = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int, ctypes.c_int)
Collect = ctypes.CFUNCTYPE(ctypes.c_int)


class Kernel(ctypes.Structure):
    """LumascopeKernel in api.hpp."""

    _fields_ = (("load", Load), ("launch", Launch), ("collect", Collect))


class SubmissionError(Exception):
    """A failure that its message explains without a traceback."""


def claim_build_folder(cache: Path, source: Path) -> None:
    """Gives this version of the file its own extension folder, free of dead builds' locks."""
    folder = cache / ("torch-" + hashlib.sha256(source.read_bytes()).hexdigest()[:16])
    folder.mkdir(exist_ok=True)
    os.environ["TORCH_EXTENSIONS_DIR"] = str(folder)
    in_use = os.open(folder, os.O_RDONLY)  # Held until the process ends.
    with contextlib.suppress(BlockingIOError):
        fcntl.flock(in_use, fcntl.LOCK_EX | fcntl.LOCK_NB)
        # PyTorch would wait for ever on the lock of a build that was killed.
        for lock in folder.glob("*/lock"):
            lock.unlink()
    fcntl.flock(in_use, fcntl.LOCK_SH)


@functools.lru_cache(maxsize=1024)
def tensor_at(address: int, shape: tuple[int, ...], device: str) -> Tensor:
    import torch

    if device == "cpu":
        floats = (ctypes.c_float * torch.Size(shape).numel()).from_address(address)
        return torch.frombuffer(floats, dtype=torch.float32).view(shape)
    interface = {"shape": shape, "typestr": "<f4", "data": (address, False), "version": 2}
    return torch.as_tensor(SimpleNamespace(__cuda_array_interface__=interface), device=device)


class Submission:
    custom_kernel: Callable[[tuple[Tensor, Tensor]], object]
    out: Tensor
    returned: object

    def __init__(self, ordinal: int, cache: Path) -> None:
        self.device = "cpu" if ordinal == ON_CPU else f"cuda:{ordinal}"
        self.cache = cache

    def start_torch(self) -> None:
        try:
            import torch
        except ImportError as error:
            raise SubmissionError(
                f"a .py kernel needs PyTorch, and {sys.executable} cannot import it ({error}). "
                "Install it there, or name another Python with --python"
            ) from error
        if self.device != "cpu":
            if not torch.cuda.is_available():
                raise SubmissionError(f"the PyTorch of {sys.executable} has no CUDA support")
            torch.cuda.set_device(self.device)

    def load(self, file: bytes) -> None:
        source = Path(os.fsdecode(file))
        self.start_torch()
        import torch

        claim_build_folder(self.cache, source)
        sys.path.insert(1, str(source.parent))
        loader = importlib.machinery.SourceFileLoader("submission", str(source))
        spec = importlib.util.spec_from_file_location("submission", source, loader=loader)
        assert spec is not None
        module = sys.modules["submission"] = importlib.util.module_from_spec(spec)
        loader.exec_module(module)
        if not hasattr(module, "custom_kernel"):
            raise SubmissionError("it must define custom_kernel(data), where data is (rgb, out)")
        self.custom_kernel = module.custom_kernel

        # Many submissions compile on their first call, which belongs to the build.
        rgb = torch.rand((WARM_UP_SIDE, WARM_UP_SIDE, 3), device=self.device)
        out = torch.empty((WARM_UP_SIDE, WARM_UP_SIDE), device=self.device)
        self.custom_kernel((rgb, out))

    def launch(self, rgb: int, gray: int, width: int, height: int) -> None:
        self.out = tensor_at(gray, (height, width), self.device)
        pixels = tensor_at(rgb, (height, width, 3), self.device)
        self.returned = self.custom_kernel((pixels, self.out))

    def collect(self) -> int:
        import torch

        result, self.returned = self.returned, None
        if result is None:
            return 0
        if not isinstance(result, torch.Tensor) or result.shape != self.out.shape:
            found = getattr(result, "shape", type(result).__name__)
            raise SubmissionError(f"it returned {found}, not a tensor of {self.out.shape}")
        is_alias = result.data_ptr() == self.out.data_ptr()
        if is_alias and result.is_contiguous() and result.dtype == self.out.dtype:
            return 0
        # It may be another view of `out`, such as its transpose.
        self.out.copy_(result.clone())
        return 1


def describe(error: BaseException) -> str:
    """The error, and the last line of the submission that led to it."""
    if isinstance(error, SubmissionError):
        return str(error)
    submission = getattr(sys.modules.get("submission"), "__file__", None)
    lines = [
        f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == submission
    ]
    place = f"line {lines[-1]}: " if lines else ""
    return place + "".join(traceback.format_exception_only(type(error), error)).strip()


def main() -> None:
    worker = ctypes.CDLL(sys.argv[1])
    ordinal = int(sys.argv[2])
    submission = Submission(ordinal, Path(sys.argv[3]))
    # A Python named by its path has not been activated, and PyTorch looks for ninja on PATH.
    os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), str(Path(sys.executable).parent)])

    def reporting(step: Callable[..., int | None]) -> Callable[..., int | None]:
        def guarded(*arguments: Any) -> int | None:
            try:
                return step(*arguments)
            except BaseException as error:  # noqa: BLE001 (nothing may unwind into C)
                worker.lumascope_fail(describe(error).encode(errors="replace"))
                return 0

        return guarded

    kernel = Kernel(
        Load(reporting(submission.load)),
        Launch(reporting(submission.launch)),
        Collect(reporting(submission.collect)),
    )
    worker.lumascope_serve(ordinal, ctypes.byref(kernel))


if __name__ == "__main__":
    main()
