//! A draw's shaders as trees, and the way back from a value to the expressions that gave it.

use std::{iter::successors, ops::Range, sync::Arc};

use crate::{
    explain::{Case, Finding, Fix, Rule, checks::source},
    glsl::{
        ActiveUniform, Scalar, Storage, Type,
        include::SourceMap,
        storage,
        tree::{Kind, Node, SymbolKind, Tree},
    },
    preset::Stage,
};

pub struct Flow<'a, 'c, 'l> {
    pub case: &'a Case<'c, 'l>,
    /// In pipeline order, each with all that it includes.
    pub stages: Vec<(Stage, Arc<Tree>)>,
    /// For each stage, the nodes that are written to, in source order.
    written: Vec<Vec<usize>>,
}

/// A node, and which of the stages it is in.
#[derive(Clone, Copy, PartialEq)]
pub struct Place<'a> {
    pub stage: usize,
    pub node: Node<'a>,
}

impl<'a> Place<'a> {
    pub fn at(self, node: Node<'a>) -> Self {
        Self { node, ..self }
    }

    pub fn child(self, nth: usize) -> Option<Self> {
        self.node.child(nth).map(|node| self.at(node))
    }

    pub fn numeric(self) -> Option<Type> {
        self.node.data_type().numeric()
    }

    /// Its type, if that is floats.
    pub fn floats(self) -> Option<Type> {
        self.numeric().filter(|numeric| numeric.scalar == Scalar::Float)
    }

    /// The arguments, if it is a call of that function or constructor of the language's own.
    pub fn call_of(self, names: &[&str]) -> Option<Vec<Self>> {
        let is_it = self.node.kind() == Kind::Call
            && self.node.symbol_id().is_none()
            && names.contains(&self.node.text());
        is_it.then(|| self.node.children().skip(1).map(|argument| self.at(argument)).collect())
    }

    /// The operands, if it is one of those operators.
    pub fn operands(self, operators: &[&str]) -> Option<[Self; 2]> {
        let is_it = matches!(self.node.kind(), Kind::Binary | Kind::Assignment)
            && operators.contains(&self.node.text());
        is_it.then(|| Some([self.child(0)?, self.child(1)?]))?
    }

    pub fn without_parentheses(self) -> Self {
        self.child(0)
            .filter(|_| self.node.kind() == Kind::Parentheses)
            .map_or(self, Self::without_parentheses)
    }
}

impl<'a, 'c, 'l> Flow<'a, 'c, 'l> {
    /// `None` for a draw that does not run, or whose shaders cannot all be read.
    pub fn of(case: &'a Case<'c, 'l>) -> Option<Self> {
        let program = &case.planned().program;
        case.call().filter(|_| !program.is_broken())?;
        let stages: Vec<_> =
            program.latest.sources.stages.iter().map(|(stage, text)| (*stage, Tree::of(text))).collect();
        let written = stages
            .iter()
            .map(|(_, tree)| tree.root().written().into_iter().map(Node::id).collect())
            .collect();
        stages.iter().all(|(_, tree)| tree.error_lines().next().is_none()).then_some(Self {
            case,
            stages,
            written,
        })
    }

    pub fn tree(&self, place: Place<'_>) -> &Tree {
        &self.stages[place.stage].1
    }

