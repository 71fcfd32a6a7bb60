//! What goes wrong in a browser: a script that cannot be parsed, an element that is not there, the wrong context.

use std::collections::HashMap;

use crate::{
    glsl::{self, Dialect},
    import::{
        RemarkKind,
        code::{Call, Heap, Language, Mistake, Span, Token, TokenKind, Value, among, hints, tokens},
        program::gl::{Arguments, Gl},
    },
    preset::Aspect,
};

const MOST_ABSENT: usize = 16;

const WEBGL_1: &str = "webgl experimental-webgl webkit-3d moz-webgl";

#[derive(Default)]
pub struct Page {
    /// Whether the browser has read all of it.
    pub is_loaded: bool,
    /// Look-ups that find nothing, by the path of the unknown value that each gives. That is a mistake once the
    /// value is used.
    absent: HashMap<String, Mistake>,
    /// The kinds of context that are asked for. One that is not known is empty.
    contexts: Vec<(String, Span)>,
}

impl Gl<'_> {
    pub(super) fn check_page_call(&mut self, arguments: &Arguments<'_>) {
        let call = arguments.call;
        let mut known = ["getElementById", "querySelector", "getContext"].into_iter();
        let meant = known.find(|real| real.eq_ignore_ascii_case(call.name) && *real != call.name);
        if let Some(meant) = meant.filter(|_| call.language() == Language::JavaScript) {
            self.mistake(call.at, format!("There is no `{}`", call.name), format!("It is spelt `{meant}`."));
        }
        let makes_context = among(call.plain, "getcontext getwebglcontext setupwebgl");
        if makes_context && self.checks.page.contexts.len() < 16 {
            self.checks.page.contexts.push((arguments.text(0).unwrap_or_default(), call.at));
        }
        let handed = call.arguments.iter().filter(|_| makes_context);
        for path in call.receiver.into_iter().chain(handed).filter_map(Value::word) {
            let is_chained = |at: Span| call.at.holds(at) && !call.text().contains("?.");
            self.report_absent(path, arguments.heap, |at| makes_context || is_chained(at));
        }
    }

    /// Checks the owner of a member that is read.
    pub fn check_path(&mut self, path: &str, heap: &Heap) {
        if let Some((owner, name)) = path.split_once('.') {
            let matters = among(name, "text textContent innerHTML innerText firstChild width height");
            self.report_absent(owner, heap, |_| matters);
        }
    }

    fn report_absent(&mut self, path: &str, heap: &Heap, matters: impl Fn(Span) -> bool) {
        let absent =
            self.checks.page.absent.get(path).filter(|absent| matters(absent.at) && !heap.is_guessing());
        if let Some(Mistake { at, cause, detail }) = absent.cloned() {
            self.mistake(at, cause, detail);
        }
    }

    /// What a look-up gives if it is sure to find nothing.
    pub fn absent_element(&mut self, call: &Call<'_>, asked: &str, heap: &Heap) -> Option<Value> {
        let (files, page) = (self.files, &self.checks.page);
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
            (Some(element), ..) => {
                let is_early =
                    !page.is_loaded && files.scripts_end.is_some_and(|end| end < element.content.start);
                let detail =
                    "It comes later in the page than the script. Move the script to the end of the body.";
                is_early.then(|| (format!("`{bare}` is not there yet"), detail.to_owned()))?
            }
            (None, ..) if may_make(&files.source.text, bare) => return None,
            (None, ..) => {
                let hint = files
                    .nearest_id(bare)
                    .map_or(String::new(), |nearest| format!(" The nearest is `{nearest}`."));
                (
                    format!("No element has the id `{bare}`"),
                    format!("The script gets `null`, and stops.{hint}"),
                )
            }
        };
        let path = format!("absent element {}", page.absent.len());
        self.checks.page.absent.insert(path.clone(), Mistake::new(call.at, cause, detail));
        Some(Value::unknown(path, call.at))
    }

    /// Checks the ids given to a helper that is handed the id of one shader's script, and so should be handed
    /// another's.
    pub fn check_shader_ids(&mut self, values: &[Value]) {
        let mut texts = values.iter().filter(|value| value.text().is_some());
        let Some((first, second)) = texts.next().zip(texts.next()) else { return };
        for (one, other) in [(first, second), (second, first)] {
            let (Value::Text(id, at), Some(other)) = (one, other.text()) else { continue };
            let is_script = |id: &str| self.files.element(id).is_some_and(|element| element.tag == "script");
            let is_like_it = hints(id, "shader vert frag vs fs") && !id.contains([' ', '.']);
            if is_script(other) && is_like_it && self.files.element(id).is_none() {
                self.mistake(*at, format!("No element has the id `{id}`"), "The program lacks that shader.");
            }
        }
    }

    pub(super) fn is_webgl_1(&self) -> bool {
        let mut kinds = self.checks.page.contexts.iter().filter(|(kind, _)| kind != "2d").peekable();
        kinds.peek().is_some() && kinds.all(|(kind, _)| among(kind, WEBGL_1))
    }

    /// Checks the `#version` of a text that goes to WebGL as it is.
    pub fn check_version(&mut self, text: &str, at: Span) {
        let Some(version) = glsl::tokens(text).find(|token| token.directive() == Some("version")) else {
            return;
        };
        let (cause, detail) = match Dialect::of(text) {
            Some(Dialect { version: 100, .. }) | None => return,
            Some(Dialect { es: false, .. }) => {
                ("WebGL takes no desktop GLSL", "WebGL 2 has `#version 300 es`.")
            }
            _ if self.is_webgl_1() => ("WebGL 1 has no `#version 300 es`", "Ask for the context `webgl2`."),
            _ if version.line > 1 => {
                ("`#version` is not on the shader's first line", "Not even a line break may come before it.")
            }
            _ => return,
        };
        self.mistake(at, cause, detail);
    }

    /// Checks the page's context and scripts, once the program has been followed.
    pub fn check_page(&mut self) {
        let contexts = &self.checks.page.contexts;
        let may_do = |kind: &str| kind.is_empty() || kind.ends_with("webgl2") || among(kind, WEBGL_1);
        let is_wrong = !self.draws.frames.is_empty() && !contexts.iter().any(|(kind, _)| may_do(kind));
        let is_whole = self.files.source.is_whole_page();
        if let Some((kind, at)) =
            contexts.first().filter(|(kind, _)| is_wrong && (is_whole || kind != "2d")).cloned()
        {
            let detail = "Ask for `webgl2`, in small letters.";
            self.mistake(at, format!("`{kind}` is no context for WebGL"), detail);
        }
        let files = self.files;
        for &script in files.scripts.iter().filter(|_| files.source.page.is_some()) {
            if let Some((at, cause)) = self.syntax_error(script) {
                // Whatever else seemed wrong in it may only have been misread.
                self.remarks.retain(|note| note.kind != RemarkKind::Mistake || !script.holds(note.at));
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
        for token in tokens(&source.text, script, Language::JavaScript)
            .filter(|token| token.kind != TokenKind::Comment)
        {
            let follows_number = before.replace(token.kind) == Some(TokenKind::Number)
                && open.last().is_some_and(|bracket| source.slice(bracket.text) != "{");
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
                    Some(bracket) if !among(&[source.slice(bracket.text), close].concat(), "() [] {}") => {
                        return quoted(bracket, "is never closed");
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
