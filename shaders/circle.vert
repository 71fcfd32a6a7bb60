#version 300 es
uniform float numVerts;
uniform vec2 resolution;
out vec3 v_color;

const float TURN = 6.2831853;

void main() {
  // How far round this vertex is, from 0 to 1.
  float along = float(gl_VertexID) / numVerts;
  float angle = along * TURN;
  float radius = 0.75;
  vec2 place = radius * vec2(cos(angle), sin(angle));

  // -1 to 1 spans the picture whatever its shape,
  // so squeeze the longer side to stay round.
  float side = min(resolution.x, resolution.y);
  place *= side / resolution;

  gl_Position = vec4(place, 0.0, 1.0);
  gl_PointSize = side * 0.03;
  v_color = vec3(1.0 - along, 0.7, along);
}
