#version 330 core
#include "place.glsl"
// A strip of four vertices that fills a cell.
out vec2 uv;
void main() {
    uv = vec2(gl_VertexID % 2, gl_VertexID / 2);
    gl_Position = place(uv * 2 - 1);
}
