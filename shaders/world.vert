#version 300 es
in vec3 a_position;
in vec3 a_normal;
uniform mat4 modelMatrix;
uniform mat4 viewMatrix;
uniform mat4 projectionMatrix;
out vec3 v_world;
out vec3 v_normal;

void main() {
  vec4 local = vec4(a_position, 1.0);
  vec4 world = modelMatrix * local;
  vec4 seen = viewMatrix * world;
  gl_Position = projectionMatrix * seen;
  v_world = world.xyz;
  v_normal = mat3(modelMatrix) * a_normal;
}
