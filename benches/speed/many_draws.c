// A thousand small triangles a frame, each with a draw of its own. Prints a frame's time after those that warm up.
#include <stdio.h>
#include <stdlib.h>
#include "../../tests/cases/running/window.h"

int main(int count, char **words) {
    const int draws = atoi(words[1]), frames = atoi(words[2]), first = frames / 4;
    const char *sources[] = {
        "#version 330 core\nin vec2 corner; uniform vec2 place; void main() { gl_Position = vec4(corner + place, 0, 1); }",
        "#version 330 core\nout vec4 color; void main() { color = vec4(1); }",
    };
    open_window(512, 512);
    GLuint program = glCreateProgram(), array, buffer;
    for (int stage = 0; stage < 2; stage++) {
        GLuint shader = glCreateShader(stage ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &sources[stage], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, 24, (float[]){0, 0, 0.05f, 0, 0, 0.05f}, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    GLint place = glGetUniformLocation(program, "place");
    double start = 0;
    for (int frame = 0; frame < frames; frame++) {
        start = frame == first ? glfwGetTime() : start;
        glClear(GL_COLOR_BUFFER_BIT);
        for (int draw = 0; draw < draws; draw++) {
            glUniform2f(place, draw % 32 / 16.0f - 1, draw / 32 / 16.0f - 1);
            glDrawArrays(GL_TRIANGLES, 0, 3);
        }
        swap();
    }
    fprintf(stderr, "a frame takes %f\n", 1000 * (glfwGetTime() - start) / (frames - first));
}
