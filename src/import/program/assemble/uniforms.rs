//! A draw's uniforms: constants as values, and what follows the clock, the size or the camera as those.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{
    Assembly, DrawSeries,
    blocks::{self, BlockError},
    draws,
    shaders::Stages,
};
use crate::{
    glsl::{ActiveUniform, Declaration, Scalar, Storage, Type, declarations, mentions},
    import::{
        code::hints,
        program::{OTHER_SIZE, gl::UniformValue},
    },
    preset::{Aspect, Draw, Field, FieldPath, Real, Uniform},
    scene::{
        Moment,
        uniforms::{automatic, conventional, root},
    },
};

impl Assembly<'_, '_> {
    pub(super) fn uniforms(
        &mut self,
        series: &DrawSeries<'_>,
        stages: &Stages,
        draw: &mut Draw,
        index: usize,
    ) {
        let all = stages.iter().flat_map(|(stage, glsl)| declarations(&glsl.text, *stage));
        let declared: Vec<Declaration> =
            all.filter(|declaration| declaration.storage == Storage::Uniform).collect();
        let placed: HashMap<String, &String> = declared
            .iter()
            .filter_map(|declaration| Some((declaration.location?.to_string(), &declaration.name)))
            .collect();
        let blocks = || declared.iter().filter(|declaration| declaration.is_block);
        let given = |recorded: &draws::Draw| {
            let named = recorded.program.uniforms.iter();
            let named =
                named.map(|(key, given)| (placed.get(key).map_or(key, |name| name).clone(), given.clone()));
            let mut members = Vec::new();
            blocks().for_each(|block| _ = blocks::members(block, recorded, &mut members));
            named.chain(members).collect::<BTreeMap<_, _>>()
        };
        let (mut frames, resized): (Vec<_>, _) =
            (series.frames.iter().map(|frame| given(frame)).collect(), series.resized.map(given));
        // What is set only after the draw holds from the second frame on.
        if let [first, second, ..] = &mut frames[..] {
            let late: Vec<_> = second.iter().filter(|(key, _)| !first.contains_key(*key)).collect();
            first.extend(late.into_iter().map(|(key, given)| (key.clone(), given.clone())));
        }
        let members = blocks().flat_map(|block| block.members.iter());
        let named = members.chain(&declared).map(|declaration| (&*declaration.name, declaration));
        let roots = named.chain(blocks().map(|block| (&*block.type_name, block))).collect();
        let views: Vec<&String> =
            frames[0].keys().filter(|key| hints(key, "view") && !hints(key, "model")).collect();
        let size = self.size_of(draw);
        let mut keys: Vec<&String> = frames[0].keys().collect();
        // The model comes first, since the other matrices may be made of it.
        keys.sort_by_cached_key(|key| {
            (hints(key, "normal inverse"), !hints(key, "model world mv"), key.len())
        });
        let mut has_model = false;
        for key in keys {
            let UniformValue { sent_as, at, .. } = frames[0][key];
            let glsl_type = type_of(&roots, key);
            let moments: Option<Vec<&[f64]>> =
                frames.iter().map(|frame| frame.get(key)?.numbers.as_deref()).collect();
            let other = resized.as_ref().and_then(|other| other.get(key)?.numbers.as_deref());
            self.came_from(FieldPath::draw(index).field(Field::UNIFORMS).key(key), at);
            let source = match (glsl_type, sent_as, moments) {
                (Some(declared), Some(sent), _) if !takes(declared, sent) => {
                    let cause = format!("`{key}` is declared `{declared}` and set as `{sent}`");
                    self.gl.mistake(at, cause, "OpenGL refuses the call.");
                    continue;
                }
                (Some(Type { scalar: Scalar::Opaque, .. }), ..) => continue,
                (_, _, None) => {
                    let fallback = glsl_type.and_then(|of| fallback(key, of));
                    let rest = fallback
                        .as_ref()
                        .map_or(String::new(), |source| format!("; {} stands in", described(source)));
                    let text = format!("the value of `{key}`, which could not be worked out{rest}");
                    self.gl.left_out(Aspect::Values, at, text);
                    draw.uniforms.extend(fallback.map(|source| (key.clone(), source)));
                    continue;
                }
                (_, _, Some(moments)) => {
                    let has_view = views.iter().any(|view| *view != key);
                    let matrix = self.camera.source(key, &moments, size, has_view, draw, &mut has_model);
                    let source = matrix
                        .or_else(|| built_in_source(key, glsl_type, &moments, other, size))
                        .unwrap_or_else(|| tidy(moments[0]));
                    if matches!(source, Uniform::Model | Uniform::ModelView | Uniform::ModelViewProjection) {
                        self.came_from(FieldPath::draw(index).field(Field::MODEL), at);
                    }
                    let is_fixed = matches!(source, Uniform::Value(_));
                    let moves = matches!(source, Uniform::Time | Uniform::Frame | Uniform::Delta)
                        || (source.uses_model() && draw.model.spins());
                    if !moments.iter().all(|later| is_close(later, moments[0])) && !moves {
                        let text = format!("how `{key}` changes with time; it has its first value");
                        self.gl.left_out(Aspect::Values, at, text);
                    }
                    if is_fixed && other.is_some_and(|other| !is_close(other, moments[0])) {
                        self.note_size(at, &format!("`{key}`"));
                    }
                    source
                }
            };
            draw.uniforms.insert(key.clone(), source);
        }
        if stages.iter().any(|(_, glsl)| mentions(&glsl.text, "binding")) {
            let text = "the units and bindings that `layout(binding = …)` gives";
            self.gl.left_out(Aspect::State, series.frames[0].at, text);
        }
        let set: HashSet<&str> = frames[0].keys().map(|key| root(key)).collect();
        for declaration in &declared {
            self.unset(declaration, set.contains(&*declaration.name), series.frames[0], &frames[0], draw);
        }
    }

