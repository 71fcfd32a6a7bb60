//! Where each active uniform's value comes from, and what it is at a moment.

use std::borrow::Cow;

use glam::{DMat3, DMat4};

use super::{Moment, Plan, Problem, ProblemKind, Scene, conventions};
use crate::{
    counts::counted,
    glsl::{ActiveUniform, Interface, Scalar, Type},
    preset::{BlockSource, Camera, Draw, Field, FieldPath, Preset, Real, Uniform},
};

/// Every source but `Value`.
pub const BUILT_INS: [Uniform; 22] = [
    Uniform::Time,
    Uniform::Delta,
    Uniform::Frame,
    Uniform::FrameRate,
    Uniform::Date,
    Uniform::Resolution,
    Uniform::Aspect,
    Uniform::Mouse,
    Uniform::MouseShare,
    Uniform::MouseClip,
    Uniform::MouseDrag,
    Uniform::Eye,
    Uniform::VertexCount,
    Uniform::Model,
    Uniform::View,
    Uniform::Projection,
    Uniform::ModelView,
    Uniform::ViewProjection,
    Uniform::ModelViewProjection,
    Uniform::NormalMatrix,
    Uniform::InverseView,
    Uniform::InverseProjection,
];

/// The six names that are filled without being listed. The file format fixes these for good.
pub fn automatic(name: &str) -> Option<Uniform> {
    Some(match name {
        "time" => Uniform::Time,
        "resolution" => Uniform::Resolution,
        "numVerts" => Uniform::VertexCount,
        "modelMatrix" => Uniform::Model,
        "viewMatrix" => Uniform::View,
        "projectionMatrix" => Uniform::Projection,
        _ => return None,
    })
}

/// What other programs mean by a name such as `u_time` or `iResolution`.
pub fn conventional(uniform: &ActiveUniform) -> Option<Uniform> {
    conventions::source(&uniform.name, uniform.glsl_type, None)
}

impl Uniform {
    /// Whether this source has the shape of that type.
    pub fn suits(&self, glsl_type: Type) -> bool {
        match self {
            Self::Texture(_) | Self::Previous(_) | Self::Backbuffer | Self::Depth(_) => {
                glsl_type.scalar == Scalar::Opaque
            }
            _ if matches!(glsl_type.scalar, Scalar::Opaque | Scalar::Double) => false,
            Self::Value(_) | Self::Shared(_) => true,
            Self::Camera(_, source) => source.uses_camera() && source.suits(glsl_type),
            _ if glsl_type.scalar == Scalar::Bool => false,
            Self::Time | Self::Delta | Self::Frame | Self::FrameRate | Self::VertexCount => {
                glsl_type.components() == 1
            }
            Self::Aspect | Self::MouseShare | Self::MouseClip => glsl_type == Type::vector(Scalar::Float, 2),
            Self::Eye => glsl_type == Type::vector(Scalar::Float, 3),
            Self::Date | Self::MouseDrag => glsl_type == Type::vector(Scalar::Float, 4),
            Self::Resolution | Self::Mouse | Self::SizeOf(_) => glsl_type.columns == 1 && glsl_type.rows > 1,
            _ => glsl_type.columns >= 3 && glsl_type.rows >= 3,
        }
    }

    pub fn uses_model(&self) -> bool {
        match self {
            Self::Camera(_, source) => source.uses_model(),
            _ => {
                matches!(self, Self::Model | Self::ModelView | Self::ModelViewProjection | Self::NormalMatrix)
            }
        }
    }

    /// Whether it takes anything from its draw's camera.
    pub fn uses_camera(&self) -> bool {
        matches!(self, Self::View | Self::Projection | Self::ViewProjection)
            || matches!(self, Self::Eye | Self::InverseView | Self::InverseProjection)
            || matches!(self, Self::ModelView | Self::ModelViewProjection | Self::NormalMatrix)
    }
}

impl Uniform {
    /// The entry of `cameras` that it goes by in a draw, or `None` for the preset's own, and what it takes from that.
    pub fn through_camera<'a>(&'a self, draw: &'a Draw) -> (Option<&'a str>, &'a Self) {
        match self {
            Self::Camera(name, source) => (Some(name), source),
            _ => (draw.camera.as_deref().filter(|_| self.uses_camera()), self),
        }
    }
}

