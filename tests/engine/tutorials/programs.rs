use std::fs;

use vertexlab::{
    explain::{Finding, explain},
    import::Opened,
    preset::{Compare, Preset, Uniform, reals},
    scene::{Moment, Scene},
};

use super::{imported, layout, remarks};
use crate::support::*;

const VERTEX: &str = "#version 330 core
layout(location = 0) in vec2 place;
layout(location = 1) in vec3 color;
out vec3 tone;
void main() { gl_Position = vec4(place, 0.0, 1.0); tone = color; }";

const FRAGMENT: &str = "#version 330 core
uniform float gain;
in vec3 tone;
out vec4 pixel;
void main() { pixel = vec4(tone * gain, 1.0); }";

const NUMBERS: &str = "-0.5, -0.5, 1.0, 0.0, 0.0,\n0.5, -0.5, 0.0, 1.0, 0.0,\n0.0, 0.5, 0.0, 0.0, 1.0";

/// One scene in each language and style. `$V` and `$F` are its shaders, and `$N` its numbers.
pub const PROGRAMS: [(&str, &str); 8] = [
    (
        "helpers.c",
        r#"#include <GLFW/glfw3.h>
        #define CHECK(call) do { call; } while (0)
        static const float corners[] = {$N};
        static GLuint compile(GLenum kind, const char *path) {
            char text[4096];
            FILE *file = fopen(path, "r");
            if (!file) return 0;
            text[fread(text, 1, 4095, file)] = 0;
            GLuint shader = glCreateShader(kind);
            const char *source = text;
            glShaderSource(shader, 1, &source, NULL);
            return shader;
        }
        static void point(int location, int size, int first) {
            glEnableVertexAttribArray(location);
            CHECK(glVertexAttribPointer(location, size, GL_FLOAT, GL_FALSE, 5 * sizeof(float), (void *)(first * sizeof(float))));
        }
        int main(void) {
            GLFWwindow *window = glfwCreateWindow(640, 480, "A", NULL, NULL);
            if (!window) { glfwTerminate(); return -1; }
            GLuint program = glCreateProgram(), names[2];
            glAttachShader(program, compile(GL_VERTEX_SHADER, "a.vert"));
            glAttachShader(program, compile(GL_FRAGMENT_SHADER, "a.frag"));
            glGenBuffers(2, names);
            glBindBuffer(GL_ARRAY_BUFFER, names[1]);
            glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
            for (int i = 0; i < 2; i++) point(i, 2 + i, 2 * i);
            while (!glfwWindowShouldClose(window)) {
                glClearColor(0, 0, 0.25f, 1); glClear(GL_COLOR_BUFFER_BIT);
                glUseProgram(program);
                glUniform1f(glGetUniformLocation(program, "gain"), 1.0f / 2);
                glDrawArrays(GL_TRIANGLES, 0, sizeof(corners) / sizeof(corners[0]) / 5);
                glfwSwapBuffers(window);
            }
        }"#,
    ),
    (
        "direct.cpp",
        r#"struct Vertex { glm::vec2 place; glm::vec3 color; };
        class Mesh {
        public:
            explicit Mesh(const std::vector<Vertex>& all);
            void draw() const { glBindVertexArray(vao); glDrawArrays(GL_TRIANGLES, 0, count); }
        private:
            GLuint vao, vbo;
            int count;
        };
        Mesh::Mesh(const std::vector<Vertex>& all) : count(all.size()) {
            glCreateBuffers(1, &vbo);
            glNamedBufferStorage(vbo, all.size() * sizeof(Vertex), all.data(), 0);
            glCreateVertexArrays(1, &vao);
            glVertexArrayVertexBuffer(vao, 3, vbo, 0, sizeof(Vertex));
            glVertexArrayAttribFormat(vao, 0, 2, GL_FLOAT, GL_FALSE, offsetof(Vertex, place));
            glVertexArrayAttribFormat(vao, 1, 3, GL_FLOAT, GL_FALSE, offsetof(Vertex, color));
            for (GLuint input : {0, 1}) { glVertexArrayAttribBinding(vao, input, 3); glEnableVertexArrayAttrib(vao, input); }
        }
        int main() {
            std::vector<Vertex> corners = {$N};
            Mesh mesh(corners);
            Shader shader("a.vert", "a.frag");
            glClearColor(0, 0, 0.25, 1); glClear(GL_COLOR_BUFFER_BIT);
            shader.use();
            shader.setFloat("gain", 0.5f);
            mesh.draw();
        }"#,
    ),
    (
        "tags.html",
        r#"<body onload="start()"><canvas id="c"></canvas><script src="webgl-utils.js"></script>
        <script id="vs" type="x-shader/x-vertex">$V</script><script id=fs type='x-shader/x-fragment'>$F</script>
        <!-- <script>gl.drawArrays(gl.POINTS, 0, 1)</script> -->
        <script>
        function start() {
          const gl = document.querySelector('#c').getContext('webgl2')
          const program = webglUtils.createProgramFromScripts(gl, ['vs', 'fs'])
          const corners = new Float32Array([$N])
          gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer())
          gl.bufferData(gl.ARRAY_BUFFER, corners, gl.STATIC_DRAW)
          Object.entries({place: [2, 0], color: [3, 8]}).forEach(([name, [size, offset]]) => {
            const at = gl.getAttribLocation(program, name)
            gl.vertexAttribPointer(at, size, gl.FLOAT, false, 5 * corners.BYTES_PER_ELEMENT, offset)
            gl.enableVertexAttribArray(at)
          })
          requestAnimationFrame(function frame() {
            gl.clearColor(0, 0, .25, 1); gl.clear(gl.COLOR_BUFFER_BIT)
            gl.useProgram(program)
            gl.uniform1fv(gl.getUniformLocation(program, 'gain'), [0.5])
            gl.drawArrays(gl.TRIANGLES, 0, corners.length / 5)
          })
        }
        </script>"#,
    ),
    (
        "twgl.js",
        "const info = twgl.createProgramInfo(gl, [`$V`, `$F`]);
        const all = [$N];
        const buffers = twgl.createBufferInfoFromArrays(gl, {
          place: { numComponents: 2, data: all.filter((_, at) => at % 5 < 2) },
          color: { numComponents: 3, data: all.filter((_, at) => at % 5 >= 2) },
          indices: [0, 1, 2],
        });
        gl.clearColor(0, 0, 0.25, 1); gl.clear(gl.COLOR_BUFFER_BIT);
        gl.useProgram(info.program);
        twgl.setBuffersAndAttributes(gl, info, buffers);
        twgl.setUniforms(info, { gain: 0.5 });
        twgl.drawBufferInfo(gl, buffers);",
    ),
    (
        "app.py",
        r#"import numpy as np
class App:
    def __init__(self, gain=1.0):
        with open("a.vert") as file:
            vertex = compileShader(file.read(), GL_VERTEX_SHADER)
        self.program = compileProgram(vertex, compileShader("""$F""", GL_FRAGMENT_SHADER))
        self.corners, self.gain = np.array(($N), dtype=np.float32), gain
        glBindBuffer(GL_ARRAY_BUFFER, glGenBuffers(1))
        glBufferData(GL_ARRAY_BUFFER, self.corners.nbytes, self.corners, GL_STATIC_DRAW)
        for location, (size, offset) in enumerate([(2, 0), (3, 8)]):
            glEnableVertexAttribArray(location)
            glVertexAttribPointer(location, size, GL_FLOAT, GL_FALSE, 20, ctypes.c_void_p(offset))

    def run(self):
        running = True
        while running:
            for event in pygame.event.get():
                if event.type == pygame.QUIT: running = False
            glClearColor(0, 0, 0.25, 1)
            glClear(GL_COLOR_BUFFER_BIT)
            glUseProgram(self.program)
            glUniform1f(glGetUniformLocation(self.program, "gain"), self.gain)
            glDrawArrays(GL_TRIANGLES, 0, len(self.corners) // 5)
            pygame.display.flip()

if __name__ == "__main__":
    App(gain=1 / 2).run()
"#,
    ),
    (
        "raw.rs",
        r##"const FRAGMENT: &str = r#"$F"#;
        fn shader(source: &str, kind: GLenum) -> (GLuint,) {
            let shader = unsafe { gl::CreateShader(kind) };
            let text = CString::new(source.as_bytes()).unwrap();
            unsafe { gl::ShaderSource(shader, 1, &text.as_ptr(), ptr::null()); }
            (shader,)
        }
        fn main() {
            let corners: Vec<f32> = vec![$N];
            let mut vbo = 0;
            unsafe {
                let program = gl::CreateProgram();
                gl::AttachShader(program, shader(include_str!("a.vert"), gl::VERTEX_SHADER).0);
                gl::AttachShader(program, shader(FRAGMENT, gl::FRAGMENT_SHADER).0);
                gl::GenBuffers(1, &mut vbo);
                gl::BindBuffer(gl::ARRAY_BUFFER, vbo);
                gl::BufferData(gl::ARRAY_BUFFER, (corners.len() * size_of::<f32>()) as _, corners.as_ptr().cast(), gl::STATIC_DRAW);
                for input in 0..=1 {
                    gl::VertexAttribPointer(input, 2 + input as i32, gl::FLOAT, gl::FALSE, 20, (8 * input) as *const c_void);
                    gl::EnableVertexAttribArray(input);
                }
                events.run(move |event, _, flow| match event {
                    Event::WindowEvent { event: WindowEvent::CloseRequested, .. } => *flow = ControlFlow::Exit,
                    Event::RedrawRequested(_) => {
                        gl::ClearColor(0.0, 0.0, 0.25, 1.0); gl::Clear(gl::COLOR_BUFFER_BIT);
                        gl::UseProgram(program);
                        gl::Uniform1f(gl::GetUniformLocation(program, c"gain".as_ptr()), 0.5);
                        gl::DrawArrays(gl::TRIANGLES, 0, 3);
                    }
                    _ => (),
                });
            }
        }"##,
    ),
    (
        "Lesson.java",
        r#"import static org.lwjgl.opengl.GL33.*;
        public class Lesson extends Game {
            private static final int FLOATS = 5;
            private final float[] corners = {$N};
            private int program;
            @Override public void render(float delta) {
                glClearColor(0f, 0f, .25f, 1f); glClear(GL_COLOR_BUFFER_BIT);
                glUseProgram(program);
                glUniform1f(glGetUniformLocation(program, "gain"), .5f);
                GL11.glDrawArrays(GL11.GL_TRIANGLES, 0, corners.length / FLOATS);
            }
            @Override public void init() throws Exception {
                program = Shaders.load("/a.vert", "/a.frag");
                FloatBuffer buffer = BufferUtils.createFloatBuffer(corners.length);
                buffer.put(corners).flip();
                glBindBuffer(GL_ARRAY_BUFFER, glGenBuffers());
                glBufferData(GL_ARRAY_BUFFER, buffer, GL_STATIC_DRAW);
                glVertexAttribPointer(0, 2, GL_FLOAT, false, FLOATS * Float.BYTES, 0);
                glVertexAttribPointer(1, 3, GL_FLOAT, false, FLOATS * Float.BYTES, 2 * Float.BYTES);
                glEnableVertexAttribArray(0); glEnableVertexAttribArray(1);
            }
        }"#,
    ),
    (
        "snippet.txt",
        r#"float corners[] = {$N};
        glBufferData(GL_ARRAY_BUFFER, sizeof(corners), corners, GL_STATIC_DRAW);
        glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 20, 0);
        glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, 20, (void*)8);
        ...
        GLuint program = loadShaders("a.vert", "a.frag");
        glUniform1f(glGetUniformLocation(program, "gain"), 0.5);
        glClearColor(0, 0, 0.25, 1); glClear(GL_COLOR_BUFFER_BIT);
        glDrawArrays(GL_TRIANGLES, 0, 3);"#,
    ),
];

