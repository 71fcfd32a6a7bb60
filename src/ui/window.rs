//! Opening a window with an OpenGL context, or saying why that cannot be done.

use std::{
    cell::Cell,
    io::{self, IsTerminal},
    panic::AssertUnwindSafe,
    path::PathBuf,
    process::Command,
    rc::Rc,
};

use eframe::{CreationContext, NativeOptions};
use egui::{Vec2, ViewportBuilder, ViewportCommand, vec2};
use rfd::{MessageDialog, MessageLevel};

use super::{App, Picker};
use crate::{
    class::Link,
    driver::{self, Driver},
    gpu::{Gl, GlError},
    run::Launch,
};

const APP_ID: &str = "vertexlab";
const FIRST_SIZE: Vec2 = vec2(1440.0, 900.0);
/// The most that a window's frame, its title bar and a task bar take of the screen.
const SURROUNDINGS: Vec2 = vec2(16.0, 88.0);

#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    #[error(
        "there is no display to open a window on. Start Vertexlab from a desktop, or over `ssh -X`; DISPLAY or \
         WAYLAND_DISPLAY must name a running one. `vertexlab render FILE -o OUT.png` needs no display."
    )]
    NoDisplay,
    #[error(
        "a library that windows need is missing. On Debian and Ubuntu: sudo apt install libx11-xcb1 libxcursor1 \
         libxi6 libxkbcommon-x11-0"
    )]
    NoLibrary,
    #[error(transparent)]
    Gl(#[from] GlError),
}

/// What the window opens on.
pub enum Start {
    Files(Vec<PathBuf>),
    Program(Launch),
    Class(Link),
}

pub fn open_window(start: Start) -> Result<(), WindowError> {
    #[cfg(unix)]
    let needs_dialog = is_from_desktop();
    #[cfg(windows)]
    let needs_dialog = close_own_console();
    let result = run_window(start);
    if needs_dialog && let Err(error) = &result {
        show_in_dialog(error);
    }
    result
}

fn run_window(start: Start) -> Result<(), WindowError> {
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../../packaging/vertexlab.png"));
    let viewport = ViewportBuilder::default()
        .with_app_id(APP_ID)
        .with_title("Vertexlab")
        .with_inner_size(FIRST_SIZE)
        .with_min_inner_size([640.0, 400.0])
        .with_icon(icon.unwrap_or_default());
    // Dithering would only add noise to an interface of flat colours.
    let options = NativeOptions {
        viewport,
        dithering: false,
        event_loop_builder: Some(Box::new(set_up_events)),
        ..NativeOptions::default()
    };
    // The driver is loaded while the window opens.
    let (mut driver, started) = (Driver::default(), Cell::new(false));
    driver.start();
    let creator = Box::new(|creation: &CreationContext<'_>| {
        started.set(true);
        let context = creation.gl.clone().zip(creation.get_proc_address.clone());
        let (context, load) = context.ok_or_else(|| GlError::Missing("the window has none".to_owned()))?;
        driver::prefer_device(Gl::new(context, &*load, Rc::new(()))?.device());
        if creation.storage.is_none_or(|storage| storage.get_string("window").is_none()) {
            fit_to_screen(creation);
        }
        let home = eframe::storage_dir(APP_ID).unwrap_or_else(std::env::temp_dir);
        let mut app = App::new(&creation.egui_ctx, creation.storage, driver, &home, Picker::System);
        match start {
            Start::Files(files) if files.is_empty() => {}
            Start::Files(files) => app.open_together(files),
            Start::Program(launch) => app.run_program(launch),
            Start::Class(link) => app.join(link),
        }
        Ok(Box::new(app) as Box<dyn eframe::App>)
    });
    // winit panics where it cannot load the keyboard library.
    match std::panic::catch_unwind(AssertUnwindSafe(|| eframe::run_native(APP_ID, options, creator))) {
        Ok(Ok(())) => Ok(()),
        Ok(Err(eframe::Error::AppCreation(error))) => {
            error.downcast::<GlError>().map_or(Ok(()), |error| Err((*error).into()))
        }
        Ok(Err(eframe::Error::WinitEventLoop(error))) if error.to_string().contains("librar") => {
            Err(WindowError::NoLibrary)
        }
        Ok(Err(eframe::Error::WinitEventLoop(_))) => Err(WindowError::NoDisplay),
        Ok(Err(error)) => Err(GlError::Missing(error.to_string()).into()),
        Err(_) if !started.get() => Err(WindowError::NoLibrary),
        Err(panic) => std::panic::resume_unwind(panic),
    }
}

/// Where the window keeps what belongs to classes.
pub fn class_folder() -> Option<PathBuf> {
    eframe::storage_dir(APP_ID).map(|home| super::class::folder(&home))
}

/// eframe keeps only the inside of a window within the screen. Maximizing finds the true room, where that can be done.
fn fit_to_screen(creation: &CreationContext<'_>) {
    let Some(window) = creation.winit_window() else { return };
    let Some(screen) = window.current_monitor().or_else(|| window.available_monitors().next()) else {
        return;
    };
    let size = screen.size().to_logical::<f32>(screen.scale_factor());
    let fitting = FIRST_SIZE.min(vec2(size.width, size.height) - SURROUNDINGS);
    if fitting != FIRST_SIZE && fitting.min_elem() > 0.0 {
        creation.egui_ctx.send_viewport_cmd(ViewportCommand::InnerSize(fitting));
        creation.egui_ctx.send_viewport_cmd(ViewportCommand::Maximized(true));
    }
}

/// On macOS, Quit in winit's own menu would end the program without the question about unsaved work.
fn set_up_events(_events: &mut eframe::EventLoopBuilder<eframe::UserEvent>) {
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(_events, false);
}

fn show_in_dialog(error: &WindowError) {
    let (title, text) = ("Vertexlab cannot start", format!("Vertexlab cannot start, because {error}"));
    // On Linux rfd needs zenity, and KDE comes with its own program instead.
    if cfg!(target_os = "linux") && which::which("zenity").is_err() {
        Command::new("kdialog").args(["--title", title, "--error", &text]).status().ok();
    } else {
        MessageDialog::new().set_level(MessageLevel::Error).set_title(title).set_description(text).show();
    }
}

/// Whether no terminal or pipe gets what is printed, as after a double-click.
#[cfg(unix)]
fn is_from_desktop() -> bool {
    use rustix::fs::{FileType, fstat};

    let is_piped = fstat(io::stderr()).is_ok_and(|stat| FileType::from_raw_mode(stat.st_mode).is_fifo());
    !(is_piped || io::stdin().is_terminal() || io::stdout().is_terminal() || io::stderr().is_terminal())
}

/// Commands must print and be waited for, so this is a console program, and a double-click gives it a console.
/// Says whether there was such a one.
#[cfg(windows)]
#[allow(unsafe_code)]
fn close_own_console() -> bool {
    use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};

    let (mut processes, prints_to_it) = ([0; 2], io::stderr().is_terminal());
    // SAFETY: the list has room for as many as it is said to have.
    unsafe { GetConsoleProcessList(processes.as_mut_ptr(), 2) == 1 && FreeConsole() != 0 && prints_to_it }
}
