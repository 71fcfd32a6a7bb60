#version 300 es
precision highp float;
in vec3 v_normal; // if lit
in vec3 v_tangent; // if bumpy
in vec3 v_bitangent; // if bumpy
in vec2 v_uv; // if mapped
in vec3 v_color; // if colored
uniform sampler2D u_texture; // if textured
uniform vec3 u_color; // if tinted
uniform sampler2D u_normalMap; // if bumpy
uniform float u_normalScale; // if bumpy
uniform sampler2D u_occlusionMap; // if occluded
uniform float u_occlusion; // if occluded
uniform sampler2D u_glowMap; // if glowing
uniform vec3 u_glow; // if glowing
out vec4 fragColor;

void main() {
  vec3 color = v_color; // if colored
  vec3 color = vec3(1.0); // if white
  color *= texture(u_texture, v_uv).rgb; // if textured
  color *= u_color; // if tinted
  // A texel is a direction: right, up and // if bumpy
  // outwards, with -1 to 1 stored as 0 to 1. // if bumpy
  vec3 texel = texture(u_normalMap, v_uv).rgb; // if bumpy
  vec3 tilt = texel * 2.0 - 1.0; // if bumpy
  tilt.xy *= u_normalScale; // if bumpy
  vec3 normal = tilt.x * v_tangent // if bumpy
              + tilt.y * v_bitangent // if bumpy
              + tilt.z * v_normal; // if bumpy
  // A lamp above the camera. With abs, // if lit
  // it lights both sides of a face. // if lit
  vec3 toLight = normalize(vec3(0.0, 0.3, 1.0)); // if lit
  float facing = dot(normalize(v_normal), toLight); // if smooth
  float facing = dot(normalize(normal), toLight); // if bumpy
  color *= 0.25 + 0.7 * abs(facing); // if lit
  // Less light gets into the crevices. // if occluded
  float open = texture(u_occlusionMap, v_uv).r; // if occluded
  color *= mix(1.0, open, u_occlusion); // if occluded
  // What glows needs no lamp. // if glowing
  color += u_glow * texture(u_glowMap, v_uv).rgb; // if glowing
  fragColor = vec4(color, 1.0);
}
