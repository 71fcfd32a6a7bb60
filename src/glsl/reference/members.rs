//! What can follow a dot: a struct's members, and a vector's swizzles.

use super::{BuiltIn, Entry, Reference};
use crate::glsl::Type;

const COMPONENTS: [&str; 3] = ["xyzw", "rgba", "stpq"];
const COMMON_SWIZZLES: &str = "x y z w xy xyz xz yz yx zw xyzw r g b a rg rgb rgba bgr s t st";
/// Only so many tokens before the dot are read, which bounds the recursion.
const LONGEST_VALUE: usize = 100;

pub(super) struct ValueType {
    pub name: String,
    is_array: bool,
}

impl ValueType {
    fn single(name: impl ToString) -> Self {
        Self { name: name.to_string(), is_array: false }
    }
}

impl Reference<'_> {
    /// `value` is the tokens before the dot.
    pub(super) fn members(&self, value: &[&str], at: usize) -> Vec<Entry> {
        let Some(owner) = self.type_of(value, at) else { return Vec::new() };
        let own = self.names.iter().filter(|name| name.owner == Some(&owner.name)).map(|name| name.name);
        let words = own.chain(COMMON_SWIZZLES.split(' ')).chain(["gl_Position", "gl_PointSize"]);
        words.filter_map(|word| self.member(&owner, word)).collect()
    }

    pub(super) fn member(&self, owner: &ValueType, word: &str) -> Option<Entry> {
        if owner.is_array {
            return None;
        }
        if owner.name == "gl_PerVertex" {
            return self.built_in(BuiltIn::named(word)?);
        }
        let Some(vector) = Type::from_name(&owner.name) else {
            let name = self.names.iter().find(|name| name.name == word && name.owner == Some(&owner.name))?;
            return Some(self.own(name));
        };
        let places =
            |set: &&str| word.chars().map(|c| set[..vector.rows].find(c)).collect::<Option<Vec<_>>>();
        let places = COMPONENTS.iter().find_map(places)?;
        let result = Type::vector(vector.scalar, places.len());
        let list: Vec<_> = places.iter().map(|&at| ["first", "second", "third", "fourth"][at]).collect();
        (vector.columns == 1 && vector.rows > 1 && places.len() <= 4).then(|| Entry {
            word: word.to_owned(),
            brief: result.to_string(),
            code: vec![format!("{result} {word}")],
            help: match &list[..] {
                [others @ .., last] if !others.is_empty() => {
                    format!("The {} and {last} components of a `{vector}`.", others.join(", "))
                }
                _ => format!("The {} component of a `{vector}`.", list.concat()),
            },
        })
    }

    /// The type of the value that these tokens end in.
    pub(super) fn type_of(&self, tokens: &[&str], at: usize) -> Option<ValueType> {
        let tokens = &tokens[tokens.len().saturating_sub(LONGEST_VALUE)..];
        match tokens {
            [.., "]"] => {
                let whole = self.type_of(&tokens[..opening(tokens)?], at)?;
                Some(ValueType::single(match Type::from_name(&whole.name).filter(|_| !whole.is_array) {
                    Some(own) => {
                        Type::vector(own.scalar, if own.columns > 1 { own.rows } else { 1 }).to_string()
                    }
                    None => whole.name,
                }))
            }
            // The widest vector stands in for a sum, and for a result that depends on the arguments.
            [.., ")"] => self.type_of(&tokens[..opening(tokens)?], at).or(Some(ValueType::single("vec4"))),
            [value @ .., ".", word] => {
                let owner = self.type_of(value, at)?;
                let is_it = |name: &&super::Name<'_>| name.name == *word && name.owner == Some(&owner.name);
                let is_array = self.names.iter().find(is_it).is_some_and(|name| name.is_array);
                Some(ValueType { name: self.member(&owner, word)?.brief, is_array })
            }
            [.., word] if Type::from_name(word).is_some() => Some(ValueType::single(word)),
            [.., word] => {
                if let Some(name) = self.visible(at).find(|name| name.name == *word) {
                    return Some(ValueType { name: name.type_name.to_owned(), is_array: name.is_array });
                }
                let signature = *BuiltIn::named(word)?.signatures(self.stage, self.dialect).first()?;
                let name = signature.split(' ').next().filter(|name| !name.starts_with("gen"))?;
                Some(ValueType { name: name.to_owned(), is_array: signature.ends_with(']') })
            }
            [] => None,
        }
    }
}

/// Where the bracket that these tokens end with was opened.
fn opening(tokens: &[&str]) -> Option<usize> {
    let mut depth = 0;
    tokens.iter().rposition(|&token| {
        depth += i32::from(matches!(token, ")" | "]")) - i32::from(matches!(token, "(" | "["));
        depth == 0
    })
}
