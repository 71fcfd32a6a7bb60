//! One copy of a program with a switch at each suspect, so that trying one costs a picture and no compile.

use std::ops::Range;

use super::flow::{Flow, Place};
use crate::{
    explain::{Case, Finding, Fix, difference::Difference},
    glsl::{
        Severity, Type,
        tree::{Kind, Rewriter},
    },
    preset::{Real, Source, Uniform, Wrappers},
    scene::Picture,
};

/// The first suspect that is switched on, the one after the last, their [`Switch`], and a NaN.
const SWITCHES: &str = "vertexlabSwitches";
/// A larger copy would take too long to compile. Later suspects are left out.
const MOST_SUSPECTS: usize = 400;
/// How many pictures may go into finding which suspects matter.
const MOST_PICTURES: usize = 40;

pub struct Suspect<'a> {
    pub place: Place<'a>,
    pub edit: Edit<'a>,
    /// The function that stands in: its result, its parameters `a`, `b` and `c`, and the value that it returns. In
    /// that, `ON`, `RARE` and `PROBE` are whether the suspect has that [`Switch`], and `NAN` and `ZERO` are
    /// numbers that the compiler cannot reason from.
    pub result: Type,
    pub parameters: Vec<Type>,
    pub value: String,
    pub explain: Explanation<'a>,
}

/// Gives the finding, if what a switch did is enough for one.
type Explanation<'a> = Box<dyn Fn(&Effect<'_>) -> Option<Finding> + 'a>;

#[derive(Clone, Copy, PartialEq)]
enum Switch {
    On,
    /// What few drivers do. It is tried if nothing else matters, and gives only a note.
    Rare,
    /// For a suspect's own `explain` to try.
    Probe,
}

/// How the stand-in gets into the shader.
pub enum Edit<'a> {
    /// In place of the function that is called, or of the operator.
    Instead,
    /// Round the expression.
    Around,
    /// As the first value of the variable that is declared there.
    Initializer,
    /// Likewise for an output, at the start of this function's body.
    Assignment(Place<'a>),
}

/// What switching one suspect on does to the picture.
pub struct Effect<'a> {
    pub off: &'a Picture,
    pub on: &'a Picture,
    pub difference: Difference,
    /// The picture with `PROBE`.
    pub probe: &'a dyn Fn() -> Option<Picture>,
}

impl Effect<'_> {
    /// The fix, if it gives very nearly the wanted one of the two pictures.
    pub fn if_it_gives(&self, case: &Case<'_, '_>, wanted: &Picture, fix: Option<Fix>) -> Option<Fix> {
        fix.filter(|fix| {
            let fixed = case.with(fix);
            !fixed.planned().program.is_broken()
                && 4 * Difference::between(&fixed.drawn().picture, wanted).count() <= self.difference.count()
        })
    }
}

/// The finding of the first suspect that has one. A note gives way to any warning.
pub fn first_that_matters(flow: &Flow<'_, '_, '_>, mut suspects: Vec<Suspect<'_>>) -> Option<Finding> {
    suspects.truncate(MOST_SUSPECTS);
    let texts: Vec<String> = suspects
        .first()
        .map(|_| (0..flow.stages.len()).map(|stage| copy(flow, stage, &suspects)).collect())?;
    let picture = |on: Range<usize>, switch| switched(flow, &texts, on, switch);
    let (off, mut note) = (picture(0..0, Switch::On)?, None);
    let mut waiting = vec![(0..suspects.len(), Switch::Rare), (0..suspects.len(), Switch::On)];
    for _ in 0..MOST_PICTURES {
        let Some((range, switch)) = waiting.pop() else { break };
        let on = picture(range.clone(), switch)?;
        let difference = Difference::between(&off, &on);
        if !difference.is_noticeable() {
            continue;
        }
        if range.len() > 1 {
            let middle = range.start.midpoint(range.end);
            waiting.extend([(middle..range.end, switch), (range.start..middle, switch)]);
            continue;
        }
        // An unset variable in another draw may make each picture differ from the last by itself.
        if Difference::between(&off, &picture(0..0, Switch::Probe)?).is_noticeable() {
            break;
        }
        let (marked, probe) =
            (difference.marked(&flow.case.drawn().picture), || picture(range.clone(), Switch::Probe));
        let effect = Effect { off: &off, on: &on, difference, probe: &probe };
        let found = (suspects[range.start].explain)(&effect).filter(|finding| !flow.case.allows(finding));
        match found.map(|finding| Finding { pixels: Some(marked), ..finding }) {
            Some(finding) if finding.severity != Severity::Note && switch == Switch::On => {
                return Some(finding);
            }
            found => note = note.or(found.map(Finding::into_note)),
        }
    }
    note
}

