#version 300 es
precision highp float;
in vec2 v_place;
uniform vec2 resolution;
out vec4 fragColor;

void main() {
  vec2 place = v_place * resolution / resolution.y;
  vec3 eye = vec3(0.0, 0.0, 4.0);
  vec3 ray = normalize(vec3(place, -2.0));
  vec3 color = vec3(ray.xy + 0.5, 0.5);
  fragColor = vec4(color, 1.0);
}
