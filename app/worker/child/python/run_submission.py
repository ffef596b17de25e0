"""Runs GPU MODE submissions for Lumascope: run_submission.py LIBWORKER ORDINAL CACHE.

libworker.so talks to the program and does the timing, as it does for compiled kernels.
This file only calls the user's function when it is told to.
"""

from __future__ import annotations

import contextlib
import ctypes
import gc
import math
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import worker_api as api
from call import Call, Table, names_taken, read_call
from loader import import_submission, users_files
from numpy_reference import require_numpy, run_reference
from submission_error import MissingToolError, SubmissionError, describe
from tensors import bytes_at, square_of, tensor_at
from worker_api import ELSEWHERE, GUARDED_ELSEWHERE, IN_OUTPUT, ON_CPU, Formats

if TYPE_CHECKING:
    import torch
    from own_tensors import GuardedAllocations

# The task's smallest size, which every submission can take.
WARM_UP_SIDE = 128


def lift_recompile_limit() -> None:
    """After 8 sizes torch.compile would run the function eagerly, which is other code."""
    if dynamo := sys.modules.get("torch._dynamo"):
        dynamo.config.cache_size_limit = dynamo.config.accumulated_cache_size_limit = 1 << 20


def forget_sizes() -> None:
    """The contest times its one size in a new process, so a compiler has seen no other.

    After a second size torch.compile makes slower code for any size, and a Triton autotuner keeps
    the choice that it made for the first.
    """
    if dynamo := sys.modules.get("torch._dynamo"):
        dynamo.reset()
    if tuning := sys.modules.get("triton.runtime.autotuner"):
        for thing in gc.get_objects():
            if issubclass(type(thing), tuning.Autotuner):
                thing.cache.clear()


class Submission:
    """The user's file, with the steps that libworker.so drives it by."""

    function: Callable[..., object]
    is_numpy = False
    call: Call
    named: dict[str, object]  # The values that custom_kernel takes by name, and not yet its images.
    described = b""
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
            raise MissingToolError(
                f"a .py kernel needs PyTorch, and {sys.executable} cannot import it ({error}). "
                "Install it there, or name another Python with --python"
            ) from error
        # An older torch.compile runs functions eagerly while their allocations are guarded.
        if torch.__version__ < "2.8":
            raise MissingToolError(
                f"a .py kernel needs PyTorch 2.8 or later, not {torch.__version__}"
            )
        if self.device != "cpu":
            if not torch.cuda.is_available():
                raise MissingToolError(f"the PyTorch of {sys.executable} has no CUDA support")
            torch.cuda.set_device(self.device)

    def load(self, file: bytes, detail: bytes, formats: ctypes._Pointer[Formats]) -> None:
        name, *constants = os.fsdecode(detail).splitlines()
        self.is_numpy = name == "reference"
        if self.is_numpy:
            require_numpy()
        else:
            self.start_torch()
            lift_recompile_limit()
        os.environ["LUMASCOPE_PIXELS"] = formats.contents.name.decode()  # For task.py.
        given = dict(line.split("=", 1) for line in constants)
        module = import_submission(Path(os.fsdecode(file)), given, self.cache)
        if not hasattr(module, name):
            raise SubmissionError(
                "it must define custom_kernel(data), where data is (rgb, out), or reference(image)"
            )
        self.function = getattr(module, name)
        # Without a first call to show otherwise, it is taken to make its own tensor.
        self.returns_own_tensor = True
        if formats.contents.has_usual_call and not self.is_numpy:
            self.warm_up(formats.contents)

    def warm_up(self, formats: Formats) -> None:
        """Many submissions compile on their first call, which belongs to the build."""
        import torch

        if names_taken(
            self.function, dict.fromkeys(("width", "height", "out_width", "out_height"))
        ):
            return
        dtype, shape = square_of(formats.input, WARM_UP_SIDE)
        rgb = torch.rand(shape, device=self.device).to(dtype)
        dtype, shape = square_of(formats.output, WARM_UP_SIDE)
        guard = math.prod(shape) * dtype.itemsize
        with_guards = torch.zeros(3 * guard, dtype=torch.uint8, device=self.device)
        out = with_guards[guard:-guard].view(dtype).view(shape).detach()
        guarding: contextlib.AbstractContextManager[object] = contextlib.nullcontext()
        if self.device == "cpu":
            from own_tensors import GuardedAllocations

            # An overrun would otherwise spoil the heap, and end the process before it is counted.
            guarding = GuardedAllocations(out, with_guards)
        with guarding:
            result = self.function((rgb, out))
        self.returns_own_tensor = (
            isinstance(result, torch.Tensor) and result.data_ptr() != out.data_ptr()
        )

    def prepare(self, description: bytes, guard_bytes: int) -> None:
        self.guard_bytes = guard_bytes
        self.allocations = None
        lift_recompile_limit()
        if description == self.described:
            return
        self.call = read_call(description)
        if not self.is_numpy:
            offered = {**self.call.values, **{image.name: image for image in self.call.inputs}}
            self.named = {
                n: self.for_torch(offered[n]) for n in names_taken(self.function, offered)
            }
        self.described = description

    def for_torch(self, value: object) -> object:
        import torch

        if isinstance(value, Table):
            return torch.tensor(value.numbers, device=self.device).reshape(value.shape)
        return value

    def launch(self, arguments: ctypes._Pointer[ctypes._Pointer[ctypes.c_void_p]]) -> None:
        inputs, outputs, _ = self.call
        if self.is_numpy:
            addresses = [arguments[i][0] for i in range(len(inputs) + len(outputs))]
            run_reference(self.function, self.call, addresses)
            return
        if len(outputs) > 1:
            raise SubmissionError("custom_kernel has one output: for more, define reference(image)")
        gray = arguments[len(inputs)][0]
        self.out = tensor_at(gray, outputs[0], self.device)
        data = (tensor_at(arguments[0][0], inputs[0], self.device), self.out)
        for i in range(1, len(inputs)):
            if inputs[i].name in self.named:
                self.named[inputs[i].name] = tensor_at(arguments[i][0], inputs[i], self.device)
        if not (self.returns_own_tensor and self.guard_bytes):
            self.returned = self.function(data, **self.named)
            is_timed = not self.guard_bytes
            # A permuted view has left the moving of its samples undone, so that is timed too.
            if (
                is_timed
                and self.returned is not self.out
                and isinstance(self.returned, type(self.out))
            ):
                self.returned = self.returned.contiguous()
            return
        from own_tensors import GuardedAllocations

        guard = self.guard_bytes
        with_guards = bytes_at(gray - guard, self.out.nbytes + 2 * guard, self.device)
        self.allocations = GuardedAllocations(self.out, with_guards)
        with self.allocations:
            self.returned = self.function(data, **self.named)

    def collect(self) -> int:
        if self.is_numpy:
            return IN_OUTPUT
        import torch

        result, self.returned = self.returned, None
        if result is None:
            raise SubmissionError("it returned None: GPU MODE's evaluator needs `return out`")
        if not isinstance(result, torch.Tensor) or result.shape != self.out.shape:
            found = getattr(result, "shape", type(result).__name__)
            raise SubmissionError(f"it returned {found}, not a tensor of {self.out.shape}")
        # Copying would round it for the kernel, outside the timed span. Only float32 allows that.
        if result.dtype != self.out.dtype and self.out.dtype != torch.float32:
            raise SubmissionError(f"it returned {result.dtype}, not {self.out.dtype}")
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


