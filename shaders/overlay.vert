#version 460

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 colour;
layout(push_constant) uniform Frame {
  vec2 size;
}
frame;

layout(location = 0) out vec2 glyph_uv;
layout(location = 1) out vec4 tint;

void main() {
  glyph_uv = uv;
  tint = colour;
  gl_Position = vec4(2 * position / frame.size - 1, 0, 1);
}
