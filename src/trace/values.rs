//! One run of one shader, pieced together from the answers of its instrumented copy.

use std::{collections::BTreeMap, fmt, ops::Range};

use serde::{Deserialize, Serialize};

use super::{Focus, Hit, Trace, shown};
use crate::glsl::{
    Scalar, Type,
    values::{Answer, Loop, Outline, Site, WATCH},
};

/// Which run of a shader is meant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Subject {
    pub draw: usize,
    pub instance: u32,
    /// One vertex, or a whole primitive's.
    pub vertices: Vec<u32>,
    pub primitive: u32,
    /// See [`Hit::emit`]. For a tessellation control shader, the invocation.
    pub emit: u32,
    /// For a fragment, from the top left.
    pub pixel: [u32; 2],
    /// For a compute shader, its `gl_GlobalInvocationID`.
    pub invocation: [u32; 3],
}

impl Subject {
    pub fn vertex(draw: usize, instance: u32, vertex: u32) -> Self {
        Self { draw, instance, vertices: vec![vertex], ..Self::default() }
    }

    /// The fragment that won a pixel, or the geometry shader's run that made it.
    pub fn of_hit(hit: Hit, trace: &Trace, pixel: [u32; 2]) -> Self {
        let Hit { draw, instance, primitive, emit } = hit;
        let vertices = trace.assembly.listed(primitive..primitive + 1);
        Self { draw, instance, vertices, primitive: primitive as u32, emit, pixel, invocation: [0; 3] }
    }

    /// The geometry shader's run that emitted the focus, or the first that takes it in.
    pub fn of_primitive(draw: usize, focus: &Focus, trace: &Trace) -> Option<Self> {
        let [instance, primitive, emit] =
            focus.emitted.and_then(|corner| trace.origin(corner)).or_else(|| {
                let (instance, slot) = trace.place(focus.row(trace)?);
                let first = trace.assembly.completed_by(slot);
                trace.assembly.primitive(first).contains(&(slot as u32)).then_some([
                    instance,
                    first as u32,
                    0,
                ])
            })?;
        Some(Self::of_hit(Hit { draw, instance, primitive: primitive as usize, emit }, trace, [0; 2]))
    }
}

/// One turn of one loop. A loop that is entered many times counts on from one time to the next.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    /// Its place in [`Run::loops`].
    pub of_loop: usize,
    /// From 0.
    pub nth: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Value {
    pub glsl_type: Type,
    /// A matrix's column by column.
    pub numbers: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    /// Such as `glow`, `light.color`, `weights[i]` or `return`.
    pub name: String,
    pub line: u32,
    pub value: Value,
}

/// Lines are those of the file that was asked for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// By line. Each as it was last set there, or as of the chosen turn.
    pub variables: Vec<Variable>,
    pub skipped: Vec<u32>,
    /// Each loop's line, and how many turns it took.
    pub loops: Vec<(u32, u32)>,
    pub watched: Option<Value>,
    /// Whether time ran out before every site had been asked about.
    pub cut_short: bool,
}

/// See [`crate::glsl::values::QUESTION`].
#[derive(Clone, Copy)]
pub struct Question {
    pub site: usize,
    pub from: i32,
    pub until: i32,
    pub nth: i32,
    pub column: usize,
    pub half: usize,
}

impl Question {
    pub fn last(site: usize) -> Self {
        Self { site, from: 1, until: i32::MAX, nth: i32::MAX, column: 0, half: 0 }
    }
}

type Ask<'a> = &'a mut dyn FnMut(Question) -> Option<Answer>;

impl Run {
    /// `ask` may give up at any time.
    pub fn gather(outline: &Outline, turn: Option<Turn>, ask: Ask<'_>) -> Self {
        let (mut run, mut ran) = (Self::default(), BTreeMap::new());
        run.cut_short = run.fill(outline, turn, &mut ran, ask).is_none();
        run.variables.sort_by_key(|variable| variable.line);
        run.skipped =
            ran.into_iter().filter(|(_, ran)| !ran && !run.cut_short).map(|(line, _)| line).collect();
        run
    }

    fn fill(
        &mut self,
        outline: &Outline,
        turn: Option<Turn>,
        ran: &mut BTreeMap<u32, bool>,
        ask: Ask<'_>,
    ) -> Option<()> {
        for each_loop in &outline.loops {
            self.loops.push((each_loop.line, ask(Question::last(each_loop.turn))?.numbers[0] as u32));
        }
        let is_taken = |turn: &Turn| self.loops.get(turn.of_loop).is_some_and(|(_, turns)| turn.nth < *turns);
        let (inside, during) = match turn.filter(is_taken).map(|turn| (outline.loops[turn.of_loop], turn.nth))
        {
            Some((chosen, nth)) => (chosen.turn..chosen.exit, span(chosen, nth, ask)?),
            None => (0..0, 1..i32::MAX),
        };
        for (site, kind) in outline.sites.iter().enumerate() {
            // What stands before the loop is shown as the turn found it, and what follows as it comes next.
            let from = if site < inside.start { 1 } else { during.start };
            let question = Question { from, until: during.end, ..Question::last(site) };
            let counts = |answer: &Answer| {
                let times = match site {
                    WATCH => 1..during.end,
                    _ if inside.contains(&site) => during.clone(),
                    _ => 1..i32::MAX,
                };
                times.contains(&answer.time)
            };
            let mut read = || match ask(question)? {
                first if counts(&first) => value(question, &first, ask).map(Some),
                _ => Some(None),
            };
            match kind {
                Site::Watch => self.watched = read()?,
                Site::Value { name, line } => {
                    self.variables.extend(read()?.map(|value| Variable {
                        name: name.clone(),
                        line: *line,
                        value,
                    }));
                }
                Site::Stretch { lines } => {
                    let was_visited = read()?.is_some();
                    lines.iter().for_each(|&line| *ran.entry(line).or_default() |= was_visited);
                }
                Site::Unseen => {}
            }
        }
        Some(())
    }
}

/// The times of a turn: from its start to the next one's, or to the end of the loop.
fn span(chosen: Loop, nth: u32, ask: Ask<'_>) -> Option<Range<i32>> {
    let start = ask(Question { nth: nth as i32, ..Question::last(chosen.turn) })?.time;
    let mut next = |site| {
        let time = ask(Question { from: start + 1, until: 0, ..Question::last(site) })?.time;
        Some(if time > start { time } else { i32::MAX })
    };
    Some(start..next(chosen.turn)?.min(next(chosen.exit)?))
}

/// An answer holds three numbers, so a larger value takes more questions.
fn value(question: Question, first: &Answer, ask: Ask<'_>) -> Option<Value> {
    let (glsl_type, mut numbers) = (first.glsl_type, Vec::new());
    for column in 0..glsl_type.columns {
        for half in 0..glsl_type.rows.div_ceil(3) {
            let part = if column + half == 0 {
                first.numbers
            } else {
                ask(Question { column, half, ..question })?.numbers
            };
            numbers.extend(part.into_iter().take(glsl_type.rows - 3 * half));
        }
    }
    Some(Value { glsl_type, numbers })
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |parts: Vec<String>| {
            if parts.len() == 1 { parts.concat() } else { format!("({})", parts.join(", ")) }
        };
        let number = |&number: &f64| match self.glsl_type.scalar {
            Scalar::Bool => (number != 0.0).to_string(),
            _ => shown(number),
        };
        let columns = self.numbers.chunks(self.glsl_type.rows);
        f.write_str(&list(columns.map(|column| list(column.iter().map(number).collect())).collect()))
    }
}
