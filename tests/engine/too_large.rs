//! Presets that pass a limit, which the commands and the window must both refuse.

use std::{fs, path::Path};

/// What refusing one of them may take, in an unoptimized build.
pub const CPU_SECONDS: u64 = 5;
pub const DATA_KIB: u64 = 2 << 20;

const COVER: &str = "#version 330
void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }";
const PLAIN: &str = "void main() { c = vec4(1); }";

pub struct Case {
    pub file: String,
    /// The limit, after the value where finding that does not take too long itself.
    pub says: &'static str,
    pub opens: bool,
}

fn draw(glsl: &str, fields: &str) -> String {
    let fragment = format!("#version 330\nuniform float time; out vec4 c;\n{glsl}");
    format!("(vertex: Text({COVER:?}), fragment: Text({fragment:?}), count: 3, {fields}),")
}

fn shading(glsl: &str) -> String {
    format!("draws: [{}]", draw(glsl, ""))
}

fn colored(definitions: &str, color: &str) -> String {
    shading(&format!("{definitions}\nvoid main() {{ c = vec4({color}); }}"))
}

fn nested(open: &str, inside: &str, close: &str, times: usize) -> String {
    format!("{}{inside}{}", open.repeat(times), close.repeat(times))
}

/// Forty lines, each of which uses the one before.
fn doubling(first: &str, line: impl Fn(u32, u32) -> String) -> String {
    format!("{first}\n{}", (1..=40).map(|n| line(n, n - 1) + "\n").collect::<String>())
}

fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

fn shaders() -> Vec<(&'static str, String)> {
    let macros = doubling("#define A0 time", |n, m| format!("#define A{n} (A{m} + A{m})"));
    let functions = doubling("float f0(float x) { return sin(x); }", |n, m| {
        format!("float f{n}(float x) {{ return f{m}(f{m}(x)); }}")
    });
    let loops = |open: &str, close: &str| {
        let open = format!("for (int i = 0; i < int(time); i++) {open}");
        shading(&format!("void main() {{ {} }}", nested(&open, "c += 1.0;", close, 30)))
    };
    let array =
        "const int N = 10000; void main() { float a[N][N]; a[int(time)][0] = 1.0; c = vec4(a[1][0]); }";
    vec![
        ("limit of 1,000,000 words", colored(&macros, "A40")),
        ("limit of 1,000,000 words", colored("#define D(x) (x + x)", &nested("D(", "time", ")", 40))),
        ("limit of 1,000,000 words", colored(&functions, "f40(time)")),
        ("limit of 200", colored("#define D(x) x", &nested("D(", "time", ")", 500))),
        ("limit of 200", colored("", &nested("sin(", "time", ")", 1500))),
        ("limit of 12", loops("{", "}")),
        ("limit of 12", loops("", "")),
        ("limit of 2,000", colored("", &format!("time{}", " + time".repeat(30_000)))),
        ("limit of 2,000", colored("", &format!("{}true", "!".repeat(9000)))),
        ("limit of 1,000,000 words", shading(&format!("{macros}#if A40\n#endif"))),
        ("100,000,000 elements, and the limit is 65,536", shading(array)),
        ("5242953 bytes, and the limit is 1048576", shading(&format!("{PLAIN}{}", " ".repeat(5 << 20)))),
        ("bytes or more, and the limit is 4194304", shading(&format!("#include \"30.glsl\"\n{PLAIN}"))),
        ("33 includes deep, and the limit is 32", shading(&format!("#include \"deep-1.glsl\"\n{PLAIN}"))),
    ]
}

fn scenes() -> Vec<(&'static str, String)> {
    let targets = |count, size: u32| numbered(count, |n| format!("(name: \"{n}\", size: ({size}, {size})),"));
    let fills = numbered(20, |n| draw(PLAIN, &format!("target: \"{n}\"")));
    let buffer = |data: &str| format!("buffers: [(name: \"b\", data: {data})]");
    vec![
        (
            "6,000,000,000 vertices, and the limit is 30,000,000",
            format!("draws: [{}]", draw(PLAIN, "instances: 2000000000")),
        ),
        ("1,001 draws, and the limit is 1,000", format!("draws: [{}]", draw(PLAIN, "").repeat(1001))),
        ("65 targets, and the limit is 64", format!("targets: [{}]", targets(65, 1))),
        ("100000 × 100000, and the limit is 1 to 8192", format!("targets: [{}]", targets(1, 100_000))),
        (
            "bytes, and the limit is 2,147,483,648",
            format!("targets: [{}], draws: [{fills}]", targets(20, 8192)),
        ),
        (
            "1074266112 bytes or more, and the limit is 1073741824",
            format!(
                "textures: [{}]",
                numbered(700, |n| format!("(name: \"{n}\", image: Sky, mipmaps: false),"))
            ),
        ),
        ("1000 samples a pixel, and the limit is 16", "samples: 1000".to_owned()),
        ("9000x1, and the limit is 8192", r#"textures: [(name: "t", image: File("wide.png"))]"#.to_owned()),
        ("8589934592 bytes, and the limit is 1073741824", buffer(r#"File("huge.bin")"#)),
        ("20000000 vertices, and the limit is 16000000", buffer(r#"Vertices(File("lying.ply"))"#)),
    ]
}

/// Writes the cases into a folder, and beside them `plain.ron` and `feedback.ron`, which are within every limit.
pub fn write(folder: &Path) -> Vec<Case> {
    let file = |name: &str, text: &str| fs::write(folder.join(name), text).unwrap();
    file("0.glsl", &"// a line that comes a billion times\n".repeat(20));
    for n in 1..=40 {
        file(&format!("{n}.glsl"), &format!("#include \"{}.glsl\"\n", n - 1).repeat(2));
        file(&format!("deep-{n}.glsl"), &format!("#include \"deep-{}.glsl\"\n", n + 1));
    }
    let properties = "property float x\nproperty float y\nproperty float z";
    file("lying.ply", &format!("ply\nformat ascii 1.0\nelement vertex 20000000\n{properties}\nend_header\n"));
    image::GrayImage::new(9000, 1).save(folder.join("wide.png")).unwrap();
    for name in ["huge.bin", "huge.ron"] {
        fs::File::create(folder.join(name)).unwrap().set_len(1 << 33).unwrap();
    }

    let preset = |name: &str, fields: &str| file(name, &format!("Preset(format: 1, {fields})"));
    preset("plain.ron", &shading(PLAIN));
    let fed_back = "uniform sampler2D s; void main() { c = texture(s, vec2(0)); }";
    preset("feedback.ron", &format!("draws: [{}]", draw(fed_back, r#"uniforms: {"s": Backbuffer}"#)));
    preset("deep.ron", &format!(r#"steps: [(changes: [Set("clear", {})])]"#, nested("[", "", "]", 20_000)));

    preset("long.ron", &format!("buffers: [{}]", r#"(name: "b", data: Numbers("1")),"#.repeat(5001)));
    let unopened = [
        ("deep.ron", "limit of 128"),
        ("long.ron", "5001 entries, and the limit is 5000"),
        ("huge.ron", "8589934592 bytes, and the limit is 268435456"),
    ];
    let opened = shaders().into_iter().chain(scenes()).enumerate().map(|(index, (says, fields))| {
        let file = format!("case-{index}.ron");
        preset(&file, &fields);
        Case { file, says, opens: true }
    });
    opened.chain(unopened.map(|(file, says)| Case { file: file.to_owned(), says, opens: false })).collect()
}
