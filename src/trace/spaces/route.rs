//! Which of a vertex shader's values stands for which space.

use std::collections::HashSet;

use glam::DMat4;

pub use super::given::span_of;
use super::{
    Sample,
    given::{Given, Uniforms, is_projective, role_by_name},
};
use crate::{
    glsl::{
        Sources, Storage, declarations, input_locations,
        spaces::{Chain, FactorSlots, START, reads, vectors},
        tree::Tree,
    },
    preset::{Space, Stage, Uniform},
    scene::{Moment, Plan, Scene, uniforms::root},
};

/// A point of a vertex: the value of a slot, times a matrix that the shader does not apply by itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub slot: usize,
    pub matrix: DMat4,
}

/// One multiplication on the way to clip space.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// Such as `model`, `rotation(time)` or `view in mvp`.
    pub name: String,
    /// The built-in source that fills the matrix.
    pub source: Option<Uniform>,
    pub from: Space,
    pub to: Space,
    pub input: Place,
    pub output: Place,
    matrix: Matrix,
    line: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Matrix {
    /// In four slots, from this one.
    Kept(usize),
    Known(DMat4),
}

impl Link {
    pub fn matrix(&self, sample: &Sample) -> DMat4 {
        match self.matrix {
            Matrix::Kept(first) => {
                DMat4::from_cols_array_2d(&[0, 1, 2, 3].map(|column| sample.slot(first + column).to_array()))
            }
            Matrix::Known(matrix) => matrix,
        }
    }

    fn known(given: Given, input: Place, line: Option<u32>) -> Option<Self> {
        let ([from, to], output) = (span_of(&given.role?)?, input.then(given.matrix));
        let Given { name, source, matrix, .. } = given;
        Some(Self { name, source, from, to, input, output, matrix: Matrix::Known(matrix), line })
    }
}

/// The way of a draw's vertices to clip space.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// In the order in which they are applied.
    pub links: Vec<Link>,
    /// The names of two links of which the first is usually applied after the second.
    pub out_of_order: Option<(String, String)>,
    /// The draw's matrix uniforms, each with the space that it leads to.
    uniforms: Vec<(String, Space)>,
    /// How many factors the shader's own chain has.
    pub(super) factors: usize,
    start: Option<Place>,
    /// Where the start is read and where `gl_Position` is set.
    lines: [Option<u32>; 2],
    sources: Sources,
}

impl Route {
    /// `None` for a draw that draws no vertices.
    pub fn new(scene: &Scene, plan: &Plan, draw: usize, moment: &Moment) -> Option<Self> {
        let planned = plan.draws.get(draw).filter(|planned| planned.call.is_some())?;
        let sources = planned.program.working.as_ref()?.sources.clone();
        let (vertex, given) = (sources.get(Stage::Vertex)?, Uniforms::of(scene, plan, draw, moment));
        let has_emitter = sources.emitter().is_some();
        let chain = if has_emitter { Chain::default() } else { Chain::of(vertex) };
        let mut start = chain.start.as_ref().map(|_| Place::slot(START));

        let mut links = written_links(&chain, &given);
        let tree = Tree::of(vertex);
        let read = reads(&tree, "gl_Position");
        let is_used =
            |matrix: &&Given| has_emitter || read.contains(matrix.name.rsplit('.').next().map_or("", root));
        let mut end = links.last().map(|last| last.output).or(start.filter(|_| !has_emitter));
        let reached = links.last().map_or(Space::Object, |last| last.to);
        let rest = unwritten(given.matrices.iter().filter(is_used), reached, &links);
        let rest: Vec<Given> = rest.into_iter().flat_map(|whole| given.factors(whole)).collect();
        if end.is_none() && !rest.is_empty() {
            // Only the end of the way is known, so its start is found by undoing the matrices.
            let whole = rest.iter().fold(DMat4::IDENTITY, |before, next| next.matrix * before);
            start = Some(Place::CLIP.then(whole.inverse())).filter(|start| start.matrix.is_finite());
            end = start;
        }
        for matrix in rest {
            links.extend(end.and_then(|input| Link::known(matrix, input, None)));
            end = end.and(links.last().map(|last| last.output));
        }

        let swapped = links.array_windows().find(|[early, late]| early.to > late.to);
        let out_of_order = swapped.map(|[early, late]| (early.name.clone(), late.name.clone()));
        // The spaces go by the order in which the shader multiplies, so that a wrong order shows.
        let mut spans: Vec<_> = links.iter().map(|link| (link.to, link.from)).collect();
        spans.sort();
        links.iter_mut().zip(spans).for_each(|(link, span)| (link.to, link.from) = span);
        let has_model = given.matrices.iter().any(|matrix| matrix.role == Some(Uniform::Model));
        let leads_to = |matrix: &Given| match (&matrix.role, &matrix.source) {
            // A program that sends a model matrix of its own mostly lights in the world.
            (Some(Uniform::NormalMatrix), None) if has_model => Some(Space::World),
            (role, _) => role.as_ref().and_then(span_of).map(|[_, to]| to),
        };
        let uniforms =
            given.matrices.iter().filter_map(|it| Some((it.name.clone(), leads_to(it)?))).collect();
        let lines = [chain.start.and_then(|(_, line)| line), chain.last_line];
        Some(Self { links, out_of_order, uniforms, factors: chain.factors.len(), start, lines, sources })
    }

