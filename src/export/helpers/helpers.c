// The helpers of an exported C program. project/helpers.rs says how this file is read.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

// -- compileShader
static GLuint compileShader(GLenum type, const char *source) {
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    GLint compiled;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char message[4096];
        glGetShaderInfoLog(shader, sizeof(message), NULL, message);
        fprintf(stderr, "A shader does not compile:\n%s\n", message);
        exit(EXIT_FAILURE);
    }
    return shader;
}

// -- linkProgram
static void linkProgram(GLuint program) {
    glLinkProgram(program);
    GLint linked;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char message[4096];
        glGetProgramInfoLog(program, sizeof(message), NULL, message);
        fprintf(stderr, "The shaders do not link:\n%s\n", message);
        exit(EXIT_FAILURE);
    }
}

// -- storageBlockBinding
static void storageBlockBinding(GLuint program, const char *name, GLuint binding) {
    glShaderStorageBlockBinding(program, glGetProgramResourceIndex(program, GL_SHADER_STORAGE_BLOCK, name), binding);
}

// -- mostSamples
static GLint mostSamples(GLint wanted) {
    GLint most;
    glGetIntegerv(GL_MAX_SAMPLES, &most);
    return wanted < most ? wanted : most;
}

// -- loadBytes
typedef struct {
    void *data;
    long size;
} Bytes;

