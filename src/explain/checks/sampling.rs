//! A sampler or an image that has its texture, and reads it in a way that cannot work.

use super::source;
use crate::{
    explain::{Case, Finding, Fix, rule::rules},
    glsl::blocks::image_layout,
    preset::{Choice, Field, FieldPath, MagFilter, MinFilter, Sampler, Wrap},
    scene::{Sampled, SamplerFeed, uniforms},
};

rules! {
    "Filters and formats";
    Warning INCOMPLETE "texture-incomplete" "A minifying filter with MIPMAP in its name needs all the mipmap levels. Without them the texture is incomplete, and reads as black. OpenGL's own default filter is such a one.";
    Warning FILTERED_INTEGERS "integers-filtered" "Whole numbers cannot be mixed. With any filter but NEAREST, a texture of integers is incomplete, and reads as 0.";
    Warning LEVELS_REPLACED "levels-replaced" "`glGenerateMipmap` works out every level from the first, and so overwrites those that were uploaded.";
    Warning IMAGE_FORMAT "image-format" "An image is read and written as raw bits, in the format that its `layout` names. If the texture has another, the values are undefined.";
    Warning IDLE_SAMPLER "sampler-setting-unused" "A border colour shows only with CLAMP_TO_BORDER, and a comparison is made only by a shadow sampler.";
}

pub fn check(case: &Case<'_, '_>) -> Option<Finding> {
    case.planned().runs().then_some(())?;
    let checks = [image_format, filtered_integers, incomplete, levels_replaced, idle_setting];
    let found =
        case.planned().samplers.iter().find_map(|feed| checks.iter().find_map(|check| check(case, feed)));
    found.or_else(|| misnamed(case))
}

/// The path and the name of the texture or the target that is read.
fn owner<'a>(case: &'a Case<'_, '_>, feed: &SamplerFeed) -> Option<(FieldPath, &'a str)> {
    let target = match feed.read {
        Sampled::Texture(index) => {
            return Some((FieldPath::texture(index), &case.preset().textures[index].name));
        }
        Sampled::Color(pass) | Sampled::Depth(pass) => case.plan.passes[pass].target?,
        Sampled::Previous(target) => target?,
    };
    Some((FieldPath::target(target), &case.preset().targets[target].name))
}

/// The draw's settings for a sampler, with their key.
fn settings<'a>(case: &'a Case<'_, '_>, feed: &SamplerFeed) -> Option<(&'a String, &'a Sampler)> {
    let all = &case.draw().samplers;
    all.get_key_value(&feed.name).or(all.get_key_value(uniforms::root(&feed.name)))
}

fn is_image(case: &Case<'_, '_>, feed: &SamplerFeed) -> bool {
    let mut active = case.planned().program.uniforms().iter().filter(|uniform| uniform.name == feed.name);
    active.any(|uniform| uniform.sampler.is_some_and(|kind| kind.is_image()))
}

fn image_format(case: &Case<'_, '_>, feed: &SamplerFeed) -> Option<Finding> {
    let (name, own) =
        (uniforms::root(&feed.name), feed.format.image_layout().filter(|_| is_image(case, feed))?);
    case.draw().stages().find_map(|(stage, _)| {
        let text = case.glsl(stage)?;
        let (declared, line) = image_layout(text, name).filter(|(declared, _)| *declared != own)?;
        let detail = format!(
            "The shader says `{declared}`, and `{}` is {}.",
            owner(case, feed)?.1,
            feed.format.label()
        );
        let mended = source::rewritten(text, |token| {
            (token.line == line && token.text == declared).then(|| own.clone())
        });
        let finding = case.finding(
            IMAGE_FORMAT,
            stage.field(),
            format!("`{name}` has another format than its texture"),
            detail,
        );
        Some(finding.on_word(line, &declared).with_fix(case.glsl_fix(
            format!("Write `{own}`"),
            stage,
            mended,
        )))
    })
}

