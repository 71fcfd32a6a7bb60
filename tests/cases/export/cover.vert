#version 330 core
// One triangle that fills the viewport, and lies further off towards the right.
out vec2 uv;
void main() {
    uv = vec2(gl_VertexID % 2, gl_VertexID / 2) * 2;
    gl_Position = vec4(uv * 2 - 1, uv.x * 0.8 - 0.7, 1);
}
