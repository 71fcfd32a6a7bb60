//! Vectors of two spaces in one sum or one dot product.

use glam::{DMat3, DMat4};

use super::{
    directions::is_cosine,
    flow::{Flow, Place},
    vectors::{Meaning, Space, Vector},
};
use crate::{
    explain::{Finding, checks::camera::Viewer, rule::rules},
    glsl::Storage,
    preset::Uniform,
};

rules! {
    "Spaces";
    Warning MIXED "mixed-spaces" "The same point or direction has other numbers in object, world and view space. Two vectors can be added or compared only in one space.";
    Note NOT_TURNED "normal-not-turned" "A model matrix turns the positions. Unless it turns the normals too, the object is lit as if it stood still, and the light seems to turn with it.";
}

/// Two vectors that meet, and where.
struct Meeting<'a> {
    place: Place<'a>,
    operands: [Place<'a>; 2],
    vectors: [Vector<'a>; 2],
}

pub fn check(flow: &Flow<'_, '_, '_>) -> Option<Finding> {
    let meetings: Vec<Meeting<'_>> = flow.places().filter_map(|place| meeting(flow, place)).collect();
    let found = meetings.iter().find_map(|meeting| mixed(flow, meeting, &meetings));
    found
        .or_else(|| flow.places().find_map(|product| backwards(flow, product)))
        .or_else(|| meetings.iter().find_map(|meeting| view_unused(flow, meeting)))
        .or_else(|| meetings.iter().find_map(|meeting| not_turned(flow, meeting)))
        .filter(|_| flow.case.is_visible())
}

fn meeting<'a>(flow: &'a Flow<'_, '_, '_>, place: Place<'a>) -> Option<Meeting<'a>> {
    let operands = place
        .operands(&["-", "+"])
        .or_else(|| place.call_of(&["dot", "reflect", "distance"])?.try_into().ok())?;
    let vectors = operands.map(|operand| flow.vector(operand));
    vectors.iter().any(|vector| vector.space.is_some()).then_some(Meeting { place, operands, vectors })
}

/// The matrix from one space to the next, if the draw has one.
fn step(flow: &Flow<'_, '_, '_>, from: Space, to: Space) -> Option<DMat4> {
    let (case, mut matrices) = (
        flow.case,
        flow.case.planned().program.uniforms().iter().filter(|uniform| uniform.glsl_type.components() == 16),
    );
    let given =
        matrices.find(|uniform| flow.spaces_of(uniform) == Some([from, to]) && flow.is_plain(uniform));
    let (viewer, has_model) = (Viewer::of(case), case.draw().model != Default::default());
    given.map(|uniform| DMat4::from_cols_slice(&flow.value_of(uniform))).or(match (from, to) {
        // A spinning model is at rest at 0 seconds.
        (Space::Object, Space::World) => {
            has_model.then(|| case.draw().model.world_from_object(case.moment.seconds + 0.37))
        }
        (Space::World, Space::View) => viewer.views.then(|| viewer.camera.view_from_world()),
        _ => None,
    })
}

/// Whether it makes a difference in which of the two a vector is.
fn differ(flow: &Flow<'_, '_, '_>, [a, b]: [Space; 2], is_position: bool) -> bool {
    let (from, to) = if a < b { (a, b) } else { (b, a) };
    let steps = [(Space::Object, Space::World), (Space::World, Space::View), (Space::Object, Space::View)];
    let mut between = steps
        .into_iter()
        .filter(|(start, end)| from <= *start && *end <= to)
        .filter_map(|(start, end)| step(flow, start, end));
    between.any(|matrix| match is_position {
        true => !matrix.abs_diff_eq(DMat4::IDENTITY, 0.05),
        false => {
            let turn = DMat3::from_mat4(matrix);
            !DMat3::from_cols(turn.x_axis.normalize(), turn.y_axis.normalize(), turn.z_axis.normalize())
                .abs_diff_eq(DMat3::IDENTITY, 0.05)
        }
    })
}

