#version 300 es
precision highp float;
in vec3 v_normal;
in vec4 v_fromLight;
uniform highp sampler2DShadow shadows;
uniform vec3 light;
uniform vec3 paint;
out vec4 fragColor;

void main() {
  // Where this pixel is in the map, and how deep.
  vec3 ndc = v_fromLight.xyz / v_fromLight.w;
  vec3 place = ndc * 0.5 + 0.5;
  float seen = texture(shadows, place);
  float lit = dot(normalize(v_normal), normalize(light));
  float bright = 0.25 + 0.75 * max(lit, 0.0) * seen;
  fragColor = vec4(paint * bright, 1.0);
}
