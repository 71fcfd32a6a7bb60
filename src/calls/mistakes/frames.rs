//! Mistakes in the course of a program: its start, its shaders' building, its clears and its swap.

use super::Mistake;
use crate::{
    calls::{
        Frame, Logged, Note,
        state::{Entry, Work},
    },
    preset::Compare,
};

pub fn mistakes(frame: &Frame) -> Vec<Mistake> {
    let mut all = unbuilt_shaders(frame);
    all.extend(frame.faults.too_early.iter().map(|logged| {
        let cause = format!("`{}` is called while there is no context", logged.call.name());
        Mistake::new(
            logged.at,
            cause,
            "It does nothing until the window is made, and its context is current.",
        )
    }));
    all.extend(frame.faults.exceptions.iter().map(|(text, at)| {
        let detail = format!("It says {}.", quoted(text));
        Mistake::new(*at, "The script stops with an exception", detail).symptom()
    }));
    all.extend(frame.calls.iter().find_map(undefined_argument));
    let last_shown = frame.entries.iter().rfind(|entry| entry.output.framebuffer == 0);
    all.extend(last_shown.filter(|_| frame.never_swaps).map(|entry| {
        let detail = "What is drawn shows only after that. End each frame with your toolkit's call, such as `glfwSwapBuffers`.";
        Mistake::new(entry.at, "The program never swaps its buffers", detail)
    }));
    all.extend(masked_clear(frame).or_else(|| uncleared_depth(frame)));
    all
}

/// A page's recorder sends NaN for a draw's `undefined`.
fn undefined_argument(Logged { at, call, .. }: &Logged) -> Option<Mistake> {
    let parameter =
        ["mode", "count", "instancecount"].into_iter().find(|it| call.number(it).is_some_and(f64::is_nan))?;
    let detail =
        "WebGL takes that as 0, and as a mode 0 is `POINTS`. Look for a misspelt name or a missing argument.";
    Some(Mistake::new(*at, format!("The draw's `{parameter}` is `undefined` or not a number"), detail))
}

fn unbuilt_shaders(frame: &Frame) -> Vec<Mistake> {
    let shaders = frame.suspect_builds.iter().flat_map(|build| &build.shaders);
    let mistakes = shaders.filter_map(|shader| {
        let (fault, detail) = match shader.text.trim() {
            "" => ("is given no text", "If that comes from a file, the file was not found. A path starts from the folder that the program is run in."),
            _ if !shader.is_compiled => ("is never compiled", "Call `glCompileShader` before the program is linked."),
            _ => return None,
        };
        Some(Mistake::new(shader.at, format!("The {} shader {fault}", shader.stage.field()), detail))
    });
    let mut all: Vec<Mistake> = mistakes.collect();
    let failed = frame.suspect_builds.iter().find_map(|build| Some((build.at?, &build.linked.log)));
    all.extend(failed.filter(|_| all.is_empty()).map(|(at, log)| {
        Mistake::new(at, "The shaders do not compile or link", format!("The driver says {}.", quoted(log)))
            .symptom()
    }));
    all
}

/// The first line of a message, as code.
fn quoted(message: &str) -> String {
    let line = message.trim().lines().next().unwrap_or_default();
    format!("`{}`", line.replace(['`', '\0'], "'").chars().take(300).collect::<String>())
}

fn clears(frame: &Frame, framebuffer: u32) -> impl Iterator<Item = (&Entry, bool, bool)> {
    frame.entries.iter().filter(move |entry| entry.output.framebuffer == framebuffer).filter_map(|entry| {
        match &entry.work {
            Work::Clear(clear, _) => Some((entry, clear.color.is_some(), clear.depth.is_some())),
            Work::Copy(_, blit, _) => Some((entry, blit.color, blit.depth)),
            Work::Shade(_) => None,
        }
    })
}

/// The first draw that tests and writes depth which this frame has not cleared.
fn on_old_depth(frame: &Frame) -> Option<&Entry> {
    frame.entries.iter().find(|entry| {
        let (state, framebuffer) = (entry.bound.state(), entry.output.framebuffer);
        let is_cleared_for_it = frame.context.api.is_web() && framebuffer == 0;
        entry.shading().is_some_and(|shading| !shading.is_dispatch)
            && matches!(state.depth, Some(Compare::Less))
            && state.depth_write
            && frame.has_depth(entry)
            && !is_cleared_for_it
            && !clears(frame, framebuffer).any(|(.., depth)| depth)
    })
}

fn masked_clear(frame: &Frame) -> Option<Mistake> {
    let masked = frame.calls.iter().filter(|logged| logged.note == Some(Note::Masked));
    masked.into_iter().find_map(|logged| {
        let (state, framebuffer) = (logged.bound.state(), logged.bound.framebuffer);
        let is_asked =
            logged.call.unsigned("mask") & glow::COLOR_BUFFER_BIT != 0 && !frame.context.api.is_web();
        let (what, call) = match () {
            () if !state.depth_write && on_old_depth(frame).is_some() => ("Depth", "glDepthMask"),
            () if is_asked && !clears(frame, framebuffer).any(|(_, color, _)| color) => {
                ("Colour", "glColorMask")
            }
            () => return None,
        };
        let detail = format!(
            "A mask holds for a clear too, and `{call}` is still off from earlier. Turn it on before this."
        );
        Some(Mistake::new(logged.at, format!("{what} is not cleared, because it is masked"), detail))
    })
}

fn uncleared_depth(frame: &Frame) -> Option<Mistake> {
    let draw = on_old_depth(frame).filter(|entry| entry.output.framebuffer == 0)?;
    let at = clears(frame, 0).next().map_or(draw.at, |(clear, ..)| clear.at);
    let detail =
        "So each frame is tested against what was there before. Add `GL_DEPTH_BUFFER_BIT` to `glClear`.";
    Some(Mistake::new(at, "The depth test is on, but depth is never cleared", detail))
}
