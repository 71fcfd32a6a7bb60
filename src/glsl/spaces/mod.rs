//! Copies of a program that keep what a vertex was on its way to `gl_Position`.
//!
//! What is kept lies in numbered *slots*, each a `vec4`. One copy tells the slots' values, and another draws the vertices
//! at a mix of them.

mod chain;
mod variables;

pub use chain::{Chain, Factor};
pub use variables::{reads, vectors};

use serde::{Deserialize, Serialize};

use super::{
    Origin, Prepared, Sources, Support, instrument,
    rewrite::rewrite,
    tree::{Rewriter, Tree},
};
use crate::preset::Stage;

/// The slot of `gl_Position`. It is the only one that a geometry or tessellation shader fills.
pub const POSITION: usize = 0;
/// The slot of the attribute that the position starts from.
pub const START: usize = 1;

/// The slots of a factor of the chain.
#[derive(Clone, Copy)]
pub struct FactorSlots {
    pub input: usize,
    pub output: usize,
    /// The first of the matrix's four.
    pub columns: usize,
}

impl FactorSlots {
    pub fn of(factor: usize) -> Self {
        let input = START + 1 + 6 * factor;
        Self { input, output: input + 1, columns: input + 2 }
    }
}

/// The slot of the `nth` vector that was asked for.
pub fn vector_slot(factors: usize, nth: usize) -> usize {
    FactorSlots::of(factors).input + nth
}

/// The telling copy's output has so many slots, from the one that the uniform [`FIRST_TOLD`] names.
pub const TOLD: &str = "vertexlabTold";
pub const TOLD_SLOTS: usize = 14;
pub const FIRST_TOLD: &str = "vertexlabFirstTold";

/// The drawing copy's uniforms. A vertex is drawn at `MATRICES[0] * slot(SLOTS.x) + MATRICES[1] * slot(SLOTS.y) + OFFSET`.
/// `MATRICES[2] * slot(SLOTS.z)` is where it is in the clip space that decides whether it is shown as cut off.
pub const SLOTS: &str = "vertexlabSlots";
pub const MATRICES: &str = "vertexlabMatrices";
pub const OFFSET: &str = "vertexlabOffset";
/// What lies farther out than the clip volume's size over this number is not drawn. With 0, all is.
pub const CUTOFF: &str = "vertexlabCutoff";
/// The plain colour, and the angle that a pixel spans.
pub const PAINT: &str = "vertexlabPaint";

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Goal {
    /// Of the vertex shader alone. It also keeps these vectors, as they are at the end of `main`.
    Telling(Vec<String>),
    Drawing {
        /// Whether a flat colour stands in for the fragment shader.
        is_plain: bool,
    },
}

/// What is outside the clip volume keeps one pixel in four, so that it looks faint in any fragment shader's colours.
const THINNING: &str = "
    in vec4 vertexlabClip; uniform float vertexlabCutoff;
    void vertexlabThin() {
        vec3 size = abs(vertexlabClip.xyz);
        float reach = max(size.x, max(size.y, size.z));
        ivec2 pixel = ivec2(gl_FragCoord.xy);
        bool cut = vertexlabCutoff > 0.0 && vertexlabCutoff * reach > 1.0001 * vertexlabClip.w;
        if (cut || (reach > 1.0001 * vertexlabClip.w && (pixel.y % 2 == 1 || (pixel.x + pixel.y / 2) % 2 == 1))) discard;
    }";

/// Lit from over the viewer's left shoulder, by the slope of its depth.
const PLAIN: &str = "#version 330 core
    uniform vec4 vertexlabPaint; out vec4 color;
    void main() {
        float depth = 1.0 / gl_FragCoord.w;
        vec3 normal = normalize(vec3(dFdx(depth), dFdy(depth), depth * vertexlabPaint.a));
        color = vec4(vertexlabPaint.rgb * (0.4 + 0.6 * max(dot(normal, vec3(-0.36, 0.6, 0.71)), 0.0)), 1.0);
    }";

