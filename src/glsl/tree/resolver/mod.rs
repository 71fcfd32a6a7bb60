//! One pass over the nodes, which gives each name its declaration and each expression its type and constant value.

mod built_ins;
mod expression;

use std::{collections::HashMap, ops::Range};

use super::{Base, DataType, Kind, Node, Tree, constant};
use crate::glsl::Scalar;

/// A place in [`Tree::symbols`].
pub type SymbolId = usize;

/// Something that the shader gives a name to. Macros are not among them.
pub struct Symbol {
    pub kind: SymbolKind,
    /// A function's is what it returns.
    pub data_type: DataType,
    /// The tokens at which it can be named by itself. Empty for a struct's member and a block's own name.
    pub scope: Range<usize>,
    pub is_global: bool,
    pub(super) node: usize,
    pub(super) members: Vec<SymbolId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SymbolKind {
    Variable,
    Parameter,
    Member,
    Function,
    Struct,
    Block,
}

#[derive(Default)]
pub struct Analysis {
    /// For each node.
    pub facts: Vec<Facts>,
    pub symbols: Vec<Symbol>,
}

/// See the methods of [`Node`].
#[derive(Clone, Default)]
pub struct Facts {
    pub data_type: DataType,
    pub symbol: Option<SymbolId>,
    pub is_constant: bool,
    pub value: Option<f64>,
    pub conversion: Option<Scalar>,
    pub is_written: bool,
}

impl<T: Into<DataType>> From<Option<T>> for Facts {
    fn from(data_type: Option<T>) -> Self {
        Self { data_type: data_type.map(T::into).unwrap_or_default(), ..Self::default() }
    }
}

struct Resolver<'a> {
    tree: &'a Tree,
    facts: Vec<Facts>,
    symbols: Vec<Symbol>,
    /// What each name may mean, the innermost last.
    names: HashMap<&'a str, Vec<SymbolId>>,
    members: HashMap<(SymbolId, &'a str), SymbolId>,
    /// What the function that is being read returns.
    result: DataType,
}

pub fn run(tree: &Tree) -> Analysis {
    let (symbols, names, members, result) = Default::default();
    let mut resolver =
        Resolver { tree, facts: Vec::with_capacity(tree.nodes.len()), symbols, names, members, result };
    for node in tree.nodes() {
        let facts = resolver.visit(node);
        resolver.facts.push(facts);
    }
    Analysis { facts: resolver.facts, symbols: resolver.symbols }
}

impl<'a> Resolver<'a> {
    fn of(&self, node: Node<'_>) -> &Facts {
        &self.facts[node.id]
    }

    fn type_of(&self, node: Option<Node<'_>>) -> DataType {
        node.map(|node| self.of(node).data_type.clone()).unwrap_or_default()
    }

    fn visit(&mut self, node: Node<'a>) -> Facts {
        match node.kind() {
            Kind::Type => self.named_type(node),
            Kind::Record => self.record(node),
            Kind::Declarator => self.declarator(node),
            Kind::Parameter => Some(self.type_of(node.children().next_back())).into(),
            Kind::Prototype => {
                self.result = self.type_of(node.child_of(Kind::Type));
                self.declare(node, SymbolKind::Function, self.result.clone())
            }
            Kind::Declaration if node.child_of(Kind::Declarator).is_none() => {
                // The members of a block with no instance name are global.
                let block = self
                    .type_of(node.child(1))
                    .record()
                    .filter(|&id| self.symbols[id].kind == SymbolKind::Block);
                for member in block.map_or(Vec::new(), |block| self.symbols[block].members.clone()) {
                    self.bring_into_scope(member, self.tree.root());
                }
                Facts::default()
            }
            Kind::Jump => {
                node.child(0).inspect(|&value| self.convert_to(value, &self.result.clone()));
                Facts::default()
            }
            _ => self.expression(node),
        }
    }

    /// What a name means at a token, the innermost last.
    fn meanings(&mut self, name: &str, at: usize) -> &[SymbolId] {
        let Some(meanings) = self.names.get_mut(name) else { return &[] };
        while meanings.pop_if(|id| self.symbols[*id].scope.end <= at).is_some() {}
        meanings
    }

