//! Normals and directions that have the wrong length, or that point the wrong way.
//!
//! Switched off, a suspect is as it was written. Switched on, it is mended.

use std::iter::successors;

use glam::{DVec3, DVec4};

use super::{
    flow::{Flow, Place},
    trial::{Edit, Effect, Suspect},
    vectors::Meaning,
};
use crate::{
    explain::{
        Finding, Fix,
        difference::{Difference, brightness},
        rule::rules,
    },
    glsl::{Scalar, Type, tree::Kind},
    preset::{Field, FieldPath},
    scene::Feed,
};

rules! {
    "Normals and directions";
    Warning NOT_UNIT "not-unit-length" "`dot` is the cosine of an angle, and `reflect` a mirror, only for vectors of length 1. A matrix that scales changes a normal's length, and so does interpolation between vertices.";
    Warning MOVED "normal-is-moved" "With w = 1, a matrix moves a vector as well as turning it. That is right for a position. A direction has w = 0.";
    Warning SKEWED "normal-not-perpendicular" "A matrix that stretches one axis tilts a normal the wrong way. Normals take the inverse of its transpose.";
    Warning INWARD "normals-face-inwards" "A surface is lit on the side that its normal points to. With normals that point into a solid, the side towards the light is dark.";
    Warning IN_DEGREES "angle-in-degrees" "`sin`, `cos` and `tan` take radians. `radians(45.0)` converts.";
}

const VEC3: Type = Type::vector(Scalar::Float, 3);

pub fn suspects<'a>(flow: &'a Flow<'_, '_, '_>) -> Vec<Suspect<'a>> {
    // A wrong matrix changes a normal's length too, so it comes first.
    let causes = [moved, skewed, negated, unlit, in_degrees]
        .into_iter()
        .flat_map(|cause| flow.places().filter_map(move |place| cause(flow, place)));
    let operands = flow.places().flat_map(|place| unit_operands(flow, place).unwrap_or_default());
    causes.chain(operands.filter_map(|operand| not_unit(flow, operand))).collect()
}

fn is_normal(flow: &Flow<'_, '_, '_>, place: Place<'_>) -> bool {
    flow.vector(place).meaning == Some(Meaning::Normal)
}

/// A matrix, and the normal that it is multiplied with.
fn transformed<'a>(flow: &Flow<'_, '_, '_>, product: Place<'a>) -> Option<[Place<'a>; 2]> {
    product.operands(&["*"]).filter(|[matrix, normal]| {
        matrix.floats().is_some_and(|of| of.columns == of.rows && of.rows > 2) && is_normal(flow, *normal)
    })
}

fn moved<'a>(flow: &'a Flow<'_, '_, '_>, product: Place<'a>) -> Option<Suspect<'a>> {
    let [_, place] = transformed(flow, product)?;
    let &[normal, w] = &place.call_of(&["vec4"])?[..] else { return None };
    w.node.value().filter(|&w| w != 0.0)?;
    let explain = move |effect: &Effect<'_>| {
        let detail =
            format!("So the matrix moves it like a position, which changes {}.", effect.difference.extent());
        let finding = flow.finding(
            MOVED,
            w,
            format!("The normal {} is given a w of {}", flow.quoted(normal), flow.text(w)),
            detail,
        )?;
        Some(finding.with_fix(effect.if_it_gives(flow.case, effect.on, flow.rewriting(w, "0.0"))))
    };
    let (result, value) = (place.floats()?, "ON ? vec4(a.xyz, 0.0) : a".to_owned());
    Some(Suspect {
        place,
        edit: Edit::Around,
        result,
        parameters: vec![result],
        value,
        explain: Box::new(explain),
    })
}

