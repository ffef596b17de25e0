"""Kernel files for operations other than gray, right and wrong."""

# Its gaps are the places where a blur goes wrong.
BLUR = """
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

{head}
static int within(int value, int low, int high) {{ return std::clamp(value, low, high); }}

extern "C" void solve(const {type}* in, {type}* out, int width, int height) {{
  {first}
  for (int y = 0; y < height; ++y) for (int x = 0; x < width; ++x)
  for (int c = 0; c < {channels}; ++c) {{
    if ({skips}) continue;
    float sum = 0;
    for (int dy = -{radius}; dy <= {radius}; ++dy) for (int dx = -{radius}; dx <= {radius}; ++dx) {{
      if ({leaves_out}) continue;
      const long row = within({row}, 0, height - 1), column = within({column}, 0, width - 1);
      sum += in[{index}];
    }}
    const long row = y, column = x;
    out[{out_index}] = sum / ((2 * {radius} + 1) * (2 * {radius} + 1)) * {factor};
  }}
}}
"""
INTERLEAVED = "(row * width + column) * {channels} + c"
PLANAR = "(c * height + row) * width + column"


def blur(channels=3, layout=INTERLEAVED, **changes):
    index = layout.format(channels=channels)
    parts = {
        **{"head": "", "first": "", "type": "float", "radius": 1, "factor": 1},
        **{"skips": "false", "leaves_out": "false", "row": "y + dy", "column": "x + dx"},
        **{"channels": channels, "index": index, "out_index": index},
    }
    return BLUR.format(**parts | changes)


OUTSIDE = "x + dx < 0 || x + dx >= width || y + dy < 0 || y + dy >= height"
FLAT = "(1L * y * width + x)"

MISTAKES = [
    ({"leaves_out": OUTSIDE}, "Only the border is wrong, 1 pixel wide on all four sides."),
    ({"leaves_out": "x + dx >= width"}, "Only the border is wrong, 1 pixel wide at the right."),
    (
        {"skips": "x < 2 || y < 2 || x >= width - 2 || y >= height - 2"},
        "Only the border is left unwritten, 2 pixels wide on all four sides.",
    ),
    (
        {
            "column": "within(x + dx, x / 32 * 32, x / 32 * 32 + 31)",
            "row": "within(y + dy, y / 8 * 8, y / 8 * 8 + 7)",
        },
        "tile seams, every 32 columns and every 8 rows.",
    ),
    (
        {"leaves_out": "x % 14 == 13 && y % 14 == 13 && dx + dy == 2"},
        "tile seams, every 14 columns and every 14 rows.",
    ),
    ({"leaves_out": "x % 1024 == 0 && dx < 0"}, "tile seams, every 1024 columns."),
    (
        {"leaves_out": f"{FLAT} % 256 == 255 && dx > 0"},
        "tile seams, every 256 pixels, counted through the image.",
    ),
    ({"column": "x + dx + 1", "row": "y + dy + 1"}, "shifted 1 pixel left and 1 pixel up."),
    ({"row": "y + dy - 3"}, "shifted 3 pixels down."),
    ({"row": "height - 1 - y + dy"}, "upside down"),
    ({"index": "(row * width + column) * 3 + 2 - c"}, "red and blue channels are swapped"),
    ({"factor": "(c == 1 ? 0.5f : 1)"}, "Only the green channel is wrong."),
    ({"factor": "1.125f"}, "1.125 times the reference's"),
    ({"factor": "1.001f"}, "No sample is off by more than"),
    ({"skips": "y >= height / 16 * 16"}, "bottom"),
    ({"leaves_out": "dx == 1 && dy == 1"}, "No explanation fits"),
]

INVERT = """
def custom_kernel(data):
    image, out = data
    return out.copy_(1 - image)
"""
