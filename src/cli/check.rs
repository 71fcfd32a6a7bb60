//! `vertexlab check`

use std::{
    io::{IsTerminal, Write},
    path::{Path, PathBuf},
};

use annotate_snippets::{AnnotationKind, Group, Level, Snippet};
use serde::Serialize;

use super::{
    DriverArgs, Failure, Input, MomentArgs, StepArg, WHAT_TO_TRY, consent, printable, say, say_written,
    wait_for,
};
use crate::{
    counts::counted,
    course,
    document::{Location, OnConflict, same_file},
    driver::{Cancel, Driver},
    explain::{Finding, SOURCE_MISTAKE, UNFINISHED, explain},
    glsl::Severity,
    import::Kind,
    preset::Field,
};

/// Each round mends up to several mistakes in every draw, so this is never reached unless two fixes undo each other.
const MOST_ROUNDS: usize = 20;

#[derive(clap::Args)]
pub struct Check {
    /// The presets to check, or anything that `import` takes
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print a JSON list, not annotated snippets
    #[arg(long)]
    json: bool,
    /// Make the fixes of errors and warnings in the files, and report what is left
    #[arg(long, conflicts_with = "step")]
    fix: bool,
    /// Let --fix write shader files in this folder, which is outside the preset's own; may be repeated
    #[arg(long, value_name = "FOLDER", value_hint = clap::ValueHint::DirPath)]
    allow: Vec<PathBuf>,
    #[command(flatten)]
    moment: MomentArgs,
    #[command(flatten)]
    step: StepArg,
    #[command(flatten)]
    driver: DriverArgs,
}

#[derive(Serialize)]
pub(super) struct Report {
    file: PathBuf,
    severity: &'static str,
    rule: &'static str,
    at: String,
    line: usize,
    message: String,
    fix: Option<String>,
    consequences: Vec<String>,
    #[serde(skip)]
    snippet: String,
}

impl Check {
    pub(super) fn run(&self) -> Result<(), Failure> {
        let (mut reports, mut refused, mut unreadable, mut partial) = (Vec::new(), 0, 0, 0);
        let driver = &mut self.driver.start();
        for input in self.inputs() {
            driver.begin(Cancel::default());
            wait_for(driver)?;
            let is_partial = input.as_ref().is_ok_and(|input| !input.is_whole);
            // One bad file does not keep the others from being checked.
            match input.and_then(|input| self.check(input, driver)) {
                Ok(found) => {
                    partial += usize::from(is_partial || found.iter().any(Report::is_unfinished));
                    reports.extend(found);
                }
                Err(Failure::Preset(message)) => {
                    say(&format!("error: {message}"));
                    refused += 1;
                }
                Err(Failure::Call(message) | Failure::Unchecked(message)) => {
                    say(&format!("error: {message}"));
                    unreadable += 1;
                }
            }
        }
        let serious = print(&reports, self.json)?;
        match (unreadable, refused + serious) {
            (0, 0) if partial == 0 => Ok(()),
            (0, 0) => Err(Failure::Unchecked(format!(
                "no problem was found, but in {} something could not be followed or carried over. {WHAT_TO_TRY}",
                counted(partial, "file")
            ))),
            (0, problems) => Err(Failure::Preset(format!("found {}", counted(problems, "problem")))),
            _ => Err(Failure::Call(format!("{} could not be checked", counted(unreadable, "file")))),
        }
    }

