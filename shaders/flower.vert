#version 300 es
in vec2 a_position;
uniform float time;
uniform vec2 resolution;
out vec3 v_color;

const float PETALS = 300.0;

void main() {
  float petal = float(gl_InstanceID);
  // 1 for the outermost, which is drawn first.
  float far = sqrt(max(1.0 - petal / PETALS, 0.0));
  float breath = sin(time * 1.2 - far * 5.0);

  // Stand it on its lower tip, and push it outward.
  vec2 local = a_position + vec2(0.0, 0.2);
  float along = local.y / 0.4;
  local *= (0.2 + 0.7 * far) * (1.0 + 0.08 * breath);
  local.y += 0.58 * far * far;

  // 2.4 radians never brings two petals into line.
  float angle = petal * 2.4 + time * 0.05;
  float c = cos(angle), s = sin(angle);
  vec2 place = mat2(c, s, -s, c) * local;

  float side = min(resolution.x, resolution.y);
  place *= side / resolution;
  gl_Position = vec4(place, 0.0, 1.0);

  vec3 heart = vec3(1.0, 0.75, 0.15);
  vec3 rim = vec3(0.95, 0.2, 0.55);
  v_color = mix(heart, rim, far * far);
  // Dark at the root, and pale at the tip.
  v_color *= 1.3 * along - 0.1;
  v_color += 0.35 * pow(max(along, 0.0), 6.0);
}
