//! `vertexlab inspect`

mod json;
mod text;

use std::{
    io::{self, BufWriter, Write},
    ops::Range,
    path::PathBuf,
    time::Duration,
};

use rayon::prelude::*;

use super::{DriverArgs, Failure, Input, MomentArgs, StepArg, say};
use crate::{
    counts::counted,
    driver::{Driver, Loss},
    glsl::values::{Goal, Instrumentation},
    gpu::values::Inquiry,
    preset::{Stage, limits},
    scene::{Moment, Plan},
    trace::{
        InputColumn, PixelReport, Table, Trace,
        values::{Run, Subject, Variable},
    },
};

#[derive(clap::Args)]
pub struct Inspect {
    /// The preset to look into, or anything that `import` takes
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print JSON, not tables
    #[arg(long)]
    json: bool,
    /// Which draw's vertices to list, from 0
    #[arg(long, value_name = "N", default_value_t = 0)]
    draw: usize,
    /// Say what drew this pixel instead; 0,0 is the top left
    #[arg(long, value_name = "X,Y", value_parser = parse_pixel)]
    pixel: Option<[u32; 2]>,
    /// List only these vertices, and these emitted primitives: from A up to but not including B
    #[arg(long, value_name = "A..B", default_value = "..", value_parser = parse_range)]
    range: Range<usize>,
    #[command(flatten)]
    moment: MomentArgs,
    #[command(flatten)]
    step: StepArg,
    #[command(flatten)]
    driver: DriverArgs,
}

/// A draw's vertices, cut to the range that was asked for.
struct Listing<'a> {
    table: Table<'a>,
    rows: Range<usize>,
    shapes: Range<usize>,
    fragments: usize,
}

struct Pixel {
    place: [u32; 2],
    color: [u8; 3],
    /// `None` on the background.
    winner: Option<(PixelReport, Trace)>,
    /// What the winning fragment's shader set.
    variables: Vec<Variable>,
}

/// How long to go on reading a slow shader's variables.
const PATIENCE: Duration = Duration::from_secs(20);

impl Inspect {
    pub(super) fn run(&self) -> Result<(), Failure> {
        let driver = &mut self.driver.start();
        let input = Input::open_together(&self.files)?.at_step(&self.step)?;
        let moment = self.moment.moment(&input)?;
        let (mut out, plan) = (BufWriter::new(io::stdout().lock()), input.plan(driver)?);
        input.draw(driver, &plan, &moment)?;
        let written = match self.pixel {
            Some(place) => pixel(&input, driver, &plan, &moment, place).map(|pixel| match self.json {
                true => json::pixel(&mut out, &pixel),
                false => text::pixel(&mut out, &input.scene, &plan, &pixel),
            }),
            None => self.list(&mut out, &input, driver, &plan, &moment),
        };
        let written = written.map_err(|failure| driver.loss().map_or(failure, untraceable))?;
        match written.and_then(|()| out.flush()) {
            // Such as `| head`, which has all that it wants.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Failure::Call(format!("cannot print: {error}")))
            }
            _ => Ok(()),
        }
    }

    fn list(
        &self,
        out: &mut impl Write,
        input: &Input<'_>,
        driver: &mut Driver,
        plan: &Plan,
        moment: &Moment,
    ) -> Result<io::Result<()>, Failure> {
        let (scene, draw) = (&input.scene, self.draw);
        let Some(planned) = plan.draws.get(draw) else {
            return Err(Failure::Call(format!(
                "there is no draw {draw}: the preset has {}, counted from 0",
                counted(plan.draws.len(), "draw")
            )));
        };
        if scene.preset().draws[draw].source(Stage::Vertex).is_none() {
            return Err(Failure::Call(format!(
                "draw {draw} has no vertices to list; choose another with --draw"
            )));
        }
        let trace = driver.trace(scene, plan, draw, moment).ok_or_else(|| untraced(plan, draw))?;
        let size = scene.preset().target_size(&scene.preset().draws[draw], moment.size);
        let scene = &driver.after_draw(scene, plan, moment, draw, planned.read_buffers());
        if let Some(reach) = trace.reach().filter(|&reach| self.range.end > reach) {
            let most = limits::TRACE_BYTES;
            return Err(Failure::Preset(format!(
                "this draw's outputs pass the limit of {most} bytes; ask for a --range within ..{reach}"
            )));
        }
        let within = |count: usize| self.range.start.min(count)..self.range.end.min(count);
        let inputs = InputColumn::all(scene, draw, planned);
        let listing = Listing {
            table: Table { scene, trace: &trace, inputs: &inputs, size, emitted: false },
            rows: within(trace.rows()),
            shapes: within(trace.funnel.emitted.map_or(0, |(shapes, _)| shapes)),
            fragments: driver.fragments(draw).unwrap_or(0),
        };
        Ok(if self.json { json::listing(out, &listing) } else { text::listing(out, &listing) })
    }
}

