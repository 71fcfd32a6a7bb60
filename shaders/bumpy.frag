#version 300 es
precision highp float;
in vec2 v_uv;
in mat3 v_axes;
uniform sampler2D normals;
uniform vec3 light;
out vec4 fragColor;

void main() {
  vec3 local = texture(normals, v_uv).xyz * 2.0 - 1.0;
  vec3 normal = normalize(v_axes * local);
  float lit = max(dot(normal, normalize(light)), 0.0);
  vec3 copper = vec3(0.95, 0.6, 0.35);
  fragColor = vec4(copper * (0.15 + 0.85 * lit), 1.0);
}
