#version 300 es
precision highp float;
in vec3 v_color;
in vec3 v_normal;
out vec4 fragColor;

void main() {
  vec3 normal = normalize(v_normal);
  // The more squarely a face meets the light,
  // the brighter it is.
  vec3 toLight = normalize(vec3(-0.4, 0.6, 0.7));
  float facing = max(dot(normal, toLight), 0.0);
  float light = 0.5 + 0.5 * facing;
  fragColor = vec4(v_color * light, 1.0);
}