fn filtered_integers(case: &Case<'_, '_>, feed: &SamplerFeed) -> Option<Finding> {
    let (at, name) = owner(case, feed)
        .filter(|_| feed.format.is_integer() && feed.sampling.filters() && !is_image(case, feed))?;
    let (texture, target, draw) = (at.index_in(Field::TEXTURES), at.index_in(Field::TARGETS), case.index);
    let key = settings(case, feed)
        .filter(|(_, own)| own.min_filter.is_some() || own.mag_filter.is_some())
        .map(|(key, _)| key.clone());
    let at = key.as_ref().map_or(at.field(Field::MIN_FILTER), |key| case.at(Field::SAMPLERS).key(key));
    let fix = Fix::new("Filter with NEAREST", move |preset| {
        let nearest = (MinFilter::Nearest, MagFilter::Nearest);
        if let Some(texture) = texture.map(|index| &mut preset.textures[index]) {
            (texture.min_filter, texture.mag_filter) = nearest;
        }
        if let Some(target) = target.map(|index| &mut preset.targets[index]) {
            (target.min_filter, target.mag_filter) = nearest;
        }
        if let Some(own) = key.as_ref().and_then(|key| preset.draws[draw].samplers.get_mut(key)) {
            (own.min_filter, own.mag_filter) = (None, None);
        }
    });
    let detail =
        format!("It is {}, so `{}` reads 0 with any filter but NEAREST.", feed.format.label(), feed.name);
    Some(
        Finding::new(FILTERED_INTEGERS, at, format!("`{name}` holds integers, and is filtered"), detail)
            .with_fix(fix),
    )
}

fn incomplete(case: &Case<'_, '_>, feed: &SamplerFeed) -> Option<Finding> {
    let (at, name) =
        owner(case, feed).filter(|_| !feed.sampling.mipmaps && feed.sampling.min_filter.needs_mipmaps())?;
    // One texel is a whole set of mipmaps.
    if is_image(case, feed) || case.scene.size_of(name, case.moment.size) == Some([1, 1]) {
        return None;
    }
    let (filter, can_make) = (feed.sampling.min_filter.label(), feed.format.can_make_mipmaps());
    let advice = if can_make {
        "Make them, or filter with LINEAR"
    } else {
        "None can be made of integers or of depth"
    };
    let detail = format!("Its filter {filter} needs mipmaps, and it has none, so it reads black. {advice}.");
    let (texture, target) = (at.index_in(Field::TEXTURES), at.index_in(Field::TARGETS));
    let fix = Fix::new("Make mipmaps", move |preset| {
        texture.into_iter().for_each(|index| preset.textures[index].mipmaps = true);
        target.into_iter().for_each(|index| preset.targets[index].mipmaps = true);
    });
    let at = at.field(if can_make { Field::MIPMAPS } else { Field::MIN_FILTER });
    Some(
        Finding::new(INCOMPLETE, at, format!("`{name}` is incomplete"), detail)
            .with_fix(can_make.then_some(fix)),
    )
}

fn levels_replaced(case: &Case<'_, '_>, feed: &SamplerFeed) -> Option<Finding> {
    let Sampled::Texture(index) = feed.read else { return None };
    let texture = &case.preset().textures[index];
    (texture.levels > 1 && texture.mipmaps && feed.format.can_make_mipmaps()).then(|| {
        let (title, detail) = (
            format!("The levels of `{}` are overwritten", texture.name),
            "`mipmaps` is on, so only its first level counts.",
        );
        let fix = Fix::new("Keep the buffer's levels", move |preset| preset.textures[index].mipmaps = false);
        Finding::new(LEVELS_REPLACED, FieldPath::texture(index).field(Field::MIPMAPS), title, detail)
            .with_fix(fix)
    })
}

fn idle_setting(case: &Case<'_, '_>, feed: &SamplerFeed) -> Option<Finding> {
    let (key, own) = settings(case, feed)?;
    let (at, name) = (case.at(Field::SAMPLERS).key(key), key.clone());
    if own.compare.is_some() && feed.sampling.compare.is_none() {
        let detail = "It reads the value itself. Declare it as a `sampler2DShadow`, or the like.";
        return Some(Finding::new(
            IDLE_SAMPLER,
            at.field(Field::COMPARE),
            format!("`{name}` compares nothing"),
            detail,
        ));
    }
    own.border.filter(|_| !feed.sampling.wrap.contains(&Wrap::ClampToBorder))?;
    let title = format!("The border of `{name}` never shows");
    let fix = Fix::draw("Wrap with CLAMP_TO_BORDER", case.index, move |draw| {
        draw.samplers
            .entry(name.clone())
            .and_modify(|own| [own.wrap_s, own.wrap_t] = [Some(Wrap::ClampToBorder); 2]);
    });
    Some(
        Finding::new(IDLE_SAMPLER, at.field(Field::BORDER), title, "None of its wraps is CLAMP_TO_BORDER.")
            .with_fix(fix),
    )
}

fn misnamed(case: &Case<'_, '_>) -> Option<Finding> {
    let is_declared =
        |key: &str| case.draw().stages().any(|(stage, _)| case.mentions(stage, uniforms::root(key)));
    let key = case.draw().samplers.keys().find(|key| !is_declared(key))?;
    let title = format!("The shaders have no sampler named `{key}`");
    Some(Finding::new(
        IDLE_SAMPLER,
        case.at(Field::SAMPLERS).key(key),
        title,
        "So these settings are for nothing.",
    ))
}
