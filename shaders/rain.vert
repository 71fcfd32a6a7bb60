#version 300 es
uniform float time;
uniform vec2 resolution;
uniform float wind;
out float v_light;
out float v_ripple;
out float v_slant;

// Scrambles three integers into 0 to 1.
// The same three always give the same answer.
float hash(int drop, int fall, int which) {
  uint n = 0u;
  ivec3 keys = ivec3(drop, fall, which);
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
  int drop = gl_VertexID;
  float near = pow(hash(drop, 0, 0), 2.0);
  float speed = mix(0.35, 0.65, near);

  // The whole part counts this drop's falls, and
  // the fraction is how far through this one it is.
  float clock = time * speed + hash(drop, 0, 1);
  int fall = int(floor(clock));
  float age = fract(clock);

  // A new fall is a new hash, so a new place.
  float x = hash(drop, fall, 2) * 2.0 - 1.0;
  float ground = mix(-0.3, -0.92, near);

  // It drops for 0.7 of the time, then ripples.
  float left = max(1.0 - age / 0.7, 0.0);
  float height = left * (1.1 - ground);
  v_ripple = (age - 0.7) / 0.3;

  // What blows out at one side comes in at the other.
  x -= wind * height * resolution.y / resolution.x;
  x = mod(x + 1.0, 2.0) - 1.0;

  gl_Position = vec4(x, ground + height, 0.0, 1.0);
  gl_PointSize = resolution.y * mix(0.04, 0.15, near);
  v_light = mix(0.35, 1.0, near);
  v_slant = wind;
}