fn skewed<'a>(flow: &'a Flow<'_, '_, '_>, place: Place<'a>) -> Option<Suspect<'a>> {
    let [matrix, normal] = transformed(flow, place).filter(|[matrix, _]| !flow.matrix(*matrix).is_derived)?;
    // Only a matrix that the positions go through too is known to be theirs.
    let uniforms = |start| {
        flow.sources(start)
            .into_iter()
            .filter_map(|part| flow.uniform(part))
            .filter(|uniform| uniform.glsl_type.columns > 1)
    };
    let placing: Vec<_> = flow.positions().into_iter().flat_map(uniforms).collect();
    let is_own =
        uniforms(matrix).next().is_some() && uniforms(matrix).all(|uniform| placing.contains(&uniform));
    let is_inverted = flow
        .sources(matrix)
        .into_iter()
        .any(|part| part.node.kind() == Kind::Call && !matches!(part.node.text(), "mat3" | "mat4"));
    ((is_own || flow.matrix(matrix).spaces.is_some()) && !is_inverted).then_some(())?;
    let (result, parameters) = (place.floats()?, vec![matrix.floats()?, normal.floats()?]);
    // The cofactors are the inverse of the transpose, but for a factor.
    let cofactors = "mat3(cross(a[1].xyz, a[2].xyz), cross(a[2].xyz, a[0].xyz), cross(a[0].xyz, a[1].xyz))";
    let usual = "mat3(a[0].xyz, a[1].xyz, a[2].xyz) * b.xyz";
    let right = format!(
        "normalize({cofactors} * b.xyz) * length({usual}) * sign(dot(a[0].xyz, cross(a[1].xyz, a[2].xyz)))"
    );
    let value = format!(
        "ON ? a * b + {result}({right} - {usual}{}) : a * b",
        if result.rows == 4 { ", 0.0" } else { "" }
    );
    let explain = move |effect: &Effect<'_>| {
        let detail = format!(
            "{} stretches the axes unevenly, which changes {}.",
            flow.quoted(matrix),
            effect.difference.extent()
        );
        let finding =
            flow.finding(SKEWED, place, "The normal is no longer perpendicular to its surface", detail)?;
        if flow.uniform(matrix).is_some_and(|uniform| uniform.name.to_lowercase().contains("norm")) {
            return Some(flow.moved_to(finding, matrix, place));
        }
        let fix = flow.rewriting(matrix, &format!("transpose(inverse({}))", flow.text(matrix)));
        Some(finding.with_fix(effect.if_it_gives(flow.case, effect.on, fix)))
    };
    Some(Suspect { place, edit: Edit::Instead, result, parameters, value, explain: Box::new(explain) })
}

/// A normal that is turned round where it is stored. In a `dot`, the minus may as well belong to the light.
fn negated<'a>(flow: &'a Flow<'_, '_, '_>, place: Place<'a>) -> Option<Suspect<'a>> {
    let normal = place.child(0).filter(|_| place.node.kind() == Kind::Unary && place.node.text() == "-")?;
    let mut outer = place.node.ancestors();
    let is_chosen = outer.any(|outer| {
        matches!(outer.kind(), Kind::If | Kind::Conditional)
            || matches!(outer.text(), "dot" | "reflect" | "refract")
    });
    let result =
        place.floats().filter(|_| !is_chosen && is_normal(flow, normal) && is_seen_from_outside(flow))?;
    let explain = move |effect: &Effect<'_>| {
        (brightness(effect.on) > brightness(effect.off)).then_some(())?;
        let detail = format!(
            "{} is turned round here, which darkens {}.",
            flow.quoted(normal),
            effect.difference.extent()
        );
        let finding = flow.finding(INWARD, place, "The normals face inwards", detail)?;
        Some(finding.with_fix(effect.if_it_gives(
            flow.case,
            effect.on,
            flow.rewriting(place, flow.text(normal)),
        )))
    };
    Some(Suspect {
        place,
        edit: Edit::Around,
        result,
        parameters: vec![result],
        value: "ON ? -a : a".to_owned(),
        explain: Box::new(explain),
    })
}

