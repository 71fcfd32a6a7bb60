//! Shaders that do not compile. Each guess at the cause is a rewriting, and the compiler says if it was right.

use super::source::{self, code, is_near, renamed, rewritten, spliced};
use crate::{
    explain::{Case, Finding, Fix, rule::rules},
    glsl::{Dialect, Message, Severity, Token, TokenKind, tokens, words},
    preset::{Choice, FieldPath, Stage},
    scene::Plan,
};

rules! {
    "Compiling";
    Error STRAY_CHARACTER "stray-character" "GLSL is plain ASCII. Web pages, slides and word processors put in no-break spaces, curly quotes and long minus signs that look the same.";
    Error NO_PRECISION "missing-precision" "In GLSL ES a fragment shader has no default precision for floats, so it must state one before it uses any.";
    Error INT_FOR_FLOAT "int-for-float" "GLSL ES never converts an int to a float by itself: `1` is an int, and only `1.0` is a float.";
    Error OTHER_DIALECT "other-dialect" "WebGL 1 says `attribute`, `varying` and `gl_FragColor`. From GLSL ES 3.00 on they are `in`, `out` and an output of your own. `#version` decides, and with none it is WebGL 1.";
    Error MISSPELT "misspelt-name" "A name must be declared before it is used, and spelt the same way each time, capitals included.";
    Error SEMICOLON "missing-semicolon" "Every statement ends with `;`. The compiler notices only at the next word, which is often on the next line.";
    Error DOES_NOT_COMPILE "does-not-compile" "Until every stage compiles and they link, there is no program to draw with. Later errors often only follow from the first.";
}

/// A compile costs about a millisecond, and this many is still no wait.
const MOST_TRIALS: usize = 12;

fn errors(plan: &Plan, draw: usize) -> impl Iterator<Item = &Message> {
    plan.draws[draw].program.latest.messages.iter().filter(|message| message.severity == Severity::Error)
}

/// The first error as the driver put it, after a plain sentence where one is known.
pub fn drivers_words(plan: &Plan, draw: usize) -> Option<Finding> {
    let message @ Message { stage, text, .. } = errors(plan, draw).next()?;
    let (at, line) = message.place(draw, &plan.draws[draw].program.latest.sources);
    let title = match (stage, line) {
        (_, Some(line)) if let Some(file) = at.included() => format!("`{file}` has an error at line {line}"),
        (Some(stage), Some(line)) => format!("The {} shader has an error at line {line}", stage.field()),
        (Some(stage), None) => format!("The {} shader cannot be used", stage.field()),
        (None, _) => "The shaders do not link".to_owned(),
    };
    // A linker names no line, but often a stage.
    let named_stage =
        || Stage::ALL.iter().copied().find(|stage| text.starts_with(&format!("{} shader", stage.field())));
    let at = named_stage()
        .filter(|_| stage.is_none())
        .map_or(at, |stage| FieldPath::draw(draw).field(stage.field()));
    let detail = plain_sentence(text)
        .map_or(quoted(text), |plain| format!("{plain} The driver says: {}", quoted(text)));
    Some(Finding {
        word: named(text).next().map(str::to_owned),
        ..Finding::new(DOES_NOT_COMPILE, at, title, detail).on_line(line)
    })
}

/// Mesa opens a quotation with a backtick and closes it with an apostrophe.
fn quoted(text: &str) -> String {
    let mut is_open = false;
    let mark = |c: char| {
        let is_mark = c == '`' || (c == '\'' && is_open);
        is_open ^= is_mark;
        if is_mark { '`' } else { c }
    };
    text.chars().map(mark).collect()
}

/// The words that a message quotes.
fn named(text: &str) -> impl Iterator<Item = &str> {
    let quotes = text.split(['`', '\'', '"']).skip(1).step_by(2);
    quotes
        .filter_map(|quote| tokens(quote).next().filter(|token| token.kind == TokenKind::Word))
        .map(|token| token.text)
}

