#version 300 es
in vec3 a_position;
in vec3 a_color;
in vec3 a_normal;
out vec3 v_color;
out vec3 v_normal;

void main() {
  // No matrices: x and y go straight to the picture.
  gl_Position = vec4(a_position, 1.0);
  v_color = a_color;
  v_normal = a_normal;
}
