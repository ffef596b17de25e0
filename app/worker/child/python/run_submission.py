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
import re
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import torch
    from own_tensors import GuardedAllocations

ON_CPU = -1
# LumascopeResult in api.hpp.
IN_OUTPUT, GUARDED_ELSEWHERE, ELSEWHERE = range(3)
# The task's smallest size, which every submission can take.
WARM_UP_SIDE = 128


class Format(ctypes.Structure):
    """LumascopeFormat in api.hpp."""

    _fields_ = (
        ("dtype", ctypes.c_char_p),
        ("c_type", ctypes.c_char_p),
        ("channels", ctypes.c_int),
        ("planar", ctypes.c_int),
    )


class Formats(ctypes.Structure):
    """LumascopeFormats in api.hpp."""

    _fields_ = (("name", ctypes.c_char_p), ("input", Format), ("output", Format))


Load = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.POINTER(Formats))
Prepare = ctypes.CFUNCTYPE(None, ctypes.POINTER(Formats), ctypes.c_int)
Launch = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int, ctypes.c_int)
Collect = ctypes.CFUNCTYPE(ctypes.c_int)


class Kernel(ctypes.Structure):
    """LumascopeKernel in api.hpp."""

    _fields_ = (("load", Load), ("prepare", Prepare), ("launch", Launch), ("collect", Collect))


class SubmissionError(Exception):
    """A failure that its message explains without a traceback."""


def claim_build_folder(cache: Path, source: Path) -> None:
    """Gives this version of the file its own extension folder, free of dead builds' locks."""
    folder = cache / ("torch-" + hashlib.sha256(source.read_bytes()).hexdigest()[:16])
    folder.mkdir(exist_ok=True)
    os.utime(folder)  # The cache is pruned by the time of last use.
    os.environ["TORCH_EXTENSIONS_DIR"] = str(folder)
    in_use = os.open(folder, os.O_RDONLY)  # Held until the process ends.
    with contextlib.suppress(BlockingIOError):
        fcntl.flock(in_use, fcntl.LOCK_EX | fcntl.LOCK_NB)
        # PyTorch would wait for ever on the lock of a build that was killed.
        for lock in folder.glob("*/lock"):
            lock.unlink()
    fcntl.flock(in_use, fcntl.LOCK_SH)


class ImageKind(NamedTuple):
    """How one of a kernel's two images becomes a tensor."""

    dtype: torch.dtype
    channels: int
    planar: bool
    device: str

    @classmethod
    def of(cls, described: Format, device: str) -> ImageKind:
        import torch

        dtype = getattr(torch, described.dtype.decode())
        return cls(dtype, described.channels, bool(described.planar), device)

    def shape(self, width: int, height: int) -> tuple[int, ...]:
        if self.channels == 1:
            return (height, width)
        return (self.channels, height, width) if self.planar else (height, width, self.channels)


def bytes_at(address: int, count: int, device: str) -> torch.Tensor:
    import torch

    if device == "cpu":
        return torch.frombuffer((ctypes.c_uint8 * count).from_address(address), dtype=torch.uint8)
    interface = {"shape": (count,), "typestr": "|u1", "data": (address, False), "version": 2}
    return torch.as_tensor(SimpleNamespace(__cuda_array_interface__=interface), device=device)


@functools.lru_cache(maxsize=1024)
def tensor_at(address: int, kind: ImageKind, width: int, height: int) -> torch.Tensor:
    # As bytes, since the ways to wrap foreign memory have no name for bfloat16.
    raw = bytes_at(address, width * height * kind.channels * kind.dtype.itemsize, kind.device)
    # Detached, or torch.compile would see a view of another tensor.
    return raw.view(kind.dtype).view(kind.shape(width, height)).detach()


def lift_recompile_limit() -> None:
    """After 8 sizes torch.compile would run the function eagerly, which is other code."""
    if dynamo := sys.modules.get("torch._dynamo"):
        dynamo.config.cache_size_limit = dynamo.config.accumulated_cache_size_limit = 1 << 20


