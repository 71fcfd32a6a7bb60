//! A widget for each uniform that the chosen draw's shaders use.

use egui::{Align, CollapsingHeader, Id, RichText, Slider, SliderClamping, Ui};
use egui_extras::Size;

use super::{NO_DRAW, empty, sampler, transforms};
use crate::{
    glsl::{ActiveUniform, Scalar},
    preset::{Field, FieldPath, Preset, Real, Uniform},
    scene::{
        Moment,
        uniforms::{self, BUILT_INS, Uses},
    },
    ui::{
        panel_context::PanelContext,
        study::Look,
        theme::{self, Palette},
        widgets::{self, Cell},
    },
};

/// The first column, which the transforms under the uniforms share.
pub fn name_column() -> Size {
    Size::relative(0.3).at_most(160.0)
}

pub fn body(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let Some((index, plan)) = cx.current_draw() else { return empty(ui, NO_DRAW) };
    let active = plan.program.interface().map_or(&[][..], |interface| &interface.uniforms);
    let mut groups: Vec<&[ActiveUniform]> =
        active.chunk_by(|a, b| uniforms::root(&a.name) == uniforms::root(&b.name)).collect();
    // What the user is meant to set comes first.
    groups.sort_by_key(|group| uniforms::automatic(&group[0].name).is_some());
    widgets::padded_scroll(ui, 340.0, |ui| {
        for group in groups {
            let mut show = |ui: &mut Ui| group.iter().for_each(|uniform| widget(ui, cx, index, uniform));
            match group {
                [_] => show(ui),
                _ => {
                    _ = CollapsingHeader::new(RichText::new(uniforms::root(&group[0].name)).monospace())
                        .default_open(group.len() <= 8)
                        .show_unindented(ui, show)
                }
            }
        }
        if active.is_empty() {
            widgets::hint(
                ui,
                "The shaders use no uniforms. Declare one, such as `uniform float size;`, and use it: its widget appears here.",
            );
        }
        ui.add_space(4.0);
        transforms::show(ui, cx, index, Uses::of(cx.scene, cx.plan, [index]));
    });
}

fn widget(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize, uniform: &ActiveUniform) {
    let (preset, glsl_type) = (cx.scene.preset(), uniform.glsl_type);
    let draw = &preset.draws[index];
    let count = cx.plan.draws[index].call.as_ref().map_or(0, |call| call.asked);
    let moment = cx.view.moment().unwrap_or(Moment::new([1, 1], 0.0));
    let before = uniforms::value(uniform, draw, cx.scene, count, &moment);
    let (mut value, built_in) = (before.clone(), uniforms::built_in(draw, uniform));

    let key = uniforms::entry(draw, uniform).map_or(&uniform.name, |(key, ..)| key);
    let at = FieldPath::draw(index).field(Field::UNIFORMS).key(key);
    let look = cx.marks.guide.look(&at);

    if uniform.sampler.is_some() || glsl_type.scalar == Scalar::Double {
        return widgets::strip(ui, [name_column(), Size::remainder()], |mut row| {
            row.cell(|ui| name_label(ui, uniform));
            row.cell(|ui| match uniform.sampler {
                Some(kind) => sampler::show(ui, cx, index, uniform, kind),
                None => _ = widgets::caption(ui, "doubles cannot be set", ui.available_width(), Align::Min),
            });
        });
    }
    let mut source = built_in.clone();
    let source_width = if built_in.is_some() && glsl_type.columns > 1 { 176.0 } else { 92.0 };
    let columns = [name_column(), Size::remainder(), Size::exact(source_width)];
    widgets::strip(ui, columns, |mut row| {
        row.cell(|ui| name_label(ui, uniform));
        row.cell(|ui| match &built_in {
            Some(_) => {
                widgets::caption(ui, &readout(&value, glsl_type.columns), ui.available_width(), Align::Min)
                    .on_hover_text(grid(&value, glsl_type.rows));
            }
            None => matrix_row(ui, uniform, &look, &mut value, 0),
        });
        row.cell(|ui| {
            let name = format!("{} source", uniform.name);
            let cell = Cell::filling(&name).at(&at, cx.marks).id(Id::unique(&name));
            source_menu(ui, cell, preset, uniform, &mut source);
        });
    });
    for index in (1..glsl_type.rows).filter(|_| built_in.is_none() && glsl_type.columns > 1) {
        widgets::strip(ui, columns, |mut row| {
            row.empty();
            row.cell(|ui| matrix_row(ui, uniform, &look, &mut value, index));
            row.cell(|ui| {
                if index == 1 && widgets::quiet_button(ui, "Identity").clicked() {
                    let on_diagonal = |at: usize| at / glsl_type.rows == at % glsl_type.rows;
                    value = (0..value.len()).map(|at| f64::from(on_diagonal(at))).collect();
                }
            });
        });
    }

    let draft = &mut cx.draft.draws[index];
    let same = value.iter().zip(&before).all(|(a, b)| Real(*a) == Real(*b));
    match source {
        Some(source) if Some(&source) != built_in.as_ref() => {
            _ = draft.uniforms.insert(uniform.name.clone(), source)
        }
        // It keeps the value that it had, short enough to edit.
        None if built_in.is_some() => {
            uniforms::set_value(draft, uniform, &value.iter().map(|&v| shortened(v)).collect::<Vec<_>>())
        }
        None if !same => uniforms::set_value(draft, uniform, &value),
        _ => {}
    }
}

