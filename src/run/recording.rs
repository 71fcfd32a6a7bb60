//! A frame that was taken, as a preset with its mistakes, and as a list of calls.

use std::process::ExitStatus;

use super::{Calls, Place, Report, RunError, Taken, compare, session::Ending, sources::Sources};
use crate::{
    calls::{self, Assembled, Mark, Mistake},
    counts::counted,
    document::Progress,
    driver::Driver,
    glsl::{Severity, tokens},
    import::{Import, Input, Opened, Remark, RemarkKind},
    preset::{Aspect, Preset, Source},
    scene::{Moment, Obstacle, Scene},
};

/// The gravest come first.
const MOST_MISTAKES: usize = 12;

pub struct Recording {
    pub opened: Opened,
    pub report: Report,
}

/// What came of drawing the preset.
struct Trial {
    verdict: Result<(), String>,
    obstacle: Option<Obstacle>,
    /// Whether the preset has an error of its own to show.
    has_error: bool,
}

impl Taken {
    pub fn recording(&self, driver: &mut Driver, progress: &Progress) -> Result<Recording, RunError> {
        let (frame, mut sources) = (&self.frame, Sources::new(self));
        let faults = &frame.faults;
        if frame.logged().next().is_none() && frame.picture.is_none() && faults.exceptions.is_empty() {
            return Err(RunError::NoCalls(self.launch.title(), self.why_no_calls()));
        }
        progress.report("Making the preset", None).map_err(|_| RunError::Cancelled)?;
        let (program, names) = (sources.program(), sources.names());
        let Assembled { preset, origins, shaders, draws, gaps } = calls::assemble(frame, &names);
        let title = match frame.number {
            0 => self.launch.title(),
            number => format!("{}, frame {number}", self.launch.title()),
        };
        let import = Import::new(&program, None, progress);
        let mut import = import.map_err(|error| RunError::NoCalls(title.clone(), error.to_string()))?;
        import.preset = Preset { title: title.clone(), recorded: true, ..preset };
        import.load_assets();
        for (field, at) in &origins {
            sources
                .place(*at)
                .into_iter()
                .for_each(|place| import.came_from(field.clone(), &place.file, place.line));
        }
        for same in shaders.chunk_by(|one, other| one.2 == other.2) {
            let (_, text, at, added) = &same[0];
            let apart = || Place { file: program.part("a shader of it", text), line: 1 };
            let Place { file, line } = sources.shader(text, *at).unwrap_or_else(apart);
            same.iter().for_each(|(field, ..)| import.came_from(field.clone(), &file, line - added));
        }

        let mut trial = self.try_out(&import.preset, driver);
        if let Some(wider) = in_full_precision(&import.preset).filter(|_| trial.verdict.is_err())
            && let second @ Trial { verdict: Ok(()), .. } = self.try_out(&wider, driver)
        {
            (import.preset, trial) = (wider, second);
            let text =
                "`highp` in place of `mediump` and `lowp`, which have 32 bits in the program and fewer here";
            import.remark(&program, Remark::new(RemarkKind::Added, &program, None, text.to_owned()));
        }
        let mut mistakes = calls::mistakes(frame, &names);
        mistakes.extend(self.bad_ending());
        // A script that is missing leaves anything undefined.
        let is_explained = trial.has_error || !faults.missing_files.is_empty();
        mistakes.retain(|mistake| !(mistake.is_symptom && is_explained));
        mistakes.truncate(MOST_MISTAKES);
        let mut remark = |kind, at: Mark, text: String, affects: Option<Aspect>| {
            let (file, line) =
                sources.place(at).map_or((program.clone(), None), |it| (it.file, Some(it.line)));
            note(&mut import, &file, Remark::new(kind, &file, line, text), affects);
        };
        for Mistake { at, cause, detail, .. } in &mistakes {
            remark(RemarkKind::Mistake, *at, format!("{cause}. {detail}"), None);
        }
        let unknown = self.first_unknown(&trial);
        for gap in gaps {
            remark(
                RemarkKind::LeftOut,
                gap.at,
                gap.what,
                unknown.or(gap.loses_draw.then_some(Aspect::State)),
            );
        }
        for file in &faults.missing_files {
            let text = format!(
                "the script `{}`, which could not be loaded",
                file.rsplit('/').next().unwrap_or(file)
            );
            remark(
                RemarkKind::LeftOut,
                Mark::default(),
                text,
                frame.picture.is_none().then_some(Aspect::Vertices),
            );
        }
        if let (Some(affects), Err(verdict)) = (unknown, &trial.verdict) {
            remark(
                RemarkKind::LeftOut,
                Mark::default(),
                format!("the program's own picture: {verdict}"),
                Some(affects),
            );
        }

        let calls = Calls::new(frame, &mut sources, names, &draws, &origins, &mistakes).into();
        let report = Report { title, picture: frame.picture.clone(), verdict: trial.verdict, calls };
        Ok(Recording { opened: import.finish(), report })
    }

