//! Makes a preset of a frame, and of what that rests on.

mod buffers;
mod shaders;
mod targets;
mod textures;

use std::collections::HashMap;

use base64::{Engine, prelude::BASE64_STANDARD};

use super::{
    Frame, Gap, Mark, Names,
    state::{Entry, Shading, Work, sampled_target},
};
use crate::{
    glsl::input_locations,
    preset::{
        Attribute, BlockSource, Draw, FORMAT, Field, FieldPath, Preset, Real, Rgba, Stage, Text,
        TransformFeedback, Uniform, free_name, limits,
    },
    scene::uniforms::automatic,
};

#[derive(Default)]
pub struct Assembled {
    pub preset: Preset,
    /// The call that each field comes from.
    pub origins: Vec<(FieldPath, Mark)>,
    /// Each shader's fields, with its text as the program gave it, and the lines that were put before that.
    pub shaders: Vec<(FieldPath, Text, Mark, u32)>,
    /// The call of each entry of `draws`.
    pub draws: Vec<Mark>,
    pub gaps: Vec<Gap>,
}

struct Assembly<'f> {
    frame: &'f Frame,
    names: &'f Names,
    result: Assembled,
    buffers: buffers::Buffers<'f>,
    targets: targets::Targets,
    /// The preset's texture for each state of an object, by its address.
    textures: HashMap<usize, usize>,
    /// The entry of `shaders` for each text.
    shaders: HashMap<String, String>,
}

pub fn assemble(frame: &Frame, names: &Names) -> Assembled {
    let mut assembly = Assembly {
        frame,
        names,
        result: Assembled { gaps: frame.gaps.clone(), ..Assembled::default() },
        buffers: buffers::Buffers::default(),
        targets: targets::Targets::default(),
        textures: HashMap::new(),
        shaders: HashMap::new(),
    };
    let preset = assembly.preset();
    (preset.format, preset.size, preset.samples) = (FORMAT, Some(frame.size), frame.context.samples);
    preset.size = preset.fixed_size();
    assembly.choose_picture();
    for entry in frame.earlier.iter().chain(&frame.entries) {
        match &entry.work {
            // One entry may need two, and the picture may need a last one.
            _ if assembly.preset().draws.len() + 3 > limits::DRAWS => {
                assembly.gap(entry.at, format!("the draws after the first {}", limits::DRAWS - 2), true)
            }
            _ if entry.output.surfaces().any(|surface| surface.level > 0) => {
                assembly.gap(entry.at, "drawing into a mip level other than the first".to_owned(), false)
            }
            Work::Clear(clear, output) => assembly.clear(entry, *clear, *output),
            Work::Copy(source, blit, area) => assembly.copy(entry, source, blit, *area),
            Work::Shade(shading) => assembly.draw(entry, shading),
        }
    }
    assembly.show_picture();
    assembly.suspect_shaders();
    assembly.fill_buffers();
    assembly.result.preset.inline_lone_shaders();
    assembly.result
}

impl<'f> Assembly<'f> {
    fn preset(&mut self) -> &mut Preset {
        &mut self.result.preset
    }

    fn came_from(&mut self, field: FieldPath, at: Mark) {
        self.result.origins.push((field, at));
    }

    fn gap(&mut self, at: Mark, what: String, loses_draw: bool) {
        if self.result.gaps.iter().all(|gap| gap.what != what) {
            self.result.gaps.push(Gap { at, what, loses_draw });
        }
    }

    /// The path that the next entry of `draws` gets.
    fn next_draw(&self) -> FieldPath {
        FieldPath::draw(self.result.draws.len())
    }

    fn push(&mut self, draw: Draw, at: Mark) {
        self.came_from(self.next_draw(), at);
        self.result.draws.push(at);
        self.preset().draws.push(draw);
    }

    /// Puts a file into the preset, and gives its path there.
    fn embed(&mut self, stem: &str, extension: &str, bytes: &[u8]) -> String {
        let embedded = &mut self.preset().embedded;
        let file = |stem: &str| format!("{stem}.{extension}");
        let path = file(&free_name(stem, |stem| embedded.contains_key(&file(stem))));
        embedded.insert(path.clone(), BASE64_STANDARD.encode(bytes).into());
        path
    }

