#version 330 core
in vec3 g_normal;
in vec3 g_color;
out vec4 fragColor;

void main() {
  vec3 normal = normalize(g_normal);
  // The back of a loose triangle faces the other way.
  if (!gl_FrontFacing) normal = -normal;

  // From -1, facing away from the light, to 1.
  vec3 toLight = normalize(vec3(-0.4, 0.6, 0.7));
  float facing = dot(normal, toLight);
  float light = 0.72 + 0.28 * facing;
  fragColor = vec4(g_color * light, 1.0);
}