fn program(name: &str, text: &str) -> Opened {
    let text = text.replace("$V", VERTEX).replace("$F", FRAGMENT).replace("$N", NUMBERS);
    imported(&[(name, &text), ("a.vert", VERTEX), ("a.frag", FRAGMENT)])
}

/// The first program with one thing changed.
fn changed(old: &str, new: &str) -> Opened {
    let (name, text) = PROGRAMS[0];
    assert!(text.contains(old));
    program(name, &text.replace(old, new))
}

#[test]
fn one_scene_comes_in_from_every_language_with_nothing_left_out() {
    let fields = r#"count: 3, uniforms: {"gain": Value([0.5])}, attributes: [
        (location: 0, buffer: "b", size: 2, stride: 20), (location: 1, buffer: "b", size: 3, stride: 20, offset: 8)]"#;
    let scene = single(&buffer("b", "F32", NUMBERS), VERTEX, None, FRAGMENT, fields);
    let mut lab = Lab::new();
    let expected =
        lab.draw(&Preset { clear: preset("clear: (0, 0, 0.25, 1)").clear, ..scene }, [32, 32]).picture;
    assert_none(PROGRAMS.map(|(name, text)| {
        let opened = program(name, text);
        let is_right = is_the_picture(&lab.draw(opened.document.preset(), [32, 32]).picture, &expected);
        // A snippet lacks calls, and the reader says which it has added.
        (!is_right || opened.remarks.is_empty() == (name == "snippet.txt"))
            .then(|| format!("{name}: {:?}\n{:?}", remarks(&opened), opened.document.preset()))
    }));
}

