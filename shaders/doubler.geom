#version 330 core
layout(triangles) in;
layout(triangle_strip, max_vertices = 6) out;

in vec3 v_normal[];
uniform float distance;
uniform bool wrongSpace;
uniform mat4 modelMatrix;
uniform mat4 viewMatrix;
uniform mat4 projectionMatrix;
out vec3 g_normal;
out vec3 g_color;

const vec3 GREEN = vec3(0.1, 0.85, 0.3);
const vec3 YELLOW = vec3(1.0, 0.92, 0.1);

void emitCopy(float away, vec3 color) {
  for (int i = 0; i < 3; i++) {
    vec4 local = gl_in[i].gl_Position;
    vec4 push = vec4(v_normal[i] * away, 0.0);

    vec4 world = modelMatrix * (local + push);
    if (wrongSpace) {
      // The corner has turned, but the push has not.
      world = modelMatrix * local + push;
    }

    gl_Position = projectionMatrix * viewMatrix * world;
    g_normal = mat3(modelMatrix) * v_normal[i];
    g_color = color;
    EmitVertex();
  }
  // Without this the copies join into one strip.
  EndPrimitive();
}

void main() {
  emitCopy(0.0, GREEN);
  emitCopy(distance, YELLOW);
}
