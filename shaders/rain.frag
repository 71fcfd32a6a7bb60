#version 300 es
precision highp float;
uniform vec3 rainColor;
in float v_light;
in float v_ripple;
in float v_slant;
out vec4 fragColor;

// 1 where gap is 0, fading out about a pixel away.
float stroke(float gap) {
  return 1.0 - smoothstep(0.0, 1.2, abs(gap)
                          / max(fwidth(gap), 1e-4));
}

void main() {
  // A point is a square; p runs -1 to 1 across it,
  // with y pointing down.
  // Copied first, as gl_PointCoord is only mediump.
  vec2 p = gl_PointCoord;
  p = p * 2.0 - 1.0;

  float tail = smoothstep(-1.0, 0.7, p.y)
             * (1.0 - smoothstep(0.7, 1.0, length(p)));
  float streak = stroke(p.x - v_slant * p.y) * tail;

  // Flattened, as rings on the ground look.
  float r = length(p * vec2(1.0, 3.5));
  float rings = stroke(r - v_ripple)
              + stroke(r - v_ripple * 0.5) * 0.4;
  rings *= 1.0 - v_ripple;

  float alpha = v_ripple < 0.0 ? streak : rings;
  fragColor = vec4(rainColor, alpha * v_light);
}
