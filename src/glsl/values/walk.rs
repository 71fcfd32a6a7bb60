//! Walks a shader's statements, and puts a site wherever one sets a variable or control may turn.
//!
//! Expressions are not parsed and macros not expanded: the driver still does both.

use super::{
    Loop, Outline, Study, UNREADABLE,
    declare::Variable,
    scope::{Scope, Target},
    script::{Function, Script},
};
use crate::glsl::{
    Token,
    brackets::{bracketed, depth_change, split},
    mentions,
    token::arguments,
    tokens,
};

/// Past these, a copy would take the driver many seconds to compile.
const MOST_TOKENS: usize = 60_000;
const MOST_SITES: usize = 1_500;
const MOST_NESTING: usize = 100;

/// `previous` is the text of the stage before. The new text has a function `vertexlabGlobals`.
pub fn rewrite(
    source: &str,
    previous: Option<&str>,
    study: &Study,
    with_globals: bool,
) -> Result<(String, Outline), &'static str> {
    let all: Vec<Token<'_>> = tokens(source).collect();
    let code: Vec<Token<'_>> = all.iter().filter(|t| t.is_code() && !t.in_directive).copied().collect();
    let mut walk = Walk {
        code: &code,
        at: 0,
        directives: all.iter().filter_map(|token| Some((token.start, token.directive()?))).collect(),
        passed_over: 0,
        runs_on: Vec::new(),
        scope: Scope::default(),
        script: Script::new(study)?,
        stretch: None,
        function: Function { start: 0, globals: 0 },
        result: Variable::default(),
        nesting: 0,
    };
    for at in (0..all.len()).filter(|&at| all[at].directive() == Some("define")) {
        match arguments(&all[at..])[..] {
            [name, meaning] => _ = walk.scope.types.aliases.insert(name, meaning),
            [name, ref body @ .., _]
                if body.contains(&";") && !body.contains(&"{") && !body.contains(&"for") =>
            {
                walk.runs_on.push(name)
            }
            _ => {}
        }
    }
    // An input that nothing feeds links only for as long as nothing reads it.
    let is_fed = |variable: &Variable<'_>| {
        let name = if variable.is_block { variable.type_name } else { variable.name };
        previous.is_none_or(|text| mentions(text, name))
            || code.iter().filter(|token| token.text == variable.name).count() > 1
    };
    let has_value = |variable: &Variable<'_>| {
        with_globals
            && (variable.is_initialized
                || (variable.is(&["uniform"]) && !variable.is_block)
                || (variable.is(&["in", "attribute"]) && is_fed(variable))
                || (variable.is(&["varying"]) && previous.is_some() && is_fed(variable)))
    };
    let globals =
        (code.len() <= MOST_TOKENS).then(|| walk.globals(&has_value)).flatten().ok_or(UNREADABLE)?;
    let Walk { mut script, scope, .. } = walk;
    if script.watch_changes_anything(&scope) {
        return Err("a watched expression must not change anything");
    }
    script.insert(source.len(), &format!("\nvoid vertexlabGlobals() {{\n{globals}"));
    script.watch(source.len(), &scope, Function { start: source.len(), globals: scope.variables.len() });
    script.insert(source.len(), "}\n");
    Ok(script.apply(source))
}

struct Walk<'t, 'a> {
    code: &'t [Token<'a>],
    at: usize,
    /// Where each preprocessor line starts, and its first word.
    directives: Vec<(usize, &'a str)>,
    /// The end of any that nothing may be put in front of.
    passed_over: usize,
    /// Macros that stand for several statements.
    runs_on: Vec<&'a str>,
    scope: Scope<'a>,
    script: Script<'a>,
    /// `None` where control may have turned since the last statement.
    stretch: Option<usize>,
    function: Function,
    /// What the function returns.
    result: Variable<'a>,
    nesting: usize,
}