#[test]
fn the_author_s_mistakes_are_kept() {
    let opened = changed("5 * sizeof(float)", "5");
    assert_eq!(layout(opened.document.preset(), 0), ["place corners 2 F32 5+0", "color corners 3 F32 5+8"]);

    let opened = changed("glEnableVertexAttribArray(location);", "");
    let attributes = &opened.document.preset().draws[0].attributes;
    assert_eq!(Vec::from_iter(attributes.iter().map(|attribute| attribute.enabled)), [false; 2]);

    let opened = changed("sizeof corners, corners", "sizeof(float *), corners");
    assert_eq!(Scene::new(opened.document.preset()).buffers()[0].bytes().len(), 8);
    assert!(
        remarks(&opened)[0].starts_with("28: `sizeof(float *)` is only 8 bytes"),
        "{:?}",
        remarks(&opened)
    );

    let opened = changed("1.0f / 2", "1 / 2");
    assert_eq!(opened.document.preset().draws[0].uniforms["gain"], Uniform::Value(reals([0.0]).into()));

    let opened = changed("glUniform1f", "glUniform1i");
    assert!(opened.document.preset().draws[0].uniforms.is_empty());
    assert!(remarks(&opened)[0].contains("declared `float` and set as `int`"), "{:?}", remarks(&opened));
}

