//! The steps around OpenGL on a desktop: starting GLFW, making the context current, loading the functions,
//! the main loop, and swapping the buffers.

use crate::import::{
    code::{Call, Language, Mistake, Span, Value, hints},
    program::gl::{FRAMES, Gl},
};

const LOADERS: &str = "gladload glewinit gl3winit loadwith fromloader";

#[derive(Default)]
pub struct WindowSetup {
    is_started: bool,
    /// Whether GLFW has made a window.
    has_window: bool,
    /// Whether pygame or SDL has made a window.
    has_other_window: bool,
    is_current: bool,
    is_loaded: bool,
    /// Whether a function that is not shown may have taken any of those steps.
    is_helped: bool,
    first_call: Option<Span>,
    /// The first step that came too early.
    early_step: Option<Mistake>,
    /// How often the main loop has asked whether to end.
    turns: usize,
    /// Whether something has been drawn since the window was cleared, and whether that was ever so at a swap.
    pub has_picture: bool,
    is_shown: bool,
    /// Whether a function that is not shown may swap, or draw.
    may_swap: bool,
    may_draw: bool,
    has_sized_points: bool,
}

impl WindowSetup {
    pub fn swap(&mut self) {
        self.is_shown |= self.has_picture;
    }

    fn require(&mut self, holds: bool, at: Span, cause: &'static str, detail: &'static str) {
        if !holds && !self.is_helped {
            self.early_step.get_or_insert_with(|| Mistake::new(at, cause, detail));
        }
    }

    fn require_context(&mut self, at: Span) {
        let detail = "This needs `glfwMakeContextCurrent` before it.";
        self.require(self.is_current || !self.has_window, at, "No context is current", detail);
    }
}