impl<'t, 'a> Walk<'t, 'a> {
    /// Reads the whole shader, and gives the calls that record what has a value before `main` starts.
    fn globals(&mut self, has_value: &dyn Fn(&Variable<'_>) -> bool) -> Option<String> {
        let mut calls = String::new();
        while self.at < self.code.len() {
            let head = self.head()?;
            let is_function =
                head.last().is_some_and(|token| token.text == ")") && split(head, "=").count() == 1;
            if is_function {
                self.function(head)?;
                continue;
            }
            self.expect(";")?;
            let declared = self.scope.types.read(head);
            let targets: Vec<_> = declared.iter().filter(|own| has_value(own)).map(Target::whole).collect();
            self.scope.variables.extend(declared);
            // Only the driver knows for sure which side of an `#if` counts.
            let witness = format!("vertexlabHas{}", self.at);
            self.script.insert(self.end(), &format!("\n#define {witness}\n"));
            calls += &format!("#ifdef {witness}\n{}\n#endif\n", self.script.calls(&targets));
        }
        (self.script.outline.sites.len() <= MOST_SITES).then_some(calls)
    }

    fn function(&mut self, head: &'t [Token<'a>]) -> Option<()> {
        let open = head.iter().rposition(|token| token.text == "(")?;
        let (signature, mut list) = head.split_at(open);
        let list: Vec<_> = split(bracketed(&mut list, "(")?, ",").collect();
        let parameters: Vec<_> = list.iter().flat_map(|own| self.scope.types.read(own)).collect();
        // Whatever else stands in front is a macro.
        let start = signature.iter().rposition(|token| token.text == ")").map_or(0, |close| close + 1);
        self.result = self.scope.types.read(&signature[start..]).pop().unwrap_or_default();
        let types = &self.scope.types;
        let is_out =
            |&nth: &usize| list[nth].iter().any(|word| ["out", "inout"].contains(&types.meaning(word.text)));
        self.scope.functions.entry(self.result.name).or_default().extend((0..list.len()).filter(is_out));
        if self.expect(";").is_some() {
            return Some(());
        }
        self.expect("{")?;
        self.function = Function { start: self.at, globals: self.scope.variables.len() };
        let given = parameters.iter().filter(|parameter| !parameter.is(&["out"]));
        let targets: Vec<_> = given.map(Target::whole).collect();
        self.scope.variables.extend(parameters);
        let stretch = self.begin_stretch();
        self.script.cover(stretch, &self.code[self.at - head.len() - 1..self.at]);
        self.keep(&targets);
        self.block()?;
        self.scope.variables.truncate(self.function.globals);
        Some(())
    }

    /// From just past its `{`.
    fn block(&mut self) -> Option<()> {
        let (outer, opening) = (self.scope.variables.len(), self.stretch?);
        while self.peek()? != "}" {
            self.statement()?;
        }
        self.stretch = Some(opening);
        self.take(1);
        self.stretch = None;
        self.scope.variables.truncate(outer);
        Some(())
    }

    fn statement(&mut self) -> Option<()> {
        self.nesting += 1;
        if self.nesting > MOST_NESTING || self.script.outline.sites.len() > MOST_SITES {
            return None;
        }
        let first = *self.code.get(self.at)?;
        let is_label = ["case", "default"].contains(&first.text);
        if is_label {
            self.stretch = None;
        } else if self.stretch.is_none() || !self.directives_ahead().is_empty() {
            self.stretch = Some(self.script.mark(first.start));
        }
        match first.text {
            _ if is_label => {
                let label = self.take(self.code[self.at..].iter().position(|token| token.text == ":")? + 1);
                let stretch = self.begin_stretch();
                self.script.cover(stretch, label);
            }
            "{" => {
                self.take(1);
                self.block()?;
            }
            "if" => self.choice()?,
            "for" | "while" | "do" => self.repetition(first)?,
            _ => self.simple(first)?,
        }
        self.nesting -= 1;
        Some(())
    }

    fn simple(&mut self, first: Token<'a>) -> Option<()> {
        let head = self.head()?;
        // A `switch`, or a macro that stands for a loop's head or ends with its own `;`.
        if self.expect(";").is_none() {
            return if self.expect("{").is_some() { self.block() } else { (!head.is_empty()).then_some(()) };
        }
        if !["return", "break", "continue", "discard"].contains(&first.text) {
            let targets = self.scope.run(head);
            self.keep(&targets);
            return Some(());
        }
        self.stretch = None;
        let mut leaves = self.result.leaves("vertexlabResult");
        if head.len() > 1 && self.result.lengths.is_empty() && !leaves.is_empty() {
            leaves.iter_mut().for_each(|leaf| leaf.name = leaf.name.replace("vertexlabResult", "return"));
            let calls = self.script.calls(&[Target { root: "", line: first.line, leaves }]);
            self.script.replace(first.span(), &format!("{{ {} vertexlabResult = (", self.result.type_name));
            self.script.replace(self.end() - 1..self.end(), &format!(");{calls} return vertexlabResult; }}"));
        }
        Some(())
    }

