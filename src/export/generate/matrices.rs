//! The matrices of the camera and the models.

use super::Generator;
use crate::{
    export::code::{Statement, Value, VariableType, floats, helper, variable},
    glsl::Scalar,
    preset::{Camera, Draw, Field, FieldPath, Model, Real},
};

impl Generator<'_> {
    /// `name` is that of the entry of `cameras`, if it is one.
    pub(super) fn view(&mut self, name: Option<&str>, camera: &Camera) -> Value {
        let points = [camera.eye, camera.target, camera.up().to_array().map(Real)];
        let points = points.map(|point| Value::List(Scalar::Float, floats(point).into()));
        self.camera_matrix(name, "view", helper("look_at", points))
    }

    pub(super) fn aspect(&self, draw: &Draw) -> Value {
        let [width, height] = self.viewport_size(draw).map(|side| side.cast(Scalar::Float));
        width.with('/', height)
    }

    /// Draws share one if they name the same camera, or if their viewports have the picture's size.
    pub(super) fn projection(&mut self, draw: &Draw, name: Option<&str>, camera: &Camera) -> Value {
        let &Camera { fov, near, far, orthographic, eye: _, target: _, up: _ } = camera;
        let (function, height) = match orthographic {
            Some(height) => ("orthographic", Value::Float(height.0)),
            None => ("perspective", helper("radians", floats([fov]))),
        };
        let aspect = self.aspect(self.preset.first_to_use(name).unwrap_or(draw));
        let projection = helper(function, [height, aspect].into_iter().chain(floats([near, far])));
        match name.is_some() || self.viewport_size(draw) == self.size_of(None) {
            true => self.camera_matrix(name, "projection", projection),
            false => projection,
        }
    }

    fn camera_matrix(&mut self, camera: Option<&str>, role: &'static str, value: Value) -> Value {
        let name = camera.map_or(role.to_owned(), |camera| {
            let known = self.camera_matrices.entry((camera.to_owned(), role));
            known.or_insert_with(|| self.names.claim(camera, &format!("camera_{role}"))).clone()
        });
        self.shared(&name, |_| vec![matrix(&name, value)])
    }

    /// Declares a draw's model matrix. The last step is the first that a vertex goes through.
    pub(super) fn model(&mut self, draw: usize) -> Value {
        let (name, Model { scale, rotate, spin, translate }) =
            (self.name_in(draw, "model"), self.preset.draws[draw].model);
        let mut steps = Vec::new();
        if translate != Model::default().translate {
            steps.push(("translate", floats(translate).to_vec()));
        }
        for (axis, function) in ["rotate_x", "rotate_y", "rotate_z"].into_iter().enumerate().rev() {
            let turned = (spin[axis].0 != 0.0).then(|| Value::Float(spin[axis].0).with('*', self.time()));
            let start = (rotate[axis].0 != 0.0).then_some(Value::Float(rotate[axis].0));
            let degrees = start.into_iter().chain(turned).reduce(|start, turned| start.with('+', turned));
            steps.extend(degrees.map(|degrees| (function, vec![helper("radians", [degrees])])));
        }
        if scale != Model::default().scale {
            steps.push(("scale", floats(scale).to_vec()));
        }
        let step = |(function, arguments): (_, Vec<Value>)| {
            Statement::Set(name.clone(), helper(function, [variable(&name)].into_iter().chain(arguments)))
        };
        let at = self.at.replace(FieldPath::draw(draw).field(Field::MODEL));
        self.frame([matrix(&name, helper("identity", []))].into_iter().chain(steps.into_iter().map(step)));
        self.at = at;
        variable(&name)
    }
}

pub fn matrix(name: &str, value: Value) -> Statement {
    Statement::Let(VariableType::Matrix, name.to_owned(), value)
}
