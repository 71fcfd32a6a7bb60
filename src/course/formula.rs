//! A formula in TeX's notation, as a tree that is ready to be laid out.

use std::{
    error::Error,
    iter::Peekable,
    panic::{AssertUnwindSafe, catch_unwind},
    vec,
};

use pulldown_latex::{
    Event, Parser, Storage,
    event::{
        Content, DelimiterType, DimensionUnit, EnvironmentFlow, Font, Grouping, ScriptPosition, ScriptType,
        StateChange, Style, Visual,
    },
};

use super::limits;

/// A macro can make a short text endless, and the parser panics on some uses of `\char`.
const REFUSED: [&str; 7] =
    ["def", "let", "futurelet", "newcommand", "renewcommand", "providecommand", "char"];

/// The signs that stand over or under something at their full size.
const ACCENTS: &str = "^~‾_→←˙¨´`˘ˇ˚⏞⏟";

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    /// Italic and bold letters are Unicode's mathematical ones, so one font has them all.
    Text(String, Class),
    Row(Vec<Node>),
    /// In ems.
    Space(f32),
    Fraction {
        over: Box<Node>,
        under: Box<Node>,
        has_bar: bool,
    },
    Root {
        body: Box<Node>,
        index: Option<Box<Node>>,
    },
    Scripts {
        base: Box<Node>,
        below: Option<Box<Node>>,
        above: Option<Box<Node>>,
        position: ScriptPosition,
    },
    Accent {
        base: Box<Node>,
        sign: char,
        is_above: bool,
    },
    Fenced {
        left: Option<char>,
        body: Box<Node>,
        right: Option<char>,
    },
    Table(Vec<Vec<Node>>, Columns),
    Styled(Style, Box<Node>),
}

/// What decides the space on either side of a sign.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Ordinary,
    Function,
    /// Such as a sum's sign.
    Large,
    Binary,
    Relation,
    Open,
    Close,
    Punctuation,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Columns {
    Centered,
    Left,
    /// Each pair meets in the middle, as the two sides of an equation do.
    Paired,
}

impl Node {
    pub fn class(&self) -> Class {
        match self {
            Self::Text(_, class) => *class,
            Self::Scripts { base, .. } => base.class(),
            _ => Class::Ordinary,
        }
    }
}

/// The formula's parts from left to right, or why it cannot be read. Code in the cause stands in backticks.
pub fn parse(tex: &str) -> Result<Vec<Node>, String> {
    if tex.len() > limits::FORMULA_BYTES {
        return Err(format!("it has {} bytes, and the limit is {}", tex.len(), limits::FORMULA_BYTES));
    }
    if let Some(name) = commands(tex).find(|name| REFUSED.contains(name)) {
        return Err(format!("`\\{name}` cannot be used in notes"));
    }
    let storage = Storage::new();
    let events = events(tex, &storage).map_err(|cause| {
        let is_unknown = |name: &&str| {
            events(&format!("\\{name}"), &Storage::new())
                .is_err_and(|cause| cause.contains("unknown primitive"))
        };
        commands(tex).find(is_unknown).map_or(cause, |name| format!("there is no command `\\{name}`"))
    })?;
    Reader { events: events.into_iter().peekable(), font: None, depth: 0 }.row()
}

fn events<'a>(tex: &'a str, storage: &'a Storage) -> Result<Vec<Event<'a>>, String> {
    // The parser panics where it looks for a unit or a colour and finds a letter outside ASCII.
    let events = catch_unwind(AssertUnwindSafe(|| Parser::new(tex, storage).collect::<Result<_, _>>()));
    let events = events.map_err(|_| "a unit or a colour has a letter that cannot stand there")?;
    events.map_err(|error| error.source().map(ToString::to_string).unwrap_or_default())
}

/// The words that follow a backslash. Two backslashes end a row, and begin no command.
fn commands(tex: &str) -> impl Iterator<Item = &str> {
    let rests = tex.split("\\\\").flat_map(|part| part.split('\\').skip(1));
    rests
        .filter_map(|rest| rest.split(|c: char| !c.is_ascii_alphabetic()).next())
        .filter(|name| !name.is_empty())
}

struct Reader<'a> {
    events: Peekable<vec::IntoIter<Event<'a>>>,
    /// What a command such as `\mathbf` has chosen for the rest of its group.
    font: Option<Font>,
    depth: usize,
}

