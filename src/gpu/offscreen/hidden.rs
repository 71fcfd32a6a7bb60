//! A window that is never shown, for systems that give a context only with one.

use std::{error::Error, sync::mpsc::Sender};

use glutin::{
    config::{Config, ConfigTemplateBuilder},
    display::GetGlDisplay,
    prelude::*,
};
use glutin_winit::{DisplayBuilder, GlWindow};
use winit::{
    application::ApplicationHandler,
    event::WindowEvent,
    event_loop::{ActiveEventLoop, EventLoop},
    raw_window_handle::HasWindowHandle,
    window::{Window, WindowId},
};

use super::{Gl, GlError, load, missing, newest_context};

/// A window with all that it takes to draw, for another thread to make current.
pub struct Hidden {
    window: Window,
    context: glutin::context::NotCurrentContext,
    surface: Surface,
}

struct Surface(glutin::surface::Surface<glutin::surface::WindowSurface>);

// SAFETY: it has never been current, and only the thread that it is sent to uses it.
unsafe impl Send for Surface {}

impl Hidden {
    fn new(events: &ActiveEventLoop) -> Result<Self, Box<dyn Error>> {
        let attributes = Window::default_attributes().with_visible(false).with_active(false);
        let first = |mut configs: Box<dyn Iterator<Item = Config> + '_>| {
            configs.next().expect("glutin fails where it finds no configuration")
        };
        let builder = DisplayBuilder::new().with_window_attributes(Some(attributes));
        let (window, config) = builder.build(
            events,
            ConfigTemplateBuilder::new().with_api(glutin::config::Api::OPENGL),
            first,
        )?;
        let (window, display) = (window.ok_or("no window could be made")?, config.display());
        // SAFETY: the window is kept for as long as the context and the surface are.
        unsafe {
            let context = newest_context(&display, &config, Some(window.window_handle()?.as_raw()))?;
            let attributes = window.build_surface_attributes(Default::default())?;
            Ok(Self {
                surface: Surface(display.create_window_surface(&config, &attributes)?),
                context,
                window,
            })
        }
    }

    pub fn into_gl(self) -> Result<Gl, GlError> {
        let context = self.context.make_current(&self.surface.0).map_err(missing)?;
        // SAFETY: the context has just been made current, and is kept with its surface and its window.
        unsafe { load(&context.display(), (context, self.surface, self.window)) }
    }
}

struct Maker(Option<Sender<Result<Hidden, GlError>>>);

impl ApplicationHandler for Maker {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let as_gl_error = |error: Box<dyn Error>| error.downcast().map_or_else(missing, |error| *error);
        if let Some(give) = self.0.take() {
            give.send(Hidden::new(events).map_err(as_gl_error)).ok();
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, _: WindowEvent) {}
}

/// Gives a window, if there is a display, and then answers its messages: on Windows, other programs wait for that.
pub fn run(give: Sender<Result<Hidden, GlError>>) {
    // winit panics where it cannot load the keyboard library.
    let run = || EventLoop::new().and_then(|events| events.run_app(&mut Maker(Some(give))));
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)).ok();
}
