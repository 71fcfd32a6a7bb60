//! Keys that do more than put in their character. Typing every bracket by hand gives the same text.

use super::{Draft, brackets, indentation};

impl Draft {
    pub fn type_text(&mut self, typed: &str) {
        let is_code = || !brackets::ends_in_comment(&self.text[..self.selection().start]);
        match *typed.as_bytes() {
            [closer] if brackets::is_closer(closer) && is_code() => self.close(closer),
            [opener] if let Some(closer) = brackets::closer_of(opener).filter(|_| is_code()) => {
                self.open(opener, closer)
            }
            _ => self.write(self.selection(), typed),
        }
    }

    fn open(&mut self, opener: u8, closer: u8) {
        let selection = self.selection();
        let pair = format!("{}{}{}", opener as char, self.selected(), closer as char);
        if !selection.is_empty() {
            self.write(selection.clone(), &pair);
            return self.select(selection.start + 1..selection.end + 1);
        }
        let has_room = self.text[self.cursor..].chars().next().is_none_or(|c| " \t\r\n)]};,".contains(c));
        let mut spare_closers = 0;
        brackets::scan(&self.text, |_, byte| {
            spare_closers += i32::from(byte == closer) - i32::from(byte == opener)
        });
        self.write(selection, &pair[..1]);
        if has_room && spare_closers <= 0 {
            self.text.insert(self.cursor, closer as char);
            self.closers.push(self.text.len() - self.cursor);
        }
    }

    /// Takes the place of the bracket that was put in for it, even from the line below.
    fn close(&mut self, closer: u8) {
        let mut range = self.selection();
        let next = self.text.len() - self.text[range.end..].trim_start().len();
        if self.closers.last() == Some(&(self.text.len() - next)) && self.text.as_bytes()[next] == closer {
            range.end = next + 1;
            self.closers.pop();
        }
        let mut new = String::new();
        let line_start = self.line_at(range.start).start;
        if self.text[line_start..range.start].trim().is_empty()
            && let Some(&opener) = brackets::pairs(&self.text[..line_start], |_, _| {}).last()
        {
            new = self.statement_indentation(opener).to_owned();
            range.start = line_start;
        }
        new.push(closer as char);
        self.write(range, &new);
    }

    pub fn new_line(&mut self) {
        let mut range = self.selection();
        let line_start = self.line_at(range.start).start;
        range.end += indentation(&self.text[range.end..]).len();
        let outer =
            self.statement_indentation(range.start + indentation(&self.text[range.start..]).len()).to_owned();
        let opener =
            brackets::pairs(&self.text[..range.start], |_, _| {}).pop().filter(|&at| at >= line_start);
        let level = opener.map(|_| self.level()).unwrap_or_default();
        range.start = line_start + self.text[line_start..range.start].trim_end_matches([' ', '\t']).len();

        self.write(range, &format!("\n{outer}{level}"));
        if opener.is_some() && self.text[self.cursor..].starts_with('}') {
            self.text.insert_str(self.cursor, &format!("\n{outer}"));
        }
    }

    /// The indentation of the line up to `at`, or of an earlier one whose round bracket this line closes.
    fn statement_indentation(&self, at: usize) -> &str {
        let line_start = self.line_at(at).start;
        let mut first = line_start;
        brackets::pairs(&self.text[..at], |opener, closer| {
            if closer >= line_start && self.text.as_bytes()[closer] != b'}' {
                first = first.min(opener);
            }
        });
        indentation(&self.text[self.line_at(first).start..at])
    }

    /// Also deletes the bracket that came with the one deleted, or a whole level of indentation.
    pub fn backspace(&mut self) {
        let mut range = self.selection();
        let before = &self.text[self.line_at(range.start).start..range.start];
        if !range.is_empty() {
            return self.write(range, "");
        }
        if !before.is_empty() && before.bytes().all(|byte| byte == b' ') {
            range.start -= (before.len() - 1) % self.level().len() + 1;
        } else {
            range.start = self.text.floor_char_boundary(range.start.saturating_sub(1));
            if self.closers.last() == Some(&(self.text.len() - range.end))
                && before.bytes().next_back().and_then(brackets::closer_of).is_some()
            {
                range.end += 1;
                self.closers.pop();
            }
        }
        self.write(range, "");
    }

    /// To the next stop, or a level more for selected lines.
    pub fn tab(&mut self) {
        if self.anchor != self.cursor {
            return self.indent();
        }
        let level = self.level();
        let column = self.text[self.line_at(self.cursor).start..self.cursor].chars().count();
        self.write(self.selection(), &level[column % level.len()..]);
    }

    /// To the first thing on the line, and from there to its very start.
    pub fn home(&mut self, selects: bool) {
        let start = self.line_at(self.cursor).start;
        let first = start + indentation(&self.text[start..]).len();
        let cursor = if self.cursor == first { start } else { first };
        self.select(if selects { self.anchor } else { cursor }..cursor);
    }
}
