#version 300 es
in vec3 a_position;
in vec3 a_normal;
uniform mat4 modelMatrix;
uniform mat4 viewMatrix;
uniform mat4 projectionMatrix;
out vec3 v_position;
out vec3 v_normal;

void main() {
  vec4 world = modelMatrix * vec4(a_position, 1.0);
  gl_Position = projectionMatrix * viewMatrix * world;
  v_position = world.xyz;
  v_normal = mat3(modelMatrix) * a_normal;
}
