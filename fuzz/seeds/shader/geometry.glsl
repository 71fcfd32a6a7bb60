#version 150
layout(triangles) in;
layout(line_strip, max_vertices = 2) out;
in vec3 v[];
out vec3 w;
void main() { w = v[0]; EmitVertex(); EndPrimitive(); }
