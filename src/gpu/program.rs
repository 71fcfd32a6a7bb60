//! Linking, and setting a linked program's uniforms.

use std::{cell::RefCell, rc::Rc};

use glow::HasContext;

use super::{
    Gl,
    blocks::Blocks,
    reflect, runaway,
    shader::{self, Shader},
};
use crate::{
    glsl::{self, Build, Interface, Message, Prepared, Scalar, Severity, Sources, Type, guard},
    preset::Stage,
};

pub struct Linked {
    gl: Rc<Gl>,
    pub id: glow::Program,
    /// For each of the interface's uniforms: its location, if it is in no block, and the value that it was last sent.
    uniforms: RefCell<Vec<(Option<glow::UniformLocation>, Vec<f64>)>>,
    blocks: RefCell<Blocks>,
    /// The stages whose loops may run long.
    pub guarded: Vec<Stage>,
    /// Whether its fragment shader marks the pixels where a loop was stopped.
    pub marks: bool,
}

/// A failed build is a result like any other: it has messages, and no program.
pub fn build(gl: &Rc<Gl>, sources: &Sources) -> (Build, Option<Linked>) {
    let mut build = Build { sources: sources.clone(), ..Build::default() };
    let stages = match sources.check_size().and_then(|()| glsl::prepare(sources, &gl.support)) {
        Ok(stages) => stages,
        Err(message) => return (Build { messages: vec![message], ..build }, None),
    };
    let linked = Linked::link(gl, &stages, &mut build, |program| {
        let last = stages.iter().rfind(|prepared| prepared.stage != Stage::Fragment);
        let names: Vec<String> =
            last.iter().flat_map(|last| sources.recorded.iter().map(|name| last.driver_name(name))).collect();
        let mode = if sources.is_separate { glow::SEPARATE_ATTRIBS } else { glow::INTERLEAVED_ATTRIBS };
        if !names.is_empty() {
            // SAFETY: see the module.
            unsafe {
                gl.transform_feedback_varyings(
                    program,
                    &Vec::from_iter(names.iter().map(String::as_str)),
                    mode,
                )
            };
        }
    });
    if gl.version().vendor_info.contains("Mesa") {
        stages.iter().for_each(|stage| shader::recover_warnings(gl, stage, &mut build));
    }
    if let Some(linked) = &linked {
        build.interface = Some(linked.reflect(sources));
    }
    (build, linked)
}

impl Linked {
    /// Loops are guarded. Logs go to `build`. `before_linking` may set up anything that a link takes into account.
    pub fn link(
        gl: &Rc<Gl>,
        stages: &[Prepared],
        build: &mut Build,
        before_linking: impl Fn(glow::Program),
    ) -> Option<Self> {
        // As written first, so that what the compiler says is never about a guard. Linking, which takes far
        // longer, is done only once.
        let as_written = Shader::compile_all(gl, stages, stages.iter().map(|stage| &*stage.text), build)?;
        let limit = runaway::limit(gl);
        let (mut guarded, mut marks, mut shaders) = (Vec::new(), false, Vec::new());
        for (stage, plain) in stages.iter().zip(as_written) {
            let Some(guard) = guard::guarded(&stage.text, stage.stage, limit) else {
                shaders.push(plain);
                continue;
            };
            // A shader that the driver takes must draw, even if its macros defeat the guard.
            let compiled = Shader::compile(gl, stage, &guard.text, &mut Build::default());
            if compiled.is_none() {
                build.messages.push(unguarded(stage.stage));
            }
            marks |= guard.marks && compiled.is_some();
            guarded.push(stage.stage);
            shaders.push(compiled.unwrap_or(plain));
        }
        let mut linked = Self::link_shaders(gl, stages, shaders, build, &before_linking)?;
        (linked.guarded, linked.marks) = (guarded, marks);
        Some(linked)
    }

    /// Links these texts in place of the stages' own.
    pub(super) fn link_texts(
        gl: &Rc<Gl>,
        stages: &[Prepared],
        texts: &[String],
        build: &mut Build,
    ) -> Option<Self> {
        let shaders = Shader::compile_all(gl, stages, texts.iter().map(String::as_str), build)?;
        Self::link_shaders(gl, stages, shaders, build, &|_| {})
    }

    fn link_shaders(
        gl: &Rc<Gl>,
        stages: &[Prepared],
        shaders: Vec<Shader<'_>>,
        build: &mut Build,
        before_linking: &impl Fn(glow::Program),
    ) -> Option<Self> {
        // SAFETY: see the module.
        unsafe {
            let linked = Self {
                gl: Rc::clone(gl),
                id: gl.create_program().ok()?,
                uniforms: RefCell::default(),
                blocks: Blocks::none(gl).into(),
                guarded: Vec::new(),
                marks: false,
            };
            shaders.iter().for_each(|shader| gl.attach_shader(linked.id, shader.id));
            // Left alone, each driver would place the inputs in its own order.
            for (input, location) in
                glsl::input_locations(build.sources.get(Stage::Vertex).map_or("", |text| text))
            {
                gl.bind_attrib_location(linked.id, location, &stages[0].driver_name(&input.name));
            }
            before_linking(linked.id);
            gl.link_program(linked.id);
            // What the compiler made of each can take a megabyte, and a linked program needs none of it.
            shaders.into_iter().for_each(|shader| gl.detach_shader(linked.id, shader.id));
            let (succeeded, log) =
                (gl.get_program_link_status(linked.id), gl.get_program_info_log(linked.id));
            build.keep_raw("linker", &log);
            // Some linkers say every stage's warnings again, at lines that are not the user's.
            let messages = glsl::parse_log(&glsl::user_terms(&log), succeeded).into_iter();
            let news: Vec<_> =
                messages.filter(|new| build.messages.iter().all(|old| old.text != new.text)).collect();
            build.messages.extend(news.into_iter().map(|message| Message { line: None, ..message }));
            succeeded.then_some(linked)
        }
    }

