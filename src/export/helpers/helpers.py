"""The helpers of an exported script. project/helpers.rs says how this file is read."""

import ctypes
from datetime import datetime, timezone
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from OpenGL.GL import (
    GL_COMPILE_STATUS, GL_LINK_STATUS, GL_MAX_SAMPLES, GL_SHADER_STORAGE_BLOCK, glCompileShader, glCreateShader,
    glGetIntegerv, glGetProgramInfoLog, glGetProgramiv, glGetProgramResourceIndex, glGetShaderInfoLog,
    glGetShaderiv, glLinkProgram, glShaderSource, glShaderStorageBlockBinding,
)


# -- compile_shader
def compile_shader(kind: int, source: str) -> int:
    shader: int = glCreateShader(kind)
    glShaderSource(shader, source.encode())
    glCompileShader(shader)
    if not glGetShaderiv(shader, GL_COMPILE_STATUS):
        raise SystemExit(glGetShaderInfoLog(shader).decode())
    return shader


# -- link_program
def link_program(program: int) -> None:
    glLinkProgram(program)
    if not glGetProgramiv(program, GL_LINK_STATUS):
        raise SystemExit(glGetProgramInfoLog(program).decode())


# -- c_strings
def c_strings(texts: list[str]) -> object:
    """A list of strings as C has it."""
    strings = (ctypes.c_char_p * len(texts))(*[text.encode() for text in texts])
    return ctypes.cast(strings, ctypes.POINTER(ctypes.POINTER(ctypes.c_char)))


# -- storage_block_binding
def storage_block_binding(program: int, name: str, binding: int) -> None:
    index = glGetProgramResourceIndex(program, GL_SHADER_STORAGE_BLOCK, name.encode())
    glShaderStorageBlockBinding(program, index, binding)


# -- most_samples
def most_samples(wanted: int) -> int:
    return min(wanted, int(glGetIntegerv(GL_MAX_SAMPLES)))


# -- load_bytes
def load_bytes(name: str) -> bytes:
    """A whole file from beside this script."""
    return Path(__file__).with_name(name).read_bytes()


# -- vec4
def vec4(x: float, y: float, z: float, w: float) -> list[float]:
    return [x, y, z, w]


# -- mouse_share
def mouse_share(x: float, y: float, width: float, height: float) -> list[float]:
    """From 0 to 1. Until the mouse has been over the picture it is in the middle."""
    return [0.5, 0.5] if x == 0 and y == 0 else [x / width, y / height]


# -- follow_drag
def follow_drag(drag: list[float], x: float, y: float, is_down: bool) -> list[float]:
    """Shadertoy's mouse: the third number is negative once it is let go, and the fourth after the press."""
    if not is_down:
        return [drag[0], drag[1], -abs(drag[2]), -abs(drag[3])]
    return [x, y, drag[2], -abs(drag[3])] if drag[2] > 0 else [x, y, x, y]


# -- date_now
def date_now() -> list[float]:
    """In UTC: the year, the month from 0, the day from 1, and the seconds since midnight."""
    now = datetime.now(timezone.utc)
    return [now.year, now.month - 1, now.day, now.timestamp() % 86400]


# -- radians
def radians(degrees: float) -> float:
    return degrees * np.pi / 180


# -- Matrix
Matrix = NDArray[np.float64]


# -- columns
def columns(m: Matrix) -> NDArray[np.float32]:
    """OpenGL takes a matrix column by column."""
    return m.flatten("F").astype(np.float32)


# -- identity
def identity() -> Matrix:
    return np.identity(4)


# -- multiply
def multiply(a: Matrix, b: Matrix) -> Matrix:
    return a @ b


# -- translate
def translate(m: Matrix, x: float, y: float, z: float) -> Matrix:
    return multiply(m, np.array([[1, 0, 0, x], [0, 1, 0, y], [0, 0, 1, z], [0, 0, 0, 1]]))


# -- scale
def scale(m: Matrix, x: float, y: float, z: float) -> Matrix:
    return multiply(m, np.diag([x, y, z, 1]))


# -- rotate_x
def rotate_x(m: Matrix, angle: float) -> Matrix:
    c, s = np.cos(angle), np.sin(angle)
    return multiply(m, np.array([[1, 0, 0, 0], [0, c, -s, 0], [0, s, c, 0], [0, 0, 0, 1]]))


# -- rotate_y
def rotate_y(m: Matrix, angle: float) -> Matrix:
    c, s = np.cos(angle), np.sin(angle)
    return multiply(m, np.array([[c, 0, s, 0], [0, 1, 0, 0], [-s, 0, c, 0], [0, 0, 0, 1]]))


# -- rotate_z
def rotate_z(m: Matrix, angle: float) -> Matrix:
    c, s = np.cos(angle), np.sin(angle)
    return multiply(m, np.array([[c, -s, 0, 0], [s, c, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]))


# -- look_at
def look_at(eye: list[float], target: list[float], up: list[float]) -> Matrix:
    z = np.subtract(eye, target)
    x = np.cross(up, z)
    m = identity()
    m[:3, :3] = [axis / np.linalg.norm(axis) for axis in (x, np.cross(z, x), z)]
    m[:3, 3] = -m[:3, :3] @ np.array(eye)
    return m


# -- perspective
def perspective(fov: float, aspect: float, near: float, far: float) -> Matrix:
    f = 1 / np.tan(fov / 2)
    a, b = np.divide([near + far, 2 * near * far], near - far)
    return np.array([[f / aspect, 0, 0, 0], [0, f, 0, 0], [0, 0, a, b], [0, 0, -1, 0]])


# -- orthographic
def orthographic(height: float, aspect: float, near: float, far: float) -> Matrix:
    x, y, a, b = np.divide([2, 2, 2, near + far], [height * aspect, height, near - far, near - far])
    return np.array([[x, 0, 0, 0], [0, y, 0, 0], [0, 0, a, b], [0, 0, 0, 1]])


# -- normal_matrix
def normal_matrix(m: Matrix) -> Matrix:
    """The inverse transpose of the upper left 3 by 3, which keeps normals at right angles to their surface."""
    x, y, z = m[:3, :3].T
    result = identity()
    result[:3, :3] = np.transpose([np.cross(y, z), np.cross(z, x), np.cross(x, y)]) / np.linalg.det(m[:3, :3])
    return result


# -- inverse
def inverse(m: Matrix) -> Matrix:
    return np.linalg.inv(m) if np.linalg.det(m) else np.full((4, 4), np.nan)


# -- upper_left
def upper_left(m: Matrix) -> Matrix:
    return m[:3, :3]
