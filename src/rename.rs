//! Gives a name in a shader another: in every stage and file that means the same by it, and in the draws' attributes
//! and uniforms. The picture stays as it is.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    sync::Arc,
};

use crate::{
    glsl::{
        Storage, TokenKind,
        include::{Position, SourceMap, expand_as_written},
        occurrences::Named,
        storage, tokens,
        tree::{Kind, Node, Symbol, SymbolKind, Tree},
        words,
    },
    preset::{Draw, Preset, Stage},
    scene::uniforms::automatic,
};

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum RenameError {
    #[error("Only a name that the shaders declare can be renamed.")]
    NotDeclared,
    #[error("A name has letters, digits and `_`, and starts with no digit.")]
    NotAName,
    #[error("`{0}` is a word of GLSL.")]
    Reserved(String),
    #[error("`{0}` is in use already.")]
    Taken(String),
    #[error("A uniform named `{0}` is filled automatically, so the picture would change.")]
    Automatic(String),
    #[error("A macro uses this name for several things.")]
    Ambiguous,
}

/// A place in a shader, or in a file that it includes.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub draw: usize,
    pub stage: Stage,
    pub file: Option<&'a str>,
    pub position: Position,
}

/// One stage of one draw.
struct Shader {
    draw: usize,
    stage: Stage,
    /// Its place among the draw's stages.
    order: usize,
    tree: Arc<Tree>,
}

/// Where a text is stored.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Home {
    /// A file, or an entry of `shaders`.
    Named(String),
    /// By its place in the list of shaders.
    InDraw(usize),
}

/// What ties a name to the same one in the draw's other stages.
#[derive(PartialEq)]
enum Link<'a> {
    Uniform,
    /// The inputs of the stage at this place, and the outputs of the one before.
    Between(usize),
    Record,
    MemberOf(&'a str),
}

/// `cursor` is at the start of `old`.
pub fn rename(preset: &Preset, cursor: Cursor<'_>, old: &str, new: &str) -> Result<Preset, RenameError> {
    if tokens(new).map(|token| token.kind).ne([TokenKind::Word]) {
        return Err(RenameError::NotAName);
    } else if words::is_reserved(new) || words::is_built_in(new) || new == "main" {
        return Err(RenameError::Reserved(new.to_owned()));
    }
    let shaders = shaders_with(preset, [old, new]);
    let first = shaders.iter().position(|shader| (shader.draw, shader.stage) == (cursor.draw, cursor.stage));
    let start = first.and_then(|first| {
        Some((first, SourceMap::new(shaders[first].tree.source()).byte(cursor.file, cursor.position)?))
    });
    let home = |index: usize, file: Option<&str>| {
        let source = preset.draws[shaders[index].draw].source(shaders[index].stage);
        let name = file.or(source.map(|source| preset.home(source))).filter(|name| !name.is_empty());
        name.map_or(Home::InDraw(index), |name| Home::Named(name.to_owned()))
    };
    let (mut renamed, mut pending, mut done) = (preset.clone(), Vec::from_iter(start), BTreeSet::new());
    let mut places: BTreeMap<Home, (usize, Option<String>, BTreeSet<Position>)> = BTreeMap::new();
    while let Some((index, byte)) = pending.pop() {
        let (shader, tree) = (&shaders[index], &*shaders[index].tree);
        let Some(named) =
            done.insert((index, byte)).then(|| Named::at(tree, byte..byte + old.len())).flatten()
        else {
            continue;
        };
        let map = SourceMap::new(tree.source());
        for Range { start, .. } in named.occurrences(tree) {
            done.insert((index, start));
            let (file, position) = map.origin(start);
            let (.., positions) =
                places.entry(home(index, file)).or_insert((index, file.map(str::to_owned), BTreeSet::new()));
            if positions.insert(position) {
                // Other shaders may have the same text.
                pending.extend(shaders.iter().enumerate().filter_map(|(other, shader)| {
                    let file = file.filter(|_| home(other, None) != home(index, file));
                    (home(other, file) == home(index, map.origin(start).0)).then_some(())?;
                    Some((other, SourceMap::new(shader.tree.source()).byte(file, position)?))
                }));
            }
        }
        if is_taken(tree, named, new) {
            return Err(RenameError::Taken(new.to_owned()));
        }
        let Named::Symbol(symbol) = named else { continue };
        let Some(link) = shader.link(symbol) else { continue };
        for (other, sibling) in shaders.iter().enumerate().filter(|(_, sibling)| sibling.draw == shader.draw)
        {
            let mut linked =
                sibling.tree.symbols().iter().filter(|partner| sibling.link(partner).as_ref() == Some(&link));
            if linked.clone().any(|partner| sibling.tree.name(partner) == new) {
                return Err(RenameError::Taken(new.to_owned()));
            }
            let partner = linked.find(|partner| sibling.tree.name(partner) == old);
            pending.extend(
                partner.map(|partner| (other, Named::Symbol(partner).declared_at(&sibling.tree).start)),
            );
        }
        let is_unset = !preset.draws[shader.draw].uniforms.contains_key(old) && automatic(old).is_none();
        if link == Link::Uniform && is_unset && automatic(new).is_some() {
            return Err(RenameError::Automatic(new.to_owned()));
        }
        rename_entries(&mut renamed.draws[shader.draw], tree, symbol, &link, new);
    }
    if places.is_empty() || old == "main" {
        return Err(RenameError::NotDeclared);
    }
    for (index, file, positions) in places.into_values() {
        let Shader { draw, stage, .. } = shaders[index];
        let text = match &file {
            Some(file) => preset.included(file).ok(),
            None => preset.draws[draw].source(stage).and_then(|source| preset.glsl(source).ok()),
        };
        let mut text = text.map_or(String::new(), |text| text.to_string());
        for position in positions.into_iter().rev() {
            let start = position.byte_in(&text).filter(|&start| text[start..].starts_with(old));
            start.inspect(|&start| text.replace_range(start..start + old.len(), new));
        }
        match file {
            Some(file) => renamed.set_included(&file, text.into()),
            None => renamed.set_glsl(draw, stage, text.into()),
        }
    }
    let means_the_same = |shader: &Shader| {
        let after = Tree::of(&expand_as_written(&renamed, shader.draw, shader.stage).unwrap_or_default());
        shader.tree.nodes().map(Node::symbol_id).eq(after.nodes().map(Node::symbol_id))
    };
    if shaders.iter().all(means_the_same) { Ok(renamed) } else { Err(RenameError::Ambiguous) }
}

