//! The buffer that feeds a uniform block or a storage block.

use std::collections::BTreeMap;

use egui::{Align, Ui};

use super::{entry_key, entry_path, members, named_row, numbers, present_value};
use crate::{
    counts::counted,
    glsl::{ActiveUniform, Block, Scalar},
    preset::{BlockSource, Buffer, Component, Field, FieldPath, limits},
    scene::uniforms,
    ui::{
        panel_context::PanelContext,
        starter,
        widgets::{self, Cell, Form},
    },
};

/// A line of a new buffer's text holds one `vec4`.
const LINE_BYTES: usize = 16;

pub fn show(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize, block: &Block) {
    let (preset, name) = (cx.scene.preset(), &block.name);
    let form = Form::new(FieldPath::draw(index).field(Field::BLOCKS).key(name), cx.marks, 0.0).named(name);
    let before = preset.draws[index].blocks.get(name);
    let mut chosen = before.map(|source| source.buffer.clone());
    let mut offset = before.map_or(0, |source| source.offset);
    let (keyword, unset, help) = match block.is_storage {
        true => ("buffer", "no buffer", "`GL_SHADER_STORAGE_BUFFER`: the buffer that this block is"),
        false => (
            "uniform",
            "set below",
            "`GL_UNIFORM_BUFFER`: the buffer that this block reads, in place of values set here",
        ),
    };
    named_row(ui, name, &format!("{keyword} {name} {{ … }}"), |ui| {
        let buffer = form.field(Field::BUFFER, "buffer", help);
        let width = ui.available_width() - if before.is_some() { 112.0 } else { 0.0 };
        let text = before.map_or(unset, |source| &source.buffer);
        buffer.cell(width).also_at(&form.at, form.marks).menu(ui, text, |ui| {
            ui.selectable_value(&mut chosen, None, unset);
            for Buffer { name, .. } in &preset.buffers {
                widgets::code_option(ui, &mut chosen, Some(name.clone()), name);
            }
            ui.separator();
            let bytes = wanted_bytes(cx, index, block);
            if ui.button(format!("New buffer of {}", counted(bytes, "byte"))).clicked() {
                (chosen, offset) = (Some(add_buffer(cx, index, block, bytes)), 0);
            }
        });
        if before.is_some() {
            let field = form.field(
                Field::OFFSET,
                "offset",
                "`glBindBufferRange`: bytes before the block, a multiple of 256",
            );
            field.label(ui, 50.0).rest().integer(ui, &mut offset);
        }
    });
    if chosen.is_some() != before.is_some() {
        move_values(cx, index, block, chosen.is_some());
    }
    let blocks = &mut cx.draft.draws[index].blocks;
    match chosen {
        Some(buffer) => _ = blocks.insert(name.clone(), BlockSource { buffer, offset }),
        None => _ = blocks.remove(name),
    }
}

/// The members of a fed block need no entries. Once it is not fed, they keep the values that they had.
fn move_values(cx: &mut PanelContext<'_>, index: usize, block: &Block, is_fed: bool) {
    for uniform in members(cx, index, Some(&block.name)) {
        let (key, value) = (entry_key(cx, index, uniform), present_value(cx, index, uniform));
        let draft = &mut cx.draft.draws[index];
        if is_fed {
            draft.uniforms.remove(key);
        } else if uniforms::automatic(&uniform.name).is_none() && uniform.glsl_type.scalar != Scalar::Double {
            uniforms::set_value(
                draft,
                uniform,
                &value.into_iter().map(numbers::shortened).collect::<Vec<_>>(),
            );
        }
    }
}

