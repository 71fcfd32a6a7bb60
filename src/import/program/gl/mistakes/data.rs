//! Data that does not reach OpenGL as its author meant it to.

use crate::{
    import::{
        code::{Flaw, Language, Name, Span, Value, hints},
        program::gl::{Arguments, Content, Gl, Texture, Upload},
    },
    preset::Wrap,
};

impl Gl<'_> {
    fn is_uploaded(&self, at: Span) -> bool {
        let holds = |upload: &Upload| match &upload.content {
            Content::Numbers(stored) => stored.numbers.iter().any(|number| number.at.holds(at)),
            _ => false,
        };
        self.buffers.contents.values().any(|upload| holds(upload))
    }

    /// Reports lost commas: the places in a buffer's data where a sign could start another number.
    pub fn check_commas(&mut self, places: &[Span]) {
        for &at in places.iter().take(8) {
            if self.is_uploaded(at) {
                let detail = format!("{} is one number, so all after it move up by one.", self.quote(at));
                self.mistake(at, "A comma seems to be lost", detail);
            }
        }
    }

    /// Reports the structs in a buffer's data whose fields Rust moves. Each comes with the place of one of its numbers.
    pub fn check_order_of_fields(&mut self, reordered: &[(Name, Span)]) {
        for (name, at) in reordered.iter().take(8) {
            if self.is_uploaded(*at) && !hints(&self.files.source.text, "offsetof") {
                let detail =
                    "Without it Rust stores these fields in another order, which the pointers do not expect.";
                self.mistake(*at, format!("`{name}` lacks `#[repr(C)]`"), detail);
            }
        }
    }

    /// Checks an argument that holds numbers.
    pub fn check_flaw(&mut self, arguments: &Arguments<'_>, nth: usize) {
        let list = arguments.all().get(nth).and_then(|value| arguments.heap.list(value));
        let Some((flaw, at)) = list.filter(|list| list.doubt.is_none()).and_then(|list| list.flaw) else {
            return;
        };
        let (cause, detail) = match flaw {
            Flaw::Unflipped => (
                "A buffer is never flipped",
                "OpenGL is given only what comes after its position, and `put` leaves that at the end. Call `flip()`.",
            ),
            Flaw::Nested => (
                "A typed array is given arrays in place of numbers",
                "Each inner array becomes one NaN. Spread it with `...`, or call `flat()` first.",
            ),
            Flaw::NoBrackets => (
                "A typed array's numbers have no square brackets",
                "The first number is taken as a length, and the array holds only zeros.",
            ),
        };
        self.mistake(at, cause, detail);
    }

    /// Checks an argument that stands for the address of a buffer's numbers.
    pub fn check_address(&mut self, arguments: &Arguments<'_>, nth: usize) {
        let (call, is_name) = (arguments.call, |c: char| c.is_alphanumeric() || c == '_');
        let Some(rest) = call.argument_text(nth).strip_prefix('&') else { return };
        let (name, after) = rest.split_at(rest.find(|c| !is_name(c)).unwrap_or(rest.len()));
        let is_vector = arguments.heap.list(&call.arguments[nth]).is_some_and(|list| list.is_growable);
        if is_vector && (after.is_empty() || after.starts_with(" as ")) {
            let method = if call.language() == Language::Rust { "as_ptr" } else { "data" };
            let detail = format!("A vector keeps its numbers elsewhere. Write `{name}.{method}()`.");
            self.mistake(call.at, format!("`&{name}` is not the address of the numbers"), detail);
        }
    }

    /// Checks an upload of the image that is the last argument. `given` is how many channels the call says it has.
    pub fn check_image(&mut self, arguments: &Arguments<'_>, given: Option<usize>) {
        let Some(image) = arguments.all().last().and_then(Value::list) else { return };
        let field = |name| arguments.heap.lists[image].field(name)?.index();
        let waits = || self.files.source.contains_any(&["await", ".then", "data:image"]);
        if self.textures.loading.contains(&image) && self.window.is_made && !waits() {
            let detail = "It is empty until its `onload`, so upload it there.";
            self.omission(arguments.at(), "The image has not loaded yet", detail);
        }
        match (field("channels"), given, field("width")) {
            (Some(real), Some(given), _) if real != given => {
                let detail = format!(
                    "It has {real}, and the format before the type says {given}. Its rows come out askew."
                );
                self.mistake(arguments.at(), "The image has another number of channels", detail);
            }
            (Some(real), _, Some(width)) => self.check_alignment(arguments.at(), real * width),
            _ => {}
        }
    }

    /// Checks rows of texels that stand back to back.
    pub fn check_alignment(&mut self, at: Span, row_bytes: usize) {
        let alignment = self.textures.alignment.unwrap_or(4).max(1);
        if !row_bytes.is_multiple_of(alignment) {
            let detail = format!(
                "Each has {row_bytes} bytes, and OpenGL expects a multiple of {alignment}. Set `UNPACK_ALIGNMENT` to 1."
            );
            self.mistake(at, "The texture's rows are not aligned", detail);
        }
    }

    pub fn check_sizes_of_textures(&mut self) {
        let is_black = |texture: &&Texture| {
            let needs_more = texture.settings.min_filter.needs_mipmaps()
                || texture.settings.sampling().wrap != [Wrap::ClampToEdge; 3];
            needs_more && texture.size.is_some_and(|size| !size.iter().all(|side| side.is_power_of_two()))
        };
        let bound = self.textures.bound.values().filter_map(|id| self.textures.all.get(id));
        if let Some(at) = bound.filter(is_black).map(|texture| texture.at).min().filter(|_| self.is_webgl_1())
        {
            let detail =
                "WebGL 1 reads it as black, unless it has `CLAMP_TO_EDGE` and a filter without mipmaps.";
            self.mistake(at, "A side of the texture is no power of two", detail);
        }
    }
}