impl Preset {
    /// `None` is the preset's own.
    pub fn camera_named(&self, name: Option<&str>) -> Option<&Camera> {
        name.map_or(Some(&self.camera), |name| self.cameras.get(name))
    }

    /// The draw whose viewport gives an entry of `cameras` its aspect. With one for all draws, a shadow map is read
    /// through the matrix that it was drawn with.
    pub fn first_to_use(&self, camera: Option<&str>) -> Option<&Draw> {
        camera.and_then(|name| self.draws.iter().find(|draw| draw.uses_camera(name)))
    }
}

/// `lights` for `lights[0].color`: the word that the shader declares.
pub fn root(name: &str) -> &str {
    name.split(['[', '.']).next().unwrap_or(name)
}

/// `weights[2]` as `("weights", 2)`.
fn element(name: &str) -> Option<(&str, usize)> {
    let (array, index) = name.strip_suffix(']')?.rsplit_once('[')?;
    Some((array, index.parse().ok()?))
}

/// The entry that sets a uniform, and how many numbers of it come before this uniform's.
/// As in OpenGL, an entry for an array or for one of its elements runs on over the next elements.
pub fn entry<'a>(draw: &'a Draw, uniform: &ActiveUniform) -> Option<(&'a String, &'a Uniform, usize)> {
    if let Some((key, source)) = draw.uniforms.get_key_value(&uniform.name) {
        return Some((key, source, 0));
    }
    let (array, index) = element(&uniform.name)?;
    let reaching = draw.uniforms.iter().filter_map(|(key, source)| {
        let (_, start) = element(key).or(Some((key, 0))).filter(|(name, _)| *name == array)?;
        let skip = index.checked_sub(start)? * uniform.glsl_type.components();
        let runs_on = match source {
            Uniform::Value(numbers) => numbers.len() > skip,
            other => matches!(other, Uniform::Shared(_)),
        };
        (skip == 0 || runs_on).then_some((key, source, skip))
    });
    reaching.min_by_key(|(.., skip)| *skip)
}

/// The buffer that a member of a block gets its value from, in place of any entry.
pub fn block_source<'a>(draw: &'a Draw, uniform: &ActiveUniform) -> Option<&'a BlockSource> {
    draw.blocks.get(&uniform.member.as_ref()?.block_name)
}

/// What a member of a block reads there. `None` past the buffer's end.
fn value_in_buffer(scene: &Scene, source: &BlockSource, uniform: &ActiveUniform) -> Option<Vec<f64>> {
    let (member, Type { scalar, rows, columns }) = (uniform.member.as_ref()?, uniform.glsl_type);
    let bytes = scene.buffers()[scene.preset().buffer_index(&source.buffer)?].bytes();
    let bytes = bytes.get(usize::try_from(source.offset).ok()?..)?;
    let start = |at: usize| member.offset + at / rows * member.strides[0] + at % rows * member.strides[1];
    (0..rows * columns).map(|at| scalar.component().decode(bytes.get(start(at)..)?)).collect()
}

/// The built-in source that fills a uniform, if one does.
pub fn built_in(draw: &Draw, uniform: &ActiveUniform) -> Option<Uniform> {
    match entry(draw, uniform) {
        _ if block_source(draw, uniform).is_some() => None,
        Some((_, Uniform::Value(_), _)) => None,
        Some((_, source, _)) => Some(source.clone()),
        None => automatic(&uniform.name),
    }
}

/// Gives one uniform these numbers, inside the entry that already sets it where there is one.
pub fn set_value(draw: &mut Draw, uniform: &ActiveUniform, value: &[f64]) {
    let (key, mut numbers, skip) = match entry(draw, uniform) {
        Some((key, Uniform::Value(numbers), skip)) => (key.clone(), numbers.clone(), skip),
        _ => (uniform.name.clone(), Vec::new(), 0),
    };
    numbers.splice(skip..numbers.len().min(skip + value.len()), value.iter().copied().map(Real));
    draw.uniforms.insert(key, Uniform::Value(numbers));
}

