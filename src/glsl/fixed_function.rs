//! The built-ins of fixed-function OpenGL, and what takes their place.

use super::tokens;

/// If a driver's message is about one of them, a message that names its replacement.
pub fn explain(message: &str) -> Option<String> {
    tokens(message).find_map(|token| {
        let (name, replacement) = (token.text, replacement(token.text)?);
        Some(format!(
            "`{name}` belongs to fixed-function OpenGL, which the core profile lacks. Use {replacement}"
        ))
    })
}

/// The first of them that a shader uses.
pub fn fixed_function_name(source: &str) -> Option<&str> {
    let mut words = tokens(source).filter(|token| token.is_code()).map(|token| token.text);
    words.find(|word| replacement(word).is_some())
}

fn replacement(name: &str) -> Option<String> {
    let input =
        |declaration: &str| format!("an input of your own, such as `{declaration}`, fed by an attribute");
    let matrices = "projectionMatrix * viewMatrix * modelMatrix";
    let declared = "declaring each as a `uniform mat4`";
    Some(match name.trim_end_matches(|c: char| c.is_ascii_digit()) {
        "gl_Vertex" => input("vec4 a_position"),
        "gl_Normal" => input("vec3 a_normal"),
        "gl_MultiTexCoord" => input("vec2 a_uv"),
        "gl_FogCoord" => input("float a_fog"),
        "gl_Color" | "gl_SecondaryColor" => input("vec4 a_color") + ", and hand it on in a varying",
        "gl_FrontColor" | "gl_BackColor" | "gl_FrontSecondaryColor" | "gl_BackSecondaryColor" => {
            "a varying of your own, such as `vec4 v_color`".to_owned()
        }
        "gl_TexCoord" => "a varying of your own, such as `vec2 v_uv`".to_owned(),
        "gl_FogFragCoord" => "a varying of your own, such as `float v_fog`".to_owned(),
        "gl_ClipVertex" => "`gl_ClipDistance`".to_owned(),
        "gl_ModelViewProjectionMatrix" => format!("`{matrices}`, {declared}"),
        "ftransform" => {
            format!("`{matrices} * a_position`, {declared} and feeding `a_position` by an attribute")
        }
        "gl_ModelViewMatrix" => format!("`viewMatrix * modelMatrix`, {declared}"),
        "gl_ProjectionMatrix" => "`uniform mat4 projectionMatrix`".to_owned(),
        "gl_NormalMatrix" => "a `uniform mat3` of your own, with NormalMatrix as its source".to_owned(),
        derived if derived.starts_with("gl_ModelView") || derived.starts_with("gl_ProjectionMatrix") => {
            "`inverse` and `transpose` on `modelMatrix`, `viewMatrix` and `projectionMatrix`".to_owned()
        }
        "gl_TextureMatrix"
        | "gl_LightSource"
        | "gl_LightModel"
        | "gl_FrontMaterial"
        | "gl_BackMaterial"
        | "gl_FrontLightProduct"
        | "gl_BackLightProduct"
        | "gl_FrontLightModelProduct"
        | "gl_Fog"
        | "gl_ClipPlane"
        | "gl_Point" => "uniforms of your own".to_owned(),
        _ => return None,
    })
}
