//! Numbers that are pasted into the Buffers pane, and calls that are pasted into the Attributes pane.

use std::time::Duration;

use egui::{Context, Event, Frame, Label, Order, Rect, Ui, ViewportCommand};

use super::{
    Workbench,
    job::{Access, Job, PATIENCE},
    panel_context::PanelContext,
    panels::Pane,
    starter,
    theme::{self, Palette},
    widgets,
};
use crate::{
    counts::counted,
    import::paste::{self, PasteError, PastedCalls, PastedNumbers},
    preset::{Choice, Data, Preset},
    vertex::{evaluate, parse_number},
};

/// More than this is not put in at the editor's cursor, since it is laid out there all at once.
const MOST_INSERTED_BYTES: usize = 100_000;

#[derive(Default)]
pub struct Pasting {
    /// Where the two panes were in the last frame.
    places: Vec<(Pane, Rect)>,
    /// Whether a menu has asked for the clipboard on the buffer's behalf.
    is_asked: bool,
    job: Option<Pending>,
    report: Option<Report>,
}

struct Pending {
    pane: Pane,
    /// The buffer or the draw.
    index: usize,
    /// The text as it came, if it is for the editor's cursor.
    inserted: Option<String>,
    patience: Duration,
    reading: Job<Result<Read, PasteError>>,
}

enum Read {
    Numbers(PastedNumbers),
    Calls(PastedCalls),
}

struct Report {
    pane: Pane,
    text: String,
    is_error: bool,
    /// The preset that the report is about. The next edit takes the report away.
    preset: Option<Preset>,
}

impl Pasting {
    pub fn ask(&mut self, ctx: &Context) {
        self.is_asked = true;
        ctx.send_viewport_cmd(ViewportCommand::RequestPaste);
    }
}

/// Takes this frame's paste before anything else sees it, if it is for one of the panes: the one
/// that has the keyboard, or else the pointer. Calls by themselves can be for no other.
pub fn take(ctx: &Context, bench: &mut Workbench) {
    let places = std::mem::take(&mut bench.view.pasting.places);
    let text = |event: &Event| if let Event::Paste(text) = event { Some(text.clone()) } else { None };
    let Some(text) = ctx.input(|input| input.events.iter().find_map(text)) else { return };
    let (preset, view) = (bench.shown().clone(), &mut bench.view);
    let field = ctx.memory(|memory| memory.focused()).filter(|_| ctx.text_edit_focused());
    let is_asked = std::mem::take(&mut view.pasting.is_asked);
    let in_panes = |field| ctx.read_response(field).filter(|field| field.layer_id.order == Order::Background);
    let spot = field.map_or(ctx.pointer_hover_pos(), |field| Some(in_panes(field)?.interact_rect.center()));
    let under =
        places.iter().find(|(_, place)| spot.is_some_and(|spot| place.contains(spot))).map(|(pane, _)| *pane);
    let is_for_cursor = field.is_some() && view.tabs.buffer_as_text && !is_asked;
    let is_one_value = || {
        parse_number(text.trim()).is_some()
            || evaluate(&text).is_ok()
            || !text.contains(|c: char| c.is_ascii_digit())
    };
    let pane = match under {
        _ if is_asked => Pane::Buffers,
        _ if field.is_none() && paste::is_whole(&text) => return,
        Some(Pane::Attributes) if paste::has_pointers(&text) => Pane::Attributes,
        Some(Pane::Buffers) if (field.is_none() || !is_one_value()) && !paste::is_only_calls(&text) => {
            Pane::Buffers
        }
        _ if (field.is_none() || under.is_some()) && paste::is_only_calls(&text) => Pane::Attributes,
        _ => return,
    };
    if pane == Pane::Attributes && view.tabs.draw >= preset.draws.len() {
        return;
    }
    ctx.input_mut(|input| input.events.retain(|event| !matches!(event, Event::Paste(_))));
    let inserted =
        (pane == Pane::Buffers && is_for_cursor && text.len() <= MOST_INSERTED_BYTES).then(|| text.clone());
    if let Some(field) = field.filter(|_| inserted.is_none()) {
        ctx.memory_mut(|memory| memory.surrender_focus(field));
        widgets::forget_typing(ctx);
    }

    let buffer = preset.buffers.get(view.tabs.buffer).map(|buffer| buffer.name.clone()).unwrap_or_default();
    let draw = view.tabs.draw;
    let reading = Job::start(ctx, Access::Reads, move |_| match pane {
        Pane::Buffers => Ok(paste::numbers(&text, &buffer).map(Read::Numbers)),
        _ => Ok(paste::calls(&text, &preset, draw, &buffer).map(Read::Calls)),
    });
    let index = if pane == Pane::Buffers { view.tabs.buffer } else { view.tabs.draw };
    view.pasting.job = Some(Pending { pane, index, inserted, patience: PATIENCE, reading });
    view.requests.reveal(pane);
}

