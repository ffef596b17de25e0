VERSION: str
WEIGHT_PRESETS: dict[str, tuple[float, float, float]]

def convert(
    image: object,
    out: object,
    weights: tuple[float, float, float],
    is_blue_first: bool,
    channel_axis: int,
    stream: int,
    /,
) -> None:
    """Converts `image` into `out`. Each is a DLPack capsule, or an object that can give one.

    Host arrays are converted before this returns. For arrays on a GPU, the work is enqueued on
    `stream`, which is a cudaStream_t.
    """

def convert_borrowed(
    exchange: object,
    image: object,
    out: object,
    weights: tuple[float, float, float],
    is_blue_first: bool,
    channel_axis: int,
    stream: int,
    /,
) -> None:
    """The same for two arrays of the type whose `__dlpack_c_exchange_api__` is `exchange`."""
