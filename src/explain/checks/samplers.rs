//! Samplers that read black, and passes that do not meet.

use super::{plain, source};
use crate::{
    explain::{Case, Finding, Fix, rule::rules},
    glsl::{ActiveUniform, SamplerKind},
    preset::{Choice, Field, FieldPath, Image, MinFilter, Target, Texture, Uniform, nearest},
    scene::{Sampled, uniforms},
};

rules! {
    "Textures and passes";
    Warning NO_TEXTURE "sampler-without-texture" "A sampler only names a texture unit. With no texture of its own kind bound there, it reads (0, 0, 0, 1), and OpenGL reports nothing.";
    Error NO_IMAGE "image-unreadable" "A texture whose image cannot be loaded has no texels, and reads as black.";
    Warning INCOMPLETE "texture-incomplete" "A minifying filter with MIPMAP in its name needs all the mipmap levels. Without them the texture is incomplete, and reads as black. OpenGL's own default filter is such a one.";
    Error OWN_TARGET "samples-own-target" "Reading a texture while drawing into it is undefined in OpenGL, and refused in WebGL. Feedback takes two textures that swap after each frame.";
    Error NO_TARGET "no-such-target" "A draw into a framebuffer that does not exist is an error, and draws nothing.";
    Warning TOO_EARLY "sampled-before-drawn" "Draws run in order, and a target is cleared at the start of each frame. A draw sees only what earlier draws have put there.";
    Warning UNSEEN "target-never-shown" "What is drawn into a target reaches the picture only if a later draw samples it.";
    Note SILENCE "sound-is-silent" "Vertexlab plays and records no sound, so a sound input holds silence.";
}

pub fn check(case: &Case<'_, '_>) -> Option<Finding> {
    let active = case.interface().map_or(&[][..], |interface| &interface.uniforms);
    let samplers = || active.iter().filter(|uniform| uniform.sampler.is_some());
    no_target(case).or_else(|| samplers().find_map(|uniform| samples_its_target(case, uniform))).or_else(
        || {
            case.call()?;
            let unread = samplers().find_map(|uniform| match read_by(case, uniform) {
                Some(read) => incomplete(case, read).or_else(|| too_early(case, uniform, read)),
                None => Some(unbound(case, uniform)),
            });
            unread.or_else(|| unseen(case))
        },
    )
}

pub fn silence(case: &Case<'_, '_>) -> Option<Finding> {
    case.planned().samplers.iter().find_map(|crate::scene::SamplerFeed { name, read, .. }| {
        let Sampled::Texture(index) = *read else { return None };
        (case.preset().textures[index].image == Image::Silence).then(|| {
            let (title, detail) =
                (format!("`{name}` hears silence"), "Whatever the shader does with sound stays still.");
            Finding::new(SILENCE, FieldPath::texture(index).field(Field::IMAGE), title, detail)
        })
    })
}

fn read_by(case: &Case<'_, '_>, uniform: &ActiveUniform) -> Option<Sampled> {
    case.planned().samplers.iter().find(|feed| feed.name == uniform.name).map(|feed| feed.read)
}

fn sampling(case: &Case<'_, '_>, label: String, key: &str, source: Uniform) -> Fix {
    let key = key.to_owned();
    Fix::draw(label, case.index, move |draw| _ = draw.uniforms.insert(key.clone(), source.clone()))
}

fn from_the_frame_before(case: &Case<'_, '_>, key: &str, target: &str) -> Fix {
    let label = format!("Sample `{target}` of the frame before");
    sampling(case, label, key, Uniform::Previous(target.to_owned()))
}

fn no_target(case: &Case<'_, '_>) -> Option<Finding> {
    let (preset, index) = (case.preset(), case.index);
    let name = case.draw().target.clone().filter(|name| preset.target_index(name).is_none())?;
    let title = format!("There is no target named `{name}`");
    let finding = case.finding(NO_TARGET, Field::TARGET, title, "The draw is skipped.");
    let mut names = preset.targets.iter().map(|target| target.name.clone());
    let fix = match names.find(|other| source::is_near(other, &name)) {
        Some(near) => Some(Fix::draw(format!("Draw into `{near}`"), index, move |draw| {
            draw.target = Some(near.clone())
        })),
        None => preset.texture_index(&name).is_none().then(|| {
            Fix::new("Add that target", move |preset| {
                preset.targets.push(Target { name: name.clone(), ..Target::default() })
            })
        }),
    };
    Some(finding.with_fix(fix))
}

