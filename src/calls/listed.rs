//! A preset's own calls: those of its C export, put through the same state as a program's.

use std::collections::HashMap;

use super::{Argument, Call, Logged, Names, Object, registry, state::State};
use crate::{
    export::{
        Language, Printer,
        code::{Code, Statement, Step, Value},
        generate,
    },
    preset::Field,
    scene::{Plan, Scene},
};

#[derive(Default)]
pub struct Listed {
    pub set_up: Vec<Logged>,
    /// Each with the entry of `draws` that it belongs to.
    pub frame: Vec<(Logged, Option<usize>)>,
    pub names: Names,
}

struct Lister<'a, 'scene> {
    code: &'a Code<'scene>,
    printer: Printer,
    state: State,
    /// The variables whose values are known: objects, the size and loops' counters.
    variables: HashMap<&'a str, f64>,
    names: Names,
    calls: Vec<Logged>,
}

pub fn listed(scene: &Scene, plan: &Plan, [width, height]: [u32; 2]) -> Listed {
    let code = generate::code(scene, plan, Language::C);
    let mut lister = Lister {
        code: &code,
        printer: Printer::new(Language::C, &code),
        state: State::default(),
        variables: [("width", width.into()), ("height", height.into())].into(),
        names: Names::default(),
        calls: Vec::new(),
    };
    let set_up = code.setup.iter().flat_map(|step| lister.step(step)).collect();
    let frame = code.frame.iter().flat_map(|step| {
        let entry = step.at.as_ref().and_then(|at| at.index_in(Field::DRAWS));
        lister.step(step).into_iter().map(move |logged| (logged, entry))
    });
    Listed { set_up, frame: frame.collect(), names: lister.names }
}

impl<'a> Lister<'a, '_> {
    fn step(&mut self, step: &'a Step) -> Vec<Logged> {
        if !step.is_off {
            self.statement(&step.statement);
        }
        std::mem::take(&mut self.calls)
    }

    fn statement(&mut self, statement: &'a Statement) {
        match statement {
            Statement::Do(Value::Gl(function, values)) | Statement::Let(.., Value::Gl(function, values)) => {
                let arguments = values.iter().flat_map(|value| self.arguments(value)).collect();
                self.call(function, arguments);
            }
            Statement::Do(Value::Helper("link_program", values)) => {
                let arguments = values.iter().flat_map(|value| self.arguments(value)).collect();
                self.call("LinkProgram", arguments);
            }
            Statement::Create(kind, variable) => self.create(kind, variable),
            Statement::For(counter, end, body) => (0..*end).for_each(|turn| {
                self.variables.insert(counter, turn.into());
                body.iter().for_each(|statement| self.statement(statement));
            }),
            _ => {}
        }
    }

    fn create(&mut self, kind: &str, variable: &'a str) {
        let (number, name) = (self.variables.len() as u32, self.printer.name(variable));
        self.variables.insert(variable, number.into());
        let parameter = kind.trim_start_matches("Vertex").to_lowercase();
        self.names.0.extend(Object::of(&parameter, number).map(|object| (object, name.clone())));
        match kind {
            "Program" => self.call("CreateProgram", Vec::new()),
            _ => self.call(
                &format!("Gen{kind}s"),
                vec![Argument::Number(1.0), Argument::Expression(name, Some(number.into()))],
            ),
        }
    }

    fn call(&mut self, function: &str, arguments: Vec<Argument>) {
        let function = registry::function(&format!("gl{function}")).unwrap_or(&registry::OTHER);
        let call = Call { function, arguments, result: 0.0, error: 0, stack: 0, has_returned: true };
        self.state.mark.call += 1;
        // Only bindings are shown, so no room is made for data.
        if !call.has("pixels") && !call.has("data") {
            self.state.follow(&call).ok();
        }
        self.calls.push(Logged {
            at: self.state.mark,
            call,
            bound: self.state.context.bound.clone(),
            note: None,
        });
    }

    /// C takes data as a size and a pointer, and no context.
    fn arguments(&mut self, value: &Value) -> Vec<Argument> {
        let sized =
            |bytes: usize, name| vec![Argument::Number(bytes as f64), Argument::Expression(name, None)];
        match value {
            Value::Context => Vec::new(),
            Value::Text(text) => vec![Argument::Text(text.clone())],
            Value::Data(array) => sized(self.code.bytes_in(&array.name), self.printer.name(&array.name)),
            Value::Uninitialized(bytes) => sized(*bytes, "NULL".to_owned()),
            _ => vec![Argument::Expression(self.printer.value(value), self.number(value))],
        }
    }

    fn number(&self, value: &Value) -> Option<f64> {
        Some(match value {
            Value::Int(number) => *number as f64,
            Value::Float(number) => *number,
            Value::Bool(is_true) => u8::from(*is_true).into(),
            Value::Constant(name) => registry::value(name)?.into(),
            Value::Parameter(name) => registry::value(name)?.into(),
            Value::Variable(name) | Value::Object(Some(name)) => *self.variables.get(name.as_str())?,
            Value::Object(None) => 0.0,
            Value::Sized(count, component) => *count as f64 * component.bytes() as f64,
            Value::Offset(bytes) => self.number(bytes)?,
            Value::Operation(one, '+', other) => self.number(one)? + self.number(other)?,
            _ => return None,
        })
    }
}
