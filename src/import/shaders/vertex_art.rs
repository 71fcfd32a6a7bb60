//! vertexshaderart: a vertex shader that is given nothing but each vertex's number.

use serde_json::Value;

use super::{
    body, companion,
    parts::{Part, Shader},
    program,
    samplers::Images,
    uniforms,
    wrapper::{self, Wrapper},
};
use crate::{
    counts::counted,
    glsl::{Dialect, Storage, include},
    import::{Import, ImportError, Input, remark::plain},
    preset::{Attribute, Blend, BlendFactor, Compare, Draw, Mode, Rgba, Stage, State, Uniform, reals},
    scene::conventions::Playground,
};

const PLAYGROUND: Option<Playground> = Some(Playground::VertexShaderArt);

/// What the site starts with, and the most that it allows.
const USUAL_COUNT: u64 = 10_000;
const MOST_COUNT: u64 = 100_000;

const MODES: [(&str, Mode); 7] = [
    ("POINTS", Mode::Points),
    ("LINES", Mode::Lines),
    ("LINE_STRIP", Mode::LineStrip),
    ("LINE_LOOP", Mode::LineLoop),
    ("TRIANGLES", Mode::Triangles),
    ("TRI_STRIP", Mode::TriangleStrip),
    ("TRI_FAN", Mode::TriangleFan),
];

/// The text does not say how it is drawn, so that is a guess.
pub fn import_file(shader: &Shader, import: &mut Import) {
    let mode = if shader.code.mentions("gl_PointSize") { Mode::Points } else { Mode::Lines };
    let what = format!(
        "{}, drawn as `{mode:?}`; the site keeps both settings outside the shader",
        counted(USUAL_COUNT, "vertex")
    );
    import.added(&shader.input, None, what);
    add(shader, mode, USUAL_COUNT, import);
}

pub fn import_export(input: &Input, json: &Value, import: &mut Import) -> Result<(), ImportError> {
    let settings = &json["settings"];
    let text =
        settings["shader"].as_str().ok_or_else(|| input.error(None, "its `settings` hold no `shader`"))?;
    let tab = input.part("shader", text);
    let shader = Shader::new(&tab, Part::whole(&tab, Some(Stage::Vertex)), import)?;
    let mode =
        MODES.iter().find(|(name, _)| settings["mode"] == *name).map_or(Mode::Lines, |(_, mode)| *mode);
    let count = settings["num"].as_u64().unwrap_or(USUAL_COUNT);
    if count > MOST_COUNT {
        let cause = format!("it asks for {count} vertices, and the limit is {MOST_COUNT}, as on the site");
        return Err(ImportError::OverLimit { file: input.label.clone(), cause });
    }
    if let Ok(background) = serde_json::from_value::<[f64; 4]>(settings["backgroundColor"].clone()) {
        import.preset.clear = Rgba(reals(background));
    }
    import.entitle(json["name"].as_str());
    if let Some(author) = json["owner"]["username"].as_str().or(json["username"].as_str()) {
        import.describe(&format!("By {}.", plain(author)));
    }
    add(&shader, mode, count, import);
    Ok(())
}

fn add(shader: &Shader, mode: Mode, count: u64, import: &mut Import) {
    import.describe("Read as a shader for vertexshaderart.");
    let dialect = wrapper::dialect(std::slice::from_ref(shader), PLAYGROUND);
    let mut wrapper = Wrapper::for_dialect(shader, dialect, import);
    wrapper.line(include::ZEROING);
    wrapper.declare(Playground::VertexShaderArt, &shader.code, |_| true);
    if !shader.code.declares_global("v_color") {
        wrapper.line("varying vec4 v_color;");
    }
    wrapper.line("\n// A point is one pixel unless the shader says otherwise.\n#define main artMain");
    wrapper.after += "#undef main\n\nvoid main() {\n    gl_PointSize = 1.0;\n    artMain();\n}\n";
    import.added(&shader.input, None, "a wrapper that declares the site's inputs, and a fragment shader");

    let numbers: String = (0..count).map(|id| format!("{id}\n")).collect();
    let buffer = body::add_numbers("ids", format!("\n// vertexId\n{numbers}"), import);
    let blend = Blend { destination: BlendFactor::OneMinusSrcAlpha, ..Blend::default() };
    let mut draw = Draw {
        attributes: vec![Attribute {
            name: Some("vertexId".to_owned()),
            buffer,
            size: 1,
            ..Attribute::default()
        }],
        mode,
        count: Some(count as i64),
        state: State { depth: Some(Compare::Less), blend: Some(blend), ..State::default() },
        ..Draw::default()
    };
    draw.uniforms.insert("background".to_owned(), Uniform::Value(import.preset.clear.0.to_vec()));
    let whole = wrapper.put_around(shader, "vertexshaderart", &mut draw, import);
    draw.fragment = companion::fragment(&whole, whole.code.version.unwrap_or(Dialect::WEBGL_1)).source;
    for uniform in whole.code.globals(Storage::Uniform) {
        uniforms::list(&mut draw, &whole, uniform, PLAYGROUND, &mut Images::new(Vec::new()), import);
    }
    program::push(draw, std::slice::from_ref(shader), import);
}
