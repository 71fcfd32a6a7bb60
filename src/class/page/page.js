// Follows the class. `sync.rs` and `protocol.rs` say what the messages hold, and `limits.rs` has these times.

/** @typedef {{ name: string, bytes: { start: number, end: number }, text: string | null }} Change */
/** @typedef {{ changes: Change[], is_whole: boolean, now: number }} Update */

const VERSION = 1;
const HEARTBEAT_MS = 3000;
const SILENCE_MS = 15000;
const LONGEST_RETRY_MS = 3000;
const PANES = ["title", "notes", "poll", "data", "attributes", "uniforms", "code", "problem"];

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const element = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const frame = /** @type {HTMLIFrameElement} */ (element("frame"));
const still = /** @type {HTMLImageElement} */ (element("still"));

/** @type {Map<string, string>} The last whole state. */
let entries = new Map();
/** @type {{ key: string, votes: Record<string, number> }} */
const own = recall() ?? { key: crypto.getRandomValues(new Uint32Array(4)).map((n) => n | 1 << 30).join("-"), votes: {} };
let wantsStills = false;
let isFrameReady = false;
/** How far the teacher's clock is ahead, in seconds. */
let clockOffset = 0;
/** Sends the wishes over the present connection. */
let sendWishes = () => {};

function recall() {
  try {
    return JSON.parse(`${localStorage.getItem(location.pathname)}`);
  } catch {
    return null;
  }
}

function remember() {
  try {
    localStorage.setItem(location.pathname, JSON.stringify(own));
  } catch {
    // Without storage, a reload counts as another student.
  }
}

/**
 * @param {string} status
 * @param {string} trouble
 */
function report(status, trouble = "") {
  element("status").textContent = status;
  element("status").className = status.includes("Live") ? "live" : "";
  element("trouble").textContent = trouble;
}

