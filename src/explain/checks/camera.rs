//! A camera that no projection can work with.

use crate::{
    explain::{Case, Finding, Fix, rule::rules},
    preset::{Camera, Field, FieldPath, Real},
    scene::uniforms::Uses,
};

rules! {
    "The camera";
    Warning UNUSABLE "unusable-camera" "A perspective projection divides by the near plane's distance, the depth between the planes and the field of view, and a view needs a direction to look in.";
    Warning IN_RADIANS "fov-in-radians" "`fov` is in degrees here, although many libraries take radians. A fraction of a degree shows only a speck of the scene.";
}

pub fn check(case: &Case<'_, '_>) -> Option<Finding> {
    let (uses, camera, usual) =
        (Uses::of(&case.scene, &case.plan, [case.index]), case.preset().camera, Camera::default());
    let Camera { fov: Real(fov), near: Real(near), far: Real(far), .. } = camera;
    let finding = |rule, field, title: &str, detail: String, label: String, new: Camera| {
        let fix = case.if_it_shows(Fix::new(label, move |preset| preset.camera = new));
        let at = FieldPath::default().field(Field::CAMERA).field(field);
        Some(Finding::new(rule, at, title, detail).with_fix(fix))
    };
    if uses.camera && camera.eye == camera.target {
        let eye = [0, 1, 2].map(|axis| Real(camera.target[axis].0 + usual.eye[axis].0));
        let (title, detail) =
            ("The camera's eye is at its target", "So it looks in no direction.".to_owned());
        finding(UNUSABLE, Field::EYE, title, detail, "Step the eye back".to_owned(), Camera { eye, ..camera })
    } else if !uses.projection {
        None
    } else if near <= 0.0 {
        let detail = format!("It is {near}, which gives every point the same depth, or a wrong one.");
        let (title, near) = ("The near plane must be in front of the eye", usual.near);
        let (label, new) = (format!("Set near to {near}"), Camera { near, ..camera });
        finding(UNUSABLE, Field::NEAR, title, detail, label, new)
    } else if near == far {
        let (title, detail) = ("The near and far planes are in one place", format!("Both are at {near}."));
        let far = Real(usual.far.0.max(100.0 * near));
        finding(UNUSABLE, Field::FAR, title, detail, format!("Set far to {far}"), Camera { far, ..camera })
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
