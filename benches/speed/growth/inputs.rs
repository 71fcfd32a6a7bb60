//! Inputs that are large in one way each, and have no mistakes.

use std::{fs, path::Path};

use crate::subject::{self, FRAGMENT, VERTEX, small_triangles};

pub struct Input {
    pub noun: &'static str,
    pub usual: usize,
    pub file: &'static str,
    /// The file's text at a size. Anything that it names goes into the folder.
    pub text: fn(usize, &Path) -> String,
}

const fn preset(noun: &'static str, usual: usize, text: fn(usize, &Path) -> String) -> Input {
    Input { noun, usual, file: "in.ron", text }
}

pub const INPUTS: [Input; 15] = [
    preset("vertices", 90_000, |count, _| subject::preset(&small_triangles(count), FRAGMENT)),
    preset("instances", 30_000, instances),
    preset("draws", 90, draws),
    preset("programs", 6, programs),
    preset("buffers", 100, buffers),
    preset("shader lines", 500, shader_lines),
    preset("uniforms", 50, uniforms),
    preset("includes", 40, includes),
    preset("texels", 1_600_000, texels),
    preset("passes", 6, passes),
    preset("steps", 500, steps),
    preset("paragraphs", 50, paragraphs),
    Input { noun: "OBJ triangles", usual: 120_000, file: "in.obj", text: mesh },
    Input { noun: "CSV rows", usual: 30_000, file: "in.csv", text: table },
    Input { noun: "lines of C", usual: 1000, file: "in.c", text: program },
];

fn repeated(count: usize, each: impl Fn(usize) -> String) -> String {
    (0..count).map(each).collect()
}

/// A draw of the RGB triangle's buffer.
fn draw(vertex: &str, fragment: &str, more: &str) -> String {
    format!(
        r##"(vertex: Text(r#"{vertex}"#), fragment: Text(r#"{fragment}"#), {more} attributes: [
            (name: "a_position", buffer: "vertices", size: 2, stride: 20),
            (name: "a_color", buffer: "vertices", size: 3, stride: 20, offset: 8)]),
"##
    )
}

fn scene(draws: &str, buffers: &str, more: &str) -> String {
    let rows =
        repeated(3, |row| format!("{:?}\n", &subject::TRIANGLE[5 * row..][..5])).replace(['[', ']'], "");
    format!(
        r#"Preset(format: 1, {more} buffers: [(name: "vertices", data: Numbers("{rows}")), {buffers}], draws: [{draws}])"#
    )
}

fn fragment(declarations: &str, body: &str) -> String {
    format!(
        "#version 300 es\nprecision highp float;\nin vec3 v_color;\nout vec4 color;\n{declarations}\n\
         void main() {{\n  vec3 c = v_color;\n{body}  color = vec4(c, 1.0);\n}}\n"
    )
}

/// Puts the triangle into one cell of a grid with room for `count`.
fn in_cell(cell: &str, declarations: &str, count: usize) -> String {
    let side = count.isqrt() + 1;
    let place = format!("(a_position + vec2({cell} % {side}, {cell} / {side}) + 0.5) * 2.0 / {side}.0 - 1.0");
    VERTEX
        .replace("void main", &format!("{declarations}\nvoid main"))
        .replace("(a_position", &format!("({place}"))
}

fn instances(count: usize, _: &Path) -> String {
    scene(&draw(&in_cell("gl_InstanceID", "", count), FRAGMENT, &format!("instances: {count},")), "", "")
}

