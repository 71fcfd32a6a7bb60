//! Arithmetic whose result GLSL leaves open, where that reaches the picture.
//!
//! Switched off, a suspect gives the nearest sensible value. Switched on, it gives what some driver might.

use super::{
    flow::{Flow, Place},
    quotients,
    trial::{Edit, Effect, Suspect},
};
use crate::{
    explain::{Finding, Rule, rule::rules},
    glsl::{
        Dialect, Scalar, Storage, Token, Type, storage, tokens,
        tree::{Kind, Node, SymbolKind},
    },
    preset::Stage,
};

rules! {
    "Undefined values";
    Warning OUT_OF_DOMAIN "undefined-result" "GLSL defines some functions only for some arguments. Elsewhere one graphics card gives NaN, which spreads to all that is made from it and often shows as black, and another gives some number.";
    Warning BY_ZERO "division-by-zero" "A float that is divided by 0 becomes infinite, and 0 ÷ 0 becomes NaN. Many phones give some other number.";
    Note REVERSED_EDGES "smoothstep-reversed" "`smoothstep` is undefined unless its first edge is below its second. Most drivers happen to give a falling curve, and some do not.";
    Warning PAST_THE_ARRAY "index-past-the-array" "GLSL does not check an index. Past an array's end, a driver may give any element, 0, or something else.";
    Warning UNSET "read-before-written" "A variable, an `out` parameter and an output start with whatever was there before. On many drivers that is often 0, so the mistake shows only elsewhere. WebGL always makes it 0.";
}

/// A row of a correct shader's pixels may land on a horizon or an axis.
const LEAST_ROWS: f64 = 1.5;

/// A function that is defined only for some arguments. The GLSL is for one component of `a`, `b` and `c`.
struct Partial {
    names: &'static [&'static str],
    is_outside: &'static str,
    sensible: &'static str,
    possible: &'static str,
    rare: &'static str,
    /// Follows the function's name, and then the first argument.
    title: &'static str,
    fault: &'static str,
    /// The first argument, as `{}`, kept where the function is defined.
    kept_inside: Option<&'static str>,
}

#[rustfmt::skip]
const PARTIALS: [Partial; 7] = [
    Partial { names: &["pow"], is_outside: "a < 0.0", sensible: "0.0", possible: "NAN", rare: "F(-a, b)",
        title: "of a negative number", fault: "is below 0", kept_inside: Some("max({}, 0.0)") },
    Partial { names: &["sqrt"], is_outside: "a < 0.0", sensible: "1e-4", possible: "NAN", rare: "F(-a)",
        title: "of a negative number", fault: "is below 0", kept_inside: Some("max({}, 0.0)") },
    Partial { names: &["log", "log2", "inversesqrt"], is_outside: "a <= 0.0", sensible: "(a < 0.0 ? 0.5 : F(1e-6))", possible: "(a < 0.0 ? NAN : F(a))", rare: "F(max(-a, 1e-6))",
        title: "of 0 or less", fault: "is 0 or below", kept_inside: Some("max({}, 1e-6)") },
    Partial { names: &["acos", "asin"], is_outside: "abs(a) > 1.0", sensible: "F(sign(a))", possible: "NAN", rare: "F(abs(a) > 1.001 ? 0.0 : sign(a))",
        title: "outside -1 to 1", fault: "is outside that range", kept_inside: Some("clamp({}, -1.0, 1.0)") },
    Partial { names: &["mod"], is_outside: "b == 0.0", sensible: "a", possible: "NAN", rare: "0.0",
        title: "by 0", fault: "is divided by 0", kept_inside: None },
    Partial { names: &["clamp"], is_outside: "b > c", sensible: "clamp(a, c, b)", possible: "c", rare: "b",
        title: "with its bounds the wrong way round", fault: "is clamped between a lower bound and a smaller upper one", kept_inside: None },
    Partial { names: &["smoothstep"], is_outside: "a > b", sensible: "1.0 - smoothstep(b, a, c)", possible: "step(a, c)", rare: "0.0",
        title: "with its edges the wrong way round", fault: "is above the second edge", kept_inside: None },
];

