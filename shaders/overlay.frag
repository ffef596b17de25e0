#version 460

layout(binding = 0) uniform sampler2D atlas;
layout(location = 0) in vec2 glyph_uv;
layout(location = 1) in vec4 tint;
layout(location = 0) out vec4 colour;

void main() {
  colour = tint * textureLod(atlas, glyph_uv, 0);
}
