//! The types and values of expressions, and the conversions that desktop GLSL makes unasked.

use super::{Base, DataType, Facts, Kind, Node, Resolver, SymbolId, SymbolKind, built_ins, constant};
use crate::glsl::{Scalar, Type};

/// Only so many functions of one name are tried, the latest first.
const MOST_OVERLOADS: usize = 128;

/// Numbers convert only towards a higher rank.
fn rank(scalar: Scalar) -> Option<usize> {
    [Scalar::Int, Scalar::Uint, Scalar::Float, Scalar::Double].iter().position(|ranked| *ranked == scalar)
}

fn converts(from: Scalar, to: Scalar) -> bool {
    rank(from).is_some() && rank(from) < rank(to)
}

impl<'a> Resolver<'a> {
    pub(super) fn numeric(&self, node: Node<'_>) -> Option<Type> {
        self.of(node).data_type.numeric()
    }

    pub(super) fn convert(&mut self, value: Node<'_>, to: Scalar) {
        if self.numeric(value).is_some_and(|from| converts(from.scalar, to)) {
            self.facts[value.id].conversion = Some(to);
        }
    }

    pub(super) fn convert_to(&mut self, value: Node<'_>, wanted: &DataType) {
        wanted.numeric().inspect(|wanted| self.convert(value, wanted.scalar));
    }

    /// Converts all to the highest rank among them, and gives the type of the largest.
    pub(super) fn unify(&mut self, values: &[Node<'_>]) -> Option<Type> {
        let types = values.iter().filter_map(|&value| self.numeric(value));
        let scalar = types.clone().map(|numeric| numeric.scalar).max_by_key(|&scalar| rank(scalar))?;
        let largest = types.max_by_key(|numeric| numeric.components())?;
        values.iter().for_each(|&value| self.convert(value, scalar));
        Some(Type { scalar, ..largest })
    }

    pub(super) fn expression(&mut self, node: Node<'a>) -> Facts {
        let (text, mut is_constant) = (node.text(), node.children().all(|child| self.of(child).is_constant));
        let (mut facts, value): (Facts, _) = match (node.kind(), node.child(0), node.child(1), node.child(2))
        {
            (Kind::Name, ..) => return self.name(node),
            (Kind::Call, Some(callee), ..) => {
                return self.call(callee, &node.children().skip(1).collect::<Vec<_>>());
            }
            (Kind::Literal, ..) => {
                let (scalar, value) = constant::literal(text);
                (Some(DataType::vector(scalar, 1)).into(), value)
            }
            (Kind::List, ..) => {
                (Some(DataType::default().array_of([Some(node.children().len() as u32)])).into(), None)
            }
            (Kind::Parentheses, Some(inner), ..) => {
                (Some(self.type_of(Some(inner))).into(), self.of(inner).value)
            }
            (Kind::Index, Some(whole), ..) => (Some(self.of(whole).data_type.element()).into(), None),
            (Kind::Member, Some(owner), ..) => (self.member(owner, text), None),
            (Kind::Length, Some(owner), ..) => {
                is_constant = true;
                (Some(DataType::vector(Scalar::Int, 1)).into(), self.length(owner))
            }
            (Kind::Unary, Some(operand), ..) => {
                self.facts[operand.id].is_written = matches!(text, "++" | "--");
                (
                    self.numeric(operand).into(),
                    self.of(operand).value.and_then(|value| constant::unary(text, value)),
                )
            }
            (Kind::Binary, Some(left), Some(right), _) => {
                is_constant &= text != ",";
                (
                    self.operation(text, left, right),
                    constant::binary(text, self.of(left).value, self.of(right).value),
                )
            }
            (Kind::Assignment, Some(left), Some(right), _) => {
                (self.facts[left.id].is_written, is_constant) = (true, false);
                if !matches!(text, "<<=" | ">>=") {
                    self.convert_to(right, &self.type_of(Some(left)));
                }
                (Some(self.type_of(Some(left))).into(), None)
            }
            (Kind::Conditional, Some(condition), Some(yes), Some(no)) => {
                let data_type = self.unify(&[yes, no]).map_or(self.type_of(Some(yes)), DataType::from);
                let chosen = self.of(condition).value.map(|holds| if holds != 0.0 { yes } else { no });
                (Some(data_type).into(), chosen.and_then(|chosen| self.of(chosen).value))
            }
            _ => return Facts::default(),
        };
        facts.value =
            value.zip(facts.data_type.numeric()).map(|(value, of)| constant::cast(value, of.scalar));
        Facts { is_constant, ..facts }
    }

    fn name(&mut self, node: Node<'a>) -> Facts {
        match self.meanings(node.text(), node.key()).last().copied() {
            Some(id) => {
                Facts { conversion: None, is_written: false, ..self.facts[self.symbols[id].node].clone() }
            }
            None => built_ins::variable(node.text()),
        }
    }

    fn length(&self, owner: Node<'_>) -> Option<f64> {
        let of_numeric =
            self.numeric(owner).map(|of| if of.columns > 1 { of.columns } else { of.rows } as u32);
        of_numeric.or(self.of(owner).data_type.lengths.first().copied().flatten()).map(f64::from)
    }

    fn member(&self, owner: Node<'_>, name: &'a str) -> Facts {
        match &self.of(owner).data_type {
            DataType { lengths, .. } if !lengths.is_empty() => Facts::default(),
            DataType { base: Base::Record(record), .. } => {
                let symbol = self.members.get(&(*record, name)).copied();
                Facts { symbol, ..symbol.map(|id| self.symbols[id].data_type.clone()).into() }
            }
            DataType { base: Base::Numeric(vector), .. } => {
                vector.swizzle(name).map(|places| Type::vector(vector.scalar, places.len())).into()
            }
            _ => built_ins::variable(name),
        }
    }

    fn operation(&mut self, operator: &str, left: Node<'_>, right: Node<'_>) -> Facts {
        match operator {
            "," => return Some(self.type_of(Some(right))).into(),
            "<<" | ">>" => return self.numeric(left).into(),
            _ => {}
        }
        match (operator, self.unify(&[left, right]), self.numeric(left).zip(self.numeric(right))) {
            ("||" | "^^" | "&&" | "==" | "!=" | "<" | ">" | "<=" | ">=", ..) => {
                Some(Type::vector(Scalar::Bool, 1))
            }
            ("*", Some(largest), Some((a, b)))
                if a.rows > 1 && b.rows > 1 && a.columns.max(b.columns) > 1 =>
            {
                let (rows, columns) = if a.columns == 1 { (b.columns, 1) } else { (a.rows, b.columns) };
                Some(Type { rows, columns, ..largest })
            }
            (_, largest, both) => both.and(largest),
        }
        .into()
    }

    fn call(&mut self, callee: Node<'a>, arguments: &[Node<'a>]) -> Facts {
        let (mut made, name) = (self.type_of(Some(callee)), callee.text());
        let is_constant = arguments.iter().all(|&argument| self.of(argument).is_constant);
        let values: Option<Vec<f64>> = arguments.iter().map(|&argument| self.of(argument).value).collect();
        let (data_type, value) = if made.base != Base::Unknown {
            made.lengths.iter_mut().take(1).for_each(|length| *length = Some(arguments.len() as u32));
            for (nth, &part) in arguments.iter().enumerate().filter(|_| made.numeric().is_none()) {
                self.convert_to(part, &self.part_of(&made, nth));
            }
            (made, values.and_then(|values| values.first().copied()))
        } else if let Some(function) = self.overload(callee, arguments) {
            for (&argument, parameter) in
                arguments.iter().zip(self.tree.node(self.symbols[function].node).parameters())
            {
                self.convert_to(argument, &self.type_of(Some(parameter)));
                self.facts[argument.id].is_written = parameter.is(&["out", "inout"]);
            }
            return Facts { symbol: Some(function), ..Some(self.symbols[function].data_type.clone()).into() };
        } else {
            let result = self.built_in_call(name, arguments).map(DataType::from).unwrap_or_default();
            (result, values.and_then(|values| constant::call(name, &values)))
        };
        let scalar =
            data_type.numeric().filter(|numeric| numeric.components() == 1).map(|numeric| numeric.scalar);
        let value = value.zip(scalar).map(|(value, scalar)| constant::cast(value, scalar));
        Facts { data_type, is_constant, value, ..Facts::default() }
    }

