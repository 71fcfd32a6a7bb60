//! Functions that the source hands to something else to call, and those that nothing calls at all.

use std::collections::HashSet;

use super::{Call, EvalResult, Host, Interpreter, Unwind};
use crate::import::code::{
    Function, Language, List, Name, Shape, TokenKind, Value, among, hints, scalar, tokens,
};

const EVERY_FRAME: &str =
    "animationframe animframe display idle interval timer render draw paint run loop frame";
const ONCE: &str = "load ready timeout start";
/// Keys, the mouse and the window's size stay as they are.
const NEVER: &str = "framebuffer key mouse cursor scroll resize reshape error debug";

#[derive(Default)]
pub struct Callbacks {
    once: Vec<Value>,
    every_frame: Vec<Value>,
    /// The callbacks that are asked for anew in each frame.
    next_frame: Vec<Value>,
    /// What the promise that is being made has been settled with.
    resolved: Option<Value>,
}

impl Callbacks {
    pub fn offer(&mut self, call: &Call<'_>) {
        let event = call.arguments.first().and_then(Value::text).filter(|_| hints(call.name, "listen on"));
        let purpose = event.map_or(call.name, |event| event);
        for function in call.arguments.iter().filter(|value| matches!(value, Value::Function(_))).cloned() {
            match () {
                () if hints(purpose, NEVER) => {}
                () if hints(purpose, "request") => self.next_frame.push(function),
                () if hints(purpose, ONCE) => self.once.push(function),
                () if hints(purpose, EVERY_FRAME) => self.every_frame.push(function),
                () => {}
            }
        }
        if call.plain == "resolve" {
            self.resolved = call.arguments.first().cloned();
        }
    }

    /// `image.onload = function`.
    pub fn offer_handler(&mut self, name: &str, function: &Value) {
        self.once.extend((name == "onload").then(|| function.clone()));
    }
}

impl<'t, W: Host> Interpreter<'t, W> {
    /// The library calls that call a function of the source at once.
    pub(super) fn with_function(&mut self, call: &Call<'_>) -> Option<EvalResult> {
        let function = call.arguments.iter().rfind(|value| matches!(value, Value::Function(_)));
        if let (Some(function @ Value::Function(_)), "bind") = (call.receiver, call.plain) {
            return Some(Ok(function.clone()));
        }
        let function = function?;
        let list = if call.plain == "from" { call.arguments.first() } else { call.receiver };
        Some(match (call.plain, list.and_then(|list| self.heap.elements(list))) {
            ("foreach" | "map" | "flatmap" | "filter" | "from", Some(items)) => {
                // A typed array's `map` gives another of its type.
                let is_script = call.language() == Language::JavaScript;
                let kept = self.heap.list(list?).and_then(|list| list.stored).filter(|_| is_script);
                let stored = scalar(call.qualifier()).or(kept.filter(|_| call.plain != "from"));
                self.map_items(call.plain, list?, items, function)
                    .map(|list| stored.map_or(list.clone(), |component| self.heap.typed(&list, component)))
            }
            ("reduce", Some(items)) => {
                let mut items = items.into_iter().enumerate();
                let first = call.arguments.get(1).cloned().or_else(|| Some(items.next()?.1))?;
                items.try_fold(first, |sum, (index, item)| {
                    self.invoke_with(function, vec![sum, item, Value::count(index)])
                })
            }
            ("then" | "andthen" | "map", None) => self.invoke_with(function, vec![call.receiver?.clone()]),
            // How long the array is comes only with its type.
            ("fromfn", _) => Ok(function.clone()),
            ("promise", _) => {
                let settlers = ["resolve", "reject"].map(|name| Value::unknown(name, call.at));
                let result = self.invoke_with(function, settlers.into()).and_then(|_| self.call_waiting());
                result.map(|_| self.callbacks.resolved.take().unwrap_or_else(|| self.unknown(call.at)))
            }
            _ => return None,
        })
    }

    fn map_items(&mut self, how: &str, list: &Value, items: Vec<Value>, function: &Value) -> EvalResult {
        let (mut results, mut shape) = (Vec::new(), Shape::Plain);
        for (index, item) in items.into_iter().enumerate() {
            let result = self.invoke_with(function, vec![item.clone(), Value::count(index), list.clone()])?;
            match (how, self.heap.items(&result)) {
                ("flatmap", Some(inner)) => {
                    results.extend(inner);
                    if self.heap.list(&result).is_some_and(|list| list.shape == Shape::Bytes) {
                        shape = Shape::Bytes;
                    }
                }
                ("filter", _) if result.number().is_some() => {
                    results.extend((result.number() != Some(0.0)).then_some(item))
                }
                _ => results.push(result),
            }
        }
        Ok(self.heap.add(List::of(results, shape)))
    }

    fn call_waiting(&mut self) -> EvalResult {
        // Each may leave more, and a timeout that sets itself would never end.
        for _ in 0..3 {
            self.host.wait(&mut self.heap);
            for function in std::mem::take(&mut self.callbacks.once) {
                self.invoke_with_unknowns(&function, Vec::new())?;
            }
        }
        Ok(Value::Null)
    }

