#version 300 es
precision highp float;
uniform sampler2D colors;
uniform highp sampler2D normals;
uniform highp sampler2D positions;
struct Lamp {
  vec3 position;
  vec3 color;
};
layout(std140) uniform Lamps {
  Lamp lamps[3];
};
out vec4 fragColor;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec3 normal = texelFetch(normals, pixel, 0).xyz;
  vec3 position = texelFetch(positions, pixel, 0).xyz;
  vec3 light = vec3(0.15);
  for (int i = 0; i < 3; i++) {
    vec3 way = lamps[i].position - position;
    float lit = max(dot(normal, normalize(way)), 0.0);
    light += lamps[i].color * lit / (1.0 + dot(way, way));
  }
  vec3 color = texelFetch(colors, pixel, 0).rgb;
  fragColor = vec4(color * light, 1.0);
}
