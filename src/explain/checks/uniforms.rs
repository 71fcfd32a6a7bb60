//! Uniforms that were never set, or were set in the wrong order.

use super::source;
use crate::{
    explain::{Case, Finding, Fix, rule::rules},
    glsl::{ActiveUniform, Scalar},
    preset::{Real, Uniform},
    scene::uniforms,
    trace::shown_all,
};

rules! {
    "Uniforms";
    Warning NOT_SET "uniform-not-set" "A uniform that is never set is all zeros. A zero matrix is not the identity: it sends every vertex to (0, 0, 0, 0).";
    Warning WRONG_NAME "uniform-name" "`glGetUniformLocation` answers -1 for a name that the shader does not have, and setting -1 is ignored without an error.";
    Warning BY_ROWS "matrix-typed-by-rows" "OpenGL takes a matrix column by column. Typed the way that it is printed, it arrives transposed, with the translation in w.";
}

fn value(case: &Case<'_, '_>, uniform: &ActiveUniform) -> Vec<f64> {
    uniforms::value(uniform, case.draw(), &case.scene, case.call().map_or(0, |call| call.asked), &case.moment)
}

fn set(case: &Case<'_, '_>, label: String, uniform: &ActiveUniform, value: Vec<f64>) -> Fix {
    let uniform = uniform.clone();
    Fix::draw(label, case.index, move |draw| uniforms::set_value(draw, &uniform, &value))
}

fn identity(uniform: &ActiveUniform) -> Vec<f64> {
    let rows = uniform.glsl_type.rows;
    (0..uniform.initial.len())
        .map(|at| f64::from(uniform.glsl_type.columns == 1 || at / rows == at % rows))
        .collect()
}

pub fn check(case: &Case<'_, '_>) -> Option<Finding> {
    case.call()?;
    let settable = case.interface()?.uniforms.iter().filter(|uniform| {
        uniform.glsl_type.scalar != Scalar::Opaque
            && uniforms::built_in(case.draw(), uniform).is_none()
            && uniforms::block_source(case.draw(), uniform).is_none()
    });
    let (zero, set): (Vec<_>, Vec<_>) =
        settable.partition(|uniform| value(case, uniform).iter().all(|&number| number == 0.0));
    let misnamed = zero.iter().find_map(|uniform| misnamed(case, uniform));
    misnamed
        .or_else(|| not_set(case, &zero))
        .or_else(|| set.iter().find_map(|uniform| by_rows(case, uniform)))
}

fn misnamed(case: &Case<'_, '_>, uniform: &ActiveUniform) -> Option<Finding> {
    let (draw, name) = (case.draw(), uniform.name.clone());
    let is_unknown = |key: &str| !draw.stages().any(|(stage, _)| case.mentions(stage, uniforms::root(key)));
    let key = draw
        .uniforms
        .keys()
        .find(|key| source::is_near(key, &name) && is_unknown(key))
        .filter(|_| uniforms::entry(draw, uniform).is_none())?
        .clone();
    let title = format!("The shaders have no uniform named `{key}`");
    let detail = format!("Meanwhile `{name}` is never set, so it is 0.");
    let finding = Finding::new(WRONG_NAME, case.at_uniform(&key), title, detail);
    Some(finding.with_fix(Fix::draw(format!("Rename it to `{name}`"), case.index, move |draw| {
        let source = draw.uniforms.remove(&key);
        draw.uniforms.extend(source.map(|source| (name.clone(), source)));
    })))
}

