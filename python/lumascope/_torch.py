"""PyTorch tensors. A plain call goes straight to the kernel, and any other through an operator.

The operator is what autograd, torch.compile and vmap understand. The dispatcher takes several times
as long as the rest of a call, so it is used only when one of them is watching.
"""

from collections.abc import Sequence
from functools import partial
from itertools import starmap
from typing import Any

import torch
from torch import Tensor
from torch._C import _functorch
from torch._C._dynamo.guards import _empty_strided_cuda, _reinterpret_tensor
from torch.autograd import forward_ad
from torch.autograd.graph import increment_version
from torch.compiler import is_compiling
from torch.utils.dlpack import to_dlpack

from lumascope import _native
from lumascope._request import choose_dtype, read_list_request, read_request, read_weights
from lumascope._torch_gradients import backward, remember, weighted_sum

_NAMES = ("uint8", "uint16", "float16", "bfloat16", "float32")
_DTYPES = {key: getattr(torch, name) for name in _NAMES for key in (name, getattr(torch, name))}

# What the arguments of recent plain calls came to. Checking them takes as long as the launch.
_plans: dict[Any, tuple[Any, ...]] = {}
_MOST_PLANS = 256


def convert(image: Tensor, weights: Any, order: str, layout: str, dtype: Any, out: Any) -> Tensor:
    if _needs_operator(image, out):
        weights, is_blue_first, axis, _, dtype = _check(image, weights, order, layout, dtype, out)
        if out is None:
            return _operator_for(image, dtype)(image, weights, is_blue_first, axis, dtype)
        torch.ops.lumascope.rgb_to_gray_out(image, out, weights, is_blue_first, axis)
        return out

    if not isinstance(weights, str):
        weights = read_weights(weights)
    device = image.device
    given = None if out is None else (out.shape, out.dtype, out.device)
    key = (image.shape, image.dtype, image.layout, device, weights, order, layout, dtype, given)
    plan = _plans.get(key) or _make_plan(key, _check(image, weights, order, layout, dtype, out))
    weights, is_blue_first, axis, shape, dtype, strides = plan

    gpu = image.get_device()
    if out is not None:
        # Autograd must notice if it had saved the old contents.
        increment_version(out)
    elif gpu >= 0 and gpu == torch._C._cuda_getDevice():
        # This is how Inductor allocates, in a third of the time of torch.empty().
        out = _empty_strided_cuda(shape, strides, dtype)
    else:
        out = torch.empty(*shape, dtype=dtype, device=device)
    _convert_tensors(image, out, weights, is_blue_first, axis, _stream_of(gpu) if gpu >= 0 else 0)
    return out


def convert_list(
    images: list[Any], weights: Any, order: str, layout: str, dtype: Any, outs: list[Any] | None
) -> list[Any] | None:
    """Converts in one launch, or returns None if the images have to go one by one."""
    first, arrays = images[0], images + (outs or [])
    if _needs_operator(first, None) or not first.is_cuda or set(map(type, arrays)) != {Tensor}:
        return None
    if torch.is_grad_enabled() and any(array.requires_grad for array in arrays):
        return None
    weights, is_blue_first, channels, chosen = read_list_request(
        _DTYPES, first, weights, order, layout, dtype
    )
    shared = _native.ImageList(_exchange, _share(images), channels, layout)
    length = shared.length
    if length is None or (outs and dtype is not None and any(o.dtype != chosen for o in outs)):
        return None
    stream = _stream_of(first.get_device())
    if outs is not None:
        increment_version(outs)
        shared.convert_to(_share(outs), weights, is_blue_first, stream)
        return outs
    # One allocation for each result would take longer than the conversion.
    flat = first.new_empty(length, dtype=chosen)
    places = shared.convert_into(_share([flat])[0], weights, is_blue_first, stream)
    return list(starmap(partial(_reinterpret_tensor, flat), places))


def _operator_for(image: Tensor, dtype: torch.dtype) -> Any:
    if not (_is_transformed() and image.is_floating_point()):
        return torch.ops.lumascope.rgb_to_gray
    if not dtype.is_floating_point:
        return lambda image, *options: torch.ops.lumascope.rgb_to_gray(image.detach(), *options)
    # An operator cannot give these their derivatives, and an autograd.Function loses a term when
    # forward mode is nested.
    return weighted_sum


def _is_transformed() -> bool:
    """Whether forward mode is at work, or torch.func with more than vmap."""
    if forward_ad._current_level >= 0:
        return True
    if not torch._C._are_functorch_transforms_active():
        return False
    # torch.compile cannot look at the transforms, and fuses the plain sum anyway.
    return is_compiling() or any(
        transform.key() != _functorch.TransformType.Vmap
        for transform in _functorch.get_interpreter_stack()
    )


