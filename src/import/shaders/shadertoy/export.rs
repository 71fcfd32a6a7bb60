//! Shadertoy's JSON, as the site exports it and as its API gives it. They differ in a few keys.

use serde_json::Value;

use super::{Channel, Pass, Project};
use crate::{
    counts::counted,
    import::{
        Import, ImportError, Input,
        remark::plain,
        shaders::{
            parts::{Part, Shader},
            samplers::{self, Images},
        },
    },
    preset::{Image, MagFilter, MinFilter, Sampling, Stage, Texture, Wrap},
};

/// The ids of Buffer A to D in an export, and in the API.
const BUFFER_IDS: [(&str, u64); 4] = [("4dXGR8", 257), ("XsXGR8", 258), ("4sXGR8", 259), ("XdfGR8", 260)];

pub fn import_export(
    input: &Input,
    json: &Value,
    images: &mut Images,
    import: &mut Import,
) -> Result<(), ImportError> {
    let all =
        json.as_array().or(json["shaders"].as_array()).map_or(std::slice::from_ref(json), Vec::as_slice);
    if all.len() > 1 {
        import.left_out(input, None, format!("{} after the first", counted(all.len() - 1, "shader")));
    }
    let project = all.first().map_or(json, |first| first.get("Shader").unwrap_or(first));
    let passes = project["renderpass"].as_array().map_or(&[][..], Vec::as_slice);
    let of_kind = |wanted: &'static str| passes.iter().filter(move |pass| kind(pass) == wanted);
    let image = of_kind("image")
        .next()
        .ok_or_else(|| input.error(None, "its `renderpass` list has no image pass"))?;
    let mut drawn: Vec<&Value> = of_kind("buffer").collect();
    if drawn.len() > BUFFER_IDS.len() {
        return Err(
            input.error(None, format!("it has {} buffer passes, and Shadertoy has at most 4", drawn.len()))
        );
    }
    drawn.sort_by_key(|pass| letter(pass));
    drawn.push(image);
    for (kind, what) in [("sound", "the Sound pass"), ("cubemap", "the cube map pass")] {
        of_kind(kind).take(1).for_each(|_| import.left_out(input, None, what));
    }
    describe(&project["info"], import);

    let shader = |pass: &Value, name: &str, import: &mut Import| {
        let code = pass["code"]
            .as_str()
            .ok_or_else(|| input.error(None, format!("its pass `{name}` has no `code`")))?;
        let tab = input.part(name, code);
        Shader::new(&tab, Part::whole(&tab, Some(Stage::Fragment)), import)
    };
    let common = of_kind("common").next().map(|pass| shader(pass, "Common", import)).transpose()?;
    let (buffers, mut passes) = (&drawn[..drawn.len() - 1], Vec::new());
    for (index, pass) in drawn.iter().enumerate() {
        let name = match index < buffers.len() {
            true => format!("Buffer {}", char::from(b'A' + letter(pass).unwrap_or(index) as u8)),
            false => "Image".to_owned(),
        };
        let (shader, mut channels) = (shader(pass, &name, import)?, [const { None }; 4]);
        for json in pass["inputs"].as_array().into_iter().flatten() {
            if let Some(nth @ 0..4) = json["channel"].as_u64() {
                let reader = Reader { json, name: format!("iChannel{nth}"), shader: &shader, file: input };
                channels[nth as usize] = reader.channel(buffers, images, import);
            }
        }
        passes.push(Pass { name, shader, channels });
    }
    Project { common, passes }.add(import);
    Ok(())
}

/// The oldest exports give no type, and no name either to their one pass.
fn kind(pass: &Value) -> &str {
    pass["type"].as_str().unwrap_or(match pass["name"].as_str().unwrap_or_default() {
        name if name.starts_with("Buf") => "buffer",
        "Common" => "common",
        "Sound" => "sound",
        _ => "image",
    })
}

/// 0 for Buffer A.
fn letter(pass: &Value) -> Option<usize> {
    letter_of_id(&pass["outputs"][0]["id"]).or_else(|| "ABCD".find(pass["name"].as_str()?.chars().last()?))
}

fn letter_of_id(id: &Value) -> Option<usize> {
    let number = id.as_u64().or_else(|| id.as_str()?.parse().ok());
    BUFFER_IDS.iter().position(|(text, known)| id == text || number == Some(*known))
}

fn describe(info: &Value, import: &mut Import) {
    import.entitle(info["name"].as_str());
    if let Some(author) = info["username"].as_str().filter(|name| !name.is_empty()) {
        import.describe(&format!("By {}.", plain(author)));
    }
    if let Some(description) = info["description"].as_str() {
        import.describe(&plain(description));
    }
}