fn name_label(ui: &mut Ui, ActiveUniform { name, glsl_type, .. }: &ActiveUniform) {
    let (rect, label) = ui.allocate_exact_size(ui.available_size(), egui::Sense::hover());
    let galley = widgets::one_line(ui, name, theme::mono(), Palette::of(ui).text, rect.width());
    let corner = rect.left_center() - egui::vec2(0.0, galley.size().y / 2.0);
    ui.painter().galley(corner, galley, Palette::of(ui).text);
    label.on_hover_text(RichText::new(format!("uniform {glsl_type} {name}")).monospace());
}

/// The choice between a typed value, which is `None`, and the built-ins that suit the uniform's type.
fn source_menu(
    ui: &mut Ui,
    cell: Cell<'_>,
    preset: &Preset,
    uniform: &ActiveUniform,
    source: &mut Option<Uniform>,
) {
    let label =
        |source: &Option<Uniform>| source.as_ref().map_or("Value".to_owned(), |source| format!("{source:?}"));
    cell.menu(ui, &label(source), |ui| {
        let textures = preset.textures.iter().map(|texture| texture.name.clone());
        let names = textures.chain(preset.targets.iter().map(|target| target.name.clone()));
        let built_ins = BUILT_INS.into_iter().chain(names.map(Uniform::SizeOf));
        let suitable = built_ins.filter(|built_in| built_in.suits(uniform.glsl_type));
        for choice in [None].into_iter().chain(suitable.map(Some)) {
            widgets::code_option(ui, source, choice.clone(), &label(&choice));
        }
    });
}

/// One row of a matrix as it is written on paper, or the whole of a vector or a scalar.
fn matrix_row(ui: &mut Ui, uniform: &ActiveUniform, look: &Look, value: &mut [f64], row: usize) {
    let (name, glsl_type) = (&uniform.name, uniform.glsl_type);
    let components: Vec<usize> = match glsl_type.columns {
        1 => (0..glsl_type.rows).collect(),
        columns => (0..columns).map(|column| column * glsl_type.rows + row).collect(),
    };
    let is_float_vector = glsl_type.scalar == Scalar::Float && glsl_type.columns == 1;
    if is_float_vector && glsl_type.rows == 1 {
        return widgets::strip(ui, [Size::remainder(), Size::exact(4.0), Size::exact(64.0)], |mut row| {
            row.cell(|ui| _ = ui.add_enabled_ui(!look.is_inert(), |ui| slider(ui, name, &mut value[0])));
            row.empty();
            row.cell(|ui| component(ui, name, glsl_type.scalar, look, &mut value[0]));
        });
    }
    if is_float_vector && glsl_type.rows >= 3 && is_color(name) {
        ui.add_enabled_ui(!look.is_inert(), |ui| widgets::color(ui, &format!("{name} colour"), value));
    }
    widgets::strip(ui, vec![Size::remainder(); components.len()], |mut row| {
        for at in components {
            let name = if value.len() == 1 { name.clone() } else { format!("{name} {at}") };
            row.cell(|ui| component(ui, &name, glsl_type.scalar, look, &mut value[at]));
        }
    });
}

fn component(ui: &mut Ui, name: &str, scalar: Scalar, look: &Look, value: &mut f64) {
    let cell = Cell::filling(name).id(Id::unique(("uniform", name))).look(look.clone());
    let (mut whole, mut truth) = (*value as i64, *value != 0.0);
    match scalar {
        Scalar::Bool => {
            let cell = Cell::new(name, ui.available_width().min(26.0)).look(look.clone());
            if cell.check(ui, &mut truth).clicked() {
                *value = truth.into();
            }
        }
        Scalar::Int | Scalar::Uint => {
            cell.signed_integer(ui, &mut whole, scalar == Scalar::Int);
            if whole != *value as i64 {
                *value = whole as f64;
            }
        }
        _ => _ = cell.real(ui, value),
    }
}

/// A slider's range starts as 0 to 1, and widens to take in whatever is typed beside it.
fn slider(ui: &mut Ui, name: &str, value: &mut f64) {
    let (low, high) = ui.data_mut(|data| {
        let (low, high) = data.get_temp_mut_or(Id::unique(("range", name)), (0.0, 1.0));
        if value.is_finite() && !(*low..=*high).contains(value) {
            *high = f64::max(*high, 10f64.powf((2.0 * value.abs()).log10().ceil())).min(1e30);
            *low = if *value < 0.0 || *low < 0.0 { -*high } else { 0.0 };
        }
        (*low, *high)
    });
    ui.spacing_mut().slider_width = ui.available_width();
    let mut slid = *value;
    let slider = ui.add(Slider::new(&mut slid, low..=high).show_value(false).clamping(SliderClamping::Never));
    if widgets::name(&slider, &format!("{name} slider")).changed() {
        *value = shortened(slid.clamp(low, high));
    }
}

fn is_color(name: &str) -> bool {
    let name = name.to_lowercase();
    ["color", "colour", "tint", "rgb", "albedo", "diffuse", "ambient", "specular", "emissi"]
        .iter()
        .any(|word| name.contains(word))
}

fn shortened(value: f64) -> f64 {
    (value * 1e3).round() / 1e3 + 0.0
}

fn readout(value: &[f64], columns: usize) -> String {
    let numbers: Vec<String> = value.iter().map(|&number| Real(shortened(number)).to_string()).collect();
    if columns > 1 { format!("mat{columns}") } else { numbers.join(", ") }
}

/// A matrix as it is written on paper.
fn grid(value: &[f64], rows: usize) -> RichText {
    let row = |row: usize| {
        value.iter().skip(row).step_by(rows).map(|number| format!("{number:8.3}")).collect::<String>()
    };
    RichText::new((0..rows).map(row).collect::<Vec<_>>().join("\n")).monospace()
}
