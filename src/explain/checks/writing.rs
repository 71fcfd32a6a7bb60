//! Transform feedback and compute shaders that write less than was meant, or that are read in another layout.

use super::source;
use crate::{
    counts::counted,
    explain::{Case, Finding, Fix, rule::rules},
    glsl::{self, Primitive},
    preset::{Buffer, Data, Field, Mode, Preset, Stage, nearest},
    scene::{Contents, Feed},
    vertex::Assembly,
};

rules! {
    "Buffers that the GPU writes";
    Error NO_SUCH_OUTPUT "feedback-output" "Transform feedback records outputs of the last stage before the rasterizer, by their names. With a name that it lacks, the program does not link.";
    Error READS_ITSELF "reads-what-it-writes" "A draw cannot read a buffer while transform feedback writes it. Programs keep two, and swap them after each frame.";
    Warning TOO_SMALL "feedback-buffer-full" "Transform feedback stops without an error when a buffer is full. WebGL refuses the draw.";
    Warning MISREAD "written-in-another-layout" "The shader that writes a buffer decides where each value lies. An attribute that reads it needs that stride and that offset, padding included.";
    Warning TOO_FEW_GROUPS "too-few-groups" "A compute shader runs once for each invocation of each work group. With one invocation for each element, the rest are never touched.";
    Warning TOO_MANY_GROUPS "too-many-groups" "`groups` counts work groups, and not invocations. An invocation past an array's end reads and writes undefined places.";
}

pub fn check(case: &Case<'_, '_>) -> Option<Finding> {
    no_such_output(case).or_else(|| reads_itself(case)).or_else(|| too_small(case)).or_else(|| groups(case))
}

fn no_such_output(case: &Case<'_, '_>) -> Option<Finding> {
    let (listed, stage) = (&case.draw().transform_feedback.as_ref()?.outputs, case.placing_stage());
    let known = glsl::outputs(case.expanded(stage)?, stage);
    let (nth, name) =
        listed.iter().enumerate().find(|(_, name)| known.iter().all(|output| output.name != **name))?;
    let spare =
        known.iter().map(|output| &*output.name).filter(|name| !listed.iter().any(|other| other == name));
    let fix = nearest(name, spare).map(str::to_owned).map(|near| {
        Fix::draw(format!("Record `{near}`"), case.index, move |draw| {
            draw.transform_feedback.iter_mut().for_each(|feedback| feedback.outputs[nth].clone_from(&near))
        })
    });
    let (at, title) = (
        case.at(Field::TRANSFORM_FEEDBACK).field(Field::OUTPUTS),
        format!("The {} shader has no output named `{name}`", stage.field()),
    );
    Some(Finding::new(NO_SUCH_OUTPUT, at, title, "The draw is skipped.").with_fix(fix))
}

fn reads_itself(case: &Case<'_, '_>) -> Option<Finding> {
    let (draw, index) = (case.draw(), case.index);
    let written = &draw.transform_feedback.as_ref()?.buffers;
    let row = draw
        .attributes
        .iter()
        .position(|attribute| attribute.enabled && written.contains(&attribute.buffer))
        .filter(|_| case.call().is_none())?;
    let name = draw.attributes[row].buffer.clone();
    let title = format!("The draw reads `{name}` while it writes there");
    let fix = Fix::new(format!("Read `{name}` of the frame before"), move |preset| {
        let previous = previous_of(preset, &name);
        let readers = preset.draws[index].attributes.iter_mut().filter(|attribute| attribute.buffer == name);
        readers.for_each(|attribute| attribute.buffer.clone_from(&previous));
    });
    Some(
        Finding::new(READS_ITSELF, case.at_attribute(row, Field::BUFFER), title, "The draw is skipped.")
            .with_fix(fix),
    )
}

/// The name of a `Previous` buffer of that one, which is added if there is none.
fn previous_of(preset: &mut Preset, name: &str) -> String {
    let data = Data::Previous(name.to_owned());
    let known = preset.buffers.iter().find(|buffer| buffer.data == data).map(|buffer| buffer.name.clone());
    known.unwrap_or_else(|| {
        let name = preset.free_buffer_name(&format!("old {name}"));
        preset.buffers.push(Buffer { name: name.clone(), data, ..Buffer::default() });
        name
    })
}