def main() -> None:
    worker = ctypes.CDLL(sys.argv[1])
    ordinal = int(sys.argv[2])
    variants: dict[int, Submission] = {}
    chosen = Submission(ordinal, Path(sys.argv[3]))
    # A Python named by its path has not been activated, and PyTorch looks for ninja on PATH.
    os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), str(Path(sys.executable).parent)])
    # They are loaded by now, and the user may have modules of the same names.
    for name in ("call", "loader", "numpy_reference", "tensors", "worker_api", "submission_error"):
        del sys.modules[name]

    def load(variant: int, source: bytes, *arguments: Any) -> None:
        variants[variant] = Submission(ordinal, chosen.cache)
        try:
            variants[variant].load(source, *arguments)
        finally:
            for file in users_files(Path(os.fsdecode(source)), sys.exc_info()[1]):
                worker.lumascope_depends_on(os.fsencode(file))

    def prepare(variant: int, *arguments: Any) -> None:
        nonlocal chosen
        chosen = variants[variant]
        chosen.prepare(*arguments)

    def reporting(step: Callable[..., int | None]) -> Callable[..., int | None]:
        def guarded(*arguments: Any) -> int | None:
            try:
                return step(*arguments)
            except BaseException as error:  # noqa: BLE001 (nothing may unwind into C)
                cause, text = describe(error, has_gpu=ordinal != ON_CPU)
                worker.lumascope_fail(cause, text.encode(errors="replace"))
                return 0

        return guarded

    kernel = api.Kernel(
        api.Load(reporting(load)),
        api.Prepare(reporting(prepare)),
        api.Launch(reporting(lambda *arguments: chosen.launch(*arguments))),
        api.Collect(reporting(lambda: chosen.collect())),
        api.ForgetSizes(reporting(forget_sizes)),
    )
    worker.lumascope_serve(ordinal, ctypes.byref(kernel))


if __name__ == "__main__":
    main()
