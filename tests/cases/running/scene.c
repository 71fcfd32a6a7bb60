// Blue behind. Left: a card with a red and a green square from a framebuffer, greyed by an image. Right: two yellow squares.
#include <string.h>
#include "window.h"

static const char *shape_vertex = "#version 330 core\n"
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec3 color;\n"
    "uniform vec2 spacing;\n"
    "out vec3 v_color;\n"
    "void main() {\n"
    "    v_color = color;\n"
    "    gl_Position = vec4(position.xy + spacing * float(gl_InstanceID), position.z, 1.0);\n"
    "}\n";
static const char *shape_fragment = "#version 330 core\n"
    "in vec3 v_color;\n"
    "out vec4 result;\n"
    "void main() { result = vec4(v_color, 1.0); }\n";
static const char *card_vertex = "#version 330 core\n"
    "layout(location = 0) in vec2 corner;\n"
    "uniform float width;\n"
    "out vec2 uv;\n"
    "void main() {\n"
    "    uv = corner;\n"
    "    gl_Position = vec4(corner.x * width - 1.0, corner.y * 2.0 - 1.0, 0.0, 1.0);\n"
    "}\n";
static const char *card_fragment = "#version 330 core\n"
    "in vec2 uv;\n"
    "uniform sampler2D inner, image;\n"
    "layout(std140) uniform Look { vec4 tint; };\n"
    "out vec4 result;\n"
    "void main() { result = texture(inner, uv) * texture(image, uv) * tint; }\n";

static GLuint link_program(const char *vertex, const char *fragment) {
    GLuint program = glCreateProgram();
    for (int stage = 0; stage < 2; stage++) {
        GLuint shader = glCreateShader(stage ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, stage ? &fragment : &vertex, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    return program;
}

#define CORNER(x, y, z, r, g) x, y, z, r, g, 0
#define SQUARE(x, y, side, z, r, g) CORNER(x, y, z, r, g), CORNER(x + side, y, z, r, g), CORNER(x, y + side, z, r, g), \
    CORNER(x + side, y, z, r, g), CORNER(x + side, y + side, z, r, g), CORNER(x, y + side, z, r, g)

static void set_pointers(void) {
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 24, (void *)0);
    glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, 24, (void *)12);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
}

static void set_filters(void) {
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

int main(void) {
    open_window(200, 160);
    GLuint shapes = link_program(shape_vertex, shape_fragment), card = link_program(card_vertex, card_fragment);
    GLuint shape_array, card_array, pair, tile, corners, order, look, inner, image, framebuffer, depth;
    glGenVertexArrays(1, &shape_array);
    glGenVertexArrays(1, &card_array);
    glGenBuffers(1, &pair), glGenBuffers(1, &tile), glGenBuffers(1, &corners), glGenBuffers(1, &order), glGenBuffers(1, &look);

    float pair_data[] = {SQUARE(-0.8, -0.8, 1.0, -0.5, 1, 0), SQUARE(-0.2, -0.2, 1.0, 0.5, 0, 1)};
    float tile_data[] = {SQUARE(0.2, -0.8, 0.6, 0.0, 1, 1)};
    glBindBuffer(GL_ARRAY_BUFFER, pair);
    glBufferData(GL_ARRAY_BUFFER, sizeof pair_data, pair_data, GL_STATIC_DRAW);
    glBindBuffer(GL_ARRAY_BUFFER, tile);
    glBufferData(GL_ARRAY_BUFFER, sizeof tile_data, NULL, GL_DYNAMIC_DRAW);
    memcpy(glMapBufferRange(GL_ARRAY_BUFFER, 0, sizeof tile_data, GL_MAP_WRITE_BIT), tile_data, sizeof tile_data);
    glUnmapBuffer(GL_ARRAY_BUFFER);

    float corner_data[] = {0, 0, 1, 0, 1, 1, 0, 1};
    unsigned short order_data[] = {0, 1, 2, 0, 2, 3};
    glBindVertexArray(card_array);
    glBindBuffer(GL_ARRAY_BUFFER, corners);
    glBufferData(GL_ARRAY_BUFFER, sizeof corner_data, corner_data, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, order);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof order_data, order_data, GL_STATIC_DRAW);
    glBindVertexArray(0);

    glBindBufferBase(GL_UNIFORM_BUFFER, 2, look);
    glBufferData(GL_UNIFORM_BUFFER, 16, (float[]){1, 1, 1, 1}, GL_STATIC_DRAW);
    glUniformBlockBinding(card, glGetUniformBlockIndex(card, "Look"), 2);

    glGenTextures(1, &inner), glGenTextures(1, &image);
    unsigned char texels[1 << 12];
    memset(texels, 0, sizeof texels), memset(texels, 128, 3 * 3 * 3);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, image);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 3, 3, 0, GL_RGB, GL_UNSIGNED_BYTE, texels);
    set_filters();
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, inner);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 64, 64, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    set_filters();
    glGenFramebuffers(1, &framebuffer), glGenRenderbuffers(1, &depth);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, inner, 0);
    glBindRenderbuffer(GL_RENDERBUFFER, depth);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, 64, 64);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);

    glUseProgram(card);
    glUniform1f(glGetUniformLocation(card, "width"), 1.0f);
    glUniform1i(glGetUniformLocation(card, "image"), 1);
    glEnable(GL_DEPTH_TEST);
    for (int frame = 1;; frame++) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        glViewport(0, 0, 64, 64);
        glClearColor(1, 1, 1, 1);
        glClear(GL_DEPTH_BUFFER_BIT | GL_COLOR_BUFFER_BIT);
        glUseProgram(shapes);
        glBindVertexArray(shape_array);
        glBindBuffer(GL_ARRAY_BUFFER, pair), set_pointers();
        glDrawArrays(GL_TRIANGLES, 0, 12);

        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glViewport(0, 0, 200, 160);
        glClearColor(0, 0, 1, 1);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glBindBuffer(GL_ARRAY_BUFFER, tile), set_pointers();
        glUniform2f(glGetUniformLocation(shapes, "spacing"), 0.0f, 1.0f);
        glDrawArraysInstanced(GL_TRIANGLES, 0, 6, 2);
        glUseProgram(card);
        glBindVertexArray(card_array);
        glDrawElements(GL_TRIANGLES, 6, GL_UNSIGNED_SHORT, NULL);
        swap();
    }
}
