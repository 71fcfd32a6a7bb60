//! What a vector or a matrix in a shader stands for, and in which space.

use std::{cell::Cell, fmt};

use glam::DVec4;

use super::flow::{Flow, Place};
use crate::{
    glsl::{ActiveUniform, Storage, tree::Kind},
    preset::Uniform,
    scene::{Feed, conventions::Role, uniforms},
};

/// How many expressions are visited for one answer. Functions that call each other twice over would have no end.
const MOST_STEPS: u32 = 300;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Space {
    Object,
    World,
    View,
    Clip,
}

impl fmt::Display for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} space", format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Position,
    Normal,
    /// From one position to another, or reflected about a normal.
    Direction,
}

/// Whatever is not known is `None`, or `false`.
#[derive(Clone, Copy, Default)]
pub struct Vector<'a> {
    pub meaning: Option<Meaning>,
    /// With the expression that put it there.
    pub space: Option<(Space, Place<'a>)>,
    /// Whether the text alone shows that its length is 1.
    pub is_unit: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Matrix {
    /// From which space it leads to which.
    pub spaces: Option<[Space; 2]>,
    /// Whether it has been through `inverse` or `transpose`, or is named for normals.
    pub is_derived: bool,
}

impl Flow<'_, '_, '_> {
    pub fn vector<'f>(&'f self, place: Place<'f>) -> Vector<'f> {
        self.vector_within(place, &Cell::new(MOST_STEPS)).unwrap_or_default()
    }

    pub fn matrix(&self, place: Place<'_>) -> Matrix {
        self.matrix_within(place, &Cell::new(MOST_STEPS)).unwrap_or_default()
    }

    fn vector_within<'f>(&'f self, place: Place<'f>, steps: &Cell<u32>) -> Option<Vector<'f>> {
        steps.set(steps.get().checked_sub(1)?);
        let (node, of) = (place.node, |part| self.vector_within(part, steps).unwrap_or_default());
        place.floats().filter(|numeric| numeric.columns == 1 && numeric.rows >= 3)?;
        if let Some(uniform) = self.uniform(place) {
            let is_eye = self.source_of(uniform) == Some(Uniform::Eye)
                && self.value_of(uniform).iter().any(|&number| number != 0.0);
            return is_eye.then_some(Vector {
                meaning: Some(Meaning::Position),
                space: Some((Space::World, place)),
                is_unit: false,
            });
        }
        if place.stage == 0 && node.kind() == Kind::Name && self.storage(place) == Some(Storage::In) {
            return Some(Vector {
                meaning: Some(self.meaning_of_input(node.text())?),
                space: Some((Space::Object, place)),
                is_unit: false,
            });
        }
        if let Some(definitions) = self.definitions(place) {
            let is_input =
                node.variable().is_some_and(|root| self.storage(place.at(root)) == Some(Storage::In));
            // What the stage before hands on is to be mended where it does so.
            let handed = |definition| {
                let vector = of(definition);
                let space =
                    vector.space.map(|(space, origin)| (space, if is_input { definition } else { origin }));
                Vector { space, ..vector }
            };
            let joined = definitions.into_iter().map(handed).reduce(|a, b| Vector {
                meaning: a.meaning.filter(|_| a.meaning == b.meaning),
                space: a.space.filter(|(space, _)| Some(*space) == b.space.map(|(other, _)| other)),
                is_unit: a.is_unit && b.is_unit,
            })?;
            // Interpolation shortens a vector.
            return Some(Vector { is_unit: joined.is_unit && !is_input, ..joined });
        }
        let (first, second) = (place.child(0)?, place.child(1));
        Some(match (node.kind(), node.text()) {
            (Kind::Parentheses, _) => of(first),
            // A position that is negated leads to the origin, which in view space is the eye.
            (Kind::Unary, "-") => match of(first) {
                it if it.meaning == Some(Meaning::Position) => {
                    Vector { meaning: Some(Meaning::Direction), ..it }
                }
                it => it,
            },
            (Kind::Member, "xyz" | "rgb") => Vector { is_unit: false, ..of(first) },
            (Kind::Call, "normalize") => Vector { is_unit: true, ..of(second?) },
            (Kind::Call, "vec3" | "vec4") => Vector { is_unit: false, ..of(second?) },
            (Kind::Call, "reflect") => {
                let (incident, normal) = (of(second?), of(place.child(2)?));
                let meaning = normal.meaning.map(|_| Meaning::Direction);
                Vector {
                    meaning,
                    space: normal.space.or(incident.space),
                    is_unit: incident.is_unit && normal.is_unit,
                }
            }
            (Kind::Binary, "*") if first.numeric()?.columns > 1 => {
                let (matrix, vector) = (self.matrix_within(first, steps).unwrap_or_default(), of(second?));
                // A matrix with no place for it may be used for some other purpose.
                let spaces =
                    matrix.spaces.filter(|[from, _]| vector.space.is_none_or(|(space, _)| space == *from));
                Vector { meaning: vector.meaning, space: spaces.map(|[_, to]| (to, place)), is_unit: false }
            }
            (Kind::Binary, "*" | "/") if second?.numeric()?.components() == 1 => {
                Vector { is_unit: false, ..of(first) }
            }
            (Kind::Binary, "-" | "+") => {
                let [a, b] = [of(first), of(second?)];
                let has = |meaning| a.meaning == Some(meaning) || b.meaning == Some(meaning);
                let meaning = match node.text() {
                    "-" if has(Meaning::Position) => Some(Meaning::Direction),
                    _ => [Meaning::Position, Meaning::Direction].into_iter().find(|&meaning| has(meaning)),
                };
                Vector { meaning, space: b.space.or(a.space), is_unit: false }
            }
            _ => return None,
        })
    }

    fn matrix_within(&self, place: Place<'_>, steps: &Cell<u32>) -> Option<Matrix> {
        steps.set(steps.get().checked_sub(1)?);
        let (node, of) = (place.node, |part| self.matrix_within(part, steps));
        if let Some(uniform) = self.uniform(place) {
            let name = uniform.name.to_lowercase();
            let is_derived = ["norm", "inv", "trans"]
                .iter()
                .any(|word| name.contains(word) && !name.contains("transform") && !name.contains("translat"));
            let source = uniforms::built_in(self.case.draw(), uniform);
            let is_derived = match source.as_ref().map(|source| source.through_camera(self.case.draw()).1) {
                Some(Uniform::Model | Uniform::ModelView) => false,
                Some(Uniform::NormalMatrix) => true,
                _ => is_derived,
            };
            return Some(Matrix { spaces: self.spaces_of(uniform), is_derived });
        }
        if let Some(definitions) = self.definitions(place) {
            return of(*definitions.first().filter(|_| definitions.len() == 1)?);
        }
        let (first, second) = (place.child(0)?, place.child(1));
        match (node.kind(), node.text()) {
            (Kind::Parentheses, _) => of(first),
            (Kind::Call, "mat3" | "mat4") if node.children().len() == 2 => of(second?),
            // For a turn, both lead back. Together they lead the same way again.
            (Kind::Call, "inverse" | "transpose") => {
                Some(Matrix { spaces: of(second?)?.spaces.map(|[from, to]| [to, from]), is_derived: true })
            }
            (Kind::Binary, "*") => {
                let [last, before] = [first, second?].map(|factor| of(factor).unwrap_or_default());
                let spaces = before.spaces.zip(last.spaces).filter(|([_, middle], [next, _])| middle == next);
                Some(Matrix {
                    spaces: spaces.map(|([from, _], [_, to])| [from, to]),
                    is_derived: last.is_derived || before.is_derived,
                })
            }
            _ => None,
        }
    }

    /// What fills a uniform, or for plain numbers what its name says that they are.
    fn source_of(&self, uniform: &ActiveUniform) -> Option<Uniform> {
        // A program's own normal matrix may lead to world space or to view space.
        let by_name = || uniforms::conventional(uniform).filter(|source| *source != Uniform::NormalMatrix);
        uniforms::built_in(self.case.draw(), uniform).or_else(by_name)
    }

    /// Whether a uniform is plain numbers, which stay the same.
    pub fn is_plain(&self, uniform: &ActiveUniform) -> bool {
        uniforms::built_in(self.case.draw(), uniform)
            .is_none_or(|source| matches!(source, Uniform::Shared(_)))
    }

    pub fn spaces_of(&self, uniform: &ActiveUniform) -> Option<[Space; 2]> {
        use Space::{Clip, Object, View, World};
        Some(match self.source_of(uniform)? {
            Uniform::Model => [Object, World],
            Uniform::View => [World, View],
            Uniform::Projection => [View, Clip],
            Uniform::ModelView | Uniform::NormalMatrix => [Object, View],
            Uniform::ViewProjection => [World, Clip],
            Uniform::ModelViewProjection => [Object, Clip],
            Uniform::InverseView => [View, World],
            _ => return None,
        })
    }

    pub fn value_of(&self, uniform: &ActiveUniform) -> Vec<f64> {
        uniforms::value(uniform, self.case.draw(), &self.case.scene, 0, &self.case.moment)
    }

    /// The array that feeds an input, if that goes by vertex and has three numbers or more.
    pub fn feed_of(&self, input: &str) -> Option<&Feed> {
        let location = self.case.interface()?.inputs.iter().find(|other| other.name == input)?.location;
        self.case
            .call()?
            .feeds
            .iter()
            .find(|feed| feed.location == location && feed.pointer.divisor == 0 && feed.pointer.size >= 3)
    }

    /// By its name, or else by whether it places the vertices and whether its vectors have a length of 1.
    pub fn meaning_of_input(&self, input: &str) -> Option<Meaning> {
        let (feed, role) = (self.feed_of(input)?, Role::of(input));
        let bytes = self.case.scene.buffers()[feed.buffer].bytes();
        let mut vectors = (0..32)
            .map_while(|vertex| feed.pointer.fetch(bytes, vertex))
            .map(|vector| DVec4::from(vector).truncate());
        let places = || {
            self.positions()
                .into_iter()
                .flat_map(|position| self.sources(position))
                .any(|part| part.node.text() == input)
        };
        match role {
            Some(Role::Normal) if !input.to_lowercase().contains("binorm") => Some(Meaning::Normal),
            Some(Role::Position) | None if places() => Some(Meaning::Position),
            None if vectors.all(|vector| (vector.length() - 1.0).abs() < 0.02) => Some(Meaning::Normal),
            _ => None,
        }
    }
}
