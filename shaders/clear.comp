#version 460
#extension GL_GOOGLE_include_directive : require

// Fills the frame with the background. Vulkan's own clear goes through the graphics units, of which
// a data-centre GPU has so few that it took longer than all the rest of the drawing.

#include "constants.h"

layout(local_size_x = kOverlayTileWidth, local_size_y = kOverlayTileHeight) in;
layout(binding = 0, rgba8) uniform writeonly image2D frame;

void main() {
  int rows = int(gl_NumWorkGroups.y * gl_WorkGroupSize.y);
  ivec2 size = imageSize(frame);
  for (ivec2 pixel = ivec2(gl_GlobalInvocationID.xy); all(lessThan(pixel, size)); pixel.y += rows)
    imageStore(frame, pixel, vec4(unpackUnorm4x8(kBackgroundColour).zyx, 1));
}
