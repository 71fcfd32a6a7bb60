//! Makes a preset of the first frame's draws. The frames after it tell what moves.

pub(in crate::import) mod attributes;
mod blocks;
mod buffers;
mod shaders;
mod textures;
mod transforms;
mod uniforms;

use std::{collections::HashMap, rc::Rc};

use super::gl::{Gap, Gl, Glsl, Id, Note, draws};
use crate::{
    import::{Import, ImportError, Remark, code::Span, default_shaders, table},
    preset::{Aspect, Draw, FieldPath, Mode, Preset},
};

/// The gravest come first, and the notes list all.
const MOST_UNKNOWNS: usize = 20;

struct Assembly<'a, 'f> {
    gl: Gl<'f>,
    import: &'a mut Import,
    /// The preset's name for each upload that has been carried over, by its buffer and its address.
    buffers: HashMap<(Id, usize), String>,
    /// The preset's names for textures and framebuffers.
    textures: HashMap<Id, String>,
    camera: transforms::RecoveredCamera,
    /// Every shader in the source or beside it, once a draw has been without its own.
    loose_shaders: Option<Vec<Rc<Glsl>>>,
}

/// One draw call as it is made in each frame, and in a window of another size.
struct DrawSeries<'d> {
    frames: Vec<&'d draws::Draw>,
    resized: Option<&'d draws::Draw>,
}

pub fn preset(mut gl: Gl<'_>, resized: Option<&Gl<'_>>, import: &mut Import) -> Result<(), ImportError> {
    let first = &gl.files.inputs[0];
    let is_undrawn = gl.draws.frames.is_empty();
    let has_pointers = is_undrawn && draw_what_there_is(&mut gl);
    // A snippet need not have a draw.
    import.lacks_draw = is_undrawn && (gl.window.is_made || gl.gaps.may_miss_calls || !has_pointers);
    gl.settle_omissions();
    let is_program = gl.gaps.calls_outside
        && (gl.files.source.page.is_some() || !shaders::all_shaders(gl.files).is_empty());
    if is_undrawn && !has_pointers && gl.reached.is_empty() && gl.remarks.is_empty() && !is_program {
        import.lacks_draw = false;
        // An array by itself is a table, whatever its file is called.
        return table::import(first, import).map_err(|error| match error {
            ImportError::Input { line: line @ Some(_), cause, .. } => {
                first.error(line, format!("{cause}, and no OpenGL or WebGL call was found"))
            }
            _ => first.error(None, "no OpenGL or WebGL call was found in it, and no array of numbers"),
        });
    }
    let frames = std::mem::take(&mut gl.draws.frames);
    let shown = frames.first().map_or(&[][..], Vec::as_slice);
    let is_alike =
        |frame: &&Vec<draws::Draw>| frame.iter().map(|draw| draw.at).eq(shown.iter().map(|draw| draw.at));
    let resized = resized.and_then(|other| other.draws.frames.first()).filter(is_alike);
    let camera = transforms::RecoveredCamera::of(&gl, shown);
    import.preset.camera = camera.camera;
    import.preset.size =
        Some(gl.window.size).filter(|_| gl.window.is_sized && gl.files.source.page.is_some());
    import.preset.size = import.preset.fixed_size();
    let mut assembly = Assembly {
        gl,
        import,
        buffers: HashMap::new(),
        textures: HashMap::new(),
        camera,
        loose_shaders: None,
    };
    assembly.picture();
    for index in 0..shown.len() {
        let frames = frames.iter().take_while(is_alike).map(|frame| &frame[index]).collect();
        assembly.draw(&DrawSeries { frames, resized: resized.map(|frame| &frame[index]) });
    }
    match shown.first() {
        None => {
            let text = "any draw, since no draw call was found that could be followed";
            assembly.gl.left_out(Aspect::Vertices, Span::default(), text);
            assembly.undrawn_shaders();
        }
        Some(draw) if !frames.iter().all(|frame| is_alike(&frame)) => {
            let text = "the later frames, whose draws are others than the first one's";
            assembly.gl.left_out(Aspect::State, draw.at, text);
        }
        Some(_) => {}
    }
    assembly.finish();
    Ok(())
}

