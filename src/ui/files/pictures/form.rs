//! The size of a picture to save, and the format and length of a recording.

use egui::Ui;

use crate::{
    counts::counted,
    preset::limits::OverLimit,
    record::{Film, Format, MOST_GIF_FPS},
    scene::Moment,
    ui::widgets::{self, Cell},
};

const CAPTION: f32 = 70.0;
const NUMBER: f32 = 70.0;

const SIZES: [[u32; 2]; 5] = [[512, 512], [1080, 1080], [1280, 720], [1920, 1080], [3840, 2160]];
const FORMATS: [(Format, &str); 3] =
    [(Format::Gif, "GIF"), (Format::Mp4, "MP4 video"), (Format::Frames, "Numbered PNGs")];

#[derive(Clone, Copy)]
pub struct Form {
    pub format: Format,
    /// What the window showed when the form was opened.
    pub shown: Moment,
    size: [u32; 2],
    start: f64,
    length: f64,
    fps: f64,
}

impl Form {
    pub fn for_picture(shown: Moment) -> Self {
        let fps = Moment::FRAMES_PER_SECOND;
        Self { format: Format::Png, shown, size: shown.size, start: shown.seconds, length: fps.recip(), fps }
    }

    pub fn for_recording(shown: Moment) -> Self {
        // A video's sides are even.
        let size = shown.size.map(|side| side.next_multiple_of(2));
        Self { format: Format::Gif, size, start: 0.0, length: 4.0, fps: 25.0, ..Self::for_picture(shown) }
    }

    /// What it asks for, or why that cannot be had.
    pub fn film(&self) -> Result<Film, OverLimit> {
        let fps = if self.format == Format::Gif { self.fps.min(MOST_GIF_FPS) } else { self.fps };
        // The mouse stays over the same part of the picture.
        let scaled = |axis: usize| {
            self.shown.mouse[axis] * f64::from(self.size[axis]) / f64::from(self.shown.size[axis])
        };
        let start = Moment { mouse: [0, 1].map(scaled), ..Moment::new(self.size, self.start) };
        Film::new(start, (self.length * fps).round().max(1.0) as u64, fps)
    }

    /// Whether the form asks for the very picture that the window showed.
    pub fn is_as_shown(&self) -> bool {
        self.format == Format::Png && self.size == self.shown.size
    }

    pub fn show(&mut self, ui: &mut Ui) {
        ui.vertical(|ui| {
            widgets::line(ui, "Size", CAPTION, |ui| self.size_cells(ui));
            if self.format != Format::Png {
                self.recording_rows(ui);
            }
            ui.add_space(8.0);
            match self.film() {
                Err(why) => {
                    _ = ui.colored_label(ui.visuals().error_fg_color, format!("Not possible: {why}."))
                }
                Ok(_) if self.format == Format::Png => {}
                Ok(Film { frames, fps, .. }) => {
                    let limit = if fps < self.fps { ", which is the most that a GIF can show" } else { "" };
                    widgets::hint(ui, &format!("{} at {fps} a second{limit}.", counted(frames, "frame")));
                }
            }
        });
    }

    fn size_cells(&mut self, ui: &mut Ui) {
        Cell::new("Width", NUMBER).unsigned(ui, &mut self.size[0]);
        ui.weak("×");
        Cell::new("Height", NUMBER).unsigned(ui, &mut self.size[1]);
        self.size = self.size.map(|side| side.max(1));
        let choices = [
            (self.shown.size, "As shown".to_owned()),
            (self.shown.size.map(|side| 2 * side), "Twice that".to_owned()),
        ];
        let usual = SIZES.map(|size| (size, format!("{} × {}", size[0], size[1])));
        Cell::new("Usual sizes", 130.0).menu(ui, "Usual sizes", |ui| {
            for (size, label) in choices.into_iter().chain(usual) {
                ui.selectable_value(&mut self.size, size, label);
            }
        });
    }

    fn recording_rows(&mut self, ui: &mut Ui) {
        widgets::line(ui, "Format", CAPTION, |ui| {
            for (format, label) in FORMATS {
                ui.radio_value(&mut self.format, format, label);
                ui.add_space(8.0);
            }
        });
        let rows = [
            ("Start", &mut self.start, "seconds"),
            ("Length", &mut self.length, "seconds"),
            ("Rate", &mut self.fps, "frames a second"),
        ];
        for (name, value, unit) in rows {
            widgets::line(ui, name, CAPTION, |ui| {
                Cell::new(name, NUMBER).real(ui, value);
                ui.add_space(4.0);
                ui.weak(unit);
            });
        }
        self.length = self.length.max(0.0);
        self.fps = self.fps.clamp(*Film::FPS.start(), *Film::FPS.end());
    }
}