fn samples_its_target(case: &Case<'_, '_>, uniform: &ActiveUniform) -> Option<Finding> {
    let (key, source @ (Uniform::Texture(name) | Uniform::Depth(name)), _) =
        uniforms::entry(case.draw(), uniform)?
    else {
        return None;
    };
    let at = case.at_uniform(key);
    let problem =
        case.problems().find(|problem| problem.at == at && case.draw().target.as_ref() == Some(name))?;
    let detail = problem.message.clone();
    let fix = matches!(source, Uniform::Texture(_)).then(|| from_the_frame_before(case, key, name));
    Some(Finding::new(OWN_TARGET, at, "The draw samples its own target", detail).with_fix(fix))
}

fn unbound(case: &Case<'_, '_>, uniform: &ActiveUniform) -> Finding {
    let (preset, name) = (case.preset(), &uniform.name);
    let entry = uniforms::entry(case.draw(), uniform);
    let key = entry.map_or(name, |(key, ..)| key);
    let at = case.at_uniform(key);
    let finding = |title: String, why: &str| {
        Finding::new(NO_TEXTURE, at, title, format!("{why}It reads black everywhere."))
    };
    let is_cube = uniform.sampler == Some(SamplerKind::CUBE);
    let wanted = entry.and_then(|(_, source, _)| source.texture_name());
    let texture = wanted.and_then(|wanted| preset.texture_index(wanted));
    let unreadable = |index| {
        case.plan.problems.iter().find(|problem| problem.at == FieldPath::texture(index).field(Field::IMAGE))
    };
    match (uniform.sampler, wanted) {
        _ if let Some(problem) = texture.and_then(unreadable) => plain::finding(problem),
        (Some(SamplerKind { shape: None, .. }), _) => finding(
            format!("Nothing here can feed `{name}`"),
            "Textures are for `sampler2D`, `samplerCube` and `sampler2DShadow`. ",
        ),
        (_, Some(wanted)) if texture.or(preset.target_index(wanted)).is_none() => {
            let textures = preset.textures.iter().map(|texture| &*texture.name);
            let names = textures.chain(preset.targets.iter().map(|target| &*target.name));
            let fix = nearest(wanted, names).map(|near| {
                let (old, near) = (wanted.to_owned(), near.to_owned());
                Fix::new(format!("Sample `{near}`"), move |preset| preset.rename_texture(&old, &near))
            });
            let title = format!("There is no texture or target named `{wanted}`");
            finding(title, &format!("`{name}` has none. ")).with_fix(fix)
        }
        (Some(SamplerKind::SHADOW), _) => {
            finding(format!("`{name}` has no depth to compare with"), "It takes a target's `Depth`. ")
        }
        (_, Some(wanted)) => {
            let why = match entry {
                _ if is_cube => "A `samplerCube` takes a cube map. ",
                Some((_, Uniform::Texture(_), _)) => "A cube map takes a `samplerCube`. ",
                _ => "Only a target has a depth, or a frame before. ",
            };
            finding(format!("`{name}` cannot sample `{wanted}`"), why)
        }
        (_, None) => {
            let why = entry.map_or("", |_| "Its entry must name the texture; units are handed out for you. ");
            finding(format!("`{name}` has no texture"), why).with_fix(some_texture(case, key, is_cube))
        }
    }
}

/// A texture or an earlier draw's target that nothing samples yet, or else a new one.
fn some_texture(case: &Case<'_, '_>, key: &str, is_cube: bool) -> Fix {
    let preset = case.preset();
    let textures = preset
        .textures
        .iter()
        .filter(|texture| texture.image.is_cube() == is_cube)
        .map(|texture| &texture.name);
    let earlier =
        preset.draws[..case.index].iter().filter(|draw| !is_cube && draw.target != case.draw().target);
    let mut names = textures.chain(earlier.filter_map(|draw| draw.target.as_ref()));
    let is_sampled =
        |name: &str| case.draw().uniforms.values().any(|source| source.texture_name() == Some(name));
    if let Some(name) = names.find(|name| !is_sampled(name)) {
        return sampling(case, format!("Sample `{name}`"), key, Uniform::Texture(name.clone()));
    }
    let (stem, image) = if is_cube { ("sky", Image::Sky) } else { ("grid", Image::UvGrid) };
    let texture = Texture { name: preset.free_texture_name(stem), image, ..Texture::default() };
    sampling(case, format!("Sample a built-in {stem}"), key, Uniform::Texture(texture.name.clone()))
        .and(Fix::new("", move |preset| preset.textures.push(texture.clone())))
}

