//! The matrices that a draw is given, and which spaces each leads between.

use glam::{DMat4, DVec4};

use crate::{
    glsl::{ActiveUniform, Scalar, Type},
    preset::{Draw, Space, Uniform},
    scene::{Moment, Plan, Scene, conventions, uniforms},
};

const MAT4: Type = Type { scalar: Scalar::Float, columns: 4, rows: 4 };

/// Parts of names that say what a matrix is for. The first that fits counts.
const WORDS: [(&[&str], Uniform); 6] = [
    (&["mvp", "modelviewproj", "worldviewproj", "projviewmodel"], Uniform::ModelViewProjection),
    (&["viewproj", "projview", "projectionview", "lightspace"], Uniform::ViewProjection),
    (&["modelview", "viewmodel"], Uniform::ModelView),
    (&["proj", "persp", "ortho", "frustum"], Uniform::Projection),
    (&["view", "camera", "lookat"], Uniform::View),
    (&["model", "world"], Uniform::Model),
];

/// A matrix uniform, or a factor of a built-in one.
#[derive(Clone)]
pub struct Given {
    pub name: String,
    pub matrix: DMat4,
    /// The built-in source that fills it.
    pub source: Option<Uniform>,
    /// The source that it is, or that its name says it is like.
    pub role: Option<Uniform>,
}

pub struct Uniforms<'a> {
    scene: &'a Scene,
    draw: &'a Draw,
    moment: &'a Moment,
    pub matrices: Vec<Given>,
}

impl<'a> Uniforms<'a> {
    pub fn of(scene: &'a Scene, plan: &Plan, index: usize, moment: &'a Moment) -> Self {
        let draw = &scene.preset().draws[index];
        let given = |uniform: &ActiveUniform| {
            let source =
                uniforms::built_in(draw, uniform).filter(|source| !matches!(source, Uniform::Shared(_)));
            let role = source.as_ref().map(|source| source.through_camera(draw).1.clone());
            Given {
                name: uniform.name.clone(),
                matrix: padded(uniform.glsl_type, &uniforms::value(uniform, draw, scene, 0, moment)),
                role: role.or_else(|| role_by_name(&uniform.name)),
                source,
            }
        };
        let active = plan.draws[index].program.uniforms().iter();
        Self {
            scene,
            draw,
            moment,
            matrices: active.filter(|it| it.glsl_type.columns > 1).map(given).collect(),
        }
    }

    /// The factors of a matrix that spans several spaces, where they are known. Otherwise, itself.
    pub fn factors(&self, whole: &Given) -> Vec<Given> {
        use Uniform::{Model, Projection, View};
        let roles: &[Uniform] = match whole.role {
            Some(Uniform::ModelViewProjection) => &[Model, View, Projection],
            Some(Uniform::ModelView) => &[Model, View],
            Some(Uniform::ViewProjection) => &[View, Projection],
            _ => return vec![whole.clone()],
        };
        if let Some(source) = &whole.source {
            return roles.iter().map(|role| self.built_in(whole, source, role)).collect();
        }
        // A program may send a product together with its first factor.
        let first = self.matrices.iter().find(|other| other.role.as_ref() == Some(&roles[0]));
        let Some(first) = first.filter(|first| first.matrix.inverse().is_finite()) else {
            return vec![whole.clone()];
        };
        let rest = Given {
            name: format!("the rest of {}", whole.name),
            matrix: whole.matrix * first.matrix.inverse(),
            source: None,
            role: Some(if let [_, only] = roles { only.clone() } else { Uniform::ViewProjection }),
        };
        vec![first.clone(), rest]
    }

    fn built_in(&self, whole: &Given, source: &Uniform, role: &Uniform) -> Given {
        let source = match source {
            Uniform::Camera(camera, _) if role.uses_camera() => {
                Uniform::Camera(camera.clone(), role.clone().into())
            }
            _ => role.clone(),
        };
        let numbers = uniforms::of_source((&source, 0), MAT4, self.draw, self.scene, 0, self.moment);
        let name = format!("{} in {}", format!("{role:?}").to_lowercase(), whole.name);
        Given { name, matrix: padded(MAT4, &numbers), source: Some(source), role: Some(role.clone()) }
    }
}

pub fn role_by_name(name: &str) -> Option<Uniform> {
    let plain = name.replace('_', "").to_lowercase();
    let by_word = WORDS.into_iter().find(|(words, _)| words.iter().any(|word| plain.contains(word)));
    let by_letters = match plain.trim_start_matches('u').trim_end_matches("matrix") {
        "m" => Some(Uniform::Model),
        "v" => Some(Uniform::View),
        "p" => Some(Uniform::Projection),
        "vp" | "pv" => Some(Uniform::ViewProjection),
        _ => None,
    };
    let guessed = by_word.map(|(_, role)| role).or(by_letters).filter(|_| !plain.contains("inv"));
    conventions::source(name, MAT4, None).or(guessed)
}

/// The spaces that a matrix of that source leads from and to.
pub fn span_of(role: &Uniform) -> Option<[Space; 2]> {
    Some(match role {
        Uniform::Model => [Space::Object, Space::World],
        Uniform::View => [Space::World, Space::View],
        Uniform::Projection => [Space::View, Space::Clip],
        Uniform::ModelView | Uniform::NormalMatrix => [Space::Object, Space::View],
        Uniform::ViewProjection => [Space::World, Space::Clip],
        Uniform::ModelViewProjection => [Space::Object, Space::Clip],
        Uniform::Camera(_, role) => return span_of(role),
        _ => return None,
    })
}

/// As GLSL's `mat4(…)` makes a smaller matrix whole.
fn padded(glsl_type: Type, numbers: &[f64]) -> DMat4 {
    let mut columns = DMat4::IDENTITY.to_cols_array_2d();
    for (column, numbers) in columns.iter_mut().zip(numbers.chunks(glsl_type.rows)) {
        column.iter_mut().zip(numbers).for_each(|(entry, number)| *entry = *number);
    }
    DMat4::from_cols_array_2d(&columns)
}

/// Whether it can change a point's `w`, as only a perspective does.
pub fn is_projective(matrix: DMat4) -> bool {
    matrix.row(3) != DVec4::W && matrix != DMat4::ZERO
}
