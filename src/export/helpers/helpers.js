// The helpers of an exported page. project/helpers.rs says how this file is read.
const gl = /** @type {WebGL2RenderingContext} */ (document.createElement("canvas").getContext("webgl2"));

// -- compileShader
/**
 * @param {number} type
 * @param {string} source
 * @returns {WebGLShader}
 */
function compileShader(type, source) {
  const shader = /** @type {WebGLShader} */ (gl.createShader(type));
  gl.shaderSource(shader, source);
  gl.compileShader(shader);
  if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(`${gl.getShaderInfoLog(shader)}`);
  return shader;
}

// -- linkProgram
/** @param {WebGLProgram} program */
function linkProgram(program) {
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(`${gl.getProgramInfoLog(program)}`);
}

// -- requireExtension
/** @param {string} name */
function requireExtension(name) {
  const extension = gl.getExtension(name);
  if (!extension) throw new Error(`This browser's WebGL lacks ${name}.`);
  return extension;
}

// -- setWireframe
/** @param {boolean} on */
function setWireframe(on) {
  const modes = requireExtension("WEBGL_polygon_mode");
  modes.polygonModeWEBGL(gl.FRONT_AND_BACK, on ? modes.LINE_WEBGL : modes.FILL_WEBGL);
}

// -- mostSamples
/** @param {number} wanted */
function mostSamples(wanted) {
  return Math.min(wanted, gl.getParameter(gl.MAX_SAMPLES));
}

// -- readUndecoded
const undecoded = { texture: gl.createTexture(), framebuffer: gl.createFramebuffer() };

/**
 * A blit would decode sRGB. This puts a plain copy of the bytes in place of the framebuffer that is read.
 * @type {(width: number, height: number) => void}
 */
