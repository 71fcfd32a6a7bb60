//! The tree of a shader: against the driver's reflection, the specification's rules, and half-typed text.

use std::{fs, path::Path};

use proptest::{collection::vec, sample::select};
use vertexlab::{
    document::Document,
    glsl::{
        self, Declaration, Dialect, Message, Severity, Sources, Storage, Support, Type, declarations, es,
        guard::{self, LoopLimit},
        reference::Reference,
        tree::{Kind, Rewriter, Symbol, Tree},
        values::{self, Goal, Instrumentation},
    },
    preset::Stage,
    scene::Scene,
};

use crate::support::*;

/// The text comes back, and each token is in exactly one place in the tree.
fn assert_lossless(source: &str) {
    let tree = Tree::of(source);
    assert_eq!(Rewriter::new(&tree).finish(), source);
    assert_eq!(tree.root().tokens(), 0..tree.tokens().len() - 1, "{source}");
    for node in tree.nodes() {
        let mut end = node.tokens().start;
        for child in node.children() {
            assert!(end <= child.tokens().start && child.tokens().end <= node.tokens().end, "{source}");
            end = child.tokens().end;
        }
    }
}

/// Each declaration, and each use of a name, with its type.
fn names_and_types(tree: &Tree, function: &str) -> Vec<String> {
    let node = tree.root().children().find(|node| node.text() == function).expect(function);
    let named = node
        .descendants()
        .filter(|node| matches!(node.kind(), Kind::Declarator | Kind::Name | Kind::Call | Kind::Member));
    named.map(|node| format!("{}: {:?}", node.text(), tree.type_name(node.data_type()))).collect()
}

/// Where the tree disagrees with a program that the driver has linked. `None` if it has not.
fn disagreements(lab: &mut Lab, sources: Sources) -> Option<Vec<String>> {
    let build = lab.0.compile(sources);
    let interface = build.interface.as_ref()?;
    let trees: Vec<_> = build.sources.stages.iter().map(|(_, text)| Tree::of(text)).collect();
    let inputs = interface.inputs.iter().map(|input| (&input.name, input.glsl_type));
    let reflected = inputs.chain(interface.uniforms.iter().map(|uniform| (&uniform.name, uniform.glsl_type)));
    let errors = trees.iter().flat_map(|tree| tree.error_lines()).map(|line| format!("error on line {line}"));
    let wrong = reflected.filter(|(name, _)| !name.starts_with("gl_")).filter_map(|(name, glsl_type)| {
        let found: Vec<String> = trees.iter().flat_map(|tree| types_of(tree, name)).collect();
        let is_it = |found: &String| found.split('[').next().and_then(Type::from_name) == Some(glsl_type);
        (!found.iter().any(is_it)).then(|| format!("{name} is {glsl_type}, not {found:?}"))
    });
    Some(errors.chain(wrong).collect())
}

/// Follows a name such as `lights[1].color` from each global or block that it may start at.
fn types_of(tree: &Tree, name: &str) -> Vec<String> {
    let parts: Vec<&str> = name.split(['.', '[']).collect();
    let roots = tree
        .symbols()
        .iter()
        .filter(|root| tree.name(root) == parts[0] && (root.is_global || root.scope.is_empty()));
    let follow = |root: &Symbol| {
        parts[1..].iter().try_fold(root.data_type.clone(), |owner, part| match part.strip_suffix(']') {
            Some(_) if owner.lengths.is_empty() => owner.record().map(|_| owner),
            Some(index) => owner.lengths[0]
                .is_none_or(|length| index.parse::<u32>().unwrap() < length)
                .then(|| owner.element()),
            None => tree
                .members(&owner)
                .find(|member| tree.name(member) == *part)
                .map(|member| member.data_type.clone()),
        })
    };
    roots.filter_map(|root| tree.type_name(&follow(root)?)).collect()
}

#[test]
fn every_lesson_parses_and_agrees_with_reflection() {
    let (mut lab, mut programs) = (Lab::new(), 0);
    for entry in fs::read_dir(in_repository("presets")).unwrap() {
        let Ok(document) = Document::open(&entry.unwrap().path()) else { continue };
        for sources in Scene::new(document.preset()).all_sources().flatten() {
            sources.stages.iter().for_each(|(_, text)| assert_lossless(text));
            let found = disagreements(&mut lab, sources);
            programs += usize::from(found.is_some());
            assert_eq!(found.unwrap_or_default(), [""; 0], "{}", document.preset().title);
        }
    }
    assert!(programs > 40, "{programs}");
}

