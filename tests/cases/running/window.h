// An OpenGL 3.3 core window: by GLFW, or on Windows by the system's own calls.
#define GL_GLEXT_PROTOTYPES
#ifndef _WIN32
#define GLFW_INCLUDE_GLEXT
#include <GLFW/glfw3.h>

static void open_window(int width, int height) {
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwMakeContextCurrent(glfwCreateWindow(width, height, "test", NULL, NULL));
}

static void swap(void) {
    glfwSwapBuffers(glfwGetCurrentContext());
    glfwPollEvents();
}
#else
#include <windows.h>
#include <GL/gl.h>
#include <GL/glext.h>

// Each of these jumps to the address that the driver gives for its name.
#define FUNCTIONS(X) X(glActiveTexture) X(glAttachShader) X(glBindBuffer) X(glBindBufferBase) X(glBindFramebuffer) \
    X(glBindRenderbuffer) X(glBindVertexArray) X(glBufferData) X(glCompileShader) X(glCreateProgram) X(glCreateShader) \
    X(glDrawArraysInstanced) X(glEnableVertexAttribArray) X(glFramebufferRenderbuffer) X(glFramebufferTexture2D) \
    X(glGenBuffers) X(glGenFramebuffers) X(glGenRenderbuffers) X(glGenVertexArrays) X(glGetUniformBlockIndex) \
    X(glGetUniformLocation) X(glLinkProgram) X(glMapBufferRange) X(glRenderbufferStorage) X(glShaderSource) \
    X(glUniform1f) X(glUniform1i) X(glUniform2f) X(glUniformBlockBinding) X(glUnmapBuffer) X(glUseProgram) \
    X(glDeleteBuffers) X(glVertexAttribDivisor) X(glVertexAttribPointer)
#define DECLARE(name) PROC name##_address;
#define JUMP(name) asm(#name ": jmp *" #name "_address(%rip)");
#define LOAD(name) name##_address = wglGetProcAddress(#name);
FUNCTIONS(DECLARE)
void jumps(void) { FUNCTIONS(JUMP) }

static void open_window(int width, int height) {
    HDC surface = GetDC(CreateWindowA("STATIC", "", WS_POPUP | WS_VISIBLE, 0, 0, width, height, 0, 0, 0, 0));
    PIXELFORMATDESCRIPTOR format = {sizeof format, 1, PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER,
                                    .cColorBits = 32, .cDepthBits = 24};
    SetPixelFormat(surface, ChoosePixelFormat(surface, &format), &format);
    wglMakeCurrent(surface, wglCreateContext(surface));
    HGLRC (*create)(HDC, HGLRC, const int *) = (void *)wglGetProcAddress("wglCreateContextAttribsARB");
    wglMakeCurrent(surface, create(surface, 0, (int[]){0x2091, 3, 0x2092, 3, 0x9126, 1, 0}));
    FUNCTIONS(LOAD)
}

static void swap(void) {
    SwapBuffers(wglGetCurrentDC());
}
#endif
