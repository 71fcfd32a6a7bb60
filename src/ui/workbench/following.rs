//! Showing what a teacher shows.

use super::Workbench;
use crate::{
    class::protocol::Screen,
    document::Document,
    lines,
    preset::{FieldPath, Preset, StoredView},
    trace::Focus,
    ui::study::Page,
};

impl Workbench {
    /// Another version of the open document, which is no edit of the user's. The line that has changed comes into sight.
    pub(in crate::ui) fn take_over(&mut self, mut document: Document, step: usize) {
        let (before, page) = (self.draft.clone(), self.view.study.page);
        document.leave_big_files();
        self.turn(|own| {
            *own = document;
            Page::Step(step)
        });
        if let Some((at, line)) = self.changed_line(&before).filter(|_| page == self.view.study.page) {
            self.view.show(at, Some(line));
        }
    }

    fn changed_line(&self, before: &Preset) -> Option<(FieldPath, u32)> {
        let tabs = &self.view.tabs;
        let text = |preset: &Preset| match &tabs.included {
            Some(file) => preset.included(file).ok().cloned(),
            None => preset.glsl(preset.draws.get(tabs.draw)?.source(tabs.stage)?).ok().cloned(),
        };
        let (old, new) = text(before).zip(text(&self.draft)).filter(|(old, new)| old != new)?;
        let same = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
        let at = FieldPath::stage(tabs.draw, tabs.stage).including(tabs.included.as_deref());
        Some((at, lines::number_after(&new.as_bytes()[..same])))
    }

    pub(in crate::ui) fn look_at_step(&mut self, step: usize, view: StoredView) {
        self.turn(|_| Page::Step(step));
        self.restore_view(view);
    }

    /// Takes over only what the teacher has changed since `before`, so that a student can look at the rest as they like.
    /// `now` is by the teacher's clock.
    pub(in crate::ui) fn look_as(&mut self, screen: &Screen, before: &Screen, now: f64) {
        let (new, old, view) = (&screen.view, &before.view, &mut self.view);
        if let Some(layout) = new.layout.filter(|_| new.layout != old.layout) {
            view.switch_layout(layout);
        }
        if (new.space, new.orbit, &new.arrows) != (old.space, old.orbit, &old.arrows) {
            view.spaces.restore(new);
        }
        let tabs = |screen: &Screen| (screen.view.draw, screen.buffer, screen.stage, screen.included.clone());
        if let (Some(draw), buffer, stage, included) = tabs(screen)
            && tabs(screen) != tabs(before)
        {
            (view.tabs.draw, view.tabs.buffer, view.tabs.stage, view.tabs.included) =
                (draw as usize, buffer, stage, included);
            view.keep_within(&self.draft);
        }
        match new.pixel {
            _ if new.pixel == old.pixel => {}
            Some(point) => view.viewport.pick_point(point.map(|at| at.0)),
            None => view.unpick(),
        }
        let focus = |screen: &Screen| Focus {
            vertices: Vec::from_iter(screen.view.vertex),
            attribute: screen.attribute,
            byte: screen.byte,
            ..Focus::default()
        };
        if focus(screen) != focus(before) {
            self.wanted_focus = Some(focus(screen));
        }
        if new.call != old.call {
            self.wanted_call = new.call.or(Some(0));
        }
        if screen.clock != before.clock {
            view.clock.playing = screen.clock.is_none_or(|clock| clock.since.is_some());
            view.clock.seconds = screen.clock.map_or(view.clock.seconds, |clock| clock.seconds_at(now));
        }
        self.ctx.request_repaint();
    }
}