pub fn suspects<'a>(flow: &'a Flow<'_, '_, '_>) -> Vec<Suspect<'a>> {
    let running = flow.places().filter(|place| !place.node.is_constant());
    let arithmetic = running.filter_map(|place| {
        partial(flow, place)
            .or_else(|| normalize(flow, place))
            .or_else(|| division(flow, place))
            .or_else(|| index(flow, place))
    });
    // A quotient of 0 is often why the arithmetic goes wrong.
    unset(flow).chain(quotients::suspects(flow)).chain(arithmetic).collect()
}

/// The type that a function of floats is handed it as.
fn as_floats(argument: Place<'_>) -> Option<Type> {
    argument
        .numeric()
        .filter(|of| of.columns == 1 && of.scalar != Scalar::Double)
        .map(|of| Type { scalar: Scalar::Float, ..of })
}

/// GLSL for one component, done for each of the result's.
fn each_component(result: Type, parameters: &[Type], one: &str) -> String {
    let component = |letter: char| {
        let word = |token: Token<'_>| match ["a", "b", "c"].iter().position(|name| *name == token.text) {
            Some(nth) if parameters[nth].rows > 1 => format!("{}.{letter}", token.text),
            _ => token.text.to_owned(),
        };
        tokens(one).map(word).collect::<String>()
    };
    format!("{result}({})", "xyzw".chars().take(result.rows).map(component).collect::<Vec<_>>().join(", "))
}

/// Whether the text alone shows that a value is never below 0.
fn is_never_negative(flow: &Flow<'_, '_, '_>, place: Place<'_>, depth: usize) -> bool {
    let (place, holds) =
        (place.without_parentheses(), |part| depth < 4 && is_never_negative(flow, part, depth + 1));
    place.node.value().is_some_and(|value| value >= 0.0)
        || place.call_of(&["abs", "length", "distance", "exp", "fract", "smoothstep", "step"]).is_some()
        || place.call_of(&["max"]).is_some_and(|both| both.into_iter().any(holds))
        || place.call_of(&["clamp"]).is_some_and(|all| all.get(1).is_some_and(|&least| holds(least)))
        || flow.definitions(place).is_some_and(|all| all.into_iter().all(holds))
}

fn partial<'a>(flow: &'a Flow<'_, '_, '_>, place: Place<'a>) -> Option<Suspect<'a>> {
    let (function, arguments) =
        PARTIALS.iter().find_map(|function| Some((function, place.call_of(function.names)?)))?;
    let (name, result) = (place.node.text(), place.floats()?);
    let parameters: Vec<Type> =
        arguments.iter().map(|&argument| as_floats(argument)).collect::<Option<_>>()?;
    let is_ordered = |low: &Place<'_>, high: &Place<'_>| {
        low.node.value().zip(high.node.value()).is_some_and(|(low, high)| low <= high)
    };
    let is_safe = match (name, &arguments[..]) {
        ("pow", [base, _]) | ("sqrt", [base]) => is_never_negative(flow, *base, 0),
        ("clamp", [_, low, high]) | ("smoothstep", [low, high, _]) => is_ordered(low, high),
        ("mod", [_, divisor]) => divisor.node.value().is_some_and(|value| value != 0.0),
        (_, arguments) => {
            arguments.len() != 1 || !matches!(name, "log" | "log2" | "inversesqrt" | "acos" | "asin")
        }
    };
    let Partial { is_outside, sensible, possible, rare, .. } = function;
    let usual = format!("F({})", ["a", "b", "c"].get(..arguments.len())?.join(", "));
    let one =
        format!("{is_outside} ? (ON ? {possible} : RARE ? {rare} : {sensible}) : {usual}").replace('F', name);
    let value = (!is_safe).then(|| each_component(result, &parameters, &one))?;
    let explain = move |effect: &Effect<'_>| {
        let rule = if name == "smoothstep" { REVERSED_EDGES } else { OUT_OF_DOMAIN };
        let cause = format!("{} {}", flow.quoted(arguments[0]), function.fault);
        let finding = undefined(
            flow,
            rule,
            place,
            format!("`{name}` {} is undefined", function.title),
            &cause,
            effect,
        )?;
        let texts: Vec<&str> = arguments.iter().map(|&argument| flow.text(argument)).collect();
        let fix = match (name, function.kept_inside, &texts[..]) {
            // A square is meant to be the same on both sides of 0, unlike a cosine's power.
            ("pow", _, [base, _]) if arguments[1].node.value() == Some(2.0) => {
                let fix = flow.rewriting(arguments[0], &format!("abs({base})"));
                return Some(
                    finding.with_fix(fix.filter(|fix| !flow.case.with(fix).planned().program.is_broken())),
                );
            }
            (_, Some(kept), _) => flow.rewriting(arguments[0], &kept.replace("{}", texts[0])),
            ("clamp", _, [value, high, low]) => {
                flow.rewriting(place, &format!("clamp({value}, {low}, {high})"))
            }
            ("smoothstep", _, [high, low, value]) => {
                flow.rewriting(place, &format!("(1.0 - smoothstep({low}, {high}, {value}))"))
            }
            _ => None,
        };
        Some(finding.with_fix(effect.if_it_gives(flow.case, effect.off, fix)))
    };
    Some(Suspect { place, edit: Edit::Instead, result, parameters, value, explain: Box::new(explain) })
}