impl Reader<'_> {
    /// Up to the end of the group or of the table's cell.
    fn row(&mut self) -> Result<Vec<Node>, String> {
        let (outer_font, mut nodes) = (self.font, Vec::new());
        while !matches!(self.events.peek(), None | Some(Event::End | Event::EnvironmentFlow(_))) {
            match self.events.next_if(|event| matches!(event, Event::StateChange(StateChange::Font(_)))) {
                Some(Event::StateChange(StateChange::Font(font))) => self.font = font,
                _ => nodes.push(*self.node()?),
            }
        }
        self.font = outer_font;
        Ok(nodes)
    }

    fn node(&mut self) -> Result<Box<Node>, String> {
        self.depth += 1;
        if self.depth > limits::FORMULA_DEPTH {
            return Err(format!("it is nested more than {} deep", limits::FORMULA_DEPTH));
        }
        let node = match self.events.next() {
            Some(Event::Content(content)) => text(content, self.font),
            Some(Event::Begin(grouping)) => self.group(&grouping)?,
            Some(Event::Visual(visual)) => self.visual(visual)?,
            Some(Event::Script { ty, position }) => self.scripts(ty, position)?,
            Some(Event::Space { width, .. }) => Node::Space(width.map_or(0.0, |width| {
                let ems = match width.unit {
                    DimensionUnit::Em => width.value,
                    DimensionUnit::Mu => width.value / 18.0,
                    DimensionUnit::Ex => width.value / 2.0,
                    DimensionUnit::Cm => width.value * 2.8,
                    _ => width.value / 10.0,
                };
                ems.clamp(-1.0, 10.0)
            })),
            Some(Event::StateChange(StateChange::Style(style))) => {
                Node::Styled(style, Node::Row(self.row()?).into())
            }
            // A colour that suits one theme would be lost in another.
            Some(Event::StateChange(_)) => Node::Space(0.0),
            None | Some(Event::End | Event::EnvironmentFlow(_)) => {
                return Err("an argument is missing".into());
            }
        };
        self.depth -= 1;
        Ok(node.into())
    }

    fn group(&mut self, grouping: &Grouping) -> Result<Node, String> {
        let (mut rows, mut cells) = (Vec::new(), Vec::new());
        loop {
            cells.push(Node::Row(self.row()?));
            match self.events.next() {
                Some(Event::EnvironmentFlow(EnvironmentFlow::Alignment)) => {}
                Some(Event::EnvironmentFlow(_)) => rows.push(std::mem::take(&mut cells)),
                _ => break,
            }
        }
        rows.push(cells);
        rows.retain(|cells| cells[..] != [Node::Row(Vec::new())]);
        let whole = |rows: Vec<Vec<Node>>| rows.into_iter().flatten().next().unwrap_or(Node::Row(Vec::new()));
        Ok(match *grouping {
            Grouping::Normal => whole(rows),
            Grouping::LeftRight(left, right) => Node::Fenced { left, body: whole(rows).into(), right },
            Grouping::Cases { left } => Node::Fenced {
                left: left.then_some('{'),
                body: Node::Table(rows, Columns::Left).into(),
                right: (!left).then_some('}'),
            },
            Grouping::Align { .. } | Grouping::Aligned | Grouping::Split => {
                Node::Table(rows, Columns::Paired)
            }
            _ => Node::Table(rows, Columns::Centered),
        })
    }

    fn visual(&mut self, visual: Visual) -> Result<Node, String> {
        let first = self.node()?;
        Ok(match (visual, *first) {
            (Visual::SquareRoot, body) => Node::Root { body: body.into(), index: None },
            (Visual::Root, body) => Node::Root { body: body.into(), index: Some(self.node()?) },
            (Visual::Fraction(bar), over) => Node::Fraction {
                over: over.into(),
                under: self.node()?,
                has_bar: bar.is_none_or(|bar| bar.value > 0.0),
            },
            (Visual::Negation, Node::Text(sign, class)) => Node::Text(sign + "\u{338}", class),
            (Visual::Negation, _) => return Err("`\\not` must stand before a single sign".into()),
        })
    }

    fn scripts(&mut self, kind: ScriptType, position: ScriptPosition) -> Result<Node, String> {
        let base = self.node()?;
        if position == ScriptPosition::AboveBelow
            && kind != ScriptType::SubSuperscript
            && let Some(&Event::Content(Content::Ordinary { content: sign, .. })) = self.events.peek()
            && ACCENTS.contains(sign)
        {
            self.events.next();
            return Ok(Node::Accent { base, sign, is_above: kind == ScriptType::Superscript });
        }
        let below = (kind != ScriptType::Superscript).then(|| self.node()).transpose()?;
        let above = (kind != ScriptType::Subscript).then(|| self.node()).transpose()?;
        Ok(Node::Scripts { base, below, above, position })
    }
}

