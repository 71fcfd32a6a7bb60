#version 300 es
precision highp float;
in vec2 v_uv;
in mat3 v_axes;
uniform sampler2D normals;
uniform vec3 light;
out vec4 fragColor;

void main() {
  vec3 texel = texture(normals, v_uv).rgb;
  vec3 local = texel * 2.0 - 1.0;
  vec3 normal = normalize(v_axes * local);
  float lit = dot(normal, normalize(light));
  float bright = 0.15 + 0.85 * max(lit, 0.0);
  vec3 copper = vec3(0.95, 0.6, 0.35);
  fragColor = vec4(copper * bright, 1.0);
}
