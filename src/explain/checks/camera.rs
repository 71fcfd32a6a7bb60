//! A camera that no projection can work with.

use crate::{
    explain::{Case, Finding, Fix, rule::rules},
    preset::{Camera, Field, FieldPath, Real, Uniform},
    scene::{transform::vector, uniforms},
};

rules! {
    "The camera";
    Warning UNUSABLE "unusable-camera" "A perspective projection divides by the near plane's distance, the depth between the planes and the field of view, and a view needs a direction to look in.";
    Warning IN_RADIANS "fov-in-radians" "`fov` is in degrees here, although many libraries take radians. A fraction of a degree shows only a speck of the scene.";
}

/// The camera that a draw is seen through.
pub struct Viewer {
    pub camera: Camera,
    pub at: FieldPath,
    name: Option<String>,
    /// Whether the draw takes anything from it, and whether that includes its projection.
    pub views: bool,
    pub projects: bool,
}

impl Viewer {
    /// A draw that takes nothing from its own camera may be drawn through another, such as a light's.
    pub fn of(case: &Case<'_, '_>) -> Self {
        let (draw, active) = (case.draw(), case.planned().program.uniforms());
        let sources: Vec<Uniform> =
            active.iter().filter_map(|uniform| uniforms::built_in(draw, uniform)).collect();
        let taken = sources
            .iter()
            .map(|source| source.through_camera(draw))
            .filter(|(_, source)| source.uses_camera());
        let mut names = taken.clone().map(|(name, _)| name);
        let own = draw.camera.as_deref();
        let name = if names.clone().any(|name| name == own) { own } else { names.next().flatten() };
        let mut taken = taken.filter(|(other, _)| *other == name).map(|(_, source)| source);
        Self {
            camera: case.preset().camera_named(name).copied().unwrap_or_default(),
            at: name.map_or(FieldPath::root(Field::CAMERA), |name| FieldPath::root(Field::CAMERAS).key(name)),
            name: name.map(str::to_owned),
            views: taken.clone().next().is_some(),
            projects: taken.any(|source| {
                matches!(source, Uniform::Projection | Uniform::ViewProjection | Uniform::ModelViewProjection)
            }),
        }
    }

    pub fn fix(&self, label: String, new: Camera) -> Fix {
        let name = self.name.clone();
        Fix::new(label, move |preset| match &name {
            Some(name) => _ = preset.cameras.insert(name.clone(), new),
            None => preset.camera = new,
        })
    }
}

pub fn check(case: &Case<'_, '_>) -> Option<Finding> {
    let (viewer, usual) = (Viewer::of(case), Camera::default());
    let camera @ Camera { fov: Real(fov), near: Real(near), far: Real(far), orthographic, .. } =
        viewer.camera;
    let finding = |rule, field, title: &str, detail: String, label: String, new: Camera| {
        Some(
            Finding::new(rule, viewer.at.field(field), title, detail)
                .with_fix(case.if_it_shows(viewer.fix(label, new))),
        )
    };
    let back = vector(camera.eye) - vector(camera.target);
    let is_up_lost = camera.up().normalize_or_zero().cross(back.normalize()).length() < 1e-9;
    if viewer.views && camera.eye == camera.target {
        let eye = [0, 1, 2].map(|axis| Real(camera.target[axis].0 + usual.eye[axis].0));
        let (title, detail) =
            ("The camera's eye is at its target", "So it looks in no direction.".to_owned());
        finding(UNUSABLE, Field::EYE, title, detail, "Move the eye back".to_owned(), Camera { eye, ..camera })
    } else if viewer.views && is_up_lost {
        let detail = "`up` is zero, or lies along the line from the eye to the target.".to_owned();
        let (title, label) = ("The camera cannot tell which way is up", "Make +Y up".to_owned());
        finding(UNUSABLE, Field::UP, title, detail, label, Camera { up: usual.up, ..camera })
    } else if !viewer.projects {
        None
    } else if orthographic == Some(Real(0.0)) {
        let (title, detail) = ("The orthographic camera sees nothing", "Its height is 0.".to_owned());
        let new = Camera { orthographic: Some(Real(4.0)), ..camera };
        finding(UNUSABLE, Field::ORTHOGRAPHIC, title, detail, "Set the height to 4".to_owned(), new)
    } else if near <= 0.0 && orthographic.is_none() {
        let detail = format!("It is {near}, which gives every point the same depth, or a wrong one.");
        let (title, near) = ("The near plane must be in front of the eye", usual.near);
        let (label, new) = (format!("Set near to {near}"), Camera { near, ..camera });
        finding(UNUSABLE, Field::NEAR, title, detail, label, new)
    } else if near == far {
        let (title, detail) = ("The near and far planes are in one place", format!("Both are at {near}."));
        let far = Real(usual.far.0.max(100.0 * near));
        finding(UNUSABLE, Field::FAR, title, detail, format!("Set far to {far}"), Camera { far, ..camera })
    } else if orthographic.is_some() {
        None
    } else if !(fov > 0.0 && fov < 180.0) {
        let title = "The field of view must be between 0 and 180 degrees";
        let (detail, fov) = (format!("It is {fov}."), usual.fov);
        finding(UNUSABLE, Field::FOV, title, detail, format!("Set fov to {fov}"), Camera { fov, ..camera })
    } else if fov < std::f64::consts::PI && !case.is_visible() {
        let degrees = Real(fov.to_degrees().round());
        let (title, detail) =
            ("The field of view is in radians", format!("{fov} radians are {degrees} degrees."));
        let (label, new) = (format!("Set fov to {degrees}"), Camera { fov: degrees, ..camera });
        // A narrow field of view is only to blame if a wide one helps.
        finding(IN_RADIANS, Field::FOV, title, detail, label, new).filter(|finding| finding.fix.is_some())
    } else {
        None
    }
}
