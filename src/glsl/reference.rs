//! What a word in a shader means, and which words could come next.

use std::{cell::OnceCell, collections::HashSet, ops::Range, sync::Arc};

use super::{
    BuiltIn, Declaration, Dialect, Storage, TokenKind, Type, declarations,
    include::{Position, SourceMap},
    occurrences::{Named, nodes_at},
    tokens,
    tree::{Base, DataType, Kind, Node, SymbolKind, Tree},
    words,
};
use crate::preset::{Stage, Text};

const COMMON_SWIZZLES: &str = "x y z w xy xyz xz yz yx zw xyzw r g b a rg rgb rgba bgr s t st";

/// An expression that is longer is shown without its text.
const LONGEST_SHOWN: usize = 120;

/// A word, and what there is to say about it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    pub word: String,
    /// A type or a kind, short enough for a list.
    pub brief: String,
    /// Signatures, or the declaration.
    pub code: Vec<String>,
    /// Backticks mark code.
    pub help: String,
}

/// One shader or included file, as part of its stage. Places are byte offsets into it.
pub struct Reference<'a> {
    source: &'a str,
    stage: Stage,
    previous: Option<(Stage, &'a str)>,
    /// The stage's whole text, and which file of it the source is.
    whole: Option<Text>,
    file: Option<&'a str>,
    tree: OnceCell<Arc<Tree>>,
}

