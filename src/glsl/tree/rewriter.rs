//! Changes to a tree's tokens, and its text with them. All else stays as it was written, on the same lines.

use std::ops::Range;

use super::{Lexeme, Tree};

#[derive(Clone, Default)]
struct Edit {
    lead: Option<String>,
    before: String,
    text: Option<String>,
    after: String,
}

pub struct Rewriter<'a> {
    tree: &'a Tree,
    /// For each token.
    edits: Vec<Edit>,
}

impl<'a> Rewriter<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self { tree, edits: vec![Edit::default(); tree.tokens().len()] }
    }

    pub fn text(&self, token: usize) -> &str {
        self.edits[token].text.as_deref().unwrap_or(self.tree.text(token))
    }

    pub fn set(&mut self, token: usize, text: impl Into<String>) {
        self.edits[token].text = Some(text.into());
    }

    /// Goes inside whatever has been put in front of the token already.
    pub fn insert_before(&mut self, token: usize, text: &str) {
        self.edits[token].before += text;
    }

    pub fn insert_after(&mut self, token: usize, text: &str) {
        self.edits[token].after += text;
    }

    /// Goes round whatever has been put there already.
    pub fn wrap(&mut self, tokens: Range<usize>, before: &str, after: &str) {
        if !tokens.is_empty() {
            self.edits[tokens.start].before.insert_str(0, before);
            self.insert_after(tokens.end - 1, after);
        }
    }

    /// The spaces, comments and directives in front of a token.
    pub fn lead(&self, token: usize) -> &str {
        let (lexeme, previous) = (&self.tree.tokens()[token], self.tree.tokens()[..token].last());
        match (&self.edits[token].lead, previous) {
            (Some(lead), _) => lead,
            (None, Some(previous)) if is_one_use(previous, lexeme) => {
                // Two that macros have brought together must not read as one.
                let is_sign = |lexeme| !"()[],;.".contains(self.tree.spelling(lexeme));
                let would_join =
                    previous.spelling.end != lexeme.spelling.start && is_sign(previous) && is_sign(lexeme);
                if lexeme.follows_space || would_join { " " } else { "" }
            }
            (None, _) => {
                &self.tree.source()[previous.map_or(0, |previous| previous.span.end)..lexeme.span.start]
            }
        }
    }

    pub fn set_lead(&mut self, token: usize, lead: impl Into<String>) {
        self.edits[token].lead = Some(lead.into());
    }

    /// Removes bytes of the source that are no tokens, such as directives. They must come last first, and before any
    /// other change to the lead that they are in.
    pub fn remove_from_lead(&mut self, bytes: Range<usize>) {
        let token = self.tree.token_from(bytes.start);
        let start = self.tree.tokens()[..token].last().map_or(0, |previous| previous.span.end);
        let mut lead = self.edits[token].lead.take().unwrap_or_else(|| self.lead(token).to_owned());
        lead.replace_range(bytes.start - start..bytes.end - start, "");
        self.set_lead(token, lead);
    }

    /// Takes tokens out. Comments and line breaks in front of them stay, but a line that is left empty goes.
    pub fn remove(&mut self, tokens: Range<usize>) {
        let (tokens, mut kept) = (tokens.start..tokens.end.min(self.edits.len() - 1), String::new());
        for token in tokens.clone() {
            if token == tokens.start || !self.lead(token).trim().is_empty() {
                kept += self.lead(token);
            }
            self.edits[token] =
                Edit { lead: Some(String::new()), text: Some(String::new()), ..Edit::default() };
        }
        if !tokens.is_empty() {
            let lead = self.lead(tokens.end);
            let is_word =
                self.text(tokens.end).starts_with(|first: char| first.is_alphabetic() || first == '_');
            let is_glued = lead.is_empty() || lead.starts_with(['\n', '\r']);
            let kept = if is_glued && !is_word { kept.trim_end_matches(' ') } else { &kept };
            let lead = if kept.is_empty() { lead } else { lead.trim_start_matches(' ') };
            let kept = kept.strip_suffix('\n').filter(|_| lead.starts_with('\n')).unwrap_or(kept);
            self.set_lead(tokens.end, [kept, lead].concat());
        }
    }

    pub fn finish(mut self) -> String {
        // A macro that names itself would be expanded a second time where it is written out. So then it is written out
        // everywhere, and its definition goes.
        let tree = self.tree;
        let blocked = |run: Range<usize>| run.filter(|&token| tree.tokens()[token].is_blocked);
        let written_out =
            self.runs(0..tree.tokens().len(), is_one_use).filter(|run| !self.is_intact(run.clone()));
        let names: Vec<&str> = written_out.flat_map(blocked).map(|token| tree.text(token)).collect();
        for definition in
            tree.macros().iter().rev().filter(|definition| names.contains(&tree.spelling(&definition.name)))
        {
            let (token, written) =
                (tree.token_from(definition.span.start), &tree.source()[definition.span.clone()]);
            self.set_lead(token, self.lead(token).replacen(written, &line_ends(written), 1));
        }
        for token in blocked(0..tree.tokens().len()).filter(|&token| names.contains(&tree.text(token))) {
            self.set(token, self.text(token).to_owned());
        }
        self.text_of(0..tree.tokens().len())
    }

    /// The use of a macro stays as it was written, unless something inside it has changed. One that the driver may
    /// define otherwise always stays, and changes inside it are lost.
    pub fn text_of(&self, tokens: Range<usize>) -> String {
        let (lexemes, mut text) = (self.tree.tokens(), String::new());
        let whole = |run: Range<usize>, spelling| {
            [self.lead(run.start), &self.edits[run.start].before, spelling, &self.edits[run.end - 1].after]
        };
        for run in self.runs(tokens, is_one_use) {
            let written = &self.tree.source()[lexemes[run.start].span.start..lexemes[run.end - 1].span.end];
            if self.is_intact(run.clone()) {
                text.extend(whole(run, written));
                continue;
            }
            for part in self.runs(run, Lexeme::is_of_one_guess) {
                text.extend(whole(
                    part.clone(),
                    self.tree.guess(part.start).unwrap_or(self.text(part.start)),
                ));
            }
            text += &line_ends(written);
        }
        text
    }

    fn runs(
        &self,
        tokens: Range<usize>,
        belong_together: fn(&Lexeme, &Lexeme) -> bool,
    ) -> impl Iterator<Item = Range<usize>> {
        self.tree.tokens()[tokens.clone()].chunk_by(belong_together).scan(tokens.start, |start, run| {
            *start += run.len();
            Some(*start - run.len()..*start)
        })
    }

    fn is_intact(&self, run: Range<usize>) -> bool {
        let (lexemes, edits) = (self.tree.tokens(), &self.edits[run.clone()]);
        let mut neighbours =
            [run.start.wrapping_sub(1), run.end].into_iter().filter_map(|token| lexemes.get(token));
        neighbours.all(|neighbour| !is_one_use(&lexemes[run.start], neighbour))
            && edits.iter().all(|edit| edit.text.is_none())
            && edits.windows(2).all(|pair| pair[0].after.is_empty() && pair[1].before.is_empty())
    }
}

fn is_one_use(a: &Lexeme, b: &Lexeme) -> bool {
    a.is_from_macro && b.is_from_macro && a.span.start.max(b.span.start) < a.span.end.min(b.span.end)
}

fn line_ends(text: &str) -> String {
    text.matches('\n').collect()
}