/// One input of one pass.
struct Reader<'a> {
    json: &'a Value,
    name: String,
    shader: &'a Shader,
    file: &'a Input,
}

impl Reader<'_> {
    fn channel(&self, buffers: &[&Value], images: &mut Images, import: &mut Import) -> Option<Channel> {
        let text = |keys: [&str; 2]| keys.iter().find_map(|key| self.json[key].as_str()).unwrap_or_default();
        let (kind, path, name) = (text(["ctype", "type"]), text(["filepath", "src"]), &self.name);
        let left_out = |what: String, import: &mut Import| {
            import.left_out(&self.shader.input, self.shader.line_of(name), what)
        };
        let found = match kind {
            "buffer" => {
                let pass = self.buffer(buffers, path);
                if pass.is_none() {
                    left_out(format!("the buffer of `{name}`, which no pass draws"), import);
                }
                return Some(Channel::Buffer(pass?, self.sampling()));
            }
            "volume" => {
                left_out(
                    format!("the 3D texture of `{name}`; slices of the built-in `Noise` stand in"),
                    import,
                );
                return Some(Channel::Volume);
            }
            "keyboard" => {
                left_out(format!("the keyboard of `{name}`, on which no key is ever pressed"), import);
                return Some(Channel::Texture(samplers::zeros("keyboard", [256, 3], import)));
            }
            "texture" => {
                let file = path.rsplit('/').next().unwrap_or(path);
                self.find(path, import).map(Image::File).or_else(|| images.take(file, import))
            }
            "cubemap" => self.faces(path, import).map(Image::Cube),
            _ => None,
        };
        let flip = found.is_some() && self.is_on("vflip");
        if found.is_some() && self.is_on("srgb") {
            left_out(format!("the sRGB decoding of `{name}`"), import);
        }
        let image = found.unwrap_or_else(|| {
            let image = match kind {
                "music" | "musicstream" | "mic" => Image::Silence,
                "cubemap" => Image::Sky,
                // The site keeps its photographs as JPEG, and its noise as PNG.
                _ if path.ends_with(".png") => Image::Noise,
                _ => Image::UvGrid,
            };
            left_out(samplers::stands_in(name, &image), import);
            image
        });
        let Sampling { min_filter, mag_filter, wrap: [wrap_s, wrap_t, _], mipmaps, .. } = self.sampling();
        Some(Channel::Texture(Texture {
            min_filter,
            mag_filter,
            wrap_s,
            wrap_t,
            mipmaps,
            flip,
            ..samplers::texture(image)
        }))
    }

    /// The place among `buffers` of the one that it reads.
    fn buffer(&self, buffers: &[&Value], preview: &str) -> Option<usize> {
        let id = &self.json["id"];
        let wanted =
            letter_of_id(id).or_else(|| (0..4).find(|nth| preview.contains(&format!("buffer0{nth}"))));
        let by_id = buffers.iter().position(|pass| !id.is_null() && pass["outputs"][0]["id"] == *id);
        by_id.or_else(|| buffers.iter().position(|pass| wanted.is_some() && letter(pass) == wanted))
    }

    /// Looks for an image at the site's own path from the export's folder, or straight in that folder.
    fn find(&self, path: &str, import: &Import) -> Option<String> {
        let places = [path, path.rsplit('/').next().unwrap_or(path)];
        places
            .into_iter()
            .filter(|path| !path.contains(".."))
            .find_map(|path| samplers::beside(self.file, path, import))
    }

    /// `sky.jpg`, then `sky_1.jpg` to `sky_5.jpg`.
    fn faces(&self, path: &str, import: &Import) -> Option<Vec<String>> {
        let (stem, extension) = path.rsplit_once('.')?;
        let others = (1..6).map(|nth| format!("{stem}_{nth}.{extension}"));
        [path.to_owned()].into_iter().chain(others).map(|path| self.find(&path, import)).collect()
    }

    fn sampling(&self) -> Sampling {
        let sampler = &self.json["sampler"];
        let (min_filter, mag_filter) = match sampler["filter"].as_str() {
            Some("nearest") => (MinFilter::Nearest, MagFilter::Nearest),
            Some("mipmap") => (MinFilter::LinearMipmapLinear, MagFilter::Linear),
            _ => (MinFilter::Linear, MagFilter::Linear),
        };
        let wrap = if sampler["wrap"] == "repeat" { Wrap::Repeat } else { Wrap::ClampToEdge };
        Sampling {
            min_filter,
            mag_filter,
            wrap: [wrap; 3],
            mipmaps: min_filter.needs_mipmaps(),
            ..Sampling::NEAREST
        }
    }

    fn is_on(&self, key: &str) -> bool {
        self.json["sampler"][key] == "true" || self.json["sampler"][key] == true
    }
}