/// `cause` is a sentence with no full stop.
fn undefined(
    flow: &Flow<'_, '_, '_>,
    rule: &'static Rule,
    place: Place<'_>,
    title: String,
    cause: &str,
    effect: &Effect<'_>,
) -> Option<Finding> {
    let cause = cause.strip_prefix("the ").map_or(cause.to_owned(), |rest| format!("The {rest}"));
    let detail = format!("{cause}, so {} is up to the graphics card.", effect.difference.extent());
    let [width, height] = effect.off.size;
    let is_wide = effect.difference.count() as f64 >= LEAST_ROWS * f64::from(width.max(height));
    flow.finding(rule, place, title, detail).filter(|_| is_wide)
}

/// A value that is wrong at every pixel alike is to be mended where it is made.
fn at_fixed_origin(flow: &Flow<'_, '_, '_>, finding: Finding, value: Place<'_>) -> Finding {
    let origin = flow.origin(value);
    let mut names =
        origin.node.descendants().filter(|part| part.kind() == Kind::Name).map(|name| origin.at(name));
    // What is worked out on the spot from one uniform is that uniform's fault.
    let only = names.next().filter(|first| {
        origin == value.without_parentheses()
            && flow.uniform(*first).is_some()
            && names.all(|name| name.node.text() == first.node.text())
    });
    if flow.is_fixed(value) { flow.moved_to(finding, only.unwrap_or(origin), value) } else { finding }
}

/// Of two parallel vectors, the one that is given as such. If that is the usual +Y, it is the eye that stands wrong.
fn up_or_eye<'a>(flow: &'a Flow<'_, '_, '_>, [a, b]: [Place<'a>; 2]) -> Option<Place<'a>> {
    let is_given = |place: Place<'_>| {
        place.floats().is_some_and(|of| of.rows == 3)
            && (place.node.is_constant() || flow.uniform(place).is_some())
    };
    let (up, view) = [(a, b), (b, a)].into_iter().find(|&(up, _)| is_given(flow.origin(up)))?;
    let numbers = match flow.uniform(flow.origin(up)) {
        Some(uniform) => flow.value_of(uniform),
        None => flow.origin(up).node.children().filter_map(Node::value).collect(),
    };
    let is_eye = |part: &Place<'_>| {
        is_given(*part) && (part.node.is_in(Kind::Initializer) || part.node.kind() == Kind::Name)
    };
    let eye = flow.sources(view).into_iter().find(is_eye);
    Some(eye.filter(|_| numbers == [0.0, 1.0, 0.0]).unwrap_or(up))
}