function readUndecoded(width, height) {
  const bytes = new Uint8Array(4 * width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
  gl.bindTexture(gl.TEXTURE_2D, undecoded.texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, undecoded.framebuffer);
  gl.framebufferTexture2D(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, undecoded.texture, 0);
}

// -- pack
/**
 * Stores numbers as these types, taking them in turn again and again, with no padding.
 * @param {(new (numbers: number[]) => ArrayBufferView)[]} types
 * @param {number[]} numbers
 */
function pack(types, numbers) {
  const stored = numbers.map((number, index) => new types[index % types.length]([number]));
  return new Uint8Array(stored.flatMap((one) => [...new Uint8Array(one.buffer)]));
}

// -- loadBytes
/**
 * Data that is stored at the end of this page, in base64.
 * @param {string} id
 */
function loadBytes(id) {
  const text = atob(`${document.getElementById(id)?.textContent}`);
  return new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
}

// -- loadImage
/**
 * An image that is stored at the end of this page.
 * @param {string} id
 */
async function loadImage(id) {
  const image = /** @type {HTMLImageElement} */ (document.getElementById(id));
  await image.decode();
  return image;
}

// -- vec4
/** @type {(x: number, y: number, z: number, w: number) => number[]} */
function vec4(x, y, z, w) {
  return [x, y, z, w];
}

// -- mouseShare
/**
 * From 0 to 1. Until the mouse has been over the picture it is in the middle.
 * @type {(x: number, y: number, width: number, height: number) => number[]}
 */
function mouseShare(x, y, width, height) {
  return x === 0 && y === 0 ? [0.5, 0.5] : [x / width, y / height];
}

// -- followDrag
/**
 * Shadertoy's mouse: the third number is negative once it is let go, and the fourth after the press.
 * @type {(drag: number[], x: number, y: number, isDown: boolean) => number[]}
 */
function followDrag(drag, x, y, isDown) {
  if (!isDown) return [drag[0], drag[1], -Math.abs(drag[2]), -Math.abs(drag[3])];
  return drag[2] > 0 ? [x, y, drag[2], -Math.abs(drag[3])] : [x, y, x, y];
}

// -- dateNow
/** In UTC: the year, the month from 0, the day from 1, and the seconds since midnight. */
function dateNow() {
  const now = new Date();
  return [now.getUTCFullYear(), now.getUTCMonth(), now.getUTCDate(), (now.getTime() / 1000) % 86400];
}

// -- radians
/** @param {number} degrees */
function radians(degrees) {
  return (degrees * Math.PI) / 180;
}

// -- identity
function identity() {
  return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
}

// -- multiply
/**
 * A matrix is 16 numbers, column by column.
 * @param {number[]} a
 * @param {number[]} b
 */
function multiply(a, b) {
  return a.map((_, index) => {
    const row = index % 4;
    const column = index - row;
    return a[row] * b[column] + a[row + 4] * b[column + 1] + a[row + 8] * b[column + 2] + a[row + 12] * b[column + 3];
  });
}

// -- translate
/** @type {(m: number[], x: number, y: number, z: number) => number[]} */
function translate(m, x, y, z) {
  return multiply(m, [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1]);
}

// -- scale
/** @type {(m: number[], x: number, y: number, z: number) => number[]} */
function scale(m, x, y, z) {
  return multiply(m, [x, 0, 0, 0, 0, y, 0, 0, 0, 0, z, 0, 0, 0, 0, 1]);
}

// -- rotateX
/** @type {(m: number[], angle: number) => number[]} */
function rotateX(m, angle) {
  const [c, s] = [Math.cos(angle), Math.sin(angle)];
  return multiply(m, [1, 0, 0, 0, 0, c, s, 0, 0, -s, c, 0, 0, 0, 0, 1]);
}

// -- rotateY
/** @type {(m: number[], angle: number) => number[]} */
function rotateY(m, angle) {
  const [c, s] = [Math.cos(angle), Math.sin(angle)];
  return multiply(m, [c, 0, -s, 0, 0, 1, 0, 0, s, 0, c, 0, 0, 0, 0, 1]);
}

// -- rotateZ
/** @type {(m: number[], angle: number) => number[]} */
function rotateZ(m, angle) {
  const [c, s] = [Math.cos(angle), Math.sin(angle)];
  return multiply(m, [c, s, 0, 0, -s, c, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
}

// -- dot
/** @type {(a: number[], b: number[]) => number} */
function dot(a, b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// -- cross
/** @type {(a: number[], b: number[]) => number[]} */
function cross(a, b) {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

// -- normalize
/** @param {number[]} v */
function normalize(v) {
  return v.map((part) => part / Math.hypot(...v));
}

// -- lookAt
/** @type {(eye: number[], target: number[], up: number[]) => number[]} */
function lookAt(eye, target, up) {
  const z = normalize(eye.map((part, axis) => part - target[axis]));
  const x = normalize(cross(up, z));
  const y = cross(z, x);
  return [x[0], y[0], z[0], 0, x[1], y[1], z[1], 0, x[2], y[2], z[2], 0, -dot(x, eye), -dot(y, eye), -dot(z, eye), 1];
}

// -- perspective
/** @type {(fov: number, aspect: number, near: number, far: number) => number[]} */
function perspective(fov, aspect, near, far) {
  const f = 1 / Math.tan(fov / 2);
  const depth = near - far;
  return [f / aspect, 0, 0, 0, 0, f, 0, 0, 0, 0, (near + far) / depth, -1, 0, 0, (2 * near * far) / depth, 0];
}

// -- orthographic
/** @type {(height: number, aspect: number, near: number, far: number) => number[]} */
function orthographic(height, aspect, near, far) {
  const [f, depth] = [2 / height, near - far];
  return [f / aspect, 0, 0, 0, 0, f, 0, 0, 0, 0, 2 / depth, 0, 0, 0, (near + far) / depth, 1];
}

// -- normalMatrix
/**
 * The inverse transpose of the upper left 3 by 3, which keeps normals at right angles to their surface.
 * @param {number[]} m
 */
function normalMatrix(m) {
  const [x, y, z] = [m.slice(0, 3), m.slice(4, 7), m.slice(8, 11)];
  const determinant = dot(x, cross(y, z));
  const parts = [...cross(y, z), 0, ...cross(z, x), 0, ...cross(x, y), 0];
  return [...parts.map((part) => part / determinant), 0, 0, 0, 1];
}

// -- inverse
/**
 * Each entry is a cofactor, divided by the determinant.
 * @param {number[]} m
 */
function inverse(m) {
  const cofactors = m.map((_, index) => {
    const [row, column] = [index >> 2, index % 4];
    const [a, b, c] = [1, 2, 3].map((j) => [1, 2, 3].map((i) => m[4 * ((column + j) % 4) + ((row + i) % 4)]));
    return (-1) ** (row + column) * dot(a, cross(b, c));
  });
  const determinant = m[0] * cofactors[0] + m[4] * cofactors[1] + m[8] * cofactors[2] + m[12] * cofactors[3];
  return cofactors.map((cofactor) => cofactor / determinant);
}

// -- upperLeft
/** @param {number[]} m */
function upperLeft(m) {
  return [m[0], m[1], m[2], m[4], m[5], m[6], m[8], m[9], m[10]];
}