/// `SHADERS=FOLDER cargo test --test engine other_peoples -- --ignored --nocapture`. The files end in `.vert`,
/// `.geom` or `.frag`.
#[test]
#[ignore = "needs a folder of shaders"]
fn other_peoples_shaders_parse_and_agree_with_reflection() {
    let (mut lab, folder) = (Lab::new(), std::env::var_os("SHADERS").expect("SHADERS names no folder"));
    let ([mut all, mut accepted, mut linked], mut faults) = ([0; 3], Vec::new());
    for file in fs::read_dir(Path::new(&folder)).unwrap().map(|entry| entry.unwrap().path()) {
        let stage = match file.extension().and_then(|extension| extension.to_str()) {
            Some("vert") => Stage::Vertex,
            Some("geom") => Stage::Geometry,
            _ => Stage::Fragment,
        };
        let text = String::from_utf8_lossy(&fs::read(&file).unwrap()).into_owned();
        assert_lossless(&text);
        let sources = with_partner(stage, &text);
        let refuses = |message: &Message| message.stage == Some(stage) && message.severity == Severity::Error;
        all += 1;
        // The driver keeps every program until it is next given a scene.
        if all % 500 == 0 {
            lab.0.stop();
        }
        if !lab.0.compile(sources.clone()).messages.iter().any(refuses) {
            let found = disagreements(&mut lab, sources.clone());
            let found: Option<Vec<String>> =
                found.map(|found| found.into_iter().chain(broken_copy(&mut lab, &sources, stage)).collect());
            (accepted, linked) = (accepted + 1, linked + usize::from(found.is_some()));
            let errors =
                || Tree::of(&text).error_lines().map(|line| format!("error on line {line}")).collect();
            faults.extend(
                found.unwrap_or_else(errors).first().map(|fault| format!("{}: {fault}", file.display())),
            );
        }
        assert_eq!(lab.0.loss(), None, "{}", file.display());
    }
    println!("{all} shaders, {accepted} accepted by the driver, {linked} linked and compared");
    assert_none(faults.into_iter().map(Some));
}

/// A stage zeroed, guarded, and with the recorder of live values, each as a whole program.
fn copies(sources: &Sources, stage: Stage) -> Vec<Sources> {
    let (support, limit) =
        (Support { desktop: 450, ..Support::default() }, LoopLimit { turns: 99, by_driver: false });
    let with = |stages: Vec<glsl::Prepared>, change: &dyn Fn(&str) -> Option<String>| {
        let changed =
            |each: glsl::Prepared| change(&each.text).filter(|_| each.stage == stage).unwrap_or(each.text);
        Sources::from_iter(stages.into_iter().map(|each| (each.stage, changed(each).into())))
    };
    let instrumentation = Instrumentation { stage, goal: Goal::Values, watch: String::new(), file: None };
    let recorded = values::copy(sources, &support, &instrumentation, true).ok();
    let guarded = |text: &str| Some(guard::guarded(&glsl::zeroed(text), stage, limit)?.text);
    let guarded = glsl::prepare(sources, &support).ok().map(|stages| with(stages, &guarded));
    guarded.into_iter().chain(recorded.map(|(stages, _)| with(stages, &|_| None))).collect()
}

fn broken_copy(lab: &mut Lab, sources: &Sources, stage: Stage) -> Option<String> {
    let is_error = |message: &&Message| message.severity == Severity::Error && message.stage.is_some();
    let mut error = |sources| Some(lab.0.compile(sources).messages.iter().find(is_error)?.text.clone());
    // The copies are desktop GLSL, which a few shaders cannot be made into.
    let plain = glsl::prepare(sources, &Support { desktop: 450, ..Support::default() }).ok()?;
    error(Sources::from_iter(plain.into_iter().map(|each| (each.stage, each.text.into()))))
        .is_none()
        .then_some(())?;
    copies(sources, stage).into_iter().find_map(error)
}

/// A program of the shader and as little else as it needs to link.
fn with_partner(stage: Stage, text: &str) -> Sources {
    let dialect = Dialect::of(text).unwrap_or(Dialect::WEBGL_1);
    let (version, word) = (dialect.directive(), if dialect.version < 130 { "varying" } else { "out" });
    let spelt = |input: &Declaration| {
        let length = input
            .array
            .filter(|_| stage == Stage::Fragment)
            .map_or(String::new(), |length| format!("[{length}]"));
        format!("{} {}{length};", input.type_name, input.name)
    };
    let inputs = declarations(text, stage).into_iter().filter(|input| input.storage == Storage::In);
    let outputs = inputs.map(|input| match input.is_block {
        true => format!(
            "out {} {{ {} }} fed;",
            input.type_name,
            input.members.iter().map(spelt).collect::<String>()
        ),
        false => format!("{} {word} {}", if input.flat { "flat" } else { "" }, spelt(&input)),
    });
    let vertex =
        format!("{version}\n{}\nvoid main() {{ gl_Position = vec4(0); }}", outputs.collect::<String>());
    let mut stages = vec![
        (Stage::Vertex, vertex.into()),
        (Stage::Fragment, format!("{version}\nvoid main() {{}}").into()),
    ];
    stages.retain(|(other, _)| *other != stage);
    stages.insert(usize::from(stage != Stage::Vertex), (stage, text.into()));
    Sources::from_iter(stages)
}