/// A snippet that stops after its pointers gets the draw that it leads up to. Says whether there is one.
fn draw_what_there_is(gl: &mut Gl<'_>) -> bool {
    let feeds = gl.arrays.feeds(gl.arrays.latest);
    let Some(at) = feeds.iter().filter_map(|(_, feed)| feed.at).max() else { return false };
    gl.check_undrawn(at);
    gl.arrays.bound = gl.arrays.latest;
    let indices = gl.arrays.current().indices;
    let call = Draw {
        indices: indices.and_then(|id| buffers::indices_in(gl.buffers.contents.get(&id)?)),
        ..Draw::default()
    };
    // What would be wrong with this draw is not the program's fault.
    gl.settle_omissions();
    let said = (gl.remarks.len(), gl.gaps.all.len());
    gl.draw(call, indices, 0, at);
    gl.end_frame();
    gl.settle_omissions();
    gl.remarks.truncate(said.0);
    gl.gaps.all.truncate(said.1);
    let affects = if gl.window.is_made || gl.gaps.may_miss_calls { Aspect::Vertices } else { Aspect::Draw };
    let text = "a draw of triangles from all the data, since no draw call was found that could be followed";
    gl.assumed(affects, at, text);
    true
}

impl Assembly<'_, '_> {
    fn preset(&mut self) -> &mut Preset {
        &mut self.import.preset
    }

    fn came_from(&mut self, field: FieldPath, at: Span) {
        let (input, line) = self.gl.files.input(at);
        self.import.came_from(field, input, line);
    }

    /// Notes something that no call has set. That is the program's own mistake only if every call was met.
    fn may_be_missed(&mut self, affects: Aspect, at: Span, what: &str) {
        if self.gl.gaps.may_miss_calls {
            self.gl.left_out(affects, at, format!("{what}, which code that was not followed may set"));
        }
    }

    fn draw(&mut self, series: &DrawSeries<'_>) {
        let (recorded, index) = (series.frames[0], self.preset().draws.len());
        let mut draw = Draw { target: self.target(recorded.framebuffer), ..recorded.call.clone() };
        self.came_from(FieldPath::draw(index), recorded.at);
        let stages = self.stages(recorded);
        let vertex = stages.first().map(|(_, glsl)| &*glsl.text);
        draw.attributes = self.attributes(series, vertex, index);
        if let Some(indices) = &mut draw.indices {
            let row = Some(3 * indices.index_type.bytes());
            if recorded.indices.is_none() {
                self.may_be_missed(Aspect::Vertices, recorded.at, "the indices of this draw");
            }
            indices.buffer = recorded.indices.map(|id| self.buffer(series, id, row)).unwrap_or_default();
            let upload = recorded.indices.and_then(|id| recorded.contents.get(&id));
            // WebGL 2 always restarts, which matters only where the largest index is there.
            indices.restart &= upload.is_some_and(|upload| buffers::may_restart(upload, indices.index_type));
        }
        if series.frames.iter().any(|later| later.call != recorded.call) {
            let text = "how this draw's counts or state change from frame to frame";
            self.gl.left_out(Aspect::Draw, recorded.at, text);
        }
        if stages.is_empty() && draw.attributes.is_empty() {
            let text = "the vertices of this draw, since no pointer to them was found";
            self.gl.left_out(Aspect::Vertices, recorded.at, text);
        }
        if stages.is_empty() {
            let affects =
                if matches!(draw.mode, Mode::Patches(_)) { Aspect::Vertices } else { Aspect::State };
            let text = "shaders that show the positions and colours, since the program's own were not found";
            self.gl.assumed(affects, recorded.at, text);
            default_shaders::shaders(&self.import.preset, &mut draw, false);
        } else {
            self.uniforms(series, &stages, &mut draw, index);
            self.sources(&stages, &mut draw, index);
        }
        self.preset().draws.push(draw);
    }

    fn finish(mut self) {
        self.gl.settle_omissions();
        self.import.preset.inline_lone_shaders();
        let Self { mut gl, import, .. } = self;
        let located = |Note { kind, at, text }| {
            let (input, line) = gl.files.input(at);
            (input, Remark::new(kind, input, (at != Span::default()).then_some(line), text))
        };
        gl.remarks.sort_by_key(|note| note.at);
        gl.remarks.into_iter().map(located).for_each(|(input, remark)| import.remark(input, remark));
        gl.gaps.all.sort_by_key(|gap| (gap.affects, gap.note.at));
        for Gap { affects, note } in gl.gaps.all.into_iter().take(MOST_UNKNOWNS) {
            let (input, remark) = located(note);
            import.unknown(affects, input, &remark);
        }
    }
}
