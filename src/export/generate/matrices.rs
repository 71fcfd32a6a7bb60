//! The matrices of the camera and the models.

use super::Generator;
use crate::{
    export::code::{Statement, Value, VariableType, helper, variable},
    glsl::Scalar,
    preset::{Camera, Field, FieldPath, Model, Real},
};

impl Generator<'_> {
    pub(super) fn view(&mut self) -> Value {
        let camera = self.preset.camera;
        let point = |point: [Real; 3]| Value::List(Scalar::Float, floats(point).into());
        let (eye, target, up) =
            (point(camera.eye), point(camera.target), point(camera.up().to_array().map(Real)));
        self.shared("view", |_| vec![matrix("view", helper("look_at", [eye, target, up]))])
    }

    pub(super) fn aspect(&self, draw: usize) -> Value {
        let [width, height] = self.viewport(draw).map(|side| side.cast(Scalar::Float));
        width.with('/', height)
    }

    /// The draws into something of the picture's size share one.
    pub(super) fn projection(&mut self, draw: usize) -> Value {
        let Camera { fov, near, far, .. } = self.preset.camera;
        let fov = helper("radians", [Value::Float(fov.0)]);
        let perspective =
            helper("perspective", [fov, self.aspect(draw), Value::Float(near.0), Value::Float(far.0)]);
        match self.viewport(draw) == self.size_of(None) {
            true => self.shared("projection", |_| vec![matrix("projection", perspective)]),
            false => perspective,
        }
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

fn floats(reals: [Real; 3]) -> [Value; 3] {
    reals.map(|real| Value::Float(real.0))
}

pub fn matrix(name: &str, value: Value) -> Statement {
    Statement::Let(VariableType::Matrix, name.to_owned(), value)
}
