//! What is refused, and that the cases for the rest of the pipeline leave nothing out.

use std::path::Path;

use vertexlab::{
    document::Document,
    export::{self, ExportError, Language},
    scene::{Plan, Scene},
};

use super::{case, preset};
use crate::support::Lab;

fn planned(lab: &mut Lab, path: &Path) -> (Scene, Plan) {
    let scene = Scene::new(Document::open(path).unwrap().preset());
    lab.0.start_afresh();
    let plan = lab.0.plan(&scene);
    (scene, plan)
}

fn refusals_of_webgl(path: &Path) -> Vec<String> {
    let mut lab = Lab::new();
    let (scene, plan) = planned(&mut lab, path);
    let Err(ExportError::Refused(refusals)) = export::check(&mut lab.0, &scene, &plan, Language::WebGl)
    else {
        panic!("{} is not refused", path.display());
    };
    assert_eq!(export::listing(&scene, &plan, Language::WebGl).refusals, refusals);
    refusals
}

/// A draw that is skipped, or a sampler that has no texture, would look the same in an export and prove nothing.
#[test]
fn every_draw_of_the_cases_is_done() {
    let mut lab = Lab::new();
    for name in ["state", "formats", "feedback", "desktop"] {
        let (_, plan) = planned(&mut lab, &case(name));
        assert!(plan.problems.is_empty(), "{name}: {:#?}", plan.problems);
        for (index, draw) in plan.draws.iter().enumerate() {
            let samplers = draw.program.uniforms().iter().filter(|uniform| uniform.sampler.is_some()).count();
            let is_done = draw.runs() || draw.resources.prepares;
            assert!(
                is_done && draw.samplers.len() == samplers,
                "{name}, {index}: {:?}",
                draw.program.latest.messages
            );
        }
    }
}

#[test]
fn webgl_says_what_it_lacks() {
    let expected = [
        "no compute: WebGL 2 has no compute shaders",
        "no storage: WebGL 2 has no storage blocks",
        "no image: WebGL 2 has no image uniforms",
        "no border: WebGL 2 has no CLAMP_TO_BORDER, which `image` uses",
        "no border colour: WebGL 2 has no CLAMP_TO_BORDER",
        "no layered drawing: WebGL 2 has no geometry shaders",
        "no filtered depth: WebGL 2 filters depth only for a shadow sampler",
        "no recorded indices: WebGL 2 has no transform feedback for a draw with indices",
        "no recorded strip: WebGL 2 has transform feedback only for POINTS, LINES and TRIANGLES",
        "no overflow: WebGL 2 does not stop transform feedback at a buffer's end",
        "no clip distances: in the vertex shader, GLSL ES 3.00 has no `gl_ClipDistance`",
        "no reversed range: WebGL 2 takes no depth range whose near end is beyond its far end",
        "no two constants: WebGL 2 cannot blend with the constant colour and the constant alpha",
        "no two references: WebGL 2 wants one stencil reference",
        "no offset wires: WebGL 2 has no polygon offset for a wireframe",
        "no missing output: WebGL 2 wants an output at location 1",
        "no alpha: WebGL 2 cannot draw into RGB16F, but can into RGBA16F",
    ];
    let refusals = refusals_of_webgl(&case("desktop"));
    assert_eq!(refusals.len(), expected.len(), "{refusals:#?}");
    for (refusal, start) in refusals.iter().zip(expected) {
        assert!(refusal.starts_with(start), "{refusal}");
    }
}

#[test]
fn a_refused_dispatch_is_listed_as_a_comment() {
    let path = preset("8j-particles-by-compute");
    assert_eq!(refusals_of_webgl(&path), ["move: WebGL 2 has no compute shaders"]);
    let (scene, plan) = planned(&mut Lab::new(), &path);
    let dispatch = |language| {
        let lines = export::listing(&scene, &plan, language).lines;
        let line = lines.into_iter().find(|line| line.text.contains("Compute(")).unwrap();
        (line.text, line.at.unwrap().to_string())
    };
    assert_eq!(dispatch(Language::C), ("glDispatchCompute(64, 1, 1);".into(), "draws[0].groups".into()));
    assert_eq!(dispatch(Language::WebGl).0, "// gl.dispatchCompute(64, 1, 1);");
}
