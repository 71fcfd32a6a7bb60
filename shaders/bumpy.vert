#version 300 es
in vec3 a_position;
in vec3 a_normal;
in vec2 a_uv;
in vec4 a_tangent;
uniform mat4 modelMatrix;
uniform mat4 viewMatrix;
uniform mat4 projectionMatrix;
out vec2 v_uv;
out mat3 v_axes;

void main() {
  vec4 world = modelMatrix * vec4(a_position, 1.0);
  gl_Position = projectionMatrix * viewMatrix * world;
  v_uv = a_uv * vec2(20.0, 8.0);
  // Along u, out of the surface, and along v.
  vec3 t = mat3(modelMatrix) * a_tangent.xyz;
  vec3 n = mat3(modelMatrix) * a_normal;
  vec3 b = cross(n, t) * a_tangent.w;
  v_axes = mat3(t, b, n);
}
