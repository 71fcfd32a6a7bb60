//! Mistakes in and around a geometry shader.

use super::source::{self, code, spliced};
use crate::{
    counts::{counted, grouped},
    explain::{Case, Finding, Fix, rule::rules},
    glsl::{
        GEOMETRY_COMPONENTS, Primitive, Storage, components_per_vertex, declarations, max_vertices,
        tree::{Kind, Node, Tree},
    },
    preset::{Choice, Field, Mode, Stage},
};

rules! {
    "Geometry shaders";
    Error INPUT "geometry-input" "A geometry shader runs once for each primitive that the draw's mode makes, so `layout(…) in` must name that kind. Otherwise the draw call is refused.";
    Warning TOO_FEW "max-vertices-too-small" "`max_vertices` counts every `EmitVertex` of one run, over all its strips. Vertices past it are dropped without an error.";
    Error TOO_MANY "max-vertices-too-large" "The GPU sets aside room for `max_vertices` in every run, and allows as few as 256.";
    Note CROWDED "too-many-components" "`max_vertices` times the numbers in each vertex is the room that one run needs. OpenGL promises only 1,024, and many graphics cards refuse to link a shader that needs more.";
    Warning NOTHING_EMITTED "nothing-emitted" "A geometry shader replaces its input. Only what it hands to `EmitVertex` is drawn, and a triangle needs three before `EndPrimitive`.";
    Warning STALE_OUTPUT "output-not-rewritten" "After `EmitVertex` every output is undefined. Some drivers keep the old values and others do not, so each vertex must write them all.";
}

/// Room for more than any likely run emits, yet within every driver's limits.
const ROOMY: u32 = 64;

pub fn input_differs_from_mode(case: &Case<'_, '_>) -> Option<Finding> {
    let (draw, source) = (case.draw(), case.glsl(Stage::Geometry)?);
    let (taken, given) = (case.interface()?.geometry_input?, Primitive::of(draw.mode));
    if taken == given || given == Primitive::Patches {
        return None;
    }
    let title =
        format!("The geometry shader takes `{}`, but the draw makes `{}`", taken.layout(), given.layout());
    let detail = format!("The mode is {}, so OpenGL refuses the draw.", draw.mode.label());
    let count = draw.count.or(case.planned().natural_count.map(|count| count as i64)).unwrap_or(0) as usize;
    let fitting = Mode::ALL.iter().copied().filter(|&mode| {
        Primitive::of(mode) == taken && (mode != mode.list() || count.is_multiple_of(mode.arity()))
    });
    let by_mode = fitting.map(|mode| {
        Fix::draw(format!("Set mode to {}", mode.label()), case.index, move |draw| draw.mode = mode)
    });
    let by_mode = by_mode
        .take(2)
        .find_map(|fix| case.if_it_shows(fix))
        .map(|fix| case.finding(INPUT, Field::MODE, &title, &detail).with_fix(fix));

    let code = code(source);
    let layout = code.iter().find(|token| token.text == taken.layout());
    let by_shader = || {
        let text = spliced(source, layout?.span(), given.layout());
        let fix = case.glsl_fix(format!("Take `{}`", given.layout()), Stage::Geometry, text);
        let finding = case.finding(INPUT, Field::GEOMETRY, &title, &detail);
        Some(finding.on_word(layout?.line, taken.layout()).with_fix(case.if_it_shows(fix)?))
    };
    // A loop over as many vertices as the mode gives shows which of the two was meant.
    let arity = draw.mode.arity().to_string();
    let loops_over_given = given != Primitive::Points
        && taken.corners().len() < draw.mode.arity()
        && code.windows(2).any(|pair| pair[0].text == "<" && pair[1].text == arity);
    let first = if loops_over_given { by_shader().or(by_mode) } else { by_mode.or_else(by_shader) };
    first.or_else(|| Some(case.finding(INPUT, Field::MODE, title, detail)))
}

/// The most vertices that any run gets out in whole primitives.
fn emitted_in_a_run(case: &Case<'_, '_>) -> Option<u32> {
    let trace = case.trace()?;
    let origins = (0..trace.rasterized().len()).filter_map(|corner| trace.origin(corner));
    origins.map(|[.., emit]| emit % 4096 + 1).max()
}

