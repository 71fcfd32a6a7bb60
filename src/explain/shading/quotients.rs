//! A division of whole numbers whose result is made a float.
//!
//! Switched on, it keeps its remainder. Rows and columns are counted so on purpose, so the probe tells whether the
//! quotient ever counts anything.

use super::{
    flow::{Flow, Place},
    trial::{Edit, Effect, Suspect},
};
use crate::{
    explain::{checks::blank::INT_DIVISION, difference::Difference},
    glsl::{
        Scalar, Type,
        tree::{Kind, Node},
    },
    preset::Stage,
};

pub fn suspects<'a>(flow: &'a Flow<'_, '_, '_>) -> impl Iterator<Item = Suspect<'a>> {
    flow.places().filter_map(|place| quotient(flow, place))
}

fn quotient<'a>(flow: &'a Flow<'_, '_, '_>, place: Place<'a>) -> Option<Suspect<'a>> {
    let [dividend, divisor] = place.operands(&["/"])?;
    let whole = place.numeric().filter(|of| of.scalar == Scalar::Int)?;
    let is_around = |node: &Node<'_>| *node == place.node || node.kind() == Kind::Parentheses;
    let outermost = place.node.ancestors().take_while(is_around).last()?;
    let is_cast = place.at(outermost.parent()?).call_of(&["float", "vec2", "vec3", "vec4"]).is_some();
    let is_in_constant =
        place.node.ancestors().any(|outer| outer.kind() == Kind::Declaration && outer.is(&["const"]));
    ((is_cast || outermost.conversion().is_some()) && !is_in_constant).then_some(())?;
    let result = Type { scalar: Scalar::Float, ..whole };
    let explain = move |effect: &Effect<'_>| {
        let counts_nothing = || {
            (effect.probe)().is_some_and(|probed| !Difference::between(effect.off, &probed).is_noticeable())
        };
        (place.node.is_constant() || divisor.node.value() == Some(255.0) || counts_nothing()).then_some(())?;
        let as_float = |operand| match flow.text(operand) {
            digits if digits.bytes().all(|byte| byte.is_ascii_digit()) => format!("{digits}.0"),
            other => format!("{result}({other})"),
        };
        let title = format!("{} divides whole numbers", flow.quoted(place));
        let detail = format!("The remainder is dropped, which changes {}.", effect.difference.extent());
        let finding = flow.finding(INT_DIVISION, place, title, detail)?;
        let fix = flow.rewriting(place, &format!("{} / {}", as_float(dividend), as_float(divisor)));
        Some(finding.with_fix(effect.if_it_gives(flow.case, effect.on, fix)))
    };
    // With no cast, a fragment's quotient of 0 or 1 is a share. A vertex's may well be a corner.
    let most = if !is_cast && flow.stages[place.stage].0 == Stage::Fragment { "1.0" } else { "0.0" };
    let usual = format!("{result}(a / b)");
    Some(Suspect {
        place,
        edit: Edit::Instead,
        result,
        parameters: vec![dividend.numeric()?, divisor.numeric()?],
        value: format!("ON ? {result}(a) / {result}(b) : PROBE ? clamp({usual}, 0.0, {most}) : {usual}"),
        explain: Box::new(explain),
    })
}