fn normalize<'a>(flow: &'a Flow<'_, '_, '_>, place: Place<'a>) -> Option<Suspect<'a>> {
    let (&[vector], result) = (&place.call_of(&["normalize"])?[..], place.floats()?) else { return None };
    // Any direction would do. With none, the light that NaN puts out would stay out.
    let value = format!(
        "dot(a, a) == 0.0 ? (ON ? {result}(NAN) : normalize({result}(RARE ? -1.0 : 1.0))) : normalize(a)"
    );
    let explain = move |effect: &Effect<'_>| {
        let title = "`normalize` of a zero vector is undefined".to_owned();
        let (cause, culprit) = match flow.origin(vector).call_of(&["cross"]).as_deref() {
            Some(&[a, b]) => (
                format!(
                    "{} and {} are parallel, as when up lies along the view",
                    flow.quoted(a),
                    flow.quoted(b)
                ),
                up_or_eye(flow, [a, b]).unwrap_or(vector),
            ),
            _ => (format!("{} has no length", flow.quoted(vector)), vector),
        };
        Some(at_fixed_origin(flow, undefined(flow, OUT_OF_DOMAIN, place, title, &cause, effect)?, culprit))
    };
    Some(Suspect {
        place,
        edit: Edit::Instead,
        result,
        parameters: vec![result],
        value,
        explain: Box::new(explain),
    })
}

fn division<'a>(flow: &'a Flow<'_, '_, '_>, place: Place<'a>) -> Option<Suspect<'a>> {
    let ([dividend, divisor], result) = (place.operands(&["/", "/="])?, place.floats()?);
    divisor.node.value().is_none_or(|value| value == 0.0).then_some(())?;
    let parameters = vec![as_floats(dividend)?, as_floats(divisor)?];
    let value = each_component(result, &parameters, "b == 0.0 ? (ON ? a / ZERO : 0.5) : a / b");
    let explain = move |effect: &Effect<'_>| {
        let finding = undefined(
            flow,
            BY_ZERO,
            place,
            "This divides by 0".to_owned(),
            &format!("{} is 0", flow.quoted(divisor)),
            effect,
        )?;
        // A glow that is infinitely bright inside its shape is a well-known trick.
        let is_guarded =
            divisor.without_parentheses().call_of(&["max"]).is_some() && dividend.node.is_constant();
        Some(if is_guarded { finding.into_note() } else { at_fixed_origin(flow, finding, divisor) })
    };
    Some(Suspect { place, edit: Edit::Instead, result, parameters, value, explain: Box::new(explain) })
}

fn index<'a>(flow: &'a Flow<'_, '_, '_>, element: Place<'a>) -> Option<Suspect<'a>> {
    let (array, place) = element
        .child(0)
        .zip(element.child(1))
        .filter(|(_, index)| element.node.kind() == Kind::Index && !index.node.is_constant())?;
    let of_numbers = || array.numeric().map(|of| if of.columns > 1 { of.columns } else { of.rows } as u32);
    let length = array
        .node
        .data_type()
        .lengths
        .first()
        .copied()
        .unwrap_or_else(of_numbers)
        .filter(|&length| length > 1)?;
    // An array of samplers or of a patch's vertices takes only some kinds of index.
    let is_plain = element.numeric().is_some() || element.node.data_type().record().is_some();
    let result = place
        .numeric()
        .filter(|_| is_plain && matches!(flow.stages[place.stage].0, Stage::Vertex | Stage::Fragment))?;
    let last = length - 1;
    let value =
        format!("{result}(int(a) < 0 ? (ON ? {last} : 0) : int(a) > {last} ? (ON ? 0 : {last}) : int(a))");
    let explain = move |effect: &Effect<'_>| {
        let title = format!("The index runs outside {}", flow.quoted(array));
        let cause = format!("{} is not within 0 to {last}", flow.quoted(place));
        let finding = undefined(flow, PAST_THE_ARRAY, element, title, &cause, effect)?;
        // A loop's counter goes as far as its condition lets it. One that starts below 0 was never meant as an index.
        let counter = flow.origin(place);
        let declared = counter.node.symbol().map(|symbol| flow.tree(counter).declaration(symbol));
        let origin =
            match declared.and_then(|name| name.parent()?.parent()?.child_of(Kind::Condition)?.child(0)) {
                Some(_) if declared.and_then(|name| name.child(0)?.child(0)?.value()) < Some(0.0) => place,
                Some(condition) => counter.at(condition),
                None => counter,
            };
        Some(flow.moved_to(finding, origin, place))
    };
    Some(Suspect {
        place,
        edit: Edit::Around,
        result,
        parameters: vec![result],
        value,
        explain: Box::new(explain),
    })
}