/// At the top of either pane: puts in what has been read, and says how that went.
pub fn show(ui: &mut Ui, cx: &mut PanelContext<'_>, pane: Pane) {
    cx.view.pasting.places.push((pane, ui.max_rect()));
    if let Some(mut job) = cx.view.pasting.job.take_if(|job| job.pane == pane) {
        let read = job.reading.result_within(std::mem::take(&mut job.patience));
        let (text, is_error) = match read {
            None => {
                cx.view.pasting.job = Some(job);
                ("Reading what was pasted…".to_owned(), false)
            }
            Some(Err(_)) => ("What was pasted could not be read.".to_owned(), true),
            Some(Ok(Ok(Read::Numbers(numbers)))) => (put_numbers(ui, cx, &job, numbers), false),
            Some(Ok(Ok(Read::Calls(calls)))) => (put_calls(cx, job.index, calls), false),
            Some(Ok(Err(error))) => match job.inserted {
                Some(text) => {
                    ui.input_mut(|input| input.events.push(Event::Paste(text)));
                    (format!("Pasted as it was: {error}."), true)
                }
                None => (format!("Nothing was pasted: {error}."), true),
            },
        };
        cx.view.pasting.report = (!text.is_empty()).then_some(Report { pane, text, is_error, preset: None });
        ui.ctx().request_repaint();
    } else if let Some(report) = cx.view.pasting.report.as_mut().filter(|report| report.pane == pane)
        && report.preset.get_or_insert_with(|| cx.draft.clone()) != cx.draft
    {
        cx.view.pasting.report = None;
    }
    let report = cx.view.pasting.report.as_ref().filter(|report| report.pane == pane);
    if report.is_some_and(|report| strip(ui, report)) {
        cx.view.pasting.report = None;
    }
}

fn put_numbers(ui: &Ui, cx: &mut PanelContext<'_>, job: &Pending, numbers: PastedNumbers) -> String {
    let PastedNumbers { text, types, count, mut remarks, too_precise, .. } = numbers;
    if job.index >= cx.draft.buffers.len() {
        starter::add_buffer(cx.draft, "vertices", "");
    }
    let index = job.index.min(cx.draft.buffers.len() - 1);
    let buffer = &mut cx.draft.buffers[index];
    if let Some(types) = types.filter(|types| *types != buffer.types) {
        let labels: Vec<&str> = types.iter().take(16).map(|component| component.label()).collect();
        remarks.insert(0, format!("The buffer now holds `{}`.", labels.join(" ")));
        buffer.types = types;
    }
    if let Some(cell) = too_precise.filter(|_| !buffer.types.iter().all(|component| component.is_integer())) {
        remarks.push(format!(
            "A shader's floats round `{cell}`. Open the table as a file to have it moved near zero."
        ));
    }
    match &job.inserted {
        // What a buffer reads alike goes in untouched.
        Some(raw) => {
            let is_plain = remarks.is_empty() && paste::is_plain(raw);
            let inserted = if is_plain {
                raw.as_str()
            } else if raw.contains('\n') {
                text.trim_start_matches('\n')
            } else {
                text.trim()
            };
            ui.input_mut(|input| input.events.push(Event::Paste(inserted.to_owned())));
        }
        None => {
            buffer.data = Data::Numbers(text.into());
            remarks.insert(0, format!("Pasted {} in place of the old ones.", counted(count, "number")));
        }
    }
    remarks.join(" ")
}

fn put_calls(cx: &mut PanelContext<'_>, draw: usize, calls: PastedCalls) -> String {
    let Some(draw) = cx.draft.draws.get_mut(draw) else { return String::new() };
    draw.attributes = calls.attributes;
    [vec![format!("Pasted {}.", counted(calls.count, "attribute"))], calls.remarks].concat().join(" ")
}

/// Shows the report, and says whether the user has closed it.
fn strip(ui: &mut Ui, report: &Report) -> bool {
    let palette = Palette::of(ui);
    let color = if report.is_error { palette.error } else { palette.weak };
    let frame = Frame::NONE.fill(palette.cell).inner_margin(egui::vec2(theme::PADDING, 4.0));
    let content = |ui: &mut Ui| {
        let line = egui::vec2(ui.available_width(), 0.0);
        ui.allocate_ui_with_layout(line, egui::Layout::right_to_left(egui::Align::Min), |ui| {
            let is_closed = widgets::name(&widgets::quiet_button(ui, "×"), "Close this note").clicked();
            let text = widgets::prose_in(theme::small(), color, &report.text, |_| None);
            ui.with_layout(egui::Layout::top_down(egui::Align::Min), |ui| ui.add(Label::new(text).wrap()));
            is_closed
        })
    };
    frame.show(ui, content).inner.inner
}