fn text(content: Content<'_>, font: Option<Font>) -> Node {
    let (text, class) = match content {
        Content::Text(words) => {
            let words = words.replace("&nbsp;", " ").replace('\n', " ").replace("\\_", "_");
            (words.chars().map(|c| styled(c, font.or(Some(Font::UpRight)))).collect(), Class::Ordinary)
        }
        // The parser takes `1,0,0` for one number.
        Content::Number(digits) => {
            (digits.replace(',', ", ").chars().map(|c| styled(c, font)).collect(), Class::Ordinary)
        }
        Content::Function(name) => (name.to_owned(), Class::Function),
        Content::Ordinary { content: '∥', .. } => ('‖'.into(), Class::Ordinary),
        // The parser gives the micro sign for `\mu`, which has no italic form.
        Content::Ordinary { content: '\u{b5}', .. } => (styled('μ', font).into(), Class::Ordinary),
        Content::Ordinary { content, .. } => (styled(content, font).into(), Class::Ordinary),
        Content::LargeOp { content, .. } => (content.into(), Class::Large),
        Content::BinaryOp { content: sign @ '/', .. } | Content::Punctuation(sign @ '.') => {
            (sign.into(), Class::Ordinary)
        }
        Content::BinaryOp { content, .. } => (content.into(), Class::Binary),
        Content::Relation { content, .. } => {
            (String::from_utf8_lossy(content.encode_utf8_to_buf(&mut [0; 8])).into_owned(), Class::Relation)
        }
        Content::Delimiter { content, ty: DelimiterType::Open, .. } => (content.into(), Class::Open),
        Content::Delimiter { content, .. } => (content.into(), Class::Close),
        Content::Punctuation(sign) => (sign.into(), Class::Punctuation),
    };
    Node::Text(text, class)
}

/// The letter in one of Unicode's mathematical alphabets. With no font chosen, it is italic, as a variable is.
fn styled(letter: char, font: Option<Font>) -> char {
    // Where each alphabet has its A, its α and its 0, and the letters that Unicode had elsewhere already.
    let (latin, greek, digits, elsewhere) = match font {
        None | Some(Font::Italic) => (0x1d434, Some(0x1d6fc), None, ("h", "ℎ")),
        Some(Font::Bold) => (0x1d400, Some(0x1d6c2), Some(0x1d7ce), ("", "")),
        Some(Font::BoldItalic | Font::BoldSymbol) => (0x1d468, Some(0x1d736), Some(0x1d7ce), ("", "")),
        Some(Font::Script) => (0x1d49c, None, None, ("BEFHILMRego", "ℬℰℱℋℐℒℳℛℯℊℴ")),
        Some(Font::DoubleStruck) => (0x1d538, None, Some(0x1d7d8), ("CHNPQRZ", "ℂℍℕℙℚℝℤ")),
        Some(_) => return letter,
    };
    let after = |first: char| u32::from(letter) - u32::from(first);
    let code = match letter {
        _ if let Some(index) = elsewhere.0.find(letter) => elsewhere.1.chars().nth(index).map(u32::from),
        'A'..='Z' => Some(latin + after('A')),
        'a'..='z' => Some(latin + 26 + after('a')),
        'α'..='ω' => greek.map(|alpha| alpha + after('α')),
        '0'..='9' => digits.map(|zero| zero + after('0')),
        // These follow ω.
        _ => greek
            .zip((25..).zip("∂ϵϑϰϕϱϖ".chars()).find(|(_, c)| *c == letter))
            .map(|(alpha, (at, _))| alpha + at),
    };
    code.and_then(char::from_u32).unwrap_or(letter)
}
