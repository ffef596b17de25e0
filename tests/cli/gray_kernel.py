"""A right .cpp kernel, with gaps in which to make it otherwise."""

GRAY = """
#include <unistd.h>

#include <cstdio>
#include <cstring>

extern "C" void solve({type}* in, {type}* out, int width, int height) {{
  const long pixels = 1L * width * height;
  for (long i = 0; i < pixels; ++i) {{
    const {type}* p = in + {channels} * i;
    out[i] = (0.2989F * p[0] + 0.587F * p[1] + 0.114F * p[2]) * {factor} + {half};
  }}
  {then}
}}
"""


def gray(then="", *, in_bytes=False, channels=3, factor="1"):
    sample, half = ("unsigned char", "0.5F") if in_bytes else ("float", "0")
    return GRAY.format(type=sample, half=half, channels=channels, factor=factor, then=then)


DARK_GREEN = (0, 51, 0)
WRONG_ON_DARK_GREEN = gray("if (in[0] == 0 && in[1] == 0.2F && in[2] == 0) out[0] = 1;")
