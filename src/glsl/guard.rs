//! Rewrites a shader so that its loops end, and so that it can tell when one had to be stopped.
//!
//! All the loops of one run of a shader share one budget of turns, which catches nesting too.

mod loops;
mod watch;

pub use watch::{PASS_VERDICT, SHOW_VERDICT, watching};

use super::{
    Dialect, Storage, declarations, mentions,
    rewrite::rewrite,
    tree::{Kind, Rewriter, Tree},
};
use crate::{lines, preset::Stage};

/// What a fragment shader writes in place of its colour once a loop was stopped.
pub const MARK: [u8; 4] = [251, 3, 241, 7];

/// How loops are made to end.
#[derive(Clone, Copy, Debug)]
pub struct LoopLimit {
    /// The budget.
    pub turns: u32,
    /// Whether the driver ends loops by itself at about that many turns. Counting them would only cost time.
    pub by_driver: bool,
}

pub struct Guarded {
    pub text: String,
    /// Whether it writes [`MARK`].
    pub marks: bool,
}

/// `source` starts with its `#version` line. `None` where it needs no guard.
pub fn guarded(source: &str, stage: Stage, limit: LoopLimit) -> Option<Guarded> {
    if !may_run_long(source) {
        return None;
    }
    // It cannot run a second time to be watched, since it would write twice.
    if stage == Stage::Compute {
        return Some(Guarded { text: watching(source, stage, limit), marks: false });
    }
    let tree = Tree::of(source);
    let mut text = keeping_fragments(&tree);
    let test = match limit.by_driver {
        // A way out that is never taken. With none, the compiler drops an endless loop or all that follows it.
        true => format!("(vertexlabRuns || (vertexlabTurns = {}) < 0)", limit.turns + 1),
        false => format!("++vertexlabTurns <= {}", limit.turns),
    };
    for node in loops::all(&tree).into_iter().filter(|&node| !limit.by_driver || loops::turns(node).is_none())
    {
        loops::only_while(&mut text, node, &test);
    }
    let color = if stage == Stage::Fragment { color_output(source) } else { None };
    let [red, green, blue, alpha] = MARK;
    let mark = color.iter().map(|color| {
        format!("if (vertexlabStopped()) {color} = vec4({red}, {green}, {blue}, {alpha}) / 255.0;")
    });
    let (seed, mark) = (never_negative(source, stage), mark.collect::<String>());
    let after = format!("void main() {{ vertexlabRuns = {seed} >= 0.0; vertexlabUnguarded(); {mark} }}");
    let text = with_loop_limit(&text.finish(), stage, limit, "bool vertexlabRuns = true;", &after);
    Some(Guarded { text, marks: color.is_some() })
}

/// Whether it has any loop but short ones with constant bounds.
pub fn may_run_long(source: &str) -> bool {
    ["for", "while", "##"].iter().any(|word| source.contains(word))
        && !loops::are_all_short(&Tree::of(source))
}

/// Loops are numbered from 1, in source order. One in a macro is at its line there.
pub fn line_of_loop(source: &str, number: usize) -> Option<u32> {
    let tree = Tree::of(source);
    let keyword = loops::all(&tree).get(number.checked_sub(1)?)?.lexeme();
    Some(source.get(..keyword.spelling.start).map_or(keyword.line, lines::number_after))
}

/// A fragment that is discarded could not tell of its loop.
fn keeping_fragments(tree: &Tree) -> Rewriter<'_> {
    let mut text = Rewriter::new(tree);
    for discard in tree.all(Kind::Jump).filter(|jump| jump.text() == "discard") {
        text.insert_before(discard.key(), "if (vertexlabStopped()) {} else ");
    }
    text
}

/// The output that reaches the picture, where there is no doubt which, and it has four channels.
fn color_output(source: &str) -> Option<String> {
    let outputs: Vec<_> = declarations(source, Stage::Fragment)
        .into_iter()
        .filter(|output| output.storage == Storage::Out)
        .collect();
    match &outputs[..] {
        [] => mentions(source, "gl_FragColor").then(|| "gl_FragColor".to_owned()),
        [only] if only.type_name == "vec4" && only.array.is_none() && only.location.unwrap_or(0) == 0 => {
            Some(only.name.clone())
        }
        _ => None,
    }
}

/// A number that is never negative, though the compiler cannot know that.
fn never_negative(source: &str, stage: Stage) -> &'static str {
    match stage {
        Stage::Vertex if Dialect::of(source) == Some(Dialect::WEBGL_1) => "gl_DepthRange.far",
        Stage::Vertex => "float(gl_VertexID)",
        Stage::TessControl | Stage::TessEvaluation => "float(gl_PrimitiveID)",
        Stage::Geometry => "float(gl_PrimitiveIDIn)",
        Stage::Fragment => "gl_FragCoord.x",
        Stage::Compute => "float(gl_LocalInvocationIndex)",
    }
}

/// Renames `main` to `vertexlabUnguarded`, and adds the count of turns and `vertexlabStopped`.
fn with_loop_limit(source: &str, stage: Stage, limit: LoopLimit, before: &str, after: &str) -> String {
    let never_negative = never_negative(source, stage);
    // Once llvmpipe has cut one loop short, it gives every later loop a single turn. So one more loop
    // tells, as long as the compiler cannot work out its length.
    let after = format!(
        "bool vertexlabStopped() {{
            highp int vertexlabMade = 0;
            for (highp int vertexlabAt = {never_negative} < 0.0 ? -1 : 0; vertexlabAt < 2; vertexlabAt++) vertexlabMade++;
            return vertexlabMade < 2 || vertexlabTurns > {};
        }}
        {after}",
        limit.turns
    );
    let before = format!("highp int vertexlabTurns = 0; bool vertexlabStopped(); {before}");
    rewrite(source, &before, &[("main", "vertexlabUnguarded")], &after)
}
