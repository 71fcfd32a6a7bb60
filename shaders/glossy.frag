#version 300 es
precision highp float;
in vec3 v_world;
in vec3 v_normal;
uniform vec3 color;
uniform vec3 sunlight;
out vec4 fragColor;

void main() {
  vec3 normal = normalize(v_normal);
  vec3 toLight = normalize(sunlight);
  float facing = max(dot(normal, toLight), 0.0);
  vec3 lit = color * (0.2 + 0.8 * facing);

  vec3 mirrored = reflect(-toLight, normal);

  fragColor = vec4(lit, 1.0);
}
