//! What is around OpenGL: the window or the page, its size, its clock, and chance.

use super::{Arguments, Gl, textures::size};
use crate::{
    import::{
        code::{Heap, Language, List, Span, Value, among, hints, without_prefix},
        program::{files::Files, page::Element},
    },
    preset::Aspect,
};

#[derive(Default)]
pub struct Window {
    pub size: [u32; 2],
    /// Whether the source gives the size.
    pub is_sized: bool,
    /// Where the size is first asked for.
    pub asked_at: Option<Span>,
    /// Whether the source makes a window or a context, and so is a whole program and no snippet.
    pub is_made: bool,
    pub is_core: bool,
    pub is_webgl_2: bool,
    pub seconds: f64,
    /// The record that stands for it.
    canvas: Option<Value>,
    seed: u32,
    random_at: Option<Span>,
}

impl Window {
    pub fn new(files: &Files, assumed: [u32; 2]) -> Self {
        let canvas = files.elements.iter().find(|element| element.tag == "canvas");
        let side = |name| files.source.text[canvas?.attribute(name)?].trim_end_matches("px").parse().ok();
        let given = side("width").zip(side("height")).map(<[u32; 2]>::from);
        let (size, is_sized) = (given.unwrap_or(assumed), given.is_some());
        Self { size, is_sized, seed: 1, ..Self::default() }
    }

    /// Takes the canvas's final size. Once the program has been followed: a script may have given the canvas a size of
    /// its own.
    pub fn note_canvas_size(&mut self, heap: &Heap) {
        let side = |name| heap.list(self.canvas.as_ref()?)?.field(name)?.index().map(|side| side as u32);
        if let Some(size) =
            side("width").zip(side("height")).map(<[u32; 2]>::from).filter(|size| *size != self.size)
        {
            (self.size, self.is_sized) = (size, true);
        }
    }

    pub fn is_size_assumed(&self) -> bool {
        !self.is_sized && (self.canvas.is_some() || self.asked_at.is_some())
    }

    fn sides(&self) -> [Value; 2] {
        self.size.map(|side| Value::count(side as usize))
    }

    fn canvas(&mut self, heap: &mut Heap) -> Value {
        let keys = ["width", "height", "clientWidth", "clientHeight", "innerWidth", "innerHeight"];
        let sides = self.sides().into_iter().cycle();
        self.canvas.get_or_insert_with(|| heap.add(List::record(keys.into_iter().zip(sides)))).clone()
    }

    pub fn value(&mut self, path: &str, heap: &mut Heap) -> Option<Value> {
        let name = path.rsplit('.').next()?;
        self.is_core |=
            hints(name, "coreprofile profilecore") || (name == "Core" && path.contains("Profile"));
        match name {
            "canvas" => Some(self.canvas(heap)),
            "devicePixelRatio" => Some(Value::count(1)),
            "RAND_MAX" => Some(Value::count(RAND_MAX)),
            _ if among(name, "drawingBufferWidth innerWidth drawingBufferHeight innerHeight") => {
                self.canvas(heap);
                Some(self.sides()[usize::from(name.ends_with("Height"))].clone())
            }
            _ => None,
        }
    }

    /// A pseudo-random number from 0 to 1, and the same at every import.
    fn random(&mut self) -> f64 {
        self.seed = self.seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (f64::from(self.seed >> 8) / f64::from(1 << 24) * 1000.0).floor() / 1000.0
    }
}

const RAND_MAX: usize = 32_767;

