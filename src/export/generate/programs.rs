//! Compiling and linking. Draws with the same shaders share one program.

use std::{collections::HashMap, sync::Arc};

use super::{Generator, shaders::Shaders};
use crate::{
    export::code::{Statement, Value, comment, constant, gl, helper, int, variable},
    glsl::{self, Build, Input, Interface, SamplerKind, Sources},
    preset::{Choice, FieldPath, Mode, Stage},
    scene::DrawPlan,
};

pub struct Program {
    pub name: String,
    pub build: Arc<Build>,
    pub shaders: Shaders,
    /// Every input that is declared, since another driver may keep one that this one drops.
    pub inputs: Vec<Input>,

    /// The variable for each uniform's location, and for the buffer at each block's binding.
    pub locations: HashMap<String, String>,
    pub blocks: HashMap<usize, String>,
}

impl Generator<'_> {
    /// Which of the programs a draw uses; `None` if it can have none.
    pub(super) fn program(&mut self, draw: usize) -> Option<usize> {
        let build = self.plan.draws[draw].program.working.clone()?;
        if let Some(known) = self.programs.iter().position(|program| program.build.sources == build.sources) {
            return Some(known);
        }
        let shares =
            |other: &DrawPlan| other.program.working.iter().any(|working| working.sources == build.sources);
        let mut draws = self.plan.draws.iter().zip(&self.preset.draws);
        let draws_points = draws.any(|(plan, draw)| draw.mode == Mode::Points && shares(plan));
        let interface = build.interface.as_ref()?;
        let newest = feature_of_4_3(interface);
        if let Some(feature) = newest.filter(|_| self.is_web) {
            self.refuse(draw, format!("WebGL 2 has no {feature}"));
            return None;
        }
        let shaders = Shaders::new(&build.sources, self.is_web, draws_points)
            .map_err(|why| self.refuse(draw, why))
            .ok()?;
        self.code.version = self.code.version.max(shaders.version()).max(newest.map_or(0, |_| 430));
        self.code.programs.push((draw, shaders.sources.clone()));

        let name = self.name_in(draw, "program");
        self.at = None;
        let purpose = match self.preset.draws.len() {
            1 if interface.group_size.is_some() => "Compile the shader, and link.".to_owned(),
            1 => "Compile the shaders, give each input its location, and link.".to_owned(),
            _ => format!("The program for {}.", self.preset.draw_label(draw)),
        };
        self.setup([Statement::Blank, comment(purpose), Statement::Create("Program", name.clone())]);
        self.attach(draw, &name, &shaders.sources);
        let inputs = all_inputs(&build);
        for input in &inputs {
            let row = self.plan.draws[draw].inputs.iter().position(|fed| fed.as_ref() == Some(&input.name));
            self.at = row.map(|row| FieldPath::draw(draw).attribute(row));
            let arguments = [variable(&name), int(input.location), Value::Text(shaders.name(&input.name))];
            self.setup([gl("BindAttribLocation", arguments)]);
        }
        self.name_recorded_outputs(draw, &name, &shaders.sources);
        self.at = None;
        self.setup([Statement::Do(helper("link_program", [Value::Context, variable(&name)]))]);
        let (locations, blocks) = Default::default();
        self.programs.push(Program { name, build, shaders, inputs, locations, blocks });
        self.locate_blocks(self.programs.len() - 1);
        self.locate_uniforms(self.programs.len() - 1);
        Some(self.programs.len() - 1)
    }

    fn attach(&mut self, draw: usize, program: &str, sources: &Sources) {
        for (stage, text) in &sources.stages {
            let known =
                self.code.shaders.iter().find(|(_, shader)| shader == text).map(|(name, _)| name.clone());
            let source = known.unwrap_or_else(|| {
                let name = self.name_in(draw, &format!("{}_source", stage.field()));
                self.code.shaders.push((name.clone(), text.clone()));
                name
            });
            let kind = stage.gl_name();
            let shader = helper("compile_shader", [Value::Context, constant(kind), variable(&source)]);
            self.at = Some(FieldPath::draw(draw).field(stage.field()));
            self.setup([gl("AttachShader", [variable(program), shader])]);
        }
    }
}

/// What a program uses that OpenGL 3.3 and WebGL 2 lack, apart from the stages of a draw.
fn feature_of_4_3(interface: &Interface) -> Option<&'static str> {
    let mut samplers = interface.uniforms.iter().filter_map(|uniform| uniform.sampler);
    let features = [
        (interface.group_size.is_some(), "compute shaders"),
        (interface.blocks.iter().any(|block| block.is_storage), "storage blocks"),
        (samplers.any(SamplerKind::is_image), "image uniforms"),
    ];
    features.into_iter().find(|(is_used, _)| *is_used).map(|(_, feature)| feature)
}

pub fn all_inputs(build: &Build) -> Vec<Input> {
    let mut inputs: Vec<Input> =
        build.interface.iter().flat_map(|interface| interface.inputs.clone()).collect();
    for (declared, location) in
        glsl::input_locations(build.sources.get(Stage::Vertex).map_or("", |text| text))
    {
        if let Some(glsl_type) =
            declared.glsl_type().filter(|_| inputs.iter().all(|input| input.name != declared.name))
        {
            inputs.push(Input { columns: declared.locations(), name: declared.name, glsl_type, location });
        }
    }
    inputs.sort_by_key(|input| input.location);
    inputs
}