#[test]
fn conditions_macros_and_constants_come_out_as_the_driver_has_them() {
    let mut lab = Lab::new();
    for (before, length, expected) in [
        ("", "7 / 2", 3),
        (
            "#define A\n#define B 0\n#if defined(A) && defined B\n#define N 2\n#else\n#define N 5\n#endif",
            "N",
            2,
        ),
        ("#if 1 + 2 * 3 == 7 && !(4 >> 1 < 2) || 0\n#define N 4\n#endif", "N", 4),
        (
            "#if 0\n#if 1\n#define N 1\n#endif\n#elif __VERSION__ >= 400\n#define N 6\n#else\n#define N 7\n#endif",
            "N",
            6,
        ),
        ("#define TWICE(x) (2 * (x))\n#define F TWICE", "F(TWICE(1 + 1))", 8),
        ("#define JOIN(a, b) a ## b\nconst int n1 = 0x3;", "JOIN(n, 1) + 010", 11),
        ("const int N = 2;\n#define N (N + 1)", "N", 3),
        ("const float x = 2.5; const int table[] = int[](1, 2, 3);", "int(x * 2.0) + table.length()", 8),
        ("const int a = 3, b = a > 2 ? max(a, 9) : 1;", "b % 5", 4),
        ("const int lo\\\nng_name = 2;", "long_name", 2),
    ] {
        let text = format!(
            "#version 400\n{before}\nuniform float u[{length}]; out vec4 o; void main() {{ o = vec4(u[int(gl_FragCoord.x)]); }}"
        );
        assert_eq!(declarations(&text, Stage::Fragment)[0].array, Some(expected), "{text}");
        let build = lab.0.compile(with_partner(Stage::Fragment, &text));
        assert_eq!(build.interface.as_ref().expect(&text).uniforms.len(), expected as usize, "{text}");
        assert_lossless(&text);
    }
}

/// Each type is put to the driver too: only the overload that takes exactly that one gives a `bool`.
#[test]
fn expressions_have_the_types_that_the_driver_gives_them() {
    const HEAD: &str = "#version 400
        struct S { ivec2 a[2]; mat2x3 m; }; uniform S s; uniform Block { uvec3 u; }; uniform mat4 m; uniform vec4 v;
        uniform isampler2D whole; uniform sampler2DShadow shadow; uniform int n;
        float f(float x) { return x; } ivec2 f(int x) { return ivec2(x); } vec3 f(vec3 x) { return x; }";
    let cases = [
        ("m * v", "vec4"),
        ("s.m * v.xy", "vec3"),
        ("v.xyz * s.m", "vec2"),
        ("transpose(s.m)", "mat3x2"),
        ("s.m[1]", "vec3"),
        ("s.a[n].y", "int"),
        ("s.a[0] * 0.5", "vec2"),
        ("u + 1", "uvec3"),
        ("n << u.x", "int"),
        ("f(1)", "ivec2"),
        ("f(1.0)", "float"),
        ("f(u)", "vec3"),
        ("n > 0 ? n : 0.5", "float"),
        ("(n, v)", "vec4"),
        ("max(s.a[0], 1)", "ivec2"),
        ("max(v, 0)", "vec4"),
        ("sqrt(n)", "float"),
        ("step(0.5, v.xy)", "vec2"),
        ("length(v)", "float"),
        ("lessThan(v, v)", "bvec4"),
        ("floatBitsToUint(v.xy)", "uvec2"),
        ("bitCount(u)", "ivec3"),
        ("outerProduct(v.xyz, v.xy)", "mat2x3"),
        ("texture(whole, v.xy)", "ivec4"),
        ("texture(shadow, v.xyz)", "float"),
        ("textureSize(whole, 0)", "ivec2"),
        ("gl_FragCoord.zw", "vec2"),
        ("!true ? 1 : 2", "int"),
        ("mix(v, v, bvec4(true))", "vec4"),
        ("unpackUnorm4x8(u.x)", "vec4"),
        ("S(s.a, s.m).m", "mat2x3"),
    ];
    let (mut lab, all) = (Lab::new(), std::collections::BTreeSet::from(cases.map(|(_, name)| name)));
    for (expression, expected) in cases {
        let tree = Tree::of(&format!("{HEAD} void main() {{ {expression}; }}"));
        let found = tree.main().and_then(|main| main.child(0)?.child(0)).unwrap();
        assert_eq!(tree.type_name(found.data_type()).as_deref(), Some(expected), "{expression}");
        let overloads = all.iter().map(|name| {
            format!(
                "{} is({name} x) {{ return {}; }}",
                ["bool", "S"][usize::from(*name != expected)],
                ["true", "s"][usize::from(*name != expected)]
            )
        });
        let text = format!(
            "{HEAD} {} void main() {{ bool exact = is({expression}); }}",
            overloads.collect::<String>()
        );
        assert!(lab.0.compile(with_partner(Stage::Fragment, &text)).interface.is_some(), "{expression}");
    }
}

