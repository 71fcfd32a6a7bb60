//! Something that is set up and reaches nothing, while something else is read twice.

use super::source;
use crate::{
    explain::{Case, Finding, Fix, rule::rules},
    glsl::tree::{Kind, Tree},
    preset::{Field, Stage, Uniform},
    scene::{Feed, Sampled, uniforms},
};

rules! {
    "Supplied, but never read";
    Warning SAME_TEXTURE "two-samplers-one-texture" "Each sampler needs a unit and a texture of its own. One that is not set reads unit 0, like the first.";
    Warning SAME_BYTES "two-inputs-one-array" "`glVertexAttribPointer` takes the buffer that is bound at that moment. Without a bind in between, two inputs read one buffer.";
    Warning IN_A_BLOCK "offset-inside-a-block" "Where a buffer holds all the positions and then all the colours, the colours' offset is the size of all the positions, and not of one.";
}

pub fn check(case: &Case<'_, '_>) -> Option<Finding> {
    same_texture(case)
        .or_else(|| same_sampler(case))
        .or_else(|| same_bytes(case))
        .or_else(|| inside_a_block(case))
}

fn same_texture(case: &Case<'_, '_>) -> Option<Finding> {
    let (preset, feeds) = (case.preset(), &case.planned().samplers);
    let (first, second) = feeds.iter().enumerate().find_map(|(nth, feed)| {
        let twin =
            feeds[..nth].iter().find(|other| (other.read, other.sampling) == (feed.read, feed.sampling));
        twin.zip(Some(feed)).filter(|_| !matches!(feed.read, Sampled::Previous(_)))
    })?;
    let uniform = case.planned().program.uniforms().iter().find(|uniform| uniform.name == second.name)?;
    let (key, source, _) = uniforms::entry(case.draw(), uniform)?;
    let is_unread = |name: &str| {
        preset
            .draws
            .iter()
            .flat_map(|draw| draw.uniforms.values())
            .all(|source| source.texture_name() != Some(name))
    };
    let drawn = preset.draws[..case.index].iter().flat_map(|draw| draw.targets()).flatten();
    let mut names =
        preset.textures.iter().map(|texture| &*texture.name).chain(drawn).filter(|name| is_unread(name));
    let fits = |name: &&str| {
        case.plan.sampler_for(&case.scene, &Uniform::Texture(name.to_string())).map(|(kind, _)| kind)
            == uniform.sampler
    };
    let (spare, key) = (names.find(fits)?.to_owned(), key.clone());
    let title = format!("`{}` and `{}` both sample `{}`", first.name, second.name, source.texture_name()?);
    let finding = Finding::new(
        SAME_TEXTURE,
        case.at_uniform(&key),
        title,
        format!("Meanwhile nothing samples `{spare}`."),
    );
    let label = format!("Let `{}` sample `{spare}`", second.name);
    Some(finding.with_fix(Fix::draw(label, case.index, move |draw| {
        _ = draw.uniforms.insert(key.clone(), Uniform::Texture(spare.clone()))
    })))
}

/// One lookup is written twice over, while a sampler that has a texture is only declared.
fn same_sampler(case: &Case<'_, '_>) -> Option<Finding> {
    let text = case.glsl(Stage::Fragment)?;
    let tree = Tree::of(text);
    let (spare, _) = case.draw().uniforms.iter().find(|(name, source)| {
        let is_named = |kind| tree.all(kind).any(|node| node.text() == *name);
        matches!(source, Uniform::Texture(_)) && is_named(Kind::Declarator) && !is_named(Kind::Name)
    })?;
    let lookups: Vec<_> = tree.all(Kind::Call).filter(|call| call.text().starts_with("tex")).collect();
    let (_, again) = lookups.iter().enumerate().find(|(nth, lookup)| {
        lookups[..*nth].iter().any(|earlier| text[earlier.span()] == text[lookup.span()])
    })?;
    let sampler = again.child(1)?;
    let fix = case.glsl_fix(
        format!("Sample `{spare}`"),
        Stage::Fragment,
        source::spliced(text, sampler.span(), spare),
    );
    let title = format!("`{}` is sampled twice in the same place", sampler.text());
    let detail = format!("Meanwhile nothing samples `{spare}`.");
    let finding = Finding::new(SAME_TEXTURE, case.at(Field::FRAGMENT), title, detail).into_note();
    let works = !case.with(&fix).planned().program.is_broken();
    works.then(|| finding.on_word(sampler.lexeme().line, sampler.text()).with_fix(fix))
}

