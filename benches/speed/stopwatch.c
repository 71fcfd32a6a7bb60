// Stands between an exported program and GLFW. It runs the clock at 60 frames a second, and in place of showing a
// frame reads it into memory. After WARM_UP frames it times FRAMES more, prints the milliseconds and ends the program.
#include <GLFW/glfw3.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static int frame;
static double start;
static void *pixels;

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

double glfwGetTime(void) {
    return frame / 60.0;
}

void glfwSwapBuffers(GLFWwindow *window) {
    static int width, height;
    if (!pixels) {
        glfwGetFramebufferSize(window, &width, &height);
        pixels = malloc(4 * width * height);
    }
    ((void (*)(GLenum, GLuint))glfwGetProcAddress("glBindFramebuffer"))(GL_READ_FRAMEBUFFER, 0);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    if (++frame == WARM_UP) start = milliseconds();
    if (frame < WARM_UP + FRAMES) return;
    printf("%f\n", milliseconds() - start);
    fflush(stdout);
    _exit(glGetError() != GL_NO_ERROR);
}