/// Variables and outputs of floats that may be read before they are written.
fn unset<'a>(flow: &'a Flow<'_, '_, '_>) -> impl Iterator<Item = Suspect<'a>> {
    flow.stages.iter().enumerate().flat_map(move |(stage, (kind, tree))| {
        let mut mentions = vec![Vec::new(); tree.symbols().len()];
        tree.all(Kind::Name)
            .for_each(|name| name.symbol_id().into_iter().for_each(|symbol| mentions[symbol].push(name)));
        tree.symbols().iter().zip(mentions).filter_map(move |(symbol, mentions)| {
            let place = Place { stage, node: tree.declaration(symbol) };
            let result = symbol
                .data_type
                .numeric()
                .filter(|of| of.scalar == Scalar::Float && place.node.child(0).is_none())?;
            let function = place.node.ancestors().find(|outer| outer.kind() == Kind::Function);
            let is_output = storage(place.node, *kind) == Some(Storage::Out)
                && matches!(kind, Stage::Vertex | Stage::Fragment);
            let is_plain = place
                .node
                .qualifiers()?
                .tokens()
                .all(|word| matches!(tree.text(word), "lowp" | "mediump" | "highp"));
            let (edit, scope) = match (symbol.kind, function) {
                (SymbolKind::Variable, Some(_)) if is_plain => {
                    (Edit::Initializer, place.node.parent()?.parent()?)
                }
                (SymbolKind::Variable, None) if is_plain || is_output => {
                    (Edit::Assignment(place.at(tree.main()?)), tree.main()?)
                }
                (SymbolKind::Parameter, Some(function)) if is_output => (
                    Edit::Assignment(place.at(function.child_of(Kind::Block)?)),
                    function.child_of(Kind::Block)?,
                ),
                _ => return None,
            };
            // Other checks tell of an output that is never written.
            let first = *mentions.first().filter(|_| !is_set_at_once(&mentions, scope))?;
            let value = format!("{result}(ON ? 0.6 : RARE ? NAN : 0.0)");
            let explain = move |effect: &Effect<'_>| explain_unset(flow, place, first, result, effect);
            Some(Suspect { place, edit, result, parameters: Vec::new(), value, explain: Box::new(explain) })
        })
    })
}

/// Whether a variable's first mention is a statement of its own block that gives all of it a value.
fn is_set_at_once(mentions: &[Node<'_>], block: Node<'_>) -> bool {
    let assignment = mentions[0]
        .parent()
        .filter(|it| it.kind() == Kind::Assignment && it.text() == "=" && it.child(0) == Some(mentions[0]));
    assignment.is_some_and(|it| {
        it.parent().and_then(Node::parent) == Some(block)
            && mentions.get(1).is_none_or(|next| next.tokens().start >= it.tokens().end)
    })
}

fn explain_unset(
    flow: &Flow<'_, '_, '_>,
    place: Place<'_>,
    first: Node<'_>,
    of: Type,
    effect: &Effect<'_>,
) -> Option<Finding> {
    let (name, is_variable) = (place.node.text(), !place.node.is(&["out", "varying"]));
    let title = format!("`{name}` is used before all of it has a value");
    let cause = format!("It starts with none, and is first used on line {}", flow.line(place.at(first)).1);
    let finding =
        undefined(flow, UNSET, if is_variable { place } else { place.at(first) }, title, &cause, effect)?;
    let zero = if of.components() == 1 { "0.0".to_owned() } else { format!("{of}(0.0)") };
    let fix = is_variable.then(|| flow.rewriting(place, &format!("{name} = {zero}"))).flatten();
    let finding = finding.with_fix(effect.if_it_gives(flow.case, effect.off, fix));
    let is_for_webgl = Dialect::of(flow.tree(place).source()).is_some_and(|dialect| dialect.es);
    Some(if is_for_webgl { finding.into_note() } else { finding })
}
