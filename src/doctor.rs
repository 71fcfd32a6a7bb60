//! A short test of this computer's driver against known answers, with a report to paste into a bug report.

use std::{env::consts::ARCH, error::Error, fmt::Debug, time::Instant};

use crate::{
    driver::{Cancel, Driver, Loss},
    gpu::About,
    preset,
    scene::{Moment, Plan, Problem, ProblemKind, Scene},
};

pub struct Report {
    pub text: String,
    pub failures: usize,
    pub has_driver: bool,
}

type TestResult = Result<(), Box<dyn Error>>;
type Test = fn(&mut Driver) -> TestResult;

const TESTS: [(&str, Test); 6] = [
    ("drawing", draws),
    ("tracing vertices", traces_vertices),
    ("tracing a geometry shader", traces_emitted),
    ("following a pixel", picks),
    ("finishing a long loop", finishes_loop),
    ("stopping an endless loop", stops_loop),
];

/// Runs the tests, unless `cancel` calls them off.
pub fn examine(driver: &mut Driver, cancel: &Cancel) -> Report {
    let mut text = format!("Vertexlab {}\nSystem: {}, {ARCH}\n", env!("CARGO_PKG_VERSION"), os_info::get());
    driver.begin(cancel.clone());
    match driver.about() {
        Ok(About { name, device, vendor, version, glsl }) => {
            text +=
                &format!("Device: {device} ({vendor})\nDriver: {version}\nContext: {name}, GLSL {glsl}\n\n");
        }
        Err(loss) => return Report { text: format!("{text}Driver: {loss}"), failures: 1, has_driver: false },
    }
    let mut failures = 0;
    for (name, test) in TESTS {
        driver.begin(cancel.clone());
        let (start, result) = (Instant::now(), test(driver));
        match driver.loss().map(Loss::to_string).or(result.err().map(|error| error.to_string())) {
            None => text += &format!("passed: {name} ({} ms)\n", start.elapsed().as_millis()),
            Some(why) => {
                failures += 1;
                text += &format!("FAILED: {name}: {why}\n");
            }
        }
    }
    Report {
        text: format!("{text}\n{} of {} tests passed.", TESTS.len() - failures, TESTS.len()),
        failures,
        has_driver: true,
    }
}

/// Two triangles that cover the left half of the picture. The upper one is the second.
const SCENE: &str = r##"Preset(
    format: 1,
    buffers: [(name: "b", types: [F32, F32, U8, U8, U8, U8], data: Numbers("
        -2 -2 255 51 0 255   0 -2 255 51 0 255   -2 2 255 51 0 255
         0 -2 0 102 255 255  0 2 0 102 255 255   -2 2 0 102 255 255"))],
    draws: [(
        vertex: Text("#version 330 core\nin vec2 place; in vec4 tint; out vec4 color;
            void main() { color = tint; gl_Position = vec4(place, 0, 2); }"),
        GEOMETRY
        fragment: Text("#version 330 core\nin vec4 color; out vec4 result; void main() { result = color; STATEMENT }"),
        attributes: [
            (name: "place", buffer: "b", size: 2, stride: 12),
            (name: "tint", buffer: "b", size: 4, type: U8, normalized: true, stride: 12, offset: 8),
        ],
    )],
)"##;

const MIRROR: &str = r##"geometry: Text("#version 330 core
    layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
    void main() { for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position * vec4(-1, 1, 1, 1); EmitVertex(); } }"),"##;

const SIZE: [u32; 2] = [16, 16];
const IN_LOWER: [u32; 2] = [1, 13];
const IN_UPPER: [u32; 2] = [6, 2];

fn moment() -> Moment {
    Moment::new(SIZE, 0.0)
}

fn draw(driver: &mut Driver, ron: &str) -> Result<(Scene, Plan, Vec<Problem>), Box<dyn Error>> {
    let scene = Scene::new(&preset::read(ron)?);
    driver.start_afresh();
    let plan = driver.plan(&scene);
    if let Some(cause) = plan.obstacle() {
        let said = plan.shader_problems().map(|problem| problem.message).collect::<Vec<_>>().join(" ");
        return Err(format!("{cause}. {said}").into());
    }
    let refused = driver.draw(&scene, &plan, &moment())?;
    Ok((scene, plan, refused))
}

/// The scene, with this at the end of its fragment shader.
fn ending_in(statement: &str) -> String {
    SCENE.replace("GEOMETRY", "").replace("STATEMENT", statement)
}

fn expect<T: PartialEq + Debug>(found: T, expected: T) -> TestResult {
    (found == expected)
        .then_some(())
        .ok_or_else(|| format!("expected {expected:?}, but found {found:?}").into())
}

fn draws(driver: &mut Driver) -> TestResult {
    draw(driver, &ending_in(""))?;
    let colors = [IN_LOWER, IN_UPPER, [12, 8]].map(|pixel| driver.color_at(pixel));
    expect(colors, [[255, 51, 0], [0, 102, 255], [0, 0, 0]].map(Some))
}

/// Where the last stage put the first triangle's corners.
fn corners(driver: &mut Driver, ron: &str) -> Result<Vec<[f64; 4]>, Box<dyn Error>> {
    let (scene, plan, _) = draw(driver, ron)?;
    let trace = driver.trace(&scene, &plan, 0, &moment()).ok_or("the driver recorded nothing")?;
    let records = trace.rasterized();
    Ok((0..records.len().min(3)).map(|corner| records.position(corner).to_array()).collect())
}

fn traces_vertices(driver: &mut Driver) -> TestResult {
    let expected = vec![[-2.0, -2.0, 0.0, 2.0], [0.0, -2.0, 0.0, 2.0], [-2.0, 2.0, 0.0, 2.0]];
    expect(corners(driver, &ending_in(""))?, expected)
}

fn traces_emitted(driver: &mut Driver) -> TestResult {
    let ron = SCENE.replace("GEOMETRY", MIRROR).replace("in vec4 color;", "const vec4 color = vec4(1);");
    let expected = vec![[2.0, -2.0, 0.0, 2.0], [0.0, -2.0, 0.0, 2.0], [2.0, 2.0, 0.0, 2.0]];
    expect(corners(driver, &ron.replace("STATEMENT", ""))?, expected)
}

fn picks(driver: &mut Driver) -> TestResult {
    let (scene, plan, _) = draw(driver, &ending_in(""))?;
    let triangle = |pixel| driver.pick(&scene, &plan, &moment(), pixel).hit.map(|hit| Some(hit?.primitive));
    expect([IN_LOWER, IN_UPPER, [12, 8]].map(triangle), [Ok(Some(0)), Ok(Some(1)), Ok(None)])
}

fn finishes_loop(driver: &mut Driver) -> TestResult {
    let statement = "float x = 0.0; while (x < 5100.0 * color.a - 0.5) x += 1.0; result.g = x / 25500.0;";
    draw(driver, &ending_in(statement))?;
    expect(driver.color_at(IN_UPPER), Some([0, 51, 255]))
}

fn stops_loop(driver: &mut Driver) -> TestResult {
    let (.., refused) = draw(driver, &ending_in("while (result.g < 2.0) result.g = sin(result.g);"))?;
    expect(refused.iter().map(|problem| problem.kind).collect(), vec![ProblemKind::EndlessLoop])
}
