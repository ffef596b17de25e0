"""The helpers that GPU MODE's evaluator lets a submission import, under the same names."""

import functools
import random
import sys
from collections.abc import Callable
from typing import Any

import torch

Reference = Callable[[Any], torch.Tensor]
Check = Callable[[Any, torch.Tensor], tuple[bool, str]]


def set_seed(seed: int = 42) -> None:
    random.seed(seed)
    torch.manual_seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed)


def get_device(use_cuda: bool = True) -> torch.device:
    return torch.device("cuda" if use_cuda and torch.cuda.is_available() else "cpu")


def verbose_allclose(
    received: torch.Tensor,
    expected: torch.Tensor,
    rtol: float = 1e-5,
    atol: float = 1e-8,
    max_print: int = 5,
) -> list[str]:
    """Sentences on how two tensors differ; none if they agree."""
    if received.shape != expected.shape:
        return [f"The shape is {tuple(received.shape)}, not {tuple(expected.shape)}."]
    places = (~torch.isclose(received, expected, rtol=rtol, atol=atol)).nonzero()
    examples = [
        f"At {place}: {received[place]}, not {expected[place]}."
        for place in map(tuple, places[:max_print].tolist())
    ]
    return [f"{len(places)} elements differ.", *examples] if len(places) else []


def verbose_allequal(
    received: torch.Tensor, expected: torch.Tensor, max_print: int = 5
) -> list[str]:
    return verbose_allclose(received, expected, 0, 0, max_print)


def match_reference(
    data: object, output: torch.Tensor, reference: Reference, rtol: float = 1e-5, atol: float = 1e-8
) -> tuple[bool, str]:
    differences = verbose_allclose(output, reference(data), rtol, atol)
    return not differences, " ".join(differences)


def make_match_reference(reference: Reference, **tolerances: float) -> Check:
    return functools.partial(match_reference, reference=reference, **tolerances)


def make_match_reference_exact(reference: Reference) -> Check:
    return make_match_reference(reference, rtol=0, atol=0)


class DeterministicContext:
    """Within it, PyTorch picks only algorithms whose results repeat."""

    def __enter__(self) -> "DeterministicContext":
        self.was_on = torch.are_deterministic_algorithms_enabled()
        torch.use_deterministic_algorithms(True)
        return self

    def __exit__(self, *error: object) -> None:
        torch.use_deterministic_algorithms(self.was_on)


def clear_l2_cache() -> None:
    torch.ones(256 << 20, dtype=torch.uint8, device=get_device())
