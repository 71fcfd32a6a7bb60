//! A tutorial's program, made into a preset.
//!
//! `files` gathers the source, `code` follows it with `gl` standing in for OpenGL, and `assemble` makes
//! a preset of the draws that `gl` has recorded.

pub(super) mod assemble;
pub(super) mod files;
pub(super) mod gl;
mod page;

use self::{files::Files, gl::Gl};
use super::{
    Import, ImportError, Input,
    code::{Interpreter, Node, Parsers, Span, with_deep_stack},
};
use crate::preset::Aspect;

const OTHER_SIZE: [u32; 2] = [640, 400];

pub fn import(inputs: &[Input], import: &mut Import) -> Result<(), ImportError> {
    let read = || {
        let files = Files::gather(inputs);
        let mut parsers = Parsers::new(&files.source);
        let trees: Vec<Node> = files.scripts.iter().map(|&script| parsers.program(script)).collect();
        let mut gl = interpret(&files, &trees, crate::preset::USUAL_SIZE);
        // What comes out otherwise in a window of another size depends on that size.
        let resized = gl.window.is_size_assumed().then(|| interpret(&files, &trees, OTHER_SIZE));
        for at in parsers.unclosed.into_iter().take(1) {
            gl.gaps.may_miss_calls = true;
            gl.left_out(Aspect::Vertices, at, "the end of what this bracket opens, since it is never closed");
        }
        gl.check_commas(&parsers.lost_commas);
        gl.note_unreached();
        gl.check_page();
        import.borrowed.extend(files.inputs.iter().filter_map(|input| files.outside(input.path.as_ref()?)));
        assemble::preset(gl, resized.as_ref(), import)
    };
    with_deep_stack(read).map_err(|cause| inputs[0].error(None, cause))?
}

fn interpret<'f>(files: &'f Files, trees: &[Node], size: [u32; 2]) -> Gl<'f> {
    let mut interpreter = Interpreter::new(&files.source, Gl::new(files, size));
    interpreter.program(trees);
    let Interpreter { host: mut gl, heap, remarks, mistakes, knows_order, .. } = interpreter;
    gl.gaps.may_miss_calls |= interpreter.has_skipped || !knows_order || !remarks.is_empty();
    remarks.into_iter().for_each(|(at, text)| gl.left_out(Aspect::Vertices, at, text));
    if !knows_order && mistakes.is_empty() && gl.window.is_made {
        let text = "an order for the functions that nothing in the source calls";
        gl.assumed(Aspect::State, Span::default(), text);
    }
    if let Some(at) =
        heap.unset_matrix_read.get().filter(|_| !files.source.text.contains("GLM_FORCE_CTOR_INIT"))
    {
        let text = "the identity for a matrix that is given no value. Since GLM 0.9.9 it has none, so write `glm::mat4(1.0f)`";
        gl.assumed(Aspect::Values, at, text);
    }
    gl.window.note_canvas_size(&heap);
    gl.finish(interpreter.exhausted);
    if gl.window.is_made {
        mistakes.into_iter().for_each(|mistake| gl.mistake(mistake.at, mistake.cause, mistake.detail));
    }
    gl.check_order_of_fields(&interpreter.reordered);
    gl.check_steps(knows_order);
    gl
}
