#version 300 es
precision highp float;
in vec3 v_normal; // if lit
in vec2 v_uv; // if textured
in vec3 v_color; // if colored
uniform sampler2D u_texture; // if textured
uniform vec3 u_color; // if tinted
out vec4 fragColor;

void main() {
  vec3 color = v_color; // if colored
  vec3 color = vec3(1.0); // if white
  color *= texture(u_texture, v_uv).rgb; // if textured
  color *= u_color; // if tinted
  // A lamp above the camera. With abs, // if lit
  // it lights both sides of a face. // if lit
  vec3 toLight = normalize(vec3(0.0, 0.3, 1.0)); // if lit
  float facing = dot(normalize(v_normal), toLight); // if lit
  color *= 0.25 + 0.7 * abs(facing); // if lit
  fragColor = vec4(color, 1.0);
}
