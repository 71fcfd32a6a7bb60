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
    let (rule, field, title, detail, label, new) = match () {
        () if uses.camera && camera.eye == camera.target => {
            let eye = [0, 1, 2].map(|axis| Real(camera.target[axis].0 + usual.eye[axis].0));
            (
                UNUSABLE,
                Field::EYE,
                "The camera's eye is at its target",
                "So it looks in no direction.".to_owned(),
                "Step the eye back".to_owned(),
                Camera { eye, ..camera },
            )
        }
        () if !uses.projection => return None,
        () if near <= 0.0 => {
            let detail = format!("It is {near}, which gives every point the same depth, or a wrong one.");
            (
                UNUSABLE,
                Field::NEAR,
                "The near plane must be in front of the eye",
                detail,
                format!("Set near to {}", usual.near),
                Camera { near: usual.near, ..camera },
            )
        }
        () if near == far => {
            let far = Real(usual.far.0.max(100.0 * near));
            (
                UNUSABLE,
                Field::FAR,
                "The near and far planes are in one place",
                format!("Both are at {near}."),
                format!("Set far to {far}"),
                Camera { far, ..camera },
            )
        }
        () if !(fov > 0.0 && fov < 180.0) => (
            UNUSABLE,
            Field::FOV,
            "The field of view must be between 0 and 180 degrees",
            format!("It is {fov}."),
            format!("Set fov to {}", usual.fov),
            Camera { fov: usual.fov, ..camera },
        ),
        () if fov < std::f64::consts::PI && !case.is_visible() => {
            let degrees = Real(fov.to_degrees().round());
            (
                IN_RADIANS,
                Field::FOV,
                "The field of view is in radians",
                format!("{fov} radians are {degrees} degrees."),
                format!("Set fov to {degrees}"),
                Camera { fov: degrees, ..camera },
            )
        }
        () => return None,
    };
    let fix = case.if_it_shows(Fix::new(label, move |preset| preset.camera = new));
    // A narrow lens is only to blame if a wide one helps.
    (fix.is_some() || rule.id == UNUSABLE.id).then(|| {
        Finding::new(rule, FieldPath::default().field(Field::CAMERA).field(field), title, detail)
            .with_fix(fix)
    })
}