    fn try_out(&self, preset: &Preset, driver: &mut Driver) -> Trial {
        let (scene, moment) = (Scene::new(preset), Moment::new(self.frame.size, 0.0));
        let plan = driver.plan(&scene);
        // A shader by itself has a stand-in for its partner, so only what the compiler says of its lines counts.
        let mut problems = plan.shader_problems().chain(plan.problems.iter().cloned());
        let has_error = problems
            .any(|it| it.severity == Severity::Error && (it.line.is_some() || !self.frame.has_lone_shader()));
        let mut compare = || {
            let theirs = self.frame.picture.as_ref().ok_or_else(|| self.why_no_picture())?;
            let undrawn = |why: &dyn ToString| format!("it is not drawn here, because {}", why.to_string());
            plan.obstacle().map_or(Ok(()), |obstacle| Err(undrawn(&obstacle)))?;
            moment.check_size().map_err(|error| undrawn(&error))?;
            let problems = driver.draw(&scene, &plan, &moment).map_err(|error| undrawn(&error))?;
            problems
                .iter()
                .find(|it| it.stops_picture())
                .map_or(Ok(()), |_| Err(undrawn(&Obstacle::Unfinished)))?;
            let cause = if self.frame.has_clashing_names {
                ", where its contexts' objects are not kept apart"
            } else {
                ""
            };
            compare::difference(&driver.read(), theirs).map_or(Ok(()), |share| {
                Err(format!("{:.1}% of the pixels differ here{cause}", (100.0 * share).max(0.1)))
            })
        };
        Trial { verdict: compare(), obstacle: plan.obstacle(), has_error }
    }

    /// No finding may rest on what the preset has otherwise than the program.
    fn first_unknown(&self, trial: &Trial) -> Option<Aspect> {
        let frame = &self.frame;
        let has_stopped =
            self.ending != Ending::TimedOut && frame.picture.is_none() && frame.shadings().next().is_none();
        match trial.obstacle {
            _ if trial.verdict.is_ok() => None,
            _ if frame.has_clashing_names => Some(Aspect::Shaders),
            _ if frame.has_lone_shader() => Some(Aspect::Linking),
            // The program's own driver has refused them too.
            Some(Obstacle::ShaderError) if !frame.suspect_builds.is_empty() => None,
            Some(_) => Some(Aspect::Shaders),
            // All that it did is there.
            None if has_stopped && frame.gaps.is_empty() && frame.faults.missing_files.is_empty() => None,
            None => Some(Aspect::State),
        }
    }

    fn why_no_picture(&self) -> String {
        match self.ending {
            _ if self.frame.never_swaps => "it never shows one".to_owned(),
            Ending::TimedOut => {
                let hint = if self.frame.entries.iter().any(|it| it.shading().is_some()) {
                    ", though it drew. Does it swap its buffers?"
                } else {
                    ""
                };
                format!("it showed none in {}{hint}", counted(self.launch.timeout.as_secs(), "second"))
            }
            Ending::Exited(_) => "it ended before it showed one".to_owned(),
            Ending::Running => "it drew none".to_owned(),
        }
    }

    fn why_no_calls(&self) -> String {
        let last_line = self.output.trim().lines().last().map(|line| format!(" It printed last: {line}"));
        match self.ending {
            _ if let Some(file) = self.frame.faults.missing_files.first() => {
                format!("it could not load {file}.")
            }
            Ending::Exited(exit) => format!("it {}.{}", ended(exit), last_line.unwrap_or_default()),
            Ending::Running => "the page has loaded, and does nothing more.".to_owned(),
            Ending::TimedOut => {
                format!(
                    "it made none in {}. --timeout gives it longer.",
                    counted(self.launch.timeout.as_secs(), "second")
                )
            }
        }
    }

    /// A crash at any time, or a failure before the first frame.
    fn bad_ending(&self) -> Option<Mistake> {
        let (Ending::Exited(exit), None) = (self.ending, &self.site) else { return None };
        let last = self.frame.unreturned.as_ref().or(self.frame.calls.last())?;
        let (name, how) = (last.call.name(), ended(exit));
        if self.frame.unreturned.is_some() {
            let detail = "The driver followed a pointer, a size or a count that leads outside the data.";
            return Some(Mistake::new(last.at, format!("The program {how} in `{name}`"), detail));
        }
        let printed = self
            .output
            .trim()
            .lines()
            .last()
            .map(|line| format!(" It printed last `{}`.", line.replace('`', "'")));
        let detail = format!("Its last recorded call is `{name}`.{}", printed.unwrap_or_default());
        let is_bad = has_crashed(exit) || (!exit.success() && self.frame.picture.is_none());
        is_bad.then(|| Mistake::new(last.at, format!("The program {how}"), detail).symptom())
    }
}

/// `None` if no shader asks for less.
fn in_full_precision(preset: &Preset) -> Option<Preset> {
    let mut wider = preset.clone();
    for source in wider.shaders.values_mut() {
        let Source::Text(text) = source else { continue };
        let words = tokens(text)
            .map(|token| if matches!(token.text, "mediump" | "lowp") { "highp" } else { token.text });
        *text = words.collect::<String>().into();
    }
    (wider != *preset).then_some(wider)
}

fn note(import: &mut Import, file: &Input, remark: Remark, affects: Option<Aspect>) {
    affects.into_iter().for_each(|affects| import.unknown(affects, file, &remark));
    import.remark(file, remark);
}

/// Windows gives a crash a code with its two highest bits set.
fn has_crashed(exit: ExitStatus) -> bool {
    exit.code().is_none_or(|code| code as u32 >> 28 == 0xC)
}

fn ended(exit: ExitStatus) -> String {
    match exit.code() {
        Some(code) if !has_crashed(exit) => format!("ends with exit code {code}"),
        _ => format!("crashes ({exit})"),
    }
}
