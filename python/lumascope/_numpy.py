"""NumPy arrays, which are converted on the CPU."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lumascope import _native
from lumascope._request import choose_dtype, read_request


def dtype_table(*more: Any) -> dict[Any, Any]:
    """NumPy's sample types and any `more`, by name, scalar type and dtype."""
    dtypes = [np.dtype(scalar) for scalar in (np.uint8, np.uint16, np.float16, *more, np.float32)]
    return {key: dtype for dtype in dtypes for key in (dtype.name, dtype.type, dtype)}


_DTYPES = dtype_table()


def convert(
    image: NDArray[Any], weights: Any, order: str, layout: str, dtype: Any, out: object
) -> NDArray[Any]:
    weights, is_blue_first, axis, shape = read_request(image, weights, order, layout)
    if out is not None and not isinstance(out, np.ndarray):
        raise TypeError(f"out must be a NumPy array, as image is, not {type(out).__name__}")
    dtype = choose_dtype(_DTYPES, image, shape, dtype, out)
    gray = np.empty(shape, dtype) if out is None else out
    _native.convert(image, gray, weights, is_blue_first, axis, 0)
    return gray