/// A uniform's components, matrices column by column. `count` is the draw's.
pub fn value(uniform: &ActiveUniform, draw: &Draw, scene: &Scene, count: u32, moment: &Moment) -> Vec<f64> {
    // A sampler's value is its unit, whatever its entry says.
    if uniform.sampler.is_some() {
        return uniform.initial.clone();
    }
    if let Some(source) = block_source(draw, uniform) {
        return value_in_buffer(scene, source, uniform).unwrap_or_else(|| uniform.initial.clone());
    }
    let source = entry(draw, uniform).map(|(_, source, skip)| (Cow::Borrowed(source), skip));
    let Some((source, skip)) = source.or_else(|| Some((Cow::Owned(automatic(&uniform.name)?), 0))) else {
        return uniform.initial.clone();
    };
    let mut value = uniform.initial.clone();
    let given = of_source((&source, skip), uniform.glsl_type, draw, scene, count, moment);
    value.iter_mut().zip(given).for_each(|(value, given)| *value = given);
    value
}

/// The numbers that a source gives a uniform of that type, which may be too few or too many. Of typed numbers, `skip`
/// come before its own.
pub fn of_source(
    (source, skip): (&Uniform, usize),
    glsl_type: Type,
    draw: &Draw,
    scene: &Scene,
    count: u32,
    moment: &Moment,
) -> Vec<f64> {
    let preset = scene.preset();
    let (camera_name, source) = source.through_camera(draw);
    let Some(camera) = preset.camera_named(camera_name) else { return Vec::new() };
    let viewport = || preset.viewport(draw, moment.size);
    let pixels = |[width, height]: [u32; 2]| vec![width.into(), height.into(), 1.0];
    let model = || draw.model.world_from_object(moment.seconds);
    let (view, projection) = (
        || camera.view_from_world(),
        || {
            camera.clip_from_view(
                preset.viewport(preset.first_to_use(camera_name).unwrap_or(draw), moment.size),
            )
        },
    );
    let own = |numbers: &[Real]| {
        numbers.iter().skip(skip).take(glsl_type.components()).map(|number| number.0).collect()
    };
    let matrix = |matrix: DMat4| {
        let columns = (0..glsl_type.columns).map(|column| matrix.col(column).to_array());
        // The cosine of a right angle comes out as 6e-17, which would turn up in the vertex table.
        let tidy = |number: f64| if number.abs() < 1e-15 { 0.0 } else { number };
        columns.flat_map(|column| column.into_iter().take(glsl_type.rows)).map(tidy).collect()
    };
    match source {
        Uniform::Value(numbers) => own(numbers),
        Uniform::Shared(name) => preset.values.get(name).map(|numbers| own(numbers)).unwrap_or_default(),
        Uniform::Camera(..) => Vec::new(),
        Uniform::Texture(_) | Uniform::Previous(_) | Uniform::Backbuffer | Uniform::Depth(_) => Vec::new(),
        Uniform::Time => vec![moment.seconds],
        Uniform::Frame => vec![moment.frame as f64],
        Uniform::Delta => vec![moment.delta],
        Uniform::Resolution => pixels(viewport()),
        Uniform::SizeOf(name) => scene.size_of(name, moment.size).map(pixels).unwrap_or_default(),
        Uniform::Mouse => moment.mouse.to_vec(),
        Uniform::MouseShare => moment.mouse_share().to_vec(),
        Uniform::MouseClip => moment.mouse_share().map(|share| 2.0 * share - 1.0).to_vec(),
        Uniform::MouseDrag => moment.drag.to_vec(),
        Uniform::FrameRate => vec![moment.delta.recip()],
        Uniform::Date => moment.date().to_vec(),
        Uniform::Aspect => vec![f64::from(viewport()[0]) / f64::from(viewport()[1]), 1.0],
        Uniform::Eye => camera.eye.map(|number| number.0).to_vec(),
        Uniform::InverseView => matrix(view().inverse()),
        Uniform::InverseProjection => matrix(projection().inverse()),
        Uniform::VertexCount => vec![count.into()],
        Uniform::Model => matrix(model()),
        Uniform::View => matrix(view()),
        Uniform::Projection => matrix(projection()),
        Uniform::ModelView => matrix(view() * model()),
        Uniform::ViewProjection => matrix(projection() * view()),
        Uniform::ModelViewProjection => matrix(projection() * view() * model()),
        Uniform::NormalMatrix => {
            matrix(DMat4::from_mat3(DMat3::from_mat4(view() * model()).inverse().transpose()))
        }
    }
}

