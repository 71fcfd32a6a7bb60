//! three.js: the names that it declares for a shader, and the chunks that a shader includes from it.

use super::{code::Code, parts::Shader, wrapper::Wrapper};
use crate::{
    glsl::{Storage, include},
    import::Import,
    preset::{Source, Stage},
    scene::conventions::Playground,
};

/// The part of `<common>` that shaders most often want.
const COMMON: &str = "#define PI 3.141592653589793
#define PI2 (2.0 * PI)
#define PI_HALF (0.5 * PI)
#define RECIPROCAL_PI (1.0 / PI)
#define EPSILON 1e-6
#define saturate(x) clamp(x, 0.0, 1.0)
float rand(vec2 seed) { return fract(43758.5453 * sin(dot(seed, vec2(12.9898, 78.233)))); }
";

/// What each chunk comes to for a plain mesh, with no bones, morphs or instances.
const CHUNKS: [(&str, &str); 5] = [
    ("<common>", COMMON),
    ("<begin_vertex>", "vec3 transformed = position;\n"),
    ("<beginnormal_vertex>", "vec3 objectNormal = normal;\n"),
    ("<defaultnormal_vertex>", "vec3 transformedNormal = normalMatrix * objectNormal;\n"),
    (
        "<project_vertex>",
        "vec4 mvPosition = modelViewMatrix * vec4(transformed, 1.0);\ngl_Position = projectionMatrix * mvPosition;\n",
    ),
];

/// What an `InstancedMesh` has for each instance, and what stands in for it.
const INSTANCED: [(&str, &str); 2] = [
    ("instanceMatrix", "const mat4 instanceMatrix = mat4(1.0);"),
    ("instanceColor", "const vec3 instanceColor = vec3(1.0);"),
];

fn text_of(chunk: &str) -> Option<&'static str> {
    CHUNKS.iter().find(|(name, _)| *name == chunk).map(|(_, text)| *text)
}

pub fn has_chunks(shader: &Shader) -> bool {
    let is_its = |chunk: &&str| text_of(chunk).is_some() || chunk.ends_with("_fragment>");
    shader.code.version.is_none() && include::chunks(&shader.input.text).iter().any(is_its)
}

/// Gives the preset the shader's chunks, and reads the shader again with them.
pub fn add_chunks(shader: &mut Shader, import: &mut Import) {
    let written = import.preset.glsl(&shader.source).cloned().unwrap_or_default();
    for chunk in include::chunks(&written) {
        let problem = match text_of(chunk) {
            Some(_) if chunk == "<common>" => Some("but for its constants, `saturate` and `rand`"),
            Some(_) => None,
            None => Some("which is empty here"),
        };
        if let Some(problem) = problem {
            import.left_out(&shader.input, None, format!("three.js's chunk `{chunk}`, {problem}"));
        }
        import
            .preset
            .shaders
            .insert(chunk.to_owned(), Source::Text(text_of(chunk).unwrap_or_default().into()));
    }
    if let Ok(text) = include::expand(&import.preset, &shader.source) {
        shader.code = Code::new(text, shader.stage);
    }
}

pub fn wrapper(shader: &Shader, import: &mut Import) -> Wrapper {
    let (code, mut wrapper) = (&shader.code, Wrapper::webgl_2(&[&shader.code]));
    if shader.stage == Stage::Vertex {
        wrapper.line("#define attribute in\n#define varying out");
        // `vec3 normal = normalMatrix * normal;` declares one name and uses another.
        let given = |name: &str| match name {
            "color" => code.uses_undeclared(name),
            "normal" | "uv" => code.mentions(name),
            _ => true,
        };
        wrapper.declare(Playground::ThreeJs, code, given);
        for (name, line) in INSTANCED.into_iter().filter(|(name, _)| code.uses_undeclared(name)) {
            wrapper.line(line);
            let what = format!("the instances; `{name}` is that of one plain mesh");
            import.left_out(&shader.input, shader.line_of(name), what);
        }
    } else {
        wrapper.line("#define varying in");
        if code.globals(Storage::Out).next().is_none() {
            wrapper.line("#define gl_FragColor threeColor\nout vec4 threeColor;");
        }
        let given = |name: &str| ["viewMatrix", "cameraPosition", "isOrthographic"].contains(&name);
        wrapper.declare(Playground::ThreeJs, code, given);
    }
    import.added(
        &shader.input,
        None,
        "a wrapper with `#version 300 es`, a precision and what three.js declares",
    );
    wrapper
}
