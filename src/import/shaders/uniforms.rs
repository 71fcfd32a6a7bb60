//! An entry for each uniform that a shader declares.

use super::{
    parts::Shader,
    samplers::{self, Images},
};
use crate::{
    glsl::{Declaration, Scalar, Storage, Type},
    import::Import,
    preset::{Draw, Real, Uniform},
    scene::{
        conventions::{self, Meaning, Playground},
        uniforms::root,
    },
    trace::shown_all,
};

pub fn list(
    draw: &mut Draw,
    shader: &Shader,
    uniform: &Declaration,
    playground: Option<Playground>,
    images: &mut Images,
    import: &mut Import,
) {
    let name = uniform.name.as_str();
    if draw.uniforms.contains_key(name) {
        return;
    }
    if !uniform.members.is_empty() && uniform.array.is_none() {
        // OpenGL knows a member by its block's name, and not by the instance's.
        let prefix = match (name, uniform.is_block) {
            ("", _) => String::new(),
            (_, true) => format!("{}.", uniform.type_name),
            (_, false) => format!("{name}."),
        };
        let is_unused = uniform.is_block && !name.is_empty() && !shader.code.mentions_again(name);
        for member in uniform.members.iter().filter(|_| !is_unused) {
            let member = Declaration { name: format!("{prefix}{}", member.name), ..member.clone() };
            list(draw, shader, &member, playground, images, import);
        }
        return;
    }
    let is_block = |global: &Declaration| global.is_block && global.type_name == root(name);
    let in_block = name.split_once('.').filter(|_| shader.code.globals(Storage::Uniform).any(is_block));
    let is_used = in_block.is_some() || shader.code.mentions_again(root(name));
    let said = in_block.map_or(name, |(_, member)| member);
    let line = || shader.line_of(root(name));
    let source = match uniform.glsl_type() {
        _ if uniform.array.is_some() || uniform.is_block => None,
        _ if uniform.type_name.contains("sampler") => match is_used {
            true => samplers::source(draw, shader, uniform, playground, images, import),
            false => None,
        },
        _ if shader.code.initializes(name) => return,
        None => None,
        Some(glsl_type) => known(said, glsl_type, playground).or_else(|| size_of(draw, name)).or_else(|| {
            let value = guess(said, glsl_type).filter(|_| is_used)?;
            let what = if glsl_type.columns > 1 { "the identity".to_owned() } else { shown_all(&value) };
            import.added(&shader.input, line(), format!("{what} as a value for `{name}`"));
            Some(Uniform::Value(value.into_iter().map(Real).collect()))
        }),
    };
    match source {
        Some(source) => _ = draw.uniforms.insert(name.to_owned(), source),
        // What an included library declares and may never use is not worth a line.
        None if is_used && !uniform.type_name.contains("sampler") && line().is_some() => {
            let what = format!("the value of `{name}`, which is 0 until you set it");
            import.left_out(&shader.input, line(), what);
        }
        None => {}
    }
}

pub fn known(name: &str, glsl_type: Type, playground: Option<Playground>) -> Option<Uniform> {
    match conventions::meaning(name, playground) {
        Some(Meaning::Fixed(numbers)) if numbers.len() == glsl_type.components() => {
            Some(Uniform::Value(numbers.iter().copied().map(Real).collect()))
        }
        _ if name == "u_surfaceSize" => Some(Uniform::Aspect),
        _ => conventions::source(name, glsl_type, playground),
    }
}

/// glslViewer's `u_tex0Resolution`.
fn size_of(draw: &Draw, name: &str) -> Option<Uniform> {
    let sampled = draw.uniforms.get(name.strip_suffix("Resolution")?)?;
    Some(Uniform::SizeOf(sampled.texture_name()?.to_owned()))
}

/// For what the host program would have set, where 0 is sure to show nothing.
fn guess(name: &str, glsl_type: Type) -> Option<Vec<f64>> {
    let (name, Type { scalar, rows, columns }) = (name.to_lowercase(), glsl_type);
    let says = |words: &[&str]| words.iter().any(|word| name.contains(word));
    match rows {
        _ if columns == 1 && scalar != Scalar::Bool && says(&["tess"]) => Some(vec![4.0; rows]),
        _ if scalar != Scalar::Float => None,
        _ if columns > 1 => Some((0..rows * columns).map(|at| f64::from(at / rows == at % rows)).collect()),
        3.. if says(&["light"]) && says(&["pos", "dir"]) => Some([2.0, 3.0, 4.0, 1.0][..rows].to_vec()),
        3.. if says(&["ambient"]) => Some([0.2, 0.2, 0.2, 1.0][..rows].to_vec()),
        3.. if says(&["color", "colour", "diffuse", "specular", "tint"]) => Some(vec![1.0; rows]),
        1 if says(&["shininess"]) => Some(vec![32.0]),
        _ if says(&["scale", "constant", "zoom", "opacity", "alpha", "intensity", "tiling"]) => {
            Some(vec![1.0; rows])
        }
        _ => None,
    }
}