#[test]
fn a_mistake_that_no_field_can_hold_is_a_problem_at_its_line() {
    let (c, page, python) = (PROGRAMS[0], PROGRAMS[2], PROGRAMS[4]);
    let cases = [
        (c, "glUseProgram(program);", "", "34: No program is in use"),
        (c, "glUseProgram(program);", "", "33: A uniform is set while no program"),
        (c, "return shader;", "glCompileShader(shader); return shader;", "25: The program is never linked"),
        (c, "glGenBuffers(2", "glLinkProgram(program); glGenBuffers(2", "13: A shader is never compiled"),
        (c, "GL_TRIANGLES", "GL_POINT", "34: `GL_POINT` is no mode"),
        (c, "glGenBuffers(2", "glEnable(GL_DEPTH_TEST); glGenBuffers(2", "34: The depth buffer is never"),
        (c, "glfwSwapBuffers(window);", "glfwPollEvents();", "34: The buffers are never swapped"),
        (
            c,
            "glfwSwapBuffers(",
            "glClear(GL_COLOR_BUFFER_BIT); glfwSwapBuffers(",
            "35: The clear comes after",
        ),
        (
            c,
            "glDrawArrays(GL_TRIANGLES, 0,",
            "glDrawElements(GL_TRIANGLES, 3, GL_INT,",
            "34: `GL_INT` is no type",
        ),
        (c, "{$N}", "{1\n-1, $N}", "3: A comma seems to be lost"),
        (page, "gl.TRIANGLES", "gl.TRIANGLE", "30: `gl.TRIANGLE` is no mode"),
        (
            page,
            "enableVertexAttribArray",
            "enableVertexAttributeArray",
            "24: There is no `enableVertexAttribute",
        ),
        (page, "corners, gl.STATIC_DRAW", "corners", "20: `bufferData` lacks an argument"),
        (python, "ctypes.c_void_p(offset))", "8); from OpenGL import GL", "18: An offset is a plain number"),
    ];
    let mut lab = Lab::new();
    assert_none(cases.map(|((name, text), old, new, expected)| {
        let opened = program(name, &text.replace(old, new));
        let preset = opened.document.preset();
        let findings = explain(&Scene::new(preset), Moment::new([8, 8], 0.0), &mut lab.0);
        let placed = |finding: &Finding| {
            let line = opened.origins.find(preset, &finding.at, None).unwrap().1.line;
            format!("{line}: {}", finding.title)
        };
        let found: Vec<String> = findings.iter().map(placed).collect();
        (!found.iter().any(|title| title.starts_with(expected))).then(|| format!("{expected}: {found:?}"))
    }));
}

