//! A thread with a context of its own, for work that would hold the window up.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    thread,
};

use egui::Context;

use crate::{
    gpu::{self, Renderer},
    preset::Preset,
    scene::{Plan, Scene},
};

type Task = Box<dyn FnOnce(&mut Renderer, &mut Scene) + Send>;

static IS_ENDING: AtomicBool = AtomicBool::new(false);

/// From now on no worker is waited for, so the process must end without unloading the driver.
pub fn abandon_all() {
    IS_ENDING.store(true, Ordering::Relaxed);
}

/// Drop its errands first, or dropping it waits for them.
#[derive(Default)]
pub struct Worker {
    running: Option<(mpsc::Sender<Task>, thread::JoinHandle<()>)>,
    pub loss: Option<Loss>,
    stand_in: Option<Box<Renderer>>,
}

/// Why there is no thread.
#[derive(Clone, Copy, PartialEq)]
pub enum Loss {
    NoContext,
    Panicked,
}

/// Work that has been sent off. Dropping it calls the work off.
pub struct Errand<T> {
    answer: mpsc::Receiver<T>,
    called_off: Arc<AtomicBool>,
}

impl Worker {
    /// `None` once the thread is lost.
    pub fn send<T: Send + 'static>(
        &mut self,
        ctx: &Context,
        preset: &Preset,
        work: impl FnOnce(&mut Renderer, &Scene) -> T + Send + 'static,
    ) -> Option<Errand<T>> {
        if self.loss.is_some() {
            return None;
        }
        let (tasks, _) = self.running.get_or_insert_with(|| spawn(ctx.clone()));
        let ((outbox, answer), called_off) = (mpsc::channel(), Arc::<AtomicBool>::default());
        let (preset, interrupt) = (preset.clone(), Arc::clone(&called_off));
        let task = move |renderer: &mut Renderer, scene: &mut Scene| {
            if !interrupt.load(Ordering::Relaxed) {
                renderer.interrupt = Some(interrupt);
                scene.update(&preset);
                outbox.send(work(renderer, scene)).ok();
            }
        };
        tasks.send(Box::new(task)).ok();
        Some(Errand { answer, called_off })
    }

    /// For work by the window's own plan, whose programs may be older than the scene's shaders.
    pub fn send_with_plan<T: Send + 'static>(
        &mut self,
        ctx: &Context,
        scene: &Scene,
        plan: &Plan,
        work: impl FnOnce(&mut Renderer, &Scene, &Plan) -> T + Send + 'static,
    ) -> Option<Errand<T>> {
        let plan = plan.clone();
        self.send(ctx, scene.preset(), move |own, scene| {
            own.adopt(&plan);
            work(own, scene, &plan)
        })
    }

    /// Where no second context can be had, this does the work at once on the window's own.
    pub fn send_or_do<T: Send + 'static>(
        &mut self,
        ctx: &Context,
        window: &Renderer,
        preset: &Preset,
        work: impl FnOnce(&mut Renderer, &Scene) -> T + Send + 'static,
    ) -> Option<Errand<T>> {
        if self.loss != Some(Loss::NoContext) {
            return self.send(ctx, preset, work);
        }
        self.stand_in = self.stand_in.take().or_else(|| window.sibling().ok().map(Box::new));
        let (outbox, answer) = mpsc::channel();
        outbox.send(work(self.stand_in.as_mut()?, &Scene::new(preset))).ok();
        window.unbind();
        ctx.request_repaint();
        Some(Errand { answer, called_off: Arc::default() })
    }

    /// The answer, once there is one. The errand is taken then, and also if the thread is lost.
    pub fn receive<T>(&mut self, errand: &mut Option<Errand<T>>) -> Option<T> {
        let answer = errand.as_ref()?.answer.try_recv();
        errand.take_if(|_| !matches!(answer, Err(mpsc::TryRecvError::Empty)));
        if matches!(answer, Err(mpsc::TryRecvError::Disconnected)) {
            self.loss = self.loss.or(Some(if self.join() { Loss::Panicked } else { Loss::NoContext }));
        }
        answer.ok()
    }

    /// Says whether it had panicked.
    fn join(&mut self) -> bool {
        let Some((tasks, thread)) = self.running.take() else { return false };
        drop(tasks);
        thread.join().is_err()
    }
}

fn spawn(ctx: Context) -> (mpsc::Sender<Task>, thread::JoinHandle<()>) {
    let (tasks, inbox) = mpsc::channel::<Task>();
    let thread = thread::spawn(move || {
        if let Ok(mut renderer) = gpu::headless().and_then(Renderer::new) {
            let mut scene = Scene::default();
            for task in &inbox {
                gpu::with_deep_stack(|| task(&mut renderer, &mut scene));
                ctx.request_repaint();
            }
        }
        drop(inbox);
        ctx.request_repaint();
    });
    (tasks, thread)
}

impl<T> Drop for Errand<T> {
    fn drop(&mut self) {
        self.called_off.store(true, Ordering::Relaxed);
    }
}

/// A driver that is unloaded in the middle of a draw crashes.
impl Drop for Worker {
    fn drop(&mut self) {
        if !IS_ENDING.load(Ordering::Relaxed) {
            self.join();
        }
    }
}
