//! The `glUniform` calls.

use std::rc::Rc;

use super::{Arguments, DONE, Gl, Handled, Id};
use crate::{
    glsl::{Scalar, Type},
    import::code::{Language, Span, Value},
};

/// What a uniform has been set to.
#[derive(Clone)]
pub struct UniformValue {
    /// Matrices go column by column. `None` where they are not known.
    pub numbers: Option<Vec<f64>>,
    /// What the call is for, where its name says.
    pub sent_as: Option<Type>,
    /// The texture that a helper has bound for it.
    pub texture: Option<Id>,
    pub at: Span,
}

impl UniformValue {
    pub fn new(numbers: Option<Vec<f64>>, at: Span) -> Self {
        Self { numbers, sent_as: None, texture: None, at }
    }
}

impl Gl<'_> {
    pub(super) fn uniform_call(&mut self, name: &str, arguments: &mut Arguments<'_>) -> Handled {
        let (first, name) = name.strip_prefix("program").map_or((0, name), |name| (1, name));
        let Some((rows, columns, scalar)) = name.strip_prefix("uniform").and_then(shape) else {
            return Ok(None);
        };
        let program = if first == 1 { Some(self.program(arguments)?) } else { self.current_program() };
        let Some(program) = program else {
            let detail = "OpenGL refuses it. Set it after `useProgram`.";
            self.omission(arguments.at(), "A uniform is set while no program is in use", detail);
            return DONE;
        };
        // What is not known may be the same program by another name.
        let is_known = |id: &Id| self.window.is_made && !self.undeclared.values().any(|other| other == id);
        let key = match arguments.get(first)? {
            Value::Handle(id, _) => match self.programs.locations.get(id) {
                Some((owner, name)) if *owner == program || !is_known(owner) || !is_known(&program) => {
                    name.clone()
                }
                Some((_, name)) => {
                    let cause = format!("`{name}` is set while another program is in use");
                    self.omission(arguments.at(), cause, "A location is good only for its own program.");
                    return DONE;
                }
                None => return Err(arguments.unknown(first)),
            },
            Value::Number(location) => location.value.to_string(),
            _ => return Err(arguments.unknown(first)),
        };
        let rest = &arguments.all()[first + 1..];
        let data = rest.iter().rposition(|value| value.number().is_none());
        let is_array = name.ends_with('v') || name.ends_with("slice") || columns > 1 || rest.len() < rows;
        let numbers = match data.filter(|_| is_array) {
            Some(data) => array_numbers(arguments, rest, data, [rows, columns]),
            None => rest.iter().map(Value::number).collect(),
        };
        data.into_iter().for_each(|data| self.check_flaw(arguments, first + 1 + data));
        let sent_as = scalar.map(|scalar| Type { scalar, rows, columns });
        self.set_uniform(program, key, UniformValue { numbers, sent_as, texture: None, at: arguments.at() });
        DONE
    }

    pub(super) fn set_uniform(&mut self, program: Id, name: String, given: UniformValue) {
        Rc::make_mut(&mut self.programs.get(program).uniforms).insert(name, given);
    }
}

/// The numbers of the array `rest[data]`, as the count and the `transpose` flag before it would have them.
fn array_numbers(
    arguments: &Arguments<'_>,
    rest: &[Value],
    data: usize,
    [rows, columns]: [usize; 2],
) -> Option<Vec<f64>> {
    let stored = arguments.heap.stored(&rest[data]).ok()?;
    (stored.doubt.is_none() && stored.bytes > 0).then_some(())?;
    let mut numbers: Vec<f64> = stored.numbers.iter().map(|number| number.value).collect();
    let has_count = data > usize::from(columns > 1) && arguments.call.language() != Language::JavaScript;
    if let Some(count) = rest[0].index().filter(|_| has_count) {
        numbers.truncate(count.saturating_mul(rows * columns));
    }
    if columns > 1 && data > 0 && rest[data - 1].number() != Some(0.0) {
        let transposed = |matrix: &[f64]| {
            Vec::from_iter((0..matrix.len()).map(|at| matrix[at % rows * columns + at / rows]))
        };
        numbers = numbers.chunks_exact(rows * columns).flat_map(transposed).collect();
    }
    Some(numbers)
}

/// Rows, columns and type from the end of a name, such as `3f`, `matrix4fv`, `matrix2x3f32slice` or only `4`.
fn shape(name: &str) -> Option<(usize, usize, Option<Scalar>)> {
    let side = |byte: &u8| (b'1'..=b'4').contains(byte).then(|| usize::from(byte - b'0'));
    let (rows, columns, rest) =
        match (name.starts_with("matrix"), name.trim_start_matches("matrix").as_bytes()) {
            (true, [columns, b'x', rows, rest @ ..]) => (side(rows)?, side(columns)?, rest),
            (true, [both, rest @ ..]) => (side(both)?, side(both)?, rest),
            (false, [rows, rest @ ..]) => (side(rows)?, 1, rest),
            _ => return None,
        };
    let scalar = match rest.first() {
        Some(b'f') => Some(Scalar::Float),
        Some(b'i') => Some(Scalar::Int),
        Some(b'u') => Some(Scalar::Uint),
        Some(b'd') => Some(Scalar::Double),
        _ => None,
    };
    Some((rows, columns, scalar))
}