#[test]
fn a_helper_that_is_not_shown_may_link_the_program_and_use_it() {
    let (name, text) = PROGRAMS[0];
    let text = text.replace("return shader;", "glCompileShader(shader); return shader;");
    let opened = program(name, &text.replace("glUseProgram(program);", "finish(program);"));
    assert_eq!(opened.document.preset().source_mistakes, [""; 0]);
    assert!(remarks(&opened)[0].contains("whatever `finish` does"), "{:?}", remarks(&opened));
}

#[test]
fn missing_data_is_not_blamed_on_a_divisor_or_mended_with_another_buffer() {
    let mut lab = Lab::new();
    let mut findings =
        |opened: Opened| explain(&Scene::new(opened.document.preset()), Moment::new([8, 8], 0.0), &mut lab.0);
    let short = findings(changed("sizeof corners, corners", "20, corners"));
    assert!(!short.is_empty() && short.iter().all(|finding| finding.rule.id != "wrong-divisor"), "{short:?}");
    let pointer = findings(changed("sizeof corners, corners", "sizeof(float *), corners"));
    assert_eq!(pointer[0].rule.id, "source-mistake");
    let draw = "glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, 0 *";
    let unbound = findings(changed("glDrawArrays(GL_TRIANGLES, 0,", draw));
    assert_eq!((&*unbound[0].title, unbound[0].fix.is_some()), ("No index buffer is bound", false));
}

#[test]
fn a_shader_from_outside_the_program_s_folder_is_handed_on_only_with_consent() {
    let folder = tempfile::tempdir().unwrap();
    let main = PROGRAMS[0].1.replace("$N", NUMBERS).replace("a.frag", "shaders/a.frag");
    for (name, text) in [("src/main.c", &*main), ("src/a.vert", VERTEX), ("shaders/a.frag", FRAGMENT)] {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }
    for command in ["pack src/main.c -o out.ron", "export src/main.c --to c -o out"] {
        let mut words: Vec<&str> = command.split(' ').collect();
        let (code, said) = vertexlab(folder.path(), &words, &[]);
        assert!(code == Some(2) && said.contains("a.frag") && !said.contains("a.vert"), "{said}");
        words.extend(["--allow", "shaders"]);
        assert_eq!(vertexlab(folder.path(), &words, &[]).0, Some(0));
    }
}

#[test]
fn what_is_not_carried_over_is_listed_with_its_line() {
    let cases = [
        ("glUseProgram(program);", "glUseProgram(program); glScissor(0, 0, 9, 9);", "32: `glScissor`, which"),
        ("1.0f / 2", "1103515245 * 12345 % 7", "33: the value of `gain`, which could not be worked out"),
        (
            "glGenBuffers(2, names);",
            "glGenBuffers(2, names); std::cin >> corners[0];",
            "28: the data of `glBufferData`",
        ),
        ("1.0f / 2", "brightness()", "33: the value of `gain`, which could not be worked out"),
        ("1.0f / 2", "sin(glfwGetTime())", "33: how `gain` changes with time"),
        (
            "glGenBuffers(2, names);",
            "glGenBuffers(2, names); wobble(corners);",
            "26: whatever `wobble(corners)` does to",
        ),
        ("{$N}", "{$N, depth}", "28: the data of `glBufferData`, since `depth` on line 5 is not known"),
        (
            "glfwSwapBuffers(window);",
            "if (glfwGetKey(window, 32)) glDrawArrays(GL_POINTS, 0, 1);",
            "35: `glDrawArrays`, which is not reached",
        ),
        ("a.frag", "gone.frag", "25: the shader `gone.frag`, which is not beside the program"),
        ("GL_TRIANGLES", "GL_QUADS", "34: `glDrawArrays`, since the reader does not take `GL_QUADS`"),
        ("GLuint program =", "main(); GLuint program =", "21: all from here on"),
    ];
    assert_none(cases.map(|(old, new, remark)| {
        let remarks = remarks(&changed(old, new));
        (!remarks.iter().any(|found| found.starts_with(remark))).then(|| format!("{new}: {remarks:?}"))
    }));
}

