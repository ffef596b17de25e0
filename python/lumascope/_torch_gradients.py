"""The conversion's derivatives in PyTorch. It is linear, so they need none of the pixels."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor


def remember(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    image, *ctx.options = inputs
    ctx.has_alpha = image.shape[ctx.options[2]] == 4
    ctx.dtype = image.dtype


def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None, None, None]:
    weights, is_blue_first, axis, _ = ctx.options
    # A tensor of the weights would be copied from the host, which a CUDA graph cannot capture.
    channels = [(gradient.float() * w).to(ctx.dtype) for w in _as_stored(weights, is_blue_first)]
    if ctx.has_alpha:
        channels.append(torch.zeros_like(channels[0]))
    return torch.stack(channels, axis), None, None, None, None


def weighted_sum(
    image: Tensor, weights: Sequence[float], is_blue_first: bool, axis: int, dtype: torch.dtype
) -> Tensor:
    """From floats to floats in PyTorch's own operations, which take any strides."""
    first, second, third = _as_stored(weights, is_blue_first)
    channels = image.float().unbind(axis)
    return (channels[0] * first + channels[1] * second + channels[2] * third).to(dtype)


def _as_stored(weights: Sequence[float], is_blue_first: bool) -> Sequence[float]:
    return weights[::-1] if is_blue_first else weights
