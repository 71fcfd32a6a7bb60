//! Shadertoy's code without its JSON. The text does not say what is on the channels, so that is guessed.

use super::{Channel, Pass, Project};
use crate::{
    glsl::tree::{Kind, Node, Tree},
    import::{
        Import, ImportError,
        shaders::{
            parts::Shader,
            samplers::{self, Images},
        },
    },
    preset::{Image, Stage, Target, Texture},
};

/// A file for each tab, named after it, or just the one for the image.
pub fn import_files(
    mut shaders: Vec<Shader>,
    images: &mut Images,
    import: &mut Import,
) -> Result<(), ImportError> {
    let is_pass = |shader: &Shader| shader.code.mentions("mainImage") || shader.code.has_main;
    let is_unused = |file: &mut Shader| {
        file.stage != Stage::Fragment || (!is_pass(file) && file.code.mentions("mainSound"))
    };
    for unused in shaders.extract_if(.., is_unused).collect::<Vec<_>>() {
        import.left_out(&unused.input, None, "this file, which is not one of the passes that draw");
    }
    let (mut drawn, mut rest): (Vec<_>, Vec<_>) = shaders.into_iter().partition(is_pass);
    drawn.sort_by_key(|shader| letter(shader).unwrap_or(4));
    let twin = drawn.array_windows().find(|[a, b]| letter(a) == letter(b)).map(|[_, second]| second);
    if let Some(extra) = twin
        .or(rest.get(1))
        .or(drawn.last().filter(|_| drawn.len() > 1).filter(|last| letter(last).is_some()))
    {
        let cause =
            "name a Shadertoy's files after its tabs: one Image, and Common and Buffer A to D as needed";
        return Err(extra.input.error(None, cause));
    }
    if drawn.is_empty() {
        drawn.extend(rest.pop());
    }
    let letters: Vec<_> = drawn.iter().rev().skip(1).rev().map(letter).collect();
    let passes = drawn.into_iter().enumerate().map(|(index, shader)| {
        let name = letters
            .get(index)
            .copied()
            .flatten()
            .map(|nth| format!("Buffer {}", char::from(b'A' + nth as u8)));
        let channels = std::array::from_fn(|nth| channel(&shader, nth, &letters, images, import));
        Pass { name: name.unwrap_or("Image".to_owned()), shader, channels }
    });
    let project = Project { passes: passes.collect(), common: rest.pop() };
    if !project.passes.is_empty() {
        project.add(import);
    }
    Ok(())
}

/// 0 for a name that ends like `Buffer A` or `bufA`.
fn letter(shader: &Shader) -> Option<usize> {
    let name = shader.input.title().to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    ["a", "b", "c", "d"].iter().position(|letter| {
        name.strip_suffix(letter).is_some_and(|rest| rest.ends_with("buffer") || rest.ends_with("buf"))
    })
}

fn channel(
    shader: &Shader,
    nth: usize,
    letters: &[Option<usize>],
    images: &mut Images,
    import: &mut Import,
) -> Option<Channel> {
    let name = format!("iChannel{nth}");
    if !shader.code.mentions(&name) {
        return None;
    }
    let line = shader.line_of(&name);
    let is_cube = is_read_by_direction(&shader.code.text, &name);
    if let Some(pass) = letters.iter().position(|letter| *letter == Some(nth) && !is_cube) {
        let what = format!("Buffer {} on `{name}`, which is a guess", char::from(b'A' + nth as u8));
        import.added(&shader.input, line, what);
        return Some(Channel::Buffer(pass, Target::default().sampling()));
    }
    if let Some(image) = Some(&name).filter(|_| !is_cube).and_then(|name| images.take(name, import)) {
        return Some(Channel::Texture(Texture { flip: true, ..samplers::texture(image) }));
    }
    let lines = shader.code.text.lines().filter(|line| line.contains(&name)).map(str::to_lowercase);
    let lines: Vec<String> = lines.collect();
    let says = |words: &[&str]| lines.iter().any(|line| words.iter().any(|word| line.contains(word)));
    let image = match () {
        () if is_cube => Image::Sky,
        () if says(&["fft", "freq", "sound", "audio", "music", "bass"]) => Image::Silence,
        () if says(&["noise", "256", "rand", "hash", "lod"]) => Image::Noise,
        () => Image::UvGrid,
    };
    import.left_out(&shader.input, line, samplers::stands_in(&name, &image));
    Some(Channel::Texture(samplers::texture(image)))
}

/// The inputs that the code uses without declaring them, as far as they bear on the place that it reads.
const INPUTS: &str =
    "uniform vec3 iResolution, iChannelResolution[4]; uniform vec4 iMouse; uniform float iTime;";

fn is_read_by_direction(code: &str, channel: &str) -> bool {
    let tree = Tree::of(&format!("{INPUTS}\n{code}"));
    let is_read = |call: &Node<'_>| {
        call.text().starts_with("texture") && call.child(1).is_some_and(|sampler| sampler.text() == channel)
    };
    let mut places =
        tree.all(Kind::Call).filter(is_read).filter_map(|call| call.child(2)?.data_type().numeric());
    places.any(|place| place.rows == 3)
}
