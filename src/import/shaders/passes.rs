//! The passes that glslViewer and glslCanvas make of one shader, each with a macro of its own defined.

use std::collections::BTreeMap;

use super::{body::Body, code::Code, parts::Shader, program::Program};
use crate::{
    import::Import,
    preset::{Format, Rgba, Stage, Target, Uniform, Wrap, limits, reals},
    scene::conventions::{Playground, Role},
};

/// Each kind of buffer, in the order that they are drawn: its macro and its sampler, less their number.
const BUFFERS: [(&str, &str); 2] = [("BUFFER_", "u_buffer"), ("DOUBLE_BUFFER_", "u_doubleBuffer")];
const MOST_BUFFERS: usize = 8;

/// The starts of the macros of passes that have no counterpart here.
const OTHERS: [&str; 5] = ["PYRAMID_", "FLOOD_", "SCENE_BUFFER_", "FLOOR", "CONVOLUTION_PYRAMID"];

#[derive(Default)]
pub struct Pass {
    pub name: Option<String>,
    /// The one that draws the body. The others cover their target.
    pub is_main: bool,
    pub target: Option<String>,
    pub defines: Vec<(String, &'static str)>,
    pub uniforms: BTreeMap<String, Uniform>,
}

pub fn has_any(code: &Code) -> bool {
    buffers(code).next().is_some() || code.uses_undeclared("POSTPROCESSING")
}

/// Each buffer's macro and sampler.
fn buffers(code: &Code) -> impl Iterator<Item = (String, String)> {
    let numbered = |(define, sampler)| {
        (0..MOST_BUFFERS).map(move |nth| (format!("{define}{nth}"), format!("{sampler}{nth}")))
    };
    BUFFERS.into_iter().flat_map(numbered).filter(|(define, _)| code.uses_undeclared(define))
}

/// In the order that they are drawn. Their targets are added to the preset.
pub fn of(program: &Program, body: &Body, import: &mut Import) -> Vec<Pass> {
    let mut main = Pass { is_main: true, ..Pass::default() };
    if program.playground != Some(Playground::GlslViewer) {
        return vec![main];
    }
    let roles = [
        (Role::Uv, "MODEL_VERTEX_TEXCOORD", "v_texcoord"),
        (Role::Normal, "MODEL_VERTEX_NORMAL", "v_normal"),
        (Role::Color, "MODEL_VERTEX_COLOR", "v_color"),
    ];
    let had = roles.into_iter().filter(|(role, ..)| body.has(*role));
    main.defines = had.map(|(_, name, value)| (name.to_owned(), value)).collect();
    let Some(shader) = program.stage(Stage::Fragment) else { return vec![main] };
    let covering = |name: &str| Pass {
        name: Some(name.to_owned()),
        defines: vec![(name.to_owned(), ""), (roles[0].1.to_owned(), roles[0].2)],
        ..Pass::default()
    };

    let (mut passes, mut samplers) = (Vec::new(), Vec::new());
    for (name, sampler) in buffers(&shader.code) {
        passes.push(Pass { target: Some(add_target(shader, &sampler, import)), ..covering(&name) });
        samplers.push((sampler, passes.len() - 1));
    }
    let first_of_scene = passes.len();
    if body.is_solid() && shader.code.uses_undeclared("BACKGROUND") {
        passes.push(covering("BACKGROUND"));
    }
    passes.push(main);
    if shader.code.uses_undeclared("POSTPROCESSING") {
        let scene = add_target(shader, "u_scene", import);
        passes[first_of_scene..].iter_mut().for_each(|pass| pass.target = Some(scene.clone()));
        samplers.push(("u_scene".to_owned(), passes.len() - 1));
        let depth =
            shader.code.mentions("u_sceneDepth").then(|| ("u_sceneDepth".to_owned(), Uniform::Depth(scene)));
        passes.push(Pass { uniforms: depth.into_iter().collect(), ..covering("POSTPROCESSING") });
    }
    for (sampler, writer) in samplers {
        let target = passes[writer].target.clone().unwrap_or_default();
        for (reader, pass) in passes.iter_mut().enumerate() {
            let source = if reader > writer { Uniform::Texture } else { Uniform::Previous };
            pass.uniforms.insert(sampler.clone(), source(target.clone()));
        }
    }
    if passes.len() > 1 {
        let names: Vec<_> = passes.iter().filter_map(|pass| pass.name.as_deref()).collect();
        let what = format!("a draw with its own `#define` for `{}`", names.join("`, `"));
        import.added(&shader.input, None, what);
        passes.iter_mut().filter(|pass| pass.is_main).for_each(|pass| pass.name = Some("main".to_owned()));
    }
    let mut others: Vec<_> =
        shader.code.words().filter(|word| OTHERS.iter().any(|prefix| word.starts_with(prefix))).collect();
    others.sort_unstable();
    for word in others.into_iter().filter(|word| !shader.code.declares(word)) {
        if let Some(line) = shader.line_of(word) {
            import.left_out(&shader.input, line, format!("the pass `{word}`"));
        }
    }
    passes
}

fn add_target(shader: &Shader, sampler: &str, import: &mut Import) -> String {
    let (name, comment) = (import.preset.free_texture_name(&sampler[2..]), shader.comment_on(sampler));
    let side = |text: &str| text.parse().ok().filter(|side| (1..=limits::PICTURE_SIDE).contains(side));
    let size = comment.and_then(|text| text.split_once('x')).and_then(|(x, y)| Some([side(x)?, side(y)?]));
    if let Some(scale) = comment.filter(|text| text.parse().is_ok_and(|scale: f64| scale != 1.0)) {
        let what = format!("the scale {scale} of `{sampler}`, which has the picture's size here");
        import.left_out(&shader.input, shader.line_of(sampler), what);
    }
    import.preset.targets.push(Target {
        name: name.clone(),
        format: Format::Rgba32F,
        size,
        clear: Rgba(reals([0.0; 4])),
        wrap_s: Wrap::Repeat,
        wrap_t: Wrap::Repeat,
        ..Target::default()
    });
    name
}
