//! One program: its dialect, the stage that it lacks, something to draw, and a draw for each pass.

use super::{
    body::Body,
    companion,
    parts::Shader,
    passes::{self, Pass},
    samplers::Images,
    three, uniforms,
    wrapper::{self, Wrapper},
};
use crate::{
    glsl::{Dialect, Storage, include},
    import::{Import, ImportError},
    preset::{Draw, Field, FieldPath, Stage, free_name},
    scene::conventions::Playground,
};

pub struct Program {
    /// At most one for each stage, in pipeline order.
    pub shaders: Vec<Shader>,
    pub playground: Option<Playground>,
    /// What the shaders with no `#version` line are compiled as.
    dialect: Dialect,
}

impl Program {
    pub fn new(
        mut shaders: Vec<Shader>,
        playground: Option<Playground>,
        import: &mut Import,
    ) -> Result<Self, ImportError> {
        if shaders.iter().any(|shader| shader.code.has_main) && shaders.len() > 1 {
            // Files of functions are found through the `#include` lines that name them.
            let is_library =
                |shader: &Shader| !shader.code.mentions("main") && !shader.code.mentions("gl_Position");
            let libraries: Vec<Shader> = shaders.extract_if(.., |shader| is_library(shader)).collect();
            for Shader { input, .. } in libraries {
                if !shaders.iter().any(|shader| shader.code.text.contains(&input.file_name())) {
                    import.left_out(&input, None, "this file, which has no `main` and is not included");
                }
            }
        }
        if let Some([first, second]) = shaders.array_windows().find(|[a, b]| a.stage == b.stage) {
            let (stage, other) = (first.stage.field(), &first.input.label);
            let cause = format!("a program has one {stage} shader, and there is one in {other} already");
            return Err(second.input.error(second.first_line, cause));
        }
        if playground == Some(Playground::ThreeJs) {
            shaders.iter_mut().for_each(|shader| three::add_chunks(shader, import));
        }
        let dialect = wrapper::dialect(&shaders, playground);
        Ok(Self { shaders, playground, dialect })
    }

    pub fn stage(&self, stage: Stage) -> Option<&Shader> {
        self.shaders.iter().find(|shader| shader.stage == stage)
    }

    /// The names of the vertex shader's inputs, with those that three.js declares for it.
    pub fn inputs(&self) -> Vec<&str> {
        let Some(Shader { code, .. }) = self.stage(Stage::Vertex) else { return Vec::new() };
        let is_given = |name: &&str| self.playground == Some(Playground::ThreeJs) && code.mentions(name);
        let given = ["position", "normal", "uv"].into_iter().filter(is_given);
        code.globals(Storage::In).map(|input| input.name.as_str()).chain(given).collect()
    }

    /// `bodies` are what to draw, where that is given.
    pub fn add(mut self, mut bodies: Vec<Body>, images: &mut Images, import: &mut Import) {
        if let Some(playground) = self.playground {
            import.describe(&format!("Read as a shader for {}.", playground.name()));
        }
        if bodies.is_empty() {
            bodies.push(Body::suiting(&self, import));
        }
        let passes = passes::of(&self, &bodies[0], import);
        if let Some(fragment) = self.shaders.last_mut().filter(|_| passes.len() + bodies.len() > 2) {
            fragment.share("main.frag", import);
        }
        for pass in &passes {
            match pass.is_main {
                true => bodies.iter().for_each(|body| self.add_draw(pass, body, images, import)),
                false => {
                    let fragment = self.stage(Stage::Fragment).cloned();
                    let alone = Self {
                        shaders: fragment.into_iter().collect(),
                        playground: self.playground,
                        dialect: self.dialect,
                    };
                    alone.add_draw(pass, &Body::CANVAS, images, import);
                }
            }
        }
    }

    fn add_draw(&self, pass: &Pass, body: &Body, images: &mut Images, import: &mut Import) {
        let mut draw = Draw { name: pass.name.clone(), target: pass.target.clone(), ..Draw::default() };
        draw.uniforms.clone_from(&pass.uniforms);
        let mut shaders: Vec<Shader> =
            self.shaders.iter().map(|shader| self.wrapped(shader, pass, &mut draw, import)).collect();
        let dialect = shaders[0].code.version.unwrap_or(Dialect::WEBGL_1);
        if self.stage(Stage::Vertex).is_none() {
            let made = companion::vertex(&shaders[0], dialect, body.is_solid());
            import.added(&made.input, None, "a vertex shader");
            draw.vertex = made.source.clone();
            shaders.insert(0, made);
        }
        if let Some(last) = shaders.last().filter(|last| last.stage != Stage::Fragment) {
            import.added(&last.input, None, "a fragment shader that shows what it hands on");
            // A fragment shader that is pasted in its place then finds three.js's words.
            let made = match self.playground {
                Some(Playground::ThreeJs) => {
                    self.wrapped(&companion::fragment(last, Dialect::WEBGL_1), pass, &mut draw, import)
                }
                _ => companion::fragment(last, dialect),
            };
            draw.fragment = made.source.clone();
            shaders.push(made);
        }
        body.feed(&mut draw, &shaders, import);
        for shader in &shaders {
            for uniform in shader.code.globals(Storage::Uniform) {
                uniforms::list(&mut draw, shader, uniform, self.playground, images, import);
            }
        }
        push(draw, &self.shaders, import);
    }

    /// Puts a shader in its place in the draw, and gives it as the compiler will see it there.
    fn wrapped(&self, shader: &Shader, pass: &Pass, draw: &mut Draw, import: &mut Import) -> Shader {
        let mut wrapper = match self.playground {
            Some(Playground::ThreeJs) => three::wrapper(shader, import),
            _ => Wrapper::for_dialect(shader, self.dialect, import),
        };
        if self.playground == Some(Playground::Sandbox) {
            wrapper.line(include::ZEROING);
        }
        if let Some(name) = shader.switch {
            wrapper.line(&format!("#define {name}"));
        }
        pass.defines.iter().filter(|(name, _)| shader.code.mentions(name)).for_each(|(name, value)| {
            wrapper.line(format!("#define {name} {value}").trim_end());
        });
        wrapper.put_around(shader, pass.name.as_deref().unwrap_or("wrapper"), draw, import)
    }
}

/// Adds a draw, and notes where the user's shaders in it came from.
pub fn push(mut draw: Draw, shaders: &[Shader], import: &mut Import) {
    let (index, draws) = (import.preset.draws.len(), &import.preset.draws);
    let is_taken = |name: &str| draws.iter().any(|other| other.name.as_deref() == Some(name));
    draw.name = draw.name.map(|name| free_name(&name, is_taken));
    import.preset.draws.push(draw);
    for shader in shaders {
        shader.note_origin(FieldPath::draw(index), import);
        if shader.stage == Stage::Vertex {
            shader.note_origin(FieldPath::draw(index).field(Field::ATTRIBUTES), import);
        }
        shader.note_origin(import.preset.source_path(index, shader.stage), import);
    }
}
