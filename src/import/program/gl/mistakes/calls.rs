//! Calls that are misspelt, or whose arguments OpenGL, the binding or the language refuses.

use crate::{
    import::{
        code::{Call, Language, Mistake, Value, hints, plain},
        program::gl::{Arguments, Gl, names},
    },
    preset::{Choice, IndexType},
};

/// The calls whose misspelling is told from a call that is merely not known.
const ESSENTIAL: &str = "attachShader bindBuffer bindVertexArray bufferData clearColor compileShader createBuffer \
    createProgram createShader createVertexArray drawArrays drawElements enableVertexAttribArray getAttribLocation \
    getUniformLocation linkProgram shaderSource useProgram vertexAttribPointer";
/// A letter away from these are other real calls.
const OTHERS: &str =
    "activeTexture bindTexture clear createTexture enable generateMipmap texImage2D texParameteri viewport";

const CLEARED: u32 = glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT | glow::STENCIL_BUFFER_BIT;

impl Gl<'_> {
    pub(super) fn check_arguments(&mut self, name: &str, arguments: &Arguments<'_>) {
        let in_language = match arguments.call.language() {
            Language::JavaScript => self.mistake_in_script(name, arguments.call),
            Language::Python if self.uses_pyopengl => mistake_in_python(name, arguments.call),
            _ => None,
        };
        if let Some(Mistake { at, cause, detail }) =
            in_language.or_else(|| self.mistake_anywhere(name, arguments))
        {
            self.mistake(at, cause, detail);
        }
    }

    fn mistake_anywhere(&mut self, name: &str, arguments: &Arguments<'_>) -> Option<Mistake> {
        let (call, last) = (arguments.call, arguments.all().len().saturating_sub(1));

        let known = |nth: usize| arguments.constant(nth).ok();
        let is_no_usage = |value: &Value| match value.word() {
            Some(word) => {
                names::is_spelt_as_constant(call.argument_text(last)) && !hints(word, "draw read copy")
            }
            None => value
                .index()
                .is_some_and(|usage| !(glow::STREAM_DRAW..=glow::DYNAMIC_COPY).contains(&(usage as u32))),
        };
        let (cause, detail) = match name {
            "bufferdata"
                if last >= 2 && is_no_usage(&call.arguments[last]) && call.language() != Language::Java =>
            {
                // WebGL 2 takes an offset and a length after it.
                (last == 2 || call.language() != Language::JavaScript).then_some(())?;
                (
                    format!("{} is no usage for a buffer", call.quote_argument(last)),
                    "The usual one is `STATIC_DRAW`.",
                )
            }
            "clear" if known(0)? & !CLEARED != 0 => (
                format!("{} is not what `{}` takes", call.quote_argument(0), call.name),
                "It clears nothing unless it is given only `COLOR_BUFFER_BIT`, `DEPTH_BUFFER_BIT` and `STENCIL_BUFFER_BIT`.",
            ),
            "drawelements" if last == 3 && IndexType::from_gl(known(2)?).is_none() => (
                format!("{} is no type for indices", call.quote_argument(2)),
                "OpenGL refuses all but `UNSIGNED_BYTE`, `UNSIGNED_SHORT` and `UNSIGNED_INT`.",
            ),
            "vertexattribpointer"
                if call.arguments.get(5)?.list().is_some()
                    && self.buffers.bound.contains_key(&glow::ARRAY_BUFFER) =>
            {
                (
                    "The pointer is given the data's address".to_owned(),
                    "While a buffer is bound, OpenGL takes it for an offset into that. Pass the offset.",
                )
            }
            "begin" if self.window.is_core => (
                format!("A core profile has no `{}`", call.name),
                "It draws only from buffers, as `glDrawArrays` does.",
            ),
            _ => return None,
        };
        Some(Mistake::new(call.at, cause, detail))
    }

    fn mistake_in_script(&self, name: &str, call: &Call<'_>) -> Option<Mistake> {
        let mut known = ESSENTIAL.split(' ').chain(OTHERS.split(' '));
        let is_gl = call.receiver.is_some() && call.plain.strip_prefix("gl").unwrap_or(call.plain) == name;
        if let Some(meant) = known.find(|real| is_gl && real.eq_ignore_ascii_case(name) && *real != call.name)
        {
            let detail = format!("WebGL spells it `{meant}`.");
            return Some(Mistake::new(call.at, format!("There is no `{}`", call.name), detail));
        }
        if let Some(mistake) = (0..call.arguments.len()).find_map(|nth| self.mistake_in_member(call, nth)) {
            return Some(mistake);
        }
        let (given, stops) = (call.arguments.len(), "so the script stops there.");
        let wanted = match (name, name.strip_prefix("uniform").map(str::as_bytes)) {
            ("bufferdata" | "drawarrays", _) => 3,
            ("drawelements", _) => 4,
            ("vertexattribpointer", _) => 6,
            (_, Some([size @ b'1'..=b'4', b'f' | b'i'])) => 1 + usize::from(size - b'0'),
            (_, Some([b'm', .., b'v'])) => 3,
            (_, Some([_, _, b'v'])) if matches!(call.arguments.get(1)?, Value::Number(_)) => {
                let detail = format!("It is given a number, {stops}");
                return Some(Mistake::new(call.at, format!("`{}` takes an array", call.name), detail));
            }
            _ => 0,
        };
        if given < wanted && self.window.is_made && !call.text().contains("...") {
            let detail = format!("It takes {wanted} and is given {given}, {stops}");
            return Some(Mistake::new(call.at, format!("`{}` lacks an argument", call.name), detail));
        }
        let lacks = |extension| self.is_webgl_1() && !self.files.source.contains_any(&[extension, "twgl"]);
        let (cause, detail) = match (name, call.arguments) {
            (_, [Value::Text(..), ..]) if name.starts_with("uniform") => {
                ("A uniform is set by its name", "WebGL takes the location that `getUniformLocation` gives.")
            }
            ("createvertexarray", [])
                if call.name == "createVertexArray" && lacks("OES_vertex_array_object") =>
            {
                ("WebGL 1 has no `createVertexArray`", "Ask for the context `webgl2`.")
            }
            ("drawelements", [_, _, kind, _])
                if kind.index() == Some(glow::UNSIGNED_INT as usize) && lacks("OES_element_index_uint") =>
            {
                (
                    "WebGL 1 has no indices of 32 bits",
                    "Use a `Uint16Array` and `UNSIGNED_SHORT`, or the context `webgl2`.",
                )
            }
            ("shadersource", [_, Value::List(_)]) => {
                ("The shader's source is no string", "Of a script's element, take its `.text`.")
            }
            _ => return None,
        };
        Some(Mistake::new(call.at, cause, detail))
    }

    /// An argument such as `gl.GL_FLOAT`, which is `undefined` and so counts as 0.
    fn mistake_in_member(&self, call: &Call<'_>, nth: usize) -> Option<Mistake> {
        let written = call.argument_text(nth);
        let member = written
            .strip_prefix("gl.")
            .filter(|member| member.chars().all(|c| c.is_alphanumeric() || c == '_'))?;
        let is_whole = self.files.source.is_whole_page();
        let is_unset = call.arguments[nth].word() == Some(member) && member.contains(char::is_lowercase);
        let detail = match names::nearest_constant(member) {
            Some(meant) if meant != member && (is_unset || !member.contains(char::is_lowercase)) => {
                format!("The nearest constant is `gl.{meant}`.")
            }
            None if is_unset && is_whole => "Nothing sets it, so it counts as 0.".to_owned(),
            _ => return None,
        };
        Some(Mistake::new(call.at, format!("There is no `{written}`"), detail))
    }

    /// Checks a call of OpenGL's that nothing has handled. Says whether it is a misspelling.
    pub fn check_spelling(&mut self, name: &str, call: &Call<'_>) -> bool {
        let short = name.replace("attribute", "attrib");
        let is_near = |real: &&str| strsim::osa_distance(&plain(real), &short) <= 1;
        let meant = ESSENTIAL.split(' ').find(is_near).filter(|_| name != "vertexattriblpointer");
        if let Some(meant) = meant {
            let detail = format!("The nearest call is `{meant}`.");
            self.mistake(call.at, format!("There is no `{}`", call.name), detail);
        }
        meant.is_some()
    }

    /// Checks a draw's mode that no preset has. An older OpenGL may have it, or it may be a name that is not shown.
    pub fn check_mode(&mut self, call: &Call<'_>) {
        let written = call.argument_text(0);
        let is_modern = self.window.is_core || call.language() == Language::JavaScript;
        if names::is_spelt_as_constant(written) && (is_modern || !hints(written, "quads quadstrip polygon")) {
            let cause = format!("`{written}` is no mode for a draw");
            self.mistake(call.at, cause, "The usual ones are `TRIANGLES`, `LINES` and `POINTS`.");
        }
    }
}

fn mistake_in_python(name: &str, call: &Call<'_>) -> Option<Mistake> {
    let offset = call.argument_text(call.arguments.len().saturating_sub(1));
    let is_bare = offset.chars().all(|c| c.is_ascii_digit() || " *+".contains(c));
    match (name, call.arguments) {
        ("drawarrays", [_, _, Value::Number(count)]) | ("drawelements", [_, Value::Number(count), ..])
            if !count.is_whole && call.text().contains('/') =>
        {
            let detail = "PyOpenGL refuses it. Divide with `//`, since `/` always gives a float.";
            Some(Mistake::new(call.at, "The count is no integer", detail))
        }
        ("drawelements", [_, _, _, _]) | ("vertexattribpointer", [_, _, _, _, _, _]) if is_bare => {
            let detail = format!(
                "PyOpenGL takes `{offset}` for data, and passes its address. Write `ctypes.c_void_p({offset})`."
            );
            Some(Mistake::new(call.at, "An offset is a plain number", detail))
        }
        _ => None,
    }
}
