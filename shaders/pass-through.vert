#version 330 core
in vec3 a_position;
in vec3 a_normal;
uniform mat4 modelMatrix;
uniform mat4 viewMatrix;
uniform mat4 projectionMatrix;
out vec3 v_normal;
out vec3 v_color;

void main() {
  vec4 world = modelMatrix * vec4(a_position, 1.0);
  gl_Position = projectionMatrix * viewMatrix * world;
  v_normal = mat3(modelMatrix) * a_normal;
  // Each face gets a colour from the way it points.
  v_color = 0.6 + 0.4 * a_normal;
}