#[test]
fn matrices_become_the_camera_and_the_model_and_the_clock_stays_the_clock() {
    let opened = imported(&[(
        "a.cpp",
        r##"const char *vertex = "#version 330\nuniform mat4 mvp; uniform float t;\n"
            "void main() { gl_Position = mvp * vec4(t); }", *fragment = R"(#version 330
            void main() {})";
        glUseProgram(program = link(vertex, fragment));
        glEnable(GL_DEPTH_TEST);
        while (open()) {
            glm::mat4 model = glm::translate(glm::mat4(1.0f), glm::vec3(1, 2, 3));
            model = glm::rotate(model, (float)glfwGetTime() * glm::radians(50.0f), glm::vec3(0, 1, 0));
            auto view = glm::lookAt(glm::vec3(4, 3, 3), glm::vec3(0), glm::vec3(0, 1, 0));
            glm::mat4 mvp = glm::perspective(glm::radians(60.0f), 4.0f / 3, 0.5f, 20.0f) * view * glm::scale(model, glm::vec3(2));
            glUniformMatrix4fv(glGetUniformLocation(program, "mvp"), 1, GL_FALSE, &mvp[0][0]);
            glUniform1f(glGetUniformLocation(program, "t"), glfwGetTime());
            glDrawArrays(GL_POINTS, 0, 1);
        }"##,
    )]);
    let fields = r#"model: (scale: (2, 2, 2), spin: (0, 50, 0), translate: (1, 2, 3)), uniforms: {"mvp": ModelViewProjection, "t": Time}"#;
    let (found, expected) = (opened.document.preset(), draw("", "", fields));
    assert_eq!(found.camera, preset("camera: (eye: (4, 3, 3), fov: 60, near: 0.5, far: 20)").camera);
    assert_eq!((found.draws[0].model, &found.draws[0].uniforms), (expected.model, &expected.uniforms));
    assert_eq!((found.draws[0].state.depth, remarks(&opened)), (Some(Compare::Less), Vec::new()));
}

#[test]
fn a_file_that_is_no_shader_is_not_read_into_the_preset() {
    let (name, text) = PROGRAMS[0];
    let text = text.replace("$N", NUMBERS).replace("a.frag", "diary.txt");
    assert!(text.contains("diary.txt"));
    let opened = imported(&[(name, &text), ("a.vert", VERTEX), ("diary.txt", "Dear diary")]);
    assert!(!vertexlab::preset::write(opened.document.preset()).contains("Dear"));
}

#[test]
fn every_matrix_library_gives_the_same_model() {
    let calls = [
        (
            "a.c",
            "mat4 m; glm_mat4_identity(m); glm_translate(m, (vec3){1, 2, 3}); glm_rotate(m, 0.5f, (vec3){0, 0, 1});",
        ),
        ("a.c", "mat4x4 m; mat4x4_translate(m, 1, 2, 3); mat4x4_rotate_Z(m, m, 0.5f);"),
        (
            "a.rs",
            "let m = (Mat4::from_translation(Vec3::new(1., 2., 3.)) * Mat4::from_rotation_z(0.5)).to_cols_array();",
        ),
        (
            "a.rs",
            "let m = Matrix4::from_translation(vec3(1., 2., 3.)) * Matrix4::<f32>::from_angle_z(Rad(0.5));",
        ),
        (
            "a.java",
            "FloatBuffer m = stack.mallocFloat(16); new Matrix4f().translate(1, 2, 3).rotateZ(0.5f).get(m);",
        ),
        ("a.js", "const m = mat4.create(); mat4.translate(m, m, [1, 2, 3]); mat4.rotateZ(m, m, 0.5);"),
        (
            "a.js",
            "const m = m4.identity(); m4.translation(1, 2, 3, m); m4.multiply(m, m4.zRotation(0.5), m);",
        ),
        ("a.py", "m = glm.rotate(glm.translate(glm.vec3(1, 2, 3)), 0.5, glm.vec3(0, 0, 1));"),
    ];
    let rest = r#"
glUseProgram(link("a.vert", "a.frag"));
glUniformMatrix4fv(glGetUniformLocation(program, "model"), false, m);
glDrawArrays(GL_POINTS, 0, 1);"#;
    let expected = draw("", "", "model: (rotate: (0, 0, 28.64789), translate: (1, 2, 3))").model;
    assert_none(calls.map(|(name, text)| {
        let vertex = "uniform mat4 model; void main() { gl_Position = model[3]; }";
        let opened = imported(&[(name, &format!("{text}{rest}")), ("a.vert", vertex), ("a.frag", FRAGMENT)]);
        let model = opened.document.preset().draws[0].model;
        (model != expected).then(|| format!("{text}: {model:?} {:?}", remarks(&opened)))
    }));
}
