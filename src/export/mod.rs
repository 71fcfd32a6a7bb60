//! A preset as a program of its own.
//!
//! `generate` works out the calls once, as `code` that belongs to no language. `print` writes that in one,
//! and `project` puts it into files with a window, a loop and the `helpers` that it calls.

pub(crate) mod code;
mod folder;
pub(crate) mod generate;
mod print;
mod project;
mod table;

use std::{io, path::PathBuf};

pub use folder::{existing, write};
pub use print::Line;
pub(crate) use print::{Printer, text::sanitized};

use crate::{
    explain::Backend,
    glsl::{Severity, Sources},
    preset::{Draw, Preset, Source, TransformFeedback},
    scene::{Obstacle, Plan, Scene},
};
use code::Code;

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Language {
    /// One index.html
    #[default]
    #[value(name = "webgl")]
    WebGl,
    /// A project with GLFW
    C,
    /// A Cargo project with glow
    Rust,
    /// A script with PyOpenGL
    Python,
}

impl Language {
    pub const ALL: [Self; 4] = [Self::WebGl, Self::C, Self::Rust, Self::Python];

    pub fn label(self) -> &'static str {
        match self {
            Self::WebGl => "WebGL 2",
            Self::C => "C",
            Self::Rust => "Rust",
            Self::Python => "Python",
        }
    }

    pub fn product(self) -> &'static str {
        match self {
            Self::WebGl => "WebGL 2 page",
            Self::C => "C project",
            Self::Rust => "Rust project",
            Self::Python => "Python script",
        }
    }

    /// What to do in the folder that was written.
    pub fn how_to_run(self) -> &'static str {
        match self {
            Self::WebGl => "open index.html in a browser",
            Self::C => "make run",
            Self::Rust => "cargo run",
            Self::Python => "pip install glfw numpy PyOpenGL, then python main.py",
        }
    }
}

/// The calls that a preset amounts to, without the shaders' text, the window and the helpers.
pub struct Listing {
    pub lines: Vec<Line>,
    /// What the language cannot do. The draws concerned are commented out.
    pub refusals: Vec<String>,
}

/// Data that is too large to read is only named, so this stays quick.
pub fn listing(scene: &Scene, plan: &Plan, language: Language) -> Listing {
    let code = generate::code(scene, plan, language);
    let mut printer = print::Printer::new(language, &code);
    let mut lines = printer.steps(&code.setup);
    lines.extend(printer.heading("In every frame"));
    lines.extend(printer.steps(&code.frame));
    Listing { lines, refusals: code.refusals }
}

pub struct File {
    /// The path from the project's folder, with `/`.
    pub name: String,
    pub bytes: Vec<u8>,
}

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    /// The preset itself cannot be drawn.
    #[error(transparent)]
    NoPicture(Obstacle),
    /// What the language cannot do, a line for each draw.
    #[error("{}", .0.join("\n"))]
    Refused(Vec<String>),
    /// The driver does not take a draw's shaders in the language's dialect.
    #[error("{} cannot take the shaders of {draw}: {message}", language.label())]
    Shaders { language: Language, draw: String, message: String },
    #[error("cannot write {}: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
}

/// A project that draws the preset at that size, or why the language cannot.
pub fn export(
    scene: &Scene,
    plan: &Plan,
    language: Language,
    size: [u32; 2],
) -> Result<Vec<File>, ExportError> {
    Ok(project::files(&whole_code(scene, plan, language)?, scene.preset(), language, size))
}

/// WebGL for another page to run: the body of an async function that takes a `canvas`, and gives a function that
/// draws a frame at so many milliseconds. It finds the files as an exported page does.
pub fn script(scene: &Scene, plan: &Plan) -> Result<(String, Vec<File>), ExportError> {
    Ok(project::script(&whole_code(scene, plan, Language::WebGl)?, scene.preset()))
}

fn whole_code<'a>(scene: &'a Scene, plan: &'a Plan, language: Language) -> Result<Code<'a>, ExportError> {
    plan.obstacle().map_or(Ok(()), |why| Err(ExportError::NoPicture(why)))?;
    let code = generate::code(scene, plan, language);
    if code.refusals.is_empty() { Ok(code) } else { Err(ExportError::Refused(code.refusals)) }
}

/// Fails where [`export`] would, and also if the driver cannot compile the shaders as they would be exported.
pub fn check(
    compiler: &mut dyn Backend,
    scene: &Scene,
    plan: &Plan,
    language: Language,
) -> Result<(), ExportError> {
    for (draw, Sources { stages, recorded, is_separate }) in whole_code(scene, plan, language)?.programs {
        // The linker needs to know only how many buffers there are.
        let buffers = vec![String::new(); if is_separate { recorded.len() } else { 1 }];
        let transform_feedback =
            (!recorded.is_empty()).then_some(TransformFeedback { outputs: recorded, buffers });
        let mut trial = Draw { transform_feedback, ..Draw::default() };
        stages.into_iter().for_each(|(stage, text)| trial.set_source(stage, Source::Text(text)));
        let plan = compiler.plan(&Scene::new(&Preset { draws: vec![trial], ..Preset::default() }));
        let error = plan.shader_problems().find(|problem| problem.severity == Severity::Error);
        if let Some(problem) =
            error.or_else(|| plan.problems.iter().find(|problem| problem.stops_picture()).cloned())
        {
            let draw = scene.preset().draw_label(draw);
            return Err(ExportError::Shaders { language, draw, message: problem.message });
        }
    }
    Ok(())
}