fn incomplete(case: &Case<'_, '_>, read: Sampled) -> Option<Finding> {
    let preset = case.preset();
    let of_target = |index: usize| {
        (FieldPath::target(index), &preset.targets[index].name, preset.targets[index].sampling())
    };
    let (at, name, sampling) = match read {
        Sampled::Texture(index) => {
            (FieldPath::texture(index), &preset.textures[index].name, preset.textures[index].sampling())
        }
        Sampled::Color(pass) => of_target(case.plan.passes[pass].target?),
        Sampled::Previous(target) => of_target(target?),
        Sampled::Depth(_) => return None,
    };
    // One texel is a whole set of mipmaps.
    if sampling.mipmaps
        || !sampling.min_filter.needs_mipmaps()
        || case.scene.size_of(name, case.moment.size) == Some([1, 1])
    {
        return None;
    }
    let detail = format!(
        "Its filter {} needs mipmaps, and it has none, so it reads black. Make them, or filter with {}.",
        sampling.min_filter.label(),
        MinFilter::Linear.label()
    );
    let (texture, target) = (at.index_in(Field::TEXTURES), at.index_in(Field::TARGETS));
    let fix = Fix::new("Make mipmaps", move |preset| {
        texture.into_iter().for_each(|index| preset.textures[index].mipmaps = true);
        target.into_iter().for_each(|index| preset.targets[index].mipmaps = true);
    });
    let finding =
        Finding::new(INCOMPLETE, at.field(Field::MIPMAPS), format!("`{name}` is incomplete"), detail);
    Some(finding.with_fix(fix))
}

fn too_early(case: &Case<'_, '_>, uniform: &ActiveUniform, read: Sampled) -> Option<Finding> {
    let (Sampled::Color(_) | Sampled::Depth(_), Some((key, source, _))) =
        (read, uniforms::entry(case.draw(), uniform))
    else {
        return None;
    };
    let (name, index) = (source.texture_name()?, case.index);
    let first = case.preset().draws.iter().position(|draw| draw.target.as_deref() == Some(name));
    let (title, fix) = match first {
        Some(first) if first < index => return None,
        Some(_) => (
            "is sampled before it is drawn",
            matches!(read, Sampled::Color(_)).then(|| from_the_frame_before(case, key, name)),
        ),
        None => ("is never drawn into", None),
    };
    let advice = first.map_or(String::new(), |first| {
        format!(" Move `{}` before this draw, or take the frame before.", case.preset().draw_label(first))
    });
    let detail = format!("`{}` reads only what it was cleared to.{advice}", uniform.name);
    Some(Finding::new(TOO_EARLY, case.at_uniform(key), format!("`{name}` {title}"), detail).with_fix(fix))
}

fn unseen(case: &Case<'_, '_>) -> Option<Finding> {
    let (draws, name) = (&case.preset().draws, case.draw().target.as_deref()?);
    if case.index + 1 == draws.len() && draws.iter().all(|draw| draw.target.is_some()) {
        let fix = Fix::draw("Draw into the picture", case.index, |draw| draw.target = None);
        let detail = format!("The last draw goes into `{name}`, and no draw puts that on show.");
        let is_sampled = case.draw().uniforms.values().any(|source| source.texture_name() == Some(name));
        let finding = case.finding(UNSEEN, Field::TARGET, "Nothing draws into the picture", detail);
        return Some(finding.with_fix((!is_sampled).then_some(fix)));
    }
    let mut sources = draws.iter().flat_map(|draw| draw.uniforms.values());
    let is_unseen = !sources.any(|source| source.texture_name() == Some(name))
        && draws.iter().any(|draw| draw.target.is_none());
    let (title, detail) =
        (format!("No draw samples `{name}`"), "What is drawn there does not reach the picture.");
    is_unseen.then(|| case.finding(UNSEEN, Field::TARGET, title, detail).into_note())
}
