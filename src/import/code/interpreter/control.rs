//! Branches and loops. Where a condition is unknown, all goes well and nobody touches the keys.

use super::{EvalResult, Host, Interpreter, Unwind, scope::Variable};
use crate::import::code::{Kind, Language, Loop, Node, Place, Span, Value, among, hints};

const INPUT: &str = "key mouse button press event click argv argc env param";
/// A loop that only its unknown parts could end is left after this many iterations.
const MOST_IDLE_ITERATIONS: usize = 64;

impl<'t, W: Host> Interpreter<'t, W> {
    pub(super) fn branch(&mut self, [condition, then, otherwise]: &'t [Node; 3]) -> EvalResult {
        let value = self.evaluate(condition)?;
        let Value::Unknown(unknown) = &value else {
            return self.evaluate(if self.truth(&value, condition.at) == Some(true) {
                then
            } else {
                otherwise
            });
        };
        self.guesses += 1;
        match () {
            () if self.handles_error(then) => self.evaluate(otherwise),
            () if self.handles_error(otherwise) => self.evaluate(then),
            () if hints(&unknown.path, INPUT) => {
                let asks_for_frame = hints(self.source.slice(condition.at), "redraw");
                let is_negated = matches!(condition.kind, Kind::Prefix("!", _));
                self.evaluate(if asks_for_frame != is_negated { then } else { otherwise })
            }
            () => {
                let ways = if unknown.guess { [then, otherwise] } else { [otherwise, then] };
                let taken = self.guessing(condition.at, |this| this.guessed_branch(ways, condition.at))?;
                if let Some(list) = taken.list().filter(|_| !otherwise.is_nothing()) {
                    self.heap.lists[list].doubt.get_or_insert(condition.at);
                }
                // A number that is chosen by what is unknown is unknown.
                Ok(if taken.number().is_some() && !otherwise.is_nothing() { value.clone() } else { taken })
            }
        }
    }

    fn guessed_branch(&mut self, [taken, other]: [&'t Node; 2], at: Span) -> EvalResult {
        // What the other branch would have assigned is lost as well.
        let assigns = |node: &Node| matches!(node.kind, Kind::Assign(..) | Kind::Step(..));
        if other.statements().iter().any(assigns) {
            self.remark_on_guess(at);
        }
        self.evaluate(taken)
    }

    /// Whether a branch ends as the handling of an error does.
    fn handles_error(&self, branch: &Node) -> bool {
        let last = branch.statements().iter().rfind(|node| !node.is_nothing());
        let fails = |value: &Node| match &value.kind {
            Kind::Name(name) => among(name, "null NULL nullptr None undefined false False EXIT_FAILURE"),
            Kind::Call(callee, _) => callee.name().is_some_and(|name| among(name, "Err alert")),
            kind => matches!(kind, Kind::Nothing | Kind::Number(_) | Kind::Text(_)),
        };
        let leaves = last.is_some_and(|last| match &last.kind {
            Kind::Return(value) => fails(value),
            Kind::Call(callee, _) => callee.name().is_some_and(|name| among(name, "exit quit abort panic")),
            kind => matches!(kind, Kind::Throw | Kind::Break | Kind::Continue),
        });
        leaves
            && self.heap.spend(branch.at.range().len() / 16).is_some()
            && !hints(self.source.slice(branch.at), "draw")
    }

    /// Follows something that the program may not do, or not just so.
    fn guessing(&mut self, at: Span, body: impl FnOnce(&mut Self) -> EvalResult) -> EvalResult {
        let (calls, outer) = (self.host.call_counts().calls, self.heap.doubt.replace(at));
        self.guesses += 1;
        let result = body(self);
        self.heap.doubt = outer;
        if self.host.call_counts().calls > calls {
            self.remark_on_guess(at);
        }
        result
    }

    pub(super) fn remark_on_guess(&mut self, at: Span) {
        let code = self.source.quote(at);
        self.remark(
            at,
            format!(
                "the choice by {code}, which is known only when the program runs; one way was followed, once"
            ),
        );
    }

    pub(super) fn switch(&mut self, subject: &'t Node, arms: &'t [(Vec<Node>, Node)]) -> EvalResult {
        let value = self.evaluate(subject)?;
        let falls_through = self.language(subject.at) != Language::Rust;
        self.in_block(|this| {
            // `default` waits for all the other cases, wherever it stands.
            let is_default =
                |pattern: &Node| falls_through && pattern.name().is_some_and(|name| &**name == "_");
            let mut first = arms.iter().position(|(patterns, _)| patterns.iter().any(is_default));
            'arms: for (nth, (patterns, _)) in arms.iter().enumerate() {
                for pattern in patterns.iter().filter(|pattern| !is_default(pattern)) {
                    if this.matches(pattern, &value)? {
                        first = Some(nth);
                        break 'arms;
                    }
                }
            }
            for (_, body) in &arms[first.unwrap_or(arms.len())..] {
                match this.evaluate(body) {
                    Err(Unwind::Break) if falls_through => break,
                    result if result.is_err() || !falls_through => return result,
                    _ => {}
                }
            }
            Ok(Value::Null)
        })
    }