impl<'f> Gl<'f> {
    /// The page's script, canvas or image with this id. Of other elements, such as a slider, nothing is known.
    pub(super) fn element(&self, id: &str) -> Option<&'f Element> {
        self.files
            .element(id.trim_start_matches('#'))
            .filter(|element| among(&element.tag, "script canvas img"))
    }

    pub(super) fn window_call(&mut self, arguments: &mut Arguments<'_>) -> Option<Value> {
        let (call, window) = (arguments.call, &mut self.window);
        let name = without_prefix(call.plain, "glfw glut sdlgl sdl");
        let (seconds, is_script) = (window.seconds, call.language() == Language::JavaScript);
        Some(match name {
            _ if among(name, "createwindow initwindowsize setmode videomode window withinnersize") => {
                window.is_made = true;
                let pair = |value: &Value| {
                    Some(<[f64; 2]>::try_from(arguments.heap.numbers(value)?).ok()?.map(|side| side as u32))
                };
                // The other numbers are its place, or its bits a pixel.
                let fits = |size: &[u32; 2]| size.iter().all(|side| (16..10_000).contains(side));
                let sizes = (0..call.arguments.len())
                    .filter_map(|nth| size(arguments, nth))
                    .chain(call.arguments.iter().filter_map(pair));
                if let Some(size) = sizes.filter(fits).max_by_key(|[width, height]| width * height) {
                    (window.size, window.is_sized) = (size, true);
                }
                return None;
            }
            "getcontext" if arguments.text(0).is_ok_and(|kind| kind == "2d") => {
                Value::unknown("context", call.at)
            }
            _ if among(name, "getcontext getwebglcontext setupwebgl") => {
                window.is_made = true;
                window.is_webgl_2 |= arguments.text(0).is_ok_and(|kind| kind == "webgl2");
                Value::unknown("gl", call.at)
            }
            _ if among(name, "swapbuffers swapwindow glswapwindow")
                || (among(name, "flip display") && call.arguments.is_empty()) =>
            {
                self.call_counts.swaps += 1;
                self.checks.window.swap();
                Value::Null
            }
            _ if among(name, "getframebuffersize getwindowsize getdrawablesize getsize") && !is_script => {
                window.asked_at.get_or_insert(call.at);
                arguments.write_out(window.sides());
                arguments.heap.array(window.sides().into())
            }
            _ if among(name, "getticks getticks64 currenttimemillis")
                || (is_script && among(name, "now gettime date")) =>
            {
                Value::real(call.receiver.and_then(Value::number).unwrap_or(seconds * 1000.0))
            }
            "get" if call.argument_text(0).contains("ELAPSED_TIME") => Value::real(seconds * 1000.0),
            _ if among(name, "gettime now elapsed perfcounter monotonic")
                || (name == "time" && call.arguments.is_empty()) =>
            {
                Value::real(seconds)
            }
            _ if among(name, "count assecsf32 assecsf64 asmillis") => Value::real(
                call.receiver?.number()? * if call.text().contains("milli") { 1000.0 } else { 1.0 },
            ),
            _ if among(name, "random rand uniform")
                && call.arguments.iter().all(|value| value.number().is_some()) =>
            {
                let number = match (name, call.arguments) {
                    ("rand", []) => Value::count((window.random() * RAND_MAX as f64) as usize),
                    (_, []) => Value::real(window.random()),
                    ("uniform", [least, most]) => {
                        Value::real(least.number()? + window.random() * (most.number()? - least.number()?))
                    }
                    _ => return None,
                };
                let first = *window.random_at.get_or_insert(call.at);
                let text = "fixed numbers in place of the random ones, here and after";
                self.assumed(Aspect::Values, first, text);
                number
            }
            "image" if is_script => {
                let sides = ["width", "height"].map(|key| (key, Value::unknown(key, call.at)));
                let image = arguments.heap.add(List::record(sides));
                self.textures.loading.extend(image.list());
                image
            }
            _ if among(name, "getelementbyid queryselector createelement") => {
                let id = arguments.text(0).ok()?;
                let absent =
                    (name != "createelement").then(|| self.absent_element(call, &id, arguments.heap));
                absent.flatten().or_else(|| self.look_up(&id, arguments))?
            }
            _ if hints(name, "resizecanvas") => false.into(),
            _ => return None,
        })
    }

    fn look_up(&mut self, id: &str, arguments: &mut Arguments<'_>) -> Option<Value> {
        let (source, Some(element)) = (&self.files.source, self.element(id)) else {
            let is_canvas =
                self.files.source.page.is_none() && !hints(id, "shader vert frag vs fs") || id == "canvas";
            return is_canvas.then(|| self.window.canvas(arguments.heap));
        };
        let text = |at: Span| Value::Text(source.slice(at).into(), at);

        let attribute = |name| element.attribute(name).map_or(Value::Null, |value| text(value.into()));
        arguments
            .heap
            .spend((element.content.len() + element.attribute("src").unwrap_or_default().len()) / 16);
        Some(match element.tag.as_str() {
            "canvas" => self.window.canvas(arguments.heap),
            "img" => arguments.heap.add(List::record([("src", attribute("src"))])),
            _ => {
                let content = text(element.content.clone().into());
                let keys = "text textContent innerHTML innerText nodeValue data".split(' ');
                let mut fields: Vec<_> = keys.map(|key| (key, content.clone())).collect();
                fields.extend(["nodeType", "TEXT_NODE"].map(|key| (key, Value::count(3))));
                fields.push(("type", attribute("type")));
                fields.push(("firstChild", arguments.heap.add(List::record(fields.clone()))));
                arguments.heap.add(List::record(fields))
            }
        })
    }
}
