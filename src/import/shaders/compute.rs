//! A compute shader becomes a dispatch, with a target for each image and a buffer for each storage block.

use super::{
    parts::{Part, Shader},
    program,
    samplers::Images,
    uniforms,
};
use crate::{
    glsl::{self, Declaration, Storage, Token, mentions, tokens},
    import::{Import, ImportError, Input},
    preset::{Blit, BlockSource, Buffer, Choice, Data, Draw, Format, Stage, Target, Uniform},
};

/// The sizes that the shader's own program would have chosen are not known.
const IMAGE_SIDE: u32 = 512;
const BUFFER_BYTES: u32 = 1 << 16;

pub fn is_compute(input: &Input) -> bool {
    let is_named_so = input.file_name().to_lowercase().split('.').skip(1).any(|word| word == "comp");
    is_named_so || (!super::is_export(&input.text) && mentions(&input.text, "local_size_x"))
}

/// Where it `is_alone`, with no shader that draws, its first image is copied to the picture.
pub fn import(
    input: &Input,
    is_alone: bool,
    images: &mut Images,
    import: &mut Import,
) -> Result<(), ImportError> {
    let shader = Shader::new(input, Part::whole(input, Some(Stage::Compute)), import)?;
    let words: Vec<&str> = tokens(&shader.code.text).filter(Token::is_code).map(|token| token.text).collect();
    let mut draw =
        Draw { name: Some(input.title()), compute: Some(shader.source.clone()), ..Draw::default() };
    let mut shown = None;
    for uniform in shader.code.globals(Storage::Uniform) {
        match add_target(&shader, uniform, import) {
            Some(Target { name, format, .. }) => {
                draw.groups = [groups(&words, "local_size_x"), groups(&words, "local_size_y"), 1];
                draw.uniforms.insert(uniform.name.clone(), Uniform::Texture(name.clone()));
                shown = shown.or((!format.is_integer()).then_some(name));
            }
            None => uniforms::list(&mut draw, &shader, uniform, None, images, import),
        }
    }
    for window in words.windows(3) {
        let &["buffer", block, "{"] = window else { continue };
        let buffer = import.preset.free_buffer_name(&block.to_lowercase());
        import.added(input, shader.line_of(block), format!("a buffer of zeros for `{block}`"));
        import.preset.buffers.push(Buffer {
            name: buffer.clone(),
            data: Data::Zeros(BUFFER_BYTES),
            ..Buffer::default()
        });
        draw.blocks.insert(block.to_owned(), BlockSource { buffer, offset: 0 });
    }
    program::push(draw, std::slice::from_ref(&shader), import);
    if let Some(name) = shown.filter(|_| is_alone) {
        let copy = Some(Blit { from: Some(name), ..Blit::default() });
        program::push(Draw { name: Some("copy".to_owned()), copy, ..Draw::default() }, &[], import);
    }
    Ok(())
}

/// For a flat image, in the format that its `layout(…)` names.
fn add_target(shader: &Shader, uniform: &Declaration, import: &mut Import) -> Option<Target> {
    let name = Some(&uniform.name).filter(|_| uniform.type_name.ends_with("image2D"))?;
    let layout = glsl::blocks::image_layout(&shader.code.text, name).map(|(word, _)| word);
    let format =
        Format::ALL.iter().copied().find(|format| layout.is_some() && format.image_layout() == layout);
    let target = Target {
        name: import.preset.free_texture_name(name),
        format: format.unwrap_or_default(),
        size: Some([IMAGE_SIDE; 2]),
        ..Target::default()
    };
    import.added(
        &shader.input,
        shader.line_of(name),
        format!("a target of {IMAGE_SIDE} × {IMAGE_SIDE} for `{name}`"),
    );
    import.preset.targets.push(target.clone());
    Some(target)
}

/// Enough along one axis for an invocation to each texel.
fn groups(words: &[&str], axis: &str) -> u32 {
    let size =
        words.windows(3).find(|window| window[..2] == [axis, "="]).and_then(|window| window[2].parse().ok());
    IMAGE_SIDE.div_ceil(size.unwrap_or(1u32).max(1))
}
