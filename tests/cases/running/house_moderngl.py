"""The same house with moderngl, which has no window, and reads its picture itself."""
import moderngl
import numpy

VERTEX = """#version 330 core
in vec2 position;
void main() { gl_Position = vec4(position, 0.0, 1.0); }
"""
FRAGMENT = """#version 330 core
uniform vec3 color;
out vec4 result;
void main() { result = vec4(color, 1.0); }
"""

context = moderngl.create_context(standalone=True, backend="egl")
program = context.program(vertex_shader=VERTEX, fragment_shader=FRAGMENT)
target = context.simple_framebuffer((200, 160))
target.use()
target.clear(0, 0, 1, 1)
for color, corners in [((0, 1, 0), [-0.5, -0.8, 0.5, -0.8, -0.5, 0, 0.5, 0]), ((1, 0, 0), [-0.7, 0, 0.7, 0, -0.2, 0.8, 0.2, 0.8])]:
    buffer = context.buffer(numpy.array(corners, "f4").tobytes())
    program["color"].value = color
    context.vertex_array(program, [(buffer, "2f", "position")]).render(moderngl.TRIANGLE_STRIP)
target.read()
