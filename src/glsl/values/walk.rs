//! Walks a shader's statements, and puts a site wherever one sets a variable or control may turn.

use std::ops::Range;

use super::{
    Goal, Instrumentation, Loop, Outline, Site, ValuesError,
    targets::{Target, leaves},
    watch::{Suitability, Watch},
};
use crate::{
    glsl::{
        mentions,
        tree::{Kind, Node, Rewriter, SymbolKind, Tree},
    },
    lines,
    preset::Stage,
};

/// Past this, a copy would take the driver many seconds to compile.
const MOST_SITES: usize = 1_500;

/// `previous` is the text of the stage before. The new text has a function `vertexlabGlobals`.
pub fn rewrite(
    source: &str,
    previous: Option<&str>,
    instrumentation: &Instrumentation,
    with_globals: bool,
) -> Result<(String, Outline), ValuesError> {
    let tree = &*Tree::of(source);
    tree.error_lines().next().map_or(Ok(()), |_| Err(ValuesError::Unreadable))?;
    let mut walk = Walk {
        tree,
        plain: Rewriter::new(tree),
        goal: instrumentation.goal,
        watch: Watch::new(&instrumentation.watch, tree)?,
        outline: Outline { sites: vec![Site::Watch], loops: Vec::new() },
        insertions: Vec::new(),
        stretch: None,
        function: tree.root(),
    };
    let mut globals = String::new();
    for item in tree.root().children() {
        match item.kind() {
            Kind::Function => walk.function(item).ok_or(ValuesError::Unreadable)?,
            Kind::Declaration if with_globals => {
                globals += &walk.globals(item, instrumentation.stage, previous)
            }
            _ => {}
        }
    }
    let end = tree.tokens().len() - 1;
    walk.insert(After(end), format!("\nvoid vertexlabGlobals() {{\n{globals}"));
    walk.offer_watch(After(end), end);
    walk.insert(After(end), "}\n");
    (walk.outline.sites.len() <= MOST_SITES).then(|| walk.finish()).ok_or(ValuesError::Unreadable)
}

/// By token.
#[derive(Clone, Copy)]
enum Place {
    Before(usize),
    After(usize),
    InsteadOf(usize),
}

use Place::{After, Before, InsteadOf};

struct Walk<'a> {
    tree: &'a Tree,
    /// With no changes, for spelling expressions.
    plain: Rewriter<'a>,
    goal: Goal,
    watch: Option<Watch>,
    outline: Outline,
    /// Those that work out the watched expression have how well their place suits it.
    insertions: Vec<(Place, String, Option<Suitability>)>,
    /// `None` where control may have turned since the last statement.
    stretch: Option<usize>,
    function: Node<'a>,
}

fn last_token(node: Node<'_>) -> usize {
    node.tokens().end - 1
}

