//! The words of the language. Its functions and variables are in `reference`.

use std::{collections::HashSet, sync::LazyLock};

use super::{BuiltIn, Dialect, Token, TokenKind, Type};
use crate::preset::Stage;

const STATEMENTS: &str = "break case continue default discard do else false for if layout precision return struct switch true while";
const QUALIFIERS: &str = "attribute const flat highp in inout lowp mediump out uniform varying";
const RARE_QUALIFIERS: &str = "
    buffer centroid coherent invariant noperspective patch precise readonly restrict sample shared smooth volatile
    writeonly";
const RESERVED: &str = "
    active asm cast class common enum extern external filter fixed goto half inline input interface long namespace
    noinline output packed partition public resource short sizeof static superp template this typedef union unsigned
    using";
const COMMON_TYPES: &str = "
    vec2 vec3 vec4 float int bool void mat2 mat3 mat4 ivec2 ivec3 ivec4 bvec2 bvec3 bvec4 uint uvec2 uvec3 uvec4
    sampler2D samplerCube";
const LAYOUTS: &str = "location max_vertices points lines triangles line_strip triangle_strip";
const COMPUTING: &str = "
    buffer shared readonly writeonly binding std430 local_size_x local_size_y local_size_z image2D rgba8 rgba32f r32f";

fn each(lists: &'static [&'static str]) -> impl Iterator<Item = &'static str> {
    lists.iter().flat_map(|list| list.split_ascii_whitespace())
}

fn common() -> impl Iterator<Item = &'static str> {
    each(&[COMMON_TYPES, QUALIFIERS, STATEMENTS, LAYOUTS])
}

/// The words that a shader is most likely to mean, where it has misspelt one.
pub fn all() -> impl Iterator<Item = &'static str> {
    BuiltIn::all().map(|built_in| built_in.name).chain(common()).chain(["main"])
}

/// The common keywords and types that this stage and dialect have.
pub fn usable(stage: Stage, dialect: Dialect) -> impl Iterator<Item = &'static str> {
    let is_old = dialect.version < 130;
    let usable = common().filter(move |&word| match word {
        "attribute" => is_old && stage == Stage::Vertex,
        "varying" => is_old,
        "discard" => stage == Stage::Fragment,
        "precision" | "highp" | "mediump" | "lowp" => dialect.es || !is_old,
        "flat" | "switch" | "case" | "default" | "uint" | "uvec2" | "uvec3" | "uvec4" => !is_old,
        "layout" => dialect.version >= 140,
        "location" => dialect.version >= 300,
        _ => {
            !matches!(stage, Stage::Vertex | Stage::Fragment | Stage::Compute)
                || each(&[LAYOUTS]).all(|layout| layout != word)
        }
    });
    usable.chain(each(&[COMPUTING]).filter(move |_| stage == Stage::Compute))
}

pub fn is_keyword(word: &str) -> bool {
    static KEYWORDS: LazyLock<HashSet<&str>> =
        LazyLock::new(|| each(&[STATEMENTS, QUALIFIERS, RARE_QUALIFIERS, "subroutine"]).collect());
    KEYWORDS.contains(word)
}

/// Whether a shader can give it to nothing of its own, in some version.
pub fn is_reserved(word: &str) -> bool {
    is_keyword(word)
        || is_type(word)
        || word.contains("__")
        || word.starts_with("GL_")
        || each(&[RESERVED]).any(|reserved| reserved == word)
}

pub fn is_qualifier(word: &str) -> bool {
    static ALL: LazyLock<HashSet<&str>> = LazyLock::new(|| each(&[QUALIFIERS, RARE_QUALIFIERS]).collect());
    ALL.contains(word)
}

pub fn is_type(word: &str) -> bool {
    word == "void" || Type::from_name(word).is_some()
}

pub fn is_built_in(word: &str) -> bool {
    word.starts_with("gl_") || BuiltIn::named(word).is_some()
}

/// What a token is coloured as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Comment,
    Keyword,
    Type,
    Number,
    BuiltIn,
}

impl Role {
    pub fn of(token: &Token<'_>) -> Option<Self> {
        let word = token.text;
        Some(match token.kind {
            TokenKind::Comment => Self::Comment,
            TokenKind::Directive => Self::Keyword,
            TokenKind::Number => Self::Number,
            TokenKind::Symbol | TokenKind::Space => return None,
            _ if is_keyword(word) || (token.in_directive && matches!(word, "es" | "core")) => Self::Keyword,
            _ if is_type(word) => Self::Type,
            _ => is_built_in(word).then_some(Self::BuiltIn)?,
        })
    }
}
