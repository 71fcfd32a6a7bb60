struct L { vec3 at; }; // why
#define N 2
uniform L l[N];
out vec2 uv;
float f(int i) { for (int j = 0; ; ) return normalize(l[i].at).
@@
x; }
