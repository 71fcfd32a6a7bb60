#version 300 es
uniform float time;
uniform vec2 resolution;
uniform float speed;
uniform float twist;
out vec3 v_color;

// Scrambles three integers into 0 to 1.
// The same three always give the same answer.
float hash(int star, int trip, int which) {
  uint n = 0u;
  ivec3 keys = ivec3(star, trip, which);
  for (int i = 0; i < 3; i++) {
    // Multiplying stirs low bits into high ones;
    // shifting brings the high ones back down.
    n = (n + uint(keys[i]) + 1u) * 0xB54D2A6Bu;
    n = (n ^ (n >> 15)) * 0x4E93C7A5u;
    n ^= n >> 14;
  }
  // A float holds 24 bits exactly.
  return float(n >> 8) / 16777216.0;
}

void main() {
  int star = gl_VertexID;
  float clock = time * speed * 0.3 + hash(star, 0, 0);
  int trip = int(floor(clock));
  float depth = 1.01 - fract(clock);

  // Somewhere on a disc. Without the square root
  // the stars would crowd its centre.
  float radius = sqrt(hash(star, trip, 1));
  float angle = hash(star, trip, 2) * 6.2831853;
  angle += twist * depth * 6.0;
  vec2 place = radius * vec2(cos(angle), sin(angle));

  // Perspective: far things shrink to the middle.
  place /= depth;
  float side = max(resolution.x, resolution.y);
  place *= 1.2 * side / resolution;
  gl_Position = vec4(place, 0.0, 1.0);

  // A high power leaves only a few giants.
  float giant = pow(hash(star, trip, 3), 14.0);
  float size = mix(0.011, 0.07, giant) / depth;
  gl_PointSize = side * min(size, 0.2);

  vec3 warm = vec3(1.0, 0.55, 0.3);
  vec3 cool = vec3(0.35, 0.55, 1.0);
  float heat = step(0.3, hash(star, trip, 4));
  // Fading in hides the jump back to the far end.
  float fade = 1.0 - smoothstep(0.75, 1.0, depth);
  v_color = mix(warm, cool, heat) * fade;
}
