"""The task as GPU MODE's evaluator lets a submission import it, under the same names."""

import torch
from task import input_t, output_t
from utils import get_device, make_match_reference


def ref_kernel(data: input_t) -> output_t:
    rgb, out = data
    red, green, blue = rgb.unbind(-1)
    return out.copy_(0.2989 * red + 0.5870 * green + 0.1140 * blue)


def generate_input(size: int, seed: int) -> input_t:
    device = get_device()
    random = torch.Generator(device).manual_seed(seed)
    rgb = torch.rand((size, size, 3), generator=random, device=device)
    return rgb, rgb.new_empty((size, size))


check_implementation = make_match_reference(ref_kernel, rtol=1e-4, atol=1e-4)
