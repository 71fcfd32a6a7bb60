//! Copies of a program that also say where their results came from. The user's own stay untouched.

use serde::{Deserialize, Serialize};

use super::{
    Declaration, Prepared, Scalar, Sources, Storage, Support, Type, declarations, mentions, prepare,
    rewrite::rewrite,
    tree::{Kind, Tree},
};
use crate::preset::Stage;

/// A uniform added to `gl_InstanceID`, so that any one instance can be drawn alone.
pub const FIRST_INSTANCE: &str = "vertexlabFirstInstance";

/// Likewise for `gl_PrimitiveIDIn`, and any one primitive.
pub const FIRST_PRIMITIVE: &str = "vertexlabFirstPrimitive";

/// Uniforms that let any one work group be dispatched alone: its number, its first invocation, and how many groups
/// there are.
pub const GROUP_UNIFORMS: [&str; 3] = ["vertexlabGroup", "vertexlabFirstInvocation", "vertexlabGroups"];
/// The storage blocks in which a compute shader tells of a stopped loop, and answers a question. Both lie over one
/// buffer of two `ivec4`s, of which they write the first and the second.
pub const RESULT_BLOCKS: [&str; 2] = ["vertexlabVerdicts", "vertexlabAnswers"];
/// Where a picking fragment shader writes: the last output that every driver has, clear of the user's own.
pub const PICK_LOCATION: usize = 7;

/// The most components that every driver records in one pass.
pub const PASS_COMPONENTS: usize = 64;

/// A uniform that a picking fragment shader writes out, with the fragment's origin.
pub const DRAW_NUMBER: &str = "vertexlabDraw";

/// A vertex shader's extra output.
pub const INSTANCE: &str = "vertexlabInstance";

/// The extra output of a stage that emits: instance, input primitive, and which vertex of those that came of it.
pub const ORIGIN: &str = "vertexlabOrigin";

/// What the tessellation stages hand those on as, where another stage follows them.
const CORNER_INSTANCE: &str = "vertexlabCornerInstance";
const PATCH_ORIGIN: &str = "vertexlabPatchOrigin";

/// What a copy does with each vertex's origin.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// A geometry shader gets no further output, for which it may have no room.
    Unused,
    /// A geometry shader writes it in place of `gl_Position`, with the third number in two halves.
    AsPosition,
    Output,
    /// The fragment shader runs as written, `discard` included, and also writes instance, primitive, emitted vertex
    /// and draw.
    Picked,
    /// Likewise, for drawing each primitive by itself.
    PickedSingly,
}

/// The stages with their origins handed on.
pub fn instrument(sources: &Sources, support: &Support, origin: Origin) -> Option<Vec<Prepared>> {
    // ES has too few of the built-ins that this needs, so the copy is always desktop GLSL.
    let mut desktop = support.clone();
    desktop.extensions.retain(|extension| !extension.contains("_ES"));
    let mut stages = prepare(sources, &desktop).ok()?;
    let has = |stage| sources.get(stage).is_some();
    for Prepared { stage, text, .. } in &mut stages {
        *text = match stage {
            Stage::Vertex => vertex(text),
            Stage::TessControl => control(text),
            Stage::TessEvaluation => {
                let instance = if has(Stage::TessControl) { CORNER_INSTANCE } else { INSTANCE };
                evaluation(text, instance, if has(Stage::Geometry) { PATCH_ORIGIN } else { ORIGIN })
            }
            Stage::Geometry => geometry(text, has(Stage::TessEvaluation), origin),
            Stage::Fragment if matches!(origin, Origin::Picked | Origin::PickedSingly) => {
                fragment(text, sources.emitter().is_some(), origin)
            }
            Stage::Fragment => continue,
            Stage::Compute => compute(text),
        };
    }
    Some(stages)
}

fn vertex(source: &str) -> String {
    let instance = format!("(gl_InstanceID + {FIRST_INSTANCE})");
    let before = format!("uniform int {FIRST_INSTANCE}; flat out int {INSTANCE};");
    let after = format!("void main() {{ {INSTANCE} = {instance}; vertexlabMain(); }}");
    rewrite(source, &before, &[("main", "vertexlabMain"), ("gl_InstanceID", &instance)], &after)
}

