//! Mistakes that no compiler catches: a name that is not defined, a member that is not there, a function
//! that nothing calls. Each means something only in a whole program, since a snippet is full of them.

use super::{Call, Host, Interpreter};
use crate::import::code::{Function, Language, Name, Span, Token, TokenKind, Value, among, scalar, tokens};

/// The names in lower case that a browser defines, but for those that start as `BROWSER_PREFIXES` do.
const BROWSER_NAMES: &str = "addEventListener alert arguments async atob blur btoa caches chrome close closed confirm \
    console crypto customElements debugger dispatchEvent document escape eval event fetch focus frameElement frames \
    getComputedStyle getSelection globalThis history import indexedDB isFinite isNaN isSecureContext length \
    localStorage location matchMedia name navigation navigator open opener origin parent performance postMessage print \
    prompt queueMicrotask removeEventListener reportError scheduler self sessionStorage speechSynthesis status stop \
    structuredClone super this top unescape visualViewport void window yield createImageBitmap devicePixelRatio";
const BROWSER_PREFIXES: &str = "cancel clear decodeURI encodeURI inner move moz ms on outer page parse request resize \
    screen scroll setInterval setTimeout show webkit";
const TYPED_ARRAYS: &str = "Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array \
    Float16Array Float32Array Float64Array";

/// Each name that is looked into costs a pass over the variables, and one over the source.
const MOST_NAMES: usize = 64;
/// Comparing two names costs the product of their lengths.
const MOST_LETTERS: usize = 40;
const MOST_MISTAKES: usize = 8;

/// A mistake of the program's author.
#[derive(Clone)]
pub struct Mistake {
    pub at: Span,
    /// The title: a few words, with no full stop.
    pub cause: String,
    /// The explanation, in whole sentences.
    pub detail: String,
}

impl Mistake {
    pub fn new(at: Span, cause: impl Into<String>, detail: impl Into<String>) -> Self {
        Self { at, cause: cause.into(), detail: detail.into() }
    }
}

/// A name that was read where no variable had it.
pub struct UndefinedName {
    name: Name,
    at: Span,
    /// The variable whose name is nearly the same.
    meant: Option<Name>,
}

/// A word in the code, between the tokens on either side of it.
struct Occurrence<'t> {
    before: &'t str,
    token: Token,
    after: &'t str,
    /// Whether the word is a whole statement.
    is_alone: bool,
}

impl<'t, W: Host> Interpreter<'t, W> {
    fn report(&mut self, at: Span, cause: String, detail: impl Into<String>) {
        if self.mistakes.len() < MOST_MISTAKES && self.mistakes.iter().all(|known| known.cause != cause) {
            self.mistakes.push(Mistake::new(at, cause, detail));
        }
    }

    /// Whether the program may not come here, or is only asking if the thing is there.
    fn is_tentative(&self, at: Span) -> bool {
        let text = &self.source.text;
        let (before, after) = (text[..at.start as usize].trim_end(), text[at.end as usize..].trim_start());
        let asks =
            ["typeof", "typeof(", "!", "if (", "if(", "&&", "||"].iter().any(|start| before.ends_with(start));
        asks || after.starts_with(['|', '&', '?', '=', '!']) || self.heap.is_guessing()
    }

