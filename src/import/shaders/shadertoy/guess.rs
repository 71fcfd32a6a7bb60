//! Shadertoy's code without its JSON. The text does not say what is on the channels, so that is guessed.

use super::{Channel, Pass, Toy};
use crate::{
    glsl::{Token, TokenKind, Type, brackets},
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
    let is_unused =
        |own: &mut Shader| own.stage != Stage::Fragment || (!is_pass(own) && own.code.mentions("mainSound"));
    for unused in shaders.extract_if(.., is_unused).collect::<Vec<_>>() {
        import.left_out(&unused.input, None, "this file, which is not one of the passes that draw");
    }
    let (mut drawn, mut rest): (Vec<_>, Vec<_>) = shaders.into_iter().partition(|own| is_pass(own));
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
    let toy = Toy { passes: passes.collect(), common: rest.pop() };
    if !toy.passes.is_empty() {
        toy.add(import);
    }
    Ok(())
}

/// 0 for a name that ends like `Buffer A` or `bufA`.
fn letter(shader: &Shader) -> Option<usize> {
    let name = shader.input.title().to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    ["a", "b", "c", "d"].iter().position(|own| {
        name.strip_suffix(own).is_some_and(|rest| rest.ends_with("buffer") || rest.ends_with("buf"))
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
    let is_cube = is_read_by_direction(&shader.code.tokens(), &name);
    if let Some(pass) = letters.iter().position(|own| *own == Some(nth) && !is_cube) {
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

/// Enough reads to judge by, however long the shader is.
const MOST_READS: usize = 16;
const MOST_NESTING: usize = 8;

fn is_read_by_direction(code: &[Token<'_>], channel: &str) -> bool {
    let reads = code.array_windows().enumerate().filter(|(_, [call, open, own])| {
        own.text == channel && open.text == "(" && call.text.starts_with("texture")
    });
    reads.take(MOST_READS).any(|(at, _)| {
        let arguments = brackets::bracketed(&mut &code[at + 1..], "(").unwrap_or_default();
        brackets::split(arguments, ",").nth(1).is_some_and(|place| width(place, &code[..at], 0) == 3)
    })
}

/// How many components an expression has, going by its widest term. `before` is the code above it.
fn width(mut rest: &[Token<'_>], before: &[Token<'_>], depth: usize) -> usize {
    let mut widest = 1;
    while let Some(first) = rest.first().filter(|_| depth < MOST_NESTING) {
        if first.text != "(" {
            rest = &rest[1..];
        }
        let inside = brackets::bracketed(&mut rest, "(");
        let declared = || {
            let mut pairs = before.array_windows().rev();
            let at = pairs.position(|[own, name]| {
                name.text == first.text && (own.text == "," || Type::from_name(own.text).is_some())
            })?;
            // After a comma, the type is at the start of the statement.
            let earlier = before[..before.len() - 1 - at]
                .iter()
                .rev()
                .take_while(|own| !matches!(own.text, ";" | "{" | "}"));
            earlier
                .filter(|own| own.kind == TokenKind::Word)
                .filter_map(|own| Type::from_name(own.text))
                .last()
        };
        let mut own = match (Type::from_name(first.text), inside) {
            (Some(made), _) => made.rows,
            _ if ["dot", "length", "distance"].contains(&first.text) => 1,
            (None, Some(inside)) if first.text == "(" => width(inside, before, depth + 1),
            (None, Some(inside)) => {
                own_type(first, before).map_or_else(|| width(inside, before, depth + 1), |own| own.rows)
            }
            (None, None) if first.kind == TokenKind::Word => {
                own_type(first, before).or_else(declared).map_or(1, |own| own.rows)
            }
            (None, None) => 1,
        };
        while let [dot, member, after @ ..] = rest
            && dot.text == "."
        {
            let is_swizzle =
                member.text.len() <= 4 && member.text.chars().all(|c| "xyzwrgbastpq".contains(c));
            own = if is_swizzle {
                member.text.len()
            } else {
                own_type(member, before).map_or(1, |own| own.rows)
            };
            rest = after;
        }
        widest = widest.max(own);
        if first.text == "(" && inside.is_none() {
            break;
        }
    }
    widest
}

/// The type in the nearest declaration of a name.
fn own_type(name: &Token<'_>, before: &[Token<'_>]) -> Option<Type> {
    before
        .array_windows()
        .rev()
        .filter(|[_, own]| own.text == name.text)
        .find_map(|[own, _]| Type::from_name(own.text))
}