fn plain_sentence(text: &str) -> Option<&'static str> {
    const SENTENCES: [(&[&str], &str); 13] = [
        (
            &["undeclared", "undefined variable"],
            "A name is used before it is declared, or is spelt differently here.",
        ),
        (
            &["no function with name"],
            "No function has this name. One of your own must be written above its first use.",
        ),
        (
            &["no matching", "unable to find compatible"],
            "The function exists, but not for arguments of these types.",
        ),
        (
            &["too few components", "not enough data", "too little data"],
            "The constructor is given fewer numbers than its type holds.",
        ),
        (
            &["too many parameters", "too many arguments", "too much data"],
            "The constructor is given more numbers than its type holds.",
        ),
        (
            &["cannot be assigned", "cannot convert", "incompatible types"],
            "The two sides of `=` have different types.",
        ),
        (
            &["size mismatch", "operands to arithmetic", "wrong operand types", "implicitly convert"],
            "The two sides of an operator have types that do not go together.",
        ),
        (&["swizzle", "field selection"], "The vector has no such component; a `vec2` has only `x` and `y`."),
        (
            &["read-only", "l-value required", "non-lvalue"],
            "Inputs, uniforms and constants cannot be assigned to. Copy it into a variable first.",
        ),
        (&["redeclared", "redefinition", "conflicts with previous"], "This name is declared twice."),
        (
            &["unexpected end of file", "unexpected $end", "premature eof"],
            "The text ends too early, so a closing bracket is missing.",
        ),
        (
            &["lacks `main", "missing main", "no program defined"],
            "Every stage needs a function `void main()`.",
        ),
        (
            &["syntax error"],
            "The compiler did not expect this here. Look for a missing `;` or bracket just before it.",
        ),
    ];
    let text = text.to_lowercase();
    SENTENCES
        .iter()
        .find(|(signs, _)| signs.iter().any(|sign| text.contains(sign)))
        .map(|(_, sentence)| *sentence)
}

struct Broken<'c, 'a, 'l> {
    case: &'c Case<'a, 'l>,
    stage: Stage,
    source: &'c str,
    line: u32,
    message: &'c Message,
}

pub fn check(case: &Case<'_, '_>) -> Option<Finding> {
    let message = errors(&case.plan, case.index).next()?;
    let Some(stage) = message.stage else {
        // A compiler may take such a character for the end of the text, and leave the linker to complain.
        return case.draw().stages().find_map(|(stage, _)| {
            Broken { case, stage, source: case.glsl(stage)?, line: 0, message }.stray_character()
        });
    };
    let (at, line) = message.place(case.index, &case.planned().program.latest.sources);
    // The guesses rewrite the shader's own text, which cannot mend a file that it includes.
    let guess = case.glsl(stage).filter(|_| at.included().is_none()).and_then(|source| {
        let broken = Broken { case, stage, source, line: line.unwrap_or(1), message };
        let guesses = [
            Broken::stray_character,
            Broken::no_versions,
            Broken::other_dialect,
            Broken::hlsl,
            Broken::no_precision,
            Broken::misspelt,
            Broken::int_for_float,
            Broken::semicolon,
        ];
        guesses.iter().find_map(|guess| guess(&broken))
    });
    guess
        .or_else(|| super::emitting::too_many_vertices(case))
        .or_else(|| drivers_words(&case.plan, case.index))
}

