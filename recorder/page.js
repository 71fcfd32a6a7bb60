// Goes first into a page that `vertexlab run` serves, and reports its WebGL calls as the OpenGL calls that they stand
// for. `src/calls/message.rs` says what the messages hold.
"use strict";
(() => {
  /** @typedef {WebGL2RenderingContext} Context */
  /** @typedef {number | number[] | string | {bytes: Uint8Array, type: number} | {texels: Uint8Array}} Argument */
  /** @typedef {[string, ...Argument[]]} Call */

  const [CALL, STACK, CONTEXT, LINKED, , FRAME, REST, FAILURE, MISSING] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
  const MOST_BYTES = 256 << 20;
  const FIRST_FRAMES = 3;
  /** Asking for an error waits for the graphics card. After so many calls, that is done once a frame until there is one. */
  const CHECKED_CALLS = 4000;
  /** A page is at rest after so long without a call. One that has drawn nothing may be waiting for a timer. */
  const [REST_MILLISECONDS, FIRST_DRAW_MILLISECONDS] = [400, 3000];
  const [fetch, setTimeout, queueMicrotask] = [window.fetch, window.setTimeout, window.queueMicrotask];
  const getContext = HTMLCanvasElement.prototype.getContext;
  let wanted = Number(document.currentScript?.dataset.frame);
  let [frames, calls, loading, hasSeenError, hasStarted] = [0, 0, 1, false, false];

  // Writing messages, as postcard

  let [bytes, used] = [new Uint8Array(1 << 16), 0];
  let view = new DataView(bytes.buffer);
  let sending = Promise.resolve();
  const encoder = new TextEncoder();

  /**
   * Gives where so many more bytes start.
   * @param {number} length
   */
  function reserve(length) {
    if (used + length > bytes.length) {
      const larger = new Uint8Array(2 * used + length);
      larger.set(bytes.subarray(0, used));
      [bytes, view] = [larger, new DataView(larger.buffer)];
    }
    return (used += length) - length;
  }

  /**
   * Any unsigned numbers, flags, variants or lengths.
   * @param {(number | boolean)[]} numbers
   */
  function count(...numbers) {
    for (let number of numbers.map(Number)) {
      do {
        const at = reserve(1);
        bytes[at] = (number % 128) + (number >= 128 ? 128 : 0);
      } while ((number = Math.floor(number / 128)) > 0);
    }
  }

  /** @param {number} number */
  function float(number) {
    const at = reserve(8);
    view.setFloat64(at, number, true);
  }

  /** @param {Uint8Array | string} content */
  function block(content) {
    const data = typeof content == "string" ? encoder.encode(content) : content;
    count(data.length);
    const at = reserve(data.length);
    bytes.set(data, at);
  }

  /** @param {number} kind @param {() => void} write */
  function message(kind, write) {
    if (!used) queueMicrotask(endTask);
    const start = reserve(4);
    count(kind);
    write();
    view.setUint32(start, used - start - 4, true);
  }

  /** @param {Argument} value */
  function argument(value) {
    if (typeof value == "number") count(0), float(value);
    else if (typeof value == "string") count(2), block(value);
    else if (Array.isArray(value)) count(1, value.length), value.forEach(float);
    else if ("texels" in value) count(5), block(value.texels);
    else if (value.bytes.length > MOST_BYTES) count(4, value.bytes.length);
    else count(3), block(value.bytes), count(value.type);
  }

  /** @type {Map<string, number>} */
  const stacks = new Map();

  /**
   * Stacks are numbered from 1, as they are sent.
   * @param {string} text
   */
  function stackNumber(text) {
    if (!stacks.has(text)) {
      const places = [...text.matchAll(/(https?:\/\/[^\s?#]+)\S*?:(\d+):\d+/g)];
      stacks.set(text, stacks.size + 1);
      message(STACK, () => {
        count(places.length);
        places.forEach(([, file, line]) => (count(0), block(file), count(Number(line))));
      });
    }
    return stacks.get(text) ?? 0;
  }

  // From WebGL's arguments to OpenGL's

  /** @type {WeakMap<object, number>} */
  const names = new WeakMap();
  /**
   * The location that each uniform is given, by its program and its name.
   * @type {WeakMap<object, Map<string, number>>}
   */
  const locations = new WeakMap();
  let lastName = 0;
  /** @type {Record<string, number>} */
  const TYPES = {
    Int8Array: 0x1400, Int16Array: 0x1402, Uint16Array: 0x1403, Int32Array: 0x1404, Uint32Array: 0x1405,
    Float32Array: 0x1406, Float64Array: 0x140a,
  };

  /** @param {any} value @returns {Argument} */
  function plain(value) {
    if (typeof value != "object" || value === null) return Number(value) || 0;
    return names.get(value) ?? (value.length === undefined ? 0 : Array.from(value, Number));
  }

  /**
   * An array's bytes, or so many of its elements from one on.
   * @param {any} source @returns {Argument}
   */
  function data(source, first = 0, length = 0) {
    if (source?.byteLength === undefined) return Number(source) || 0;
    const [size, start] = [source.BYTES_PER_ELEMENT ?? 1, source.byteOffset ?? 0];
    const all = new Uint8Array(source.buffer ?? source, start, source.byteLength);
    return { bytes: all.subarray(first * size, length ? (first + length) * size : undefined), type: TYPES[source.constructor.name] ?? 0 };
  }

  /**
   * `size` and `data`. A plain array has no bytes.
   * @param {Argument} given @returns {Argument[]}
   */
  const sized = (given) => (typeof given == "object" && "bytes" in given ? [given.bytes.length, given] : [given, 0]);

  /** @type {Context | undefined} */
  let decoder;

  /**
   * An image's width, height and RGBA bytes, as `gl` would unpack them.
   * @param {Context} gl @param {any} image
   */
  function decoded(gl, image) {
    const own = (decoder ??= /** @type {Context} */ (getContext.call(document.createElement("canvas"), "webgl2")));
    const width = image.naturalWidth ?? image.videoWidth ?? image.displayWidth ?? image.width;
    const height = image.naturalHeight ?? image.videoHeight ?? image.displayHeight ?? image.height;
    const [texture, framebuffer, texels] = [own.createTexture(), own.createFramebuffer(), new Uint8Array(4 * width * height)];
    for (const name of [gl.UNPACK_FLIP_Y_WEBGL, gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, gl.UNPACK_COLORSPACE_CONVERSION_WEBGL]) {
      own.pixelStorei(name, gl.getParameter(name));
    }
    own.bindTexture(gl.TEXTURE_2D, texture);
    own.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
    own.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    own.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    own.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, texels);
    own.deleteFramebuffer(framebuffer);
    own.deleteTexture(texture);
    return { width, height, texels };
  }

  /** @param {Context} gl @param {string} name @param {any[]} given @returns {Argument[]} */
  function upload(gl, name, given) {
    const at = given.findIndex((value) => typeof value == "object" && value !== null);
    const [before, source] = [(at < 0 ? given : given.slice(0, at)).map(plain), given[at]];
    if (at < 0) return before;
    if (source.byteLength !== undefined) {
      const bytes = data(source, ...given.slice(at + 1));
      return [...before, ...(name.startsWith("compressed") ? sized(bytes) : [bytes])];
    }
    const { width, height, texels } = decoded(gl, source);
    // The short forms take their size from the image.
    if (name == "texImage2D" && at == 5) before.splice(3, 0, width, height, 0);
    if (name == "texSubImage2D" && at == 6) before.splice(4, 0, width, height);
    return [...before, { texels }];
  }

  /**
   * `null` for a query.
   * @param {Context} gl @param {string} name @param {any[]} given @param {any} result @returns {Call | null}
   */
  function translated(gl, name, given, result) {
    const [a, b, c, d, e] = given;
    const own = "gl" + name[0].toUpperCase() + name.slice(1);
    const [, verb, kind] = name.match(/^(create|delete)(Buffer|Texture|Framebuffer|Renderbuffer|VertexArray|Sampler|Query|TransformFeedback)$/) ?? [];
    const [, matrix, columns, rows] = name.match(/^uniform(Matrix)?(\d)(?:x(\d))?(?:f|i|ui)v$/) ?? [];
    const location = () => (a ? plain(a) : -1);
    if (verb) return [`gl${verb == "create" ? "Gen" : "Delete"}${kind.replace(/y$/, kind == "Query" ? "ie" : "y")}s`, 1, [Number(plain(result ?? a))]];
    if (columns) {
      const [list, first = 0, length] = given.slice(matrix ? 2 : 1);
      const numbers = Array.from(list, Number).slice(first, length ? first + length : undefined);
      const each = Number(columns) * Number(matrix ? rows ?? columns : 1);
      return [own, location(), Math.floor(numbers.length / each), ...(matrix ? [plain(b)] : []), numbers];
    }
    if (/^uniform\d/.test(name)) return [own, location(), ...given.slice(1).map(plain)];
    if (/^(tex|compressedTex)(Sub)?Image/.test(name)) return [own, ...upload(gl, name, given)];
    if (/^draw(Arrays|Elements)/.test(name)) return [own, ...given.map(Number)];
    switch (name) {
      case "bufferData": return [own, a, ...sized(data(b, d, e)), plain(c)];
      case "bufferSubData": return [own, a, plain(b), ...sized(data(c, d, e))];
      case "shaderSource": return [own, plain(a), 1, String(b), 0];
      case "transformFeedbackVaryings": return [own, plain(a), b.length, [...b].join("\n"), plain(c)];
      case "drawBuffers": return [own, a.length, plain(a)];
      case "bindAttribLocation": return [own, plain(a), plain(b), String(c)];
      case "getAttribLocation": case "getUniformLocation": case "getUniformBlockIndex": return [own, plain(a), String(b)];
      case "multiDrawArrays": return [own, a, [...b].slice(c), [...d].slice(e), given[5]];
      case "multiDrawElements": return [own, a, [...b].slice(c), d, [...e].slice(given[5]), given[6]];
      default: return /^(get|is|check|read|invalidate)/.test(name) ? null : [own, ...given.map(plain)];
    }
  }

  /** @param {Context} gl @param {WebGLProgram} program */
  function reflect(gl, program) {
    const isLinked = gl.getProgramParameter(program, gl.LINK_STATUS);
    /** @param {number | undefined} what */
    const indices = (what) => [...Array(isLinked && what ? gl.getProgramParameter(program, what) : 0).keys()];
    const inputs = indices(gl.ACTIVE_ATTRIBUTES).flatMap((index) => gl.getActiveAttrib(program, index) ?? []);
    const uniforms = indices(gl.ACTIVE_UNIFORMS).flatMap((index) => gl.getActiveUniform(program, index) ?? []);
    const loose = uniforms.filter(({ name }) => gl.getUniformLocation(program, name));
    const elements = loose.flatMap(({ name, size, type }) =>
      [...Array(size).keys()].map((nth) => ({ name: name.replace(/\[0\]$/, `[${nth}]`), type })));
    locations.set(program, new Map(elements.map(({ name }, location) => [name, location])));
    const lists = [
      inputs.map(({ name, type }) => ({ name, type, location: gl.getAttribLocation(program, name) })).filter((it) => it.location >= 0),
      elements.map((element, location) => ({ ...element, location })),
      indices(gl.ACTIVE_UNIFORM_BLOCKS).map((location) => ({ name: gl.getActiveUniformBlockName(program, location) ?? "", type: 0, location })),
      [],
    ];
    message(LINKED, () => {
      count(names.get(program) ?? 0, isLinked);
      block(gl.getProgramInfoLog(program) ?? "");
      for (const list of lists) {
        count(list.length);
        list.forEach(({ name, location, type }) => (block(name), count(location, type, 0)));
      }
    });
  }

  // Recording

  /** @typedef {{name: number, errors: Set<number>, hasDrawn: boolean, shownAt: unknown}} Recorded */
  /** @type {Map<Context, Recorded>} */
  const contexts = new Map();
  /** @type {Context | undefined} */
  let current;
  /** The recorder's own calls are not the page's. */
  let isInside = false;
  let restTimer = 0;

  /** @param {Context} gl */
  function makeCurrent(gl) {
    if (gl == current) return;
    const { antialias, depth, stencil } = (current = gl).getContextAttributes() ?? {};
    message(CONTEXT, () => {
      count(contexts.get(gl)?.name ?? 0, gl.texStorage2D === undefined ? 3 : 4, gl.drawingBufferWidth, gl.drawingBufferHeight);
      count(antialias ? 4 : 0, Boolean(depth), Boolean(stencil));
    });
  }

  /**
   * Reads the browser's error, and keeps it for the page.
   * @param {Context} gl
   */
  function error(gl) {
    const code = gl.getError();
    if (code) contexts.get(gl)?.errors.add(code);
    return code;
  }

  /** @param {Context} gl @param {Recorded} recorded @param {string} name @param {any[]} given @param {any} result */
  function record(gl, recorded, name, given, result) {
    if (name.startsWith("create") && result) names.set(result, ++lastName);
    if (name == "getUniformLocation" && result) {
      const known = locations.get(given[0]);
      names.set(result, known?.get(given[1]) ?? known?.get(given[1] + "[0]") ?? -1);
    }
    const call = translated(gl, name, given, result);
    if (!call) return;
    const code = calls++ < CHECKED_CALLS || hasSeenError ? error(gl) : 0;
    const stack = frames < FIRST_FRAMES || frames + 1 == wanted ? stackNumber(new Error().stack ?? "") : 0;
    makeCurrent(gl);
    message(CALL, () => {
      const [own, ...values] = call;
      block(own);
      count(values.length);
      values.forEach(argument);
      float(name == "getUniformLocation" && !result ? -1 : Number(plain(result)));
      count(code, stack, true);
    });
    hasStarted ||= /^(draw|multiDraw)(Arr|Ele|Ran)/.test(name);
    if (name == "linkProgram") reflect(gl, given[0]);
    if (!recorded.hasDrawn && /^(clear$|clearBuffer|draw(Arr|Ele|Ran)|multiDraw|blit)/.test(name)) {
      recorded.hasDrawn = !gl.getParameter(gl.FRAMEBUFFER_BINDING);
    }
  }

  /**
   * Wraps the methods of a context or of an extension, which has `gl` as its context.
   * @param {any} owner @param {Context} [context]
   */
  function wrap(owner, context) {
    for (const [key, { value: real }] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
      if (typeof real != "function" || key == "constructor") continue;
      const name = key.replace(/(ANGLE|OES|WEBGL|EXT)$/, "");
      /** @this {Context} @param {any[]} given */
      owner[key] = function (...given) {
        const gl = context ?? this;
        const recorded = isInside ? undefined : contexts.get(gl);
        const [kept] = name == "getError" ? recorded?.errors ?? [] : [];
        if (kept && recorded?.errors.delete(kept)) return kept;
        const result = real.apply(this, given);
        if (!recorded) return result;
        if (name == "getExtension" && result && !names.has(result)) {
          names.set(result, 0);
          const methods = Object.entries(Object.getOwnPropertyDescriptors(Object.getPrototypeOf(result)));
          methods.forEach(([key, { value }]) => typeof value == "function" && key != "constructor" && (result[key] = value));
          wrap(result, gl);
        }
        inside(() => record(gl, recorded, name, given, result));
        return result;
      };
    }
  }

  /**
   * Whatever goes wrong in the recorder is kept from the page.
   * @param {() => void} work
   */
  function inside(work) {
    isInside = true;
    try {
      work();
    } catch (failure) {
      console.warn("Vertexlab could not record a call:", failure);
    }
    isInside = false;
  }

  /**
   * The canvas's pixels, from the bottom row.
   * @param {Context} gl
   */
  function picture(gl) {
    const [width, height] = [gl.drawingBufferWidth, gl.drawingBufferHeight];
    const [target, bound] = gl.READ_FRAMEBUFFER
      ? [gl.READ_FRAMEBUFFER, gl.getParameter(gl.READ_FRAMEBUFFER_BINDING)]
      : [gl.FRAMEBUFFER, gl.getParameter(gl.FRAMEBUFFER_BINDING)];
    const [pixels, alignment] = [new Uint8Array(4 * width * height), gl.getParameter(gl.PACK_ALIGNMENT)];
    gl.bindFramebuffer(target, null);
    gl.pixelStorei(gl.PACK_ALIGNMENT, 4);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    gl.pixelStorei(gl.PACK_ALIGNMENT, alignment);
    gl.bindFramebuffer(target, bound);
    gl.getError();
    return pixels;
  }

  /** A canvas can be read only until the browser has shown it, so a frame ends as soon as the page's script does. */
  function endTask() {
    /** @param {Context} gl */
    const area = (gl) => gl.drawingBufferWidth * gl.drawingBufferHeight;
    const drawn = [...contexts].filter(([, { hasDrawn }]) => hasDrawn).sort(([a], [b]) => area(b) - area(a));
    drawn.forEach(([, recorded]) => (recorded.hasDrawn = false));
    drawn.slice(0, 1).forEach(([gl, recorded]) => inside(() => {
      const now = document.timeline.currentTime;
      const isKept = recorded.shownAt === now || Boolean(gl.getContextAttributes()?.preserveDrawingBuffer);
      hasSeenError ||= error(gl) != 0;
      if (frames < wanted && loading) frames = 0;
      else frames += 1;
      recorded.shownAt = now;
      makeCurrent(gl);
      const pixels = frames <= wanted ? picture(gl) : new Uint8Array();
      message(FRAME, () => (count(frames, gl.drawingBufferWidth, gl.drawingBufferHeight), block(pixels), count(false, isKept)));
    }));
    const body = bytes.slice(0, used);
    used = 0;
    // An answer with anything in it asks for another frame.
    const send = async () => (await (await fetch("/.vertexlab/calls", { method: "POST", body: new Blob([body]) })).text()) && (wanted = frames + 1);
    sending = sending.then(send).then(() => {}, () => contexts.clear());
    if (body.length > 5) awaitRest();
  }

  function awaitRest() {
    clearTimeout(restTimer);
    restTimer = setTimeout(() => loading || message(REST, () => {}), hasStarted ? REST_MILLISECONDS : FIRST_DRAW_MILLISECONDS);
  }

  for (const kind of [window.WebGLRenderingContext, window.WebGL2RenderingContext]) if (kind) wrap(kind.prototype);
  for (const canvas of /** @type {any[]} */ ([HTMLCanvasElement, /** @type {any} */ (window).OffscreenCanvas]).filter(Boolean)) {
    const real = canvas.prototype.getContext;
    /** @param {any[]} given */
    canvas.prototype.getContext = function (...given) {
      const gl = real.apply(this, given);
      if (gl?.drawArrays && !contexts.has(gl)) {
        contexts.set(gl, { name: ++lastName, errors: new Set(), hasDrawn: false, shownAt: undefined });
        // The viewport starts as large as the canvas is now.
        inside(() => makeCurrent(gl));
      }
      return gl;
    };
  }

  // Frames are counted from when the page's files have loaded.

  /** Gives what to call when the load has ended. The page gets a turn to start the next one. */
  function beginLoad() {
    loading += 1;
    return () => void setTimeout(() => ((loading -= 1), awaitRest()));
  }

  /** @type {[any, string][]} */
  const promising = [[window, "fetch"], [window, "createImageBitmap"], [ReadableStreamDefaultReader.prototype, "read"]];
  ["arrayBuffer", "blob", "json", "text"].forEach((key) => promising.push([Response.prototype, key]));
  for (const [owner, key] of promising) {
    const real = owner[key];
    /** @param {any[]} given */
    owner[key] = function (...given) {
      const promise = real.apply(this, given);
      return this?.url?.includes("/.vertexlab/") ? promise : promise.finally(beginLoad());
    };
  }
  const send = XMLHttpRequest.prototype.send;
  /** @param {any} [body] */
  XMLHttpRequest.prototype.send = function (body) {
    this.addEventListener("loadend", beginLoad(), { once: true });
    send.call(this, body);
  };
  const source = Object.getOwnPropertyDescriptor(HTMLImageElement.prototype, "src");
  Object.defineProperty(HTMLImageElement.prototype, "src", {
    ...source,
    /** @this {HTMLImageElement} @param {string} url */
    set(url) {
      source?.set?.call(this, url);
      const settled = new Promise((end) => ["load", "error"].forEach((kind) => this.addEventListener(kind, end)));
      if (url) settled.then(beginLoad());
    },
  });
  addEventListener("load", () => setTimeout(() => ((loading -= 1), awaitRest())));

  /** @param {any} failure @param {string} place */
  function fail(failure, place) {
    const stack = stackNumber(`${failure?.stack} ${place}`);
    hasStarted = true;
    message(FAILURE, () => (block(String(failure)), count(stack)));
  }
  addEventListener("unhandledrejection", (event) => fail(event.reason, ""));
  addEventListener("error", (event) => {
    if (event.target instanceof HTMLScriptElement) {
      const url = event.target.src;
      message(MISSING, () => block(url || "a module that the page imports"));
    } else if (event.target == window) {
      fail(event.error ?? event.message, `${event.filename}:${event.lineno}:0`);
    }
  }, true);
})();
