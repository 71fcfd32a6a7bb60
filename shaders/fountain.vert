#version 300 es
in vec2 a_position;
in vec2 a_velocity;
uniform float delta;
uniform float gravity;
out vec2 v_position;
out vec2 v_velocity;

// The same number from 0 to 1 for the same seed.
float random(int seed) {
  uint bits = uint(seed) * 2654435761u;
  bits = (bits ^ bits >> 15) * 2654435761u;
  return float(bits >> 16) / 65535.0;
}

void main() {
  v_velocity = a_velocity - vec2(0.0, gravity * delta);
  v_position = a_position + v_velocity * delta;
  bool isNew = a_velocity == vec2(0.0);
  if (isNew || v_position.y < -0.9) {
    int seed = 3 * gl_VertexID;
    float across = 0.7 * random(seed) - 0.35;
    float up = 1.6 + random(seed + 1);
    // The first drops are already on their way.
    float age = isNew ? up * random(seed + 2) : 0.0;
    v_velocity = vec2(across, up - 2.0 * age);
    v_position = vec2(across, up - age) * age - vec2(0.0, 0.9);
  }
}