/// The cross product or the gradient that a normal is worked out by.
fn derivation<'a>(flow: &'a Flow<'_, '_, '_>, normal: Place<'a>) -> Option<Place<'a>> {
    let earlier =
        |place: &Place<'a>| match place.call_of(&["normalize"]).or_else(|| flow.definitions(*place))?[..] {
            [only] => Some(only.without_parentheses()),
            _ => None,
        };
    let origin = successors(Some(normal), earlier).take(16).last()?;
    let calls = flow.sources(origin).into_iter().filter(|part| part.node.kind() == Kind::Call);
    let is_gradient =
        origin.node.kind() != Kind::Name && calls.filter(|call| call.node.symbol_id().is_some()).count() >= 3;
    Some(origin).filter(|_| (is_gradient || origin.call_of(&["cross"]).is_some()) && !flow.is_fixed(origin))
}

/// A normal whose sign is the shader's own doing, and that catches next to no light. The probe gives it none at all.
fn unlit<'a>(flow: &'a Flow<'_, '_, '_>, dot: Place<'a>) -> Option<Suspect<'a>> {
    let is_clamped = dot.at(dot.node.parent()?).call_of(&["max", "clamp"]).is_some();
    let operands = dot.call_of(&["dot"]).filter(|_| is_clamped)?;
    let (place, origin) = operands
        .into_iter()
        .filter(|&operand| {
            let is_ray = operand.call_of(&["reflect"]).is_some()
                || flow.vector(operand).meaning == Some(Meaning::Direction);
            operand.floats() == Some(VEC3) && !is_ray
        })
        .find_map(|operand| Some((operand, derivation(flow, operand)?)))?;
    let explain = move |effect: &Effect<'_>| {
        let dark = (effect.probe)()?;
        let [lit, turned] =
            [effect.off, effect.on].map(|picture| Difference::between(picture, &dark).count());
        (brightness(effect.on) > brightness(effect.off) && turned > 3 * lit).then_some(())?;
        let detail = format!(
            "Hardly any faces the light on line {}. Turned round, they brighten {}.",
            flow.line(dot).1,
            effect.difference.extent()
        );
        // The light may be behind the object on purpose.
        Some(flow.finding(INWARD, origin, "The normals may face inwards", detail)?.into_note())
    };
    let value = "ON ? -a : PROBE ? vec3(0.0) : a".to_owned();
    Some(Suspect {
        place,
        edit: Edit::Around,
        result: VEC3,
        parameters: vec![VEC3],
        value,
        explain: Box::new(explain),
    })
}

/// From inside a room or a sky, some of it is behind the eye.
fn is_seen_from_outside(flow: &Flow<'_, '_, '_>) -> bool {
    flow.case
        .trace()
        .is_some_and(|trace| (0..trace.rasterized().len()).all(|corner| trace.clip(corner).w > 0.0))
}

fn in_degrees<'a>(flow: &'a Flow<'_, '_, '_>, call: Place<'a>) -> Option<Suspect<'a>> {
    let place = *call.call_of(&["tan"])?.first()?;
    let sources = flow.sources(place);
    let is_in_constant =
        call.node.ancestors().any(|outer| outer.kind() == Kind::Declaration && outer.is(&["const"]));
    // An angle that grows with time passes any number.
    (flow.is_fixed(place) && !is_in_constant).then_some(())?;
    let explain = move |effect: &Effect<'_>| {
        let detail = format!("{} is far more than half a turn, which is 3.14.", flow.quoted(place));
        let finding = flow.finding(IN_DEGREES, call, "`tan` is given degrees", detail)?;
        // A function that takes radians is handed degrees by its caller.
        let is_handed = |part: &&Place<'_>| {
            let call =
                part.node.parent().filter(|call| call.kind() == Kind::Call && call.symbol_id().is_some());
            let given = || flow.value_of(flow.uniform(**part)?).first().copied();
            call.is_some() && part.node.value().or_else(given).is_some_and(|value| value >= 10.0)
        };
        let degrees = *sources.iter().find(is_handed).unwrap_or(&place);
        let fix = flow.rewriting(degrees, &format!("radians({})", flow.text(degrees)));
        let finding = if degrees == place {
            finding
        } else {
            flow.moved_to(finding, degrees.at(degrees.node.parent()?), call)
        };
        Some(finding.with_fix(effect.if_it_gives(flow.case, effect.on, fix)))
    };
    let (result, value) =
        (place.floats().filter(|of| of.rows == 1)?, "ON && a >= 5.0 && a < 90.0 ? radians(a) : a".to_owned());
    Some(Suspect {
        place,
        edit: Edit::Around,
        result,
        parameters: vec![result],
        value,
        explain: Box::new(explain),
    })
}

