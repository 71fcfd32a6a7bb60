import pygame
from pygame.locals import *
from OpenGL.GL import *
from OpenGL.GL import shaders
import numpy, math

class App:
    def __init__(self):
        pygame.init()
        pygame.display.set_mode((600, 600), DOUBLEBUF | OPENGL)
        vertex = shaders.compileShader("""#version 330
        in vec2 position;
        void main() { gl_Position = vec4(position, 0, 1); }""", GL_VERTEX_SHADER)
        fragment = shaders.compileShader("""#version 330
        uniform vec3 colour; out vec4 c;
        void main() { c = vec4(colour, 1); }""", GL_FRAGMENT_SHADER)
        self.shader = shaders.compileProgram(vertex, fragment)
        points = [(0, 0)] + [(0.8 * math.cos(i * math.pi / 8), 0.8 * math.sin(i * math.pi / 8)) for i in range(17)]
        self.count = len(points)
        data = numpy.array(points, dtype="float32")
        glBindVertexArray(glGenVertexArrays(1))
        glBindBuffer(GL_ARRAY_BUFFER, glGenBuffers(1))
        glBufferData(GL_ARRAY_BUFFER, data, GL_STATIC_DRAW)
        location = glGetAttribLocation(self.shader, "position")
        glEnableVertexAttribArray(location)
        glVertexAttribPointer(location, 2, GL_FLOAT, False, 0, None)

    def run(self):
        while True:
            for event in pygame.event.get():
                if event.type == QUIT:
                    return
            glClear(GL_COLOR_BUFFER_BIT)
            glUseProgram(self.shader)
            glUniform3f(glGetUniformLocation(self.shader, "colour"), 1, 1, 0)
            glDrawArrays(GL_TRIANGLE_FAN, 0, self.count)
            pygame.display.flip()

App().run()