    /// Samplers, which read unit 0 unless they are set, and the uniforms that no call has set.
    fn unset(
        &mut self,
        declaration: &Declaration,
        is_set: bool,
        recorded: &draws::Draw,
        given: &BTreeMap<String, UniformValue>,
        draw: &mut Draw,
    ) {
        let name = &declaration.name;
        if !is_set && !declaration.is_block {
            self.may_be_missed(Aspect::Values, recorded.at, &format!("the value of `{name}`"));
        }
        match declaration.glsl_type() {
            None if declaration.is_block => {
                let name = &declaration.type_name;
                match blocks::members(declaration, recorded, &mut Vec::new()) {
                    Ok(()) => {}
                    Err(BlockError::UnknownBuffer) => {
                        let text = format!("the uniform block `{name}`, whose buffer could not be followed");
                        self.gl.left_out(Aspect::Values, recorded.at, text);
                    }
                    Err(BlockError::TooShort { at, bytes }) => self.gl.omission(
                        at,
                        format!("The uniform block `{name}` needs more than these {bytes} bytes"),
                        "In `std140` a `vec3` and each element of an array start at a multiple of 16, so a struct needs padding to match.",
                    ),
                }
            }
            Some(Type { scalar: Scalar::Opaque, .. }) => {
                for element in 0..declaration.array.unwrap_or(1).min(16) as usize {
                    let key =
                        if declaration.array.is_some() { format!("{name}[{element}]") } else { name.clone() };
                    let set =
                        given.get(&key).map(|set| (set, 0)).or(given.get(name).map(|set| (set, element)));
                    let source = self.sampler(&key, &declaration.type_name, set, recorded);
                    draw.uniforms.extend(source.map(|source| (key, source)));
                }
            }
            Some(glsl_type) if !is_set && !self.gl.window.is_made => {
                let source = fallback(name, glsl_type);
                let what = source.as_ref().map_or("zero".to_owned(), described);
                let text = format!("{what} for `{name}`, which the snippet does not set");
                self.gl.assumed(Aspect::Values, recorded.at, text);
                draw.uniforms.extend(source.map(|source| (name.clone(), source)));
            }
            // The preset would fill it, and the program does not.
            Some(glsl_type) if !draw.uniforms.contains_key(name) && automatic(name).is_some() => {
                draw.uniforms.insert(name.clone(), tidy(&vec![0.0; glsl_type.components()]));
            }
            _ => {
                let is_sampler =
                    |member: &&Declaration| member.glsl_type().is_some_and(|of| of.scalar == Scalar::Opaque);
                for member in declaration.members.iter().filter(is_sampler) {
                    let member = Declaration { name: format!("{name}.{}", member.name), ..member.clone() };
                    self.unset(&member, is_set, recorded, given, draw);
                }
            }
        }
    }
}