#[test]
fn both_sides_of_a_condition_on_the_drivers_macros_are_kept() {
    let source = "#ifdef GL_EXT_anything\n#define HAS\n#endif\n#ifdef HAS\nuniform float a;\n#else\nuniform float b;\n#endif";
    assert_eq!(declarations(source, Stage::Fragment).len(), 2);
    let muddled = "uniform float a[\n#ifdef GL_EXT_anything\n1\n#else\n2\n#endif\n];";
    assert_eq!(declarations(muddled, Stage::Fragment)[0].array, Some(2));
}

const PIECES: &str = "struct |uniform |const |layout|vec3 |float |void |in |out |a|b |f(|main|é|.|,|;|(|)|[|]|{|}|=|+|-|?|:|<|##|\
    if |else |for |while |do |switch |case |return |precision |1|0.5|\n| |\\\n|/*|*/|//|\n#define a |\n#define f(a) |\n#if |\n#ifdef GL_x\n|\
    \n#else\n|\n#endif\n|defined |__LINE__ ";

#[test]
fn any_text_parses_and_prints_back() {
    for_all(3000, vec(select(PIECES.split('|').collect::<Vec<_>>()), 0..60), |pieces| {
        assert_lossless(&pieces.concat())
    });
    for_all(200, vec(proptest::char::any(), 0..80), |characters| {
        assert_lossless(&String::from_iter(characters))
    });
    for piece in
        ["(", "{", "a[", "-", "a=", "a?a:", "a+", "if(a)", "if(a);else ", "f(", "struct{", "a.", "[1]", "do "]
    {
        assert_lossless(&format!("#define f(a) a\nvoid main() {{ float a{} }}", piece.repeat(20_000)));
    }
}

#[test]
fn a_mistake_in_one_function_leaves_the_others_as_they_were() {
    const BEFORE: &str = "struct Light { vec3 color; };\nuniform Light sun;\nfloat first(vec2 p) {\n    return p.x * sun.color.g;\n}\nvec3 middle(float t) {\n";
    const BODY: &str = "    vec3 sum = vec3(0); for (int i = 0; i < 3; i++) { if (t > 0.5) { sum[i] += first(vec2(t, i)); } } return sum;";
    const AFTER: &str = "\n}\nconst float gain = 2.0;\nhighp vec4 last(in Light lamp) {\n    vec3 sum = middle(gain) + lamp.color;\n    return vec4(sum, first(sum.xy));\n}\n";
    let whole = Tree::of(&[BEFORE, BODY, AFTER].concat());
    assert!(names_and_types(&whole, "last").iter().all(|name| name.contains("Some")));
    // A comment or a directive is no mistake of one function.
    let pieces: Vec<&str> = PIECES.split('|').filter(|piece| !piece.contains(['\n', '/', '#'])).collect();
    for_all(3000, (4..BODY.len(), 0..12usize, vec(select(pieces), 0..4)), |(start, removed, typed)| {
        let broken =
            [BEFORE, &BODY[..start], &typed.concat(), &BODY[BODY.len().min(start + removed)..], AFTER]
                .concat();
        for function in ["first", "last"] {
            assert_eq!(
                names_and_types(&Tree::of(&broken), function),
                names_and_types(&whole, function),
                "{broken}"
            );
        }
    });
}

#[test]
fn all_that_builds_on_the_tree_takes_any_text() {
    let body = || vec(select(PIECES.split('|').collect::<Vec<_>>()), 0..25);
    for_all(1500, (body(), body()), |(globals, body)| {
        let text = format!("#version 330\n{}\nvoid main() {{ {} }}", globals.concat(), body.concat());
        let lines = text.lines().count();
        assert_eq!(glsl::zeroed(&text).lines().count(), lines, "{text}");
        assert!(
            glsl::size::check(&text).is_ok() && es::without_stray_semicolons(&text).lines().count() == lines
        );
        es::lower(&text, &text, true).ok();
        copies(&with_partner(Stage::Fragment, &text), Stage::Fragment);
        let reference = Reference::new(&text, Stage::Fragment, None);
        for token in glsl::tokens(&text).filter(glsl::Token::is_code).step_by(5) {
            reference.help(token.span());
            reference.signatures(token.span());
            assert!(reference.definition(token.span()).is_none_or(|(_, at)| at.line as usize <= lines));
        }
    });
}
