#version 300 es
precision highp float;
in vec2 v_place;
out vec4 fragColor;

void main() {
  vec3 color = vec3(0.5);
  if (v_place.x < 0.0) {
    // Every other row of pixels is white.
    color = vec3(int(gl_FragCoord.y) % 2);
  }
  fragColor = vec4(color, 1.0);
}