/// How many vertices a run emits when it has room, and the fix that gives it just that.
fn needed_vertices(case: &Case<'_, '_>, room: u32) -> Option<(u32, Fix)> {
    let source = case.glsl(Stage::Geometry)?;
    let (number, _) = max_vertices(source)?;
    let allowing = |most: u32| {
        let text = spliced(source, number.span(), &most.to_string());
        case.glsl_fix(format!("Set max_vertices to {most}"), Stage::Geometry, text)
    };
    let needed = emitted_in_a_run(&case.with(&allowing(room)))?;
    Some((needed, allowing(needed)))
}

pub fn too_many_vertices(case: &Case<'_, '_>) -> Option<Finding> {
    let (number, most) = max_vertices(case.glsl(Stage::Geometry)?).filter(|(_, most)| *most > ROOMY)?;
    let (needed, fix) = needed_vertices(case, ROOMY).filter(|(needed, _)| *needed < ROOMY)?;
    let detail =
        format!("It is {most}, which is more than the driver allows, and a run emits only {needed}.");
    let finding = case.finding(TOO_MANY, Field::GEOMETRY, "`max_vertices` is too large", detail);
    Some(finding.on_token(&number).with_fix(fix))
}

pub fn check(case: &Case<'_, '_>) -> Option<Finding> {
    let (source, trace) = (case.glsl(Stage::Geometry)?, case.trace()?);
    let (_, most) = max_vertices(source).unzip();
    // Trying more room takes a compile, so only where a run could have filled what it has.
    let is_straight = !["for", "while", "define"].iter().any(|word| source::mentions(source, word))
        && source.matches("void").count() == 1;
    let is_roomy = emitted_in_a_run(case).is_some_and(|emitted| Some(emitted + 3) <= most)
        || (is_straight && Some(source.matches("EmitVertex").count() as u32) <= most);
    ((!is_roomy).then(|| too_few_vertices(case, source)).flatten())
        .or_else(|| {
            (trace.fates.is_empty() && trace.funnel.primitives.0 > 0).then(|| nothing_emitted(case, source))
        })
        .or_else(|| stale_output(case, source))
}

pub fn crowded(case: &Case<'_, '_>) -> Option<Finding> {
    let source = case.glsl(Stage::Geometry)?;
    let ((number, vertices), components) = (max_vertices(source)?, components_per_vertex(source));
    let fitting =
        GEOMETRY_COMPONENTS.checked_div(components).filter(|&fitting| fitting < vertices as usize)?;
    let detail = format!(
        "{vertices} vertices of {components} numbers each make {}, and some cards allow only 1,024. \
         `max_vertices` could be {fitting} there.",
        grouped(vertices as usize * components)
    );
    let title = "Some graphics cards will refuse this geometry shader";
    Some(case.finding(CROWDED, Field::GEOMETRY, title, detail).on_token(&number))
}

/// Too little room for even one primitive. This is asked before anything is drawn, since Mesa's
/// software renderer writes past its own memory on such a draw.
pub fn no_room(case: &Case<'_, '_>) -> Option<Finding> {
    let source = case.glsl(Stage::Geometry)?;
    let corners = [("triangle_strip", 3), ("line_strip", 2)]
        .into_iter()
        .find(|(word, _)| source::mentions(source, word))?
        .1;
    (max_vertices(source)?.1 < corners).then(|| too_few_vertices(case, source))?
}

fn too_few_vertices(case: &Case<'_, '_>, source: &str) -> Option<Finding> {
    let (number, most) = max_vertices(source)?;
    let room = ROOMY.max(most.saturating_add(most / 2));
    let (needed, fix) = needed_vertices(case, room).filter(|(needed, _)| *needed > most)?;
    let at_least = if needed == room { "at least " } else { "" };
    let detail =
        format!("It is {most}, but a run emits {at_least}{needed} vertices, and the rest are dropped.");
    let finding = case.finding(TOO_FEW, Field::GEOMETRY, "`max_vertices` is too small", detail);
    Some(finding.on_token(&number).with_fix(fix))
}

