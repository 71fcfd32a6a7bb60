"""Green walls under a red roof, on blue, with PyOpenGL."""
import glfw
import numpy
from OpenGL.GL import *
from OpenGL.GL.shaders import compileProgram, compileShader

VERTEX = """#version 330 core
in vec2 position;
void main() { gl_Position = vec4(position, 0.0, 1.0); }
"""
FRAGMENT = """#version 330 core
uniform vec3 color;
out vec4 result;
void main() { result = vec4(color, 1.0); }
"""

glfw.init()
window = glfw.create_window(200, 160, "house", None, None)
glfw.make_context_current(window)
program = compileProgram(compileShader(VERTEX, GL_VERTEX_SHADER), compileShader(FRAGMENT, GL_FRAGMENT_SHADER))
walls, roof = glGenBuffers(2)
glBindBuffer(GL_ARRAY_BUFFER, walls)
glBufferData(GL_ARRAY_BUFFER, numpy.array([-0.5, -0.8, 0.5, -0.8, -0.5, 0, 0.5, 0], "f4"), GL_STATIC_DRAW)
glBindBuffer(GL_ARRAY_BUFFER, roof)
glBufferData(GL_ARRAY_BUFFER, numpy.array([-0.7, 0, 0.7, 0, -0.2, 0.8, 0.2, 0.8], "f4"), GL_STATIC_DRAW)
glEnableVertexAttribArray(0)
glClearColor(0, 0, 1, 1)
while True:
    glClear(GL_COLOR_BUFFER_BIT)
    glUseProgram(program)
    glBindBuffer(GL_ARRAY_BUFFER, walls)
    glVertexAttribPointer(0, 2, GL_FLOAT, False, 8, None)
    glUniform3f(glGetUniformLocation(program, "color"), 0, 1, 0)
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4)
    glBindBuffer(GL_ARRAY_BUFFER, roof)
    glVertexAttribPointer(0, 2, GL_FLOAT, False, 0, None)
    glUniform3f(glGetUniformLocation(program, "color"), 1, 0, 0)
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4)
    glfw.swap_buffers(window)
