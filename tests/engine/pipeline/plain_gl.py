"""Runs each piece of plain OpenGL that comes as JSON on standard input, and writes the picture that it leaves."""

import ctypes, json, os, sys

os.environ.update(PYOPENGL_PLATFORM="egl", EGL_PLATFORM="surfaceless")
import numpy as np
from OpenGL import EGL
from OpenGL.GL import *

SHADERS, CASES = json.load(sys.stdin)
FB = GL_FRAMEBUFFER


def new_context():
    display = EGL.eglGetDisplay(EGL.EGL_DEFAULT_DISPLAY)
    EGL.eglInitialize(display, None, None)
    EGL.eglBindAPI(EGL.EGL_OPENGL_API)
    wanted = [EGL.EGL_CONTEXT_MAJOR_VERSION, 4, EGL.EGL_CONTEXT_MINOR_VERSION, 3, EGL.EGL_NONE]
    context = EGL.eglCreateContext(display, EGL.EGLConfig(), EGL.EGL_NO_CONTEXT, (EGL.EGLint * 5)(*wanted))
    EGL.eglMakeCurrent(display, EGL.EGL_NO_SURFACE, EGL.EGL_NO_SURFACE, context)
    glBindVertexArray(glGenVertexArrays(1))
    glEnable(GL_PROGRAM_POINT_SIZE)
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS)
    glDisable(GL_DITHER)
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1)


def use(recorded=(), mode=GL_INTERLEAVED_ATTRIBS, **stages):
    program = glCreateProgram()
    for stage, name in stages.items():
        shader = glCreateShader(globals()[f"GL_{stage.upper()}_SHADER"])
        glShaderSource(shader, SHADERS[name])
        glCompileShader(shader)
        glAttachShader(program, shader)
    names = (ctypes.c_char_p * len(recorded))(*[name.encode() for name in recorded])
    glTransformFeedbackVaryings(program, len(recorded), ctypes.cast(names, ctypes.POINTER(ctypes.POINTER(ctypes.c_char))), mode)
    glLinkProgram(program)
    glUseProgram(program)
    return program


def quad(fragment, vertex="quad", geometry=None, **uniforms):
    program = use(vertex=vertex, fragment=fragment, **({"geometry": geometry} if geometry else {}))
    for name, value in uniforms.items():
        at = glGetUniformLocation(program, name)
        if isinstance(value, int):
            glUniform1i(at, value)
        elif len(value) == 4 and name == "matrix":
            glUniformMatrix4fv(at, 1, True, np.array(value, "f4"))
        else:
            globals()[f"glUniform{len(value)}f"](at, *value)
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4)


def points(buffer, count, stride=0):
    use(vertex="points", fragment="uv")
    glBindBuffer(GL_ARRAY_BUFFER, buffer)
    glVertexAttribPointer(0, 2, GL_FLOAT, False, stride, None)
    glEnableVertexAttribArray(0)
    glDrawArrays(GL_POINTS, 0, count)


def buffer(numbers, dtype="f4", target=GL_ARRAY_BUFFER):
    name = glGenBuffers(1)
    glBindBuffer(target, name)
    glBufferData(target, np.array(numbers, dtype), GL_STATIC_DRAW)
    return name


def texture(internal, size=(32, 32), unit=0, kind=GL_TEXTURE_2D, levels=1, filter=GL_LINEAR, wrap=GL_CLAMP_TO_EDGE):
    name = glGenTextures(1)
    glActiveTexture(GL_TEXTURE0 + unit)
    glBindTexture(kind, name)
    (glTexStorage2D if len(size) == 2 else glTexStorage3D)(kind, levels, internal, *size)
    for parameter in GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER:
        glTexParameteri(kind, parameter, filter)
    for parameter in GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R:
        glTexParameteri(kind, parameter, wrap)
    return name


def framebuffer(*colors, depth=None, size=(32, 32)):
    """Bound, and cleared to black and to depth 1."""
    name = glGenFramebuffers(1)
    glBindFramebuffer(FB, name)
    for nth, color in enumerate(colors):
        glFramebufferTexture(FB, GL_COLOR_ATTACHMENT0 + nth, color, 0)
    if depth is not False:
        glFramebufferTexture(FB, GL_DEPTH_STENCIL_ATTACHMENT, depth or texture(GL_DEPTH24_STENCIL8, size, unit=9), 0)
    glDrawBuffers([GL_COLOR_ATTACHMENT0 + nth for nth in range(len(colors))] or [GL_NONE])
    glViewport(0, 0, *size)
    glClearColor(0, 0, 0, 1)
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT)
    return name


def to_picture():
    glBindFramebuffer(FB, picture)
    glViewport(0, 0, 32, 32)


for calls in CASES:
    new_context()
    picture = framebuffer(texture(GL_RGBA8, unit=9))
    exec("if True:\n" + calls)
    glBindFramebuffer(FB, picture)
    sys.stdout.buffer.write(bytes(glReadPixels(0, 0, 32, 32, GL_RGBA, GL_UNSIGNED_BYTE)))
