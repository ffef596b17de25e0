#version 460
#extension GL_GOOGLE_include_directive : require

// Blends Dear ImGui's triangles over the frame: a workgroup for each tile that has any, a thread
// for each pixel. gfx/triangle_bins.hpp makes the input.

#include "constants.h"

layout(local_size_x = kOverlayTileWidth, local_size_y = kOverlayTileHeight) in;

struct Corner {
  float x, y, u, v;
  uint colour;
};

struct Triangle {
  Corner a, b, c;
  uint first_pixel, last_pixel;
};

layout(binding = 0) uniform sampler2D atlas;
layout(binding = 1, rgba8) uniform image2D frame;
layout(binding = 2, std430) readonly buffer Triangles { Triangle triangles[]; };
layout(binding = 2, std430) readonly buffer Words { uint words[]; };
layout(push_constant) uniform Layer { uint first_word, tiles; };

ivec2 unpack_point(uint point) {
  return ivec2(point & 0xFFFFu, point >> 16);
}

// Twice the area between the pixel and an edge. Without FMA, the two triangles that share an edge
// get exactly opposite values, so a pixel is never in both or in neither.
float area_to(vec2 from, vec2 to) {
  precise float area = from.x * to.y - from.y * to.x;
  return area;
}

// A pixel on the edge itself is inside if that is a top or a left edge.
bool is_inside(float area, vec2 from, vec2 to) {
  return area > 0 || (area == 0 && (from.y > to.y || (from.y == to.y && from.x < to.x)));
}

vec4 colour_at(Triangle t, ivec2 pixel) {
  precise vec2 centre = pixel + 0.5;
  precise vec2 a = vec2(t.a.x, t.a.y) - centre;
  precise vec2 b = vec2(t.b.x, t.b.y) - centre;
  precise vec2 c = vec2(t.c.x, t.c.y) - centre;
  vec3 areas = vec3(area_to(b, c), area_to(c, a), area_to(a, b));
  bool is_covered = is_inside(areas.x, b, c) && is_inside(areas.y, c, a) && is_inside(areas.z, a, b);
  bool is_clipped = any(lessThan(pixel, unpack_point(t.first_pixel))) ||
                    any(greaterThan(pixel, unpack_point(t.last_pixel)));
  if (!is_covered || is_clipped) return vec4(0);

  vec3 shares = areas / (areas.x + areas.y + areas.z);
  vec2 uv = mat3x2(t.a.u, t.a.v, t.b.u, t.b.v, t.c.u, t.c.v) * shares;
  mat3x4 tints =
      mat3x4(unpackUnorm4x8(t.a.colour), unpackUnorm4x8(t.b.colour), unpackUnorm4x8(t.c.colour));
  return tints * shares * textureLod(atlas, uv, 0);
}

// A tile under a plot has a hundred triangles. Fetching them one after another would take longer
// than all the rest of the UI, so the threads each fetch one.
const uint kThreads = kOverlayTileWidth * kOverlayTileHeight;
shared Triangle fetched[kThreads];

void main() {
  uint tile = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
  if (tile >= tiles) return;
  uint header = first_word + 3 * tile;
  ivec2 pixel = unpack_point(words[header]) + ivec2(gl_LocalInvocationID.xy);
  // Threads past the frame's edge go through the loop too, since they have triangles to fetch.
  ivec2 nearest = min(pixel, imageSize(frame) - 1);

  vec3 colour = imageLoad(frame, nearest).rgb;
  for (uint first = words[header + 1], end = words[header + 2]; first < end; first += kThreads) {
    uint own = gl_LocalInvocationIndex;
    if (first + own < end) fetched[own] = triangles[words[first + own]];
    barrier();
    for (uint i = 0; i < min(kThreads, end - first); ++i) {
      vec4 over = colour_at(fetched[i], pixel);
      colour = mix(colour, over.rgb, over.a);
    }
    barrier();
  }
  if (pixel == nearest) imageStore(frame, pixel, vec4(colour, 1));
}
