//! A stage as the driver gets it, and the way back from the driver's lines and names to the user's.

use std::collections::HashSet;

use super::{Message, Severity, Token, fixed_function, parse_log, tokens};
use crate::preset::Stage;

/// Goes in front of a name that the target does not allow, and comes off in every message.
pub(super) const PREFIX: &str = "vertexlab_";

/// One stage, ready for the driver.
#[derive(Debug)]
pub struct Prepared {
    pub stage: Stage,
    pub text: String,
    /// The user's line for each line of `text`.
    pub(super) origins: Vec<u32>,
    /// Why it may fail here though it is correct.
    pub(super) caveat: Option<String>,
    pub(super) renamed: HashSet<String>,
    /// The lines whose `#include` could not be followed, and why.
    pub(super) refusals: Vec<(u32, String)>,
}

/// A driver's text with the user's own names in it.
pub fn user_terms(text: &str) -> String {
    text.replace(PREFIX, "")
}

impl Prepared {
    /// What the driver knows one of the user's names as.
    pub fn driver_name(&self, name: &str) -> String {
        let word = |token: Token<'_>| match self.renamed.contains(token.text) {
            true => format!("{PREFIX}{}", token.text),
            false => token.text.to_owned(),
        };
        tokens(name).map(word).collect()
    }

    /// The driver's log for this stage, at the user's lines and in the user's words.
    pub fn messages(&self, log: &str, compiled: bool) -> Vec<Message> {
        let mut messages = parse_log(log, compiled);
        for message in &mut messages {
            message.stage = Some(self.stage);
            let origin = |line: u32| self.origins.get(line.checked_sub(1)? as usize).or(self.origins.last());
            message.line = message.line.and_then(origin).copied();
            let refusal = self.refusals.iter().find(|(line, _)| Some(*line) == message.line);
            message.text = refusal
                .map(|(_, why)| why.clone())
                .or_else(|| fixed_function::explain(&message.text))
                .unwrap_or_else(|| user_terms(&message.text));
        }
        messages.dedup();
        let caveat = self.caveat.clone().filter(|_| !compiled);
        messages.extend(caveat.map(|text| Message {
            severity: Severity::Note,
            stage: Some(self.stage),
            line: None,
            text,
        }));
        messages
    }
}