impl<'a> Walk<'a> {
    /// The calls that record what has a value before `main` starts.
    fn globals(&mut self, declaration: Node<'a>, stage: Stage, previous: Option<&str>) -> String {
        let (tree, declared_type) = (self.tree, declaration.child(1));
        let record = declared_type.and_then(|of| of.child_of(Kind::Record)).and_then(Node::symbol);
        let block = record.filter(|record| record.kind == SymbolKind::Block);
        // An input that nothing feeds links only for as long as nothing reads it.
        let is_fed = |variable: Node<'_>| {
            previous
                .is_none_or(|text| mentions(text, block.map_or(variable.text(), |block| tree.name(block))))
                || tree.all(Kind::Name).any(|name| name.symbol_id() == variable.symbol_id())
        };
        let is_input =
            declaration.is(&["in", "attribute"]) || (declaration.is(&["varying"]) && previous.is_some());
        let has_value = |&variable: &Node<'_>| {
            variable.child_of(Kind::Initializer).is_some()
                || (declaration.is(&["uniform"]) && block.is_none())
                || (is_input && is_fed(variable))
        };
        let members = block
            .into_iter()
            .flat_map(|block| tree.members(&block.data_type))
            .filter(|member| member.is_global);
        let variables =
            declaration.children_of(Kind::Declarator).chain(members.map(|member| tree.declaration(member)));
        let mut targets: Vec<_> =
            variables.filter(has_value).map(|variable| Target::declared(tree, variable)).collect();
        // A patch's inputs are as long as the longest patch that the driver allows.
        for Target { variable, leaves, .. } in
            targets.iter_mut().filter(|_| is_input && stage.is_tessellation())
        {
            let length = format!("< {variable}.length()");
            leaves.iter_mut().for_each(|leaf| {
                leaf.condition = leaf.condition.replacen(&length, "< gl_PatchVerticesIn", 1)
            });
        }
        // Only the driver knows for sure which side of an `#if` counts.
        let witness = format!("vertexlabHas{}", declaration.id());
        self.insert(After(last_token(declaration)), format!("\n#define {witness}\n"));
        format!("#ifdef {witness}\n{}\n#endif\n", self.calls(&targets))
    }

    fn function(&mut self, function: Node<'a>) -> Option<()> {
        let Some((prototype, body)) = function.child(0).zip(function.child_of(Kind::Block)) else {
            return Some(());
        };
        self.function = prototype;
        self.begin_stretch(After(body.key()));
        self.cover(prototype.tokens());
        let given = prototype
            .parameters()
            .filter(|parameter| !parameter.is(&["out"]))
            .filter_map(|parameter| parameter.child(2));
        self.keep(
            After(body.key()),
            &given.map(|parameter| Target::declared(self.tree, parameter)).collect::<Vec<_>>(),
        );
        self.block(body)
    }

    /// Its braces count as run if its start is.
    fn block(&mut self, block: Node<'a>) -> Option<()> {
        [block.key(), last_token(block)].into_iter().for_each(|brace| self.cover(brace..brace + 1));
        block.children().try_for_each(|statement| self.statement(statement))?;
        self.stretch = None;
        Some(())
    }

    fn statement(&mut self, node: Node<'a>) -> Option<()> {
        (self.outline.sites.len() <= MOST_SITES).then_some(())?;
        let (first, last) = (node.tokens().start, last_token(node));
        if node.kind() == Kind::Label {
            self.begin_stretch(After(last));
        } else if self.stretch.is_none() || self.plain.lead(first).contains('#') {
            self.begin_stretch(Before(first));
        }
        match node.kind() {
            Kind::Block => return self.block(node),
            Kind::If => return self.choice(node),
            Kind::For | Kind::While | Kind::Do => return self.repetition(node),
            Kind::Switch => {
                self.cover(first..node.child(1)?.key());
                return self.block(node.child(1)?);
            }
            _ => self.cover(node.tokens()),
        }
        if node.kind() != Kind::Jump {
            self.keep(After(last), &self.targets(node));
            return Some(());
        }
        self.stretch = None;
        let (result, line) = (self.function.data_type(), node.lexeme().line);
        let leaves = leaves(self.tree, result, "return", "vertexlabResult");
        if node.child(0).is_some() && result.lengths.is_empty() && !leaves.is_empty() {
            let calls = self.calls(&[Target { variable: "", line, leaves }]);
            self.insert(
                InsteadOf(first),
                format!("{{ {} vertexlabResult = (", self.tree.declared_type(self.function)?),
            );
            self.insert(InsteadOf(last), format!(");{calls} return vertexlabResult; }}"));
        }
        Some(())
    }

    /// Each `else if` goes inside braces of the `else`, so that a stretch can begin in front of it.
    fn choice(&mut self, node: Node<'a>) -> Option<()> {
        let (parts, mut start): (Vec<Node<'a>>, _) = (node.children().collect(), node.key());
        for (nth, pair) in parts.chunks(2).enumerate() {
            let &[condition, body] = pair else {
                self.statement(pair[0])?;
                break;
            };
            self.cover(start..body.tokens().start);
            // What the condition sets is recorded on both sides, at the same sites.
            let targets = self.targets(condition);
            let calls = self.calls(&targets);
            self.branch(body, |walk, place| walk.keep_with(place, &calls, &targets))?;
            start = body.tokens().end;
            let has_else = 2 * nth + 2 < parts.len();
            let place = if has_else { Before(start + 1) } else { After(start - 1) };
            self.insert(place, if has_else { " {" } else { " else {" });
            if has_else {
                self.begin_stretch(place);
                self.cover(start..start + 1);
            }
            self.keep_with(place, &calls, &targets);
        }
        self.insert(After(last_token(node)), " }".repeat(parts.len() / 2));
        self.stretch = None;
        Some(())
    }

    fn repetition(&mut self, node: Node<'a>) -> Option<()> {
        let is_do = node.kind() == Kind::Do;
        let body = if is_do { node.child(0) } else { node.children().next_back() }?;
        self.cover(node.key()..body.tokens().start);
        self.cover(body.tokens().end..node.tokens().end);
        let header = node.children().filter(|&part| part != body && !is_do);
        let targets: Vec<_> = header.flat_map(|part| self.targets(part)).collect();
        let turn = self.branch(body, |walk, place| walk.keep(place, &targets))?;
        let exit = self.begin_stretch(After(last_token(node)));
        self.outline.loops.push(Loop { line: node.lexeme().line, turn, exit });
        Some(())
    }

    /// The body of an `if` or a loop, put in braces of its own. Gives its first stretch.
    fn branch(&mut self, body: Node<'a>, at_start: impl FnOnce(&mut Self, Place)) -> Option<usize> {
        let start = Before(body.tokens().start);
        self.insert(start, " {");
        let stretch = self.begin_stretch(start);
        at_start(self, start);
        self.statement(body)?;
        self.insert(After(last_token(body)), " }");
        self.stretch = None;
        Some(stretch)
    }

    fn insert(&mut self, place: Place, text: impl Into<String>) {
        self.insertions.push((place, text.into(), None));
    }

    fn begin_stretch(&mut self, place: Place) -> usize {
        let site = *self.stretch.insert(self.outline.sites.len());
        self.outline.sites.push(Site::Stretch { lines: Vec::new() });
        if self.goal == Goal::Values {
            self.insert(place, format!(" vertexlabMark({site}); "));
        }
        site
    }

    /// Adds the lines of these tokens to the present stretch.
    fn cover(&mut self, tokens: Range<usize>) {
        if let Some(Site::Stretch { lines }) = self.stretch.map(|stretch| &mut self.outline.sites[stretch]) {
            lines.extend(self.tree.tokens()[tokens].iter().map(|token| token.line));
            lines.dedup();
        }
    }

    fn targets(&self, code: Node<'a>) -> Vec<Target<'a>> {
        Target::all_in(self.tree, &self.plain, code)
    }

    /// The calls that record these targets.
    fn calls(&mut self, targets: &[Target<'_>]) -> String {
        let (mut calls, first) = (String::new(), self.outline.sites.len());
        let leaves = targets.iter().flat_map(|target| target.leaves.iter().map(|leaf| (leaf, target.line)));
        for (leaf, line) in leaves.filter(|_| self.goal == Goal::Values).take(MOST_SITES) {
            let (site, sites) = (Site::Value { name: leaf.name.clone(), line }, &mut self.outline.sites);
            if !sites[first..].contains(&site) {
                calls += &format!(" {}vertexlabKeep({}, {});", leaf.condition, sites.len(), leaf.expression);
                sites.push(site);
            }
        }
        calls
    }

    fn keep(&mut self, place: Place, targets: &[Target<'_>]) {
        let calls = self.calls(targets);
        self.keep_with(place, &calls, targets);
    }

    fn keep_with(&mut self, place: Place, calls: &str, targets: &[Target<'_>]) {
        self.insert(place, calls);
        if self.watch.as_ref().is_some_and(|watch| watch.reads_any(targets)) {
            self.offer_watch(place, self.function.key());
        }
    }

    fn offer_watch(&mut self, place: Place, function: usize) {
        let (Before(token) | After(token) | InsteadOf(token)) = place;
        if let Some(watch) = &self.watch {
            self.insertions.push((
                place,
                watch.statement.clone(),
                Some(watch.suitability(self.tree, token, function)),
            ));
        }
    }

    fn finish(mut self) -> (String, Outline) {
        let (mut text, best) =
            (self.plain, self.insertions.iter().map(|(.., suitability)| *suitability).max().flatten());
        for (place, inserted, _) in self
            .insertions
            .into_iter()
            .filter(|(.., suitability)| suitability.is_none() || *suitability == best)
        {
            match place {
                Before(token) => text.insert_before(token, &inserted),
                After(token) => text.insert_after(token, &inserted),
                InsteadOf(token) => text.set(token, inserted),
            }
        }
        // What an `#if` leaves out is a stretch that is never begun.
        let (source, mut counted, mut line) = (self.tree.source(), 0, 1);
        let bodies = self.tree.root().children().filter_map(|function| function.child_of(Kind::Block));
        let bodies: Vec<Range<usize>> = bodies.map(Node::span).collect();
        let is_in_function = |bytes: &&Range<usize>| bodies.iter().any(|body| body.contains(&bytes.start));
        let skipped = self.tree.skipped().iter().filter(is_in_function).flat_map(|bytes| {
            line += lines::ends(&source[std::mem::replace(&mut counted, bytes.start)..bytes.start]);
            (line..)
                .zip(source[bytes.clone()].split('\n'))
                .filter(|(_, code)| !code.trim().is_empty())
                .map(|(line, _)| line)
        });
        self.outline.sites.push(Site::Stretch { lines: skipped.collect() });
        (text.finish(), self.outline)
    }
}
