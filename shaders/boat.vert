#version 300 es
in vec2 a_position;
layout(std140) uniform Boat {
  vec2 shift;
  vec2 scale;
};
out vec3 v_color;

void main() {
  vec2 place = a_position * scale + shift;
  gl_Position = vec4(place, 0.0, 1.0);
  v_color = vec3(1.0);
}
