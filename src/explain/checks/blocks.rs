//! Bytes that do not lie where a uniform block or a storage block looks for them.

use super::source;
use crate::{
    counts::counted,
    explain::{Case, Finding, Fix, Rule, rule::rules},
    glsl::{Block, Scalar},
    preset::{BlockSource, Buffer, Choice, Component, Data, Field, FieldPath, Text},
    trace::shown,
    vertex::Numbers,
};

rules! {
    "Blocks";
    Error NO_BUFFER "block-without-buffer" "A storage block is only a view of the buffer that is bound for it. With none, what it reads and writes is undefined.";
    Warning BLOCK_NAME "block-name" "A block goes by the name before its braces, and not by the one after them.";
    Warning TIGHT "block-padding" "In `std140` and `std430` a `vec3` starts at a multiple of 16 bytes, and so does each column of a `mat3`. `std140` also gives every element of an array 16 bytes. Numbers that are packed as in a plain C struct land in the gaps.";
    Warning MEMBER_TYPE "block-member-type" "A block reads bytes as they are. An `int` that lies over a float gets its bits, so 1.0 reads as 1065353216.";
    Warning NO_LAYOUT "block-without-layout" "With no `layout(std140)` or `layout(std430)`, each driver may place a block's members as it likes.";
}

/// So many numbers of a buffer are compared with the block. Later ones only repeat an array's element.
const NUMBERS_LOOKED_AT: usize = 4096;

/// A block, and the buffer that the draw names for it.
struct Fed<'a> {
    block: &'a Block,
    buffer: usize,
    numbers: &'a Numbers,
    offset: usize,
}

pub fn check(case: &Case<'_, '_>) -> Option<Finding> {
    let blocks = &case.interface()?.blocks;
    let fed = blocks.iter().filter_map(|block| {
        let source = case.draw().blocks.get(&block.name)?;
        let buffer = case.preset().buffer_index(&source.buffer)?;
        Some(Fed {
            block,
            buffer,
            numbers: &case.scene.buffers()[buffer],
            offset: source.offset.try_into().ok()?,
        })
    });
    let mut misplaced = fed.filter_map(|fed| {
        packed_tightly(case, &fed).or_else(|| wrong_type(&fed)).or_else(|| no_layout(case, fed.block))
    });
    misnamed(case, blocks).or_else(|| no_buffer(case, blocks)).or_else(|| misplaced.next())
}

fn misnamed(case: &Case<'_, '_>, blocks: &[Block]) -> Option<Finding> {
    let draw = case.draw();
    let unfed: Vec<&Block> = blocks.iter().filter(|block| !draw.blocks.contains_key(&block.name)).collect();
    let is_declared = |key: &str| {
        draw.stages().filter_map(|(stage, _)| case.expanded(stage)).any(|text| {
            source::code(text)
                .windows(2)
                .any(|pair| key.split('[').next() == Some(pair[0].text) && pair[1].text == "{")
        })
    };
    let key = draw
        .blocks
        .keys()
        .find(|key| blocks.iter().all(|block| block.name != **key) && !is_declared(key))?
        .clone();
    let meant = unfed
        .iter()
        .find(|block| unfed.len() == 1 || source::is_near(&block.name, &key))
        .map(|block| block.name.clone());
    let detail = meant.as_ref().map_or("So its buffer feeds nothing.".to_owned(), |name| {
        format!("Meanwhile `{name}` has no buffer.")
    });
    let finding = Finding::new(
        BLOCK_NAME,
        case.at(Field::BLOCKS).key(&key),
        format!("The shaders have no block named `{key}`"),
        detail,
    );
    Some(finding.with_fix(meant.map(|name| {
        Fix::draw(format!("Rename it to `{name}`"), case.index, move |draw| {
            let source = draw.blocks.remove(&key);
            draw.blocks.extend(source.map(|source| (name.clone(), source)));
        })
    })))
}

fn no_buffer(case: &Case<'_, '_>, blocks: &[Block]) -> Option<Finding> {
    let block =
        blocks.iter().find(|block| block.is_storage && !case.draw().blocks.contains_key(&block.name))?;
    // An open array gets an element for each invocation.
    let size = case.interface()?.group_size.into_iter().flatten();
    let bytes = block.bytes_for(size.chain(case.draw().groups).map(u64::from).fold(1, u64::saturating_mul));
    let (name, index) = (block.name.clone(), case.index);
    let buffer = case.preset().free_buffer_name(&name.to_lowercase());
    let finding = Finding::new(
        NO_BUFFER,
        case.at(Field::BLOCKS).key(&name),
        format!("`{name}` has no buffer"),
        "The draw is skipped.",
    );
    Some(finding.with_fix(u32::try_from(bytes).ok().map(|bytes| {
        Fix::new(format!("Give it {} of zeros", counted(bytes, "byte")), move |preset| {
            preset.buffers.push(Buffer {
                name: buffer.clone(),
                data: Data::Zeros(bytes),
                ..Buffer::default()
            });
            preset.draws[index]
                .blocks
                .insert(name.clone(), BlockSource { buffer: buffer.clone(), offset: 0 });
        })
    })))
}

