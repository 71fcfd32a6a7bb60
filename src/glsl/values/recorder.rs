//! The GLSL that keeps one site's value during a run, and gives it out at the end.

use serde::{Deserialize, Serialize};

use super::{Instrumentation, WATCH};
use crate::{
    glsl::{
        FIRST_PRIMITIVE, ORIGIN, PICK_LOCATION, RESULT_BLOCKS, Scalar, Sources, Type,
        headroom::with_max_vertices,
        instrument::free_pick_location,
        mentions,
        rewrite::rewrite,
        tree::{Kind, Rewriter, Tree},
    },
    preset::Stage,
};

/// A uniform `(site, from, until, nth)`. Time counts the stretches that a run begins, from 1. The answer
/// is the site's last visit before `until`, or if that is before `from` its first since; but of a
/// stretch no later visit than its `nth`, from 0.
pub const QUESTION: &str = "vertexlabQuestion";

/// A uniform `(column, half, emit)`: which numbers of the value are wanted, and from which emitted vertex or
/// invocation.
pub const PART: &str = "vertexlabPart";

/// The output: a word for the visit's time and the value's type, and three numbers.
pub const ANSWER: &str = "vertexlabAnswer";

const SCALARS: [Scalar; 4] = [Scalar::Float, Scalar::Int, Scalar::Uint, Scalar::Bool];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Goal {
    /// Answer questions about one run.
    Values,
    /// Draw the watched expression in place of the colour.
    Color,
}

pub struct Answer {
    /// 0 if the site was not visited.
    pub time: i32,
    pub glsl_type: Type,
    /// For a stretch, the first is how often it had been visited by then.
    pub numbers: [f64; 3],
}

impl Answer {
    /// `None` for a target that is still as it was cleared.
    pub fn read([head, words @ ..]: [i32; 4]) -> Option<Self> {
        let field = |shift: i32| (head >> shift & 3) as usize;
        let glsl_type = Type { scalar: SCALARS[field(4)], columns: field(2) + 1, rows: field(0) + 1 };
        let number = |word: i32| match glsl_type.scalar {
            Scalar::Float => f32::from_bits(word as u32).into(),
            Scalar::Uint => (word as u32).into(),
            _ => word.into(),
        };
        (head >= 0).then(|| Self { time: head >> 6, glsl_type, numbers: words.map(number) })
    }
}

/// The evaluation shader that hands on the answer of one run of a control shader.
pub fn pass_answer() -> String {
    format!(
        "#version 400 core
        layout(isolines, point_mode) in; in ivec4 {ANSWER}s[]; uniform ivec3 {PART}; flat out ivec4 {ANSWER};
        void main() {{ {ANSWER} = {ANSWER}s[min({PART}.z, gl_PatchVerticesIn - 1)]; }}"
    )
}

