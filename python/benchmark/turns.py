"""Times rivals in turns, so that a change in the machine's load falls on all of them alike."""

import statistics
import time
from collections.abc import Callable, Mapping
from typing import Any

Call = Callable[[], Any]
Clock = Callable[[Call], float]
OURS = "lumascope"


def wall_time(call: Call, repeats: int) -> float:
    """Microseconds a call."""
    start = time.perf_counter()
    for _ in range(repeats):
        call()
    return (time.perf_counter() - start) / repeats * 1e6


def race(title: str, calls: Mapping[str, Call], clock: Clock, rounds: int) -> None:
    """Prints each one's median time, and its median ratio to ours within a round."""
    names = list(calls)
    for name in names:
        clock(calls[name])
    times: dict[str, list[float]] = {name: [] for name in names}
    for turn in range(rounds):
        # Alternating the order keeps any one from always following the same rival.
        for name in names if turn % 2 else reversed(names):
            times[name].append(clock(calls[name]))
    line = f"{title:<34}"
    for name in names:
        line += f"  {name} {statistics.median(times[name]):.1f} µs"
        if name != OURS:
            pairs = zip(times[name], times[OURS], strict=True)
            line += f" ({statistics.median(theirs / ours for theirs, ours in pairs):.2f}×)"
    print(line, flush=True)
