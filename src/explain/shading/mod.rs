//! Wrong shading, found from the values in the running shaders.
//!
//! `flow` follows a value back through variables, calls and stages, and `vectors` says what it stands for. Each family
//! lists its suspects. `trial` compiles one copy of the program with a switch at each, and a suspect is reported only
//! if its switch changes the picture.

pub mod directions;
mod flow;
pub mod order;
mod quotients;
mod shadows;
pub mod spaces;
mod trial;
pub mod undefined;
mod vectors;

use flow::Flow;

use super::{Case, Finding};

/// Each program costs a compile and two pictures, so only so many are looked into.
const MOST_PROGRAMS: usize = 8;

pub fn check(case: &Case<'_, '_>) -> Option<Finding> {
    let flow = Flow::of(case).filter(|_| is_first_of_few(case))?;
    let mut suspects = undefined::suspects(&flow);
    suspects.extend(directions::suspects(&flow).into_iter().chain(shadows::suspects(&flow)));
    let tried = trial::first_that_matters(&flow, suspects);
    let found = tried.into_iter().chain(spaces::check(&flow)).chain(directions::inward_data(&flow));
    found.min_by_key(|finding| finding.severity)
}

/// Draws that share their shaders are tried together, with the first of them.
fn is_first_of_few(case: &Case<'_, '_>) -> bool {
    let mut earlier = Vec::new();
    for draw in case.plan.draws[..case.index].iter().filter(|draw| draw.call.is_some()) {
        if !earlier.contains(&&draw.program.latest.sources) {
            earlier.push(&draw.program.latest.sources);
        }
        if earlier.len() == MOST_PROGRAMS {
            return false;
        }
    }
    !earlier.contains(&&case.planned().program.latest.sources)
}
