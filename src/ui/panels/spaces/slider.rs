//! The slider that carries the scene from space to space, with the selected vertex's numbers at each stop.

use egui::{Align, Align2, Rect, Role, Sense, Ui, pos2, text::LayoutJob, vec2};

use super::{Followed, brief_beside, lens::Between};
use crate::{
    preset::{Space, USUAL_SIZE},
    ui::{
        keyboard,
        panel_context::PanelContext,
        theme::{self, Palette},
        widgets,
    },
};

/// Under a stop with less room than this, there is a row for each number.
const NARROW: f32 = 84.0;

const STOPS_PER_SECOND: f64 = 1.3;

/// Let go this near to a stop, the slider goes there.
const SNAP: f64 = 0.15;

/// Positions count the spaces from 0, whichever of them a draw has stops in.
#[derive(Default)]
pub struct Slider {
    /// `None` until the pane is first shown.
    position: Option<f64>,
    /// Where it is on its way to.
    goal: Option<Space>,
}

impl Slider {
    pub fn go_to(&mut self, space: Space) {
        self.goal = Some(space);
    }

    /// A stop that it is about to leave does not count.
    pub fn stop(&self) -> Option<Space> {
        let stop = Space::ALL.into_iter().find(|&space| self.position == Some(index(space)));
        stop.filter(|&stop| self.goal.is_none_or(|goal| goal == stop))
    }

    /// Moves on towards its goal, or towards a stop if it is beside the draw's. Gives how many stops lie behind it.
    fn advance(&mut self, ui: &Ui, stops: &[Space]) -> f64 {
        let nearest = |space: Space| stops.iter().copied().find(|&stop| stop >= space).unwrap_or(Space::Clip);
        let astray = self.stop().filter(|stop| !stops.contains(stop));
        self.goal = self.goal.or(astray).map(nearest);
        let start = index(self.goal.unwrap_or(nearest(Space::World)));
        let mut along = along(stops, *self.position.get_or_insert(start));
        if let Some(goal) = self.goal.and_then(|goal| stops.iter().position(|&stop| stop == goal)) {
            // A slow frame must not skip the move, nor make it last for ever.
            let seconds = f64::from(ui.input(|input| input.stable_dt)).clamp(0.0, 0.25);
            let (left, most) = (goal as f64 - along, STOPS_PER_SECOND * seconds);
            along = if left.abs() <= most {
                goal as f64
            } else {
                along + most * left.signum() * left.abs().max(1.0).sqrt()
            };
            self.goal.take_if(|_| along == goal as f64);
            self.position = Some(position(stops, along));
            ui.request_repaint();
        }
        along
    }
}

fn index(space: Space) -> f64 {
    f64::from(space as u8)
}

fn along(stops: &[Space], position: f64) -> f64 {
    let passed =
        |[from, to]: &[Space; 2]| ((position - index(*from)) / (index(*to) - index(*from))).clamp(0.0, 1.0);
    stops.array_windows().map(passed).sum()
}

fn between(stops: &[Space], along: f64) -> Between {
    let spaces = [along.floor(), along.ceil()].map(|nth| stops[(nth as usize).min(stops.len() - 1)]);
    Between { spaces, share: along.fract() }
}

fn position(stops: &[Space], along: f64) -> f64 {
    between(stops, along).weight(index)
}

/// Its name, and what it is.
fn describe(space: Space) -> (&'static str, &'static str) {
    match space {
        Space::Object => ("Object", "Measured from the model's own middle"),
        Space::World => ("World", "After the model matrix: where it stands among the others"),
        Space::View => ("View", "After the view matrix: measured from the camera, which looks along -z"),
        Space::Clip => ("Clip", "`gl_Position`. A point is seen if x, y and z all lie between -w and w"),
        Space::Ndc => ("NDC", "Divided by w. What is seen now fills a cube from -1 to 1"),
        Space::Window => {
            ("Window", "In pixels from the top left, as in Pixel. `gl_FragCoord` counts from the bottom")
        }
    }
}

fn rows(width: f32, followed: &Followed) -> usize {
    if width < NARROW * followed.route.spaces().len() as f32 { 4 } else { 2 }
}