fn compute(source: &str) -> String {
    let [group, first, groups] = GROUP_UNIFORMS;
    let invocation = format!("({first} + gl_LocalInvocationID)");
    let names =
        [("gl_WorkGroupID", group), ("gl_GlobalInvocationID", &invocation), ("gl_NumWorkGroups", groups)];
    rewrite(source, &format!("uniform uvec3 {group}, {first}, {groups};"), &names, "")
}

/// `barrier` may stand only in `main` itself, so that keeps its name.
fn control(source: &str) -> String {
    let body = Tree::of(source).main().map_or(source.len(), |body| body.lexeme().span.end);
    let source = format!(
        "{} {CORNER_INSTANCE}[gl_InvocationID] = {INSTANCE}[0]; {}",
        &source[..body],
        &source[body..]
    );
    let before =
        format!("uniform int {FIRST_PRIMITIVE}; flat in int {INSTANCE}[]; flat out int {CORNER_INSTANCE}[];");
    rewrite(&source, &before, &[("gl_PrimitiveID", &format!("(gl_PrimitiveID + {FIRST_PRIMITIVE})"))], "")
}

/// Its vertices come in no order, and are known by where in the patch they lie.
fn evaluation(source: &str, instance: &str, origin: &str) -> String {
    let primitive = format!("(gl_PrimitiveID + {FIRST_PRIMITIVE})");
    let after = format!(
        "flat in int {instance}[]; flat out ivec3 {origin};
        void main() {{
            ivec2 vertexlabAt = ivec2(gl_TessCoord.xy * 1023.0 + 0.5);
            {origin} = ivec3({instance}[0], {primitive}, 1024 * vertexlabAt.x + vertexlabAt.y);
            vertexlabMain();
        }}"
    );
    let names = [("main", "vertexlabMain"), ("gl_PrimitiveID", &primitive)];
    rewrite(source, &format!("uniform int {FIRST_PRIMITIVE};"), &names, &after)
}

fn geometry(source: &str, is_tessellated: bool, usage: Origin) -> String {
    let (output, emit) = match usage {
        Origin::Unused => ("", "EmitVertex();".to_owned()),
        Origin::AsPosition => ("", format!(
            "vec4 vertexlabPosition = gl_Position; gl_Position = vec4({ORIGIN}.xy, {ORIGIN}.z >> 16, {ORIGIN}.z & 65535);
            EmitVertex(); gl_Position = vertexlabPosition;"
        )),
        _ => ("flat out", "EmitVertex();".to_owned()),
    };
    let primitive = format!("(gl_PrimitiveIDIn + {FIRST_PRIMITIVE})");
    let before = format!(
        "uniform int {FIRST_PRIMITIVE}; {output} ivec3 {ORIGIN}; int vertexlabEmitted = 0; void vertexlabEmit();"
    );
    let invocation = if mentions(source, "invocations") { "gl_InvocationID" } else { "0" };
    let (input, origin) = match is_tessellated {
        true => {
            (format!("ivec3 {PATCH_ORIGIN}"), format!("{PATCH_ORIGIN}[0].xy, 1024 * {PATCH_ORIGIN}[0].z"))
        }
        false => (format!("int {INSTANCE}"), format!("{INSTANCE}[0], {primitive}, 4096 * {invocation}")),
    };
    let after = format!(
        "flat in {input}[];
        void vertexlabEmit() {{
            {ORIGIN} = ivec3({origin} + vertexlabEmitted++);
            {emit}
        }}"
    );
    rewrite(source, &before, &[("EmitVertex", "vertexlabEmit"), ("gl_PrimitiveIDIn", &primitive)], &after)
}

fn fragment(source: &str, has_geometry: bool, usage: Origin) -> String {
    let primitive = if usage == Origin::PickedSingly { FIRST_PRIMITIVE } else { "gl_PrimitiveID" };
    let (input, origin) = match has_geometry {
        true => (format!("ivec3 {ORIGIN}"), ORIGIN.to_owned()),
        false => {
            (format!("int {INSTANCE}; uniform int {FIRST_PRIMITIVE}"), format!("{INSTANCE}, {primitive}, 0"))
        }
    };
    let after = format!(
        "flat in {input}; uniform int {DRAW_NUMBER}; layout(location = {PICK_LOCATION}) out ivec4 vertexlabPick;
        void main() {{ vertexlabMain(); vertexlabPick = ivec4({origin}, {DRAW_NUMBER}); }}"
    );
    rewrite(&free_pick_location(source), "", &[("main", "vertexlabMain")], &after)
}

