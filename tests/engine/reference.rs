//! The built-ins against the driver, and what is known about a shader's own names.

use vertexlab::{
    glsl::{BuiltIn, Dialect, reference::Reference},
    preset::{Choice, Draw, Preset, Stage},
};

use crate::support::{Lab, assert_none, draw, for_all, text};

/// A function that uses a built-in with exactly the types of its signature, in one size.
fn trial(signature: &str, number: usize, size: usize) -> String {
    let concrete = |word: &str| match (word, size) {
        ("genType", 1) => "float".to_owned(),
        ("genIType", 1) => "int".to_owned(),
        ("genUType", 1) => "uint".to_owned(),
        ("genBType", 1) => "bool".to_owned(),
        ("genType", _) => format!("vec{size}"),
        ("genIType" | "genUType" | "genBType", _) => format!("{}vec{size}", word[3..4].to_lowercase()),
        ("vec" | "ivec" | "bvec" | "mat", _) => format!("{word}{}", size.max(2)),
        _ => word.to_owned(),
    };
    let (result, rest) = signature.split_once(' ').unwrap();
    let Some((name, parameters)) = rest.trim_end_matches(')').split_once('(') else {
        return match result {
            "gl_PerVertex" => format!("vec4 f{number}() {{ return gl_in[0].gl_Position; }}\n"),
            _ => format!("{result} f{number}() {{ return {}; }}\n", rest.replace("[]", "[0]")),
        };
    };
    // A control shader may wait only in `main`.
    if name == "barrier" {
        return String::new();
    }
    let (mut declared, mut arguments) = (Vec::new(), Vec::new());
    for parameter in parameters.split(", ").filter(|parameter| !parameter.is_empty()) {
        match parameter.trim_start_matches("out ").split(' ').collect::<Vec<_>>()[..] {
            ["const", type_name, _] => arguments.push(format!("{type_name}(1)")),
            ["image2D", _] => arguments.push("anImage".to_owned()),
            [type_name, "place"] if name == "atomicAdd" => arguments.push(format!("shared_{type_name}")),
            [type_name, _] => {
                arguments.push(format!("a{}", declared.len()));
                declared.push(format!("{} a{}", concrete(type_name), declared.len()));
            }
            _ => panic!("{signature}"),
        }
    }
    let (result, keyword) = (concrete(result), if result == "void" { "" } else { "return" });
    format!("{result} f{number}({}) {{ {keyword} {name}({}); }}\n", declared.join(", "), arguments.join(", "))
}

#[test]
fn every_signature_compiles_wherever_it_is_offered() {
    let mut lab = Lab::new();
    let desktop =
        [110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450].map(|version| (version, false));
    let dialects = desktop.into_iter().chain([100, 300, 310, 320].map(|version| (version, true)));
    let mut failures = Vec::new();
    for dialect in dialects.map(|(version, es)| Dialect { version, es }) {
        let has_geometry = dialect.version >= if dialect.es { 320 } else { 150 };
        let source = |stage: Stage| {
            let signatures = BuiltIn::all().flat_map(|built_in| built_in.signatures(stage, dialect));
            let sized = signatures.flat_map(|signature| (1..=4).map(move |size| (signature, size)));
            let trials: String =
                sized.enumerate().map(|(n, (signature, size))| trial(signature, n, size)).collect();
            assert!(trials.contains("smoothstep"));
            let precision = match (dialect.es, dialect.version) {
                (true, 100) => "precision highp float;",
                (true, _) => "precision highp float; precision highp sampler3D;",
                _ => "",
            };
            let (layout, body) = match stage {
                Stage::Vertex => ("", "gl_Position = vec4(0.0);"),
                Stage::Geometry => ("layout(triangles) in; layout(points, max_vertices = 1) out;", ""),
                Stage::TessControl => ("layout(vertices = 3) out;", "barrier();"),
                Stage::TessEvaluation => ("layout(triangles) in;", ""),
                Stage::Fragment => ("", ""),
                Stage::Compute => (
                    "layout(local_size_x = 1) in; shared int shared_int; shared uint shared_uint;
                     layout(r32f) uniform highp image2D anImage;",
                    "barrier();",
                ),
            };
            format!("{}\n{precision}{layout}\n{trials}void main() {{ {body} }}", dialect.directive())
        };
        let mut own = draw(&source(Stage::Vertex), &source(Stage::Fragment), "count: 3");
        own.geometry = has_geometry.then(|| text(&source(Stage::Geometry)));
        [own.tess_control, own.tess_evaluation] = [Stage::TessControl, Stage::TessEvaluation]
            .map(|stage| (dialect.version >= 400).then(|| text(&source(stage))));
        let has_compute = dialect.version >= if dialect.es { 310 } else { 430 };
        let dispatch =
            has_compute.then(|| Draw { compute: Some(text(&source(Stage::Compute))), ..Draw::default() });
        let drawn = lab.draw(
            &Preset { draws: [own].into_iter().chain(dispatch).collect(), ..Preset::default() },
            [4, 4],
        );
        for program in drawn.plan.draws.iter().map(|draw| &draw.program) {
            let errors: Vec<_> =
                program.latest.raw_log.lines().filter(|line| line.contains("error")).take(4).collect();
            failures.push(program.is_broken().then(|| format!("{dialect}: {errors:?}")));
        }
    }
    assert_none(failures);
}

