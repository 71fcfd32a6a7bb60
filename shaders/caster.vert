#version 300 es
in vec3 a_position;
uniform mat4 modelMatrix;
uniform mat4 lightMatrix;

void main() {
  vec4 world = modelMatrix * vec4(a_position, 1.0);
  gl_Position = lightMatrix * world;
}
