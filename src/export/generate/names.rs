//! Variables named after the user's names, and free in all four languages.

use std::collections::{HashMap, HashSet};

/// The plural words that a language, a helper or the code around the calls has for itself. Every other name
/// that is made here ends in a role, such as `_buffer`, and so is free.
const TAKEN: &str = "alignas arguments asbytes bytes canvas class columns cross cstrings ctypes events extends implements \
    loadbytes mostsamples pass radians this";

const USUAL_INPUTS: &str = "position pos color colour normal uv tex_coord texcoord offset size id weight";

const MOST_LETTERS: usize = 40;

#[derive(Default)]
pub struct Names {
    /// The names in use, without underscores, since camel case drops them.
    taken: HashSet<String>,
    repeats: HashMap<String, usize>,
}

impl Names {
    /// `Cube faces` and `buffer` give `cube_faces_buffer`.
    pub fn claim(&mut self, name: &str, role: &str) -> String {
        let wanted = match snake_case(name) {
            stem if stem.is_empty() => role.to_owned(),
            stem => format!("{stem}_{role}"),
        };
        self.free(wanted)
    }

    /// An array goes by the user's own name where that is a plural, as most are.
    pub fn claim_array(&mut self, name: &str) -> String {
        let stem = snake_case(name);
        let is_taken = TAKEN.split_ascii_whitespace().any(|word| word == stem.replace('_', ""));
        if stem.len() > 3 && stem.ends_with('s') && !is_taken {
            self.free(stem)
        } else {
            self.claim(name, "data")
        }
    }

    /// A member of a struct goes by the input that reads it, where that has a usual name.
    pub fn claim_field(&mut self, input: &str) -> String {
        let is_usual = USUAL_INPUTS.split(' ').any(|word| word == input);
        if is_usual { self.free(input.to_owned()) } else { self.claim(input, "part") }
    }

    fn free(&mut self, wanted: String) -> String {
        let mut name = wanted.clone();
        while !self.taken.insert(name.replace('_', "")) {
            let repeats = self.repeats.entry(wanted.clone()).or_insert(1);
            *repeats += 1;
            name = format!("{wanted}{repeats}");
        }
        name
    }
}

/// The ASCII words of a name. It starts with a letter, and not like OpenGL's own names.
pub fn snake_case(name: &str) -> String {
    let (mut spaced, mut last) = (String::new(), ' ');
    for letter in name.chars().take(MOST_LETTERS) {
        if letter.is_ascii_uppercase() && last.is_ascii_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_ascii_alphanumeric() { letter.to_ascii_lowercase() } else { ' ' });
        last = letter;
    }
    let mut words: Vec<&str> = spaced.split_whitespace().collect();
    if words
        .first()
        .is_some_and(|first| matches!(*first, "gl" | "glfw") || first.as_bytes()[0].is_ascii_digit())
    {
        words.insert(0, "my");
    }
    words.join("_")
}

/// `u_time` as `time`.
pub fn without_prefix(name: &str) -> String {
    let name = snake_case(name);
    ["a_", "u_", "i_"].iter().find_map(|prefix| name.strip_prefix(prefix)).map_or(name.clone(), snake_case)
}
