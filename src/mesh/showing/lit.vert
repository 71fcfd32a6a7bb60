#version 300 es
in vec3 a_position;
in vec3 a_normal; // if lit
in vec4 a_tangent; // if bumpy
in vec2 a_uv; // if mapped
in vec4 a_color; // if colored
uniform mat4 modelMatrix;
uniform mat4 viewMatrix;
uniform mat4 projectionMatrix;
uniform mat3 normalMatrix; // if lit
out vec3 v_normal; // if lit
out vec3 v_tangent; // if bumpy
out vec3 v_bitangent; // if bumpy
out vec2 v_uv; // if mapped
out vec3 v_color; // if colored

void main() {
  vec4 local = vec4(a_position, 1.0);
  vec4 seen = viewMatrix * (modelMatrix * local);
  gl_Position = projectionMatrix * seen;
  gl_PointSize = 3.0; // if points
  v_normal = normalMatrix * a_normal; // if smooth
  v_normal = normalize(normalMatrix * a_normal); // if bumpy
  // The tangent is the texture's right, and // if bumpy
  // the bitangent its up. w is -1 where the // if bumpy
  // texture is mirrored. // if bumpy
  mat3 toView = mat3(viewMatrix * modelMatrix); // if bumpy
  v_tangent = normalize(toView * a_tangent.xyz); // if bumpy
  v_bitangent = cross(v_normal, v_tangent); // if bumpy
  v_bitangent *= a_tangent.w; // if bumpy
  v_uv = a_uv; // if mapped
  v_color = a_color.rgb; // if colored
}
