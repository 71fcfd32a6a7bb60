#version 430 core
layout(local_size_x = 64) in;
struct Drop {
  vec2 position;
  vec2 velocity;
};
layout(std430) buffer Drops {
  Drop drops[];
};
uniform float delta;
uniform float gravity;

// The same number from 0 to 1 for the same seed.
float random(uint seed) {
  uint bits = seed * 2654435761u;
  bits = (bits ^ bits >> 15) * 2654435761u;
  return float(bits >> 16) / 65535.0;
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  Drop drop = drops[i];
  bool isNew = drop.velocity == vec2(0.0);
  drop.velocity.y -= gravity * delta;
  drop.position += drop.velocity * delta;
  if (isNew || drop.position.y < -0.9) {
    float across = 0.7 * random(3u * i) - 0.35;
    float up = 1.6 + random(3u * i + 1u);
    // The first drops are already on their way.
    float age = isNew ? up * random(3u * i + 2u) : 0.0;
    drop.velocity = vec2(across, up - 2.0 * age);
    drop.position = vec2(across, up - age) * age - vec2(0.0, 0.9);
  }
  drops[i] = drop;
}