impl<'a> Reference<'a> {
    /// `previous` is the stage before this one, with its source.
    pub fn new(source: &'a str, stage: Stage, previous: Option<(Stage, &'a str)>) -> Self {
        Self { source, stage, previous, whole: None, file: None, tree: OnceCell::new() }
    }

    /// Also knows what a wrapper and included files declare. `whole` must have the source as it is now.
    pub fn within(self, whole: Text, file: Option<&'a str>) -> Self {
        Self { whole: Some(whole), file, ..self }
    }

    /// Every word that could start at `at`, the nearest in scope first.
    pub fn completions(&self, at: usize) -> Vec<Entry> {
        let line = self.line_before(at);
        let is_input = |word: &str| self.stage != Stage::Vertex && matches!(word, "in" | "varying");
        let mut entries: Vec<Entry> = match line[..] {
            [.., "."] => self.members(at),
            [.., storage, type_name] if is_input(storage) && words::is_type(type_name) => {
                self.outputs().filter(|output| output.brief == type_name).collect()
            }
            // A new name is being made up.
            [.., last] if words::is_type(last) || last == "struct" => Vec::new(),
            [first, ..] if first.starts_with('#') && (line.len() == 1 || first != "#define") => Vec::new(),
            [.., storage] if is_input(storage) => {
                let whole =
                    |output: Entry| Entry { word: format!("{} {}", output.brief, output.word), ..output };
                self.outputs().map(whole).chain(self.keywords()).collect()
            }
            _ => {
                let (tree, map, here) = (self.tree(), self.map(), self.in_whole(at).unwrap_or(0));
                let macros = tree.macros().iter().rev().filter(|definition| definition.span.start < here);
                let names =
                    tree.visible(tree.token_from(here)).map(Named::Symbol).chain(macros.map(Named::Macro));
                let declared = names
                    .filter(|named| named.declared_at(tree).start != here)
                    .map(|named| self.declared(&map, named));
                let mut built_ins: Vec<_> =
                    BuiltIn::all().filter_map(|built_in| self.built_in(built_in)).collect();
                built_ins.sort_by(|a, b| (a.word.len(), &a.word).cmp(&(b.word.len(), &b.word)));
                // Further into a line, a function is likelier than a keyword.
                let (likely, others): (Vec<_>, Vec<_>) = self.keywords().partition(|entry| {
                    line.is_empty() || (entry.brief == "type" && !entry.word.starts_with("sampler"))
                });
                declared.chain(self.outputs()).chain(likely).chain(built_ins).chain(others).collect()
            }
        };
        let mut seen = HashSet::new();
        entries.retain(|entry| seen.insert(entry.word.clone()));
        entries
    }

    /// `word` may also be an operator or an opening bracket, which stands for its expression.
    pub fn help(&self, word: Range<usize>) -> Option<Entry> {
        let (tree, text, here) = (self.tree(), &self.source[word.clone()], self.in_whole(word.start)?);
        let output = || self.outputs().find(|output| output.word == text);
        if let Some(named) = Named::at(tree, here..here + word.len()) {
            let entry = self.declared(&self.map(), named);
            return Some(Entry {
                help: output().map_or(entry.help.clone(), |output| format!("{} {}", entry.help, output.help)),
                ..entry
            });
        }
        let expression = nodes_at(tree, here)
            .find(|node| node.kind() != Kind::Type && node.data_type().base != Base::Unknown);
        match (expression, BuiltIn::named(text)) {
            (Some(member), None) if member.kind() == Kind::Member => {
                swizzle(member.child(0)?.data_type().numeric()?, text)
            }
            (_, Some(built_in)) => {
                let (stage, dialect) = (self.stage.field(), self.dialect());
                let help = format!("A {stage} shader in {dialect} has no `{text}`. {}", built_in.help);
                let mut entry = self.built_in(built_in).unwrap_or(Entry {
                    word: text.to_owned(),
                    help,
                    ..Entry::default()
                });
                let result = expression
                    .filter(|call| call.kind() == Kind::Call)
                    .and_then(|call| tree.type_name(call.data_type()));
                if let Some(result) =
                    result.filter(|_| entry.code.iter().any(|signature| signature.starts_with("gen")))
                {
                    entry.help = entry.help.replacen(
                        built_in.help,
                        &format!("{} Here it gives {}.", built_in.help, with_article(&result)),
                        1,
                    );
                }
                Some(entry)
            }
            (Some(expression), None) => self.expression(expression),
            (None, None) => output(),
        }
    }

    /// The ways in which the function of this name can be called there.
    pub fn signatures(&self, name: Range<usize>) -> Vec<String> {
        let text = &self.source[name.clone()];
        if let Some(entry) = BuiltIn::named(text).and_then(|built_in| self.built_in(built_in)) {
            return entry.code;
        }
        let Some(here) =
            self.in_whole(name.start).filter(|_| !words::is_type(text) && !words::is_keyword(text))
        else {
            return Vec::new();
        };
        let tree = self.tree();
        let one_line = |span: Range<usize>| {
            let parts =
                tokens(&tree.source()[span]).map(|token| if token.is_code() { token.text } else { " " });
            parts.collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
        };
        let symbols = tree
            .symbols()
            .iter()
            .filter(|symbol| tree.name(symbol) == text && symbol.scope.contains(&tree.token_from(here + 1)));
        let mut found: Vec<String> = symbols
            .filter_map(|symbol| match symbol.kind {
                // A function's own head is no call.
                _ if Named::Symbol(symbol).declared_at(tree).start == here => None,
                SymbolKind::Function => Some(one_line(tree.declaration(symbol).span())),
                SymbolKind::Struct => {
                    let members = tree.members(&symbol.data_type).map(|member| {
                        Some(format!("{} {}", tree.type_name(&member.data_type)?, tree.name(member)))
                    });
                    Some(format!("{text}({})", members.collect::<Option<Vec<_>>>()?.join(", ")))
                }
                _ => None,
            })
            .collect();
        let definition = tree
            .macros()
            .iter()
            .rfind(|definition| tree.spelling(&definition.name) == text && definition.span.end < here);
        let parameters = definition.and_then(|definition| definition.parameters.as_ref());
        found.extend(parameters.map(|names| {
            format!("{text}({})", names.iter().map(|name| tree.spelling(name)).collect::<Vec<_>>().join(", "))
        }));
        found.dedup();
        found
    }

    /// Where this word is declared: in which included file, or `None` for the shader itself, and where there.
    pub fn definition(&self, word: Range<usize>) -> Option<(Option<&str>, Position)> {
        let here = self.in_whole(word.start)?;
        Some(
            self.map()
                .origin(Named::at(self.tree(), here..here + word.len())?.declared_at(self.tree()).start),
        )
    }

    fn whole(&self) -> &str {
        self.whole.as_deref().unwrap_or(self.source)
    }

    fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| Tree::of(self.whole()))
    }

    fn map(&self) -> SourceMap<'_> {
        SourceMap::new(self.whole())
    }

    fn in_whole(&self, at: usize) -> Option<usize> {
        self.map().byte(self.file, Position::of(self.source, at))
    }

    /// Reading stops after the `#version` line, so that a long shader is not read twice.
    fn dialect(&self) -> Dialect {
        let code = tokens(self.whole()).find(|token| token.is_code() && !token.in_directive);
        Dialect::of(&self.whole()[..code.map_or(self.whole().len(), |token| token.start)])
            .unwrap_or(Dialect { version: 330, es: false })
    }

    fn line_before(&self, at: usize) -> Vec<&'a str> {
        let line = tokens(&self.source[at - Position::of(self.source, at).column..at]);
        line.filter(|token| token.is_code()).map(|token| token.text).collect()
    }

    /// What can follow the dot that stands before `at`.
    fn members(&self, at: usize) -> Vec<Entry> {
        let (tree, map) = (self.tree(), self.map());
        let dot = self.in_whole(self.source[..at].rfind('.').unwrap_or(0));
        let is_before_dot = |owner: &Node<'_>| Some(tree.tokens()[owner.tokens().end].spelling.start) == dot;
        let owner = tree
            .all(Kind::Member)
            .chain(tree.all(Kind::Length))
            .filter_map(|member| member.child(0))
            .find(is_before_dot);
        // The tree has no member where the code round it makes no sense, or where an `#if` leaves it out.
        let by_name = || {
            let name = *self.line_before(at).iter().nth_back(1)?;
            let mut symbols = tree.visible(tree.token_from(dot?)).filter(|symbol| tree.name(symbol) == name);
            symbols.find(|symbol| symbol.data_type.base != Base::Unknown).map(|symbol| &symbol.data_type)
        };
        let owner = owner.map(Node::data_type).filter(|owner| owner.base != Base::Unknown);
        match owner.or_else(by_name).filter(|owner| owner.lengths.is_empty()) {
            Some(DataType { base: Base::Numeric(vector), .. }) if vector.rows > 1 => {
                COMMON_SWIZZLES.split(' ').filter_map(|letters| swizzle(*vector, letters)).collect()
            }
            Some(DataType { base: Base::Other(name), .. }) if &**name == "gl_PerVertex" => {
                ["gl_Position", "gl_PointSize"]
                    .into_iter()
                    .filter_map(|name| self.built_in(BuiltIn::named(name)?))
                    .collect()
            }
            Some(record) => {
                tree.members(record).map(|member| self.declared(&map, Named::Symbol(member))).collect()
            }
            None => Vec::new(),
        }
    }

    fn expression(&self, node: Node<'_>) -> Option<Entry> {
        let (brief, text) = (self.tree().type_name(node.data_type())?, &self.whole()[node.span()]);
        let value = node
            .value()
            .filter(|_| brief != "bool")
            .map_or(String::new(), |value| format!(", and always {value}"));
        let code =
            (text.len() <= LONGEST_SHOWN).then(|| text.split_whitespace().collect::<Vec<_>>().join(" "));
        let help = format!("This is {}{value}.", with_article(&brief));
        Some(Entry { word: node.text().to_owned(), code: code.into_iter().collect(), help, brief })
    }

    fn declared(&self, map: &SourceMap<'_>, named: Named<'_>) -> Entry {
        let (tree, source) = (self.tree(), self.whole());
        let (name, brief) = match named {
            Named::Macro(definition) => (&definition.name, "#define".to_owned()),
            Named::Symbol(symbol) if symbol.kind == SymbolKind::Struct => {
                (tree.declaration(symbol).lexeme(), "struct".to_owned())
            }
            Named::Symbol(symbol) => {
                (tree.declaration(symbol).lexeme(), tree.base_name(&symbol.data_type).unwrap_or_default())
            }
        };
        let (start, (file, line)) = (named.declared_at(tree).start, map.origin_of_line(name.line));
        let place = match file {
            _ if file == self.file => line.to_string(),
            Some(file) => format!("{line} of `{file}`"),
            None => format!("{line} of the shader"),
        };
        // A shader may be one enormous line.
        let near =
            source.ceil_char_boundary(start.saturating_sub(60))..source.floor_char_boundary(start + 160);
        let before = source[near.start..start].rsplit(['\n', ';', '{']).next().unwrap_or_default();
        let after = source[start..near.end].lines().next().unwrap_or_default();
        let code =
            after.split([';', '{']).next().and_then(|code| code.split("//").next()).unwrap_or_default();
        let comment = tokens(after).find(|token| token.kind == TokenKind::Comment);
        let help = match comment.map_or("", |comment| comment.text.trim_matches(['/', '*', ' '])) {
            "" => format!("Declared on line {place}."),
            comment => format!("Line {place}: {comment}"),
        };
        Entry {
            word: tree.spelling(name).to_owned(),
            brief,
            code: vec![[before, code].concat().trim().to_owned()],
            help,
        }
    }

    fn built_in(&self, built_in: &BuiltIn) -> Option<Entry> {
        let signatures = built_in.signatures(self.stage, self.dialect());
        let first = signatures.first()?;
        let brief = if first.ends_with(')') { "function" } else { first.split(' ').next()? };
        let legend = match first.contains("genType") {
            true => "\n`genType` is `float`, `vec2`, `vec3` or `vec4`.",
            false => "",
        };
        Some(Entry {
            word: built_in.name.to_owned(),
            brief: brief.to_owned(),
            help: [built_in.help, legend].concat(),
            code: signatures.into_iter().map(str::to_owned).collect(),
        })
    }

    fn keywords(&self) -> impl Iterator<Item = Entry> {
        words::usable(self.stage, self.dialect()).map(|word| Entry {
            word: word.to_owned(),
            brief: if words::is_type(word) { "type" } else { "keyword" }.to_owned(),
            ..Entry::default()
        })
    }

    /// What the previous stage hands on.
    fn outputs(&self) -> impl Iterator<Item = Entry> {
        self.previous.into_iter().flat_map(|(stage, source)| {
            let is_output = |output: &Declaration| output.storage == Storage::Out && !output.is_block;
            declarations(source, stage).into_iter().filter(is_output).map(move |output| Entry {
                code: vec![format!("{} {}", output.type_name, output.name)],
                help: format!("An output of the {} shader, on its line {}.", stage.field(), output.line),
                word: output.name,
                brief: output.type_name,
            })
        })
    }
}

fn swizzle(vector: Type, letters: &str) -> Option<Entry> {
    let places = vector.swizzle(letters)?;
    let result = Type::vector(vector.scalar, places.len());
    let list: Vec<_> = places.iter().map(|&at| ["first", "second", "third", "fourth"][at]).collect();
    let help = match &list[..] {
        [others @ .., last] if !others.is_empty() => {
            format!("The {} and {last} components of a `{vector}`.", others.join(", "))
        }
        _ => format!("The {} component of a `{vector}`.", list.concat()),
    };
    Some(Entry {
        word: letters.to_owned(),
        brief: result.to_string(),
        code: vec![format!("{result} {letters}")],
        help,
    })
}

fn with_article(type_name: &str) -> String {
    format!("{} `{type_name}`", if type_name.starts_with('i') { "an" } else { "a" })
}
