//! Rewrites a shader so that its loops end, and so that it can tell when one had to be stopped.
//!
//! All the loops of one run of a shader share one budget of turns, which catches nesting too.

mod loops;
mod short;
mod watch;

pub use watch::{PASS_VERDICT, SHOW_VERDICT, watching};

use super::{
    Dialect, Storage, Token, declarations,
    rewrite::{Insertion, rewrite_tokens},
    tokens,
};
use crate::preset::Stage;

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
    let tokens: Vec<Token<'_>> = tokens(source).collect();
    let mut edits = kept_fragments(&tokens);
    let (test, spared) = match limit.by_driver {
        // A way out that is never taken. With none, the compiler drops an endless loop or all that follows it.
        true => (
            format!("(vertexlabRuns || (vertexlabTurns = {}) < 0)", limit.turns + 1),
            short::bounded(&tokens),
        ),
        false => (format!("++vertexlabTurns <= {}", limit.turns), Vec::new()),
    };
    for own in loops::all(&tokens).iter().filter(|own| !spared.contains(&own.keyword.start)) {
        edits.extend(own.only_while(&test));
    }
    let color = color_output(source, &tokens).filter(|_| stage == Stage::Fragment);
    let [red, green, blue, alpha] = MARK;
    let mark = color.iter().map(|color| {
        format!("if (vertexlabStopped()) {color} = vec4({red}, {green}, {blue}, {alpha}) / 255.0;")
    });
    let (seed, mark) = (never_negative(&tokens, stage), mark.collect::<String>());
    let after = format!("void main() {{ vertexlabRuns = {seed} >= 0.0; vertexlabUnguarded(); {mark} }}");
    let text = with_loop_limit(&tokens, stage, limit, edits, "bool vertexlabRuns = true;", &after);
    Some(Guarded { text, marks: color.is_some() })
}

/// Whether it has any loop but short ones with constant bounds.
pub fn may_run_long(source: &str) -> bool {
    (source.contains("for") || source.contains("while"))
        && !short::are_all(&tokens(source).collect::<Vec<_>>())
}

/// Loops are numbered from 1, in source order.
pub fn line_of_loop(source: &str, number: usize) -> Option<u32> {
    loops::all(&tokens(source).collect::<Vec<_>>()).get(number.checked_sub(1)?).map(|own| own.keyword.line)
}

/// A fragment that is discarded could not tell of its loop.
fn kept_fragments(tokens: &[Token<'_>]) -> Vec<Insertion> {
    let discards = tokens.iter().filter(|token| token.text == "discard");
    discards.map(|token| (token.start, "if (vertexlabStopped()) {} else ".to_owned())).collect()
}

/// The output that reaches the picture, where there is no doubt which, and it has four channels.
fn color_output(source: &str, tokens: &[Token<'_>]) -> Option<String> {
    let outputs: Vec<_> =
        declarations(source, Stage::Fragment).into_iter().filter(|own| own.storage == Storage::Out).collect();
    match &outputs[..] {
        [] => tokens.iter().any(|token| token.text == "gl_FragColor").then(|| "gl_FragColor".to_owned()),
        [only] if only.type_name == "vec4" && only.array.is_none() && only.location.unwrap_or(0) == 0 => {
            Some(only.name.clone())
        }
        _ => None,
    }
}

/// A number of which only the compiler does not know that.
fn never_negative(tokens: &[Token<'_>], stage: Stage) -> &'static str {
    match stage {
        Stage::Vertex if Dialect::from_tokens(tokens) == Some(Dialect::WEBGL_1) => "gl_DepthRange.far",
        Stage::Vertex => "float(gl_VertexID)",
        Stage::TessControl | Stage::TessEvaluation => "float(gl_PrimitiveID)",
        Stage::Geometry => "float(gl_PrimitiveIDIn)",
        Stage::Fragment => "gl_FragCoord.x",
    }
}

/// Renames `main` to `vertexlabUnguarded`, and adds the count of turns and `vertexlabStopped`.
fn with_loop_limit(
    tokens: &[Token<'_>],
    stage: Stage,
    limit: LoopLimit,
    insertions: Vec<Insertion>,
    before: &str,
    after: &str,
) -> String {
    let never_negative = never_negative(tokens, stage);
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
    rewrite_tokens(tokens, insertions, &before, &[("main", "vertexlabUnguarded")], &after)
}
