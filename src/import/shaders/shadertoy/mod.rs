//! Shadertoy: a `mainImage` for each pass, code that is common to them, and four channels a pass.

mod export;
mod guess;

pub use export::import_export;
pub use guess::import_files;

use super::{
    body::Body,
    companion,
    parts::Shader,
    program, samplers, uniforms,
    wrapper::{WEBGL_2, Wrapper},
};
use crate::{
    glsl::{Storage, Type},
    import::Import,
    preset::{Draw, Format, Image, Rgba, Sampling, Source, Target, Texture, Uniform, reals},
    scene::conventions::Playground,
};

const PLAYGROUND: Option<Playground> = Some(Playground::Shadertoy);

const VOLUME: &str = "
// There are no 3D textures here, so slices of flat noise stand in for one of 32 texels a side.
vec4 toyLod(sampler2D own, vec3 at, float level) {
    float slice = floor(32.0 * at.z);
    vec2 flatAt = at.xy / 8.0 + slice * vec2(41.0, 23.0) / 256.0;
    vec4 near = textureLod(own, flatAt, 0.0);
    return mix(near, textureLod(own, flatAt + vec2(41.0, 23.0) / 256.0, 0.0), 32.0 * at.z - slice);
}
vec4 toyLod(sampler2D own, vec2 at, float level) { return textureLod(own, at, level); }
vec4 toyLod(samplerCube own, vec3 at, float level) { return textureLod(own, at, level); }
vec4 toyTexture(sampler2D own, vec3 at) { return toyLod(own, at, 0.0); }
vec4 toyTexture(sampler2D own, vec3 at, float bias) { return toyLod(own, at, 0.0); }
vec4 toyTexture(sampler2D own, vec2 at) { return texture(own, at); }
vec4 toyTexture(sampler2D own, vec2 at, float bias) { return texture(own, at, bias); }
vec4 toyTexture(samplerCube own, vec3 at) { return texture(own, at); }
vec4 toyTexture(samplerCube own, vec3 at, float bias) { return texture(own, at, bias); }
#define sampler3D sampler2D
#define texture toyTexture
#define textureLod toyLod
";

const KEEPER: &str = "#version 300 es
precision highp float;
uniform highp sampler2D u_before;
out vec4 color;

void main() {
    color = texelFetch(u_before, ivec2(gl_FragCoord.xy), 0);
}
";

struct Project {
    common: Option<Shader>,
    /// In the order that they are drawn: the buffers, and then the image.
    passes: Vec<Pass>,
}

struct Pass {
    name: String,
    shader: Shader,
    channels: [Option<Channel>; 4],
}

enum Channel {
    /// What the pass at this place draws.
    Buffer(usize, Sampling),
    Texture(Texture),
    /// The site's 3D noise.
    Volume,
}

impl Project {
    fn add(mut self, import: &mut Import) {
        import.describe("Read as a shader for Shadertoy.");
        let common = self.common.as_mut().map(|common| common.share("Common", import));
        let targets: Vec<String> =
            (0..self.passes.len() - 1).map(|index| self.add_target(index, import)).collect();
        for (index, pass) in self.passes.iter().enumerate() {
            let name = Some(pass.name.clone()).filter(|_| !targets.is_empty());
            let mut draw = Draw { name, target: targets.get(index).cloned(), ..Draw::default() };
            let wrapper = self.wrapper(pass, common.as_deref(), draw.target.is_none());
            let whole = wrapper.put_around(&pass.shader, "Shadertoy", &mut draw, import);
            let vertex = companion::vertex(&whole, whole.code.version.unwrap_or(WEBGL_2), false);
            draw.vertex = vertex.source.clone();
            Body::CANVAS.feed(&mut draw, &[vertex], import);
            if whole.code.mentions("discard") {
                keep_what_is_discarded(&mut draw, pass, import);
            }
            for (nth, channel) in pass.channels.iter().enumerate() {
                let source = match channel {
                    Some(Channel::Buffer(pass, _)) if *pass < index => {
                        Uniform::Texture(targets[*pass].clone())
                    }
                    Some(Channel::Buffer(pass, _)) => Uniform::Previous(targets[*pass].clone()),
                    Some(Channel::Texture(texture)) => {
                        Uniform::Texture(samplers::add(texture.clone(), import))
                    }
                    Some(Channel::Volume) => {
                        Uniform::Texture(samplers::add(samplers::texture(Image::Noise), import))
                    }
                    None => continue,
                };
                let size = source.texture_name().map(|name| Uniform::SizeOf(name.to_owned()));
                draw.uniforms.extend(size.map(|size| (format!("iChannelResolution[{nth}]"), size)));
                if matches!(channel, Some(Channel::Texture(Texture { image: Image::Silence, .. }))) {
                    draw.uniforms.insert(format!("iChannelTime[{nth}]"), Uniform::Time);
                }
                draw.uniforms.insert(format!("iChannel{nth}"), source);
            }
            for uniform in whole.code.globals(Storage::Uniform) {
                let known = Type::from_name(&uniform.type_name)
                    .and_then(|glsl_type| uniforms::known(&uniform.name, glsl_type, PLAYGROUND));
                draw.uniforms.extend(known.map(|source| (uniform.name.clone(), source)));
            }
            program::push(draw, std::slice::from_ref(&pass.shader), import);
        }
        let image = &self.passes[targets.len()].shader.input;
        let what = "a quad, and a wrapper with `#version 300 es`, a precision, Shadertoy's inputs and `main`";
        import.added(image, None, what);
    }