/// `source` is desktop GLSL that already calls the recorder, and `program` is the user's.
pub fn add(source: &str, instrumentation: &Instrumentation, program: &Sources) -> Option<String> {
    let has_geometry = program.emitter().is_some();
    let mut before = recorder(!instrumentation.watch.is_empty());
    let run = "vertexlabGlobals(); vertexlabRun();";
    let primitive = format!("(gl_PrimitiveID + {FIRST_PRIMITIVE})");
    let mut names = vec![("main", "vertexlabRun")];
    let (source, after) = match instrumentation.stage {
        Stage::Vertex => (
            source.to_owned(),
            format!("flat out ivec4 {ANSWER}; void main() {{ {run} {ANSWER} = vertexlabTell(); }}"),
        ),
        Stage::TessControl => {
            // The user's levels could throw the patch away, and the answer with it.
            before += &format!(
                "out ivec4 {ANSWER}s[]; float vertexlabOuter[4], vertexlabInner[2]; void vertexlabGlobals(); void vertexlabEnd();"
            );
            names = vec![("gl_TessLevelOuter", "vertexlabOuter"), ("gl_TessLevelInner", "vertexlabInner")];
            let end = format!(
                "{ANSWER}s[gl_InvocationID] = vertexlabTell(); gl_TessLevelOuter = float[](1, 1, 1, 1);"
            );
            (with_calls_in_main(source)?, format!("void vertexlabEnd() {{ {end} }}"))
        }
        Stage::TessEvaluation => {
            // Every vertex of the patch is recorded, and only the wanted one answers.
            let wanted =
                format!("{PART}.z / {}", if program.get(Stage::Geometry).is_some() { 1024 } else { 1 });
            let tell = format!("{ANSWER} = {ORIGIN}.z == {wanted} ? vertexlabTell() : ivec4(-1);");
            (
                source.to_owned(),
                format!("layout(point_mode) in; flat out ivec4 {ANSWER}; void main() {{ {run} {tell} }}"),
            )
        }
        Stage::Geometry => {
            before += "void vertexlabNothing() {}";
            names.extend(["EmitVertex", "EndPrimitive"].map(|name| (name, "vertexlabNothing")));
            names.extend(["line_strip", "triangle_strip"].map(|name| (name, "points")));
            let has_invocations = mentions(source, "invocations");
            let is_asked =
                if has_invocations { format!("gl_InvocationID == {PART}.z / 4096") } else { "true".into() };
            let tell = format!("{ANSWER} = vertexlabTell(); if ({is_asked}) EmitVertex();");
            // The answer is all that the copy emits, and it may not fit beside the user's many vertices.
            (
                with_max_vertices(source, 1, "")?,
                format!("flat out ivec4 {ANSWER}; void main() {{ {run} {tell} }}"),
            )
        }
        Stage::Compute => {
            let block =
                format!("layout(std430) buffer {} {{ ivec4 vertexlabOthers, {ANSWER}; }};", RESULT_BLOCKS[1]);
            let tell = format!("if (int(gl_LocalInvocationIndex) == {PART}.z) {ANSWER} = vertexlabTell();");
            (source.to_owned(), format!("{block} void main() {{ {run} {tell} }}"))
        }
        Stage::Fragment => {
            if !has_geometry {
                before += &format!("uniform int {FIRST_PRIMITIVE};");
                names.push(("gl_PrimitiveID", &primitive));
            }
            let (output, tell) = match instrumentation.goal {
                Goal::Color => ("vec4", "vertexlabPaint(ivec2(gl_FragCoord));".to_owned()),
                Goal::Values if has_geometry => {
                    before += &format!("flat in ivec3 {ORIGIN};");
                    ("ivec4", format!("vertexlabTell(); if ({ORIGIN}.z != {PART}.z) discard;"))
                }
                Goal::Values => ("ivec4", "vertexlabTell();".to_owned()),
            };
            before += PAINT;
            let output = format!("layout(location = {PICK_LOCATION}) out {output} {ANSWER};");
            (free_pick_location(source), format!("{output} void main() {{ {run} {ANSWER} = {tell} }}"))
        }
    };
    Some(rewrite(&source, &before, &names, &after))
}

/// `barrier` may stand only in `main` itself, so a control shader's keeps its name.
fn with_calls_in_main(source: &str) -> Option<String> {
    let tree = Tree::of(source);
    let (mut text, main) = (Rewriter::new(&tree), tree.main()?);
    for exit in main.descendants().filter(|node| node.kind() == Kind::Jump && node.text() == "return") {
        text.wrap(exit.tokens(), "{ vertexlabEnd(); ", " }");
    }
    text.insert_after(main.key(), " vertexlabGlobals();");
    text.insert_before(main.tokens().end - 1, "vertexlabEnd(); ");
    Some(text.finish())
}

