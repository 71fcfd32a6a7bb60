#version 330 core
#extension GL_OES_standard_derivatives : enable
#define TWICE(a) ((a) * 2)
#if defined(GL_ES) && (1 << 2) > 3
#elif __VERSION__ >= 300
#endif
layout(location = 1) in vec4 a[2];
flat out int n;
out Block { vec2 uv; } block;
layout(shared) uniform U { mat3 m; };
struct Light { vec3 at; float power[2]; };
uniform Light light = Light(vec3(1), float[](1, 2));
const int N = 3;
float f(in float x, out uint y) { y = 1u; return x > 0 ? TWICE(x) : -1; }
void main() {
    vec4 c = {1, 2, 3, 4}, d;
    for (int i = 0; i < N; i++) { c.xy += light.at.xy * m[i].y; if (c.x > 1) break; else continue; }
    do { d[0]--; } while (d.x > 0);
    switch (n) { case 1: discard; default: c = mix(c, d, 1); }
    gl_Position = texture2D(t, c.xy);
}
@@
c.xy * 2.0