/// A normal that no attribute gives, as in ray marching, is known only by its name.
fn is_computed_normal(flow: &Flow<'_, '_, '_>, place: Place<'_>) -> bool {
    let name = place.node.text().to_lowercase();
    (matches!(&*name, "n" | "nor" | "nrm" | "norm") || name.ends_with("normal"))
        && (flow.vector(place).is_unit || derivation(flow, place).is_some())
        && !flow.is_fixed(place)
}

/// Whether a `dot` is taken for the cosine of the angle between a surface, or a ray off it, and a direction.
pub(super) fn is_cosine(flow: &Flow<'_, '_, '_>, dot: Place<'_>, [a, b]: [Place<'_>; 2]) -> bool {
    let meanings = [a, b].map(|operand| flow.vector(operand).meaning);
    let is_reflected =
        |operand| flow.sources(operand).into_iter().any(|part| part.call_of(&["reflect"]).is_some());
    let is_of_light = meanings.contains(&Some(Meaning::Normal))
        || [(a, b), (b, a)].into_iter().any(|(normal, light)| {
            is_computed_normal(flow, normal)
                && (flow.is_fixed(light) || meanings.contains(&Some(Meaning::Direction)))
        })
        || (meanings.contains(&Some(Meaning::Direction)) && (is_reflected(a) || is_reflected(b)));
    // It may also be a length along a vector, or be divided by the lengths afterwards.
    let is_scaled =
        dot.node.ancestors().skip(1).take_while(|outer| outer.data_type().numeric().is_some()).any(|outer| {
            let mut others =
                outer.children().filter(|other| !other.descendants().any(|inner| inner == dot.node));
            let is_operand =
                |other| [a, b].iter().any(|operand| flow.text(*operand) == flow.text(dot.at(other)));
            let is_length = |other| {
                flow.sources(dot.at(other))
                    .into_iter()
                    .any(|part| part.call_of(&["length", "inversesqrt", "sqrt"]).is_some())
            };
            match outer.text() {
                "/" => others.any(|other| !other.is_constant()),
                "*" => {
                    others.any(|other| is_operand(other) || (other.kind() == Kind::Call && is_length(other)))
                }
                _ => false,
            }
        });
    is_of_light && !meanings.contains(&Some(Meaning::Position)) && flow.text(a) != flow.text(b) && !is_scaled
}

/// The arguments of a call that must have a length of 1.
fn unit_operands<'a>(flow: &Flow<'_, '_, '_>, call: Place<'a>) -> Option<Vec<Place<'a>>> {
    match (call.node.text(), &call.call_of(&["dot", "reflect", "refract"])?[..]) {
        ("dot", &[a, b]) => is_cosine(flow, call, [a, b]).then(|| vec![a, b]),
        (_, &[_, normal, ..]) => is_normal(flow, normal).then(|| vec![normal]),
        _ => None,
    }
}

fn not_unit<'a>(flow: &'a Flow<'_, '_, '_>, place: Place<'a>) -> Option<Suspect<'a>> {
    (place.floats() == Some(VEC3) && !flow.vector(place).is_unit).then_some(())?;
    let explain = move |effect: &Effect<'_>| {
        let origin = origin_of(flow, place);
        let named = if origin.node.kind() == Kind::Binary { place } else { origin };
        let detail = format!(
            "It is used as a direction on line {}, where its length changes {}.",
            flow.line(place).1,
            effect.difference.extent()
        );
        let title = format!("The length of {} is not 1", flow.quoted(named));
        let finding = flow.finding(NOT_UNIT, origin, title, detail)?;
        let fix = flow.rewriting(origin, &format!("normalize({})", flow.text(origin.without_parentheses())));
        // Where it is made, the fix mends every use at once, so the picture may change by more.
        let is_mended = |fix: &Fix| {
            let fixed = flow.case.with(fix);
            !fixed.planned().program.is_broken() && fixed.drawn().picture != flow.case.drawn().picture
        };
        Some(finding.with_fix(fix.filter(is_mended)))
    };
    let value = "ON && dot(a, a) > 0.0 ? normalize(a) : a".to_owned();
    Some(Suspect {
        place,
        edit: Edit::Around,
        result: VEC3,
        parameters: vec![VEC3],
        value,
        explain: Box::new(explain),
    })
}