impl Gl<'_> {
    pub fn note_step(&mut self, call: &Call<'_>) {
        let is_glfw = call.text().starts_with("glfw");
        let steps = &mut self.checks.window;
        match call.plain.trim_start_matches("glfw") {
            "init" | "initnocallbacks" if is_glfw || call.language() == Language::Rust => {
                steps.is_started = true
            }
            "createwindow" if is_glfw => {
                let detail = "It makes no window before `glfwInit`.";
                steps.require(steps.is_started, call.at, "GLFW is not started", detail);
                if let Some(early) = steps.first_call.filter(|_| !steps.has_window) {
                    let detail = "Its calls work only once a window's context is current.";
                    steps.require(false, early, "OpenGL is called before there is a window", detail);
                }
                steps.has_window = true;
            }
            "setmode" if !steps.has_other_window => {
                steps.has_other_window = true;
                if !self.files.source.text.contains("OPENGL") && call.qualifier() == "display" {
                    let detail = "Give it `pygame.OPENGL | pygame.DOUBLEBUF`.";
                    self.mistake(call.at, "The window has no OpenGL", detail);
                }
            }
            "glcreatecontext" | "sdlglcreatecontext" => steps.has_other_window = true,
            "makecontextcurrent" | "makecurrent" => steps.is_current = true,
            "windowshouldclose" | "shouldclose" => {
                steps.turns += 1;
                self.check_loop(call);
            }
            name if hints(name, LOADERS) => {
                steps.require_context(call.at);
                steps.is_loaded = true;
            }
            name if !is_glfw => {
                let is_window = |value: &Value| value.word().is_some_and(|word| hints(word, "createwindow"));
                let takes_window = call.arguments.iter().any(is_window);
                steps.is_helped |= takes_window || hints(name, "init load context setup start");
                steps.may_swap |= takes_window || hints(name, "swap present flip frame update");
                steps.may_draw |= hints(name, "draw render");
            }
            _ => {}
        }
    }

    /// Checks that there is a context for a call of OpenGL's that has been carried over.
    pub fn check_context(&mut self, call: &Call<'_>) {
        let (steps, text) = (&mut self.checks.window, &self.files.source.text);
        if steps.first_call.is_some() {
            return;
        }
        steps.first_call = Some(call.at);
        steps.require_context(call.at);
        let has_loader = match call.language() {
            // With this, a loader is for other systems only.
            Language::C if text.contains("GL_GLEXT_PROTOTYPES") => false,
            Language::C => ["<glad/", "glew.h"].iter().any(|header| text.contains(header)),
            _ => call.text().starts_with("gl::"),
        };
        let is_ready = steps.is_loaded || !has_loader || !steps.has_window;
        let detail =
            "The program crashes here, unless `gladLoadGL`, `glewInit` or `gl::load_with` has been called.";
        steps.require(is_ready, call.at, "OpenGL's functions are not loaded", detail);
    }

    fn check_loop(&mut self, call: &Call<'_>) {
        let text = &self.files.source.text;
        let before = text[..call.at.start as usize].trim_end_matches([' ', '(']);
        let after = text[call.at.end as usize..].trim_start_matches([' ', ')']).trim_start();
        let is_empty = after.strip_prefix(';').is_some_and(|rest| rest.trim_start().starts_with('{'));
        if before.ends_with("while") && after.starts_with(['{', ':']) {
            let detail =
                "It goes on only while the window should close. Its condition lacks a `!` or a `not`.";
            self.mistake(call.at, "The main loop never runs", detail);
        } else if is_empty && before.trim_end_matches([' ', '(', '!']).ends_with("while") {
            self.mistake(call.at, "The main loop is empty", "The `;` after its condition ends it.");
        }
    }

    /// Checks the window's setup and main loop, once the program has been followed. `knows_order` is whether that was
    /// all in the order in which it runs.
    pub fn check_steps(&mut self, knows_order: bool) {
        let steps = &self.checks.window;
        let WindowSetup { turns, is_shown, may_swap, has_window, has_other_window, .. } = *steps;
        let has_loop = (has_window && turns > 1) || (has_other_window && self.draws.frames.len() >= FRAMES);
        // One that lacks both has been cut short for showing.
        let is_whole = steps.is_started || steps.is_current;
        if let Some(Mistake { at, cause, detail }) =
            steps.early_step.clone().filter(|_| knows_order && is_whole)
        {
            self.omission(at, cause, detail);
        }
        let last =
            self.draws.frames.first().and_then(|frame| frame.last()).filter(|draw| draw.wiped_by.is_none());
        let Some(at) = last.map(|draw| draw.at).filter(|_| has_loop && !is_shown) else {
            return;
        };
        if self.call_counts.swaps > 0 {
            let detail = "The next clear wipes the picture out before it is shown.";
            self.omission(at, "The buffers are swapped before the draw", detail);
        } else if !may_swap && !hints(&self.files.source.text, "doublebuffer") {
            let detail = "The picture is drawn out of sight, and shows only after `glfwSwapBuffers` or its like in the loop.";
            self.omission(at, "The buffers are never swapped", detail);
        }
    }

    /// Reports a program that has pointers, and in which no draw was met.
    pub fn check_undrawn(&mut self, at: Span) {
        if self.window.is_made && self.remarks.is_empty() && !self.checks.window.may_draw {
            self.omission(at, "Nothing is drawn", "The program has no `drawArrays` or `drawElements`.");
        }
    }

    /// Checks a draw of points whose vertex shader gives them a size.
    pub fn check_point_size(&mut self, at: Span) {
        let steps = &mut self.checks.window;
        let is_first = !std::mem::replace(&mut steps.has_sized_points, true);
        let is_off =
            is_first && steps.has_window && !steps.is_helped && !self.state.is_on(glow::PROGRAM_POINT_SIZE);
        if is_off && !hints(&self.files.source.text, "openglesapi gles2 gles3") {
            let detail = "On a desktop, points are one pixel until `glEnable(GL_PROGRAM_POINT_SIZE)`.";
            self.omission(at, "`gl_PointSize` is ignored", detail);
        }
    }
}