    fn draw(&mut self, entry: &'f Entry, shading: &'f Shading) {
        let program = &shading.program;
        if program.build.shaders.is_empty() {
            if shading.error == 0 {
                self.gap(entry.at, "a program whose shaders were not given as text".to_owned(), true);
            }
            return;
        }
        let mut draw = shading.call.clone();
        if !shading.is_dispatch && !self.aim(entry, &mut draw) {
            return;
        }
        let at = self.next_draw();
        self.sources(&program.build.shaders, Some(entry), &mut draw);
        self.attributes(shading, &mut draw);
        if let Some(indices) = &mut draw.indices {
            let upload = shading.indices.as_ref();
            // WebGL 2 always restarts, which matters only where the largest index is there.
            let width = indices.index_type.bytes();
            indices.restart &=
                upload.is_some_and(|it| it.bytes.chunks(width).any(|it| it.iter().all(|&it| it == 255)));
            let usage = buffers::Usage::Indices(indices.index_type);
            indices.buffer = upload.map(|upload| self.buffer(upload, usage)).unwrap_or_default();
        }
        let linked = &program.build.linked;
        for (place, uniform) in linked.uniforms.iter().enumerate() {
            let (name, value) = (&uniform.name, program.values.get(&uniform.location));
            let source = match (sampled_target(uniform.kind), value) {
                (Some(kind), _) => self.sampler(shading, place, kind.is_none(), &mut draw),
                (None, Some((numbers, _))) => {
                    Some(Uniform::Value(numbers.iter().map(|&it| shortest(it)).collect()))
                }
                // A preset would fill it by its name.
                (None, None) => {
                    automatic(name).map(|_| Uniform::Value(vec![Real(0.0); components(uniform.kind)]))
                }
            };
            draw.uniforms.extend(source.map(|source| (name.clone(), source)));
            self.result.origins.extend(value.map(|(_, set)| (at.field(Field::UNIFORMS).key(name), *set)));
        }
        for (block, range) in linked.blocks.iter().chain(&linked.storage_blocks).zip(&shading.blocks) {
            let Some(range) = range else { continue };
            let (buffer, offset) = (self.buffer(&range.upload, buffers::Usage::Other), range.offset as i64);
            self.came_from(at.field(Field::BLOCKS).key(&block.name), range.upload.at);
            draw.blocks.insert(block.name.clone(), BlockSource { buffer, offset });
        }
        if !shading.recorded.is_empty() {
            let buffers =
                shading.recorded.iter().map(|it| self.buffer(&it.upload, buffers::Usage::Other)).collect();
            draw.transform_feedback =
                Some(TransformFeedback { outputs: program.build.recorded.0.clone(), buffers });
        }
        self.push(draw, entry.at);
    }

    fn attributes(&mut self, shading: &'f Shading, draw: &mut Draw) {
        let vertex = shading.program.build.shaders.iter().find(|shader| shader.stage == Stage::Vertex);
        for feed in shading.feeds.iter().filter(|feed| feed.is_enabled() || !feed.is_missing()) {
            let given = feed.pointer.as_ref().filter(|_| feed.is_enabled() || feed.constant.is_none());
            let unread = Attribute { size: 4, enabled: false, ..Attribute::default() };
            let mut attribute = given.map_or(unread, |pointer| pointer.attribute.clone());
            (attribute.name, attribute.column) = (feed.input.clone(), feed.column);
            if feed.input.is_none() {
                // The preset would hand that location to an input that this program has elsewhere.
                let inputs = vertex.map(|shader| input_locations(&shader.text)).unwrap_or_default();
                let is_taken = inputs.iter().any(|(_, location)| *location == feed.location);
                attribute.location = (!is_taken).then_some(feed.location);
            }
            if let Some(constant) = feed.constant.filter(|_| !attribute.enabled) {
                attribute.constant = Rgba(constant.map(shortest));
            }
            let upload = feed.upload.as_ref().filter(|_| given.is_some());
            let usage = buffers::Usage::Attribute(attribute.clone());
            attribute.buffer = upload.map(|upload| self.buffer(upload, usage)).unwrap_or_default();
            let at = self.next_draw().attribute(draw.attributes.len());
            self.result.origins.extend(given.and_then(|pointer| pointer.at).map(|set| (at, set)));
            draw.attributes.push(attribute);
        }
    }
}

/// A float as it was typed: 0.1, and not 0.10000000149.
fn shortest(number: f64) -> Real {
    let is_float = f64::from(number as f32) == number && number.fract() != 0.0;
    Real(if is_float { (number as f32).to_string().parse().unwrap_or(number) } else { number })
}

/// The numbers in a uniform of a type such as `GL_FLOAT_MAT4x3`.
fn components(kind: u32) -> usize {
    let name = super::registry::constant(kind).unwrap_or_default();
    let sides: Vec<usize> = name.chars().filter_map(|it| it.to_digit(10)).map(|it| it as usize).collect();
    match sides[..] {
        [side] if name.contains("MAT") => side * side,
        _ => sides.iter().product(),
    }
}
