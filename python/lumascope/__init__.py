"""RGB to gray at the speed of memory, for PyTorch, CuPy, JAX and NumPy arrays."""

import sys
from collections.abc import Sequence
from typing import Any, Literal, TypeVar

from lumascope import _native

__all__ = ["rgb_to_gray"]
__version__: str = _native.VERSION

_Array = TypeVar("_Array")


def rgb_to_gray(
    image: _Array,
    *,
    weights: str | Sequence[float] = "gpumode",
    order: Literal["rgb", "bgr", "rgba", "bgra"] = "rgb",
    layout: Literal["auto", "hwc", "chw"] = "auto",
    dtype: Any = None,
    out: _Array | None = None,
) -> _Array:
    """Converts colour images to gray, on the device where they are and without copying them.

    On a GPU, the work is enqueued on the framework's current stream and nothing waits for it.

    Args:
        image: A PyTorch, CuPy, JAX or NumPy array of shape (..., H, W, C) or (..., C, H, W), and
            of uint8, uint16, float16, bfloat16 or float32.
        weights: Three numbers for red, green and blue, or one of "gpumode", "bt601" (OpenCV's),
            "bt709", "bt2020", "textbook", "luminosity" and "average".
        order: The channels of `image`. Alpha is ignored.
        layout: Where the channel axis is. "auto" tells from the shape.
        dtype: Of the result. The default is that of `out`, or else of `image`. Integers span 0 to
            their maximum and floats 0 to 1, and the result is scaled to match.
        out: Where to write the result. JAX arrays cannot be written to.

    Returns:
        An array of the same kind and on the same device, of shape (..., H, W).

    Raises:
        TypeError: An argument is the wrong kind of thing, or has a dtype that is not supported.
        ValueError: A name, shape, stride or device is wrong, or `out` overlaps `image`.
        RuntimeError: CUDA refused the launch.
    """
    # A framework that made the array is already imported, and no other is ever loaded. Plain import
    # statements cost little, and torch.compile can follow them even on the first call.
    framework: Any
    if _is_array_of(image, "torch", "Tensor"):
        import lumascope._torch as framework
    elif _is_array_of(image, "numpy", "ndarray"):
        import lumascope._numpy as framework
    elif _is_array_of(image, "cupy", "ndarray"):
        import lumascope._cupy as framework
    elif _is_array_of(image, "jax", "Array"):
        import lumascope._jax as framework
    else:
        kind = type(image).__name__
        raise TypeError(f"image must be a PyTorch, CuPy, JAX or NumPy array, not {kind}")
    gray: _Array = framework.convert(image, weights, order, layout, dtype, out)
    return gray


def _is_array_of(image: object, module: str, class_name: str) -> bool:
    # The class is missing if its module has not been imported.
    return isinstance(image, getattr(sys.modules.get(module), class_name, ()))