    /// Parameters that nothing is known of are unknown, under their own names.
    fn invoke_with_unknowns(&mut self, function: &Value, mut arguments: Vec<Value>) -> EvalResult {
        let Value::Function(index) = function else { return Ok(Value::Null) };
        let parameters = self.closures[*index].function.parameters.iter();
        let parameters =
            parameters.filter(|parameter| !self.source.slice(parameter.pattern.at).ends_with("self"));
        let missing = parameters.skip(arguments.len()).take_while(|parameter| parameter.value.is_none());
        arguments.extend(missing.map(|parameter| self.unknown(parameter.pattern.at)).collect::<Vec<_>>());
        self.invoke_with(function, arguments)
    }

    /// What happens once the files have been read: `main`, events and frames. If none of them draws,
    /// something that is not shown must call the functions that are left.
    pub(super) fn start(&mut self) -> EvalResult {
        self.call_waiting()?;
        let mains = self.uncalled(|function| among(&function.name, "main Main"));
        for (function, class) in mains.iter().cloned() {
            self.check_called(function, false);
            let main = self.bound(function, class.map(Value::Class));
            self.invoke_with_unknowns(&main, Vec::new())?;
        }
        self.frames()?;
        let mut objects: Vec<(Name, Value)> = Vec::new();
        for (function, class) in self.roots() {
            if self.host.call_counts().draws > 0 || self.followed.contains(&function.body.at) {
                continue;
            }
            self.knows_order = false;
            let result = self.follow_root(function, class, &mut objects);
            if self.host.call_counts().draws > 0 {
                self.check_called(function, !mains.is_empty());
            }
            result?;
        }
        Ok(Value::Null)
    }

    fn follow_root(
        &mut self,
        function: &'t Function,
        class: Option<Name>,
        objects: &mut Vec<(Name, Value)>,
    ) -> EvalResult {
        let this = class.map(|class| self.object_of(class, objects, function)).transpose()?;
        let root = self.bound(function, this);
        match hints(&function.name, EVERY_FRAME) {
            _ if self.followed.contains(&function.body.at) => {}
            true => self.callbacks.every_frame.push(root),
            false => _ = self.invoke_with_unknowns(&root, Vec::new())?,
        }
        self.frames()
    }

    /// The object that the program has made of a class, or else a new one.
    fn object_of(&mut self, class: Name, objects: &mut Vec<(Name, Value)>, method: &Function) -> EvalResult {
        if let Some((_, object)) = objects.iter().find(|(known, _)| *known == class) {
            return Ok(object.clone());
        }
        let object = match self.heap.lists.iter().rposition(|list| list.class.as_ref() == Some(&class)) {
            Some(made) => Value::List(made),
            None => self.instance(&class, List::default(), method.body.at)?,
        };
        objects.push((class, object.clone()));
        Ok(object)
    }

    fn frames(&mut self) -> EvalResult {
        self.call_waiting()?;
        let mut seconds = 0.0;
        // A few frames may pass before the first that draws.
        for _ in 0..10 {
            let draws = self.host.call_counts().draws;
            let Callbacks { next_frame, every_frame, .. } = &mut self.callbacks;
            let (lasting, asked) = (every_frame.clone(), std::mem::take(next_frame));
            for function in lasting.iter().take(16) {
                self.invoke_with_unknowns(function, Vec::new())?;
            }
            for function in &asked {
                self.invoke_with_unknowns(function, vec![Value::real(seconds * 1000.0)])?;
            }
            if self.host.call_counts().draws > draws {
                seconds = self.host.next_frame().ok_or(Unwind::Halt)?;
            }
        }
        self.callbacks.every_frame.clear();
        Ok(Value::Null)
    }

    /// The first file's functions and methods that have not been followed, in their order.
    fn uncalled(&self, is_wanted: impl Fn(&Function) -> bool) -> Vec<(&'t Function, Option<Name>)> {
        let globals = self.closures.iter().filter(|closure| closure.is_global());
        let functions = globals.map(|closure| (closure.function, None));
        let classes = self.classes.iter();
        let methods =
            classes.flat_map(|(name, info)| info.methods.iter().map(|method| (*method, Some(name.clone()))));
        let mut all: Vec<_> = methods.chain(functions).collect();
        all.retain(|(function, _)| {
            self.source.file(function.body.at) == 0
                && !self.followed.contains(&function.body.at)
                && is_wanted(function)
        });
        all.sort_by_key(|(function, _)| function.body.at);
        all.dedup_by_key(|(function, _)| function.body.at);
        all
    }

    /// The uncalled functions that no other uncalled one names, those that draw last.
    fn roots(&self) -> Vec<(&'t Function, Option<Name>)> {
        let skipped = format!("{NEVER} destr delete clean dispose drop unload");
        let mut all = self.uncalled(|function| !hints(&function.name, &skipped));
        let words = |function: &Function| {
            let all = tokens(&self.source.text, function.body.at, self.language(function.body.at));
            let words =
                all.filter(|token| token.kind == TokenKind::Word).map(|token| self.source.slice(token.text));
            words.filter(|word| **word != *function.name).collect::<Vec<_>>()
        };
        let named: HashSet<&str> = all.iter().flat_map(|(function, _)| words(function)).collect();
        all.retain(|(function, _)| !named.contains(&*function.name));
        all.sort_by_key(|(function, _)| hints(&function.name, EVERY_FRAME));
        all
    }
}