pub fn height(width: f32, followed: &Followed) -> f32 {
    52.0 + 13.5 * rows(width, followed) as f32
}

pub fn show(ui: &mut Ui, cx: &mut PanelContext<'_>, bar: Rect, followed: &Followed) -> Between {
    let (palette, stops) = (Palette::of(ui), followed.route.spaces());
    let (width, last) = ((bar.width() - 8.0) / stops.len() as f32, (stops.len() - 1) as f64);
    let point = |along: f64| pos2(bar.left() + 4.0 + width * (along as f32 + 0.5), bar.top() + 16.0);
    let rail = Rect::from_two_pos(point(0.0), point(last));
    let response = ui.interact(rail.expand(13.0), ui.scope_id().with("slider"), Sense::click_and_drag());

    let slider = &mut cx.view.spaces.slider;
    let mut along = slider.advance(ui, &stops);
    let nearest = |along: f64| stops[along.round().clamp(0.0, last) as usize];
    if let Some(pointer) = response.interact_pointer_pos() {
        let pointed = f64::from((pointer.x - rail.left()) / width).clamp(0.0, last);
        if response.dragged() {
            (along, slider.position, slider.goal) = (pointed, Some(position(&stops, pointed)), None);
        } else if response.clicked() || (response.drag_stopped() && (pointed - pointed.round()).abs() < SNAP)
        {
            slider.go_to(nearest(pointed));
        }
    }
    let [presses, _] = keyboard::arrows(&response);
    if presses != 0 {
        let from = slider.goal.and_then(|goal| stops.iter().position(|&stop| stop == goal));
        slider.go_to(nearest(from.map_or(along, |from| from as f64) + presses as f64));
    }
    widgets::describe_value(&response, Role::Slider, "Space", describe(nearest(along)).0);

    let painter = ui.painter_at(bar);
    painter.rect_filled(bar, 0, palette.panel);
    painter.line_segment([point(0.0), point(last)], (4.0, palette.hover));
    painter.line_segment([point(0.0), point(along)], (4.0, palette.button));
    let (preset, picture) = (cx.scene.preset(), cx.view.viewport.size().unwrap_or(USUAL_SIZE));
    let draw = &preset.draws[followed.draw];
    let sample = followed.sample();
    for (nth, &space) in stops.iter().enumerate() {
        let ((name, help), center) = (describe(space), point(nth as f64));
        painter.circle_filled(center, 5.0, if nth as f64 <= along { palette.button } else { palette.faint });
        let numbers =
            match followed.route.numbers(sample, space, (&draw.state, preset.target_size(draw, picture))) {
                Some(Ok(numbers)) => {
                    let largest = numbers.iter().fold(0.0, |largest, number| number.abs().max(largest));
                    numbers.iter().map(|&number| brief_beside(number, largest)).collect::<Vec<_>>().join(", ")
                }
                Some(Err(why)) => why.to_owned(),
                None => String::new(),
            };
        let column = Rect::from_min_size(center + vec2(-width / 2.0, 13.0), vec2(width, bar.height() - 29.0));
        let stop = ui
            .interact(column, ui.scope_id().with(space), Sense::CLICK)
            .on_hover_ui(widgets::prose_tooltip(help));
        widgets::describe_value(&stop, Role::Button, &format!("{name} space"), &numbers);
        if stop.clicked() {
            cx.view.spaces.slider.go_to(space);
            ui.request_repaint();
        }
        let is_lit = space == nearest(along) || stop.hovered();
        let color = if is_lit { palette.strong } else { palette.weak };
        painter.text(column.center_top(), Align2::CENTER_TOP, name, theme::body(), color);
        let rows = rows(bar.width(), followed);
        let numbers = if rows > 2 { numbers.replace(", ", "\n") } else { numbers };
        let mut job = LayoutJob::simple(numbers, egui::FontId::proportional(11.0), color, width - 6.0);
        (job.halign, job.wrap.max_rows) = (Align::Center, rows);
        painter.galley(column.center_top() + vec2(0.0, 18.0), painter.layout_job(job), color);
    }
    painter.circle_filled(point(along), 8.0, palette.strong);
    if cx.view.spaces.slider.goal.is_some() {
        ui.request_repaint();
    }
    between(&stops, along)
}