/// Every call is written out by the compiler, thousands of times in a large shader, so each operation here counts.
fn recorder(has_watch: bool) -> String {
    let is_asked = match has_watch {
        true => format!(
            "vertexlabMuted = vertexlabMuted && site != {WATCH}; bool asked = !vertexlabMuted && site == {QUESTION}.x;"
        ),
        false => format!("bool asked = site == {QUESTION}.x;"),
    };
    let timely = format!("any(lessThan(ivec2(vertexlabTime, vertexlabClock), {QUESTION}.yz))");
    let keep = |code: usize, rows: usize, bits: &str| {
        let components = &"xyzw"[..rows];
        format!(
            "if (kept) {{ vertexlabTime = vertexlabClock; vertexlabType = {code}; vertexlabBits.{components} = {bits}; }}"
        )
    };
    let keep_visits = keep(16, 1, "vertexlabVisits");
    let mut text = format!(
        "uniform ivec4 {QUESTION}; uniform ivec3 {PART};
        int vertexlabClock = 1, vertexlabVisits = 0, vertexlabTime = 0, vertexlabType = 0;
        ivec4 vertexlabBits = ivec4(0); bool vertexlabMuted = false;
        void vertexlabMark(int site) {{
            vertexlabClock++;
            {is_asked}
            bool kept = all(bvec3(asked, {timely}, vertexlabVisits <= {QUESTION}.w));
            vertexlabVisits += int(asked);
            {keep_visits}
        }}
        ivec4 vertexlabTell() {{
            ivec3 numbers = {PART}.y == 0 ? vertexlabBits.xyz : vertexlabBits.www;
            return ivec4(min(vertexlabTime, 0x1ffffff) * 64 + vertexlabType, numbers);
        }}\n"
    );
    for code in 0..64 {
        let kept_type =
            Type { scalar: SCALARS[code >> 4], columns: (code >> 2 & 3) + 1, rows: (code & 3) + 1 };
        let column = match kept_type {
            Type { columns: 1, .. } => "value".to_owned(),
            Type { scalar: Scalar::Float, rows: 2.., columns } => {
                format!("value[min({PART}.x, {})]", columns - 1)
            }
            _ => continue,
        };
        let whole = Type { scalar: Scalar::Int, columns: 1, ..kept_type };
        let convert =
            if kept_type.scalar == Scalar::Float { "floatBitsToInt".to_owned() } else { whole.to_string() };
        text += &format!(
            "void vertexlabKeep(int site, {kept_type} value) {{
                {is_asked} {whole} bits = {convert}({column}); bool kept = all(bvec2(asked, {timely})); {}
            }}\n",
            keep(code, kept_type.rows, "bits")
        );
    }
    text
}

/// NaN is striped and infinity chequered, so that neither passes for a colour. They are told by
/// their bits, since a compiler may assume that `isnan` is never true.
const PAINT: &str = "
    vec4 vertexlabPaint(ivec2 pixel) {
        if (vertexlabTime == 0) return vec4(vec3((pixel.x | pixel.y) % 4 == 0 ? 0.4 : 0.15), 1.0);
        vertexlabBits *= ivec4(lessThanEqual(ivec4(0, 1, 2, 3), ivec4(vertexlabType % 4)));
        bool real = vertexlabType < 16;
        ivec4 size = real ? vertexlabBits & 0x7fffffff : ivec4(0);
        if (any(greaterThan(size, ivec4(0x7f800000))))
            return (pixel.x + pixel.y) / 6 % 2 == 0 ? vec4(1, 0, 1, 1) : vec4(0.4, 0, 0.4, 1);
        if (any(equal(size, ivec4(0x7f800000))))
            return (pixel.x / 6 + pixel.y / 6) % 2 == 0 ? vec4(0, 1, 1, 1) : vec4(0, 0.4, 0.4, 1);
        vec4 value = real ? intBitsToFloat(vertexlabBits)
            : vertexlabType / 16 == 2 ? vec4(uvec4(vertexlabBits)) : vec4(vertexlabBits);
        return vec4(vertexlabType % 4 == 0 ? value.xxx : value.xyz, 1.0);
    }";