/// How many vertices transform feedback is given, unless a stage makes its own.
fn recorded_vertices(case: &Case<'_, '_>) -> Option<usize> {
    let (call, mode) = (case.call().filter(|_| case.placing_stage() == Stage::Vertex)?, case.draw().mode);
    let primitives = match mode {
        Mode::Points if call.indices.is_none() => call.count as usize,
        _ => Assembly::new(mode, call.vertex_ids(&case.scene, 0)).primitives(),
    };
    Some(primitives * Primitive::of(mode).corners().len() * call.instances as usize)
}

fn too_small(case: &Case<'_, '_>) -> Option<Finding> {
    case.planned().resources.recorded.iter().enumerate().find_map(|(nth, recorded)| {
        let (vertices, stride, buffer) = (recorded_vertices(case)?, recorded.stride(), recorded.buffer);
        let (needed, held) = (vertices * stride, case.scene.buffers()[buffer].bytes().len());
        let Buffer { name, data, .. } = case.preset().buffers.get(buffer).filter(|_| held < needed)?;
        let grown = u32::try_from(needed).ok().filter(|_| matches!(data, Data::Zeros(_))).map(|bytes| {
            Fix::new(format!("Make it {}", counted(bytes, "byte")), move |preset| {
                preset.buffers[buffer].data = Data::Zeros(bytes)
            })
        });
        // Where the count follows the buffer's own size, no size is enough.
        let fix = grown.filter(|fix| recorded_vertices(&case.with(fix)) == Some(vertices));
        let detail =
            format!("{} of {stride} bytes take {needed}, and it has {held}.", counted(vertices, "vertex"));
        let at = case.at(Field::TRANSFORM_FEEDBACK).field(Field::BUFFERS).item(nth);
        Some(
            Finding::new(TOO_SMALL, at, format!("`{name}` is too small for what is recorded"), detail)
                .with_fix(fix),
        )
    })
}

/// Only where the shader plainly takes one element for each invocation: with no loop, and in one dimension.
fn groups(case: &Case<'_, '_>) -> Option<Finding> {
    let ([groups, 1, 1], [size, 1, 1]) = (case.planned().resources.dispatch?, case.interface()?.group_size?)
    else {
        return None;
    };
    let mentions = |words: &[&str]| words.iter().any(|word| case.mentions(Stage::Compute, word));
    let code = source::code(case.expanded(Stage::Compute)?);
    let takes_its_own = code
        .windows(4)
        .any(|words| words[0].text == "gl_GlobalInvocationID" && matches!(words[3].text, ";" | "]" | ")"));
    let computes_index = code.iter().enumerate().any(|(at, word)| {
        word.text == "[" && code.get(at + 2).is_some_and(|next| matches!(next.text, "*" | "+" | "/" | "%"))
    });
    (takes_its_own && !computes_index && !mentions(&["for", "while"])).then_some(())?;
    let mut arrays =
        case.planned().resources.blocks.iter().filter(|feed| feed.is_written).filter_map(|feed| {
            let block = case.interface()?.blocks.iter().find(|block| block.name == feed.block)?;
            let bytes = case.scene.buffers()[feed.buffer].bytes().len() - feed.offset;
            Some((&block.name, block.open_length(bytes)?))
        });
    let (name, elements) = arrays.next().filter(|_| arrays.next().is_none() && !mentions(&["atomicAdd"]))?;
    let wanted = u32::try_from(elements).ok()?.div_ceil(size);
    let (rule, title) = match groups {
        _ if groups < wanted => (TOO_FEW_GROUPS, format!("Part of `{name}` is never written")),
        _ if groups > wanted && !mentions(&["length", "return"]) => {
            (TOO_MANY_GROUPS, format!("Invocations run past the end of `{name}`"))
        }
        _ => return None,
    };
    let (runs, elements) =
        (counted(u64::from(groups) * u64::from(size), "invocation"), counted(elements, "element"));
    let detail =
        format!("{} of {size} make {runs}, and its buffer holds {elements}.", counted(groups, "group"));
    let fix = Fix::draw(format!("Dispatch {}", counted(wanted, "group")), case.index, move |draw| {
        draw.groups[0] = wanted
    });
    Some(case.finding(rule, Field::GROUPS, title, detail).with_fix(fix))
}