/// Zero is a fine value for many a uniform, so it is blamed only where another value makes the draw show.
fn not_set(case: &Case<'_, '_>, zero: &[&ActiveUniform]) -> Option<Finding> {
    let is_matrix = |uniform: &ActiveUniform| uniform.glsl_type.columns > 1;
    let is_unset = |uniform: &ActiveUniform| uniforms::entry(case.draw(), uniform).is_none();
    let fill = |uniform: &ActiveUniform| match uniforms::conventional(uniform) {
        Some(source) => {
            let name = uniform.name.clone();
            Fix::draw(format!("Fill it from {source:?}"), case.index, move |draw| {
                _ = draw.uniforms.insert(name.clone(), source.clone())
            })
        }
        None if is_matrix(uniform) => {
            set(case, "Set it to the identity".to_owned(), uniform, identity(uniform))
        }
        None => set(case, format!("Set it to {}", shown_all(&identity(uniform))), uniform, identity(uniform)),
    };
    let suspects: Vec<&ActiveUniform> =
        zero.iter().copied().filter(|uniform| is_matrix(uniform) || is_unset(uniform)).take(6).collect();
    if suspects.is_empty() {
        return None;
    }
    if case.is_visible() {
        let unset = suspects.into_iter().filter(|uniform| is_unset(uniform));
        return not_set_and_black(case, unset.map(|uniform| (uniform, fill(uniform))));
    }
    let matrices: Vec<&ActiveUniform> =
        suspects.iter().copied().filter(|uniform| is_matrix(uniform)).collect();
    let all_matrices = || {
        let fix = matrices.iter().map(|uniform| fill(uniform)).reduce(Fix::and)?;
        Some((matrices[0], case.if_it_shows(fix)))
    };
    let alone = suspects.iter().find_map(|uniform| Some((*uniform, Some(case.if_it_shows(fill(uniform))?))));
    let (uniform, fix) = alone.or_else(all_matrices)?;
    let (name, state) = (&uniform.name, if is_unset(uniform) { "is never set" } else { "is all zeros" });
    let detail = if is_matrix(uniform) {
        "Whatever is multiplied by a zero matrix becomes zero, so nothing is drawn."
    } else {
        "It is 0, and with that nothing shows."
    };
    Some(Finding::new(NOT_SET, case.at_uniform(name), format!("`{name}` {state}"), detail).with_fix(fix))
}

/// Black shows against another background, and may be meant.
fn not_set_and_black<'u>(
    case: &Case<'_, '_>,
    mut unset: impl Iterator<Item = (&'u ActiveUniform, Fix)>,
) -> Option<Finding> {
    let has_color = |case: &Case<'_, '_>| case.visible_pixels().iter().any(|pixel| pixel[..3] != [0; 3]);
    // Looking at the pixels costs a picture for each draw.
    if case.plan.draws.len() > 4
        || case.draw().target.is_some()
        || case.plan.has_feedback()
        || has_color(case)
    {
        return None;
    }
    let (ActiveUniform { name, .. }, fix) = unset.find(|(_, fix)| has_color(&case.with(fix)))?;
    let (title, detail) =
        (format!("`{name}` is never set"), "It is 0, and with that the whole draw is black.");
    Some(Finding::new(NOT_SET, case.at_uniform(name), title, detail).with_fix(fix).into_note())
}

fn by_rows(case: &Case<'_, '_>, uniform: &ActiveUniform) -> Option<Finding> {
    let (side, name, typed) = (uniform.glsl_type.rows, &uniform.name, value(case, uniform));
    if side != uniform.glsl_type.columns
        || side < 3
        || !matches!(uniforms::entry(case.draw(), uniform), Some((_, Uniform::Value(_), _)))
    {
        return None;
    }
    let transposed: Vec<f64> = (0..typed.len()).map(|at| typed[at % side * side + at / side]).collect();
    let (last_column, last_row) = (&typed[side * (side - 1)..], &transposed[side * (side - 1)..]);
    let is_plain = |line: &[f64]| {
        line[..side - 1].iter().all(|&number| number == 0.0) && Real(line[side - 1]) == Real(1.0)
    };
    // A shader that multiplies from the other side wants it by rows.
    let is_used_by_rows = case.draw().stages().filter_map(|(stage, _)| case.glsl(stage)).any(|text| {
        source::code(text).windows(3).any(|words| {
            words[1].text == name
                && ((words[0].text == "*" && words[2].text != "*")
                    || (words[0].text == "(" && words[2].text == ")"))
        })
    });
    let moves_sideways = is_plain(last_column) && last_row[..2].iter().any(|&number| number != 0.0);
    if is_used_by_rows || transposed == typed || is_plain(last_row) || (!moves_sideways && case.is_visible())
    {
        return None;
    }
    // A program's matrix for normals has a bottom row too, which its shader never uses.
    let without_row = || {
        let numbers = (0..typed.len()).map(|at| if at % side == side - 1 { 0.0 } else { typed[at] });
        set(case, String::new(), uniform, numbers.collect())
    };
    if case.preset().recorded && case.looks_the_same_with(&without_row()) {
        return None;
    }
    let fix = case.if_it_shows(set(case, "Transpose it".to_owned(), uniform, transposed.clone()))?;
    let detail = format!(
        "Its numbers are taken column by column, so {} became its bottom row, not its last column.",
        shown_all(last_row)
    );
    let title = format!("`{name}` is typed row by row");
    Some(Finding::new(BY_ROWS, case.at_uniform(name), title, detail).with_fix(fix))
}
