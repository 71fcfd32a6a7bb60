//! The calls to the recorder that go into a shader's text, and the sites that they stand for.

use std::ops::Range;

use super::{
    Goal, Outline, Site, Study, WATCH,
    declare::is_word,
    scope::{Scope, Target, changes_anything, spelled},
};
use crate::glsl::{Token, brackets::depth_change, tokens};

struct Edit {
    span: Range<usize>,
    text: String,
    /// Set where the edit works out the watched expression.
    view: Option<View>,
}

/// What a place sees of the names in the watched expression.
#[derive(Clone, Copy, PartialEq)]
struct View {
    known: usize,
    /// Where the function starts, if any of them are its own.
    owner: Option<usize>,
}

/// The function being read: where it starts, and how many variables are global to it.
#[derive(Clone, Copy)]
pub struct Function {
    pub start: usize,
    pub globals: usize,
}

pub struct Script<'a> {
    pub outline: Outline,
    edits: Vec<Edit>,
    goal: Goal,
    watch: Vec<Token<'a>>,
}

impl<'a> Script<'a> {
    pub fn new(study: &'a Study) -> Result<Self, &'static str> {
        let watch: Vec<Token<'_>> = tokens(&study.watch).filter(Token::is_code).collect();
        let mut depth = 0;
        let stays_inside = watch.iter().all(|token| {
            depth += depth_change(token);
            depth >= 0 && !token.in_directive && ![";", "{", "}"].contains(&token.text)
        });
        if !stays_inside || depth != 0 {
            return Err("this is not one whole expression");
        }
        let outline = Outline { sites: vec![Site::Watch], loops: Vec::new() };
        Ok(Self { outline, edits: Vec::new(), goal: study.goal, watch })
    }

    pub fn watch_changes_anything(&self, scope: &Scope<'a>) -> bool {
        let writes = |word: &Token<'_>| scope.functions.get(word.text).is_some_and(|outs| !outs.is_empty());
        changes_anything(&self.watch) || self.watch.iter().any(|word| writes(word) || word.text == "modf")
    }

    pub fn replace(&mut self, span: Range<usize>, text: &str) {
        self.edits.push(Edit { span, text: text.to_owned(), view: None });
    }

    pub fn insert(&mut self, at: usize, text: &str) {
        self.replace(at..at, text);
    }

    /// Begins a stretch, and gives its site.
    pub fn mark(&mut self, at: usize) -> usize {
        let site = self.outline.sites.len();
        self.outline.sites.push(Site::Stretch { lines: Vec::new() });
        if self.goal == Goal::Values {
            self.insert(at, &format!(" vertexlabMark({site}); "));
        }
        site
    }

    pub fn cover(&mut self, stretch: usize, code: &[Token<'_>]) {
        if let Site::Stretch { lines } = &mut self.outline.sites[stretch] {
            lines.extend(code.iter().map(|token| token.line));
            lines.dedup();
        }
    }

    /// The calls that record these targets.
    pub fn calls(&mut self, targets: &[Target<'_>]) -> String {
        let mut calls = String::new();
        let leaves = targets.iter().flat_map(|target| target.leaves.iter().map(|leaf| (leaf, target.line)));
        let first = self.outline.sites.len();
        for (leaf, line) in leaves.filter(|_| self.goal == Goal::Values) {
            let (site, sites) = (Site::Value { name: leaf.name.clone(), line }, &mut self.outline.sites);
            if !sites[first..].contains(&site) {
                calls += &format!(" {}vertexlabKeep({}, {});", leaf.guard, sites.len(), leaf.expression);
                sites.push(site);
            }
        }
        calls
    }

    pub fn watches_any(&self, targets: &[Target<'_>]) -> bool {
        self.names().any(|name| targets.iter().any(|target| target.root == name))
    }

    /// Offers a place for working out the watched expression.
    pub fn watch(&mut self, at: usize, scope: &Scope<'_>, function: Function) {
        if self.watch.is_empty() {
            return;
        }
        let is_known = |name: &&str| scope.find(name).is_some() || scope.functions.contains_key(name);
        let is_local = |name| scope.find(name).is_some_and(|index| index >= function.globals);
        let owner = self.names().any(is_local).then_some(function.start);
        let view = Some(View { known: self.names().filter(is_known).count(), owner });
        // Functions that it calls must not pass for part of the run.
        let text = format!(" vertexlabMuted = true; vertexlabKeep({WATCH}, ({}));", spelled(&self.watch));
        self.edits.push(Edit { span: at..at, text, view });
    }

    fn names(&self) -> impl Iterator<Item = &'a str> {
        let is_member = |at: usize| at > 0 && self.watch[at - 1].text == ".";
        let words =
            self.watch.iter().enumerate().filter(move |(at, token)| is_word(token) && !is_member(*at));
        words.map(|(_, token)| token.text)
    }

    /// The watch stays at the places that know all of its names, in the last function that does.
    pub fn apply(mut self, source: &str) -> (String, Outline) {
        let best = self.edits.iter().filter_map(|edit| edit.view).max_by_key(|view| (view.known, view.owner));
        self.edits.retain(|edit| edit.view.is_none() || edit.view == best);
        self.edits.sort_by_key(|edit| edit.span.start);
        let (mut text, mut copied) = (String::new(), 0);
        for edit in &self.edits {
            text.extend([&source[copied.min(edit.span.start)..edit.span.start], &edit.text]);
            copied = copied.max(edit.span.end);
        }
        (text + &source[copied..], self.outline)
    }
}
