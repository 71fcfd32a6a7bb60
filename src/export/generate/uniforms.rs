//! Finding each uniform's location, and setting it before a draw.

use super::{Generator, blocks, live, matrices, names};
use crate::{
    export::code::{Statement, Value, VariableType, gl, helper, int, variable},
    glsl::{ActiveUniform, Scalar, Type},
    preset::{Field, FieldPath, Uniform},
    scene::{Moment, uniforms},
};

/// What a source gives, before it is fitted to a uniform's type.
enum SourceValue {
    /// Floats, or whole numbers that are cast to floats. There may be too many, or too few.
    Numbers(Vec<Value>),
    Matrix(Value),
}

impl Generator<'_> {
    pub(super) fn locate_uniforms(&mut self, program: usize) {
        let build = self.programs[program].build.clone();
        let all = build.interface.as_ref().map_or(&[][..], |interface| &interface.uniforms);
        let users = self.preset.draws.iter().zip(&self.plan.draws);
        let users: Vec<_> = users
            .filter(|(_, plan)| {
                plan.runs() && plan.program.working.iter().any(|working| working.sources == build.sources)
            })
            .collect();
        for run in runs(all).filter(|run| !users.is_empty() && run[0].glsl_type.scalar != Scalar::Double) {
            if let Some(member) = &run[0].member {
                if users.iter().any(|(draw, _)| uniforms::block_source(draw, &run[0]).is_none()) {
                    self.create_block_buffer(program, member);
                }
                continue;
            }
            let is_given = |uniform: &ActiveUniform| {
                // An initializer is not for ES, so the program sets it there.
                uniform.sampler.is_some()
                    || (self.is_web && uniform.initial.iter().any(|&number| number != 0.0))
                    || users.iter().any(|(draw, _)| {
                        uniforms::entry(draw, uniform).is_some()
                            || uniforms::built_in(draw, uniform).is_some()
                    })
            };
            if !run.iter().any(is_given) {
                continue;
            }
            let linked = &self.programs[program];
            let name = if run.len() > 1 { array_name(&run[0].name) } else { &run[0].name };
            let arguments = vec![variable(&linked.name), Value::Text(linked.shaders.name(name))];
            let find = Value::Gl("GetUniformLocation".into(), arguments);
            let owner = linked.name.strip_suffix("program").unwrap_or(&linked.name);
            let location = self.names.claim(&format!("{owner} {}", names::without_prefix(name)), "location");
            self.programs[program].locations.insert(run[0].name.clone(), location.clone());
            self.setup([Statement::Let(VariableType::Location, location, find)]);
        }
    }

    pub(super) fn set_uniforms(&mut self, draw: usize, program: usize) {
        let (build, mut model, mut block) = (self.programs[program].build.clone(), None, None);
        for run in runs(build.interface.as_ref().map_or(&[], |interface| &interface.uniforms)) {
            let location = self.programs[program].locations.get(&run[0].name).cloned();
            let member = run[0].member.as_ref().filter(|_| run[0].glsl_type.scalar != Scalar::Double);
            let is_from_buffer = uniforms::block_source(&self.preset.draws[draw], &run[0]).is_some();
            if is_from_buffer || (location.is_none() && member.is_none()) {
                continue;
            }
            let key =
                uniforms::entry(&self.preset.draws[draw], &run[0]).map_or(&run[0].name, |(key, ..)| key);
            self.at = Some(FieldPath::draw(draw).field(Field::UNIFORMS).key(key));
            if let Some(kind) = run[0].sampler {
                self.bind_texture(draw, &run[0], kind);
            }
            let mut given: Vec<SourceValue> =
                run.iter().map(|uniform| self.given(draw, uniform, &mut model)).collect();
            let Type { rows, columns, .. } = run[0].glsl_type;
            let is_tight = member.is_none_or(|member| member.strides == [4 * rows, 4]);
            let (scalar, numbers) = match given.as_mut_slice() {
                [SourceValue::Matrix(matrix)] if rows == columns && rows > 2 && is_tight => {
                    let fitted =
                        if rows == 3 { helper("upper_left", [matrix.clone()]) } else { matrix.clone() };
                    (Scalar::Float, Value::Columns(fitted.into()))
                }
                _ => self.fitted(draw, run, given),
            };
            match member {
                Some(member) => {
                    if block.replace(member.block) != Some(member.block) {
                        self.bind_block(program, member.block);
                    }
                    self.frame([blocks::setter(run, member, numbers)]);
                }
                None => self
                    .frame(location.map(|location| {
                        setter(location, Type { scalar, rows, columns }, run.len(), numbers)
                    })),
            }
        }
    }

    /// Every number of a uniform or an array of them, and the type to send them as.
    fn fitted(&mut self, draw: usize, run: &[ActiveUniform], given: Vec<SourceValue>) -> (Scalar, Value) {
        let mut numbers = Vec::new();
        for (uniform, given) in run.iter().zip(given) {
            let Type { rows, columns, .. } = uniform.glsl_type;
            let mut given = match given {
                SourceValue::Numbers(numbers) => numbers.into_iter(),
                SourceValue::Matrix(matrix) => {
                    let name = self.name_in(draw, "matrix");
                    self.frame([matrices::matrix(&name, matrix)]);
                    let element = |at| Value::Element(name.clone(), at / rows * 4 + at % rows);
                    (0..rows * columns).map(element).collect::<Vec<_>>().into_iter()
                }
            };
            numbers
                .extend(uniform.initial.iter().map(|&initial| given.next().unwrap_or(Value::Float(initial))));
        }
        let declared = run[0].glsl_type.scalar;
        let scalar = match declared {
            // OpenGL takes a float for a bool too, and then anything but 0 is true.
            Scalar::Bool if numbers.iter().any(|number| !matches!(number, Value::Float(_))) => Scalar::Float,
            Scalar::Bool | Scalar::Opaque => Scalar::Int,
            _ => declared,
        };
        let convert = |number: Value| match (number, scalar) {
            (number, Scalar::Float) => number,
            (Value::Float(number), _) if declared == Scalar::Bool => int(number != 0.0),
            (Value::Float(number), Scalar::Uint) => int(number as i64 as u32),
            (Value::Float(number), _) => int(number as i64 as i32),
            (Value::Cast(Scalar::Float, whole), Scalar::Int) => *whole,
            (number, _) => number.cast(scalar),
        };
        (scalar, Value::List(scalar, numbers.into_iter().map(convert).collect()))
    }

    /// `model` is the draw's model matrix, once that has been declared.
    fn given(&mut self, index: usize, uniform: &ActiveUniform, model: &mut Option<Value>) -> SourceValue {
        let draw = &self.preset.draws[index];
        let source = uniforms::built_in(draw, uniform).filter(|_| uniform.sampler.is_none());
        let mut model = |generator: &mut Self| model.get_or_insert_with(|| generator.model(index)).clone();
        let times = |a: Value, b: Value| helper("multiply", [a, b]);
        let pixels = |size: [Value; 2]| {
            SourceValue::Numbers(
                size.into_iter().map(|side| side.cast(Scalar::Float)).chain([Value::Float(1.0)]).collect(),
            )
        };
        let fixed = || {
            let count = self.plan.draws[index].call.as_ref().map_or(0, |call| call.asked);
            let value = uniforms::value(uniform, draw, self.scene, count, &Moment::new([1, 1], 0.0));
            SourceValue::Numbers(value.into_iter().map(Value::Float).collect())
        };
        let Some(source) = source else { return fixed() };
        let (name, source) = source.through_camera(draw);
        let Some(camera) = self.preset.camera_named(name) else { return fixed() };
        let view = |generator: &mut Self| generator.view(name, camera);
        let projection = |generator: &mut Self| generator.projection(draw, name, camera);
        match source {
            Uniform::Value(_)
            | Uniform::Shared(_)
            | Uniform::Camera(..)
            | Uniform::VertexCount
            | Uniform::Eye
            | Uniform::Texture(_)
            | Uniform::Previous(_)
            | Uniform::Backbuffer
            | Uniform::Depth(_) => fixed(),
            Uniform::SizeOf(name) => {
                match (self.preset.texture_index(name), self.preset.target_index(name)) {
                    (None, target @ Some(_)) => pixels(self.size_of(target)),
                    _ => fixed(),
                }
            }
            Uniform::Time => SourceValue::Numbers(vec![self.time()]),
            Uniform::Delta => SourceValue::Numbers(vec![self.delta()]),
            Uniform::Frame => SourceValue::Numbers(vec![self.frame_number()]),
            Uniform::Resolution => pixels(self.viewport_size(draw)),
            Uniform::Mouse => SourceValue::Numbers(live::mouse().into()),
            Uniform::MouseShare => SourceValue::Numbers(self.mouse_share()),
            Uniform::MouseClip => {
                let clip = |share: Value| share.with('*', Value::Float(2.0)).with('-', Value::Float(1.0));
                SourceValue::Numbers(self.mouse_share().into_iter().map(clip).collect())
            }
            Uniform::MouseDrag => SourceValue::Numbers(self.mouse_drag()),
            Uniform::FrameRate => SourceValue::Numbers(vec![Value::Float(1.0).with('/', self.delta())]),
            Uniform::Date => SourceValue::Numbers(self.date()),
            Uniform::Aspect => SourceValue::Numbers(vec![self.aspect(draw), Value::Float(1.0)]),
            Uniform::InverseView => SourceValue::Matrix(helper("inverse", [view(self)])),
            Uniform::InverseProjection => SourceValue::Matrix(helper("inverse", [projection(self)])),
            Uniform::Model => SourceValue::Matrix(model(self)),
            Uniform::View => SourceValue::Matrix(view(self)),
            Uniform::Projection => SourceValue::Matrix(projection(self)),
            Uniform::ModelView => SourceValue::Matrix(times(view(self), model(self))),
            Uniform::ViewProjection => SourceValue::Matrix(times(projection(self), view(self))),
            Uniform::ModelViewProjection => {
                SourceValue::Matrix(times(projection(self), times(view(self), model(self))))
            }
            Uniform::NormalMatrix => {
                SourceValue::Matrix(helper("normal_matrix", [times(view(self), model(self))]))
            }
        }
    }
}

