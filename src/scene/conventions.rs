//! What other playgrounds mean by their names.
//!
//! The editor and `import` write these into a preset as entries, so the table can grow without
//! changing any stored picture.

use Meaning::{Fixed, Input, Samples, Source};

use crate::{
    glsl::Type,
    preset::{Image, Uniform},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Playground {
    Shadertoy,
    GlslViewer,
    Sandbox,
    Bonzomatic,
    VertexShaderArt,
    ThreeJs,
    GeeXLab,
}

#[derive(Debug)]
pub enum Meaning {
    Source(Uniform),
    /// What it holds there for as long as the user changes nothing.
    Fixed(&'static [f64]),
    /// The built-in image that is nearest to what it samples there.
    Samples(Image),
    Input(Role),
}

/// What a vertex input, or a value that is handed on, stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Position,
    Normal,
    Uv,
    Color,
    Tangent,
    /// The vertex's own number.
    Count,
}

/// A type, a name, and what it means.
pub type Convention = (&'static str, &'static str, Meaning);

/// Where two playgrounds share a name, the first here has it in a shader of neither.
static TABLE: [(Playground, &[Convention]); 7] = [
    (
        Playground::Shadertoy,
        &[
            ("vec3", "iResolution", Source(Uniform::Resolution)),
            ("float", "iTime", Source(Uniform::Time)),
            ("float", "iGlobalTime", Source(Uniform::Time)),
            ("float", "iTimeDelta", Source(Uniform::Delta)),
            ("float", "iFrameRate", Source(Uniform::FrameRate)),
            ("int", "iFrame", Source(Uniform::Frame)),
            ("vec4", "iMouse", Source(Uniform::MouseDrag)),
            ("vec4", "iDate", Source(Uniform::Date)),
            ("float", "iSampleRate", Fixed(&[44100.0])),
        ],
    ),
    (
        Playground::GlslViewer,
        &[
            ("vec2", "u_resolution", Source(Uniform::Resolution)),
            ("float", "u_time", Source(Uniform::Time)),
            ("float", "u_delta", Source(Uniform::Delta)),
            ("int", "u_frame", Source(Uniform::Frame)),
            ("vec2", "u_mouse", Source(Uniform::Mouse)),
            ("vec4", "u_date", Source(Uniform::Date)),
            ("float", "u_pixelDensity", Fixed(&[1.0])),
            ("mat3", "u_view2d", Fixed(&[1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0])),
            ("mat4", "u_modelMatrix", Source(Uniform::Model)),
            ("mat4", "u_viewMatrix", Source(Uniform::View)),
            ("mat4", "u_projectionMatrix", Source(Uniform::Projection)),
            ("mat4", "u_modelViewProjectionMatrix", Source(Uniform::ModelViewProjection)),
            ("mat3", "u_normalMatrix", Source(Uniform::NormalMatrix)),
            ("mat4", "u_inverseViewMatrix", Source(Uniform::InverseView)),
            ("mat4", "u_inverseProjectionMatrix", Source(Uniform::InverseProjection)),
            ("vec3", "u_camera", Source(Uniform::Eye)),
            ("float", "u_cameraDistance", Fixed(&[3.0])),
            ("float", "u_cameraNearClip", Fixed(&[0.1])),
            ("float", "u_cameraFarClip", Fixed(&[100.0])),
            ("vec3", "u_light", Fixed(&[1.0, 10.0, 10.0])),
            ("vec3", "u_lightColor", Fixed(&[1.0, 1.0, 1.0])),
            ("float", "u_lightIntensity", Fixed(&[1.0])),
            ("sampler2D", "u_tex0", Samples(Image::UvGrid)),
            ("samplerCube", "u_cubeMap", Samples(Image::Sky)),
        ],
    ),
    (
        Playground::Sandbox,
        &[
            ("vec2", "resolution", Source(Uniform::Resolution)),
            ("float", "time", Source(Uniform::Time)),
            ("vec2", "mouse", Source(Uniform::MouseShare)),
            ("vec2", "surfaceSize", Source(Uniform::Aspect)),
            ("sampler2D", "backbuffer", Source(Uniform::Backbuffer)),
            ("vec2", "surfacePosition", Input(Role::Position)),
        ],
    ),
    (
        Playground::Bonzomatic,
        &[
            ("vec2", "v2Resolution", Source(Uniform::Resolution)),
            ("float", "fGlobalTime", Source(Uniform::Time)),
            ("float", "fFrameTime", Source(Uniform::Delta)),
            ("sampler2D", "texPreviousFrame", Source(Uniform::Backbuffer)),
            ("sampler1D", "texFFT", Samples(Image::Silence)),
            ("sampler1D", "texFFTSmoothed", Samples(Image::Silence)),
            ("sampler1D", "texFFTIntegrated", Samples(Image::Silence)),
            ("sampler2D", "texChecker", Samples(Image::Checker)),
            ("sampler2D", "texNoise", Samples(Image::Noise)),
            ("vec2", "out_texcoord", Input(Role::Uv)),
        ],
    ),
    (
        Playground::VertexShaderArt,
        &[
            ("float", "vertexId", Input(Role::Count)),
            ("float", "vertexCount", Source(Uniform::VertexCount)),
            ("vec2", "resolution", Source(Uniform::Resolution)),
            ("float", "time", Source(Uniform::Time)),
            ("vec2", "mouse", Source(Uniform::MouseClip)),
            ("vec4", "background", Fixed(&[0.0, 0.0, 0.0, 1.0])),
            ("vec2", "soundRes", Fixed(&[1024.0, 240.0])),
            ("sampler2D", "sound", Samples(Image::Silence)),
            ("sampler2D", "floatSound", Samples(Image::Silence)),
            ("sampler2D", "volume", Samples(Image::Silence)),
            ("sampler2D", "touch", Samples(Image::Silence)),
        ],
    ),
    (
        Playground::ThreeJs,
        &[
            ("mat4", "modelMatrix", Source(Uniform::Model)),
            ("mat4", "viewMatrix", Source(Uniform::View)),
            ("mat4", "projectionMatrix", Source(Uniform::Projection)),
            ("mat4", "modelViewMatrix", Source(Uniform::ModelView)),
            ("mat3", "normalMatrix", Source(Uniform::NormalMatrix)),
            ("vec3", "cameraPosition", Source(Uniform::Eye)),
            ("bool", "isOrthographic", Fixed(&[0.0])),
            ("vec3", "position", Input(Role::Position)),
            ("vec3", "normal", Input(Role::Normal)),
            ("vec2", "uv", Input(Role::Uv)),
            ("vec3", "color", Input(Role::Color)),
        ],
    ),
    (
        Playground::GeeXLab,
        &[
            ("mat4", "gxl3d_ModelMatrix", Source(Uniform::Model)),
            ("mat4", "gxl3d_ViewMatrix", Source(Uniform::View)),
            ("mat4", "gxl3d_ProjectionMatrix", Source(Uniform::Projection)),
            ("mat4", "gxl3d_ModelViewMatrix", Source(Uniform::ModelView)),
            ("mat4", "gxl3d_ViewProjectionMatrix", Source(Uniform::ViewProjection)),
            ("mat4", "gxl3d_ModelViewProjectionMatrix", Source(Uniform::ModelViewProjection)),
            ("vec4", "gxl3d_Position", Input(Role::Position)),
            ("vec4", "gxl3d_Normal", Input(Role::Normal)),
            ("vec4", "gxl3d_TexCoord0", Input(Role::Uv)),
            ("vec4", "gxl3d_Color", Input(Role::Color)),
            ("vec4", "gxl3d_Tangent", Input(Role::Tangent)),
        ],
    ),
];

impl Playground {
    pub fn name(self) -> &'static str {
        match self {
            Self::Shadertoy => "Shadertoy",
            Self::GlslViewer => "glslViewer or glslCanvas",
            Self::Sandbox => "GLSL Sandbox",
            Self::Bonzomatic => "Bonzomatic",
            Self::VertexShaderArt => "vertexshaderart",
            Self::ThreeJs => "three.js",
            Self::GeeXLab => "GeeXLab",
        }
    }

    pub fn conventions(self) -> impl Iterator<Item = &'static Convention> {
        TABLE
            .iter()
            .filter(move |(playground, _)| *playground == self)
            .flat_map(|(_, conventions)| *conventions)
    }
}

