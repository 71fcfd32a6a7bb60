#version 300 es
precision highp float;
in vec3 v_color;
out vec4 fragColor;

void main() {
  // A point is a square; p runs -1 to 1 across it.
  // Copied first, as gl_PointCoord is only mediump.
  vec2 p = gl_PointCoord;
  p = p * 2.0 - 1.0;
  float r = length(p);

  // Brighter than 1 in the middle, which burns
  // every colour to white there.
  float core = 4.0 * exp(-45.0 * r * r);
  float halo = 0.9 * exp(-4.0 * r);
  float rays = exp(-90.0 * abs(p.x * p.y));
  // Dark at the rim, so the square never shows.
  float rim = max(1.0 - r, 0.0);

  float light = (core + halo + rays) * rim;
  fragColor = vec4(v_color * light, 1.0);
}