pub fn copy(sources: &Sources, support: &Support, goal: &Goal) -> Option<Vec<Prepared>> {
    let vectors = if let Goal::Telling(vectors) = goal { &vectors[..] } else { &[] };
    let (mut marked, mut factors) = (sources.clone(), 0);
    let last = sources.emitter().unwrap_or(Stage::Vertex);
    if let (Stage::Vertex, [(_, source), ..]) = (last, &mut marked.stages[..]) {
        let tree = Tree::of(source);
        let (mut text, main) = (Rewriter::new(&tree), tree.main()?);
        factors = chain::mark(&tree, &mut text);
        for (nth, name) in vectors.iter().enumerate() {
            let slot = vector_slot(factors, nth);
            text.insert_before(main.tokens().end - 1, &format!("vertexlabKeep({slot}, {name}); "));
        }
        *source = text.finish().into();
    }
    // Translating comes first, so that it sees none of the modern words below.
    let mut stages = instrument(&marked, support, Origin::Unused)?;
    let keeping = keeping(vector_slot(factors, vectors.len()) + TOLD_SLOTS);
    for Prepared { stage, text, .. } in &mut stages {
        *text = match (*stage, goal) {
            (Stage::Vertex, Goal::Telling(_)) => after_main(text, &keeping, &telling()),
            (Stage::Fragment, Goal::Drawing { is_plain }) => {
                let main = "void main() { vertexlabRun(); vertexlabThin(); }";
                rewrite(if *is_plain { PLAIN } else { text }, THINNING, &[("main", "vertexlabRun")], main)
            }
            (stage, _) if stage != last => continue,
            (Stage::Geometry, _) => {
                let emit = "void vertexlabEmitMoved() {
                    vec4 position = gl_Position; vertexlabEnd(); EmitVertex(); gl_Position = position;
                }";
                let before = format!("{keeping} void vertexlabEmitMoved();");
                rewrite(text, &before, &[("EmitVertex", "vertexlabEmitMoved")], &(placing(0) + emit))
            }
            _ => after_main(text, &keeping, &placing(factors)),
        };
    }
    Some(stages)
}

/// `end` defines `vertexlabEnd`.
fn after_main(source: &str, before: &str, end: &str) -> String {
    let after = format!("{end} void main() {{ vertexlabRun(); vertexlabEnd(); }}");
    rewrite(source, before, &[("main", "vertexlabRun")], &after)
}

/// `vertexlabKeep` gives back the vector or the matrix that it is given. Smaller ones are kept as OpenGL would pad them.
fn keeping(slots: usize) -> String {
    let mut text = format!("vec4 vertexlabKept[{slots}];");
    for (size, padding) in [(2, ", 0.0, 1.0"), (3, ", 1.0"), (4, "")] {
        text += &format!(
            "vec{size} vertexlabKeep(int slot, vec{size} value) {{
                vertexlabKept[slot] = vec4(value{padding}); return value;
            }}
            mat{size} vertexlabKeep(int slot, mat{size} value) {{
                mat4 whole = mat4(value);
                vertexlabKept[slot] = whole[0]; vertexlabKept[slot + 1] = whole[1];
                vertexlabKept[slot + 2] = whole[2]; vertexlabKept[slot + 3] = whole[3];
                return value;
            }}"
        );
    }
    text
}

fn telling() -> String {
    let tell = |nth| format!("{TOLD}[{nth}] = vertexlabKept[{FIRST_TOLD} + {nth}];");
    format!(
        "uniform int {FIRST_TOLD}; out vec4 {TOLD}[{TOLD_SLOTS}];
        void vertexlabEnd() {{ vertexlabKept[{POSITION}] = gl_Position; {} }}",
        (0..TOLD_SLOTS).map(tell).collect::<String>()
    )
}

/// Choosing among constant indices lets the compiler drop the array, and the matrices in it.
fn placing(factors: usize) -> String {
    let points = (0..factors).map(FactorSlots::of).flat_map(|slots| [slots.input, slots.output]);
    let choices = points.chain([START]).map(|slot| format!("slot == {slot} ? vertexlabKept[{slot}] : "));
    format!(
        "uniform ivec3 {SLOTS}; uniform mat4 {MATRICES}[3]; uniform vec4 {OFFSET}; out vec4 vertexlabClip;
        vec4 vertexlabAt(int slot) {{ return {} gl_Position; }}
        void vertexlabEnd() {{
            vertexlabClip = {MATRICES}[2] * vertexlabAt({SLOTS}.z);
            gl_Position = {MATRICES}[0] * vertexlabAt({SLOTS}.x) + {MATRICES}[1] * vertexlabAt({SLOTS}.y) + {OFFSET};
        }}",
        choices.collect::<String>()
    )
}