    /// The user's function that takes these arguments with the fewest conversions. Where none does and the language has
    /// none of that name, the call is a mistake or unfinished, and the latest will do.
    fn overload(&mut self, callee: Node<'a>, arguments: &[Node<'_>]) -> Option<SymbolId> {
        let latest = self.meanings(callee.text(), callee.key()).iter().rev().take(MOST_OVERLOADS);
        let mut functions: Vec<SymbolId> = latest.copied().collect();
        functions.retain(|&id| self.symbols[id].kind == SymbolKind::Function);
        let cost = |(parameter, &argument): (Node<'_>, &Node<'_>)| {
            let (to, from) = (&self.of(parameter).data_type, &self.of(argument).data_type);
            match to.numeric().zip(from.numeric()).filter(|(to, from)| to != from) {
                Some((to, from)) => (to == Type { scalar: to.scalar, ..from }
                    && converts(from.scalar, to.scalar))
                .then_some(1),
                None => (to == from || from.base == Base::Unknown).then_some(0),
            }
        };
        let costed = functions.iter().filter_map(|&id| {
            let parameters = || self.tree.node(self.symbols[id].node).parameters();
            (parameters().take(arguments.len() + 1).count() == arguments.len()).then_some(())?;
            Some((id, parameters().zip(arguments).map(cost).sum::<Option<usize>>()?))
        });
        let best = costed.min_by_key(|(_, cost)| *cost).map(|(id, _)| id);
        best.or(functions.first().copied().filter(|_| !crate::glsl::words::is_built_in(callee.text())))
    }
}
