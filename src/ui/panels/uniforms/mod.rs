//! A widget for each uniform and block that the chosen draw's shaders use, and what feeds them.

mod blocks;
mod numbers;
mod sampler;
mod shared;
mod source;
pub(super) mod transforms;

use egui::{Align, CollapsingHeader, RichText, Ui};
use egui_extras::Size;

pub use transforms::add_camera;

use super::{NO_DRAW, empty, why_no_vertices};
use crate::{
    glsl::{ActiveUniform, Scalar},
    preset::{Field, FieldPath, Real, Uniform},
    scene::{
        Moment,
        uniforms::{self, Uses},
    },
    ui::{
        panel_context::PanelContext,
        theme::{self, Palette},
        widgets,
    },
};

/// The first column, which everything in the pane shares.
pub(super) fn name_width(ui: &Ui) -> f32 {
    (0.3 * ui.available_width()).min(160.0).floor()
}

pub fn body(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let Some((index, plan)) = cx.current_draw() else { return empty(ui, NO_DRAW) };
    let draw = &cx.scene.preset().draws[index];
    let (active, blocks) =
        (plan.program.uniforms(), plan.program.interface().map_or(&[][..], |interface| &interface.blocks));
    widgets::padded_scroll(ui, 260.0, |ui| {
        list(ui, cx, index, None);
        for block in blocks {
            blocks::show(ui, cx, index, block);
            list(ui, cx, index, Some(&block.name));
        }
        if let Some(why) = why_no_vertices(draw).filter(|_| draw.has_no_shaders()) {
            widgets::hint(ui, why);
        } else if active.is_empty() && blocks.is_empty() {
            widgets::hint(
                ui,
                "The shaders use no uniforms. Declare one, such as `uniform float size;`, and use it: its widget appears here.",
            );
        }
        ui.add_space(4.0);
        shared::show(ui, cx);
        transforms::show(ui, cx, index, Uses::of(cx.scene, cx.plan, [index]));
    });
}

/// A draw's uniforms in one block, or those in none.
fn members<'a>(cx: &PanelContext<'a>, index: usize, block: Option<&str>) -> Vec<&'a ActiveUniform> {
    let all = cx.plan.draws[index].program.uniforms().iter();
    all.filter(|uniform| uniform.member.as_ref().map(|member| &*member.block_name) == block).collect()
}

fn list(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize, block: Option<&str>) {
    let active = members(cx, index, block);
    let mut groups: Vec<_> =
        active.chunk_by(|a, b| uniforms::root(&a.name) == uniforms::root(&b.name)).collect();
    // What the user is meant to set comes first.
    groups.sort_by_key(|group| uniforms::automatic(&group[0].name).is_some());
    for group in groups {
        let root = uniforms::root(&group[0].name);
        let mut show = |ui: &mut Ui| group.iter().for_each(|uniform| widget(ui, cx, index, uniform));
        if group.len() == 1 || (Some(root) == block && group.len() <= 8) {
            show(ui);
        } else {
            CollapsingHeader::new(RichText::new(root).monospace())
                .default_open(group.len() <= 8)
                .show_unindented(ui, show);
        }
    }
}

/// The numbers that the shaders get now.
pub(super) fn present_value(cx: &PanelContext<'_>, index: usize, uniform: &ActiveUniform) -> Vec<f64> {
    let count = cx.plan.draws[index].call.as_ref().map_or(0, |call| call.asked);
    let moment = cx.view.moment().unwrap_or(Moment::new([1, 1], 0.0));
    uniforms::value(uniform, &cx.scene.preset().draws[index], cx.scene, count, &moment)
}

/// The key of the entry that sets a uniform, or of the one that would.
fn entry_key<'a>(cx: &PanelContext<'a>, index: usize, uniform: &'a ActiveUniform) -> &'a String {
    uniforms::entry(&cx.scene.preset().draws[index], uniform).map_or(&uniform.name, |(key, ..)| key)
}

fn entry_path(cx: &PanelContext<'_>, index: usize, uniform: &ActiveUniform) -> FieldPath {
    FieldPath::draw(index).field(Field::UNIFORMS).key(entry_key(cx, index, uniform))
}

