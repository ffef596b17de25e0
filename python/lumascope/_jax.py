"""JAX arrays. JAX shows its stream only to the operations that it runs, so this becomes one."""

from typing import Any

import jax
import jax.numpy as jnp
from jax.experimental.buffer_callback import buffer_callback

from lumascope import _native
from lumascope._numpy import dtype_table
from lumascope._request import Request, choose_dtype, read_request

_DTYPES = dtype_table(jnp.bfloat16)
# JAX has scalar types of its own, such as jnp.float32.
_DTYPES |= {getattr(jnp, dtype.name): dtype for dtype in _DTYPES.values()}

_DLPACK_CPU = 1


def convert(
    image: jax.Array, weights: Any, order: str, layout: str, dtype: Any, out: object
) -> jax.Array:
    if out is not None:
        raise TypeError("JAX arrays cannot be written to, so there can be no out")
    request = read_request(image, weights, order, layout)
    return _compiled(image, request, choose_dtype(_DTYPES, image, request[-1], dtype, None))


def _trace(image: jax.Array, request: Request, dtype: Any) -> jax.Array:
    weights, is_blue_first, axis, shape = request
    if 0 in shape:
        return jnp.empty(shape, dtype)

    def launch(context: Any, gray: Any, colour: Any) -> None:
        stream = 0 if colour.__dlpack_device__()[0] == _DLPACK_CPU else context.stream
        _native.convert(
            colour.__dlpack__(), gray.__dlpack__(), weights, is_blue_first, axis, stream
        )

    # The kernels take any leading axes, so vmap needs only to add one.
    operation = buffer_callback(
        launch, jax.ShapeDtypeStruct(shape, dtype), vmap_method="broadcast_all"
    )
    return operation(image)


_compiled = jax.jit(_trace, static_argnums=(1, 2))