impl Broken<'_, '_, '_> {
    fn finding(&self, rule: &'static crate::explain::Rule, title: String, detail: &str) -> Finding {
        let detail = format!(
            "{detail} The driver says: {}",
            quoted(self.message.text.lines().next().unwrap_or_default())
        );
        Finding::new(rule, self.case.at(self.stage.field()), title, detail).on_line(self.line)
    }

    /// The fix, if with it the first error is gone: the stage compiles, or fails only further down.
    fn cure(&self, label: String, text: String) -> Option<Fix> {
        let added = text.lines().count().saturating_sub(self.source.lines().count()) as u32;
        let fix = Fix::glsl(label, self.case.index, self.stage, text);
        let fixed = self.case.with(&fix);
        let mut own = errors(&fixed.plan, fixed.index).filter(|error| error.stage == Some(self.stage));
        own.all(|error| error.line > Some(self.message.line.unwrap_or(1) + added)).then_some(fix)
    }

    fn on_its_line(&self) -> impl Iterator<Item = Token<'_>> {
        // A statement may start a line or two before the place that the driver names.
        let code = code(self.source);
        let first = code.iter().position(|token| token.line >= self.line).unwrap_or(code.len());
        let start = code[..first]
            .iter()
            .rposition(|token| matches!(token.text, ";" | "{" | "}"))
            .map_or(0, |at| at + 1);
        let end = code
            .iter()
            .position(|token| token.line >= self.line && token.text == ";")
            .map_or(self.line, |at| code[at].line);
        code.into_iter().skip(start).take_while(move |token| token.line <= end)
    }

    fn stray_character(&self) -> Option<Finding> {
        let plain = |token: &Token<'_>| match token
            .text
            .chars()
            .next()
            .filter(|c| !c.is_ascii() && token.kind == TokenKind::Symbol)?
        {
            '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => {
                Some(("an invisible character", ""))
            }
            c if c.is_whitespace() => Some(("a no-break space", " ")),
            '\u{2212}' | '\u{2010}'..='\u{2015}' => Some(("a typographic minus sign", "-")),
            '\u{2018}'..='\u{201f}' => Some(("a curly quotation mark", "")),
            '×' | '∗' => Some(("a multiplication sign", "*")),
            '；' | '\u{37e}' => Some(("a semicolon from another alphabet", ";")),
            _ => None,
        };
        let stray =
            tokens(self.source).find(|token| token.kind == TokenKind::Symbol && !token.text.is_ascii())?;
        let (what, code_point) = (
            plain(&stray).map_or("a character that is not ASCII", |(what, _)| what),
            u32::from(stray.text.chars().next()?),
        );
        let text = rewritten(self.source, |token| plain(token).map(|(_, plain)| plain.to_owned()));
        let fix = self.cure("Put plain characters in".to_owned(), text);
        let detail = format!("It is U+{code_point:04X}, and probably came from a web page or a slide.");
        let finding = self.finding(STRAY_CHARACTER, format!("Line {} has {what}", stray.line), &detail);
        (fix.is_some() || stray.line <= self.line)
            .then(|| finding.on_word(stray.line, stray.text).with_fix(fix))
    }

    fn no_precision(&self) -> Option<Finding> {
        let (dialect, code) = (Dialect::of(self.source)?, code(self.source));
        let is_stated = code.windows(3).any(|words| words[0].text == "precision" && words[2].text == "float");
        let first = code.first().filter(|_| dialect.es && self.stage == Stage::Fragment && !is_stated)?;
        let fix = self.cure(
            "Add `precision highp float;`".to_owned(),
            source::inserted_before(self.source, first, "precision highp float;"),
        )?;
        Some(
            self.finding(
                NO_PRECISION,
                "The fragment shader states no precision for floats".to_owned(),
                &format!("{dialect} needs one."),
            )
            .with_fix(fix),
        )
    }

    fn int_for_float(&self) -> Option<Finding> {
        let integers: Vec<Token<'_>> = self
            .on_its_line()
            .filter(|token| token.text.bytes().all(|byte| byte.is_ascii_digit()))
            .take(MOST_TRIALS)
            .collect();
        let is_index = |token: &Token<'_>| self.source[..token.start].trim_end().ends_with('[');
        let all: Vec<Token<'_>> = integers.iter().copied().filter(|token| !is_index(token)).collect();
        all.chunks(1).chain((all.len() > 1).then_some(&all[..])).find_map(|chosen| {
            let text = rewritten(self.source, |token| {
                chosen.iter().any(|own| own.start == token.start).then(|| format!("{}.0", token.text))
            });
            let (Token { text: number, line, .. }, dialect) = (chosen[0], Dialect::of(self.source)?);
            let fix = self.cure(
                if chosen.len() == 1 {
                    format!("Write `{number}.0`")
                } else {
                    "Write them as floats".to_owned()
                },
                text,
            )?;
            let finding = self.finding(
                INT_FOR_FLOAT,
                format!("`{number}` is an int, where a float is needed"),
                &format!("{dialect} does not convert it."),
            );
            Some(finding.on_word(line, number).with_fix(fix))
        })
    }

    /// Both stages are in a newer dialect, and neither says so.
    fn no_versions(&self) -> Option<Finding> {
        let stages = [
            (Stage::Vertex, self.case.glsl(Stage::Vertex)?),
            (Stage::Fragment, self.case.glsl(Stage::Fragment)?),
        ];
        let any = |word| stages.iter().any(|(_, text)| source::mentions(text, word));
        if stages.iter().any(|(_, text)| text.contains("#version"))
            || ["attribute", "varying", "gl_FragColor"].into_iter().any(any)
        {
            return None;
        }
        let line = if any("precision") { "#version 300 es" } else { "#version 330 core" };
        let [vertex, fragment] = stages.map(|(stage, text)| {
            Fix::glsl(format!("Start both with `{line}`"), self.case.index, stage, format!("{line}\n{text}"))
        });
        let fix =
            Some(vertex.and(fragment)).filter(|fix| !self.case.with(fix).planned().program.is_broken())?;
        let title = "The shaders have no `#version` line".to_owned();
        let detail = "Without one they are read as WebGL 1, but they are written in a newer GLSL.";
        Some(self.finding(OTHER_DIALECT, title, detail).on_line(1).with_fix(fix))
    }

    fn other_dialect(&self) -> Option<Finding> {
        let (dialect, code) = (Dialect::of(self.source)?, code(self.source));
        let is_old = dialect.version < 130;
        let foreign: &[&str] = if is_old {
            &["in", "out", "layout", "flat"]
        } else {
            &["attribute", "varying", "gl_FragColor", "texture2D"]
        };
        let starts_statement = |at: usize| at == 0 || matches!(code[at - 1].text, ";" | "}");
        let word = (0..code.len())
            .find(|&at| foreign.contains(&code[at].text) && (!is_old || starts_statement(at)))
            .map(|at| code[at]);

        // Its words may be right and its `#version` wrong, if the other stage is in another dialect.
        let wanted = Dialect::of(self.case.glsl(if self.stage == Stage::Vertex {
            Stage::Fragment
        } else {
            Stage::Vertex
        })?)?;

        let unversioned = tokens(self.source).find(|token| token.directive() == Some("version")).map_or(
            self.source.to_owned(),
            |version| {
                let end = self.source[version.start..]
                    .find('\n')
                    .map_or(self.source.len(), |end| version.start + end + 1);
                spliced(self.source, version.start..end, "")
            },
        );
        let reversioned = if wanted == Dialect::WEBGL_1 {
            unversioned
        } else {
            format!("{}\n{unversioned}", wanted.directive())
        };
        let label = if wanted == Dialect::WEBGL_1 {
            "Take the `#version` line out".to_owned()
        } else {
            format!("Start it with `{}`", wanted.directive())
        };
        if let Some(fix) = (wanted != dialect).then(|| self.cure(label, reversioned)).flatten() {
            let title =
                format!("The {} shader is written in {wanted}, but is read as {dialect}", self.stage.field());
            let detail = if dialect == Dialect::WEBGL_1 {
                "It has no `#version` line."
            } else {
                "Its `#version` line differs from the other stage's."
            };
            return Some(self.finding(OTHER_DIALECT, title, detail).on_line(1).with_fix(fix));
        }

        let word = word?;
        let text = if is_old { self.in_old_words(&code) } else { self.in_new_words(&code) };
        let fix = self.cure(format!("Use the words of {dialect}"), text);
        let why = if is_old && !self.source.contains("#version") {
            "With no `#version` line, a shader is WebGL 1."
        } else {
            "It belongs to another version."
        };
        let finding = self.finding(OTHER_DIALECT, format!("`{}` is not a word of {dialect}", word.text), why);
        (fix.is_some() || word.line == self.line).then(|| finding.on_word(word.line, word.text).with_fix(fix))
    }

    fn hlsl(&self) -> Option<Finding> {
        let in_glsl = |token: &Token<'_>| {
            Some(match token.text {
                "float2" | "half2" => "vec2",
                "float3" | "half3" => "vec3",
                "float4" | "half4" => "vec4",
                "float3x3" => "mat3",
                "float4x4" => "mat4",
                "lerp" => "mix",
                "frac" => "fract",
                "fmod" => "mod",
                "atan2" => "atan",
                _ => return None,
            })
        };
        let (word, new) = self.on_its_line().find_map(|token| Some((token, in_glsl(&token)?)))?;
        let text = rewritten(self.source, |token| in_glsl(token).map(str::to_owned));
        let fix = self.cure(format!("Write `{new}`"), text)?;
        let finding = self.finding(
            OTHER_DIALECT,
            format!("`{}` is HLSL, not GLSL", word.text),
            &format!("Here it is called `{new}`."),
        );
        Some(finding.on_word(word.line, word.text).with_fix(fix))
    }

    fn in_new_words(&self, code: &[Token<'_>]) -> String {
        let outputs = crate::glsl::outputs(self.source, Stage::Fragment);
        let output = outputs.first().map_or("fragColor", |output| &output.name);
        let needs_output = outputs.is_empty() && source::mentions(self.source, "gl_FragColor");
        let main = code.windows(2).find(|words| words[1].text == "main").filter(|_| needs_output);
        let declared = main.map_or(self.source.to_owned(), |words| {
            source::inserted_before(self.source, &words[0], "out vec4 fragColor;")
        });
        let varying = if self.stage == Stage::Vertex { "out" } else { "in" };
        [("attribute", "in"), ("varying", varying), ("texture2D", "texture"), ("gl_FragColor", output)]
            .iter()
            .fold(declared, |text, (old, new)| renamed(&text, old, new))
    }

    fn in_old_words(&self, code: &[Token<'_>]) -> String {
        let is_global = |token: &Token<'_>| {
            code.iter()
                .position(|own| own.start == token.start)
                .is_some_and(|at| at == 0 || matches!(code[at - 1].text, ";" | "}"))
        };
        let output = code.windows(4).find(|words| {
            self.stage == Stage::Fragment
                && words[0].text == "out"
                && is_global(&words[0])
                && words[3].text == ";"
        });
        let declaration = output.map_or(0..0, |words| words[0].start..words[3].span().end);
        rewritten(self.source, |token| {
            let word = match (token.text, self.stage) {
                _ if declaration.contains(&token.start) => "",
                (name, _) if output.is_some_and(|words| words[2].text == name) => "gl_FragColor",
                ("in", Stage::Vertex) if is_global(token) => "attribute",
                ("in" | "out", _) if is_global(token) => "varying",
                _ => return None,
            };
            Some(word.to_owned())
        })
    }

    fn misspelt(&self) -> Option<Finding> {
        let code = code(self.source);
        let is_known = |word: &str| words::all().any(|known| known == word);
        let quoted: Vec<&str> = named(&self.message.text).collect();
        let is_declared =
            |word: &str| code.windows(2).any(|pair| pair[1].text == word && words::is_type(pair[0].text));
        let mut suspects: Vec<Token<'_>> = self
            .on_its_line()
            .filter(|token| {
                token.kind == TokenKind::Word && !is_known(token.text) && !is_declared(token.text)
            })
            .collect();
        suspects.sort_by_key(|token| !quoted.contains(&token.text));
        let mut names: Vec<&str> =
            code.iter().filter(|token| token.kind == TokenKind::Word).map(|token| token.text).collect();
        words::all().for_each(|word| names.push(word));
        names.sort_unstable();
        names.dedup();
        let mut guesses: Vec<(&Token<'_>, &str)> = Vec::new();
        for suspect in suspects.iter().take(MOST_TRIALS) {
            let mut near: Vec<&str> =
                names.iter().copied().filter(|name| is_near(suspect.text, name)).collect();
            near.sort_by_key(|name| (strsim::damerau_levenshtein(suspect.text, name), !is_declared(name)));
            guesses.extend(near.into_iter().take(4).map(|name| (suspect, name)));
        }
        guesses.into_iter().take(MOST_TRIALS).find_map(|(wrong, right)| {
            // The slip may be in the declaration, if what is used here is the name that everything else knows.
            let elsewhere =
                self.case.draw().attributes.iter().any(|own| own.name.as_deref() == Some(wrong.text))
                    || self.case.draw().uniforms.contains_key(wrong.text)
                    || self.case.draw().stages().any(|(stage, _)| {
                        stage != self.stage
                            && self.case.glsl(stage).is_some_and(|other| source::mentions(other, wrong.text))
                    });
            let (wrong, right) = match code
                .iter()
                .find(|token| token.text == right)
                .filter(|_| elsewhere && is_declared(right))
            {
                Some(declaration) => (declaration, wrong.text),
                None => (wrong, right),
            };
            let fix = self.cure(format!("Write `{right}`"), renamed(self.source, wrong.text, right))?;
            let finding = self.finding(
                MISSPELT,
                format!("`{}` is misspelt", wrong.text),
                &format!("It compiles as `{right}`."),
            );
            Some(finding.on_word(wrong.line, wrong.text).with_fix(fix))
        })
    }

    fn semicolon(&self) -> Option<Finding> {
        let code = code(self.source);
        let line_ends = code
            .windows(2)
            .filter(|pair| pair[0].line < pair[1].line || pair[1].text == "}")
            .map(|pair| pair[0]);
        let open: Vec<Token<'_>> = line_ends
            .filter(|token| token.line <= self.line && !matches!(token.text, ";" | "{" | ","))
            .collect();
        open.iter().rev().take(2).find_map(|last| {
            let fix =
                self.cure("Add it".to_owned(), spliced(self.source, last.span().end..last.span().end, ";"))?;
            let finding = self.finding(
                SEMICOLON,
                format!("A `;` is missing at the end of line {}", last.line),
                "It compiles with one.",
            );
            Some(finding.on_word(last.line, last.text).with_fix(fix))
        })
    }
}