fn untraceable(loss: &Loss) -> Failure {
    Failure::Preset(format!("it was not traced, because {loss}"))
}

fn pixel(
    input: &Input<'_>,
    driver: &mut Driver,
    plan: &Plan,
    moment: &Moment,
    place: [u32; 2],
) -> Result<Pixel, Failure> {
    let ([x, y], [width, height]) = (place, moment.size);
    let outside = || Failure::Call(format!("pixel {x},{y} is outside a picture of {width}x{height}"));
    let color = driver.color_at(place).ok_or_else(outside)?;
    let hit = driver.pick(&input.scene, plan, moment, place).hit;
    driver.loss().map(untraceable).map_or(Ok(()), Err)?;
    let hit = hit.map_err(|draw| {
        Failure::Preset(format!(
            "draw {draw} may have drawn pixel {x},{y}, but the driver cannot trace its fragments"
        ))
    })?;
    let winner = hit.map(|hit| {
        let trace = driver.trace(&input.scene, plan, hit.draw, moment);
        trace
            .and_then(|trace| Some((PixelReport::new(hit, &trace, place, moment.size)?, trace)))
            .ok_or_else(|| untraced(plan, hit.draw))
    });
    let winner = winner.transpose()?;
    let subject = winner.as_ref().map(|(report, trace)| Subject::of_hit(report.hit, trace, place));
    let variables = subject.map(|subject| variables(input, driver, plan, moment, &subject));
    driver.loss().map(untraceable).map_or(Ok(()), Err)?;
    Ok(Pixel { place, color, winner, variables: variables.unwrap_or_default() })
}

fn variables(
    input: &Input<'_>,
    driver: &mut Driver,
    plan: &Plan,
    moment: &Moment,
    subject: &Subject,
) -> Vec<Variable> {
    let instrumentation =
        Instrumentation { stage: Stage::Fragment, goal: Goal::Values, file: None, watch: String::new() };
    let inquiry = Inquiry { instrumentation, subject: subject.clone(), turn: None, patience: PATIENCE };
    let run = driver.values(&input.scene, plan, moment, inquiry).unwrap_or_else(|why| {
        say(&format!("note: no variables are listed: {why}"));
        Run::default()
    });
    if run.cut_short {
        say("note: the shader is slow, so only its first variables are listed");
    }
    run.variables
}

/// Spelling numbers takes most of a long listing's time, so blocks of entries are spelled on every core.
fn write_each(
    out: &mut impl Write,
    range: &Range<usize>,
    entry: impl Fn(&mut Vec<u8>, usize) -> io::Result<()> + Sync,
) -> io::Result<()> {
    const BLOCK: usize = 512;
    let mut texts = vec![Vec::new(); 8 * rayon::current_num_threads()];
    for first in range.clone().step_by(BLOCK * texts.len()) {
        texts.par_iter_mut().enumerate().try_for_each(|(nth, text)| {
            text.clear();
            (first + nth * BLOCK..range.end).take(BLOCK).try_for_each(|index| entry(text, index))
        })?;
        texts.iter().try_for_each(|text| out.write_all(text))?;
    }
    Ok(())
}

fn untraced(plan: &Plan, draw: usize) -> Failure {
    Failure::Preset(match plan.draws[draw].call {
        Some(_) => format!("the driver could not record enough of draw {draw} to trace it"),
        None => format!("draw {draw} is skipped, so it has no vertices"),
    })
}

fn parse_pixel(text: &str) -> Result<[u32; 2], &'static str> {
    let pixel =
        text.split_once(',').and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]));
    pixel.ok_or("expected two whole numbers, such as 256,300")
}

fn parse_range(text: &str) -> Result<Range<usize>, &'static str> {
    let bound = |text: &str, open: usize| if text.is_empty() { Some(open) } else { text.parse().ok() };
    let range =
        text.split_once("..").and_then(|(start, end)| Some(bound(start, 0)?..bound(end, usize::MAX)?));
    range.filter(|range| range.start <= range.end).ok_or("expected a range such as 10..20, 10.. or ..20")
}
