//! The model, view and projection matrices, and the moves of an orbit camera.

use glam::{DMat4, DQuat, DVec3};

use crate::preset::{Camera, Model, Real};

pub fn vector(reals: [Real; 3]) -> DVec3 {
    DVec3::from_array(reals.map(|real| real.0))
}

/// Short enough to read in a file, and to about five digits of `scale`.
fn rounded(vector: DVec3, scale: f64) -> [Real; 3] {
    let unit = 10f64.powi(4 - scale.log10().floor().min(4.0) as i32);
    vector.to_array().map(|value| Real((value * unit).round() / unit + 0.0))
}

impl Model {
    pub fn world_from_object(&self, seconds: f64) -> DMat4 {
        let [x, y, z] = (vector(self.rotate) + vector(self.spin) * seconds).to_array().map(f64::to_radians);
        DMat4::from_translation(vector(self.translate))
            * DMat4::from_rotation_z(z)
            * DMat4::from_rotation_y(y)
            * DMat4::from_rotation_x(x)
            * DMat4::from_scale(vector(self.scale))
    }

    pub fn spins(&self) -> bool {
        vector(self.spin) != DVec3::ZERO
    }
}

impl Camera {
    pub fn view_from_world(&self) -> DMat4 {
        DMat4::look_at_rh(vector(self.eye), vector(self.target), self.up())
    }

    /// Looking straight up or down, the usual +Y cannot be up on the screen.
    pub fn up(&self) -> DVec3 {
        let (back, up) = (self.arm(), vector(self.up));
        if up == DVec3::Y && back.x == 0.0 && back.z == 0.0 { DVec3::NEG_Z * back.y.signum() } else { up }
    }

    pub fn clip_from_view(&self, [width, height]: [u32; 2]) -> DMat4 {
        let (aspect, near, far) = (f64::from(width) / f64::from(height), self.near.0, self.far.0);
        match self.orthographic.map(|height| height.0 / 2.0) {
            Some(top) => DMat4::orthographic_rh_gl(-top * aspect, top * aspect, -top, top, near, far),
            None => DMat4::perspective_rh_gl(self.fov.0.to_radians(), aspect, near, far),
        }
    }

    /// From 0 at the near plane to 1 at the far one, for a value of the depth buffer.
    pub fn linear_depth(&self, depth: f64) -> f64 {
        let (near, far) = (self.near.0, self.far.0);
        if self.orthographic.is_some() { depth } else { near * depth / (far - depth * (far - near)) }
    }

    /// Whether both have one eye and one target, which are all that looking round changes.
    pub fn is_placed_as(&self, other: &Self) -> bool {
        (self.eye, self.target) == (other.eye, other.target)
    }

    pub fn place_as(&mut self, other: &Self) {
        (self.eye, self.target) = (other.eye, other.target);
    }

    /// Swings the eye round the target, in radians, stopping short of the poles.
    pub fn orbit(&mut self, right: f64, up: f64) {
        let upright = DQuat::from_rotation_arc(vector(self.up).normalize_or(DVec3::Y), DVec3::Y);
        let (arm, most) = (upright * self.arm(), 89f64.to_radians());
        let pitch = ((arm.y / arm.length()).asin() + up).clamp(-most, most);
        let turn = DQuat::from_rotation_y(arm.x.atan2(arm.z) + right) * DQuat::from_rotation_x(-pitch);
        self.place(vector(self.target), upright.inverse() * turn * DVec3::Z * arm.length());
    }

    /// Multiplies the eye's distance from the target, or the height that an orthographic camera sees.
    pub fn dolly(&mut self, factor: f64) {
        if let Some(height) =
            self.orthographic.as_mut().filter(|height| (1e-6..1e9).contains(&(height.0 * factor)))
        {
            *height = rounded(DVec3::splat(height.0 * factor), height.0 * factor)[0];
            return;
        }
        self.place(vector(self.target), self.arm() * factor);
    }

    /// Slides eye and target together, in heights of the picture.
    pub fn pan(&mut self, right: f64, up: f64) {
        let height = 2.0 * self.arm().length() * (self.fov.0.to_radians() / 2.0).tan();
        let height = self.orthographic.map_or(height, |height| height.0);
        let shift = self.view_from_world().inverse().transform_vector3(DVec3::new(right, up, 0.0) * height);
        self.place(vector(self.target) + shift, self.arm());
    }

    fn arm(&self) -> DVec3 {
        vector(self.eye) - vector(self.target)
    }

    fn place(&mut self, target: DVec3, arm: DVec3) {
        if target.is_finite() && (1e-6..1e9).contains(&arm.length()) {
            self.eye = rounded(target + arm, arm.length());
            if target != vector(self.target) {
                self.target = rounded(target, arm.length());
            }
        }
    }
}