/// The picture, with the copy in every draw that has the program. `None` if the driver does not take it.
fn switched(flow: &Flow<'_, '_, '_>, texts: &[String], on: Range<usize>, switch: Switch) -> Option<Picture> {
    let (case, own) = (flow.case, &flow.case.planned().program.latest.sources);
    let tried = case.trying(|preset| {
        let draws = preset
            .draws
            .iter_mut()
            .zip(&case.plan.draws)
            .filter(|(_, planned)| planned.program.latest.sources == *own);
        for (draw, _) in draws {
            flow.stages
                .iter()
                .zip(texts)
                .for_each(|((stage, _), text)| draw.set_source(*stage, Source::Text(text.into())));
            draw.wrappers = Wrappers::default();
            let switches = [on.start as f64, on.end as f64, f64::from(switch as u8), f64::NAN];
            draw.uniforms.insert(SWITCHES.to_owned(), Uniform::Value(switches.map(Real).into()));
        }
    });
    tried
        .call()
        .and(Some(tried.drawn().picture.clone()))
        .filter(|picture| picture.size == case.drawn().picture.size)
}

fn copy(flow: &Flow<'_, '_, '_>, stage: usize, suspects: &[Suspect<'_>]) -> String {
    let tree = &flow.stages[stage].1;
    let mut own: Vec<(usize, &Suspect<'_>)> =
        suspects.iter().enumerate().filter(|(_, suspect)| suspect.place.stage == stage).collect();
    // An expression's parts come first, so that its own edit goes round theirs.
    own.sort_by_key(|(_, suspect)| (suspect.place.node.id(), matches!(suspect.edit, Edit::Around)));
    let (mut text, mut functions) = (Rewriter::new(tree), format!("uniform highp vec4 {SWITCHES}; "));
    for &(number, Suspect { place, edit, result, parameters, value, .. }) in &own {
        let (name, node) = (format!("vertexlabSuspect{number}"), place.node);
        let parameters: Vec<String> =
            parameters.iter().zip('a'..).map(|(of, name)| format!("highp {of} {name}")).collect();
        let mut value = value
            .replace("NAN", &format!("{SWITCHES}.w"))
            .replace("ZERO", &format!("min({SWITCHES}.x, 0.0)"));
        for (word, switch) in [("ON", Switch::On), ("RARE", Switch::Rare), ("PROBE", Switch::Probe)] {
            let is_chosen = format!("{SWITCHES}.x < {number}.5 && {number}.5 < {SWITCHES}.y");
            value = value.replace(word, &format!("({is_chosen} && {SWITCHES}.z == {}.0)", switch as u8));
        }
        functions += &format!("highp {result} {name}({}) {{ return {value}; }} ", parameters.join(", "));
        match (edit, node.kind(), node.child(0).zip(node.child(1))) {
            (Edit::Instead, Kind::Binary, _) => {
                text.set(node.key(), ",");
                text.wrap(node.tokens(), &format!("{name}("), ")");
            }
            (Edit::Instead, Kind::Assignment, Some((target, value))) => {
                text.set(node.key(), "=");
                text.wrap(value.tokens(), &format!("{name}({}, ", flow.text(place.at(target))), ")");
            }
            (Edit::Instead, ..) => text.set(node.key(), name),
            (Edit::Around, ..) => text.wrap(node.tokens(), &format!("{name}("), ")"),
            (Edit::Initializer, ..) => text.insert_after(node.key(), &format!(" = {name}()")),
            (Edit::Assignment(body), ..) => {
                text.insert_after(body.node.key(), &format!(" {} = {name}();", node.text()))
            }
        }
    }
    if let Some(first) = tree.all(Kind::Function).next().filter(|_| !own.is_empty()) {
        text.insert_before(first.tokens().start, &functions);
    }
    text.finish()
}
