//! The Markdown that a preset holds, and the images that it names.

use std::{collections::BTreeSet, ops::Range, path::Path};

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::{FileKind, Preset};

/// The parts of a text in Markdown, each with its place in it.
pub fn events(text: &str) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH;
    Parser::new_ext(text, options).into_offset_iter().map(|(event, place)| match event {
        // The second sign of "$5-$6" ends no formula.
        Event::InlineMath(_) if text[place.end..].starts_with(|c: char| c.is_ascii_digit()) => {
            (Event::Text(text[place.clone()].into()), place)
        }
        event => (event, place),
    })
}

/// Whether an image's address is on the web, or anywhere else that a scheme names. Such a one is never loaded.
pub fn is_remote(address: &str) -> bool {
    address.contains(':') || address.starts_with("//")
}

impl Preset {
    /// All that it says in Markdown and may show an image in.
    pub fn prose(&self) -> Vec<&str> {
        let mut texts = vec![&self.notes];
        for step in &self.steps {
            texts.push(&step.notes);
            texts.extend(step.predict.iter().flat_map(|asked| [&asked.question, &asked.why]));
            texts.extend(step.task.iter().flat_map(|task| [&task.text, &task.then]));
        }
        texts.extend(self.exercise.iter().flat_map(|exercise| &exercise.hints));
        texts.into_iter().map(|text| &**text).collect()
    }

    /// Shows an image at the end of a step's notes, or of the preset's own where `step` is 0.
    pub fn add_note_image(&mut self, step: usize, path: &str) {
        let notes = self.steps.get_mut(step.wrapping_sub(1)).map_or(&mut self.notes, |step| &mut step.notes);
        let escaped = |text: &str| -> String {
            text.chars()
                .flat_map(|c| "\\[]<>&$`*".contains(c).then_some('\\').into_iter().chain([c]))
                .collect()
        };
        let (name, address) =
            (Path::new(path).file_stem().unwrap_or_default().to_string_lossy(), escaped(path));
        let address = if path.contains([' ', '(', ')']) { format!("<{address}>") } else { address };
        let gap = if notes.trim().is_empty() { "" } else { "\n\n" };
        *notes = format!("{}{gap}![{}]({address})\n", notes.trim_end(), escaped(&name)).into();
    }

    /// The paths of the image files that its prose shows.
    pub fn note_images(&self) -> BTreeSet<String> {
        let events = self.prose().into_iter().filter(|text| text.contains("![")).flat_map(events);
        let paths = events.filter_map(|(event, _)| match event {
            Event::Start(Tag::Image { dest_url, .. }) => Some(dest_url.into_string()),
            _ => None,
        });
        paths.filter(|path| !is_remote(path) && FileKind::Image.fits(path)).collect()
    }
}
