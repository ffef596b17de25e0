"""The module that GPU MODE submissions import their type names from."""

import os
from typing import TypedDict

import torch

input_t = tuple[torch.Tensor, torch.Tensor]
output_t = torch.Tensor

# What --pixels chose, such as "bgr8" or "rgb8:gray32f". The contest has only the default.
PIXELS = os.environ.get("LUMASCOPE_PIXELS", "rgb32f")


class TestSpec(TypedDict):
    size: int
    seed: int
