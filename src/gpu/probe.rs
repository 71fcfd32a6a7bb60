//! Instrumented copies of the user's programs, built when first needed and kept while their source is.

use std::{collections::HashMap, rc::Rc};

use glow::HasContext;

use super::{Gl, program::Linked, target::Target, values::Recordings};
use crate::{
    glsl::{self, Build, Interface, Origin, Sources, spaces},
    preset::Stage,
};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// Record these outputs of the last stage.
    Record(Vec<String>),
    /// See [`Origin::AsPosition`].
    RecordOrigin,
    /// Draw as usual, starting from any instance.
    Draw,
    /// Draw each fragment's origin.
    Pick,
    Spaces(spaces::Goal),
}

pub struct Probe {
    pub linked: Linked,
    pub interface: Interface,
}

#[derive(Default)]
pub struct Probes {
    built: HashMap<(Sources, Purpose), Option<Rc<Probe>>>,
    pub(super) recordings: Recordings,
    /// Where the scene was last drawn from outside, and whether that is multisampled.
    pub(super) outside: Option<(Target, bool)>,
}

impl Probes {
    /// `None` where the driver will not link the copy.
    pub fn get(&mut self, gl: &Rc<Gl>, sources: Sources, purpose: Purpose) -> Option<Rc<Probe>> {
        self.built
            .entry((sources, purpose))
            .or_insert_with_key(|(sources, purpose)| build(gl, sources, purpose))
            .clone()
    }

    /// Drops the copies of programs that are gone.
    pub fn retain<'a>(&mut self, in_use: impl Iterator<Item = &'a Sources> + Clone) {
        self.built.retain(|(copied, _), _| {
            in_use.clone().any(|sources| sources.stages.starts_with(&copied.stages))
        });
    }
}

/// The stages up to and including `last`.
pub fn up_to(sources: &Sources, last: Stage) -> Option<Sources> {
    let end = sources.stages.iter().position(|(stage, _)| *stage == last)?;
    Some(sources.stages[..=end].iter().cloned().collect())
}

fn build(gl: &Rc<Gl>, sources: &Sources, purpose: &Purpose) -> Option<Rc<Probe>> {
    let instrument = |origin| glsl::instrument(sources, &gl.support, origin);
    let stages = match purpose {
        Purpose::Record(outputs) if outputs.iter().any(|name| name == glsl::ORIGIN) => {
            instrument(Origin::Output)
        }
        Purpose::Record(_) | Purpose::Draw => instrument(Origin::Unused),
        Purpose::RecordOrigin => instrument(Origin::AsPosition),
        Purpose::Pick if gl.lacks_primitive_id() => instrument(Origin::PickedSingly),
        Purpose::Pick => instrument(Origin::Picked),
        Purpose::Spaces(goal) => spaces::copy(sources, &gl.support, goal),
    }?;
    let name_outputs = |program| {
        let names: Vec<String> = match (purpose, stages.last()) {
            (Purpose::Record(outputs), Some(last)) => {
                outputs.iter().map(|name| last.driver_name(name)).collect()
            }
            (Purpose::RecordOrigin, _) => vec!["gl_Position".to_owned()],
            (Purpose::Spaces(spaces::Goal::Telling(_)), _) => vec![spaces::TOLD.to_owned()],
            _ => return,
        };
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        // SAFETY: see the module.
        unsafe { gl.transform_feedback_varyings(program, &names, glow::INTERLEAVED_ATTRIBS) };
    };
    let linked =
        Linked::link(gl, &stages, &mut Build { sources: sources.clone(), ..Build::default() }, name_outputs)?;
    Some(Rc::new(Probe { interface: linked.reflect(sources), linked }))
}
