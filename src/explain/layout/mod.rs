//! Layouts that are legal and wrong.
//!
//! No single sign gives a wrong stride away, and one sign has many causes: a read past the end may
//! be the stride's fault, the offset's, the divisor's or the count's. So every plausible repair is
//! weighed by how well the draw would then fit its data, and the one that fits best names the cause.

mod fit;
mod headings;
mod repairs;
mod starter;
mod unfed;
mod wording;

use fit::{Evidence, Fit};
use repairs::{Mistake, Repair};
pub use unfed::feeding;

use super::{Case, Finding, Fix, rule::rules};
use crate::{
    glsl::Severity,
    preset::{Aspect, Attribute, Draw, Field},
};

rules! {
    "Layout";
    Error STRIDE_IN_COMPONENTS "stride-in-components" "The stride counts bytes from one vertex to the next, although size counts components. Five floats are 5 × 4 = 20 bytes.";
    Error OFFSET_IN_COMPONENTS "offset-in-components" "The offset counts bytes from the buffer's start, although size counts components. After two floats it is 2 × 4 = 8.";
    Error SWAPPED "stride-and-offset-swapped" "The stride comes first in `glVertexAttribPointer`, and is the same for everything in one record. The offset comes last, and differs.";
    Warning STRIDE_ZERO "stride-zero" "A stride of 0 does not mean \"work it out\". It means that this attribute alone is packed tightly, with nothing in between.";
    Warning WRONG_STRIDE "wrong-stride" "The stride is the length of a whole record, with every other attribute and every unused column in it.";
    Warning WRONG_OFFSET "wrong-offset" "The offset is where an attribute's first element starts: after its neighbours in an interleaved record, or after whole blocks in a planar buffer.";
    Error WRONG_SIZE "wrong-size" "Size counts components, from 1 to 4, although stride and offset count bytes.";
    Error WRONG_TYPE "wrong-type" "The type says how the bytes are stored, not what the shader wants. OpenGL converts from it, so it must be what the buffer holds.";
    Warning WRONG_DIVISOR "wrong-divisor" "With divisor 0 an attribute moves on with each vertex, and with divisor 1 only with each instance.";
}

/// Repairs that fit about equally well are told apart by what they draw.
const NEAR_TIE: f64 = 0.05;

/// Whether nothing about the draw's layout is amiss.
pub fn is_sound(case: &Case<'_, '_>) -> bool {
    Evidence::of(case).is_some_and(|evidence| evidence.fit(case.draw()).faults() == 0)
}

pub fn check(case: &Case<'_, '_>) -> Option<Finding> {
    let evidence = Evidence::of(case)?;
    if let Some(finding) = packed_size(case, &evidence) {
        return Some(finding);
    }
    let now = evidence.fit(case.draw());
    // What is merely suspicious may be so only beside a count that is a guess.
    if now.faults() == 0 || (now.impossible == 0 && !case.preset().knows(Aspect::Draw)) {
        return None;
    }
    let weighed = repairs::all(&evidence, case.draw())
        .into_iter()
        .map(|repair| (evidence.fit(&repair.applied_to(case.draw())), repair));
    // A sign that may be meant counts only if a repair explains it fully, and leaves no more of the data unread.
    let is_improvement = |fit: &Fit, repair: &Repair| match now.impossible {
        0 => {
            fit.impossible == 0
                && fit.suspicious < now.suspicious
                && fit.slack <= now.slack + 1e-9
                && (now.overlap < now.suspicious || separates_attributes(&now, fit, repair))
        }
        _ => fit.impossible < now.impossible && fit.faults() < now.faults(),
    };
    let mut ranked: Vec<(f64, Repair)> = weighed
        .filter(|(fit, repair)| is_improvement(fit, repair))
        .map(|(fit, repair)| (fit.score() + repair.cost, repair))
        .collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let best = ranked.first()?.0;
    if stray_index(&evidence, case.draw()).is_some_and(|score| score < best) {
        return None;
    }
    let near_best = ranked.iter().take_while(|(score, _)| *score < best + NEAR_TIE);
    let tied: Vec<&Repair> = near_best.take(4).map(|(_, repair)| repair).collect();
    let shows = |repair: &Repair| case.with(&repair.fix(case.index, String::new())).is_visible();
    let repair = tied.iter().find(|repair| tied.len() == 1 || shows(repair)).unwrap_or(&tied[0]);
    // What may be meant is not traded for a picture with nothing in it.
    if now.impossible == 0 && case.is_visible() && !shows(repair) {
        return None;
    }
    let severity = match () {
        () if now.impossible > 0 => Severity::Error,
        () if now.suspicious > now.mislabelled => Severity::Warning,
        () => Severity::Note,
    };
    Some(Finding { severity, ..wording::finding(case, &evidence, repair)? })
}

/// Where the buffer does hold integers, the packed type was meant, and only its size is wrong.
fn packed_size(case: &Case<'_, '_>, evidence: &Evidence<'_>) -> Option<Finding> {
    let is_meant = |attribute: &Attribute| {
        evidence.numbers(attribute).is_some_and(|(_, numbers)| {
            numbers.is_raw()
                || numbers.component(numbers.number_at(fit::whole(attribute.offset))).is_integer()
        })
    };
    let attributes = &case.draw().attributes;
    let row = attributes.iter().position(|attribute| {
        attribute.component.is_packed() && attribute.size != 4 && is_meant(attribute)
    })?;
    let title = format!("The size of `{}` must be 4", case.name_of(row));
    let detail = "A packed type always holds four components. The shader may declare fewer.";
    let fix = Fix::attribute("Set size to 4", case.index, row, |attribute| attribute.size = 4);
    Some(Finding::new(WRONG_SIZE, case.at_attribute(row, Field::SIZE), title, detail).with_fix(fix))
}

/// Attributes may overlap on purpose, so that alone counts only where they have a plain place of their own.
fn separates_attributes(now: &Fit, then: &Fit, repair: &Repair) -> bool {
    then.doubled < now.doubled
        && (!now.is_aliased || (repair.mistake == Mistake::Offset && (now.is_uneven || !then.is_uneven)))
}

/// The score if the layout is right, and it is an index that names a vertex past the data.
fn stray_index(evidence: &Evidence<'_>, draw: &Draw) -> Option<f64> {
    draw.indices.as_ref()?;
    let held = evidence.vertices_held(draw)?;
    let fit = evidence.fit_up_to(draw, held);
    (held > 1 && held < evidence.vertices(draw).0.end && fit.faults() == 0).then(|| fit.score() + 0.1)
}
