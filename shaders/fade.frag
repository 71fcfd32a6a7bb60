#version 300 es
precision highp float;
in vec2 v_place;
out vec4 fragColor;

void main() {
  float green = v_place.x * 0.5 + 0.5;
  vec3 color = vec3(1.0 - green, green, 0.0);
  if (v_place.y < 0.0) {
    color = pow(color, vec3(1.0 / 2.2));
  }
  fragColor = vec4(color, 1.0);
}