class Submission:
    """The user's file, with the steps that libworker.so drives it by."""

    custom_kernel: Callable[[tuple[torch.Tensor, torch.Tensor]], object]
    input: ImageKind
    output: ImageKind
    out: torch.Tensor
    returned: object
    guard_bytes = 0
    returns_own_tensor = False
    allocations: GuardedAllocations | None = None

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

    def load(self, file: bytes, formats: ctypes._Pointer[Formats]) -> None:
        source = Path(os.fsdecode(file))
        self.start_torch()
        import torch

        self.prepare(formats, 0)
        os.environ["LUMASCOPE_PIXELS"] = formats.contents.name.decode()  # For task.py.
        claim_build_folder(self.cache, source)
        sys.path.insert(1, str(source.parent))
        # Last, so that they never hide the user's own modules of the same names.
        sys.path.append(str(Path(__file__).with_name("contest")))
        loader = importlib.machinery.SourceFileLoader("submission", str(source))
        spec = importlib.util.spec_from_file_location("submission", source, loader=loader)
        assert spec is not None
        module = sys.modules["submission"] = importlib.util.module_from_spec(spec)
        loader.exec_module(module)
        if not hasattr(module, "custom_kernel"):
            raise SubmissionError("it must define custom_kernel(data), where data is (rgb, out)")
        self.custom_kernel = module.custom_kernel

        self.warm_up()

    def warm_up(self) -> None:
        """Many submissions compile on their first call, which belongs to the build."""
        import torch

        side = WARM_UP_SIDE
        rgb = torch.rand(self.input.shape(side, side), device=self.device).to(self.input.dtype)
        guard = side * side * self.output.dtype.itemsize
        with_guards = torch.zeros(3 * guard, dtype=torch.uint8, device=self.device)
        out = with_guards[guard:-guard].view(self.output.dtype).view(side, side).detach()
        guarding: contextlib.AbstractContextManager[object] = contextlib.nullcontext()
        if self.device == "cpu":
            from own_tensors import GuardedAllocations

            # An overrun would otherwise spoil the heap, and end the process before it is counted.
            guarding = GuardedAllocations(out, with_guards).where_possible()
        with guarding:
            result = self.custom_kernel((rgb, out))
        self.returns_own_tensor = (
            isinstance(result, torch.Tensor) and result.data_ptr() != out.data_ptr()
        )

    def prepare(self, formats: ctypes._Pointer[Formats], guard_bytes: int) -> None:
        self.input = ImageKind.of(formats.contents.input, self.device)
        self.output = ImageKind.of(formats.contents.output, self.device)
        self.guard_bytes = guard_bytes
        self.allocations = None
        lift_recompile_limit()

    def launch(self, rgb: int, gray: int, width: int, height: int) -> None:
        self.out = tensor_at(gray, self.output, width, height)
        data = (tensor_at(rgb, self.input, width, height), self.out)
        if not (self.returns_own_tensor and self.guard_bytes):
            self.returned = self.custom_kernel(data)
            return
        from own_tensors import GuardedAllocations

        guard = self.guard_bytes
        with_guards = bytes_at(gray - guard, self.out.nbytes + 2 * guard, self.device)
        self.allocations = GuardedAllocations(self.out, with_guards)
        with self.allocations.where_possible():
            self.returned = self.custom_kernel(data)

    def collect(self) -> int:
        import torch

        result, self.returned = self.returned, None
        if result is None:
            raise SubmissionError("it returned None: GPU MODE's evaluator needs `return out`")
        if not isinstance(result, torch.Tensor) or result.shape != self.out.shape:
            found = getattr(result, "shape", type(result).__name__)
            raise SubmissionError(f"it returned {found}, not a tensor of {self.out.shape}")
        is_alias = result.data_ptr() == self.out.data_ptr()
        if is_alias and result.is_contiguous() and result.dtype == self.out.dtype:
            return IN_OUTPUT
        self.returns_own_tensor |= not is_alias
        # The kernel may have written the tensor on a stream that these copies would not wait for.
        if result.is_cuda:
            torch.cuda.synchronize()
        allocations, self.allocations = self.allocations, None
        is_guarded = allocations is not None and allocations.copy_back(result)
        # It may be another view of `out`, such as its transpose.
        self.out.copy_(result.clone() if is_alias else result)
        return GUARDED_ELSEWHERE if is_guarded or is_alias else ELSEWHERE


def missing_tool(error: BaseException) -> str:
    """What to install, if the error is that of an extension which could not be built without it."""
    text = str(error)
    if "Ninja is required" in text:
        return f"it needs ninja to build its extension: {sys.executable} -m pip install ninja. "
    if "CUDA_HOME" in text or re.search(r"nvcc'?: (not found|No such file)|file.*nvcc'", text):
        return (
            "it needs the CUDA Toolkit (nvcc) to build its extension: install that, and set "
            "CUDA_HOME to its folder. "
        )
    return ""


def describe(error: BaseException) -> str:
    """The error, and the last line of the submission that led to it."""
    if isinstance(error, SubmissionError):
        return str(error)
    submission = getattr(sys.modules.get("submission"), "__file__", None)
    lines = [
        f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == submission
    ]
    place = f"line {lines[-1]}: " if lines else ""
    cause = "".join(traceback.format_exception_only(type(error), error)).strip()
    return missing_tool(error) + place + cause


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
        Prepare(reporting(submission.prepare)),
        Launch(reporting(submission.launch)),
        Collect(reporting(submission.collect)),
    )
    worker.lumascope_serve(ordinal, ctypes.byref(kernel))


if __name__ == "__main__":
    main()