    /// A target has one way of being read, which on the site is that of whoever set it last.
    fn add_target(&self, index: usize, import: &mut Import) -> String {
        let channels = self.passes.iter().flat_map(|pass| pass.channels.iter().flatten());
        let readers: Vec<Sampling> = channels
            .filter_map(|channel| match channel {
                Channel::Buffer(pass, sampling) if *pass == index => Some(*sampling),
                _ => None,
            })
            .collect();
        let (pass, plain) = (&self.passes[index], Target::default().sampling());
        let chosen = readers.iter().copied().max_by_key(|sampling| sampling.mipmaps).unwrap_or(plain);
        if readers.iter().any(|sampling| *sampling != chosen) {
            let what = format!(
                "different filters or wraps for `{}`; all its channels have the same here",
                pass.name
            );
            import.left_out(&pass.shader.input, None, what);
        }
        let (name, Sampling { min_filter, mag_filter, wrap: [wrap_s, wrap_t, _], mipmaps, .. }) =
            (import.preset.free_texture_name(&pass.name), chosen);
        import.preset.targets.push(Target {
            name: name.clone(),
            format: Format::Rgba32F,
            clear: Rgba(reals([0.0; 4])),
            min_filter,
            mag_filter,
            wrap_s,
            wrap_t,
            mipmaps,
            ..Target::default()
        });
        name
    }

    fn wrapper(&self, pass: &Pass, common: Option<&str>, is_image: bool) -> Wrapper {
        let code = &pass.shader.code;
        let codes = || [code].into_iter().chain(self.common.as_ref().map(|common| &common.code));
        let (mentions, declares) = (
            |word: &str| codes().any(|code| code.mentions(word)),
            |name: &str| codes().any(|code| code.declares(name)),
        );
        let is_free = |name: &str| !codes().any(|code| code.declares_global(name));

        let mut wrapper = Wrapper::webgl_2(&codes().collect::<Vec<_>>());
        if !declares("HW_PERFORMANCE") {
            wrapper.line("#define HW_PERFORMANCE 1");
        }
        // The site has dropped this name, so a shader may have made it its own.
        let is_given =
            |name: &str| is_free(name) && (name != "iGlobalTime" || (mentions(name) && !declares(name)));
        wrapper.declare(Playground::Shadertoy, code, is_given);
        for (type_name, name) in [("vec3", "iChannelResolution"), ("float", "iChannelTime")] {
            if is_free(name) {
                wrapper.line(&format!("uniform {type_name} {name}[4];"));
            }
        }
        for (nth, channel) in
            pass.channels.iter().enumerate().filter(|(nth, _)| is_free(&format!("iChannel{nth}")))
        {
            let type_name = match channel {
                Some(Channel::Texture(texture)) if texture.image.is_cube() => "samplerCube",
                _ => "sampler2D",
            };
            wrapper.line(&format!("uniform {type_name} iChannel{nth};"));
        }
        if pass.channels.iter().any(|channel| matches!(channel, Some(Channel::Volume))) {
            wrapper.line(VOLUME);
        }
        if mentions("gl_FragColor") {
            wrapper.line("#define gl_FragColor shadertoyColor");
        }
        if code.globals(Storage::Out).next().is_none() {
            wrapper.line("out vec4 shadertoyColor;");
        }
        if let Some(common) = common {
            wrapper.line(&format!("\n#include \"{common}\""));
        }
        if !codes().any(|code| code.has_main) {
            let output = code.globals(Storage::Out).next().map_or("shadertoyColor", |output| &output.name);
            let opaque = if is_image { format!("    {output}.w = 1.0;\n") } else { String::new() };
            wrapper.after =
                format!("\nvoid main() {{\n    mainImage({output}, gl_FragCoord.xy);\n{opaque}}}\n");
        }
        wrapper
    }
}

/// The site never clears a buffer, so a pixel that is discarded holds on to its value. Here a copy goes first.
fn keep_what_is_discarded(draw: &mut Draw, pass: &Pass, import: &mut Import) {
    let Some(target) = &draw.target else { return };
    let keeper = Draw {
        name: Some(format!("Keep {}", pass.name)),
        fragment: Source::Text(KEEPER.into()),
        wrappers: Default::default(),
        uniforms: [("u_before".to_owned(), Uniform::Previous(target.clone()))].into(),
        ..draw.clone()
    };
    program::push(keeper, &[], import);
    // Discarding every fragment is how a buffer is worked out only once.
    draw.allow.push("all-discarded".to_owned());
    let what = format!("a draw that keeps the pixels of {} that `discard` leaves alone", pass.name);
    import.added(&pass.shader.input, pass.shader.line_of("discard"), what);
}