fn mixed(flow: &Flow<'_, '_, '_>, meeting: &Meeting<'_>, all: &[Meeting<'_>]) -> Option<Finding> {
    let Meeting { place, operands, vectors } = meeting;
    let sides = [vectors[0].space?, vectors[1].space?];
    let is_position = vectors
        .iter()
        .all(|vector| vector.meaning != Some(Meaning::Normal) && vector.meaning != Some(Meaning::Direction));
    // An outline is made by moving a position on the screen along a normal.
    let is_on_screen = sides.iter().any(|(space, _)| *space == Space::Clip);
    (sides[0].0 != sides[1].0 && !is_on_screen && differ(flow, sides.map(|(space, _)| space), is_position))
        .then_some(())?;
    // The odd one out is to blame: one that was never transformed, or else the one whose space has fewer vectors.
    let mut placed: Vec<(Space, Place<'_>)> = Vec::new();
    for side in all.iter().flat_map(|meeting| meeting.vectors).filter_map(|vector| vector.space) {
        placed.extend(Some(side).filter(|side| !placed.contains(side)));
    }
    let trust = |nth: usize| {
        let (space, origin) = sides[nth];
        let votes = placed.iter().filter(|(other, _)| *other == space).count();
        (
            flow.uniform(origin).is_some(),
            space != Space::Object,
            votes,
            vectors[nth].meaning != Some(Meaning::Normal),
        )
    };
    let (odd, other) = if trust(0) <= trust(1) { (0, 1) } else { (1, 0) };
    let detail = format!(
        "On line {} of the {} shader it meets {}, which is in {}.",
        flow.line(*place).1,
        flow.stages[place.stage].0.field(),
        flow.quoted(operands[other]),
        sides[other].0
    );
    let name = Some(flow.quoted(operands[odd]))
        .filter(|name| name.starts_with('`'))
        .unwrap_or("This vector".to_owned());
    flow.finding(MIXED, sides[odd].1, format!("{name} is in {}, and the rest is not", sides[odd].0), detail)
}

/// A matrix that leads into the space that its vector is in already, as the inverse or the transpose alone does.
fn backwards(flow: &Flow<'_, '_, '_>, product: Place<'_>) -> Option<Finding> {
    let [matrix, normal] = product.operands(&["*"])?;
    let ([from, to], vector) = (flow.matrix(matrix).spaces?, flow.vector(normal));
    let is_backwards = to == Space::Object && vector.space?.0 == to && differ(flow, [from, to], false);
    (is_backwards && vector.meaning == Some(Meaning::Normal)).then_some(())?;
    let detail = format!(
        "{} leads from {from} to {to}, where the normal is already. It needs both `inverse` and `transpose`.",
        flow.quoted(matrix)
    );
    flow.finding(MIXED, product, "The normal is turned the wrong way", detail)
}

/// A light meets view space as it is given, while the view matrix that the same shader declares goes unused.
fn view_unused(
    flow: &Flow<'_, '_, '_>,
    Meeting { place, operands, vectors }: &Meeting<'_>,
) -> Option<Finding> {
    let (case, stage) = (flow.case, flow.stages[place.stage].0);
    let placed = vectors.iter().position(|vector| matches!(vector.space, Some((Space::View, _))))?;
    let (name, _) = case.draw().uniforms.iter().find(|(name, source)| {
        let is_active = case.planned().program.uniforms().iter().any(|uniform| uniform.name == **name);
        **source == Uniform::View && !is_active && case.mentions(stage, name)
    })?;
    let light = flow.origin(operands[1 - placed]);
    let is_as_given = flow.sources(light).into_iter().all(|part| {
        part.numeric().is_none_or(|of| of.columns == 1) && flow.storage(part) != Some(Storage::In)
    });
    (is_as_given
        && !light.node.is_constant()
        && light.floats()?.rows == 3
        && differ(flow, [Space::World, Space::View], true))
    .then_some(())?;
    let detail = format!(
        "It meets {}, which is in view space, while `{name}` is not used.",
        flow.quoted(operands[placed])
    );
    let title = format!("{} is not taken into view space", flow.quoted(light));
    // It may be given in view space already.
    Some(flow.finding(MIXED, light, title, detail)?.into_note())
}

/// A light whose space is not known may be given in the object's own, so this is only a note.
fn not_turned(
    flow: &Flow<'_, '_, '_>,
    Meeting { place, operands, vectors }: &Meeting<'_>,
) -> Option<Finding> {
    let normal = vectors.iter().position(|vector| vector.meaning == Some(Meaning::Normal))?;
    let (Some((Space::Object, origin)), None) = (vectors[normal].space, vectors[1 - normal].space) else {
        return None;
    };
    let has_matrix = flow
        .sources(operands[1 - normal])
        .into_iter()
        .any(|part| part.numeric().is_some_and(|of| of.columns > 1));
    let is_turned = differ(flow, [Space::Object, Space::World], false);
    (place.node.text() == "dot" && is_turned && !has_matrix && is_cosine(flow, *place, *operands))
        .then_some(())?;
    let detail =
        format!("So {} lights the same side, however the model stands.", flow.quoted(operands[1 - normal]));
    flow.finding(NOT_TURNED, origin, format!("{} is not turned with the model", flow.quoted(origin)), detail)
}
