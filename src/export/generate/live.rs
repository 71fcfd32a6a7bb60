//! What changes while the program runs: the clock, the date and the mouse.

use super::Generator;
use crate::{
    export::code::{Statement, Value, VariableType, comment, helper, variable},
    glsl::Scalar,
    scene::Moment,
};

impl Generator<'_> {
    /// A variable that is worked out once, at the start of the frame.
    pub(super) fn shared(
        &mut self,
        name: &str,
        statements: impl FnOnce(&mut Self) -> Vec<Statement>,
    ) -> Value {
        if self.shared.iter().all(|(declared, _)| declared != name) {
            let statements = statements(self);
            self.shared.push((name.to_owned(), statements));
        }
        variable(name)
    }

    /// Declares a variable that lasts from frame to frame.
    fn keep(&mut self, why: &str, declaration: Statement) {
        let at = self.at.take();
        self.setup([Statement::Blank, comment(why), declaration]);
        self.at = at;
    }

    pub(super) fn time(&mut self) -> Value {
        self.shared("time", |_| vec![float("time", Value::Clock)])
    }

    pub(super) fn delta(&mut self) -> Value {
        self.shared("delta", |generator| {
            let (time, first) =
                (generator.time(), Value::Float(-1.0).with('/', Value::Float(Moment::FRAMES_PER_SECOND)));
            generator.keep("When the frame before was drawn.", float("last_time", first));
            vec![
                float("delta", time.clone().with('-', variable("last_time"))),
                Statement::Set("last_time".into(), time),
            ]
        })
    }

    pub(super) fn frame_number(&mut self) -> Value {
        self.shared("frame", |generator| {
            if !generator.plan.has_feedback() {
                let frames = generator.time().with('*', Value::Float(Moment::FRAMES_PER_SECOND));
                return vec![float("frame", frames.cast(Scalar::Int).cast(Scalar::Float))];
            }
            let why = "Each frame builds on the one before, so they are counted.";
            generator.keep(why, float("frames_drawn", Value::Float(0.0)));
            let next = variable("frame").with('+', Value::Float(1.0));
            vec![float("frame", variable("frames_drawn")), Statement::Set("frames_drawn".into(), next)]
        })
    }

    pub(super) fn date(&mut self) -> Vec<Value> {
        self.shared("date", |_| vec![vector("date", helper("date_now", []))]);
        parts("date", 4)
    }

    /// The mouse's position, from 0 to 1.
    pub(super) fn mouse_share(&mut self) -> Vec<Value> {
        let size = self.size_of(None).map(|side| side.cast(Scalar::Float));
        self.shared("mouse", |_| {
            vec![vector("mouse", helper("mouse_share", mouse().into_iter().chain(size)))]
        });
        parts("mouse", 2)
    }

    pub(super) fn mouse_drag(&mut self) -> Vec<Value> {
        self.shared("drag", |generator| {
            let why = "Where the mouse was last dragged to, and where that drag began.";
            generator.keep(why, vector("drag", helper("vec4", [0.0; 4].map(Value::Float))));
            let arguments = [variable("drag")].into_iter().chain(mouse()).chain([Value::IsMouseDown]);
            vec![Statement::Set("drag".into(), helper("follow_drag", arguments))]
        });
        parts("drag", 4)
    }
}

/// The mouse's position, in pixels from the bottom left.
pub fn mouse() -> [Value; 2] {
    [variable("mouse_x"), variable("mouse_y")]
}

fn float(name: &str, value: Value) -> Statement {
    Statement::Let(VariableType::Float, name.to_owned(), value)
}

fn vector(name: &str, value: Value) -> Statement {
    Statement::Let(VariableType::Vector, name.to_owned(), value)
}

fn parts(name: &str, count: usize) -> Vec<Value> {
    (0..count).map(|index| Value::Part(name.to_owned(), index)).collect()
}