fn shaders_with(preset: &Preset, words: [&str; 2]) -> Vec<Shader> {
    let stages = preset.draws.iter().enumerate().flat_map(|(index, draw)| {
        draw.stages().enumerate().map(move |(order, (stage, _))| (index, stage, order))
    });
    let read = |(draw, stage, order)| {
        let text = expand_as_written(preset, draw, stage)
            .filter(|text| words.iter().any(|word| text.contains(word)))?;
        Some(Shader { draw, stage, order, tree: Tree::of(&text) })
    };
    stages.filter_map(read).collect()
}

impl Shader {
    fn link(&self, symbol: &Symbol) -> Option<Link<'_>> {
        let declaration = self.tree.declaration(symbol);
        match symbol.kind {
            SymbolKind::Struct | SymbolKind::Block => Some(Link::Record),
            SymbolKind::Member => Some(Link::MemberOf(
                declaration.ancestors().find(|outer| outer.kind() == Kind::Record)?.text(),
            )),
            SymbolKind::Variable => Some(match storage(declaration, self.stage)? {
                Storage::Uniform => Link::Uniform,
                Storage::In => Link::Between(self.order),
                Storage::Out => Link::Between(self.order + 1),
            }),
            SymbolKind::Parameter | SymbolKind::Function => None,
        }
    }
}

/// Whether something of the new name would hide it, be hidden by it, or clash with it.
fn is_taken(tree: &Tree, named: Named<'_>, new: &str) -> bool {
    let record =
        |symbol: &Symbol| tree.declaration(symbol).ancestors().find(|outer| outer.kind() == Kind::Record);
    let clashes = |other: &Symbol| match named {
        Named::Macro(_) => true,
        Named::Symbol(symbol) => {
            symbol.scope.start.max(other.scope.start) < symbol.scope.end.min(other.scope.end)
                || record(symbol).is_some_and(|shared| record(other) == Some(shared))
        }
    };
    tree.macros().iter().any(|definition| tree.spelling(&definition.name) == new)
        || tree.symbols().iter().any(|other| tree.name(other) == new && clashes(other))
}

fn rename_entries(draw: &mut Draw, tree: &Tree, symbol: &Symbol, link: &Link<'_>, new: &str) {
    let old = tree.name(symbol);
    let names = draw.attributes.iter_mut().filter_map(|attribute| attribute.name.as_mut());
    names.filter(|name| *link == Link::Between(0) && *name == old).for_each(|name| *name = new.to_owned());
    let last_before_pixels = draw.stages().filter(|(stage, _)| *stage != Stage::Fragment).count();
    let is_recordable =
        matches!(link, Link::Record | Link::MemberOf(_)) || *link == Link::Between(last_before_pixels);
    let respelt = |name: &str| {
        tokens(name).map(|word| if word.text == old { new } else { word.text }).collect::<String>()
    };
    for output in draw.transform_feedback.iter_mut().flat_map(|feedback| &mut feedback.outputs) {
        if is_recordable && (output.contains('.') || matches!(link, Link::Between(_))) {
            *output = respelt(output);
        }
    }
    if symbol.kind == SymbolKind::Block {
        draw.blocks = std::mem::take(&mut draw.blocks)
            .into_iter()
            .map(|(key, source)| (respelt(&key), source))
            .collect();
    } else if *link == Link::Uniform {
        draw.samplers =
            std::mem::take(&mut draw.samplers).into_iter().map(|(key, own)| (respelt(&key), own)).collect();
    }
    // Renamed entries go in last, and so take the place of any that an earlier uniform of the new name has left.
    let mut renamed = Vec::new();
    for key in draw.uniforms.keys() {
        // Each word of a key such as `lights[0].color` is a member of the one before.
        let mut owner: Option<&Symbol> = None;
        let parts = tokens(key).map(|part| {
            if part.kind == TokenKind::Word {
                let is_root = |root: &&Symbol| {
                    root.kind == SymbolKind::Block
                        || (root.is_global && !tree.declaration(root).is(&["in", "out"]))
                };
                let candidates: Vec<&Symbol> = match owner {
                    Some(owner) => tree.members(&owner.data_type).collect(),
                    None => tree.symbols().iter().filter(is_root).collect(),
                };
                owner = candidates.into_iter().find(|candidate| tree.name(candidate) == part.text);
            }
            if part.text == old && owner.is_some_and(|meant| std::ptr::eq(meant, symbol)) {
                new
            } else {
                part.text
            }
        });
        renamed
            .extend(Some((key.clone(), parts.collect::<String>())).filter(|(key, new_key)| key != new_key));
    }
    for (key, new_key) in renamed {
        draw.uniforms.remove(&key).map(|source| draw.uniforms.insert(new_key, source));
    }
    // What was filled because of its name must be listed now.
    if let Some(source) = automatic(old).filter(|_| *link == Link::Uniform) {
        draw.uniforms.entry(new.to_owned()).or_insert(source);
    }
}
