"""Turns the worker's pointers into tensors."""

from __future__ import annotations

import ctypes
import functools
from types import SimpleNamespace
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import torch
    from worker_api import Format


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
