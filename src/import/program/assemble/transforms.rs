//! Finds the camera and the models in a program's matrices, so that they can be orbited and edited.
//!
//! Each is taken only if the preset's own matrices then come out as the program's. Any other matrix stays numbers.

use glam::{DMat3, DMat4, DVec3, DVec4, EulerRot};

use super::draws;
use crate::{
    import::{code::hints, program::gl::Gl},
    preset::{Camera, Draw, Model, Real, Uniform},
    scene::Moment,
};

pub struct RecoveredCamera {
    pub camera: Camera,
    /// Whether the camera's projection is the program's.
    has_projection: bool,
    /// The aspect that the program's projection has, where its window's is not known.
    aspect: Option<f64>,
}

impl RecoveredCamera {
    pub fn of(gl: &Gl<'_>, draws: &[draws::Draw]) -> Self {
        let uniforms = draws.iter().flat_map(|draw| &*draw.program.uniforms);
        let all: Vec<(&String, DMat4)> =
            uniforms.filter_map(|(name, given)| Some((name, matrix(given.numbers.as_ref()?)?))).collect();
        let matrices = || all.iter().map(|(_, matrix)| *matrix);
        let is_perspective = |matrix: &DMat4| matrix.row(3) == DVec4::NEG_Z && matrix.x_axis.y == 0.0;
        let projection = matrices().chain(gl.programs.projection).find(is_perspective);
        let mut camera = Camera::default();
        if let Some(projection) = projection {
            let (a, b) = (projection.z_axis.z, projection.w_axis.z);
            let fov = 2.0 * projection.y_axis.y.recip().atan().to_degrees();
            (camera.fov, camera.near, camera.far) =
                (rounded(fov), rounded(b / (a - 1.0)), rounded(b / (a + 1.0)));
        }
        let named =
            all.iter().filter(|(name, _)| hints(name, "view") && !hints(name, "model world proj inverse"));
        // With no view of its own, the camera stands back as far as the first model is pushed away.
        let pushed = matrices().find(|matrix| matrix.row(3) == DVec4::W).map(|model| -model.w_axis.z);
        let distance =
            pushed.or(matrices().next().map(|first| first.w_axis.w)).filter(|_| projection.is_some());
        let back = distance.filter(|z| *z > 0.0).map(|z| DMat4::from_translation(DVec3::NEG_Z * z));
        let mut views = named.map(|(_, view)| *view).chain(gl.programs.view).chain(back);
        camera = views.find_map(|view| placed(camera, view)).unwrap_or(camera);
        let aspect = projection
            .map(|projection| projection.y_axis.y / projection.x_axis.x)
            .filter(|_| !gl.window.is_sized);
        Self { camera, has_projection: projection.is_some(), aspect }
    }

    /// What gives this matrix in each frame. The first to need a model sets the draw's.
    pub fn source(
        &self,
        name: &str,
        moments: &[&[f64]],
        size: [u32; 2],
        has_view: bool,
        draw: &mut Draw,
        has_model: &mut bool,
    ) -> Option<Uniform> {
        let view = self.camera.view_from_world();
        if hints(name, "normal") {
            let normal = |frame| {
                DMat3::from_mat4(view * draw.model.world_from_object(seconds(frame))).inverse().transpose()
            };
            let corner = |numbers: &[f64]| match numbers.len() {
                9 => Some(DMat3::from_cols_slice(numbers)),
                _ => matrix(numbers).map(DMat3::from_mat4),
            };
            let fits = |(frame, numbers): (usize, &&[f64])| {
                corner(numbers)
                    .is_some_and(|given| is_close(DMat4::from_mat3(given), DMat4::from_mat3(normal(frame))))
            };
            return moments.iter().enumerate().all(fits).then_some(Uniform::NormalMatrix);
        }
        let matrices: Vec<DMat4> = moments.iter().map(|numbers| matrix(numbers)).collect::<Option<_>>()?;
        let mut projection = self.camera.clip_from_view(size);
        projection.x_axis.x = self.aspect.map_or(projection.x_axis.x, |aspect| projection.y_axis.y / aspect);
        let is_flat = matrices[0].row(3).abs_diff_eq(DVec4::W, 1e-9);
        let starts_as = |expected: DMat4| is_close(matrices[0], expected);
        let is_model = hints(name, "model world mv");
        let (source, before) = match () {
            () if self.has_projection && starts_as(projection) => return Some(Uniform::Projection),
            () if !is_model
                && self.has_projection
                && hints(name, "view vp")
                && starts_as(projection * view) =>
            {
                return Some(Uniform::ViewProjection);
            }
            () if !is_model && hints(name, "view") && starts_as(view) => return Some(Uniform::View),
            () if !is_flat && self.has_projection => (Uniform::ModelViewProjection, projection * view),
            () if !is_flat
                || (!is_model && hints(name, "view proj tex light camera color inverse"))
                || hints(name, "inverse") =>
            {
                return None;
            }
            () if hints(name, "mvp proj") => (Uniform::Model, DMat4::IDENTITY),
            () if hints(name, "view mv")
                || (self.has_projection && !has_view && !hints(name, "model world")) =>
            {
                (Uniform::ModelView, view)
            }
            () => (Uniform::Model, DMat4::IDENTITY),
        };
        let models: Vec<DMat4> = matrices.iter().map(|given| before.inverse() * *given).collect();
        let gives = |model: &Model, frames: usize| {
            let given = |frame| before * model.world_from_object(seconds(frame));
            (0..frames).all(|frame| is_close(given(frame), matrices[frame]))
        };
        if *has_model {
            return gives(&draw.model, if draw.model.spins() { matrices.len() } else { 1 }).then_some(source);
        }
        let still = decomposed(models[0]);
        draw.model = spinning(still, &models)
            .filter(|model| gives(model, 1))
            .or(Some(still).filter(|model| gives(model, 1)))?;
        *has_model = true;
        Some(source)
    }
}