    /// Asks the driver what the program takes. [`Self::bind`] sets the uniforms that this finds.
    pub fn reflect(&self, sources: &Sources) -> Interface {
        let (interface, locations) = reflect::interface(&self.gl, self.id, sources);
        self.uniforms.replace(locations.into_iter().map(|location| (location, Vec::new())).collect());
        self.blocks.replace(Blocks::of(&self.gl, self.id));
        interface
    }

    /// Makes this the current program, and sends it those uniforms that changed.
    pub fn bind(&self, interface: &Interface, value: impl Fn(&glsl::ActiveUniform) -> Vec<f64>) {
        // SAFETY: see the module.
        unsafe { self.gl.use_program(Some(self.id)) };
        let mut blocks = self.blocks.borrow_mut();
        for (uniform, (location, held)) in
            interface.uniforms.iter().zip(self.uniforms.borrow_mut().iter_mut())
        {
            let value = value(uniform);
            if value != *held {
                match &uniform.member {
                    Some(member) => blocks.set(member, uniform.glsl_type, &value),
                    None => set_uniform(&self.gl, location.as_ref(), uniform.glsl_type, &value),
                }
                *held = value;
            }
        }
        blocks.bind();
    }
}

fn unguarded(stage: Stage) -> Message {
    let text =
        "its loops could not be guarded, so one that does not end may hang the graphics driver".to_owned();
    Message { severity: Severity::Note, stage: Some(stage), line: None, text }
}

impl Drop for Linked {
    fn drop(&mut self) {
        // SAFETY: see the module.
        unsafe { self.gl.delete_program(self.id) }
    }
}

fn set_uniform(gl: &Gl, at: Option<&glow::UniformLocation>, glsl_type: Type, value: &[f64]) {
    let floats: Vec<f32> = value.iter().map(|&number| number as f32).collect();
    let whole =
        |&number: &f64| if glsl_type.scalar == Scalar::Bool { (number != 0.0).into() } else { number as i64 };
    let ints: Vec<i32> = value.iter().map(|number| whole(number) as i32).collect();
    let uints: &[u32] = bytemuck::cast_slice(&ints);
    // SAFETY: see the module. Each slice has as many components as the type.
    unsafe {
        match (glsl_type.scalar, glsl_type.columns, glsl_type.rows) {
            (Scalar::Double, ..) => {}
            (Scalar::Int | Scalar::Bool | Scalar::Opaque, _, 1) => gl.uniform_1_i32_slice(at, &ints),
            (Scalar::Int | Scalar::Bool, _, 2) => gl.uniform_2_i32_slice(at, &ints),
            (Scalar::Int | Scalar::Bool, _, 3) => gl.uniform_3_i32_slice(at, &ints),
            (Scalar::Int | Scalar::Bool | Scalar::Opaque, ..) => gl.uniform_4_i32_slice(at, &ints),
            (Scalar::Uint, _, 1) => gl.uniform_1_u32_slice(at, uints),
            (Scalar::Uint, _, 2) => gl.uniform_2_u32_slice(at, uints),
            (Scalar::Uint, _, 3) => gl.uniform_3_u32_slice(at, uints),
            (Scalar::Uint, ..) => gl.uniform_4_u32_slice(at, uints),
            (Scalar::Float, 1, 1) => gl.uniform_1_f32_slice(at, &floats),
            (Scalar::Float, 1, 2) => gl.uniform_2_f32_slice(at, &floats),
            (Scalar::Float, 1, 3) => gl.uniform_3_f32_slice(at, &floats),
            (Scalar::Float, 1, _) => gl.uniform_4_f32_slice(at, &floats),
            (Scalar::Float, 2, 2) => gl.uniform_matrix_2_f32_slice(at, false, &floats),
            (Scalar::Float, 2, 3) => gl.uniform_matrix_2x3_f32_slice(at, false, &floats),
            (Scalar::Float, 2, _) => gl.uniform_matrix_2x4_f32_slice(at, false, &floats),
            (Scalar::Float, 3, 2) => gl.uniform_matrix_3x2_f32_slice(at, false, &floats),
            (Scalar::Float, 3, 3) => gl.uniform_matrix_3_f32_slice(at, false, &floats),
            (Scalar::Float, 3, _) => gl.uniform_matrix_3x4_f32_slice(at, false, &floats),
            (Scalar::Float, _, 2) => gl.uniform_matrix_4x2_f32_slice(at, false, &floats),
            (Scalar::Float, _, 3) => gl.uniform_matrix_4x3_f32_slice(at, false, &floats),
            (Scalar::Float, ..) => gl.uniform_matrix_4_f32_slice(at, false, &floats),
        }
    }
}