/// Where in its own stage a vector is first without a length of 1, short of a variable whose length is used as well.
fn origin_of<'a>(flow: &'a Flow<'_, '_, '_>, mut place: Place<'a>) -> Place<'a> {
    for _ in 0..16 {
        let is_measured = || {
            let mut lengths = flow
                .places()
                .filter_map(|other| other.call_of(&["length"]).filter(|_| other.stage == place.stage));
            lengths.any(|arguments| {
                arguments.iter().any(|argument| argument.node.symbol_id() == place.node.symbol_id())
            })
        };
        let inner = match (place.node.kind(), place.call_of(&["reflect"]), flow.definitions(place).as_deref())
        {
            (Kind::Unary, ..) => place.child(0),
            (_, Some(arguments), _) => {
                arguments.into_iter().rfind(|&argument| !flow.vector(argument).is_unit)
            }
            (_, _, Some(&[only])) if only.stage == place.stage && !is_measured() => Some(only),
            _ => None,
        };
        match inner {
            Some(inner) => place = inner,
            None => break,
        }
    }
    place
}

/// A solid whose data has its normals pointing to its middle.
pub fn inward_data(flow: &Flow<'_, '_, '_>) -> Option<Finding> {
    let (case, inputs) = (flow.case, &flow.case.interface()?.inputs);
    let feed = |meaning| {
        inputs
            .iter()
            .find(|input| flow.meaning_of_input(&input.name) == Some(meaning))
            .and_then(|input| flow.feed_of(&input.name))
    };
    let (normals, positions, vertices) =
        (feed(Meaning::Normal)?, feed(Meaning::Position)?, case.call()?.vertices.clone());
    let vectors = |feed: &Feed| -> Vec<_> {
        let (bytes, sampled) = (
            case.scene.buffers()[feed.buffer].bytes(),
            vertices.clone().step_by(vertices.len().div_ceil(2000).max(1)),
        );
        sampled
            .filter_map(|vertex| Some(DVec4::from(feed.pointer.fetch(bytes, vertex)?).truncate()))
            .collect()
    };
    let (places, ways) = (vectors(positions), vectors(normals));
    let middle = places.iter().sum::<DVec3>() / places.len() as f64;
    let inwardness: f64 = places
        .iter()
        .zip(&ways)
        .map(|(place, way)| way.normalize_or_zero().dot((middle - *place).normalize_or_zero()))
        .sum();
    // The normals of a bowl point to its middle too, but not from all sides.
    let is_closed =
        ways.iter().map(|way| way.normalize_or_zero()).sum::<DVec3>().length() < 0.1 * ways.len() as f64;
    let is_lit = || flow.places().any(|place| unit_operands(flow, place).is_some());
    let is_turned = || flow.places().any(|place| place.node.kind() == Kind::Unary && is_normal(flow, place));
    (inwardness > 0.1 * places.len() as f64
        && is_closed
        && is_lit()
        && !is_turned()
        && is_seen_from_outside(flow))
    .then(|| {
        let numbers = &case.scene.buffers()[normals.buffer];
        let detail = format!(
            "`{}` points towards the middle of the solid, which is seen from outside.",
            case.name_of(normals.attribute)
        );
        let at = FieldPath::buffer(normals.buffer).field(Field::DATA);
        Finding::new(INWARD, at, "The normals face inwards", detail)
            .on_line(numbers.text_line(numbers.number_at(normals.pointer.offset_bytes)))
    })
}
