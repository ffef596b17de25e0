"""A GPU MODE submission in plain PyTorch. Open it with `lumascope --kernel starter.py`.

Triton and `load_inline` work here just as they do in the contest.
"""

import torch
from task import input_t, output_t


def custom_kernel(data: input_t) -> output_t:
    # rgb is (H, W, 3) and out is (H, W), both contiguous float32.
    rgb, out = data
    # Three passes over the input: fusing them into one is where to start.
    torch.mul(rgb[..., 0], 0.2989, out=out)
    out.add_(rgb[..., 1], alpha=0.5870)
    out.add_(rgb[..., 2], alpha=0.1140)
    # The result must be returned, whether it is `out` or another tensor.
    return out