impl Fed<'_> {
    /// Each typed number from the block's start on, with its byte in the block.
    fn typed(&self) -> impl Iterator<Item = (usize, usize)> {
        let (first, count) =
            (self.numbers.number_at(self.offset), self.numbers.text().map_or(0, |_| self.numbers.count()));
        let places = (first..count)
            .filter_map(|number| Some((number, self.numbers.byte_offset(number).checked_sub(self.offset)?)));
        places
            .take_while(|(_, byte)| self.block.open_stride().is_some() || *byte < self.block.bytes)
            .take(NUMBERS_LOOKED_AT)
    }

    fn finding(&self, rule: &'static Rule, number: usize, title: String, detail: String) -> Finding {
        Finding::new(rule, FieldPath::buffer(self.buffer).field(Field::DATA), title, detail)
            .on_line(self.numbers.text_line(number))
    }

    /// The text with zeros in the gaps, if its numbers are exactly those of whole members.
    fn padded(&self) -> Option<Text> {
        let (numbers, mut byte, mut words) = (self.numbers, 0, Vec::new());
        (self.offset == 0 && numbers.types().len() == 1 && numbers.types()[0].bytes() == 4).then_some(())?;
        let (stride, fixed) = (self.block.open_stride(), self.block.fixed_bytes());
        let is_end =
            |byte: usize| byte >= fixed && stride.is_none_or(|stride| (byte - fixed).is_multiple_of(stride));
        for number in 0..numbers.count() {
            let mut word = numbers.word(number).into_owned();
            self.block.place_of(byte)?;
            byte += 4;
            while self.block.place_of(byte).is_none() && !is_end(byte) {
                (word, byte) = (word + ", 0", byte + 4);
            }
            words.push((number, word));
        }
        is_end(byte).then(|| numbers.with_words(words))?
    }
}

/// A number other than 0 in a gap, or too few bytes, where the numbers would just fit with the gaps left out.
fn packed_tightly(case: &Case<'_, '_>, fed: &Fed<'_>) -> Option<Finding> {
    let Fed { block, numbers, .. } = fed;
    // Attributes may keep data of their own in the gaps.
    let is_shared = case.preset().draws.iter().any(|draw| case.preset().reads(draw, fed.buffer));
    let mut gaps = fed.typed().filter(|(_, byte)| block.place_of(*byte).is_none());
    let is_short = numbers.bytes().len() < fed.offset + block.bytes;
    let (number, byte) = gaps.find(|&(number, _)| is_short || numbers.value(number) != 0.0)?;
    let padded = fed.padded().filter(|padded| Some(padded) != numbers.text());
    // Programs often pad a position with 1.
    let is_filler = |(number, _)| [0.0, 1.0].contains(&numbers.value(number));
    if padded.is_none() && (is_shared || is_short || (is_filler((number, byte)) && gaps.all(is_filler))) {
        return None;
    }
    let next = (byte..byte + block.bytes).find_map(|later| Some((later, block.place_of(later)?)));
    let next = next.map_or(String::new(), |(later, place)| {
        format!(" `{}` goes on at byte {later}.", block.members[place.member].name_at(&place.indices))
    });
    let layout = block.packing.as_deref().unwrap_or("its layout");
    let detail = format!(
        "`{}` is at byte {byte}, which {layout} leaves empty, so no shader reads it.{next}",
        numbers.word(number)
    );
    let finding =
        fed.finding(TIGHT, number, format!("The numbers for `{}` lack its padding", block.name), detail);
    Some(match padded {
        Some(text) => finding.with_fix(Fix::numbers("Put zeros in the gaps", fed.buffer, text)),
        None => finding.into_note(),
    })
}

fn wrong_type(fed: &Fed<'_>) -> Option<Finding> {
    fed.typed().filter(|&(number, _)| fed.numbers.value(number) != 0.0).find_map(|(number, byte)| {
        let (place, stored) = (fed.block.place_of(byte)?, fed.numbers.component(number));
        let member = &fed.block.members[place.member];
        let wanted = member.glsl_type.scalar.component();
        // Any bits but 0 are true, and bytes may be typed as smaller integers.
        let fits = stored == wanted
            || member.glsl_type.scalar == Scalar::Bool
            || (stored.is_integer() && (wanted.is_integer() || stored == Component::U8));
        let read = wanted.decode(fed.numbers.bytes().get(fed.offset + byte..)?).filter(|_| !fits)?;
        let (name, word) = (member.name_at(&place.indices), fed.numbers.word(number));
        let detail = format!(
            "`{word}` is stored as {}, and reads as {}. Give the buffer {} there.",
            stored.label(),
            shown(read),
            wanted.label()
        );
        Some(fed.finding(
            MEMBER_TYPE,
            number,
            format!("`{name}` is declared `{}`, but lies over another type", member.glsl_type),
            detail,
        ))
    })
}

fn no_layout(case: &Case<'_, '_>, block: &Block) -> Option<Finding> {
    let layout = if block.is_storage { "std430" } else { "std140" };
    case.draw().stages().filter(|_| block.packing.is_none()).find_map(|(stage, _)| {
        let text = case.glsl(stage)?;
        let code = source::code(text);
        let words = code.windows(3).find(|words| words[1].text == block.name && words[2].text == "{")?;
        let fix = case.glsl_fix(
            format!("Write `layout({layout})`"),
            stage,
            source::spliced(text, words[0].start..words[0].start, &format!("layout({layout}) ")),
        );
        let works = !case.with(&fix).planned().program.is_broken();
        let (title, detail) = (
            format!("`{}` has no layout of its own", block.name),
            "Its bytes may mean something else on another driver.",
        );
        Some(
            case.finding(NO_LAYOUT, stage.field(), title, detail)
                .on_token(&words[1])
                .with_fix(works.then_some(fix)),
        )
    })
}