/// What a name means in a shader from that playground, or else in any.
pub fn meaning(name: &str, playground: Option<Playground>) -> Option<&'static Meaning> {
    let preferred = playground.into_iter().flat_map(Playground::conventions);
    let mut all = preferred.chain(TABLE.iter().flat_map(|(_, conventions)| *conventions));
    all.find(|(_, listed, _)| *listed == name).map(|(.., meaning)| meaning)
}

/// The source for a uniform, from the table or else from what its name says.
pub fn source(name: &str, glsl_type: Type, playground: Option<Playground>) -> Option<Uniform> {
    let listed = match meaning(name, playground) {
        Some(Source(source)) => Some(source.clone()),
        _ => None,
    };
    listed.into_iter().chain(spelt_out(name)).find(|source| source.suits(glsl_type))
}

fn spelt_out(name: &str) -> Option<Uniform> {
    let bare =
        name.strip_prefix(['u', 'i']).filter(|rest| rest.starts_with(|c: char| c == '_' || c.is_uppercase()));
    let name = bare.unwrap_or(name).replace('_', "").to_lowercase();
    Some(match name.strip_suffix("matrix").unwrap_or(&name) {
        "time" | "globaltime" => Uniform::Time,
        "timedelta" | "deltatime" => Uniform::Delta,
        "frame" => Uniform::Frame,
        "resolution" => Uniform::Resolution,
        // A bare `mouse` is 0 to 1 elsewhere, not pixels.
        "mouse" if bare.is_some() => Uniform::Mouse,
        "vertexcount" | "numverts" => Uniform::VertexCount,
        "model" | "world" => Uniform::Model,
        "view" => Uniform::View,
        "projection" | "proj" => Uniform::Projection,
        "modelview" | "mv" | "worldview" => Uniform::ModelView,
        "viewprojection" | "viewproj" => Uniform::ViewProjection,
        "modelviewprojection" | "worldviewprojection" | "mvp" => Uniform::ModelViewProjection,
        "p" if name != "p" => Uniform::Projection,
        "normal" => Uniform::NormalMatrix,
        "cameraposition" | "camerapos" | "viewpos" | "eyeposition" => Uniform::Eye,
        _ => return None,
    })
}

impl Role {
    pub fn of(name: &str) -> Option<Self> {
        if let Some(Input(role)) = meaning(name, None) {
            return Some(*role);
        }
        // `aVertexColor` is a colour, so the words for a position come last.
        let words = [
            (Self::Normal, &["norm"][..]),
            (Self::Color, &["col", "rgb"]),
            (Self::Tangent, &["tangent"]),
            (Self::Position, &["pos"]),
            (Self::Uv, &["uv", "texc", "texture", "_tex", "atex", "_st"]),
            (Self::Position, &["vert"]),
        ];
        let name = name.to_lowercase();
        words.iter().find(|(_, words)| words.iter().any(|word| name.contains(word))).map(|(role, _)| *role)
    }
}