/// How a buffer's writer lays out one element: its stride, and where each value starts.
struct Written {
    writer: String,
    stride: usize,
    starts: Vec<(usize, String)>,
    /// Whether a byte of an element holds a value.
    is_value: Box<dyn Fn(usize) -> bool>,
}

fn written_layout(case: &Case<'_, '_>, buffer: usize) -> Option<Written> {
    let write = match case.plan.contents(buffer, case.index) {
        Contents::Written(index) => case.plan.writes[index],
        Contents::Before(source) => *case.plan.writes.iter().rfind(|write| write.buffer == source)?,
        Contents::Data => return None,
    };
    let (planned, writer) = (&case.plan.draws[write.draw], case.preset().draw_label(write.draw));
    if let Some(recorded) = planned.resources.recorded.iter().find(|recorded| recorded.buffer == write.buffer)
    {
        let starts = recorded.places().map(|(offset, output)| (offset, output.name.clone())).collect();
        return Some(Written { writer, stride: recorded.stride(), starts, is_value: Box::new(|_| true) });
    }
    let feed =
        planned.resources.blocks.iter().find(|feed| feed.buffer == write.buffer && feed.offset == 0)?;
    let block = planned.program.interface()?.blocks.iter().find(|block| block.name == feed.block)?.clone();
    // An array of plain numbers may hold records of any layout.
    let stride =
        block.open_stride().filter(|_| block.members.iter().any(|member| member.glsl_type.rows > 1))?;
    let starts = block.members.iter().map(|member| (member.offset, member.name.clone())).collect();
    Some(Written { writer, stride, starts, is_value: Box::new(move |byte| block.place_of(byte).is_some()) })
}

/// An attribute that walks through a written buffer at another pace than its writer, or that starts in the padding.
pub fn misread(case: &Case<'_, '_>) -> Option<Finding> {
    case.call()?.feeds.iter().find_map(|&Feed { attribute: row, buffer, pointer, .. }| {
        let Written { writer, stride, starts, is_value } = written_layout(case, buffer)?;
        let (name, list) =
            (case.name_of(row), starts.iter().map(|(offset, name)| format!("`{name}` at {offset}")));
        let detail = format!(
            "`{writer}` writes {stride} bytes for each element: {}.",
            list.collect::<Vec<_>>().join(", ")
        );
        // One element may hold several vertices, as the two ends of a line.
        let holds_several = stride.is_multiple_of(pointer.stride_bytes)
            && (0..stride).step_by(pointer.stride_bytes).all(|step| is_value(pointer.offset_bytes + step))
            && starts.len() == stride / pointer.stride_bytes
            && case.draw().mode != Mode::Points;
        let (field, title, value) = if !pointer.stride_bytes.is_multiple_of(stride) && !holds_several {
            (
                Field::STRIDE,
                format!(
                    "`{name}` has a stride of {}, but the elements are {stride} bytes apart",
                    pointer.stride_bytes
                ),
                stride,
            )
        } else if !is_value(pointer.offset_bytes) {
            let next = starts.iter().map(|(start, _)| *start).find(|&start| start > pointer.offset_bytes)?;
            (Field::OFFSET, format!("`{name}` starts in the padding, at byte {}", pointer.offset_bytes), next)
        } else {
            return None;
        };
        let fix = Fix::attribute(format!("Set the {field} to {value}"), case.index, row, move |attribute| {
            *(if field == Field::STRIDE { &mut attribute.stride } else { &mut attribute.offset }) =
                value as i64;
        });
        Some(Finding::new(MISREAD, case.at_attribute(row, field), title, detail).with_fix(fix))
    })
}