/** @param {number} retryMs */
function connect(retryMs) {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}${location.pathname}/socket`);
  const growing = new Map([...entries].filter(([name]) => name.startsWith("page/file/")));
  let [sentBytes, sentAt, hasHeard] = [0, 0, false];
  let silence = setTimeout(giveUp, SILENCE_MS);

  socket.onopen = () => {
    socket.send(JSON.stringify({ version: VERSION, key: own.key, is_browser: true, kept: [...growing.keys()] }));
    sendWishes = () => {
      const poll = element("poll").querySelector("[data-poll]")?.getAttribute("data-poll") ?? "";
      const text = JSON.stringify({ vote: poll in own.votes ? [poll, own.votes[poll]] : null, wants_stills: wantsStills });
      socket.send(JSON.stringify({ changes: [{ name: "wishes", bytes: { start: 0, end: sentBytes }, text }], is_whole: true }));
      [sentBytes, sentAt] = [text.length, Date.now()];
    };
    if (!isFrameReady) frame.src = `${frame.dataset.source}`;
  };
  socket.onmessage = (event) => {
    hasHeard = true;
    clearTimeout(silence);
    silence = setTimeout(giveUp, SILENCE_MS);
    /** @type {Update} */
    const update = JSON.parse(event.data);
    update.changes.forEach((change) => apply(growing, change));
    if (update.is_whole) {
      clockOffset = update.now - Date.now() / 1000;
      show(new Map(growing));
    }
    // A tab in the background has hardly any timers, so it answers instead.
    if (Date.now() - sentAt > HEARTBEAT_MS) sendWishes();
  };
  socket.onclose = giveUp;

  async function giveUp() {
    clearTimeout(silence);
    socket.onclose = socket.onmessage = null;
    socket.close();
    sendWishes = () => {};
    if (entries.has("end")) return;
    const wait = hasHeard ? 250 : Math.min(2 * retryMs, LONGEST_RETRY_MS);
    report("Reconnecting…", hasHeard ? "" : await whyNot());
    setTimeout(() => connect(wait), wait);
  }
}

/** A browser does not say why a WebSocket has failed, but it does for a plain request. */
async function whyNot() {
  const patience = new AbortController();
  setTimeout(() => patience.abort(), LONGEST_RETRY_MS);
  const answer = await fetch(location.pathname, { method: "HEAD", signal: patience.signal }).catch(() => null);
  if (answer?.status === 404) return "There is no class with this code any more. Ask for today's link.";
  if (answer?.ok) return "The page is there, but its WebSocket is not. The class is full, or a proxy does not pass that on.";
  return "The teacher's computer does not answer. Check your Wi-Fi, unless the class has ended. This page keeps trying.";
}

/**
 * @param {Map<string, string>} texts
 * @param {Change} change
 */
function apply(texts, { name, bytes, text }) {
  const old = texts.get(name) ?? "";
  if (text === null) {
    texts.delete(name);
  } else if (name.startsWith("page/file/")) {
    // A file only ever grows at its end.
    texts.set(name, old + text);
  } else {
    const utf8 = encoder.encode(old);
    texts.set(name, decoder.decode(utf8.subarray(0, bytes.start)) + text + decoder.decode(utf8.subarray(bytes.end)));
  }
}

/** @param {Map<string, string>} next */
function show(next) {
  const before = entries;
  const differs = (/** @type {string} */ name) => before.get(name) !== next.get(name);
  entries = next;
  const end = entries.get("end");
  const screen = JSON.parse(entries.get("screen") ?? "{}");
  if (end) return report("Ended", end);
  report(screen.is_paused ? "Paused" : "● Live");
  PANES.filter((pane) => differs(`page/${pane}`)).forEach(fill);
  document.title = `${element("title").textContent || "Class"} – Vertexlab`;
  markVotes();
  if (differs("page/script") || differs("screen")) sendToFrame(differs("page/script"));
  if (["page/script", "page/still", "page/spare-still"].some(differs)) showPicture();
}

/**
 * The teacher's program has made all text in these entries harmless.
 * @param {string} pane
 */
function fill(pane) {
  const parts = () => [...element(pane).querySelectorAll("li:is(#code *), td:not(#notes *)")];
  const old = parts().map((part) => part.textContent);
  element(pane).innerHTML = entries.get(`page/${pane}`) ?? "";
  for (const image of element(pane).querySelectorAll("img")) {
    image.src = `data:image/png;base64,${entries.get(`${image.dataset.file}`)}`;
  }
  const changed = old.length > 0 ? parts().find((part, index) => part.textContent !== old[index]) : undefined;
  changed?.classList.add("changed");
  // On a phone that would scroll the picture away.
  if (matchMedia("(min-width: 900px)").matches) changed?.scrollIntoView({ block: "nearest" });
}

function markVotes() {
  for (const choice of document.querySelectorAll("[data-choice]")) {
    const poll = `${choice.closest("[data-poll]")?.getAttribute("data-poll")}`;
    choice.setAttribute("aria-pressed", `${`${own.votes[poll]}` === choice.getAttribute("data-choice")}`);
  }
}

/** @param {boolean} withScript */
function sendToFrame(withScript) {
  const script = JSON.parse(withScript ? entries.get("page/script") ?? "null" : "null");
  const { seconds = 0, since = null } = JSON.parse(entries.get("screen") ?? "{}").clock ?? {};
  const clock = { seconds, since: since === null ? null : since - clockOffset };
  const files = Object.entries(script?.files ?? {}).map(([id, name]) => [id, entries.get(name)]);
  if (isFrameReady) frame.contentWindow?.postMessage({ script, files, clock }, "*");
}

function showPicture() {
  const png = entries.get("page/still") ?? (wantsStills ? entries.get("page/spare-still") : undefined);
  const [isStill, hasScript] = [png !== undefined, entries.has("page/script")];
  if (isStill) still.src = `data:image/png;base64,${png}`;
  still.hidden = !isStill;
  frame.hidden = isStill || !hasScript;
  element("kind").textContent = isStill ? "stills from the teacher's computer" : "";
}

element("poll").onclick = ({ target }) => {
  const button = /** @type {Element} */ (target).closest("[data-choice]");
  const poll = button?.closest("[data-poll]")?.getAttribute("data-poll");
  if (!poll) return;
  own.votes[poll] = Number(button?.getAttribute("data-choice"));
  remember();
  markVotes();
  sendWishes();
};

onmessage = ({ source, data }) => {
  if (source !== frame.contentWindow) return;
  if (data === "ready") {
    isFrameReady = true;
    sendToFrame(true);
  } else if (wantsStills !== (data === "failed")) {
    wantsStills = data === "failed";
    sendWishes();
    showPicture();
  }
};

remember();
connect(125);