def _share(arrays: list[Any]) -> list[Any]:
    return arrays if _exchange else [to_dlpack(array) for array in arrays]


def _check(
    image: Tensor, weights: Any, order: str, layout: str, dtype: Any, out: Any
) -> tuple[Any, ...]:
    """Returns the parts of a Request, and the result's dtype."""
    request = read_request(image, weights, order, layout)
    if not (image.is_cuda or image.is_cpu or image.is_meta):
        raise ValueError(f"image must be on the CPU or a CUDA GPU, not on {image.device}")
    if image.layout is not torch.strided:
        raise ValueError(f"image must be dense, not {image.layout}: use to_dense()")
    if out is not None:
        _check_out(image, out)
    return (*request, choose_dtype(_DTYPES, image, request[-1], dtype, out))


def _make_plan(key: Any, checked: tuple[Any, ...]) -> tuple[Any, ...]:
    if len(_plans) >= _MOST_PLANS:
        _plans.clear()
    plan = _plans[key] = (*checked, torch.empty(checked[3], device="meta").stride())
    return plan


def _check_out(image: Tensor, out: Any) -> None:
    if not isinstance(out, Tensor):
        raise TypeError(f"out must be a PyTorch tensor, as image is, not {type(out).__name__}")
    if out.device != image.device:
        raise ValueError(f"image is on {image.device}, but out is on {out.device}")
    if (image.requires_grad or out.requires_grad) and torch.is_grad_enabled():
        raise ValueError("out cannot carry a gradient: leave it out, or use torch.no_grad()")
    if any(forward_ad.unpack_dual(tensor).tangent is not None for tensor in (image, out)):
        raise ValueError("out cannot carry a tangent: leave it out")


def _needs_operator(image: Tensor, out: Any) -> bool:
    return bool(
        is_compiling()
        or type(image) is not Tensor
        or (out is not None and type(out) is not Tensor)
        or (
            (image.requires_grad or (out is not None and out.requires_grad))
            and torch.is_grad_enabled()
        )
        or image.is_meta
        or torch._C._len_torch_dispatch_stack()
        or forward_ad._current_level >= 0
        or torch._C._are_functorch_transforms_active()
        or torch._C._is_tracing()
    )


def _stream_of(gpu: int) -> Any:
    # Inductor and Triton ask in this way too. torch.cuda.current_stream() takes microseconds.
    return torch._C._cuda_getCurrentRawStream(gpu)


def _convert_capsules(image: Tensor, out: Tensor, *options: Any) -> None:
    _native.convert(to_dlpack(image), to_dlpack(out), *options)


# PyTorch has had the quicker way since 2.10.
_exchange = getattr(Tensor, "__dlpack_c_exchange_api__", None)
_convert_tensors: Any = (
    partial(_native.convert_borrowed, _exchange) if _exchange else _convert_capsules
)


def _launch(image: Tensor, out: Tensor, weights: Any, is_blue_first: bool, axis: int) -> None:
    stream = _stream_of(image.get_device()) if image.is_cuda else 0
    _convert_tensors(image, out, weights, is_blue_first, axis, stream)


def _allocate(
    image: Tensor, weights: Sequence[float], is_blue_first: bool, axis: int, dtype: torch.dtype
) -> Tensor:
    shape = list(image.shape)
    del shape[axis]
    return image.new_empty(shape, dtype=dtype)


def _to_new(
    image: Tensor, weights: Sequence[float], is_blue_first: bool, axis: int, dtype: torch.dtype
) -> Tensor:
    out = _allocate(image, weights, is_blue_first, axis, dtype)
    _launch(image, out, weights, is_blue_first, axis)
    return out


def _to_given(
    image: Tensor, out: Tensor, weights: Sequence[float], is_blue_first: bool, axis: int
) -> None:
    _launch(image, out, weights, is_blue_first, axis)


def _vmap(info: Any, axes: tuple[Any, ...], image: Tensor, *options: Any) -> tuple[Tensor, int]:
    return torch.ops.lumascope.rgb_to_gray(image.movedim(axes[0], 0), *options), 0


_operator = torch.library.custom_op("lumascope::rgb_to_gray", _to_new, mutates_args=())
_operator.register_fake(_allocate)
_operator.register_autograd(backward, setup_context=remember)
_operator.register_vmap(_vmap)
_out_operator = torch.library.custom_op(
    "lumascope::rgb_to_gray_out", _to_given, mutates_args=["out"]
)