    fn occurrences(&self, name: &str) -> Vec<Occurrence<'t>> {
        let (source, mut occurrences) = (self.source, Vec::new());
        for &script in &self.scripts {
            let all = tokens(&source.text, script, source.language(script));
            let (mut code, mut before) =
                (all.filter(|token| token.kind != TokenKind::Comment).peekable(), ";");
            while let Some(token) = code.next() {
                let word = source.slice(token.text);
                // A macro is code too, and so is the string in `setTimeout("main()")`.
                let is_code = token.kind == TokenKind::Directive
                    || (token.kind == TokenKind::Text && word.contains("()") && !word.contains("void"));
                if word == name || (is_code && word.contains(name)) {
                    let after = code.peek().map_or(";", |next| source.slice(next.text));
                    let is_last = after == ";" || code.peek().is_some_and(|next| next.starts_line);
                    let is_alone =
                        is_last && (before == ";" || (token.starts_line && !among(before, "( , =")));
                    occurrences.push(Occurrence { before, token, after, is_alone });
                }
                before = word;
            }
        }
        occurrences
    }

    pub(super) fn note_undefined(&mut self, name: &Name, at: Span) {
        let is_script = self.language(at) == Language::JavaScript;
        let is_suspect = match name.starts_with(char::is_lowercase) {
            true if is_script => {
                !among(name, BROWSER_NAMES)
                    && !BROWSER_PREFIXES.split(' ').any(|prefix| name.starts_with(prefix))
            }
            true => self.language(at) == Language::Python && !name.starts_with("gl"),
            // A browser's classes have small letters too, but for a few short ones such as `JSON`.
            false => is_script && name.len() > 4 && !name.contains(char::is_lowercase),
        };
        if !is_suspect
            || name.len() > MOST_LETTERS
            || self.undefined_names.len() >= MOST_NAMES
            || self.undefined_names.iter().any(|undefined| undefined.name == *name)
            || self.is_tentative(at)
        {
            return;
        }
        // A library's function is often a letter away from the variable that takes its result.
        let is_called = self.source.text[at.end as usize..].starts_with('(');
        let is_near = |known: &&Name| {
            known.eq_ignore_ascii_case(name) || (!is_called && strsim::osa_distance(known, name) == 1)
        };
        let meant = self.names_in_sight().filter(is_near).min().cloned();
        self.undefined_names.push(UndefinedName { name: name.clone(), at, meant });
    }

    /// Reports undefined names. Where a library may define any name, only one that is used once, and is nearly a
    /// variable's, is a mistake.
    pub(super) fn check_undefined_names(&mut self) {
        let is_whole = self.is_whole_page();
        for UndefinedName { name, at, meant } in std::mem::take(&mut self.undefined_names) {
            let is_long = name.len() > 5 && !name.contains(char::is_numeric);
            if !(is_whole || (meant.is_some() && is_long)) || self.is_on_page(&name) {
                continue;
            }
            let occurrences = self.occurrences(&name);
            let declares = |occurrence: &&Occurrence<'_>| among(occurrence.before, "let const var");
            let is_elsewhere = |occurrence: &Occurrence<'_>| {
                self.followed.iter().any(|body| body.holds(occurrence.token.at) && !body.holds(at))
            };
            let is_global = self.source.text.contains(&format!("window.{name}"));
            let may_define = |occurrence: &Occurrence<'_>| match declares(&occurrence) {
                true => !is_elsewhere(occurrence),
                false => {
                    (occurrence.after == "=" && (occurrence.before != "." || is_global))
                        || among(occurrence.before, "function class")
                }
            };
            if occurrences.iter().take(1000).any(may_define) || !(is_whole || occurrences.len() == 1) {
                continue;
            }
            let hint = match (occurrences.iter().find(declares), meant) {
                (Some(declaration), _) => {
                    format!(
                        " The one on line {} is inside another function.",
                        self.source.line(declaration.token.at)
                    )
                }
                (None, Some(meant)) => format!(" The nearest name is `{meant}`."),
                (None, None) => String::new(),
            };
            self.report(at, format!("`{name}` is not defined"), format!("The program stops there.{hint}"));
        }
    }

    fn is_whole_page(&self) -> bool {
        self.source.is_whole_page() && !self.has_skipped
    }

    fn is_on_page(&self, name: &str) -> bool {
        self.source.page.as_ref().is_some_and(|page| page.names.contains(name))
    }

    pub(super) fn check_member(&mut self, of: &Value, name: &str, written: Span, at: Span) {
        let Some(list) = self.heap.list(of).filter(|list| list.doubt.is_none() && name.len() <= MOST_LETTERS)
        else {
            return;
        };
        let is_plain = list.is_array()
            && list.stored.is_none()
            && matches!(list.items.first(), Some(Value::Number(first)) if first.stored.is_none() && first.at != Span::default());
        let detail = match self.language(at) {
            Language::Python if is_plain && among(name, "nbytes itemsize") => {
                "It is a list. Make it `np.array(…, dtype=…)`.".to_owned()
            }
            Language::JavaScript if is_plain && among(name, "byteLength BYTES_PER_ELEMENT") => {
                "Only a typed array, such as a `Float32Array`, has that.".to_owned()
            }
            Language::JavaScript if list.is_array() && name != "length" => {
                if !among(name, "size len count") && strsim::osa_distance(name, "length") > 1 {
                    return;
                }
                "An array has a `length`.".to_owned()
            }
            Language::JavaScript
                if name.len() > 4 && list.keys.len() < 64 && list.position(name).is_none() =>
            {
                // `scaleX` is no typo for `scaleY`.
                let is_near = |key: &&Name| {
                    letters(key) == letters(name)
                        || (key.len() != name.len() && strsim::osa_distance(key, name) == 1)
                };
                let mut keys = list.keys.iter().filter(|key| key.len() <= MOST_LETTERS);
                let Some(meant) = keys.find(is_near) else { return };
                if self.heap.spend(self.source.text.len() / 16).is_none() || self.occurrences(name).len() > 1
                {
                    return;
                }
                format!("It has `{meant}`.")
            }
            _ => return,
        };
        if !self.is_tentative(at)
            && !self.external_members.contains_key(&format!("{}.{name}", self.path(of, written)))
        {
            self.report(at, format!("{} has no `{name}`", self.source.quote(written)), detail);
        }
    }

    pub(super) fn check_call(&mut self, call: &Call<'_>) {
        if call.language() != Language::JavaScript || self.heap.is_guessing() {
            return;
        }
        let is_array =
            call.receiver.and_then(|receiver| self.heap.list(receiver)).is_some_and(|list| list.is_array());
        let is_typed_array =
            call.receiver.is_none() && call.plain.ends_with("array") && scalar(call.name).is_some();
        let meant =
            TYPED_ARRAYS.split(' ').find(|known| is_typed_array && known.eq_ignore_ascii_case(call.name));
        let event = call.arguments.first().and_then(Value::text).map(|event| &**event);
        let lacks_context = matches!(call.receiver, Some(Value::Null))
            && call.text().starts_with("gl.")
            && self.knows_order
            && self.is_whole_page();
        let class =
            call.receiver.and_then(|receiver| self.classes.get(self.heap.list(receiver)?.class.as_ref()?));
        let method = class
            .and_then(|info| info.methods.iter().find(|method| method.name.eq_ignore_ascii_case(call.name)));
        let method = method.map(|method| method.name.clone());
        let name = call.name;
        if is_array && among(name, "length size") {
            self.report(call.at, format!("An array has no `{name}()`"), "Write `.length`, with no brackets.");
        } else if name == "addEventListener"
            && event.is_some_and(|event| event.starts_with("on") && event != "online")
        {
            let cause = format!("There is no event {}", call.quote_argument(0));
            self.report(call.at, cause, "Leave out the `on`.");
        } else if lacks_context {
            let detail = "The context went into another variable, such as one that a function declares anew.";
            self.report(call.at, "`gl` has no value here".to_owned(), detail);
        } else if let Some(meant) = method {
            self.report(call.at, format!("There is no method `{name}`"), format!("It is spelt `{meant}`."));
        } else if let Some(meant) = meant.filter(|meant| *meant != name) {
            self.report(call.at, format!("There is no `{name}`"), format!("It is spelt `{meant}`."));
        } else if meant.is_some() && call.text().starts_with(name) {
            self.report(call.at, format!("`{name}` lacks its `new`"), "The script stops there.");
        }
    }

    /// Reports a function that had to be called from here, since the program did not get to it.
    pub(super) fn check_called(&mut self, function: &'t Function, has_main: bool) {
        let (source, body) = (self.source, function.body.at);
        // A base class may call a method of its own accord.
        let has_no_base = self.owners.get(&body).is_some_and(|class| self.classes[class].base.is_none());
        let method = || has_no_base.then(|| function.name.clone());
        let Some(name) = self.global_name(function).or_else(method) else { return };
        let heading = source.text[..body.start as usize].rsplit('\n').take(3);
        let nothing_else_calls = match self.language(body) {
            Language::JavaScript => {
                source.page.as_ref().is_some_and(|page| page.is_whole || &*name == "main")
            }
            // A decorator hands it to a framework.
            Language::Python => !heading.into_iter().any(|line| line.starts_with('@')),
            Language::C => has_main,
            Language::Java | Language::Rust => false,
        };
        // A script that has stopped gets to nothing.
        if !nothing_else_calls || !self.mistakes.is_empty() || self.is_on_page(&name) {
            return;
        }
        let occurrences = self.occurrences(&name);
        let has = |text: &str| source.text.contains(text);
        let is_guard_wrong = (has("if _name") || has("if __name")) && !(has("__name__") && has("__main__"));
        let is_idle = |occurrence: &Occurrence<'_>| {
            let before = source.text[..occurrence.token.at.start as usize].trim_end_matches([' ', '=']);
            occurrence.is_alone || body.holds(occurrence.token.at) || before.ends_with("onLoad")
        };
        let detail = match () {
            () if is_guard_wrong => "The test before its call must be `__name__ == \"__main__\"`.".to_owned(),
            // One is its definition.
            () if occurrences.iter().filter(|occurrence| !is_idle(occurrence)).count() > 1 => return,
            () => format!("Nothing in it happens without `{name}()`."),
        };
        let at = occurrences.first().map_or(body, |occurrence| occurrence.token.at);
        self.report(at, format!("`{name}` is never called"), detail);
    }
}

/// Two letters that have changed places, or one in the wrong case, leave these the same.
fn letters(name: &str) -> Vec<u8> {
    let mut letters = name.to_ascii_lowercase().into_bytes();
    letters.sort_unstable();
    letters
}