/// What a member reads from its block's buffer.
pub fn fed_member(ui: &mut Ui, cx: &PanelContext<'_>, index: usize, uniform: &ActiveUniform) {
    let (ActiveUniform { name, glsl_type, member, .. }, value) = (uniform, present_value(cx, index, uniform));
    named_row(ui, name, &format!("{glsl_type} {name}"), |ui| {
        let cell = Cell::new(name, ui.available_width() - 80.0).at(&entry_path(cx, index, uniform), cx.marks);
        let cell = cell
            .id(egui::Id::unique(("member", name)))
            .help("It comes from the block's buffer, so change it there");
        cell.colors(ui.visuals().weak_text_color(), egui::Color32::TRANSPARENT)
            .left()
            .fixed(ui, &numbers::readout(&value, glsl_type.columns))
            .on_hover_text(numbers::grid(&value, glsl_type.rows));
        let place = member.as_ref().map_or(String::new(), |member| format!("at byte {}", member.offset));
        widgets::caption(ui, &place, ui.available_width(), Align::Max);
    });
}

/// An array that is left open gets an element for each invocation or vertex.
fn wanted_bytes(cx: &PanelContext<'_>, index: usize, block: &Block) -> u64 {
    let (draw, plan) = (&cx.scene.preset().draws[index], &cx.plan.draws[index]);
    // The plan counts nothing for a draw that waits for this very buffer.
    let elements = match plan.program.interface().and_then(|interface| interface.group_size) {
        Some(size) => size.into_iter().chain(draw.groups).map(u64::from).fold(1, u64::saturating_mul),
        None => {
            draw.count.unwrap_or(plan.natural_count.unwrap_or(0) as i64).max(draw.instances).max(1) as u64
        }
    };
    block.bytes_for(elements).min(limits::STORAGE_BYTES as u64)
}

fn add_buffer(cx: &mut PanelContext<'_>, index: usize, block: &Block, bytes: u64) -> String {
    let stem = block.name.to_lowercase();
    if block.is_storage {
        let mut types = block.members.iter().map(|member| member.glsl_type.scalar.component());
        let first = types.next().filter(|&first| types.all(|other| other == first));
        return starter::add_zeros(cx.draft, &stem, vec![first.unwrap_or_default()], bytes);
    }
    let (types, text) = laid_out(cx, index, block);
    let name = starter::add_buffer(cx.draft, &stem, &text);
    cx.view.tabs.buffer = cx.draft.buffers.len() - 1;
    cx.draft.buffers[cx.view.tabs.buffer].types = starter::repeating(types);
    name
}

/// A uniform block's present values where the driver wants them, with zeros between: each number's type, and the text.
fn laid_out(cx: &PanelContext<'_>, index: usize, block: &Block) -> (Vec<Component>, String) {
    let mut placed = BTreeMap::new();
    for uniform in members(cx, index, Some(&block.name)) {
        let (Some(member), rows) = (&uniform.member, uniform.glsl_type.rows) else { continue };
        for (at, number) in present_value(cx, index, uniform).into_iter().enumerate() {
            let offset = member.offset + at / rows * member.strides[0] + at % rows * member.strides[1];
            placed.insert(offset, (uniform, number));
        }
    }
    let (mut types, mut text, mut names, mut offset) = (Vec::new(), String::from("\n"), Vec::new(), 0);
    while offset < block.bytes {
        let (component, word) = match placed.get(&offset) {
            Some(&(uniform, number)) => {
                names.push(uniform.name.as_str());
                (uniform.glsl_type.scalar.component(), word(uniform.glsl_type.scalar, number))
            }
            None => (Component::F32, "0".to_owned()),
        };
        types.push(component);
        text += &format!("{word}, ");
        offset += component.bytes();
        if offset.is_multiple_of(LINE_BYTES) || offset >= block.bytes {
            names.dedup();
            text +=
                &format!("// {}\n", if names.is_empty() { "padding".to_owned() } else { names.join(", ") });
            names.clear();
        }
    }
    (types, text)
}

fn word(scalar: Scalar, number: f64) -> String {
    match scalar {
        Scalar::Bool => u8::from(number != 0.0).to_string(),
        Scalar::Int | Scalar::Uint => (number as i64).to_string(),
        _ => (number as f32).to_string(),
    }
}