/// What a picture responds to, so that nothing else causes a redraw.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Uses {
    pub time: bool,
    pub mouse: bool,
    pub drag: bool,
    pub camera: bool,
    pub projection: bool,
    pub model: bool,
}

impl Uses {
    pub fn of(scene: &Scene, plan: &Plan, draws: impl IntoIterator<Item = usize>) -> Self {
        let mut uses = Self { time: plan.has_feedback(), ..Self::default() };
        for index in draws {
            let draw = &scene.preset().draws[index];
            for source in
                plan.draws[index].program.uniforms().iter().filter_map(|uniform| built_in(draw, uniform))
            {
                use Uniform::*;
                uses.time |=
                    matches!(source, Time | Frame | Date) || (source.uses_model() && draw.model.spins());
                uses.mouse |= matches!(source, Mouse | MouseShare | MouseClip);
                uses.drag |= source == MouseDrag;
                uses.camera |= draw.camera.is_none() && source.uses_camera();
                uses.projection |= draw.camera.is_none()
                    && matches!(source, Projection | ViewProjection | ModelViewProjection);
                uses.model |= source.uses_model();
            }
        }
        uses
    }

    /// The moment without whatever the picture does not respond to.
    pub fn only(self, moment: Moment) -> Moment {
        let clock = if self.time { moment } else { Moment::new(moment.size, 0.0) };
        Moment {
            mouse: if self.mouse { moment.mouse } else { [0.0; 2] },
            drag: if self.drag { moment.drag } else { [0.0; 4] },
            target: moment.target,
            look: moment.look,
            ..clock
        }
    }
}

pub(super) fn check(
    preset: &Preset,
    draw: &Draw,
    at: &FieldPath,
    interface: &Interface,
    problems: &mut Vec<Problem>,
) {
    let at = at.field(Field::UNIFORMS);
    for uniform in &interface.uniforms {
        let (name, glsl_type) = (&uniform.name, uniform.glsl_type);
        let Some((key, source, skip)) = entry(draw, uniform) else { continue };
        let wanted = glsl_type.components();
        let count = |numbers: &[Real]| match numbers.len().saturating_sub(skip) {
            given
                if given == wanted
                    || (element(name).is_some() && (given > wanted || (given == 0 && skip > 0))) =>
            {
                None
            }
            given => Some(format!("which takes {}, but it is given {given}", counted(wanted, "number"))),
        };
        let cause = match source {
            _ if uniform.sampler.is_some() => continue,
            _ if let Some(BlockSource { buffer, .. }) = block_source(draw, uniform) => {
                format!("in a block that is fed from `{buffer}`, so this entry is not used")
            }
            _ if glsl_type.scalar == Scalar::Double => "which cannot be set here".to_owned(),
            Uniform::Value(numbers) if let Some(cause) = count(numbers) => cause,
            Uniform::Shared(shared) => match preset.values.get(shared).map(|numbers| count(numbers)) {
                Some(None) => continue,
                Some(Some(cause)) => cause,
                None => format!("but `values` has no entry named `{shared}`"),
            },
            Uniform::Camera(camera, _) if !preset.cameras.contains_key(camera) => {
                format!("but `cameras` has no entry named `{camera}`")
            }
            _ if source.suits(glsl_type) => continue,
            _ => format!("which `{source:?}` does not fit"),
        };
        let message = format!("`{name}` is declared `{glsl_type}`, {cause}.");
        problems.push(Problem::new(ProblemKind::NoEffect, at.key(key), message));
    }
}
