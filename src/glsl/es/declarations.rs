//! The qualifiers, initializers and blocks that ES lacks, said in the ways that it has.

use super::Lowering;
use crate::{
    glsl::{
        Type,
        tree::{Kind, Node},
    },
    preset::Stage,
};

/// They change nothing on the desktop, or nothing that can be seen in ES.
const DROPPED: [&str; 5] = ["highp", "mediump", "lowp", "precise", "sample"];

impl Lowering<'_> {
    pub(super) fn declaration(&mut self, node: Node<'_>) {
        match node.kind() {
            Kind::Precision => self.text.remove(node.tokens()),
            Kind::Qualifiers => {
                let dropped = node.tokens().filter(|&token| DROPPED.contains(&self.tree.text(token)));
                dropped.for_each(|token| self.text.remove(token..token + 1));
            }
            // ES has no textures of one dimension, but one row is the same.
            Kind::Type if node.text() == "sampler1D" => self.text.set(node.key(), "sampler2D"),
            Kind::Declaration if !node.is_in(Kind::Record) => {
                let record = node.child(1).and_then(|of| of.child_of(Kind::Record));
                match record
                    .filter(|record| node.is(&[self.varying()]) && record.key() == record.tokens().start)
                {
                    Some(block) => self.flatten_block(node, block),
                    None => {
                        self.keep_layout(node);
                        node.children_of(Kind::Declarator).for_each(|declarator| self.declarator(declarator));
                    }
                }
            }
            // `{1, 2}` becomes `vec2(1.0, 2.0)`.
            Kind::List if node.tokens().len() > 1 => {
                let (close, brackets) = (node.tokens().end - 1, "[]".repeat(node.data_type().lengths.len()));
                self.text.set(
                    node.key(),
                    format!("{}{brackets}(", self.tree.base_name(node.data_type()).unwrap_or_default()),
                );
                self.text.set(close, ")");
                if self.tree.text(close - 1) == "," {
                    self.text.set(close - 1, "");
                }
            }
            Kind::Block if node.is_in(Kind::Function) && Some(node) == self.tree.main() => {
                let statements = self.start_of_main.take().into_iter().flatten();
                statements
                    .for_each(|statement| self.text.insert_after(node.key(), &format!("\n    {statement}")));
            }
            _ => {}
        }
    }

    /// The qualifier of what passes between the two stages.
    fn varying(&self) -> &'static str {
        if self.stage == Stage::Vertex { "out" } else { "in" }
    }

    /// ES has locations only at the two ends of the pipeline, and no bindings.
    fn keep_layout(&mut self, declaration: Node<'_>) {
        let has_locations = !declaration.is(&["uniform", self.varying()]);
        for layout in declaration.qualifiers().into_iter().flat_map(Node::children) {
            let stays =
                |item: &Node<'_>| item.text() != "binding" && (has_locations || item.text() != "location");
            let kept: Vec<String> = layout
                .children()
                .filter(stays)
                .map(|item| self.text.text_of(item.tokens()).trim().to_owned())
                .collect();
            if kept.is_empty() {
                self.text.remove(layout.tokens());
            } else if kept.len() < layout.children().len() {
                self.text.remove(layout.key() + 1..layout.tokens().end);
                self.text.set(layout.key(), format!("layout({})", kept.join(", ")));
            }
        }
        if let Some(next) = self.next_output.as_mut().filter(|_| declaration.is(&["out"])) {
            if declaration.layout("location").is_none() {
                self.text.insert_before(declaration.key(), &format!("layout(location = {next}) "));
            }
            *next += 1;
        }
    }

    /// `out Data { vec3 normal; } data;` becomes `out vec3 Data_normal;`.
    fn flatten_block(&mut self, declaration: Node<'_>, block: Node<'_>) {
        if block.text() == "gl_PerVertex" {
            return self.text.remove(declaration.tokens());
        }
        self.text.remove(declaration.key()..block.key() + 2);
        for member in block.children_of(Kind::Declaration) {
            member
                .qualifiers()
                .into_iter()
                .flat_map(Node::children)
                .for_each(|layout| self.text.remove(layout.tokens()));
            if self.text.lead(member.key()).contains('\n') {
                self.text.set_lead(
                    member.key(),
                    self.text.lead(member.key()).trim_end_matches([' ', '\t']).to_owned(),
                );
            }
            if let Some(of) = member.child(1).filter(|_| !member.is(&[self.varying()])) {
                self.text.insert_before(of.key(), &format!("{} ", self.varying()));
            }
            for declarator in member.children_of(Kind::Declarator) {
                self.link_as(declarator, format!("{}_{}", block.text(), self.text.text(declarator.key())));
            }
        }
        self.text.remove(block.tokens().end - 1..declaration.tokens().end);
    }

    /// Gives a varying the name that both stages know it by. In ES both must say `flat`, and every integer is.
    fn link_as(&mut self, declarator: Node<'_>, name: String) {
        if name != self.text.text(declarator.key()) {
            self.text.set(declarator.key(), &name);
            self.aliases.extend(declarator.symbol_id().map(|symbol| (symbol, name.clone())));
        }
        let (flat, data_type) = (declarator.qualifier(&["flat"]), declarator.data_type());
        if self.stage == Stage::Fragment {
            self.link.unmatched.insert(name, (flat.is_some(), data_type.numeric()));
            return;
        }
        let is_integer = data_type.element().numeric().is_some_and(Type::is_integer);
        let Some(qualifiers) = declarator.qualifiers() else { return };
        let first = qualifiers.children().next_back().map_or(qualifiers.key(), |layout| layout.tokens().end);
        match (self.link.unmatched.remove(&name).map_or(is_integer, |(is_flat, _)| is_flat), flat) {
            (true, None) if !self.text.text_of(first..first + 1).contains("flat ") => {
                self.text.wrap(first..first + 1, "flat ", "")
            }
            (false, Some(flat)) => self.text.remove(flat..flat + 1),
            _ => {}
        }
    }

    fn declarator(&mut self, declarator: Node<'_>) {
        let name = self.text.text(declarator.key()).to_owned();
        if declarator.is(&[self.varying()]) {
            // ES matches varyings by name alone, so those at one location take the fragment shader's.
            let location = declarator.layout("location");
            if self.stage == Stage::Fragment {
                self.link.names.extend(location.map(|location| (location, name.clone())));
            }
            let linked = location.and_then(|location| self.link.names.get(&location));
            self.link_as(declarator, linked.unwrap_or(&name).clone());
        }
        let Some(initializer) = declarator.child_of(Kind::Initializer) else { return };
        let is_constant = initializer.child(0).is_some_and(Node::is_constant);
        if let Some(word) = declarator.qualifier(&["const"]).filter(|_| !is_constant) {
            self.text.remove(word..word + 1);
        }
        // The program that draws sets a uniform's first value, and `main` works out a global's.
        let is_global = declarator.symbol().is_some_and(|symbol| symbol.is_global);
        if declarator.is(&["uniform"]) {
            self.text.remove(initializer.tokens());
        } else if let Some(start) = self.start_of_main.as_mut().filter(|_| is_global && !is_constant) {
            start.push(format!(
                "{name} ={};",
                self.text.text_of(initializer.key() + 1..initializer.tokens().end)
            ));
            self.text.remove(initializer.tokens());
        }
    }
}