fn same_bytes(case: &Case<'_, '_>) -> Option<Finding> {
    let (preset, feeds) = (case.preset(), &case.call()?.feeds);
    let (first, second) = feeds.iter().enumerate().find_map(|(nth, feed)| {
        let twin = feeds[..nth].iter().find(|other| {
            (other.buffer, other.pointer.offset_bytes) == (feed.buffer, feed.pointer.offset_bytes)
        });
        twin.zip(Some(feed))
    })?;
    let is_unread = |buffer: usize| {
        !preset.draws.iter().any(|draw| preset.reads(draw, buffer))
            && !preset.is_shader_storage(buffer)
            && !preset.holds_texels(&preset.buffers[buffer].name)
    };
    let fits = |buffer: usize| {
        let numbers = &case.scene.buffers()[buffer];
        numbers.types() == [second.pointer.component]
            && second.pointer.capacity(numbers.bytes().len())
                == case.call().map_or(0, |call| call.needs(&second.pointer))
    };
    let spare = preset.buffers
        [(0..preset.buffers.len()).find(|&buffer| fits(buffer) && is_unread(buffer))?]
    .name
    .clone();
    let [one, other] = [first, second].map(|feed| case.name_of(feed.attribute));
    let (at, title) = (
        case.at_attribute(second.attribute, Field::BUFFER),
        format!("`{one}` and `{other}` read the same bytes"),
    );
    let finding = Finding::new(
        SAME_BYTES,
        at,
        title,
        format!("Meanwhile nothing reads `{spare}`, which has just as many."),
    );
    Some(finding.with_fix(Fix::attribute(
        format!("Read `{spare}`"),
        case.index,
        second.attribute,
        move |attribute| attribute.buffer.clone_from(&spare),
    )))
}

/// Arrays that follow one another in a buffer, of which one starts within another, while its own place is left unread.
fn inside_a_block(case: &Case<'_, '_>) -> Option<Finding> {
    let call = case.call()?;
    let block = |feed: &Feed| {
        let start = feed.pointer.offset_bytes;
        start..start.saturating_add(call.needs(&feed.pointer).saturating_mul(feed.pointer.stride_bytes))
    };
    call.feeds.iter().rev().find_map(|feed| {
        let others: Vec<&Feed> = call
            .feeds
            .iter()
            .filter(|other| other.buffer == feed.buffer && other.location != feed.location)
            .collect();
        let is_tight = |feed: &Feed| feed.pointer.stride_bytes == feed.pointer.length();
        (is_tight(feed) && others.iter().all(|other| is_tight(other))).then_some(())?;
        let (own, bytes) = (block(feed), case.scene.buffers()[feed.buffer].bytes().len());
        let host = others.iter().find(|other| block(other).contains(&own.start))?;
        let is_gap = |start: usize| {
            let next = others.iter().map(|other| block(other).start).filter(|&next| next >= start).min();
            start.checked_add(own.len()) == Some(next.unwrap_or(bytes))
        };
        let gap = others.iter().map(|other| block(other).end).find(|&start| is_gap(start))?;
        let [name, host] = [feed, host].map(|feed| case.name_of(feed.attribute));
        let finding = Finding::new(
            IN_A_BLOCK,
            case.at_attribute(feed.attribute, Field::OFFSET),
            format!("`{name}` starts among the bytes of `{host}`"),
            format!(
                "Meanwhile nothing reads the {} bytes from {gap} on, which is just what it needs.",
                own.len()
            ),
        );
        let offset = gap.try_into().ok()?;
        let label = format!("Set the offset to {gap}");
        Some(
            finding
                .with_fix(Fix::attribute(label, case.index, feed.attribute, move |row| row.offset = offset)),
        )
    })
}
