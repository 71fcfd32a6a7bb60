//! Conversions written out, and the names and functions that differ in ES.

use super::{DIALECT, Lowering};
use crate::glsl::{
    BuiltIn, Scalar, Type,
    tree::{Kind, Node},
};

impl Lowering<'_> {
    /// The error is a function or a variable that the language has on the desktop only.
    pub(super) fn expression<'n>(&mut self, node: Node<'n>) -> Result<(), &'n str> {
        let (name, built_in) = (node.text(), || BuiltIn::named(node.text()));
        let is_in_es =
            || built_in().is_some_and(|built_in| !built_in.signatures(self.stage, DIALECT).is_empty());
        let alias = node.symbol_id().and_then(|symbol| self.aliases.get(&symbol)).cloned();
        match (node.kind(), node.child(0), alias) {
            (Kind::Name, _, Some(alias)) => self.text.set(node.key(), alias),
            (Kind::Name, ..) if name.starts_with("gl_Max") || name == "gl_DepthRange" => {}
            (Kind::Name, ..) if name.starts_with("gl_") && !is_in_es() => return Err(name),
            (Kind::Member, Some(block), Some(alias)) => {
                self.text.remove(block.key() + 1..node.tokens().end);
                self.text.set(block.key(), alias);
            }
            // ES cannot swizzle a single number.
            (Kind::Member, Some(owner), _) if owner.data_type().numeric().is_some_and(|of| of.rows == 1) => {
                self.text.remove(owner.tokens().end..node.tokens().end);
                self.construct(owner, node.data_type().numeric());
            }
            // ES lets no shader add to one of the language's functions.
            (Kind::Prototype | Kind::Call, ..) if node.symbol().is_some() && built_in().is_some() => {
                self.text.set(node.key(), format!("my_{name}"));
            }
            (Kind::Call, ..) if built_in().is_some() && !is_in_es() && name != "fma" => return Err(name),
            (Kind::Call, ..) if node.symbol().is_none() => self.read_row(node),
            _ => {}
        }
        self.convert(node);
        Ok(())
    }

    /// Where a call takes a `sampler1D`, which has become one row of a `sampler2D`.
    fn read_row(&mut self, call: Node<'_>) {
        if call.child(1).and_then(|sampler| self.tree.type_name(sampler.data_type())).as_deref()
            != Some("sampler1D")
        {
            return;
        }
        match (call.text(), call.child(2)) {
            ("textureSize", _) => self.text.wrap(call.tokens(), "", ".x"),
            (name, Some(place)) => {
                self.text.wrap(
                    place.tokens(),
                    if name.starts_with("texelFetch") { "ivec2(" } else { "vec2(" },
                    ", 0)",
                );
            }
            _ => {}
        }
    }

    fn convert(&mut self, value: Node<'_>) {
        let Some((scalar, from)) = value.conversion().zip(value.data_type().numeric()) else { return };
        // Doubles have become floats.
        let scalar = if scalar == Scalar::Double { Scalar::Float } else { scalar };
        let is_negative = value.kind() == Kind::Unary && value.text() == "-" && scalar == Scalar::Float;
        let number = value.child(0).filter(|_| is_negative).unwrap_or(value);
        let is_decimal = |text: &str| text == "0" || (!text.starts_with('0') && text.parse::<i32>().is_ok());
        if number.kind() == Kind::Literal && is_decimal(number.text()) && !number.lexeme().is_from_macro {
            self.text.wrap(value.tokens(), "", if scalar == Scalar::Float { ".0" } else { "u" });
        } else if scalar != from.scalar {
            self.construct(value, Some(Type { scalar, ..from }));
        }
    }

    fn construct(&mut self, value: Node<'_>, numeric: Option<Type>) {
        numeric.inspect(|numeric| self.text.wrap(value.tokens(), &format!("{numeric}("), ")"));
    }
}