    /// `None` for a space that the draw has no stop in. Every draw has clip space, and those after it.
    pub fn place(&self, space: Space) -> Option<Place> {
        let next = self.links.iter().find(|link| link.to > space);
        match (space, next) {
            (Space::Clip | Space::Ndc | Space::Window, _) => Some(Place::CLIP),
            (Space::Object, Some(first)) if first.from > space => self.start.or(Some(first.input)),
            (Space::Object, None) => self.start,
            (_, Some(next)) => (next.from >= space).then_some(next.input),
            (_, None) => self.links.last().filter(|last| last.to == space).map(|last| last.output),
        }
    }

    pub fn spaces(&self) -> Vec<Space> {
        Space::ALL.into_iter().filter(|&space| self.place(space).is_some()).collect()
    }

    /// Whether a geometry or a tessellation shader makes the vertices. Then a sample has only its position.
    pub fn is_emitted(&self) -> bool {
        self.sources.emitter().is_some()
    }

    /// The vectors of a stage that can be drawn as arrows.
    pub fn vectors(&self, stage: Stage) -> Vec<String> {
        let source = self.sources.get(stage).filter(|_| stage == Stage::Fragment || !self.is_emitted());
        source.map_or(Vec::new(), |source| vectors(source))
    }

    /// The line of the user's vertex shader that leads to a space, unless it is in an included file.
    pub fn line(&self, space: Space) -> Option<u32> {
        let line = match space {
            Space::Object => self.lines[0],
            Space::Clip => {
                self.links.last().filter(|last| last.to == space).and_then(|last| last.line).or(self.lines[1])
            }
            _ => self.links.iter().rfind(|link| link.to == space)?.line,
        };
        let (file, line) = self.sources.origin(Stage::Vertex, line?);
        file.is_none().then_some(line)
    }