// A whole file from the current folder.
static Bytes loadBytes(const char *path) {
    FILE *file = fopen(path, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : 0;
    void *data = size > 0 ? malloc(size) : NULL;
    if (!data || fseek(file, 0, SEEK_SET) != 0 || fread(data, size, 1, file) != 1) {
        fprintf(stderr, "Cannot read %s. Run the program from the folder that holds it.\n", path);
        exit(EXIT_FAILURE);
    }
    fclose(file);
    return (Bytes){data, size};
}

// -- Vec4
typedef struct {
    float v[4];
} Vec4;

// -- vec4
static Vec4 vec4(float x, float y, float z, float w) {
    return (Vec4){{x, y, z, w}};
}

// -- mouseShare
// From 0 to 1. Until the mouse has been over the picture it is in the middle.
static Vec4 mouseShare(float x, float y, float width, float height) {
    return x == 0 && y == 0 ? vec4(0.5f, 0.5f, 0, 0) : vec4(x / width, y / height, 0, 0);
}

// -- followDrag
// Shadertoy's mouse: the third number is negative once it is let go, and the fourth after the press.
static Vec4 followDrag(Vec4 drag, float x, float y, int isDown) {
    if (!isDown)
        return vec4(drag.v[0], drag.v[1], -fabsf(drag.v[2]), -fabsf(drag.v[3]));
    return drag.v[2] > 0 ? vec4(x, y, drag.v[2], -fabsf(drag.v[3])) : vec4(x, y, x, y);
}

// -- dateNow
// In UTC: the year, the month from 0, the day from 1, and the seconds since midnight.
static Vec4 dateNow(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    time_t seconds = now.tv_sec;
    struct tm *day = gmtime(&seconds);
    return vec4(1900 + day->tm_year, day->tm_mon, day->tm_mday, seconds % 86400 + now.tv_nsec / 1e9f);
}

// -- radians
static float radians(float degrees) {
    return degrees * 3.14159265f / 180.0f;
}

// -- Mat4
// Column by column.
typedef struct {
    float m[16];
} Mat4;

// -- identity
static Mat4 identity(void) {
    return (Mat4){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
}

// -- multiply
static Mat4 multiply(Mat4 a, Mat4 b) {
    Mat4 product = {{0}};
    for (int column = 0; column < 4; column++)
        for (int row = 0; row < 4; row++)
            for (int i = 0; i < 4; i++)
                product.m[4 * column + row] += a.m[4 * i + row] * b.m[4 * column + i];
    return product;
}

// -- translate
static Mat4 translate(Mat4 m, float x, float y, float z) {
    return multiply(m, (Mat4){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1}});
}

// -- scale
static Mat4 scale(Mat4 m, float x, float y, float z) {
    return multiply(m, (Mat4){{x, 0, 0, 0, 0, y, 0, 0, 0, 0, z, 0, 0, 0, 0, 1}});
}

// -- rotateX
static Mat4 rotateX(Mat4 m, float angle) {
    float c = cosf(angle), s = sinf(angle);
    return multiply(m, (Mat4){{1, 0, 0, 0, 0, c, s, 0, 0, -s, c, 0, 0, 0, 0, 1}});
}

// -- rotateY
static Mat4 rotateY(Mat4 m, float angle) {
    float c = cosf(angle), s = sinf(angle);
    return multiply(m, (Mat4){{c, 0, -s, 0, 0, 1, 0, 0, s, 0, c, 0, 0, 0, 0, 1}});
}

// -- rotateZ
static Mat4 rotateZ(Mat4 m, float angle) {
    float c = cosf(angle), s = sinf(angle);
    return multiply(m, (Mat4){{c, s, 0, 0, -s, c, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}});
}

// -- dot
static float dot(const float *a, const float *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// -- cross
static void cross(const float *a, const float *b, float *result) {
    result[0] = a[1] * b[2] - a[2] * b[1];
    result[1] = a[2] * b[0] - a[0] * b[2];
    result[2] = a[0] * b[1] - a[1] * b[0];
}

// -- normalize
static void normalize(float *v) {
    float length = sqrtf(dot(v, v));
    for (int i = 0; i < 3; i++)
        v[i] /= length;
}

// -- lookAt
static Mat4 lookAt(const float *eye, const float *target, const float *up) {
    float x[3], y[3], z[3] = {eye[0] - target[0], eye[1] - target[1], eye[2] - target[2]};
    normalize(z);
    cross(up, z, x);
    normalize(x);
    cross(z, x, y);
    return (Mat4){{x[0], y[0], z[0], 0, x[1], y[1], z[1], 0, x[2], y[2], z[2], 0,
                   -dot(x, eye), -dot(y, eye), -dot(z, eye), 1}};
}

// -- perspective
static Mat4 perspective(float fov, float aspect, float zNear, float zFar) {
    float f = 1.0f / tanf(fov / 2.0f), depth = zNear - zFar;
    return (Mat4){{f / aspect, 0, 0, 0, 0, f, 0, 0, 0, 0, (zNear + zFar) / depth, -1,
                   0, 0, 2.0f * zNear * zFar / depth, 0}};
}

// -- orthographic
static Mat4 orthographic(float height, float aspect, float zNear, float zFar) {
    float f = 2.0f / height, depth = zNear - zFar;
    return (Mat4){{f / aspect, 0, 0, 0, 0, f, 0, 0, 0, 0, 2.0f / depth, 0, 0, 0, (zNear + zFar) / depth, 1}};
}

// -- normalMatrix
// The inverse transpose of the upper left 3 by 3, which keeps normals at right angles to their surface.
static Mat4 normalMatrix(Mat4 m) {
    Mat4 result = identity();
    for (int column = 0; column < 3; column++)
        cross(&m.m[4 * ((column + 1) % 3)], &m.m[4 * ((column + 2) % 3)], &result.m[4 * column]);
    float determinant = dot(m.m, result.m);
    for (int i = 0; i < 12; i++)
        result.m[i] /= determinant;
    return result;
}

// -- inverse
// Each entry is a cofactor, divided by the determinant.
static Mat4 inverse(Mat4 m) {
    Mat4 result;
    for (int at = 0; at < 16; at++) {
        int row = at / 4, column = at % 4;
        float rest[9], across[3];
        for (int i = 0; i < 9; i++)
            rest[i] = m.m[4 * ((column + 1 + i / 3) % 4) + (row + 1 + i % 3) % 4];
        cross(&rest[3], &rest[6], across);
        result.m[at] = ((row + column) % 2 ? -1 : 1) * dot(rest, across);
    }
    float determinant = m.m[0] * result.m[0] + m.m[4] * result.m[1] + m.m[8] * result.m[2] + m.m[12] * result.m[3];
    for (int at = 0; at < 16; at++)
        result.m[at] /= determinant;
    return result;
}

// -- upperLeft
typedef struct {
    float m[9];
} Mat3;

static Mat3 upperLeft(Mat4 m) {
    return (Mat3){{m.m[0], m.m[1], m.m[2], m.m[4], m.m[5], m.m[6], m.m[8], m.m[9], m.m[10]}};
}
