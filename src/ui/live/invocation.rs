//! Choosing an invocation of a compute shader: by its number, or by something that it is likely to write.

use egui::Ui;
use glam::UVec3;

use crate::ui::{
    buffer_layout::BufferLayout, input_error::InputError, panel_context::PanelContext, widgets::Cell,
};

/// Its `gl_GlobalInvocationID`. The selection comes before a number that was typed.
pub fn chosen(cx: &PanelContext<'_>) -> Option<[u32; 3]> {
    let counts = counts(cx)?;
    let candidates = [of_element(cx, counts), of_pixel(cx), cx.view.live.invocation];
    candidates.into_iter().flatten().find(|&invocation| UVec3::from(invocation).cmplt(counts).all())
}

/// How many invocations the chosen dispatch has along each axis.
pub fn counts(cx: &PanelContext<'_>) -> Option<UVec3> {
    let (_, planned) = cx.current_draw()?;
    let (groups, size) = (planned.resources.dispatch?, planned.program.interface()?.group_size?);
    Some(UVec3::from(groups).saturating_mul(size.into()))
}

/// Element `i` of a written array stands for the `i`th invocation, counted along x first.
fn of_element(cx: &PanelContext<'_>, counts: UVec3) -> Option<[u32; 3]> {
    let (byte, layouts) =
        (cx.view.selection.focus()?.byte?, BufferLayout::all(cx.scene, cx.plan, cx.view.tabs.draw));
    let line = layouts.iter().filter(|layout| layout.is_written).find_map(|layout| layout.line_at(byte))?;
    let index = line.steps.first()?.0 as u32;
    let rows = index.checked_div(counts.x)?;
    Some([index % counts.x, rows.checked_rem(counts.y)?, rows / counts.y])
}

/// A texel of a written image stands for the invocation with its coordinates.
fn of_pixel(cx: &PanelContext<'_>) -> Option<[u32; 3]> {
    let ([x, y], moment) = (cx.view.viewport.pixel()?, cx.view.moment()?);
    let [_, height] = moment.size_in_view(cx.scene.preset());
    let texel = [x, height.checked_sub(y + 1)?, moment.look.layer];
    cx.plan.goes_into(cx.view.tabs.draw, moment.target).then_some(texel)
}

/// The cell that shows the chosen invocation, and takes another.
pub fn cell(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let Some(counts) = counts(cx) else { return };
    let axes = counts.to_array().iter().rposition(|&count| count > 1).unwrap_or(0) + 1;
    let text = |invocation: [u32; 3]| invocation.map(|number| number.to_string())[..axes].join(", ");
    let parse = |typed: &str| {
        let last = || InputError::NoInvocation(text(counts.saturating_sub(UVec3::ONE).into()));
        let words = typed.split([' ', ',']).filter(|word| !word.is_empty() && *word != "none");
        let numbers: Vec<u32> = words.map(str::parse).collect::<Result<_, _>>().map_err(|_| last())?;
        let invocation = UVec3::from([0, 1, 2].map(|axis| numbers.get(axis).copied().unwrap_or(0)));
        match numbers.len() {
            0 => Ok(None),
            1..=3 if invocation.cmplt(counts).all() => Ok(Some(invocation.into())),
            _ => Err(last()),
        }
    };
    let shown = chosen(cx).map_or("none".to_owned(), text);
    if let Some(typed) = Cell::new("invocation", 44.0 + 32.0 * axes as f32).text(ui, &shown, parse) {
        (cx.view.live.invocation, cx.view.selection.pinned) = (typed, None);
        cx.view.unpick();
        ui.request_repaint();
    }
}
