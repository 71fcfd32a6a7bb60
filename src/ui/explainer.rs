//! Keeps the findings up to date, away from the window's thread and never in the middle of a word.

use std::{sync::mpsc, thread, time::Duration};

use egui::Context;

use crate::{
    explain::{self, Finding, Lab},
    gpu::{self, Renderer},
    preset::Preset,
    scene::{Moment, Plan, Scene},
};

/// How long nothing must change before explaining starts: after typing, and after anything else.
const TYPING_PAUSE_SECONDS: f64 = 0.6;
const PAUSE_SECONDS: f64 = 0.1;

struct Request {
    number: u64,
    preset: Preset,
    moment: Moment,
}

struct Explanation {
    number: u64,
    findings: Vec<Finding>,
    is_blank: bool,
}

/// A renderer, and a scene that follows the window's.
struct Examiner(Renderer, Scene);

impl Examiner {
    fn examine(&mut self, Request { number, preset, moment }: &Request) -> Explanation {
        let Self(renderer, scene) = self;
        scene.update(preset);
        let findings = explain::explain(scene, *moment, renderer);
        let is_blank = !findings.is_empty() && Lab::draw(renderer, scene, moment, None).picture.is_plain();
        Explanation { number: *number, findings, is_blank }
    }
}

enum Worker {
    Thread {
        requests: mpsc::Sender<Request>,
        answers: mpsc::Receiver<Explanation>,
        thread: thread::JoinHandle<()>,
    },
    /// Where no second context can be had, the window's own has to do.
    Inline(Box<Examiner>),
}

impl Worker {
    fn spawn(ctx: &Context) -> Self {
        let (requests, inbox) = mpsc::channel::<Request>();
        let (outbox, answers) = mpsc::channel();
        let ctx = ctx.clone();
        let thread = thread::spawn(move || {
            if let Ok(renderer) = gpu::headless().and_then(Renderer::new) {
                let mut examiner = Examiner(renderer, Scene::default());
                while let Ok(first) = inbox.recv() {
                    outbox.send(examiner.examine(&inbox.try_iter().last().unwrap_or(first))).ok();
                    ctx.request_repaint();
                }
            }
            drop(outbox);
            ctx.request_repaint();
        });
        Self::Thread { requests, answers, thread }
    }
}

#[derive(Default)]
pub struct Explainer {
    /// They may be about the preset as it was a moment ago; `is_current` says.
    pub findings: Vec<Finding>,
    pub is_blank: bool,
    /// A teacher may want students to find the cause themselves. Then only OpenGL's own complaints are listed.
    pub switched_off: bool,
    worker: Option<Worker>,
    /// Changes are numbered: the latest, the last that was sent off, and the last that was answered.
    latest: u64,
    sent: u64,
    pub answered: u64,
    /// When to send the latest; `None` until a frame has seen it.
    due: Option<f64>,
    moment: Option<Moment>,
}

impl Explainer {
    pub fn is_current(&self) -> bool {
        self.answered == self.latest
    }

    pub fn notice_change(&mut self) {
        (self.latest, self.due) = (self.latest + 1, None);
    }

    /// Nothing that was found so far is about the new document.
    pub fn forget(&mut self) {
        self.notice_change();
        (self.findings, self.is_blank, self.answered) = (Vec::new(), false, self.latest - 1);
    }

    /// A running clock is no change: the picture is explained as it was at the last edit.
    pub fn refresh(
        &mut self,
        ctx: &Context,
        renderer: &Renderer,
        preset: &Preset,
        plan: &Plan,
        moment: Moment,
        is_playing: bool,
    ) {
        if self.moment.replace(moment).is_some_and(|before| {
            before.size != moment.size || (before.seconds != moment.seconds && !is_playing)
        }) {
            self.notice_change();
        }
        self.receive(ctx, renderer);
        let now = ctx.input(|input| input.time);
        let due = *self.due.get_or_insert(
            now + if ctx.egui_wants_keyboard_input() { TYPING_PAUSE_SECONDS } else { PAUSE_SECONDS },
        );
        if self.sent == self.latest {
            return;
        }
        if now < due {
            return ctx.request_repaint_after(Duration::from_secs_f64(due - now));
        }
        self.sent = self.latest;
        let request = Request { number: self.latest, preset: preset.clone(), moment };
        if self.switched_off {
            return self.accept(
                ctx,
                Explanation { number: self.latest, findings: explain::unexplained(plan), is_blank: false },
            );
        }
        match self.worker.get_or_insert_with(|| Worker::spawn(ctx)) {
            Worker::Thread { requests, .. } => _ = requests.send(request),
            Worker::Inline(examiner) => {
                let explanation = examiner.examine(&request);
                self.accept(ctx, explanation);
            }
        }
    }

    fn receive(&mut self, ctx: &Context, renderer: &Renderer) {
        while let Some(Worker::Thread { answers, .. }) = &self.worker {
            match answers.try_recv() {
                Ok(explanation) => self.accept(ctx, explanation),
                Err(mpsc::TryRecvError::Empty) => break,
                Err(mpsc::TryRecvError::Disconnected) => {
                    // If it died on this preset, the window would too.
                    let panicked = self.stop_thread();
                    self.worker = renderer
                        .sibling()
                        .ok()
                        .filter(|_| !panicked)
                        .map(|own| Worker::Inline(Box::new(Examiner(own, Scene::default()))));
                    self.switched_off |= self.worker.is_none();
                    self.notice_change();
                }
            }
        }
    }

    fn accept(&mut self, ctx: &Context, explanation: Explanation) {
        if explanation.number > self.answered {
            (self.answered, self.findings, self.is_blank) =
                (explanation.number, explanation.findings, explanation.is_blank);
            ctx.request_repaint();
        }
    }

    /// Says whether it had panicked.
    fn stop_thread(&mut self) -> bool {
        let Some(Worker::Thread { requests, thread, .. }) = self.worker.take() else { return false };
        drop(requests);
        thread.join().is_err()
    }
}

/// A driver that is unloaded in the middle of a draw crashes.
impl Drop for Explainer {
    fn drop(&mut self) {
        self.stop_thread();
    }
}