    fn choice(&mut self) -> Option<()> {
        let condition = self.header()?;
        let targets = self.scope.assigned(condition);
        // What the condition sets is recorded on both sides, at the same sites.
        let calls = self.script.calls(&targets);
        let keep = |walk: &mut Self| walk.keep_with(&calls, &targets);
        self.branch(keep)?;
        if self.peek() == Some("else") {
            let word = self.take(1);
            let stretch = self.branch(keep)?;
            self.script.cover(stretch, word);
        } else if !targets.is_empty() {
            self.script.insert(self.end(), " else {");
            keep(self);
            self.script.insert(self.end(), " }");
        }
        Some(())
    }

    fn repetition(&mut self, keyword: Token<'a>) -> Option<()> {
        let (outer, before) = (self.scope.variables.len(), self.stretch);
        let header = if keyword.text == "do" { &self.take(1)[..0] } else { self.header()? };
        let targets: Vec<_> = split(header, ";").flat_map(|part| self.scope.run(part)).collect();
        let turn = self.branch(|walk| walk.keep(&targets))?;
        if keyword.text == "do" {
            self.stretch = before;
            self.header()?;
            self.expect(";")?;
        }
        self.scope.variables.truncate(outer);
        let exit = self.begin_stretch();
        self.script.outline.loops.push(Loop { line: keyword.line, turn, exit });
        Some(())
    }

    /// The body of an `if` or a loop, put in braces of its own. Gives its first stretch.
    fn branch(&mut self, at_start: impl FnOnce(&mut Self)) -> Option<usize> {
        // Only the first of its statements is the body, and braces would take in them all.
        self.peek().filter(|word| !self.runs_on.contains(word))?;
        // After `else #endif`, the opening brace belongs with the closing one, outside the `#if`.
        if matches!(self.directives_ahead(), [(_, "endif")]) {
            self.passed_over = self.code[self.at].start;
        }
        let outer = self.scope.variables.len();
        self.script.insert(self.end(), " {");
        let stretch = self.begin_stretch();
        at_start(self);
        self.statement()?;
        self.script.insert(self.end(), " }");
        self.scope.variables.truncate(outer);
        self.stretch = None;
        Some(stretch)
    }

    fn begin_stretch(&mut self) -> usize {
        *self.stretch.insert(self.script.mark(self.end()))
    }

    fn keep(&mut self, targets: &[Target<'a>]) {
        let calls = self.script.calls(targets);
        self.keep_with(&calls, targets);
    }

    fn keep_with(&mut self, calls: &str, targets: &[Target<'a>]) {
        self.script.insert(self.end(), calls);
        if self.script.watches_any(targets) {
            self.script.watch(self.end(), &self.scope, self.function);
        }
    }

    /// Takes a keyword and its parentheses, and gives what is inside them.
    fn header(&mut self) -> Option<&'t [Token<'a>]> {
        let inside = bracketed(&mut self.code.get(self.at + 1..)?, "(")?;
        self.take(inside.len() + 3);
        Some(inside)
    }

    /// Takes all up to a `;` or the brace of a block of statements.
    fn head(&mut self) -> Option<&'t [Token<'a>]> {
        let (mut depth, mut braces_hold_data) = (0, false);
        let length = self.code[self.at..].iter().position(|token| {
            let is_end = matches!(token.text, ";" | "}") || (token.text == "{" && !braces_hold_data);
            let found = depth == 0 && is_end;
            braces_hold_data |=
                depth == 0 && matches!(token.text, "=" | "struct" | "in" | "out" | "uniform" | "buffer");
            depth += depth_change(token);
            found
        })?;
        Some(self.take(length))
    }

    fn expect(&mut self, text: &str) -> Option<()> {
        (self.peek()? == text).then(|| _ = self.take(1))
    }

    fn take(&mut self, count: usize) -> &'t [Token<'a>] {
        let taken = &self.code[self.at..self.at + count];
        self.at += count;
        self.stretch.inspect(|&stretch| self.script.cover(stretch, taken));
        taken
    }

    fn peek(&self) -> Option<&'a str> {
        self.code.get(self.at).map(|token| token.text)
    }

    /// Those before the next token, which there must be.
    fn directives_ahead(&self) -> &[(usize, &'a str)] {
        let passed = |offset: usize| self.directives.partition_point(|&(start, _)| start < offset);
        &self.directives[passed(self.end())..passed(self.code[self.at].start)]
    }

    /// Just past the last token that was taken.
    fn end(&self) -> usize {
        self.code[..self.at].last().map_or(0, |token| token.span().end).max(self.passed_over)
    }
}