    /// Every node that is worked out while a shader runs, each after its parts.
    pub fn places(&self) -> impl Iterator<Item = Place<'_>> {
        self.stages.iter().enumerate().flat_map(|(stage, (_, tree))| {
            let bodies = tree.all(Kind::Function).filter_map(|function| function.child_of(Kind::Block));
            bodies.flat_map(Node::descendants).map(move |node| Place { stage, node })
        })
    }

    fn written(&self, stage: usize) -> impl DoubleEndedIterator<Item = Place<'_>> {
        self.written[stage].iter().map(move |&id| Place { stage, node: self.stages[stage].1.node(id) })
    }

    /// How a name is declared, if it is one of a stage's inputs, outputs or uniforms.
    pub fn storage(&self, name: Place<'_>) -> Option<Storage> {
        let symbol =
            name.node.symbol().filter(|symbol| symbol.kind == SymbolKind::Variable && symbol.is_global)?;
        storage(self.tree(name).declaration(symbol), self.stages[name.stage].0)
    }

    /// The uniform that an expression such as `light.position` names.
    pub fn uniform(&self, place: Place<'_>) -> Option<&'a ActiveUniform> {
        place.node.variable()?.symbol().filter(|symbol| symbol.is_global)?;
        let name: String = place.node.tokens().map(|token| self.tree(place).text(token)).collect();
        self.case.planned().program.uniforms().iter().find(|uniform| uniform.name == name)
    }

    /// The expressions that a variable, an input or a call of the shader's own function may have its value from.
    /// `None` where that cannot be told, as after `+=`.
    pub fn definitions<'f>(&'f self, place: Place<'f>) -> Option<Vec<Place<'f>>> {
        let (tree, symbol) = (self.tree(place), place.node.symbol()?);
        let declaration = tree.declaration(symbol);
        let found: Vec<Place<'f>> = match (place.node.kind(), symbol.kind) {
            (Kind::Call, SymbolKind::Function) => {
                let functions =
                    tree.all(Kind::Function).filter(|function| function.text() == place.node.text());
                let returns = functions.flat_map(Node::descendants).filter(|node| node.kind() == Kind::Jump);
                returns.filter_map(|jump| Some(place.at(jump.child(0)?))).collect()
            }
            (Kind::Name | Kind::Member, _)
                if place
                    .node
                    .variable()
                    .is_some_and(|root| self.storage(place.at(root)) == Some(Storage::In)) =>
            {
                return self.handed_on(place);
            }
            (Kind::Name, SymbolKind::Variable | SymbolKind::Parameter) => {
                let (mut found, is_complete) = self.assigned(place.stage, Some(place.node), |target| {
                    target.variable().is_some_and(|root| root.symbol_id() == place.node.symbol_id())
                })?;
                if !is_complete {
                    found.extend(self.first_values(place.at(declaration)));
                }
                found
            }
            _ => return None,
        };
        (!found.is_empty()).then_some(found)
    }

    /// What the stage before writes to the output of an input's name. A geometry shader hands on too much to follow.
    fn handed_on<'f>(&'f self, input: Place<'f>) -> Option<Vec<Place<'f>>> {
        let before = input.stage.checked_sub(1).filter(|&before| self.stages[before].0 == Stage::Vertex)?;
        let is_it = |target: Node<'_>| {
            let is_output = target
                .variable()
                .is_some_and(|root| self.storage(Place { stage: before, node: root }) == Some(Storage::Out));
            is_output
                && [Some(target), target.variable()]
                    .into_iter()
                    .flatten()
                    .any(|part| part.text() == input.node.text())
        };
        self.assigned(before, None, is_it).map(|(found, _)| found).filter(|found| !found.is_empty())
    }

    /// The values that are assigned to a variable before `at`, or before the stage ends, back to the last assignment
    /// that is sure to run; and whether there is such a one.
    fn assigned<'f>(
        &'f self,
        stage: usize,
        at: Option<Node<'f>>,
        is_it: impl Fn(Node<'f>) -> bool,
    ) -> Option<(Vec<Place<'f>>, bool)> {
        let mut found = Vec::new();
        for target in self.written(stage).rev().filter(|target| is_it(target.node)) {
            let assignment = target.node.parent()?;
            if at.is_some_and(|at| assignment.tokens().end > at.tokens().start) {
                continue;
            }
            let is_whole = target.node.kind() == Kind::Name || target.node.symbol_id().is_some();
            found.push(target.at(assignment).operands(&["="]).filter(|_| is_whole)?[1]);
            let block =
                assignment.parent().and_then(Node::parent).filter(|block| block.kind() == Kind::Block);
            if block.is_some_and(|block| {
                at.map_or(block.is_in(Kind::Function), |at| at.ancestors().any(|outer| outer == block))
            }) {
                return Some((found, true));
            }
        }
        Some((found, false))
    }

    /// A variable's initializer, or the arguments that a parameter is given.
    fn first_values<'f>(&'f self, declarator: Place<'f>) -> Vec<Place<'f>> {
        let Some(parameter) = declarator.node.parent().filter(|owner| owner.kind() == Kind::Parameter) else {
            let value =
                declarator.node.child_of(Kind::Initializer).and_then(|initializer| initializer.child(0));
            return value.map(|value| declarator.at(value)).into_iter().collect();
        };
        let Some(prototype) = parameter.parent() else { return Vec::new() };
        let nth = prototype.parameters().position(|other| other == parameter).unwrap_or(0);
        let calls = self.tree(declarator).all(Kind::Call).filter(|call| call.text() == prototype.text());
        calls
            .filter(|call| call.children().len() == 1 + prototype.parameters().count())
            .filter_map(|call| Some(declarator.at(call.child(1 + nth)?)))
            .collect()
    }

    /// An expression with all that it is made from, as far as that can be followed.
    pub fn sources<'f>(&'f self, start: Place<'f>) -> Vec<Place<'f>> {
        const MOST: usize = 2000;
        let (mut all, mut waiting) = (Vec::new(), vec![start]);
        while let Some(next) = waiting.pop().filter(|_| all.len() < MOST) {
            if !all.contains(&next) {
                let parts: Vec<Place<'f>> = next.node.descendants().map(|node| next.at(node)).collect();
                waiting.extend(parts.iter().filter_map(|&part| self.definitions(part)).flatten());
                all.extend(parts);
            }
        }
        all
    }

    /// Whether a value is made only of constants, and of uniforms that are plain numbers.
    pub fn is_fixed(&self, place: Place<'_>) -> bool {
        self.sources(place).into_iter().filter(|part| part.node.kind() == Kind::Name).all(|name| {
            let is_followed = || self.definitions(name).is_some() && self.storage(name).is_none();
            name.node.is_constant() || self.uniform(name).map_or_else(is_followed, |it| self.is_plain(it))
        })
    }

    /// The expression that a name stands for, as far back as there is only one.
    pub fn origin<'f>(&'f self, start: Place<'f>) -> Place<'f> {
        let earlier = |place: &Place<'f>| match self.definitions(*place).as_deref() {
            Some(&[only]) if place.node.kind() == Kind::Name => Some(only.without_parentheses()),
            _ => None,
        };
        successors(Some(start.without_parentheses()), earlier).take(16).last().unwrap_or(start)
    }

    /// What the vertex shader assigns to `gl_Position`.
    pub fn positions(&self) -> Vec<Place<'_>> {
        self.assigned(0, None, |target| target.text() == "gl_Position").map_or(Vec::new(), |(found, _)| found)
    }

    /// As the user wrote it.
    pub fn text(&self, place: Place<'_>) -> &str {
        &self.tree(place).source()[place.node.span()]
    }

    /// For a message: in backticks, or “it” where that would be long.
    pub fn quoted(&self, place: Place<'_>) -> String {
        let text = self.text(place).split_whitespace().collect::<Vec<_>>().join(" ");
        if text.len() > 48 { "the value".to_owned() } else { format!("`{text}`") }
    }

    /// The user's line, and the included file that it is in.
    pub fn line(&self, place: Place<'_>) -> (Option<&str>, u32) {
        self.case
            .planned()
            .program
            .latest
            .sources
            .origin(self.stages[place.stage].0, place.node.lexeme().line)
    }

    /// A finding at a node's own word. `None` in a wrapper, which is not the user's.
    pub fn finding(
        &self,
        rule: &'static Rule,
        place: Place<'_>,
        title: impl Into<String>,
        detail: impl Into<String>,
    ) -> Option<Finding> {
        let (stage, (file, line)) = (self.stages[place.stage].0, self.line(place));
        let is_own = file.is_none() || file != self.case.draw().wrappers.of(stage);
        let word = &self.tree(place).source()[place.node.lexeme().span.clone()];
        is_own.then(|| {
            Finding::new(rule, self.case.at(stage.field()).including(file), title, detail).on_word(line, word)
        })
    }

    /// The finding, moved to where a value that goes wrong at `used` is made: a uniform's field, or another line.
    pub fn moved_to(&self, finding: Finding, origin: Place<'_>, used: Place<'_>) -> Finding {
        let stage = self.stages[used.stage].0.field();
        let detail =
            format!("{} That is on line {} of the {stage} shader.", finding.detail, self.line(used).1);
        let moved = match self.uniform(origin) {
            Some(uniform) => Some(Finding::new(finding.rule, self.case.at_uniform(&uniform.name), "", "")),
            None if (origin.stage, self.line(origin)) == (used.stage, self.line(used)) => None,
            None => self.finding(finding.rule, origin, "", ""),
        };
        match moved {
            Some(Finding { at, line, word, .. }) => Finding { at, line, word, detail, ..finding },
            None => finding,
        }
    }

    /// A fix that writes an expression anew.
    pub fn rewriting(&self, place: Place<'_>, new: &str) -> Option<Fix> {
        let tokens = &self.tree(place).tokens()[place.node.tokens()];
        // The span of a macro's use has more than this node in it.
        tokens
            .iter()
            .all(|token| !token.is_from_macro || tokens.len() == 1 || token.span != tokens[0].span)
            .then_some(())?;
        let label = if new.len() > 48 { "Mend the line".to_owned() } else { format!("Write `{new}`") };
        self.splicing(place, place.node.span(), new, label)
    }

    /// A fix that puts `new` in place of some bytes of a stage's text, in whichever file they came from.
    pub fn splicing(&self, place: Place<'_>, bytes: Range<usize>, new: &str, label: String) -> Option<Fix> {
        let (stage, whole) = (self.stages[place.stage].0, self.tree(place).source());
        let (file, position) = SourceMap::new(whole).origin(bytes.start);
        let own =
            file.map_or(self.case.glsl(stage), |file| Some(&**self.case.preset().included(file).ok()?))?;
        let start = position.byte_in(own).filter(|&start| own[start..].starts_with(&whole[bytes.clone()]))?;
        let text = source::spliced(own, start..start + bytes.len(), new);
        Some(match file.map(str::to_owned) {
            Some(file) => Fix::new(label, move |preset| preset.set_included(&file, text.clone().into())),
            None => self.case.glsl_fix(label, stage, text),
        })
    }
}
