//! Samplers that read black, and passes that do not meet.

use super::{plain, source};
use crate::{
    explain::{Case, Finding, Fix, rule::rules},
    glsl::{Access, ActiveUniform, SamplerKind},
    preset::{Choice, Draw, Field, FieldPath, Format, Image, Target, Texture, Uniform, nearest},
    scene::{Sampled, SamplerFeed, uniforms},
};

rules! {
    "Textures and passes";
    Warning NO_TEXTURE "sampler-without-texture" "A sampler only names a texture unit. With no texture of its own kind bound there, it reads (0, 0, 0, 1), and OpenGL reports nothing.";
    Error NO_IMAGE "image-unreadable" "A texture whose image cannot be loaded has no texels, and reads as black.";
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
            case.planned().runs().then_some(())?;
            let unread = samplers().find_map(|uniform| match read_by(case, uniform) {
                Some(read) => too_early(case, uniform, read),
                None => Some(unbound(case, uniform)),
            });
            unread.or_else(|| unseen(case))
        },
    )
}

pub fn silence(case: &Case<'_, '_>) -> Option<Finding> {
    case.planned().samplers.iter().find_map(|SamplerFeed { name, read, .. }| {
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
    let problem = case
        .problems()
        .find(|problem| problem.at == at && case.draw().targets().any(|own| own == Some(name)))?;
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
    let kind = uniform.sampler.unwrap_or(SamplerKind::FLAT);
    let wanted = entry.and_then(|(_, source, _)| source.texture_name());
    let texture = wanted.and_then(|wanted| preset.texture_index(wanted));
    let found = entry.and_then(|(_, source, _)| case.plan.sampler_for(&case.scene, source));
    let unreadable = |index| {
        case.plan.problems.iter().find(|problem| problem.at == FieldPath::texture(index).field(Field::IMAGE))
    };
    match wanted {
        _ if let Some(problem) = texture.and_then(unreadable) => plain::finding(problem),
        _ if kind.shape.is_none() => finding(
            format!("Nothing here can feed `{name}`"),
            "Textures are 2D, 3D, cubes or arrays of 2D ones. ",
        ),
        Some(wanted) if texture.or(preset.target_index(wanted)).is_none() => {
            let textures = preset.textures.iter().map(|texture| &*texture.name);
            let names = textures.chain(preset.targets.iter().map(|target| &*target.name));
            let fix = nearest(wanted, names).map(|near| {
                let (old, near) = (wanted.to_owned(), near.to_owned());
                Fix::new(format!("Sample `{near}`"), move |preset| preset.rename_texture(&old, &near))
            });
            let title = format!("There is no texture or target named `{wanted}`");
            finding(title, &format!("`{name}` has none. ")).with_fix(fix)
        }
        _ if kind.access == Access::Compare && found.is_none_or(|(_, format)| format != Format::Depth) => {
            let depth = wanted.filter(|wanted| preset.target_index(wanted).is_some()).map(|target| {
                sampling(
                    case,
                    format!("Sample the depth of `{target}`"),
                    key,
                    Uniform::Depth(target.to_owned()),
                )
            });
            finding(format!("`{name}` has no depth to compare with"), "It takes a target's `Depth`. ")
                .with_fix(depth)
        }
        Some(wanted) => {
            let why = match found {
                Some((_, format)) if kind.is_image() && format.image_layout().is_none() => {
                    format!("No image can be {}. ", format.label())
                }
                Some((fitting, _)) => {
                    format!(
                        "That takes a `{}`, and this is a `{kind}`. ",
                        SamplerKind { access: kind.access, ..fitting }
                    )
                }
                None => "Only a target has a frame before, and only a draw's first target has a depth. "
                    .to_owned(),
            };
            finding(format!("`{name}` cannot sample `{wanted}`"), &why)
        }
        None => {
            let why = entry.map_or("", |_| "Its entry must name the texture; units are handed out for you. ");
            finding(format!("`{name}` has no texture"), why).with_fix(some_texture(case, key, kind))
        }
    }
}

/// A texture or an earlier draw's target that nothing samples yet, or else a new one.
fn some_texture(case: &Case<'_, '_>, key: &str, kind: SamplerKind) -> Option<Fix> {
    let preset = case.preset();
    let earlier = preset.draws[..case.index].iter().flat_map(|draw| draw.targets()).flatten();
    let earlier = earlier.filter(|name| case.draw().targets().all(|own| own != Some(name)));
    let is_sampled =
        |name: &str| case.draw().uniforms.values().any(|source| source.texture_name() == Some(name));
    let fits = |name: &str| {
        case.plan
            .sampler_for(&case.scene, &Uniform::Texture(name.to_owned()))
            .is_some_and(|(own, _)| own == kind)
    };
    let mut names = preset.textures.iter().map(|texture| &*texture.name).chain(earlier);
    if let Some(name) = names.find(|name| fits(name) && !is_sampled(name)) {
        return Some(sampling(case, format!("Sample `{name}`"), key, Uniform::Texture(name.to_owned())));
    }
    let (stem, image) = match kind {
        SamplerKind::CUBE => ("sky", Image::Sky),
        SamplerKind::FLAT => ("grid", Image::UvGrid),
        _ => return None,
    };
    let texture = Texture { name: preset.free_texture_name(stem), image, ..Texture::default() };
    let fix =
        sampling(case, format!("Sample a built-in {stem}"), key, Uniform::Texture(texture.name.clone()));
    Some(fix.and(Fix::new("", move |preset| preset.textures.push(texture.clone()))))
}

fn too_early(case: &Case<'_, '_>, uniform: &ActiveUniform, read: Sampled) -> Option<Finding> {
    let (Sampled::Color(_) | Sampled::Depth(_), Some((key, source, _))) =
        (read, uniforms::entry(case.draw(), uniform))
    else {
        return None;
    };
    let (name, index) = (source.texture_name()?, case.index);
    let (preset, target) = (case.preset(), case.preset().target_index(name));
    // A draw that is skipped has a finding of its own.
    let fills_it = |(draw, own): (usize, &Draw)| {
        own.targets().any(|own| own == Some(name)) || case.plan.goes_into(draw, target)
    };
    let first = preset.draws.iter().enumerate().position(fills_it);
    let (title, fix) = match first {
        Some(first) if first <= index || preset.canvas(target, [1, 1]).keep => return None,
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
    if case.index + 1 == draws.len()
        && draws.iter().all(|draw| draw.target.is_some() || draw.compute.is_some())
    {
        let fix =
            Fix::draw("Draw into the picture", case.index, |draw| (draw.target, draw.layer) = (None, None));
        let detail = format!("The last draw goes into `{name}`, and no draw puts that on show.");
        let is_sampled = case.draw().uniforms.values().any(|source| source.texture_name() == Some(name));
        let finding = case.finding(UNSEEN, Field::TARGET, "Nothing draws into the picture", detail);
        return Some(finding.with_fix((!is_sampled && case.draw().more_targets.is_empty()).then_some(fix)));
    }
    let mut sources = draws.iter().flat_map(|draw| draw.uniforms.values());
    let is_copied = draws.iter().flat_map(|draw| &draw.copy).any(|copy| copy.from.as_deref() == Some(name));
    let is_unseen = !sources.any(|source| case.draw().targets().any(|own| own == source.texture_name()))
        && !is_copied
        && draws.iter().any(|draw| draw.target.is_none());
    let (title, detail) =
        (format!("No draw samples `{name}`"), "What is drawn there does not reach the picture.");
    is_unseen.then(|| case.finding(UNSEEN, Field::TARGET, title, detail).into_note())
}