    /// Binds the pattern's names where it matches. Of unknown events, only the call for a frame comes.
    pub(super) fn matches(&mut self, pattern: &'t Node, value: &Value) -> Result<bool, Unwind> {
        let is_rust = self.language(pattern.at) == Language::Rust;
        let binds = match (&pattern.kind, value) {
            (Kind::Name(name), _) if &**name == "_" || (is_rust && name.starts_with(char::is_lowercase)) => {
                true
            }
            (Kind::Call(callee, _), _) if callee.name().is_some_and(|name| among(name, "Some Ok")) => {
                !matches!(value, Value::Null) && !value.word().is_some_and(|word| hints(word, INPUT))
            }
            (_, Value::Unknown(_)) => {
                let text = self.source.slice(pattern.at);
                return Ok(hints(text, "redraw eventscleared abouttowait")
                    || text.replace(' ', "").contains("{event,"));
            }
            _ => return Ok(self.evaluate(pattern)?.is_same(value)),
        };
        if binds {
            self.bind(self.scope, pattern, value.clone(), None)?;
        }
        Ok(binds)
    }

    /// Runs a loop's body once, and says whether the loop goes on.
    fn iteration(&mut self, body: &'t Node) -> Result<bool, Unwind> {
        match self.evaluate(body) {
            Ok(_) | Err(Unwind::Continue) => Ok(true),
            Err(Unwind::Break) => Ok(false),
            Err(flow) => Err(flow),
        }
    }

    /// Each iteration of a main loop is a frame. Any other loop whose end is unknown is run once.
    pub(super) fn repeat(&mut self, Loop { condition, step, body, tests_last }: &'t Loop) -> EvalResult {
        let is_counted = !step.is_nothing();
        let is_open =
            !is_counted && !matches!(condition.kind, Kind::Chain(..) | Kind::Step(..) | Kind::Assign(..));
        // Each iteration of JavaScript's `for (let …)` has a counter of its own, which a function may hold on to.
        let has_closures = is_counted
            && self.language(body.at) == Language::JavaScript
            && self.heap.spend(body.at.range().len() / 64).is_some()
            && ["=>", "function"].iter().any(|word| self.source.slice(body.at).contains(word));
        let (mut idle_iterations, mut is_first) = (0, *tests_last);
        loop {
            let value = if std::mem::take(&mut is_first) { true.into() } else { self.evaluate(condition)? };
            let (holds, before, guesses) =
                (self.truth(&value, condition.at), self.host.call_counts(), self.guesses);
            // The iteration that swaps the buffers or draws is a frame, and no guess.
            let may_be_frame =
                !is_counted && hints(self.source.slice(condition.at), "close run quit exit open key done");
            let goes_on = match holds {
                Some(false) => break,
                None if is_counted => self
                    .guessing(condition.at, |this| this.iteration(body).map(Value::from))
                    .map(|_| false)?,
                None if !may_be_frame => {
                    let outer = self.heap.doubt.replace(condition.at);
                    let goes_on = self.iteration(body);
                    self.heap.doubt = outer;
                    goes_on?
                }
                _ if has_closures => {
                    self.in_copy_of_scope(|this| this.iteration(body).map(Value::from))?.number() != Some(0.0)
                }
                _ => self.iteration(body)?,
            };
            let after = self.host.call_counts();
            let is_frame =
                after.draws > before.draws && (after.swaps > before.swaps || is_open || holds.is_none());
            idle_iterations +=
                usize::from(is_open && !is_frame && (after != before || self.guesses > guesses));
            if !goes_on || (holds.is_none() && !is_frame) || idle_iterations > MOST_IDLE_ITERATIONS {
                break;
            }
            if is_frame {
                self.host.next_frame().ok_or(Unwind::Halt)?;
            }
            self.evaluate(step)?;
        }
        Ok(Value::Null)
    }

    pub(super) fn for_each_loop(&mut self, [pattern, list, body]: &'t [Node; 3]) -> EvalResult {
        let value = self.evaluate(list)?;
        let (language, written) = (self.language(list.at), self.source.slice(list.at));
        let is_by_reference = match language {
            Language::Rust => written.starts_with("&mut") || written.ends_with("iter_mut()"),
            _ => self.source.text[..pattern.at.start as usize].trim_end().ends_with(['&', '*']),
        };
        let iteration = |this: &mut Self, index: usize, item: Value| {
            this.in_block(|this| {
                match (value.list(), pattern.name()) {
                    (Some(list), Some(name)) if is_by_reference => {
                        this.share(this.scope, name, Variable { place: Place::Item(list, index), of: None })
                    }
                    _ => {
                        let copy =
                            if language == Language::C { this.copy_if_plain(item, list.at) } else { item };
                        this.bind(this.scope, pattern, copy, None)?;
                    }
                }
                this.iteration(body).map(Value::from)
            })
        };
        let Some(items) = self.heap.elements(&value) else {
            let item = value.word().map_or_else(|| self.unknown(list.at), |_| value.clone());
            self.guesses += 1;
            if hints(written, INPUT) {
                return Ok(Value::Null);
            }
            return self.guessing(list.at, |this| iteration(this, 0, item));
        };
        for (index, item) in items.into_iter().enumerate() {
            let swaps = self.host.call_counts().swaps;
            if iteration(self, index, item)?.number() == Some(0.0) {
                break;
            }
            if self.host.call_counts().swaps > swaps {
                self.host.next_frame().ok_or(Unwind::Halt)?;
            }
        }
        Ok(Value::Null)
    }
}