fn seconds(frame: usize) -> f64 {
    frame as f64 / Moment::FRAMES_PER_SECOND
}

fn matrix(numbers: &[f64]) -> Option<DMat4> {
    (numbers.len() == 16).then(|| DMat4::from_cols_slice(numbers))
}

fn is_close(a: DMat4, b: DMat4) -> bool {
    (0..4).all(|column| {
        a.col(column).abs_diff_eq(b.col(column), 1e-5 * b.col(column).abs().max_element().max(1e-3))
    })
}

/// The number rounded to the seven digits of a float.
fn rounded(number: f64) -> Real {
    Real(if number.abs() < 1e-7 { 0.0 } else { format!("{number:.6e}").parse().unwrap_or(number) })
}

/// The camera that has this view matrix. It looks at the point on its line of sight that is nearest to the origin.
fn placed(camera: Camera, view: DMat4) -> Option<Camera> {
    let (eye, forward) = (view.inverse().w_axis.truncate(), -view.row(2).truncate());
    let distance = Some(-eye.dot(forward)).filter(|distance| *distance > 0.01).unwrap_or(1.0);
    let [eye, target] = [eye, eye + forward * distance].map(|point| point.to_array().map(rounded));
    let camera = Camera { eye, target, ..camera };
    is_close(camera.view_from_world(), view).then_some(camera)
}

/// The scale, the turns about X, Y and Z in degrees, and the move.
fn parts(matrix: DMat4) -> [DVec3; 3] {
    let turn = DMat3::from_mat4(matrix);
    let mut scale = DVec3::from_array([0, 1, 2].map(|axis| turn.col(axis).length()));
    scale.x *= if turn.determinant() < 0.0 { -1.0 } else { 1.0 };
    let (z, y, x) = (turn * DMat3::from_diagonal(scale.recip())).to_euler(EulerRot::ZYX);
    [scale, DVec3::new(x, y, z).map(f64::to_degrees), matrix.w_axis.truncate()]
}

fn decomposed(matrix: DMat4) -> Model {
    let [scale, rotate, translate] = parts(matrix).map(|part| part.to_array().map(rounded));
    Model { scale, rotate, translate, ..Model::default() }
}

/// The model with the spin that it has, if it turns steadily and does nothing else. The first frame's
/// step is passed over, since a program that adds up the time between frames has none yet.
fn spinning(still: Model, models: &[DMat4]) -> Option<Model> {
    let [first, second, third, fourth] = <[DMat4; 4]>::try_from(models).ok()?.map(parts);
    let step = |from: DVec3, to: DVec3| (to - from).map(|turn| (turn + 180.0).rem_euclid(360.0) - 180.0);
    let (early, late) = (step(second[1], third[1]), step(third[1], fourth[1]));
    let stays = |part: usize| first[part].abs_diff_eq(fourth[part], 1e-5 * first[part].length().max(1.0));
    let spin =
        (late * Moment::FRAMES_PER_SECOND).map(|speed| (speed * 1e4).round() / 1e4).to_array().map(rounded);
    (early.abs_diff_eq(late, 1e-6) && stays(0) && stays(2)).then_some(Model { spin, ..still })
}
