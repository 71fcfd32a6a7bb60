#include <GL/glew.h>
#include <GLFW/glfw3.h>
#include "stb_image.h"
#include <glm/glm.hpp>
static const char* VS = R"(#version 330 core
layout(location = 0) in vec3 pos; layout(location = 1) in vec2 uv; out vec2 t;
uniform mat4 model, view, projection;
void main() { gl_Position = projection * view * model * vec4(pos, 1); t = uv; gl_PointSize = 9.0; })";
static const char* FS = R"(#version 330 core
in vec2 t; out vec4 c; uniform sampler2D tex;
void main() { c = texture(tex, t); })";
struct Vertex { glm::vec3 pos; glm::vec2 uv; };
GLuint vao, vbo, prog;
void onResize(GLFWwindow* w, int a, int b) { glViewport(0, 0, a, b); }
GLuint compile(GLenum type, const char* src) {
  GLuint id = glCreateShader(type);
  glShaderSource(id, 1, &src, nullptr);
  glCompileShader(id);
  int ok; glGetShaderiv(id, GL_COMPILE_STATUS, &ok);
  if (ok == GL_FALSE) { glDeleteShader(id); return 0; }
  return id;
}
void upload(const std::vector<Vertex>& data) {
  glGenVertexArrays(1, &vao); glBindVertexArray(vao);
  glGenBuffers(1, &vbo); glBindBuffer(GL_ARRAY_BUFFER, vbo);
  glBufferData(GL_ARRAY_BUFFER, data.size() * sizeof(Vertex), data.data(), GL_STATIC_DRAW);
  glEnableVertexAttribArray(0); glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof(Vertex), nullptr);
  glEnableVertexAttribArray(1); glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, sizeof(Vertex), (void*)offsetof(Vertex, uv));
}
void render() {
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glClearColor(0.1f, 0.2f, 0.9f, 1.0f);
  glUseProgram(prog);
  glm::mat4 model = glm::rotate(glm::mat4(1.0f), (float)glfwGetTime(), glm::vec3(0, 1, 0));
  glm::mat4 view = glm::translate(glm::mat4(1.0f), glm::vec3(0, 0, -3));
  glm::mat4 projection = glm::perspective(glm::radians(45.0f), 800.0f / 600.0f, 0.1f, 100.0f);
  glUniformMatrix4fv(glGetUniformLocation(prog, "model"), 1, GL_FALSE, glm::value_ptr(model));
  glUniformMatrix4fv(glGetUniformLocation(prog, "view"), 1, GL_FALSE, glm::value_ptr(view));
  glUniformMatrix4fv(glGetUniformLocation(prog, "projection"), 1, GL_FALSE, glm::value_ptr(projection));
  glDrawArrays(GL_TRIANGLES, 0, 3);
}
int main(int argc, char** argv) {
  if (!glfwInit()) return 1;
  GLFWwindow* win = glfwCreateWindow(800, 600, "t", 0, 0);
  glfwMakeContextCurrent(win);
  glfwSetFramebufferSizeCallback(win, onResize);
  if (glewInit() != GLEW_OK) return 1;
  prog = glCreateProgram();
  glAttachShader(prog, compile(GL_VERTEX_SHADER, VS)); glAttachShader(prog, compile(GL_FRAGMENT_SHADER, FS));
  glLinkProgram(prog);
  upload({{{-1, -1, 0}, {0, 0}}, {{1, -1, 0}, {1, 0}}, {{0, 1, 0}, {0.5, 1}}});
  GLuint tex; glGenTextures(1, &tex); glBindTexture(GL_TEXTURE_2D, tex);
  int w, h, n; unsigned char* pixels = stbi_load("rgb.png", &w, &h, &n, 0);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, w, h, 0, GL_RGB, GL_UNSIGNED_BYTE, pixels);
  glGenerateMipmap(GL_TEXTURE_2D);
  stbi_image_free(pixels);
  glEnable(GL_DEPTH_TEST);
  do {
    render();
    glfwSwapBuffers(win); glfwPollEvents();
  } while (!glfwWindowShouldClose(win));
  glfwTerminate();
}