    /// Files that make one preset between them, such as a pair of shaders, are checked as that.
    fn inputs(&self) -> impl Iterator<Item = Result<Input<'_>, Failure>> {
        let has_preset = self.files.iter().any(|file| Kind::of_name(file) == Some(Kind::Preset));
        let together =
            (self.files.len() > 1 && !has_preset).then(|| Input::open_together(&self.files).ok()).flatten();
        let apart = if together.is_some() { &[][..] } else { &self.files };
        together.map(Ok).into_iter().chain(apart.iter().map(Input::open))
    }

    fn check(&self, input: Input<'_>, driver: &mut Driver) -> Result<Vec<Report>, Failure> {
        // Fixes are made in the preset's own scene.
        let (path, mut input) = (input.path, if self.fix { input } else { input.at_step(&self.step)? });
        let moment = self.moment.moment(&input)?;
        let mut findings = explain(&input.scene, moment, driver);
        let mut made = Vec::new();
        for _ in (0..MOST_ROUNDS).filter(|_| self.fix) {
            let mut preset = input.document.preset().clone();
            // Dismissing a mistake of the imported program would not mend it.
            let is_mendable = |finding: &&Finding| {
                finding.severity != Severity::Note && finding.rule.id != SOURCE_MISTAKE.id
            };
            let serious = findings.iter().filter(is_mendable);
            for (finding, fix) in serious.filter_map(|finding| Some((finding, finding.fix.as_ref()?))) {
                let mut fixed = preset.clone();
                fix.apply(&mut fixed);
                // Of what was imported, only shader files can be written back.
                if input.document.path().is_some() || input.document.fits_shader_files(&fixed) {
                    preset = fixed;
                    made.push(format!("{}: fixed {}: {}", path.display(), finding.at, fix.label));
                }
            }
            if preset == *input.document.preset() {
                break;
            }
            input.scene.update(&preset);
            input.document.edit(course::absorb(input.document.preset(), 0, &preset));
            findings = explain(&input.scene, moment, driver);
        }
        if input.document.is_edited() {
            self.save(&mut input)?;
            made.iter().for_each(|line| say(line));
        }
        if driver.loss().is_none() {
            input.review(&mut findings, driver);
        }
        Ok(reports(&input, &findings))
    }

    fn save(&self, input: &mut Input<'_>) -> Result<(), Failure> {
        let mut outside = consent::not_allowed(input.document.edited_outside(), &self.allow)?;
        outside.retain(|file| !input.given.iter().any(|given| same_file(given, file)));
        if !outside.is_empty() {
            return Err(Failure::Call(format!(
                "nothing was written, because fixing {} would change files outside its folder:{}\n\
                 If that is fine, name their folder with --allow FOLDER",
                input.path.display(),
                consent::listed(&outside)
            )));
        }
        let receipt = input.document.write(OnConflict::Refuse);
        receipt.files_written().iter().for_each(|file| say_written(file));
        input.document.take_receipt(receipt).map_err(|error| Failure::Call(error.to_string()))
    }
}

impl Report {
    pub(super) fn is_unfinished(&self) -> bool {
        self.rule == UNFINISHED.id
    }
}

pub(super) fn reports(input: &Input<'_>, findings: &[Finding]) -> Vec<Report> {
    let locate = input.locator();
    let report = |finding: &Finding| {
        let (file, place) = locate(&finding.at, finding.line);
        Report {
            snippet: snippet(finding, &file, &place),
            file,
            severity: finding.severity.name(),
            rule: finding.rule.id,
            at: finding.at.to_string(),
            line: place.line,
            message: finding.message(),
            fix: fix_of(finding).map(str::to_owned),
            consequences: finding.consequences.clone(),
        }
    };
    findings.iter().map(report).collect()
}

/// Gives how many of them are problems.
pub(super) fn print(reports: &[Report], as_json: bool) -> Result<usize, Failure> {
    let text = match as_json {
        true => {
            serde_json::to_string_pretty(&reports).map_err(|error| Failure::Call(error.to_string()))? + "\n"
        }
        false => reports.iter().map(|report| report.snippet.as_str()).collect(),
    };
    std::io::stdout().write_all(text.as_bytes()).ok();
    Ok(reports.iter().filter(|report| report.severity != Severity::Note.name()).count())
}

/// What is said about an imported program can be dismissed in the window, which mends nothing.
fn fix_of(finding: &Finding) -> Option<&str> {
    let is_dismissal =
        [Field::SOURCE_MISTAKES, Field::UNKNOWNS].iter().any(|&it| finding.at.index_in(it).is_some());
    finding.fix.as_ref().filter(|_| !is_dismissal).map(|fix| fix.label.as_str())
}

fn snippet(finding: &Finding, file: &Path, place: &Location<'_>) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let word = finding.word.as_ref().and_then(|word| crate::glsl::find_word(place.text, word));
    let source =
        Snippet::source(place.text).line_start(place.line).path(printable(&file.display().to_string()));
    let source = source.annotation(
        AnnotationKind::Primary.span(word.unwrap_or(place.columns.clone())).label(finding.at.to_string()),
    );
    let notes = [&finding.detail]
        .into_iter()
        .chain(&finding.consequences)
        .map(|note| Level::NOTE.message(printable(note)));
    let help = fix_of(finding).map(|label| Level::HELP.with_name("fix").message(printable(label)));
    let group: Group<'_> = level
        .primary_title(printable(&finding.title))
        .id(finding.rule.id)
        // A program that was run may have no source to show.
        .elements((!place.text.is_empty()).then_some(source))
        .elements(notes.chain(help));
    let renderer = if std::io::stdout().is_terminal() {
        annotate_snippets::Renderer::styled()
    } else {
        annotate_snippets::Renderer::plain()
    };
    renderer.render(&[group]) + "\n\n"
}
