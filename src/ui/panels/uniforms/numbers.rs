//! The cells, sliders and swatches that set a uniform's numbers, and how those are written out.

use egui::{Id, RichText, Slider, SliderClamping, Ui};
use egui_extras::Size;

use crate::{
    glsl::{ActiveUniform, Scalar},
    preset::Real,
    ui::{
        study::Look,
        widgets::{self, Cell},
    },
};

/// One row of a matrix as it is written on paper, or the whole of a vector or a scalar.
pub fn matrix_row(ui: &mut Ui, uniform: &ActiveUniform, look: &Look, value: &mut [f64], row: usize) {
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

pub fn shortened(value: f64) -> f64 {
    (value * 1e3).round() / 1e3 + 0.0
}

pub fn readout(value: &[f64], columns: usize) -> String {
    let numbers: Vec<String> = value.iter().map(|&number| Real(shortened(number)).to_string()).collect();
    if columns > 1 { format!("mat{columns}") } else { numbers.join(", ") }
}

/// A matrix as it is written on paper.
pub fn grid(value: &[f64], rows: usize) -> RichText {
    let row = |row: usize| {
        value.iter().skip(row).step_by(rows).map(|number| format!("{number:8.3}")).collect::<String>()
    };
    RichText::new((0..rows).map(row).collect::<Vec<_>>().join("\n")).monospace()
}
