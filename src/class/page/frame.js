// Runs the picture's script. Each new one gets a canvas of its own, which is shown only once it has drawn.

/** @typedef {{ code: string, size: [number, number], moves: boolean }} Script */
/** @typedef {{ seconds: number, since: number | null }} Clock */
/** @typedef {{ script: Script | null, files: [string, string][], clock: Clock }} Order */
/** @typedef {{ canvas: HTMLCanvasElement, draw: (milliseconds: number) => void, moves: boolean }} Program */

const AsyncFunction = Object.getPrototypeOf(async () => {}).constructor;

/** @type {Clock} */
let clock = { seconds: 0, since: null };
/** @type {Program | null} */
let program = null;
/** @type {Order | null} The newest script that has not been started. */
let due = null;
let isStarting = false;
let request = 0;

function draw() {
  cancelAnimationFrame(request);
  program?.draw(1000 * (clock.seconds + (clock.since === null ? 0 : Date.now() / 1000 - clock.since)));
  if (program?.moves && clock.since !== null) request = requestAnimationFrame(draw);
}

/**
 * A browser keeps only a few contexts.
 * @param {HTMLCanvasElement | undefined} canvas
 */
function discard(canvas) {
  canvas?.getContext("webgl2")?.getExtension("WEBGL_lose_context")?.loseContext();
  canvas?.remove();
}

/**
 * As the exported page holds a file.
 * @param {[string, string]} file
 */
function holder([id, base64]) {
  return id.endsWith(".png")
    ? Object.assign(new Image(), { id, src: `data:image/png;base64,${base64}` })
    : Object.assign(document.createElement("div"), { id, textContent: base64 });
}

/** @param {Order} order */
async function start({ script, files }) {
  if (!script) return;
  const [width, height] = script.size;
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.style.setProperty("--ratio", `${width / height}`);
  document.getElementById("files")?.replaceChildren(...files.map(holder));
  const before = program;
  try {
    program = { canvas, draw: await new AsyncFunction("canvas", script.code)(canvas), moves: script.moves };
    draw();
    if (canvas.getContext("webgl2")?.getError()) throw new Error("WebGL has refused a call.");
    document.body.append(canvas);
    parent.postMessage("drawn", "*");
  } catch {
    program = null;
    discard(canvas);
    parent.postMessage("failed", "*");
  }
  discard(before?.canvas);
  // A phone takes the context away while it sleeps.
  canvas.addEventListener("webglcontextlost", () => program?.canvas === canvas && setTimeout(ready, 1000));
}

function ready() {
  parent.postMessage("ready", "*");
}

onmessage = async (/** @type {MessageEvent<Order>} */ { source, data }) => {
  if (source !== parent) return;
  clock = data.clock;
  due = data.script ? data : due;
  if (!due) return draw();
  if (isStarting) return;
  isStarting = true;
  while (due) {
    const order = due;
    due = null;
    await start(order);
  }
  isStarting = false;
};

// The script's own handlers on the canvas come first.
onpointermove = onpointerdown = onpointerup = () => program?.moves || draw();
ready();
