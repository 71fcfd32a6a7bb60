//! One page, with everything inside.

use base64::{Engine, prelude::BASE64_STANDARD};

use super::{MOUSE, Parts, indented};
use crate::export::{File, print::text::in_page};

const FOLLOW_MOUSE: &str = r#"// In pixels from the bottom left.
let mouseX = 0;
let mouseY = 0;
let isMouseDown = false;
canvas.onpointermove = canvas.onpointerdown = canvas.onpointerup = (event) => {
  const scale = width / canvas.clientWidth;
  mouseX = scale * event.offsetX;
  mouseY = height - scale * event.offsetY;
  isMouseDown = event.buttons === 1;
};

"#;

/// All that is done once, given a `canvas`.
fn setup(parts: &Parts<'_>) -> String {
    let Parts { shaders, helpers, .. } = parts;
    let stencil = if parts.uses_stencil { ", stencil: true" } else { "" };
    let (mouse, calls) = (parts.if_used(&MOUSE, FOLLOW_MOUSE), indented(&parts.setup, 0));
    format!(
        r#"const gl = canvas.getContext("webgl2", {{ alpha: false, antialias: false{stencil} }});
if (!gl) throw new Error("This browser has no WebGL 2.");
const width = canvas.width;
const height = canvas.height;

{shaders}{helpers}{mouse}{calls}"#
    )
}

pub fn script(parts: &Parts<'_>) -> String {
    let start = parts.if_used(&["clock"], "const start = 0;\n");
    format!("{}\n{start}return (now) => {{\n{}\n}};", setup(parts), indented(&parts.frame, 2))
}

pub fn page(parts: &Parts<'_>, attachments: impl Iterator<Item = File>) -> String {
    let [width, height] = parts.size;
    let (title, notes) = (in_page(parts.title), in_page(parts.notes.trim()));
    let (setup, frame) = (setup(parts), indented(&parts.frame, 2));
    let (clock, now) = (parts.if_used(&["clock"], "let start;\n"), parts.if_used(&["clock"], "now"));
    let start = parts.if_used(&["clock"], "  start ??= now;\n");
    let data: String = attachments.map(stored).collect();
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>
  body {{ margin: 0; background: #16181d; color: #d8dbe2; font: 16px/1.5 system-ui, sans-serif; }}
  canvas {{ display: block; margin: 0 auto; }}
  h1, p {{ max-width: 40rem; margin: 1rem auto; padding: 0 1rem; white-space: pre-wrap; }}
  h1 {{ font-size: 1.4rem; }}
  #error {{ color: #ff8c82; }}
</style>
</head>
<body>
<canvas id="canvas" width="{width}" height="{height}"></canvas>
<p id="error" hidden></p>
<h1>{title}</h1>
<p>{notes}</p>

<script type="module">
addEventListener("error", (event) => {{
  Object.assign(document.getElementById("error"), {{ textContent: event.message, hidden: false }});
}});

const canvas = document.getElementById("canvas");
{setup}

{clock}function drawFrame({now}) {{
{start}{frame}

  requestAnimationFrame(drawFrame);
}}
requestAnimationFrame(drawFrame);
</script>
{data}</body>
</html>
"#
    )
}

/// The script is a module, which runs only when the whole page has been read, so this can come after it.
fn stored(File { name, bytes }: File) -> String {
    let base64 = BASE64_STANDARD.encode(bytes);
    match name.ends_with(".png") {
        true => format!("<img id=\"{name}\" alt=\"\" hidden src=\"data:image/png;base64,{base64}\">\n"),
        false => format!("<script id=\"{name}\" type=\"text/plain\">{base64}</script>\n"),
    }
}
