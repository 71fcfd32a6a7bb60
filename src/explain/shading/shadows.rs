//! A shader that compares its own depth with a shadow map's, with too little bias.
//!
//! Switched on, the map lies a little deeper.

use super::{
    flow::{Flow, Place},
    trial::{Edit, Effect, Suspect},
};
use crate::{
    explain::checks::losses::{ACNE, acne_words},
    scene::Sampled,
};

/// In depths from 0 to 1.
const BIAS: f64 = 0.004;

pub fn suspects<'a>(flow: &'a Flow<'_, '_, '_>) -> impl Iterator<Item = Suspect<'a>> {
    flow.places().filter_map(|place| comparison(flow, place))
}

fn is_from_target(flow: &Flow<'_, '_, '_>, value: Place<'_>) -> bool {
    let mut drawn = flow
        .case
        .planned()
        .samplers
        .iter()
        .filter(|feed| matches!(feed.read, Sampled::Depth(_) | Sampled::Color(_)));
    drawn.any(|feed| flow.sources(value).iter().any(|part| part.node.text() == feed.name))
}

fn comparison<'a>(flow: &'a Flow<'_, '_, '_>, whole: Place<'a>) -> Option<Suspect<'a>> {
    let [a, b] =
        whole.operands(&["<", ">", "<=", ">="]).or_else(|| whole.call_of(&["step"])?.try_into().ok())?;
    let is_depth = |value| {
        flow.sources(value).iter().any(|part| matches!(part.node.text(), "z" | "length" | "distance"))
    };
    let (place, own) = [(a, b), (b, a)]
        .into_iter()
        .find(|&(stored, own)| is_from_target(flow, stored) && !is_from_target(flow, own) && is_depth(own))?;
    let result = place.floats().filter(|of| of.components() == 1)?;
    let explain = move |effect: &Effect<'_>| {
        let [title, detail] = acne_words(effect.off, effect.on, &(effect.probe)()?)?;
        let finding = flow.finding(ACNE, whole, title, detail)?;
        let mut parts = whole.node.descendants().map(|node| whole.at(node));
        Some(match parts.find(|part| part.node.text().to_lowercase().contains("bias")) {
            Some(bias) => flow.moved_to(finding, flow.origin(bias), whole),
            None => {
                let fix = flow.rewriting(own, &format!("{} - {BIAS}", flow.text(own)));
                finding.with_fix(effect.if_it_gives(flow.case, effect.on, fix))
            }
        })
    };
    let value = format!("a + (ON ? {BIAS} : PROBE ? 2.0 * {BIAS} : 0.0)");
    Some(Suspect {
        place,
        edit: Edit::Around,
        result,
        parameters: vec![result],
        value,
        explain: Box::new(explain),
    })
}
