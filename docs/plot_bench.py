"""Usage: python3 docs/plot_bench.py BENCH.json > PLOT.svg. Plots GB/s by kernel and size."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

PANEL_WIDTH, PANEL_HEIGHT, GAP, TOP = 370, 260, 64, 40
TECHNIQUES = ("smem", "gridstride", "float3", "float4", "ldg")
COLOURS = {"npp": "#c77700", "naive": "#8a5cc2", "five techniques": "#8b949e", "tuned": "#0b7bd9"}


def text(x: float, y: float, words: str, anchor: str = "middle", colour: str = "#333") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{words}</text>'


def line(points: list[tuple[float, float]], colour: str, style: str = "") -> str:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{path}" fill="none" stroke="{colour}" {style}/>'


def panel(report: dict[str, Any], timing: str, left: int) -> Iterator[str]:
    rows = [row for row in report["results"] if row["timing"] == timing and row["rank"]]
    sizes = sorted({(row["width"], row["height"]) for row in rows})
    peak, right = report["peak_gbps"], left + PANEL_WIDTH

    def x_of(width: int, height: int) -> float:
        return left + PANEL_WIDTH * (sizes.index((width, height)) + 0.5) / len(sizes)

    def y_of(gbps: float) -> float:
        return TOP + PANEL_HEIGHT * (1 - gbps / (1.05 * float(peak)))

    yield text((left + right) / 2, TOP - 14, f"GB/s, {timing}")
    for gbps in range(0, int(peak), 500):
        yield line([(left, y_of(gbps)), (right, y_of(gbps))], "#e4e4e4")
        yield text(left - 6, y_of(gbps) + 4, f"{gbps:,}", "end")
    yield line([(left, y_of(peak)), (right, y_of(peak))], "#333", 'stroke-dasharray="4 4"')
    yield text(left, y_of(peak) - 5, "datasheet peak", "start")
    for width, height in sizes:
        label = f"{width}²" if width == height else f"{width}×{height}"
        yield text(x_of(width, height), TOP + PANEL_HEIGHT + 18, label)
    for group, colour in COLOURS.items():
        for kernel in TECHNIQUES if group == "five techniques" else (group,):
            own = [row for row in rows if row["kernel"] == kernel]
            points = [(x_of(row["width"], row["height"]), y_of(row["gbps"])) for row in own]
            yield line(points, colour, f'stroke-width="{2.5 if kernel == "tuned" else 1.2}"')


def plot(report: dict[str, Any]) -> Iterator[str]:
    width, height = 2 * (PANEL_WIDTH + GAP) + 20, TOP + PANEL_HEIGHT + 60
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        ' font-family="sans-serif" font-size="13">'
    )
    yield '<rect width="100%" height="100%" fill="white"/>'
    yield from panel(report, "cold", GAP)
    yield from panel(report, "sustained", 2 * GAP + PANEL_WIDTH)
    for index, (group, colour) in enumerate(reversed(COLOURS.items())):
        yield text(GAP + 150 * index, height - 12, f"— {group}", "start", colour)
    yield text(width - 20, height - 12, report["device"], "end")
    yield "</svg>"


if __name__ == "__main__":
    bench = json.loads(Path(sys.argv[1]).read_bytes())
    if bench["backend"] != "cuda":
        sys.exit("plot_bench.py: this plots a run on a GPU, against its peak")
    print(*plot(bench), sep="\n")
