//! A widget for each uniform that the chosen draw's shaders use.

use egui::{Align, CollapsingHeader, Id, RichText, Slider, SliderClamping, Ui};

use super::{NO_DRAW, empty, sampler, transforms};
use crate::{
    glsl::{ActiveUniform, Scalar},
    preset::{Field, FieldPath, Real, Uniform},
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

const SOURCE_WIDTH: f32 = 92.0;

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
    let name_width = (ui.available_width() * 0.3).min(160.0);

    let key = uniforms::entry(draw, uniform).map_or(&uniform.name, |(key, ..)| key);
    let at = FieldPath::draw(index).field(Field::UNIFORMS).key(key);
    let look = cx.marks.guide.look(&at);

    let mut source = built_in.clone();
    let values_width = widgets::row(ui, |ui| {
        let (rect, label) =
            ui.allocate_exact_size([name_width, theme::CELL_HEIGHT].into(), egui::Sense::hover());
        let galley = widgets::one_line(ui, &uniform.name, theme::mono(), Palette::of(ui).text, name_width);
        ui.painter().galley(
            rect.left_center() - egui::vec2(0.0, galley.size().y / 2.0),
            galley,
            Palette::of(ui).text,
        );
        label.on_hover_text(RichText::new(format!("uniform {glsl_type} {}", uniform.name)).monospace());
        if let Some(kind) = uniform.sampler {
            sampler::show(ui, cx, index, uniform, kind);
            return None;
        }
        if glsl_type.scalar == Scalar::Double {
            widgets::caption(ui, "doubles cannot be set", ui.available_width(), Align::Min);
            return None;
        }
        let source_width = if built_in.is_some() && glsl_type.columns > 1 { 176.0 } else { SOURCE_WIDTH };
        let width = ui.available_width() - source_width - theme::CELL_GAP;
        match &built_in {
            Some(_) => {
                _ = widgets::caption(ui, &readout(&value, glsl_type.columns), width, Align::Min)
                    .on_hover_text(grid(&value, glsl_type.rows))
            }
            None => matrix_row(ui, uniform, &look, &mut value, 0, width),
        }
        let name = format!("{} source", uniform.name);
        let label = |source: &Option<Uniform>| {
            source.as_ref().map_or("Value".to_owned(), |source| format!("{source:?}"))
        };
        Cell::new(&name, source_width).at(&at, cx.marks).id(Id::unique(&name)).menu(
            ui,
            &label(&built_in),
            |ui| {
                let named = preset
                    .textures
                    .iter()
                    .map(|own| &own.name)
                    .chain(preset.targets.iter().map(|own| &own.name));
                let sizes = named.cloned().map(Uniform::SizeOf);
                for choice in [None].into_iter().chain(
                    BUILT_INS.into_iter().chain(sizes).filter(|source| source.suits(glsl_type)).map(Some),
                ) {
                    ui.selectable_value(
                        &mut source,
                        choice.clone(),
                        RichText::new(label(&choice)).monospace(),
                    );
                }
            },
        );
        Some(width)
    });
    if let Some(width) = values_width.filter(|_| built_in.is_none() && glsl_type.columns > 1) {
        for row in 1..glsl_type.rows {
            widgets::row(ui, |ui| {
                ui.allocate_space([name_width, 0.0].into());
                matrix_row(ui, uniform, &look, &mut value, row, width);
                if row == 1 && widgets::quiet_button(ui, "Identity").clicked() {
                    let on_diagonal = |at: usize| at / glsl_type.rows == at % glsl_type.rows;
                    value = (0..value.len()).map(|at| f64::from(on_diagonal(at))).collect();
                }
            });
        }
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

/// One row of a matrix as it is written on paper, or the whole of a vector or a scalar.
fn matrix_row(
    ui: &mut Ui,
    uniform: &ActiveUniform,
    look: &Look,
    value: &mut [f64],
    row: usize,
    mut width: f32,
) {
    let (name, glsl_type) = (&uniform.name, uniform.glsl_type);
    let components: Vec<usize> = match glsl_type.columns {
        1 => (0..glsl_type.rows).collect(),
        columns => (0..columns).map(|column| column * glsl_type.rows + row).collect(),
    };
    if glsl_type.scalar == Scalar::Float && components.len() == 1 {
        let cell = 64.0;
        ui.add_enabled_ui(!look.is_inert(), |ui| {
            slider(ui, name, &mut value[0], width - cell - 6.0 - theme::CELL_GAP)
        });
        ui.add_space(6.0);
        width = cell;
    } else if glsl_type.scalar == Scalar::Float
        && glsl_type.columns == 1
        && glsl_type.rows >= 3
        && is_color(name)
    {
        ui.add_enabled_ui(!look.is_inert(), |ui| widgets::color(ui, &format!("{name} colour"), value));
        width -= ui.spacing().interact_size.x + theme::CELL_GAP;
    }
    let each = (width + theme::CELL_GAP) / components.len() as f32 - theme::CELL_GAP;
    for at in components {
        let cell_name = if value.len() == 1 { name.clone() } else { format!("{name} {at}") };
        let cell = Cell::new(&cell_name, each).id(Id::unique(("uniform", &cell_name))).look(look.clone());
        let (mut whole, mut truth) = (value[at] as i64, value[at] != 0.0);
        match glsl_type.scalar {
            Scalar::Bool => {
                if Cell::new(&cell_name, each.min(26.0)).look(look.clone()).check(ui, &mut truth).clicked() {
                    value[at] = truth.into();
                }
                ui.add_space(each - each.min(26.0));
            }
            Scalar::Int | Scalar::Uint => {
                cell.signed_integer(ui, &mut whole, glsl_type.scalar == Scalar::Int);
                if whole != value[at] as i64 {
                    value[at] = whole as f64;
                }
            }
            _ => _ = cell.real(ui, &mut value[at]),
        }
    }
}

/// Its range starts as 0 to 1, and widens to take in whatever is typed beside it.
fn slider(ui: &mut Ui, name: &str, value: &mut f64, width: f32) {
    let (low, high) = ui.data_mut(|data| {
        let (low, high) = data.get_temp_mut_or(Id::unique(("range", name)), (0.0, 1.0));
        if value.is_finite() && !(*low..=*high).contains(value) {
            *high = f64::max(*high, 10f64.powf((2.0 * value.abs()).log10().ceil())).min(1e30);
            *low = if *value < 0.0 || *low < 0.0 { -*high } else { 0.0 };
        }
        (*low, *high)
    });
    ui.spacing_mut().slider_width = width;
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