fn widget(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize, uniform: &ActiveUniform) {
    let ActiveUniform { name, glsl_type, .. } = uniform;
    match (uniform.sampler, uniforms::block_source(&cx.scene.preset().draws[index], uniform)) {
        (Some(kind), _) => sampler::show(ui, cx, index, uniform, kind),
        (_, Some(_)) => blocks::fed_member(ui, cx, index, uniform),
        _ if glsl_type.scalar == Scalar::Double => {
            named_row(ui, name, &format!("uniform {glsl_type} {name}"), |ui| {
                widgets::caption(ui, "doubles cannot be set", ui.available_width(), Align::Min);
            })
        }
        _ => settable(ui, cx, index, uniform),
    }
}

fn settable(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize, uniform: &ActiveUniform) {
    let ActiveUniform { name, glsl_type, .. } = uniform;
    let mut value = present_value(cx, index, uniform);
    let look = home_of(cx, index, uniform).map(|home| cx.marks.guide.look(&home));
    let source_width =
        if look.is_none() && glsl_type.columns > 1 { (0.45 * ui.available_width()).min(176.0) } else { 92.0 };
    let columns = [Size::exact(name_width(ui)), Size::remainder(), Size::exact(source_width)];
    widgets::strip(ui, columns, |mut row| {
        row.cell(|ui| name_label(ui, name, &format!("uniform {glsl_type} {name}")));
        row.cell(|ui| match &look {
            Some(look) => numbers::matrix_row(ui, uniform, look, &mut value, 0),
            None => source::given(ui, cx, index, uniform, &value),
        });
        row.cell(|ui| source::menu(ui, cx, index, uniform, &value));
    });
    let Some(look) = look else { return };
    for index in (1..glsl_type.rows).filter(|_| glsl_type.columns > 1) {
        widgets::strip(ui, columns, |mut row| {
            row.empty();
            row.cell(|ui| numbers::matrix_row(ui, uniform, &look, &mut value, index));
            row.cell(|ui| {
                if index == 1 && widgets::quiet_button(ui, "Identity").clicked() {
                    let on_diagonal = |at: usize| at / glsl_type.rows == at % glsl_type.rows;
                    value = (0..value.len()).map(|at| f64::from(on_diagonal(at))).collect();
                }
            });
        });
    }
    set_numbers(cx, index, uniform, &value);
}

/// Where a uniform's typed numbers are: in the draw's own entry, or in the shared one that it names. `None` for one that
/// something else fills.
pub(super) fn home_of(cx: &PanelContext<'_>, index: usize, uniform: &ActiveUniform) -> Option<FieldPath> {
    let draw = &cx.scene.preset().draws[index];
    match uniforms::built_in(draw, uniform) {
        None if uniforms::block_source(draw, uniform).is_none() => Some(entry_path(cx, index, uniform)),
        Some(Uniform::Shared(name)) => Some(FieldPath::root(Field::VALUES).key(&name)),
        _ => None,
    }
}

pub(super) fn set_numbers(cx: &mut PanelContext<'_>, index: usize, uniform: &ActiveUniform, value: &[f64]) {
    let before = present_value(cx, index, uniform);
    match uniforms::entry(&cx.scene.preset().draws[index], uniform) {
        _ if value.iter().zip(&before).all(|(a, b)| Real(*a) == Real(*b)) => {}
        Some((_, Uniform::Shared(name), skip)) => shared::set(cx.draft, name, skip, value),
        _ => uniforms::set_value(&mut cx.draft.draws[index], uniform, value),
    }
}

/// A name from the shader, with its declaration under the pointer, and then `content`.
fn named_row(ui: &mut Ui, name: &str, declaration: &str, content: impl FnOnce(&mut Ui)) {
    widgets::strip(ui, [Size::exact(name_width(ui)), Size::remainder()], |mut row| {
        row.cell(|ui| name_label(ui, name, declaration));
        row.cell(content);
    });
}

fn name_label(ui: &mut Ui, name: &str, declaration: &str) {
    let (rect, label) = ui.allocate_exact_size(ui.available_size(), egui::Sense::hover());
    let galley = widgets::one_line(ui, name, theme::mono(), Palette::of(ui).text, rect.width());
    let corner = rect.left_center() - egui::vec2(0.0, galley.size().y / 2.0);
    ui.painter().galley(corner, galley, Palette::of(ui).text);
    label.on_hover_text(RichText::new(declaration).monospace());
}

/// A section of the pane, which opens when something sends the user to the field at `at`.
fn section(title: &str, at: &FieldPath, cx: &PanelContext<'_>) -> CollapsingHeader {
    let is_wanted = cx.marks.destination.is_some_and(|place| place.at.starts_with(at));
    CollapsingHeader::new(title).open(is_wanted.then_some(true))
}