fn nothing_emitted(case: &Case<'_, '_>, source: &str) -> Finding {
    let tree = Tree::of(source);
    let find = |function| calls(tree.root(), function).next();
    let fix = |label: &str, text: String| case.if_it_shows(case.glsl_fix(label, Stage::Geometry, text));
    let primitives = counted(case.trace().map_or(0, |trace| trace.funnel.primitives.0), "primitive");
    let (detail, at, fix) = match (find("EmitVertex"), find("EndPrimitive")) {
        (None, _) => {
            // The vertex is complete at the end of the block that places it.
            let written = source::writes(&tree, "gl_Position").first().copied();
            let block =
                written.and_then(|written| written.ancestors().find(|outer| outer.kind() == Kind::Block));
            let emitting = written.zip(block).and_then(|(written, block)| {
                let end = calls(block, "EndPrimitive").find(|end| end.key() > written.key());
                let end = &tree.tokens()[end.map_or(block.tokens().end - 1, Node::key)];
                fix("Call `EmitVertex()`", source::inserted_before(source, end.span.start, "EmitVertex();"))
            });
            ("It never calls `EmitVertex()`.".to_owned(), written, emitting)
        }
        (Some(emit), end) => {
            let early = end.and_then(|end| {
                fix("Take this `EndPrimitive()` out", spliced(source, end.parent()?.span(), ""))
            });
            let why = if early.is_some() {
                "`EndPrimitive()` ends each strip before it is long enough"
            } else {
                "no run emits enough vertices to make one of its own"
            };
            (
                format!("It is given {primitives}, but {why}."),
                if early.is_some() { end } else { Some(emit) },
                early,
            )
        }
    };
    case.finding(NOTHING_EMITTED, Field::GEOMETRY, "The geometry shader emits nothing", detail)
        .on_line(at.map(|at| at.lexeme().line))
        .with_fix(fix)
}

fn calls<'a>(within: Node<'a>, function: &str) -> impl Iterator<Item = Node<'a>> {
    within.descendants().filter(move |node| node.kind() == Kind::Call && node.text() == function)
}

fn stale_output(case: &Case<'_, '_>, source: &str) -> Option<Finding> {
    let tree = Tree::of(source);
    let (main, emits) = (tree.main()?, calls(tree.root(), "EmitVertex").collect::<Vec<_>>());
    // Where a function of the user's writes or emits, the order cannot be read off the page.
    let are_in_main = |nodes: &[Node<'_>]| nodes.iter().all(|node| main.tokens().contains(&node.key()));
    let outputs = declarations(source, Stage::Geometry)
        .into_iter()
        .filter(|output| output.storage == Storage::Out && !output.flat);
    let outputs: Vec<Vec<Node<'_>>> = outputs
        .map(|output| source::writes(&tree, &output.name))
        .filter(|writes| are_in_main(writes) && are_in_main(&emits))
        .collect();
    emits.iter().enumerate().find_map(|(nth, &emit)| {
        let after_emit = emits[..nth].last().map(|previous| previous.key());
        let after_emit =
            after_emit.filter(|&previous| (previous..emit.key()).all(|token| tree.text(token) != "else"));
        let since =
            emit.ancestors().filter(|outer| outer.is_loop()).map(Node::key).chain(after_emit).max()?;
        let last_writes =
            outputs.iter().filter_map(|writes| writes.iter().rfind(|written| written.key() < emit.key()));
        let written = last_writes.copied().find(|written| written.key() < since)?;
        let (name, statement) =
            (written.text(), written.ancestors().find(|outer| outer.kind() == Kind::Statement)?);
        let text = source::inserted_before(source, emit.span().start, &source[statement.span()]);
        let fix =
            case.if_it_shows(case.glsl_fix(format!("Write `{name}` again here"), Stage::Geometry, text));
        let detail = format!(
            "It is written at line {}, but an `EmitVertex()` since then leaves it undefined for this vertex.",
            written.lexeme().line
        );
        let title = format!("`{name}` is not written for every vertex");
        let finding = case.finding(STALE_OUTPUT, Field::GEOMETRY, title, detail);
        Some(finding.on_word(emit.lexeme().line, "EmitVertex").with_fix(fix))
    })
}