fn placed(nth: usize, count: usize, fragment: &str) -> String {
    let vertex = in_cell("u_cell", "uniform int u_cell;", count);
    draw(&vertex, fragment, &format!(r#"uniforms: {{"u_cell": Value([{nth}])}},"#))
}

fn draws(count: usize, _: &Path) -> String {
    scene(&repeated(count, |nth| placed(nth, count, FRAGMENT)), "", "")
}

fn programs(count: usize, _: &Path) -> String {
    scene(&repeated(count, |nth| placed(nth, count, &fragment("", &format!("c *= 1.{nth}1;\n")))), "", "")
}

fn buffers(count: usize, _: &Path) -> String {
    let buffer = |nth| format!("(name: \"spare{nth}\", data: Numbers(\"{nth} 1 2\n3 4 5\")),\n");
    scene(&draw(VERTEX, FRAGMENT, ""), &repeated(count, buffer), "")
}

fn helper(nth: usize) -> String {
    format!(
        "vec3 tint{nth}(vec3 c) {{\n  float k = 1.0 / ({nth}.0 + 50.0);\n  return mix(c, c.yzx, k);\n}}\n\n"
    )
}

/// As in a library, most of it is not called.
fn shader_lines(count: usize, _: &Path) -> String {
    let calls = repeated(count / 50, |nth| format!("  c = tint{}(c);\n", 10 * nth));
    let functions = repeated(count / 5, helper);
    let vertex = VERTEX.replace("void main", &format!("{functions}void main"));
    scene(&draw(&vertex, &fragment(&functions, &calls), ""), "", "")
}

fn uniforms(count: usize, _: &Path) -> String {
    let declarations = repeated(count, |nth| format!("uniform float u_gain{nth};\n"));
    let body = repeated(count, |nth| format!("  c.{} += u_gain{nth};\n", ["r", "g", "b"][nth % 3]));
    let values = repeated(count, |nth| format!(r#""u_gain{nth}": Value([0.000{nth}]),"#));
    scene(&draw(VERTEX, &fragment(&declarations, &body), &format!("uniforms: {{{values}}},")), "", "")
}

fn includes(count: usize, folder: &Path) -> String {
    let include = |nth| {
        fs::write(folder.join(format!("tint{nth}.glsl")), helper(nth)).unwrap();
        format!("#include \"tint{nth}.glsl\"\n")
    };
    scene(&draw(VERTEX, &fragment(&repeated(count, include), "  c = tint1(c);\n"), ""), "", "")
}

fn sampling(name: &str, more: &str) -> String {
    let shader = fragment("uniform sampler2D u_image;", "  c += 0.5 * texture(u_image, c.xy).rgb;\n");
    draw(VERTEX, &shader, &format!(r#"{more} uniforms: {{"u_image": Texture("{name}")}},"#))
}

fn texels(count: usize, folder: &Path) -> String {
    let side = count.isqrt() as u32;
    let image =
        image::RgbImage::from_fn(side, side, |x, y| [x / 9, y / 9, x * y / 700].map(|c| c as u8).into());
    image.save(folder.join("image.png")).unwrap();
    scene(&sampling("image", ""), "", r#"textures: [(name: "image", image: File("image.png"))],"#)
}

fn passes(count: usize, _: &Path) -> String {
    let pass = |nth: usize| match nth {
        0 => draw(VERTEX, FRAGMENT, r#"target: "t0","#),
        _ => sampling(&format!("t{}", nth - 1), &format!(r#"target: "t{nth}","#)),
    };
    let draws = repeated(count, pass) + &sampling(&format!("t{}", count - 1), "");
    scene(&draws, "", &format!("targets: [{}],", repeated(count, |nth| format!(r#"(name: "t{nth}"),"#))))
}

fn steps(count: usize, _: &Path) -> String {
    let step =
        |nth| format!(r#"(title: "Shade {nth}", changes: [Set("clear", (0.{nth:04}, 0.1, 0.1, 1))]),"#);
    scene(&draw(VERTEX, FRAGMENT, ""), "", &format!("steps: [{}],", repeated(count, step)))
}

fn paragraphs(count: usize, _: &Path) -> String {
    let sentence = "The **stride** is how far `a_color` moves on from one vertex to the next. ";
    let notes = repeated(count, |nth| format!("{nth}: {}\n\n", sentence.repeat(3)));
    scene(&draw(VERTEX, FRAGMENT, ""), "", &format!("notes: \"{notes}\","))
}

/// Rolling ground, with no normals.
fn mesh(count: usize, _: &Path) -> String {
    let side = (count / 2).isqrt();
    let vertex = |nth: usize| {
        let [x, z] = [nth % (side + 1), nth / (side + 1)].map(|cell| cell as f32 / side as f32);
        format!("v {x:.5} {z:.5} {:.5}\n", 0.05 * (20.0 * x).sin() * (14.0 * z).cos())
    };
    let face = |cell: usize| {
        let corner = cell + cell / side + 1;
        format!("f {corner} {} {} {}\n", corner + 1, corner + side + 2, corner + side + 1)
    };
    repeated((side + 1).pow(2), vertex) + &repeated(side * side, face)
}

fn table(count: usize, _: &Path) -> String {
    "x,y,r,g,b\n".to_owned() + &small_triangles(count).replace(",\n", "\n")
}

fn program(count: usize, _: &Path) -> String {
    let helpers =
        repeated(count / 4, |nth| format!("static float grow{nth}(float x) {{\n  return x + 0.0001f;\n}}\n"));
    let calls = repeated(count / 4, |nth| format!("  grey = grow{nth}(grey);\n"));
    let numbers = format!("{:?}", subject::TRIANGLE).replace('[', "{").replace(']', "}");
    let shader = |kind: &str, text: &str| {
        format!(
            "  {{ const char *text = {text:?}; GLuint shader = glCreateShader(GL_{kind}_SHADER);
    glShaderSource(shader, 1, &text, NULL); glCompileShader(shader); glAttachShader(program, shader); }}\n"
        )
    };
    format!(
        "#include <GLFW/glfw3.h>\n{helpers}int main(void) {{
  float grey = 0.0f, vertices[] = {numbers};
{calls}  GLuint array, buffer, program = glCreateProgram();
{}{}  glLinkProgram(program); glUseProgram(program);
  glGenVertexArrays(1, &array); glBindVertexArray(array);
  glGenBuffers(1, &buffer); glBindBuffer(GL_ARRAY_BUFFER, buffer);
  glBufferData(GL_ARRAY_BUFFER, sizeof vertices, vertices, GL_STATIC_DRAW);
  GLint position = glGetAttribLocation(program, \"a_position\"), color = glGetAttribLocation(program, \"a_color\");
  glVertexAttribPointer(position, 2, GL_FLOAT, GL_FALSE, 20, (void *)0); glEnableVertexAttribArray(position);
  glVertexAttribPointer(color, 3, GL_FLOAT, GL_FALSE, 20, (void *)8); glEnableVertexAttribArray(color);
  glClearColor(grey, grey, grey, 1.0f); glClear(GL_COLOR_BUFFER_BIT);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}}\n",
        shader("VERTEX", VERTEX),
        shader("FRAGMENT", FRAGMENT),
    )
}
