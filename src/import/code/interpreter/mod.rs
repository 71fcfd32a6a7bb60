//! Follows a tree in the order in which its program would go, working out what is constant.
//!
//! Functions that are in the source are followed with their arguments. Any other call goes to the
//! [`Host`], or else to the `library`, or else gives an unknown value. Fuel bounds the whole.

mod assign;
mod call;
mod callbacks;
mod class;
mod control;
mod convert;
mod expression;
mod member;
mod mistakes;
mod operator;
mod scope;

use std::collections::{BTreeMap, HashMap, HashSet};

pub use call::Call;
pub use mistakes::Mistake;

use self::{call::Closure, callbacks::Callbacks, class::ClassInfo, mistakes::UndefinedName, scope::Scope};
use super::{Heap, Language, Name, Node, Source, Span, Type, Value};

/// The steps that any program may take. A long one gets more, in step with its length.
const FUEL: usize = 6_000_000;
const MOST_DEPTH: usize = 600;

/// What is outside the source: the libraries that it calls, and the clock.
pub trait Host {
    /// What a name that the source does not define stands for, such as `gl.FLOAT`.
    fn value(&mut self, _path: &str, _heap: &mut Heap) -> Option<Value> {
        None
    }

    fn call(&mut self, call: &Call<'_>, heap: &mut Heap) -> Option<Value>;

    /// Shows the host what any function has given, be that the source's own or a library's.
    fn notice(&mut self, _function: &str, _result: &Value, _heap: &Heap) {}

    /// Lets what the program is loading arrive.
    fn wait(&mut self, _heap: &mut Heap) {}

    fn call_counts(&self) -> CallCounts {
        CallCounts::default()
    }

    /// Ends a frame, and gives the time of the next in seconds, if another is wanted.
    fn next_frame(&mut self) -> Option<f64> {
        None
    }
}

/// Counts that only ever grow, by which a main loop is told from other loops.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct CallCounts {
    pub calls: usize,
    pub draws: usize,
    pub swaps: usize,
}

/// Why evaluation does not go on with the next node.
enum Unwind {
    Break,
    Continue,
    Return(Value),
    /// The host has seen enough frames, or the fuel has run out.
    Halt,
}

type EvalResult = Result<Value, Unwind>;

pub struct Interpreter<'t, W> {
    pub host: W,
    pub heap: Heap,
    /// What could not be followed, in words that can stand after “not carried over”.
    pub remarks: Vec<(Span, String)>,
    /// Where the fuel ran out.
    pub exhausted: Option<Span>,
    /// Divisions of whole numbers that lost a remainder.
    pub whole_divisions: Vec<Span>,
    pub mistakes: Vec<Mistake>,
    /// Structs whose fields Rust stores in another order than they are written in, each with a number in one.
    pub reordered: Vec<(Name, Span)>,
    /// Whether every function that was followed is known to be called, and when.
    pub knows_order: bool,
    source: &'t Source,
    scripts: Vec<Span>,
    undefined_names: Vec<UndefinedName>,
    /// Whether the interpreter has come to code that could not be read.
    pub has_skipped: bool,
    scopes: Vec<Scope<'t>>,
    scope: usize,
    /// Scopes from here on are held by no closure, and can go when they end.
    captured: usize,
    closures: Vec<Closure<'t>>,
    classes: HashMap<Name, ClassInfo<'t>>,
    /// The class of each method, by its body.
    owners: BTreeMap<Span, Name>,
    aliases: HashMap<Name, &'t Type>,
    /// What the items of lists were declared as, for those that are added later.
    item_types: HashMap<usize, &'t Type>,
    /// What has been assigned to members of things that are not lists, by their paths.
    external_members: HashMap<String, Value>,
    callbacks: Callbacks,
    /// The bodies of the functions that have been followed.
    followed: HashSet<Span>,
    collected: Vec<Vec<Value>>,
    guesses: usize,
    depth: usize,
    is_halted: bool,
}

impl<'t, W: Host> Interpreter<'t, W> {
    pub fn new(source: &'t Source, host: W) -> Self {
        Self {
            host,
            heap: Heap::new(FUEL + 4 * source.text.len()),
            remarks: Vec::new(),
            exhausted: None,
            whole_divisions: Vec::new(),
            mistakes: Vec::new(),
            reordered: Vec::new(),
            knows_order: true,
            source,
            scripts: Vec::new(),
            undefined_names: Vec::new(),
            has_skipped: false,
            scopes: vec![Scope::default()],
            scope: 0,
            captured: 1,
            closures: Vec::new(),
            classes: HashMap::new(),
            owners: BTreeMap::new(),
            aliases: HashMap::new(),
            item_types: HashMap::new(),
            external_members: HashMap::new(),
            callbacks: Callbacks::default(),
            followed: HashSet::new(),
            collected: Vec::new(),
            guesses: 0,
            depth: 0,
            is_halted: false,
        }
    }

    /// The value of each statement, or of the one expression.
    pub fn values(&mut self, tree: &'t Node) -> Vec<Value> {
        self.hoist(tree.statements());
        tree.statements().iter().map_while(|node| self.top_level(|this| this.evaluate(node))).collect()
    }

    /// Follows the files from top to bottom, and then whatever they leave to be called.
    pub fn program(&mut self, trees: &'t [Node]) {
        self.scripts = trees.iter().map(|tree| tree.at).collect();
        trees.iter().for_each(|tree| self.hoist(tree.statements()));
        trees.iter().for_each(|tree| _ = self.values(tree));
        self.top_level(Self::start);
        self.check_undefined_names();
    }

    /// `None` once all has come to a halt.
    fn top_level(&mut self, body: impl FnOnce(&mut Self) -> EvalResult) -> Option<Value> {
        let result = if self.is_halted { Err(Unwind::Halt) } else { body(self) };
        self.is_halted = matches!(result, Err(Unwind::Halt));
        match result {
            Ok(value) | Err(Unwind::Return(value)) => Some(value),
            Err(Unwind::Break | Unwind::Continue) => Some(Value::Null),
            Err(Unwind::Halt) => None,
        }
    }

    fn evaluate(&mut self, node: &'t Node) -> EvalResult {
        self.deeper(node.at, |this| this.node(node))
    }

    /// Every recursion passes through here.
    fn deeper(&mut self, at: Span, step: impl FnOnce(&mut Self) -> EvalResult) -> EvalResult {
        if self.heap.spend(1).is_none() || self.depth >= MOST_DEPTH {
            self.exhausted.get_or_insert(at);
            return Err(Unwind::Halt);
        }
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        result
    }

    fn language(&self, at: Span) -> Language {
        self.source.language(at)
    }

    fn remark(&mut self, at: Span, text: String) {
        if self.remarks.len() < 200 && self.remarks.iter().all(|(known, _)| *known != at) {
            self.remarks.push((at, text));
        }
    }

    /// Something that is not known, called by how it is written.
    fn unknown(&self, at: Span) -> Value {
        let text = self.source.slice(at);
        Value::unknown(&text[..text.floor_char_boundary(80)], at)
    }
}
