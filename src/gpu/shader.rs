//! Compiling one stage, and hearing all that the compiler has to say of it.

use glow::HasContext;

use super::Gl;
use crate::{
    glsl::{self, Build, Prepared},
    preset::{Choice, Stage},
};

pub struct Shader<'a> {
    gl: &'a Gl,
    pub id: glow::Shader,
}

impl<'a> Shader<'a> {
    /// Compiles these texts in place of the stages' own. Every stage's log goes to `build`, also after one has failed.
    pub fn compile_all<'t>(
        gl: &'a Gl,
        stages: &[Prepared],
        texts: impl Iterator<Item = &'t str>,
        build: &mut Build,
    ) -> Option<Vec<Self>> {
        let shaders: Vec<_> =
            stages.iter().zip(texts).map(|(stage, text)| Self::compile(gl, stage, text, build)).collect();
        shaders.into_iter().collect()
    }

    pub fn compile(gl: &'a Gl, stage: &Prepared, text: &str, build: &mut Build) -> Option<Self> {
        let shader = Self::new(gl, stage.stage)?;
        let needs_headroom = stage.stage == Stage::Geometry && gl.is_llvmpipe();
        let roomy = needs_headroom.then(|| glsl::with_headroom(text)).flatten();
        let text = roomy.as_deref().unwrap_or(text);
        let compiled = shader.takes(text);
        build.hear(stage, &shader.log(), compiled);
        // llvmpipe reads outside a texture, and crashes, at a coordinate that was never given a value.
        let may_crash = compiled && gl.is_llvmpipe() && text.contains("sampler");
        if may_crash
            .then(|| glsl::zeroed(text))
            .is_some_and(|zeroed| zeroed != text && !shader.takes(&zeroed))
        {
            shader.takes(text);
        }
        compiled.then_some(shader)
    }

    fn new(gl: &'a Gl, stage: Stage) -> Option<Self> {
        // SAFETY: see the module.
        Some(Self { gl, id: unsafe { gl.create_shader(stage.gl()) }.ok()? })
    }

    fn takes(&self, text: &str) -> bool {
        // SAFETY: see the module.
        unsafe {
            self.gl.shader_source(self.id, text);
            self.gl.compile_shader(self.id);
            self.gl.get_shader_compile_status(self.id)
        }
    }

    fn log(&self) -> String {
        // SAFETY: see the module.
        unsafe { self.gl.get_shader_info_log(self.id) }
    }
}

impl Drop for Shader<'_> {
    fn drop(&mut self) {
        // SAFETY: see the module.
        unsafe { self.gl.delete_shader(self.id) }
    }
}

/// Mesa says nothing of a shader that it finds in its cache. So a stage that brought no message is compiled again
/// with a mistake at its end: that is never cached, and stops the compiler before its slow part.
pub fn recover_warnings(gl: &Gl, stage: &Prepared, build: &mut Build) {
    const MISTAKE: &str = "vertexlab_undeclared";
    let was_silent = build.messages.iter().all(|message| message.stage != Some(stage.stage));
    let Some(shader) = was_silent.then(|| Shader::new(gl, stage.stage)).flatten() else { return };
    shader.takes(&format!("{}\nvoid vertexlab_end() {{ {MISTAKE}; }}\n", stage.text));
    let log = shader.log();
    let warnings = log.lines().filter(|line| line.contains("warning: ") && !line.contains(MISTAKE));
    build.hear(stage, &warnings.collect::<Vec<_>>().join("\n"), true);
    build.messages.sort_by_key(|message| message.stage.map_or(usize::MAX, |stage| stage as usize));
}
