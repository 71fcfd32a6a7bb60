//! Matrices that are multiplied in the wrong order, or that leave an object at the eye.

use super::{
    flow::{Flow, Place},
    vectors::Meaning,
};
use crate::{
    explain::{
        Case, Finding, Fix,
        checks::{camera::Viewer, positions::corners},
        difference::Difference,
        rule::rules,
    },
    preset::{Field, Model, Uniform},
    scene::uniforms,
};

rules! {
    "Matrices";
    Warning ORDER "matrix-order" "Matrices apply from the right: in `projection * view * model * position`, the model matrix comes first. Another order is another transform.";
    Warning AT_THE_EYE "object-at-the-eye" "In view space the eye is at the origin, and looks along -z. What is drawn round the origin with no view matrix is all round the eye, or level with it.";
}

pub fn check(case: &Case<'_, '_>) -> Option<Finding> {
    let flow = Flow::of(case)?;
    let mut placing = flow.positions().into_iter().flat_map(|position| flow.sources(position));
    placing.find_map(|product| wrong_order(&flow, product)).or_else(|| at_the_eye(&flow))
}

/// The operands of a chain of `*`, from the left.
fn factors(product: Place<'_>) -> Vec<Place<'_>> {
    match product.operands(&["*"]) {
        Some([left, right]) => factors(left).into_iter().chain([right]).collect(),
        None => vec![product],
    }
}

fn wrong_order(flow: &Flow<'_, '_, '_>, product: Place<'_>) -> Option<Finding> {
    let is_outermost = product.node.parent().is_none_or(|outer| product.at(outer).operands(&["*"]).is_none());
    let written = Some(factors(product)).filter(|all| is_outermost && (2..=5).contains(&all.len()))?;
    let (mut matrices, vectors): (Vec<Place<'_>>, Vec<Place<'_>>) =
        written.iter().partition(|factor| factor.floats().is_some_and(|of| of.components() == 16));
    (!matrices.is_empty()
        && vectors.len() <= 1
        && vectors.iter().all(|vector| vector.floats().is_some_and(|of| of.rows == 4)))
    .then_some(())?;
    let spaces = |matrix: &Place<'_>| flow.matrix(*matrix).spaces.filter(|[from, to]| from < to);
    let is_known = matrices.iter().all(|matrix| spaces(matrix).is_some());
    let mut orders = match is_known {
        true => {
            matrices.sort_by_key(|matrix| std::cmp::Reverse(spaces(matrix).map(|[from, _]| from as u8)));
            vec![matrices]
        }
        false => vec![matrices.iter().rev().copied().collect(), matrices],
    };
    orders.iter_mut().for_each(|order| order.extend(&vectors));
    // Matrices that are given as numbers may be transposed, for a shader that multiplies from the other side.
    let is_sure = is_known
        && flow
            .sources(product)
            .into_iter()
            .filter_map(|part| flow.uniform(part))
            .all(|uniform| uniform.glsl_type.columns == 1 || !flow.is_plain(uniform));
    orders.into_iter().filter(|order| *order != written && (is_sure || !flow.case.is_visible())).find_map(
        |order| {
            let right = order.iter().map(|&factor| flow.text(factor)).collect::<Vec<_>>().join(" * ");
            let fix = flow.rewriting(product, &right)?;
            let fixed = flow.case.with(&fix);
            (fixed.is_visible()
                && Difference::between(&fixed.drawn().picture, &flow.case.drawn().picture).is_noticeable())
            .then_some(())?;
            let detail = format!(
                "What stands nearest to the vector applies first. As `{right}`, the object is in view."
            );
            Some(
                flow.finding(ORDER, product, "The matrices are multiplied in the wrong order", detail)?
                    .with_fix(fix),
            )
        },
    )
}

fn at_the_eye(flow: &Flow<'_, '_, '_>) -> Option<Finding> {
    let (case, corners) = (flow.case, corners(flow.case));
    let (nearest, farthest) = corners
        .iter()
        .fold((f64::MAX, f64::MIN), |(least, most), clip| (least.min(clip.w), most.max(clip.w)));
    let is_moved = case.draw().model.translate != Model::default().translate;
    // Among other draws it may be a sky or a room, unless it was moved to the eye.
    let is_meant = case.preset().draws.len() > 1 && !is_moved;
    // A lit model that shows from its own middle may still be a room.
    let is_in_middle = || {
        let mut inputs = case.interface().into_iter().flat_map(|interface| &interface.inputs);
        (nearest + farthest).abs() < 0.05 * (farthest - nearest)
            && inputs.any(|input| flow.meaning_of_input(&input.name) == Some(Meaning::Normal))
    };
    (nearest <= 0.0 && farthest >= 0.0 && !is_meant && (!case.is_visible() || is_in_middle()))
        .then_some(())?;
    let distance = 3.0 * (farthest - nearest).max(1.0).ceil();
    let (title, detail) = ("The object is at the eye", "Nothing moves it away, to where the camera looks.");
    let viewer = Viewer::of(case);
    let of_camera = || {
        let mut back = viewer.camera;
        back.dolly(
            1.0 + distance
                / viewer
                    .camera
                    .view_from_world()
                    .transform_point3(back.target.map(|real| real.0).into())
                    .length(),
        );
        let fix = case.if_it_shows(viewer.fix("Move the eye back".to_owned(), back))?;
        Some(Finding::new(AT_THE_EYE, viewer.at.field(Field::EYE), title, detail).with_fix(fix))
    };
    let mut matrices =
        case.planned().program.uniforms().iter().filter(|uniform| uniform.glsl_type.components() == 16);
    let of_numbers = || {
        matrices.find_map(|uniform| {
            let is_given = matches!(uniforms::entry(case.draw(), uniform), Some((_, Uniform::Value(_), _)));
            let mut moved = Some(flow.value_of(uniform))
                .filter(|numbers| is_given && numbers[15] == 1.0 && numbers[11] == 0.0)?;
            moved[14] -= distance;
            let (label, own) = (format!("Move it {distance} along -z"), uniform.clone());
            let fix = case.if_it_shows(Fix::draw(label, case.index, move |draw| {
                uniforms::set_value(draw, &own, &moved)
            }))?;
            Some(Finding::new(AT_THE_EYE, case.at_uniform(&uniform.name), title, detail).with_fix(fix))
        })
    };
    let of_model = || {
        let (mut model, mut label) = (case.draw().model, format!("Move it {distance} along -z"));
        model.translate[2].0 -= distance;
        if viewer.views && is_moved {
            (model.translate, label) = (viewer.camera.target, "Move it to the camera's target".to_owned());
        }
        let fix = case.if_it_shows(Fix::draw(label, case.index, move |draw| draw.model = model))?;
        Some(
            Finding::new(AT_THE_EYE, case.at(Field::MODEL).field(Field::TRANSLATE), title, detail)
                .with_fix(fix),
        )
    };
    let is_cameras = viewer.views && !is_moved && viewer.camera.eye != Model::default().translate;
    let finding = is_cameras.then(of_camera).flatten().or_else(of_numbers).or_else(of_model)?;
    Some(if case.is_visible() { finding.into_note() } else { finding })
}
