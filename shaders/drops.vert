#version 300 es
in vec2 a_position;
in vec2 a_velocity;
out vec3 v_color;

void main() {
  gl_Position = vec4(a_position, 0.0, 1.0);
  gl_PointSize = 3.0;
  float fast = min(length(a_velocity) / 2.5, 1.0);
  v_color = mix(vec3(0.2, 0.4, 1.0), vec3(1.0), fast);
}
