//! What goes wrong in a browser: a script that cannot be parsed, an element that is not there, the wrong context.

use crate::{
    glsl::{self, Dialect},
    import::{
        RemarkKind,
        code::{Call, Heap, Language, Span, Token, TokenKind, Value, among, hints, tokens},
        program::gl::{Gl, arguments::Arguments},
    },
    preset::Aspect,
};

/// The path of what a look-up gives for an element that is not there, before its place in `Page::absent`.
const ABSENT: &str = "absent element ";
const MOST_ABSENT: usize = 16;

const WEBGL_1: &str = "webgl experimental-webgl webkit-3d moz-webgl";

#[derive(Default)]
pub struct Page {
    /// Whether the browser has read all of it.
    pub is_loaded: bool,
    /// Look-ups that find nothing, each with a cause and a detail. That is a mistake once the result is used.
    absent: Vec<(Span, String, String)>,
    /// The kinds of context that are asked for. One that is not known is empty.
    contexts: Vec<(String, Span)>,
}

impl Gl<'_> {
    pub(super) fn check_page_call(&mut self, arguments: &Arguments<'_, '_>) {
        let call = arguments.call;
        let mut known = ["getElementById", "querySelector", "getContext"].into_iter();
        let meant = known.find(|own| own.eq_ignore_ascii_case(call.name) && *own != call.name);
        if let Some(meant) = meant.filter(|_| call.language() == Language::JavaScript) {
            self.mistake(call.at, format!("There is no `{}`", call.name), format!("It is spelt `{meant}`."));
        }
        let makes_context = among(call.plain, "getcontext getwebglcontext setupwebgl");
        if makes_context && self.watch.page.contexts.len() < 16 {
            self.watch.page.contexts.push((arguments.text(0).unwrap_or_default(), call.at));
        }
        let handed = call.arguments.iter().filter(|_| makes_context);
        for path in call.receiver.into_iter().chain(handed).filter_map(Value::word) {
            let is_chained = |at: Span| call.at.holds(at) && !call.written(call.at).contains("?.");
            self.blame_absent(path, arguments.heap, |at| makes_context || is_chained(at));
        }
    }

    /// For a member that is read.
    pub fn check_path(&mut self, path: &str, heap: &Heap) {
        if let Some((owner, name)) = path.split_once('.') {
            let matters = among(name, "text textContent innerHTML innerText firstChild width height");
            self.blame_absent(owner, heap, |_| matters);
        }
    }

    fn blame_absent(&mut self, path: &str, heap: &Heap, matters: impl Fn(Span) -> bool) {
        let absent =
            path.strip_prefix(ABSENT).and_then(|nth| self.watch.page.absent.get(nth.parse::<usize>().ok()?));
        if let Some((at, cause, detail)) =
            absent.filter(|(at, ..)| matters(*at) && !heap.is_guessing()).cloned()
        {
            self.mistake(at, cause, detail);
        }
    }

    /// What a look-up gives if it is sure to find nothing.
    pub fn absent_element(&mut self, call: &Call<'_>, asked: &str, heap: &Heap) -> Option<Value> {
        let (files, page) = (self.files, &self.watch.page);
        let is_sure = files.source.page.is_some() && call.qualifier() == "document";
        (is_sure && page.absent.len() < MOST_ABSENT).then_some(())?;
        let (bare, is_selector) = (asked.trim_start_matches('#'), call.plain == "queryselector");
        bare.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)).then_some(())?;
        let element = files.element(bare);
        if element.is_none() || (is_selector && bare == asked) {
            heap.spend(files.source.text.len() / 1024)?;
        }
        let (cause, detail) = match (element, is_selector, bare != asked) {
            (Some(_), true, false) if !files.source.text.contains(&format!("<{bare}")) => {
                (format!("The page has no `<{bare}>`"), format!("To look for an id, write `#{bare}`."))
            }
            (_, true, false) => return None,
            (Some(_), false, true) => (
                format!("No element has the id `{asked}`"),
                "`getElementById` takes it without the `#`.".to_owned(),
            ),
            (Some(own), ..) => {
                let is_early =
                    !page.is_loaded && files.scripts_end.is_some_and(|end| end < own.content.start);
                let detail =
                    "It comes later in the page than the script. Move the script to the end of the body.";
                is_early.then(|| (format!("`{bare}` is not there yet"), detail.to_owned()))?
            }
            (None, ..) if may_make(&files.source.text, bare) => return None,
            (None, ..) => {
                let hint =
                    files.nearest_id(bare).map_or(String::new(), |own| format!(" The nearest is `{own}`."));
                (
                    format!("No element has the id `{bare}`"),
                    format!("The script gets `null`, and stops.{hint}"),
                )
            }
        };
        self.watch.page.absent.push((call.at, cause, detail));
        Some(Value::unknown(format!("{ABSENT}{}", self.watch.page.absent.len() - 1), call.at))
    }

    /// For a helper that is handed the id of one shader's script, and so should be handed another's.
    pub fn check_shader_ids(&mut self, values: &[Value]) {
        let [Some(first), Some(second)] =
            [0, 1].map(|nth| values.iter().filter(|own| own.text().is_some()).nth(nth))
        else {
            return;
        };
        for (one, other) in [(first, second), (second, first)] {
            let (Value::Text(id, at), Some(other)) = (one, other.text()) else { continue };
            let is_script = |id: &str| self.files.element(id).is_some_and(|own| own.tag == "script");
            let is_like_it = hints(id, "shader vert frag vs fs") && !id.contains([' ', '.']);
            if is_script(other) && is_like_it && self.files.element(id).is_none() {
                self.mistake(*at, format!("No element has the id `{id}`"), "The program lacks that shader.");
            }
        }
    }

    pub(super) fn is_webgl_1(&self) -> bool {
        let mut kinds = self.watch.page.contexts.iter().filter(|(kind, _)| kind != "2d").peekable();
        kinds.peek().is_some() && kinds.all(|(kind, _)| among(kind, WEBGL_1))
    }

    /// For a text that goes to WebGL as it is.
    pub fn check_version(&mut self, text: &str, at: Span) {
        let Some(line) =
            glsl::tokens(text).find(|own| own.directive() == Some("version")).map(|own| own.line)
        else {
            return;
        };
        let (cause, detail) = match Dialect::of(text) {
            Some(Dialect { version: 100, .. }) | None => return,
            Some(Dialect { es: false, .. }) => {
                ("WebGL takes no desktop GLSL", "WebGL 2 has `#version 300 es`.")
            }
            _ if self.is_webgl_1() => ("WebGL 1 has no `#version 300 es`", "Ask for the context `webgl2`."),
            _ if line > 1 => {
                ("`#version` is not on the shader's first line", "Not even a line break may come before it.")
            }
            _ => return,
        };
        self.mistake(at, cause, detail);
    }

    /// Once the program has been followed.
    pub fn check_page(&mut self) {
        let contexts = &self.watch.page.contexts;
        let may_do = |kind: &str| kind.is_empty() || kind.ends_with("webgl2") || among(kind, WEBGL_1);
        let is_wrong = !self.draws.frames.is_empty() && !contexts.iter().any(|(kind, _)| may_do(kind));
        let is_whole = self.files.source.is_whole_page();
        if let Some((kind, at)) =
            contexts.first().filter(|(kind, _)| is_wrong && (is_whole || kind != "2d")).cloned()
        {
            self.mistake(
                at,
                format!("`{kind}` is no context for WebGL"),
                "Ask for `webgl2`, in small letters.",
            );
        }
        let files = self.files;
        for &script in files.scripts.iter().filter(|_| files.source.page.is_some()) {
            if let Some((at, cause)) = self.syntax_error(script) {
                // Whatever else seemed wrong in it may only have been misread.
                self.remarks
                    .retain(|(outcome, own, _)| *outcome != RemarkKind::Mistake || !script.holds(*own));
                self.mistake(at, cause, "The browser runs nothing of that script.");
            }
        }
        for (at, name) in &files.missing_scripts {
            self.gaps.may_miss_calls = true;
            self.left_out(Aspect::State, *at, format!("the script `{name}`, which is not beside the page"));
        }
    }

    /// The few that tokens alone show.
    fn syntax_error(&self, script: Span) -> Option<(Span, String)> {
        let source = &self.files.source;
        (source.language(script) == Language::JavaScript).then_some(())?;
        let (mut open, mut before): (Vec<Token>, _) = (Vec::new(), None);
        let quoted =
            |token: Token, what: &str| Some((token.at, format!("{} {what}", source.quote(token.at))));
        for token in
            tokens(&source.text, script, Language::JavaScript).filter(|own| own.kind != TokenKind::Comment)
        {
            let follows_number = before.replace(token.kind) == Some(TokenKind::Number)
                && open.last().is_some_and(|own| source.slice(own.text) != "{");
            match (token.kind, source.slice(token.text)) {
                // A template within a template is cut in the wrong places.
                (TokenKind::Text, text)
                    if text.rsplit_once("${").is_some_and(|(_, rest)| !rest.contains('}')) =>
                {
                    return None;
                }
                (TokenKind::Number, _) if follows_number => return quoted(token, "has no comma before it"),
                (TokenKind::Number, text) if text.ends_with('f') && !text.contains(['x', 'X']) => {
                    return quoted(token, "is no number in JavaScript");
                }
                (_, "(" | "[" | "{") => open.push(token),
                (_, close @ (")" | "]" | "}")) => match open.pop() {
                    None => return quoted(token, "closes nothing"),
                    Some(own) if !among(&[source.slice(own.text), close].concat(), "() [] {}") => {
                        return quoted(own, "is never closed");
                    }
                    Some(_) => {}
                },
                _ => {}
            }
        }
        quoted(open.pop()?, "is never closed")
    }
}

/// Whether a script may give an element this id.
fn may_make(text: &str, id: &str) -> bool {
    let sets_id =
        |before: &str| before.trim_end_matches(['"', '\'', '`', '\\', ' ', '=', ',', ':']).ends_with("id");
    text.contains(".id =") || text.match_indices(id).any(|(at, _)| sets_id(&text[..at]))
}
