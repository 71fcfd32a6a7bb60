//! A copy of a shader that draws nothing, unless a loop is stopped: then it draws that loop's number.

use super::{LoopLimit, keeping_fragments, loops, with_loop_limit};
use crate::{
    glsl::{PICK_LOCATION, RESULT_BLOCKS, Token, instrument::free_pick_location, tokens, tree::Tree},
    preset::Stage,
};

/// The fragment shader for a watching vertex or geometry shader, which sends it a point.
pub const SHOW_VERDICT: &str = "#version 330 core
flat in int vertexlabVerdict;
layout(location = 7) out vec4 color;
void main() { color = vec4(vertexlabVerdict & 255, vertexlabVerdict >> 8, 0, 0) / 255.0; }";

/// The evaluation shader that makes that point for a watching control shader.
pub const PASS_VERDICT: &str = "#version 400 core
layout(isolines, point_mode) in;
in int vertexlabVerdicts[];
flat out int vertexlabVerdict;
void main() {
    vertexlabVerdict = 0;
    for (int i = 0; i < gl_PatchVerticesIn; i++) vertexlabVerdict = max(vertexlabVerdict, vertexlabVerdicts[i]);
    gl_Position = vec4(vertexlabVerdict > 0 ? 0 : 9, 0, 0, 1);
}";

/// `source` is desktop GLSL. The number goes to red and green of the output at [`PICK_LOCATION`]. A compute
/// shader also does its work, and stores the number.
pub fn watching(source: &str, stage: Stage, limit: LoopLimit) -> String {
    let source = match stage {
        Stage::TessControl | Stage::Geometry => emitting_nothing(source),
        _ => free_pick_location(source),
    };
    let tree = Tree::of(&source);
    let (mut text, mut before) = (keeping_fragments(&tree), String::new());
    for (number, node) in (1..).zip(loops::all(&tree)) {
        let began = format!("vertexlabBegan{number}");
        before += &format!("int {began} = 0; ");
        text.insert_before(node.key(), &format!("if (({began} = vertexlabTurns) < 0) {{}} else "));
        loops::only_while(&mut text, node, &format!("vertexlabTurn({number}, {began})"));
    }
    // Stopped loops end from the inside out. The first of them that has run for half of the budget is to
    // blame, since neither a short loop inside it nor one around it is.
    let (turns, half) = (limit.turns, limit.turns / 2);
    before += &format!(
        "int vertexlabLast = 1, vertexlabBlamed = 0;
        void vertexlabNothing() {{}}
        bool vertexlabTurn(int number, int began) {{
            if (++vertexlabTurns <= {turns}) {{ vertexlabLast = number; return true; }}
            if (vertexlabBlamed == 0 && began < {half}) vertexlabBlamed = number;
            return false;
        }}"
    );
    let (declaration, report) = match stage {
        Stage::Vertex => (
            "flat out int vertexlabVerdict;".to_owned(),
            "gl_Position = vec4(vertexlabVerdict > 0 ? 0 : 9, 0, 0, 1);",
        ),
        Stage::TessControl => (
            "int vertexlabVerdict; out int vertexlabVerdicts[];".to_owned(),
            "vertexlabVerdicts[gl_InvocationID] = vertexlabVerdict; gl_TessLevelOuter = float[](1, 1, 1, 1);",
        ),
        Stage::TessEvaluation => (
            "layout(point_mode) in; flat out int vertexlabVerdict;".to_owned(),
            "gl_Position = vec4(vertexlabVerdict > 0 ? 0 : 9, 0, 0, 1);",
        ),
        Stage::Geometry => (
            "flat out int vertexlabVerdict;".to_owned(),
            "gl_Position = vec4(0, 0, 0, 1); if (vertexlabVerdict > 0) EmitVertex();",
        ),
        Stage::Compute => (
            format!(
                "int vertexlabVerdict; layout(std430) buffer {} {{ int vertexlabShown; }};",
                RESULT_BLOCKS[0]
            ),
            "if (vertexlabVerdict > 0) vertexlabShown = vertexlabVerdict;",
        ),
        Stage::Fragment => (
            format!("int vertexlabVerdict; layout(location = {PICK_LOCATION}) out vec4 vertexlabShown;"),
            "if (vertexlabVerdict == 0) discard;
            vertexlabShown = vec4(vertexlabVerdict & 255, vertexlabVerdict >> 8, 0, 0) / 255.0;",
        ),
    };
    let after = format!(
        "{declaration}
        void main() {{
            vertexlabUnguarded();
            vertexlabVerdict = !vertexlabStopped() ? 0 : vertexlabBlamed > 0 ? vertexlabBlamed : vertexlabLast;
            {report}
        }}"
    );
    with_loop_limit(&text.finish(), stage, limit, &before, &after)
}

/// Leaves a geometry shader's output free for one point, and a control shader's `main` free to be renamed.
fn emitting_nothing(source: &str) -> String {
    let word = |token: Token<'_>| match token.text {
        "EmitVertex" | "EndPrimitive" | "barrier" => "vertexlabNothing".to_owned(),
        "triangle_strip" | "line_strip" => "points".to_owned(),
        other => other.to_owned(),
    };
    tokens(source).map(word).collect()
}