    fn declare(&mut self, node: Node<'a>, kind: SymbolKind, data_type: DataType) -> Facts {
        let (id, members) = (self.symbols.len(), Vec::new());
        self.symbols.push(Symbol {
            kind,
            data_type: data_type.clone(),
            scope: 0..0,
            is_global: false,
            node: node.id,
            members,
        });
        // A function's own name stands outside it.
        let mut outer = node.ancestors().skip(if kind == SymbolKind::Function { 2 } else { 1 });
        let scope = outer.find(|outer| {
            outer.is_loop() || matches!(outer.kind(), Kind::Block | Kind::Function | Kind::Root)
        });
        if let Some(scope) = scope.filter(|_| !matches!(kind, SymbolKind::Member | SymbolKind::Block)) {
            self.bring_into_scope(id, scope);
        }
        Facts { data_type, symbol: Some(id), ..Facts::default() }
    }

    fn bring_into_scope(&mut self, id: SymbolId, scope: Node<'_>) {
        let (node, is_global) = (self.tree.node(self.symbols[id].node), scope.kind() == Kind::Root);
        let end = if is_global { usize::MAX } else { scope.tokens().end };
        (self.symbols[id].scope, self.symbols[id].is_global) = (node.key()..end, is_global);
        self.names.entry(node.text()).or_default().push(id);
    }

    fn with_dimensions(&self, element: &DataType, node: Node<'_>) -> DataType {
        let length = |dimension: Node<'_>| {
            Some(self.of(dimension.child(0)?).value.filter(|length| *length >= 0.0)? as u32)
        };
        element.array_of(node.children_of(Kind::Dimension).map(length))
    }

    fn named_type(&mut self, node: Node<'a>) -> Facts {
        let meant = self.meanings(node.text(), node.key()).last().copied();
        let symbol = meant.filter(|&id| self.symbols[id].kind == SymbolKind::Struct);
        let element = match (node.child_of(Kind::Record), symbol) {
            (Some(record), _) => self.type_of(Some(record)),
            (None, Some(id)) => Base::Record(id).into(),
            (None, None) => DataType::named(node.text()).unwrap_or_default(),
        };
        Facts { data_type: self.with_dimensions(&element, node), symbol, ..Facts::default() }
    }

    fn record(&mut self, node: Node<'a>) -> Facts {
        let is_struct = self.tree.text(node.tokens().start) == "struct";
        let (id, kind) = (self.symbols.len(), if is_struct { SymbolKind::Struct } else { SymbolKind::Block });
        let facts = self.declare(node, kind, Base::Record(id).into());
        for declarator in node.children().flat_map(|member| member.children_of(Kind::Declarator)) {
            if let Some(member) = self.of(declarator).symbol {
                self.symbols[id].members.push(member);
                self.members.insert((id, declarator.text()), member);
            }
        }
        facts
    }

    fn declarator(&mut self, node: Node<'a>) -> Facts {
        let Some(declaration) = node.parent() else { return Facts::default() };
        let mut data_type = self
            .with_dimensions(&self.type_of(declaration.child(1).filter(|of| of.kind() == Kind::Type)), node);
        let initial = node.child_of(Kind::Initializer).and_then(|initializer| initializer.child(0));
        if let Some(initial) = initial {
            let given = &self.of(initial).data_type.lengths;
            data_type.lengths.iter_mut().zip(given).for_each(|(length, given)| *length = length.or(*given));
            self.initialize(initial, data_type.clone());
        }
        let kind = match declaration.kind() {
            Kind::Parameter => SymbolKind::Parameter,
            _ if declaration.is_in(Kind::Record) => SymbolKind::Member,
            _ => SymbolKind::Variable,
        };
        let constant = initial
            .map(|initial| self.of(initial))
            .filter(|initial| initial.is_constant && node.is(&["const"]));
        let value =
            constant.and_then(|initial| Some(constant::cast(initial.value?, data_type.numeric()?.scalar)));
        Facts { is_constant: constant.is_some(), value, ..self.declare(node, kind, data_type) }
    }

    /// A list in braces takes its type from what it initializes.
    fn initialize(&mut self, value: Node<'a>, data_type: DataType) {
        if value.kind() != Kind::List {
            return self.convert_to(value, &data_type);
        }
        for (nth, part) in value.children().enumerate() {
            self.initialize(part, self.part_of(&data_type, nth));
        }
        self.facts[value.id].data_type = data_type;
    }

    /// An element of an array, or a member of a struct.
    fn part_of(&self, whole: &DataType, nth: usize) -> DataType {
        match whole.record().filter(|_| whole.lengths.is_empty()) {
            Some(record) => self.symbols[record]
                .members
                .get(nth)
                .map(|&id| self.symbols[id].data_type.clone())
                .unwrap_or_default(),
            None => whole.element(),
        }
    }
}