    /// The space that a vector of a stage is in, going by the matrices that can reach it. One that none reaches is in
    /// object space if it comes from an attribute and stays in the vertex shader. Any other is taken for the world's, as
    /// lighting would take it, so a normal that was not turned looks wrong.
    pub fn space_of(&self, stage: Stage, name: &str) -> Space {
        let trees =
            [stage, Stage::Vertex].map(|stage| Tree::of(self.sources.get(stage).map_or("", |text| text)));
        let own = reads(&trees[0], name);
        let read: HashSet<&str> =
            own.iter().flat_map(|name| reads(&trees[1], name)).chain(own.clone()).collect();
        let of_links = self.links.iter().map(|link| (&link.name, link.to));
        let matrices = of_links.chain(self.uniforms.iter().map(|(name, to)| (name, *to)));
        let space = matrices
            .filter(|(name, to)| *to < Space::Clip && read.contains(root(name)))
            .map(|(_, to)| to)
            .max();
        let from_attribute =
            input_locations(trees[1].source()).iter().any(|(input, _)| read.contains(&*input.name));
        let is_handed_on = stage == Stage::Fragment
            || declarations(trees[1].source(), stage)
                .iter()
                .any(|it| it.storage == Storage::Out && it.name == root(name));
        let space =
            space.unwrap_or(if from_attribute && !is_handed_on { Space::Object } else { Space::World });
        self.spaces().into_iter().rfind(|&stop| stop <= space).unwrap_or(Space::Clip)
    }
}

/// A link for each factor of the chain, and several for one that is known to be a product.
fn written_links(chain: &Chain, given: &Uniforms<'_>) -> Vec<Link> {
    let mut links: Vec<Link> = Vec::new();
    for (nth, factor) in chain.factors.iter().enumerate() {
        let (slots, line) = (FactorSlots::of(nth), Some(factor.line));
        let (mut input, output) = (Place::slot(slots.input), Place::slot(slots.output));
        let uniform = given.matrices.iter().find(|matrix| matrix.name == factor.text);
        // One that the shader makes stands for the uniforms that go into it, unless they are factors themselves.
        let is_within = |matrix: &&Given| {
            factor.reads.contains(root(&matrix.name))
                && chain.factors.iter().all(|other| other.text != matrix.name)
        };
        let wholes = uniform.map_or_else(
            || unwritten(given.matrices.iter().filter(is_within), Space::Object, &[]),
            |it| vec![it],
        );
        let parts: Vec<Given> = wholes.iter().flat_map(|whole| given.factors(whole)).collect();
        if parts.len() > 1 {
            for part in parts {
                links.extend(Link::known(part, input, line));
                input = links.last().map_or(input, |last| last.output);
            }
            continue;
        }
        let called = factor.text.split('(').next().unwrap_or_default();
        let role = wholes.first().map_or_else(|| role_by_name(called), |whole| whole.role.clone());
        let reached = links.last().map(|last| last.to);
        let [from, to] = role.as_ref().and_then(span_of).unwrap_or_else(|| {
            let of_whole = factor.part_of.as_deref().and_then(role_by_name).as_ref().and_then(span_of);
            match (uniform.is_some_and(|uniform| is_projective(uniform.matrix)), reached) {
                (true, reached) => [reached.unwrap_or(Space::Object), Space::Clip],
                _ if of_whole == Some([Space::World, Space::View]) => [Space::World, Space::View],
                (_, Some(reached)) if reached > Space::World => [reached, reached],
                _ => [Space::Object, Space::World],
            }
        });
        let (name, source) = (factor.text.clone(), uniform.and_then(|uniform| uniform.source.clone()));
        links.push(Link { name, source, from, to, input, output, matrix: Matrix::Kept(slots.columns), line });
    }
    links
}

/// The matrices that lead on from a space, where the shader applies them in a way that cannot be followed.
fn unwritten<'a>(
    used: impl Iterator<Item = &'a Given> + Clone,
    mut reached: Space,
    links: &[Link],
) -> Vec<&'a Given> {
    let mut found = Vec::new();
    loop {
        let spans = used.clone().filter(|matrix| matrix.role != Some(Uniform::NormalMatrix));
        let spans = spans.filter(|matrix| links.iter().all(|link| link.name != matrix.name));
        let spans = spans.filter_map(|matrix| Some((span_of(matrix.role.as_ref()?)?, matrix)));
        let Some(([_, to], next)) =
            spans.filter(|([from, _], _)| *from >= reached).min_by_key(|(span, _)| *span)
        else {
            return found;
        };
        reached = to;
        found.push(next);
    }
}