fn array_name(element: &str) -> &str {
    element.rsplit_once('[').filter(|_| element.ends_with(']')).map_or(element, |(array, _)| array)
}

/// The elements of an array go together, unless each needs a texture.
fn runs(uniforms: &[ActiveUniform]) -> impl Iterator<Item = &[ActiveUniform]> {
    uniforms.chunk_by(|a, b| a.sampler.is_none() && array_name(&a.name) == array_name(&b.name))
}

fn setter(location: String, Type { scalar, rows, columns }: Type, count: usize, numbers: Value) -> Statement {
    let location = Value::Location(location);
    let letter = match scalar {
        Scalar::Int => "i",
        Scalar::Uint => "ui",
        _ => "f",
    };
    match numbers {
        _ if columns > 1 => {
            let shape = if rows == columns { rows.to_string() } else { format!("{columns}x{rows}") };
            let arguments = [location, Value::Count(count), Value::Bool(false), numbers];
            gl(&format!("UniformMatrix{shape}fv"), arguments)
        }
        Value::List(_, numbers) if count == 1 => {
            gl(&format!("Uniform{rows}{letter}"), [location].into_iter().chain(numbers))
        }
        _ => gl(&format!("Uniform{rows}{letter}v"), [location, Value::Count(count), numbers]),
    }
}
