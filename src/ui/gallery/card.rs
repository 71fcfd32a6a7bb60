//! One lesson in the gallery.

use egui::{
    Align2, Color32, CursorIcon, Image, Rect, Response, Role, Sense, Stroke, StrokeKind, Ui, WidgetInfo,
    text::LayoutJob, vec2,
};

use super::catalog::{Catalog, THUMBNAIL};
use crate::{
    course::{journal::Mark, lessons::Lesson},
    ui::{
        theme::{self, Palette},
        widgets,
    },
};

pub const NARROWEST: f32 = 176.0;
const CAPTION_HEIGHT: f32 = 66.0;
const INSET: f32 = 9.0;

pub struct Card<'a> {
    pub lesson: &'a Lesson,
    pub catalog: &'a Catalog,
    pub mark: Mark,
    pub is_open: bool,
}

impl Card<'_> {
    pub fn show(&self, ui: &mut Ui, width: f32) -> Response {
        let picture_height = (width * THUMBNAIL[1] as f32 / THUMBNAIL[0] as f32).round();
        let (_, rect) = ui.allocate_space(vec2(width, picture_height + CAPTION_HEIGHT));
        let response = ui.interact(rect, egui::Id::unique(self.lesson), Sense::click());
        let (title, about) = (self.catalog.title(self.lesson), self.catalog.about(self.lesson));
        let kind = about.map_or("", |about| about.as_ref().map_or("Cannot be opened", |about| &about.kind));
        let progress = match self.mark {
            Mark::New => "",
            Mark::Begun => "Begun",
            Mark::Done => "✓ Done",
        };
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(format!("{kind} {progress}").trim().to_owned()),
            ..WidgetInfo::labeled(Role::Button, true, &title)
        });
        if ui.is_rect_visible(rect) {
            let (picture, caption) = rect.split_top_bottom_at_y(rect.top() + picture_height);
            let palette = Palette::of(ui);
            ui.painter().rect_filled(rect, 6, if response.hovered() { palette.hover } else { palette.cell });
            self.picture(ui, picture);
            self.caption(ui, caption.shrink2(vec2(INSET, 7.0)), &title, kind, progress);
            if response.has_focus() || self.is_open {
                let color = if response.has_focus() { palette.strong } else { palette.accent };
                ui.painter().rect_stroke(rect, 6, Stroke::new(2.0, color), StrokeKind::Inside);
            }
        }
        match about {
            Some(Err(why)) => response.on_hover_text(why.to_string()),
            _ => response.on_hover_cursor(CursorIcon::PointingHand),
        }
    }

    fn picture(&self, ui: &Ui, rect: Rect) {
        let corners = egui::CornerRadius { nw: 6, ne: 6, sw: 0, se: 0 };
        ui.painter().rect_filled(rect, corners, Color32::BLACK);
        if let Some(thumbnail) = self.catalog.thumbnail(self.lesson) {
            // A students' copy has its goal in a shape of its own.
            let size = thumbnail.size_vec2() * (rect.size() / thumbnail.size_vec2()).min_elem();
            Image::new(thumbnail)
                .corner_radius(corners)
                .paint_at(ui, Rect::from_center_size(rect.center(), size));
            let name = format!("Picture of {}", self.catalog.title(self.lesson));
            ui.interact(rect, egui::Id::unique((self.lesson, "picture")), Sense::hover())
                .widget_info(|| WidgetInfo::labeled(Role::Image, true, &name));
        }
    }

    fn caption(&self, ui: &Ui, rect: Rect, title: &str, kind: &str, progress: &str) {
        let (palette, painter) = (Palette::of(ui), ui.painter());
        let mut job = LayoutJob::simple(title.to_owned(), theme::bold(13.0), palette.strong, rect.width());
        job.wrap.max_rows = 2;
        painter.galley(rect.min, painter.layout_job(job), palette.strong);
        let color = if self.mark == Mark::Done { palette.success } else { palette.weak };
        let mark = painter.text(rect.right_bottom(), Align2::RIGHT_BOTTOM, progress, theme::small(), color);
        let color = if kind == super::catalog::EXERCISE { palette.accent } else { palette.weak };
        let kind = widgets::one_line(ui, kind, theme::small(), color, mark.left() - rect.left());
        painter.galley(rect.left_bottom() - vec2(0.0, kind.size().y), kind, color);
    }
}