/// As translated, `gl_FragData` takes every location.
pub(super) fn free_pick_location(source: &str) -> String {
    source.replace("gl_FragData[gl_MaxDrawBuffers]", &format!("gl_FragData[{PICK_LOCATION}]"))
}

/// An output that transform feedback can record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Output {
    /// OpenGL's name, such as `v_color`, `Block.member` or `light.color`.
    pub name: String,
    pub glsl_type: Type,
    /// An array's length, or 1.
    pub elements: usize,
    pub flat: bool,
    pub noperspective: bool,
}

impl Output {
    pub fn built_in(name: &str, glsl_type: Type) -> Self {
        Self { name: name.to_owned(), glsl_type, elements: 1, flat: false, noperspective: false }
    }

    pub fn components(&self) -> usize {
        self.glsl_type.components() * self.elements
    }
}

/// The built-in outputs that a stage names, and then its own in source order.
pub fn outputs(source: &str, stage: Stage) -> Vec<Output> {
    let (tree, built_ins) = (Tree::of(source), [("gl_Position", 4), ("gl_PointSize", 1)]);
    let named =
        built_ins.into_iter().filter(|(name, _)| tree.all(Kind::Name).any(|node| node.text() == *name));
    let named = named.map(|(name, rows)| Output::built_in(name, Type::vector(Scalar::Float, rows)));
    named.chain(interface(source, stage, Storage::Out)).collect()
}

/// Where the stages disagree on how an output is interpolated, the fragment shader decides.
pub fn interpolate_as(fragment: &str, outputs: &mut [Output]) {
    for input in interface(fragment, Stage::Fragment, Storage::In) {
        if let Some(output) = outputs.iter_mut().find(|output| output.name == input.name) {
            (output.flat, output.noperspective) = (input.flat, input.noperspective);
        }
    }
}

/// No driver has room for this many, so a shader that declares more does not link anyway.
const MOST_OUTPUTS: usize = 128;

/// Arrays of structs of arrays multiply, also where they hold nothing that can be recorded.
const MOST_PARTS: usize = 4096;

fn interface(source: &str, stage: Stage, storage: Storage) -> Vec<Output> {
    let (mut found, mut room) = (Vec::new(), MOST_PARTS);
    for declaration in
        declarations(source, stage).iter().filter(|d| d.storage == storage && !d.type_name.starts_with("gl_"))
    {
        let path = match (declaration.is_block, declaration.name.as_str()) {
            (true, "") => "",
            (true, _) => &declaration.type_name,
            (false, name) => name,
        };
        flatten(declaration, path, declaration, &mut room, &mut found);
    }
    found
}

fn flatten(
    declaration: &Declaration,
    path: &str,
    root: &Declaration,
    room: &mut usize,
    found: &mut Vec<Output>,
) {
    let elements = declaration.array.map_or(1, |length| length as usize).min(MOST_OUTPUTS);
    if let Some(glsl_type) =
        declaration.glsl_type().filter(|numeric| numeric.scalar != Scalar::Double && elements > 0)
    {
        let (flat, noperspective) =
            (declaration.flat || root.flat, declaration.noperspective || root.noperspective);
        let whole = Output { name: path.to_owned(), glsl_type, elements, flat, noperspective };
        let element = |element| Output { name: format!("{path}[{element}]"), elements: 1, ..whole };
        match whole.components() {
            ..=PASS_COMPONENTS => found.push(whole),
            _ => found.extend((0..elements).map(element)),
        }
    }
    for (element, member) in
        (0..elements).flat_map(|element| declaration.members.iter().map(move |member| (element, member)))
    {
        let Some(left) = room.checked_sub(1).filter(|_| found.len() < MOST_OUTPUTS) else { return };
        *room = left;
        let owner = if declaration.array.is_some() { format!("{path}[{element}]") } else { path.to_owned() };
        flatten(member, format!("{owner}.{}", member.name).trim_start_matches('.'), root, room, found);
    }
}