#[test]
fn every_built_in_has_help() {
    assert_none(BuiltIn::all().map(|own| (!own.help.ends_with('.')).then(|| own.name.to_owned())));
}

const VERTEX: &str = "#version 330 core\nout vec3 v_color;\nout vec2 v_uv;\nvoid main() {}";
const FRAGMENT: &str = "#version 330 core
#define TAU 6.28
struct Light { vec3 place; float powers[2]; };
uniform Light lights[4];
uniform Fog { float density; };
uniform Sun { vec2 angles; } sun;
uniform mat3 turn; // into the world
float glow(vec2 spot, float size) { float hidden = size; return hidden; }
void main() {
    float size = mix(1.0, 2.0, 0.5), other = 2.0;
    for (int i = 0; i < 4; i++) { float inner; }
    HERE
}";

/// `|` marks the start of the word.
fn reference<T>(source: &str, stage: Stage, ask: impl FnOnce(&Reference<'_>, usize) -> T) -> T {
    let (at, source) = (source.find('|').unwrap(), source.replace('|', ""));
    ask(&Reference::new(&source, stage, (stage != Stage::Vertex).then_some((Stage::Vertex, VERTEX))), at)
}

#[track_caller]
fn check(source: &str, stage: Stage, offered: &str, withheld: &str) {
    let entries = reference(source, stage, |reference, at| reference.completions(at));
    let has = |word: &str| entries.iter().any(|entry| entry.word == word.replace('·', " "));
    assert_none(
        offered.split_whitespace().map(|word| (!has(word)).then(|| format!("no {word} in {source}"))),
    );
    assert_none(withheld.split_whitespace().map(|word| has(word).then(|| format!("{word} in {source}"))));
}

#[test]
fn suggestions_suit_the_stage_and_the_dialect() {
    check(
        "|",
        Stage::Vertex,
        "gl_Position attribute texture2D sin",
        "gl_FragColor texture gl_VertexID dFdx uint",
    );
    check("|", Stage::Fragment, "gl_FragColor discard varying", "gl_Position attribute round");
    check("#version 300 es\n|", Stage::Fragment, "texture dFdx round", "texture2D gl_FragColor fma varying");
    check(
        "// a\n#version 330\n|",
        Stage::Geometry,
        "EmitVertex gl_in triangle_strip",
        "discard gl_FragCoord",
    );
    check("#version 330\nvoid main() { gl_in[0].|", Stage::Geometry, "gl_Position", "x");
}

#[test]
fn suggestions_follow_scopes_and_types() {
    for (typed, offered, withheld) in [
        ("|", "TAU Light lights density sun glow size other v_color", "hidden spot i inner place angles"),
        ("for (int k = 0; |", "k", "i"),
        ("lights[i + 1].|", "place powers", "x angles"),
        ("lights[0].place.|", "x z xyz rgb", "w a rgba place"),
        ("lights[0].powers.|", "", "x"),
        ("sun.angles.|", "xy st", "z"),
        ("turn[0].|", "xyz", "w"),
        ("gl_FragCoord.xy.|", "x y", "z"),
        ("texture(image, v_uv).|", "rgba", ""),
        ("size.|", "", "x"),
        ("vec3 |", "", "size sin"),
        ("}\nin |", "vec3·v_color vec2·v_uv", "sin"),
        ("}\nin vec2 |", "v_uv", "v_color"),
    ] {
        check(&FRAGMENT.replace("HERE", typed), Stage::Fragment, offered, withheld);
    }
}

#[test]
fn words_are_explained_and_traced_to_their_declarations() {
    for (typed, word, line, says) in [
        ("|size", "size", Some(10), "float size = mix(1.0, 2.0, 0.5), other = 2.0"),
        ("|glow(a, b)", "glow", Some(8), "float glow(vec2 spot, float size)"),
        ("|turn", "turn", Some(7), "into the world"),
        ("|TAU", "TAU", Some(2), "#define TAU 6.28"),
        ("lights[1].|place", "place", Some(3), "vec3 place"),
        ("sun.angles.|yx", "yx", None, "The second and first components of a `vec2`"),
        ("|cross", "cross", None, "vec3 cross(vec3 a, vec3 b)"),
        ("|gl_VertexID", "gl_VertexID", None, "A fragment shader in GLSL 3.30 has no"),
        ("|v_uv", "v_uv", None, "vertex shader, on its line 3"),
    ] {
        reference(&FRAGMENT.replace("HERE", typed), Stage::Fragment, |reference, at| {
            let definition = reference.definition(at..at + word.len());
            assert_eq!(definition.map(|(_, position)| position.line), line, "{typed}");
            let help = reference.help(at..at + word.len()).unwrap();
            assert!(help.help.contains(says) || help.code.contains(&says.to_owned()), "{help:?}");
        });
    }
}

#[test]
fn half_typed_source_is_read_anywhere() {
    let pieces: Vec<_> =
        "struct |uniform |vec3 |in |a|b |é|.|,|;|(|)|[|]|{|}|#define |/*|\n|gl_in|1".split('|').collect();
    let source = proptest::collection::vec(proptest::sample::select(pieces), 0..30);
    for_all(60, source, |pieces| {
        let source = pieces.concat();
        let reference = Reference::new(&source, Stage::ALL[source.len() % 3], None);
        for (at, character) in source.char_indices() {
            reference.completions(at);
            reference.help(at..at + character.len_utf8());
        }
    });
}

#[test]
fn an_operator_shows_its_expressions_type() {
    for (typed, code, says) in [
        ("turn |* lights[0].place;", "turn * lights[0].place", "This is a `vec3`."),
        ("7 |/ 2;", "7 / 2", "This is an `int`, and always 3."),
        ("turn|[1];", "turn[1]", "This is a `vec3`."),
        (
            "|mix(v_color, turn[0], size);",
            "genType mix(genType x, genType y, genType a)",
            "Here it gives a `vec3`.",
        ),
    ] {
        let source = FRAGMENT
            .replace("HERE", typed)
            .replace("#version 330 core", "#version 330 core\nin vec3 v_color;");
        let length = if typed.starts_with("|mix") { 3 } else { 1 };
        let help = reference(&source, Stage::Fragment, |reference, at| reference.help(at..at + length))
            .expect(typed);
        assert!(help.code[0] == code && help.help.contains(says), "{help:?}");
    }
}

#[test]
fn a_call_has_the_signatures_of_its_function_struct_or_macro() {
    for (name, expected) in [
        ("glow", "float glow(vec2 spot, float size)"),
        ("cross", "vec3 cross(vec3 a, vec3 b)"),
        ("Light", "Light(vec3 place, float[2] powers)"),
        ("TWICE", "TWICE(x)"),
        ("vec3", ""),
    ] {
        let source = FRAGMENT.replace("HERE", &format!("\n#define TWICE(x) x + x\n|{name}("));
        let found =
            reference(&source, Stage::Fragment, |reference, at| reference.signatures(at..at + name.len()));
        assert_eq!(found.concat(), expected);
    }
}
