#version 300 es
uniform float time;
uniform vec2 resolution;
uniform float numVerts;
uniform float gap;
out vec3 v_color;

const int SLICES = 24;
const float TURN = 6.2831853;

vec2 toward(float turns) {
  return vec2(cos(turns * TURN), sin(turns * TURN));
}

void main() {
  // One number holds three, as seconds hold
  // minutes and hours.
  int corner = gl_VertexID % 3;
  int slice = gl_VertexID / 3 % SLICES;
  int pie = gl_VertexID / (3 * SLICES);

  // Corner 0 is the middle; 1 and 2 are on the rim.
  float rim = corner == 0 ? 0.0 : 1.0;
  float edge = corner == 2 ? 1.0 - gap : 0.0;
  float turns = (float(slice) + edge) / float(SLICES);
  vec2 local = rim * toward(turns);

  // Each pie is 0.382 of a turn on from the last,
  // which packs them like seeds in a sunflower.
  float pies = numVerts / float(3 * SLICES);
  float far = sqrt(float(pie) / pies);
  float around = float(pie) * 0.382 + time * 0.01;
  vec2 middle = 0.86 * far * toward(around);

  float wave = sin(far * 7.0 - time * 1.5);
  float radius = (0.6 + 0.13 * wave) / sqrt(pies);
  vec2 place = middle + radius * local;

  float side = min(resolution.x, resolution.y);
  place *= side / resolution;
  gl_Position = vec4(place, 0.0, 1.0);

  // Three waves out of step make a rainbow.
  float hue = far * 4.2 - time * 0.3;
  v_color = 0.6 + 0.4 * cos(hue + vec3(0.0, 1.6, 3.4));
  // Every other slice is darker, to tell them apart.
  v_color *= slice % 2 == 0 ? 1.0 : 0.84;
  v_color += 0.3 * (1.0 - rim);
}