/// The type at the end of a name such as `lights[0].color`.
fn type_of(roots: &HashMap<&str, &Declaration>, key: &str) -> Option<Type> {
    let mut steps = key.split('.').map(|step| step.split('[').next().unwrap_or(step));
    let root = *roots.get(steps.next()?)?;
    steps.try_fold(root, |parent, step| parent.members.iter().find(|member| member.name == step))?.glsl_type()
}

fn takes(declared: Type, sent: Type) -> bool {
    let scalar = if declared.scalar == Scalar::Opaque { Scalar::Int } else { declared.scalar };
    Type { scalar: if scalar == Scalar::Bool { sent.scalar } else { scalar }, ..declared } == sent
}

fn by_its_name(name: &str, glsl_type: Type) -> Option<Uniform> {
    let name = name.to_owned();
    conventional(&ActiveUniform { name, glsl_type, initial: Vec::new(), sampler: None, member: None })
}

/// What keeps the picture in sight where the real value is not known.
fn fallback(name: &str, glsl_type: Type) -> Option<Uniform> {
    let Type { rows, columns, .. } = glsl_type;
    let identity = (0..rows * columns).map(|at| f64::from(at % rows == at / rows)).collect::<Vec<_>>();
    let is_color = rows >= 3 && hints(name, "color colour");
    let kinds =
        [("mvp", Uniform::ModelViewProjection), ("proj", Uniform::Projection), ("view", Uniform::View)];
    let hinted =
        kinds.into_iter().find(|(part, _)| columns == 4 && hints(name, part)).map(|(_, source)| source);
    by_its_name(name, glsl_type)
        .or(hinted)
        .or((columns > 1).then(|| tidy(&identity)))
        .or(is_color.then(|| tidy(&vec![1.0; rows])))
}

fn described(source: &Uniform) -> String {
    match source {
        Uniform::Value(numbers) if numbers.iter().all(|number| number.0 == 1.0) => "white".to_owned(),
        Uniform::Value(_) => "the identity".to_owned(),
        _ => format!("`{source:?}`"),
    }
}

/// The source that gives just these values, frame after frame and at either size.
fn built_in_source(
    name: &str,
    glsl_type: Option<Type>,
    moments: &[&[f64]],
    resized: Option<&[f64]>,
    size: [u32; 2],
) -> Option<Uniform> {
    let is_each = |value: &dyn Fn(f64) -> f64| {
        moments.iter().zip(0..).all(|(numbers, frame)| is_close(numbers, &[value(frame.into())]))
    };
    let is_size = |numbers: &[f64], [width, height]: [u32; 2]| {
        numbers.len() > 1 && [width.into(), height.into(), 1.0].starts_with(numbers)
    };
    let (named, step) = (glsl_type.and_then(|of| by_its_name(name, of)), 1.0 / Moment::FRAMES_PER_SECOND);
    Some(match moments {
        [_, _, ..] if is_each(&|frame| frame * step) => Uniform::Time,
        [_, _, ..] if is_each(&|frame| frame) => Uniform::Frame,
        [_, later @ ..] if !later.is_empty() && later.iter().all(|numbers| is_close(numbers, &[step])) => {
            Uniform::Delta
        }
        [first, ..]
            if is_size(first, size)
                && resized.map_or(!hints(name, "tex image"), |other| is_size(other, OTHER_SIZE)) =>
        {
            Uniform::Resolution
        }
        [first, ..] if named == Some(Uniform::Mouse) && first.iter().all(|number| *number == 0.0) => {
            Uniform::Mouse
        }
        _ => return None,
    })
}

fn is_close(a: &[f64], b: &[f64]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.to_bits() == b.to_bits() || (a - b).abs() <= 1e-9)
}

/// A constant uniform, with no more digits than a float holds. Whole numbers may be for integers, which hold more.
fn tidy(numbers: &[f64]) -> Uniform {
    let short = |number: f64| match number {
        _ if number.abs() < 1e-15 => 0.0,
        _ if number.fract() == 0.0 => number,
        _ => (number as f32).to_string().parse().unwrap_or(number),
    };
    Uniform::Value(numbers.iter().map(|number| Real(short(*number))).collect())
}
