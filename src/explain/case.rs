//! One draw under examination, with its facts, each fetched from the driver only when asked for.

use std::cell::{OnceCell, RefCell};

use super::{Finding, Fix, Rule};
use crate::{
    glsl::{Input, Interface, guard, mentions},
    preset::{Attribute, Draw, Field, FieldPath, Preset, Stage, State, Text},
    scene::{Call, DrawPlan, Moment, Picture, Plan, Problem, ProblemKind, Scene, uniforms::Uses},
    trace::Trace,
};

/// With more draws than this, one that later draws cover is not noticed.
const MANY_DRAWS: usize = 16;

/// In a picture that shows something, the draws after this many need only write fragments.
const DRAWS_LOOKED_AT: usize = 32;

/// In a recorded frame that shows something, so many draws of each program are examined.
const RECORDED_DRAWS_EXAMINED: usize = 8;

/// Whatever can compile and draw. No program of an earlier scene may stand in for a broken one.
pub trait Backend {
    /// What tells its driver from one that rounds otherwise.
    fn driver(&mut self) -> String;
    /// Whether some answer was never given, so that nothing may be concluded from it or from later ones.
    fn has_failed(&self) -> bool;
    fn plan(&mut self, scene: &Scene) -> Plan;
    fn trace(&mut self, scene: &Scene, draw: usize, moment: &Moment) -> Option<Trace>;
    fn draw(&mut self, scene: &Scene, moment: &Moment, leaving_out: Option<usize>) -> Drawn;
}

#[derive(Default)]
pub struct Drawn {
    pub picture: Picture,
    /// How many fragments each draw wrote.
    pub fragments: Vec<usize>,
    /// The draws that the driver itself refused.
    pub refused: Vec<Problem>,
}

pub struct Case<'a, 'l> {
    backend: &'a RefCell<&'l mut dyn Backend>,
    pub scene: Scene,
    pub plan: Plan,
    pub moment: Moment,
    /// Which draw is examined.
    pub index: usize,
    drawn: OnceCell<Drawn>,
    is_plain: OnceCell<bool>,
    may_run_long: OnceCell<bool>,
    /// The scene with no draws.
    bare: OnceCell<Scene>,
    /// Each draw's trace, and the pixels that it changes.
    traces: Vec<OnceCell<Option<Trace>>>,
    visible: Vec<OnceCell<Vec<[u8; 4]>>>,
}

impl<'a, 'l> Case<'a, 'l> {
    pub fn new(backend: &'a RefCell<&'l mut dyn Backend>, scene: Scene, moment: Moment) -> Self {
        let plan = backend.borrow_mut().plan(&scene);
        let (traces, visible) = plan.draws.iter().map(|_| Default::default()).unzip();
        Self {
            backend,
            scene,
            moment: Moment { target: None, ..plan.with_short_past(moment) },
            plan,
            index: 0,
            drawn: OnceCell::new(),
            is_plain: OnceCell::new(),
            may_run_long: OnceCell::new(),
            bare: OnceCell::new(),
            traces,
            visible,
        }
    }

    /// The same draw after a change.
    pub fn trying(&self, change: impl FnOnce(&mut Preset)) -> Self {
        let (mut preset, mut scene) = (self.preset().clone(), self.scene.clone());
        change(&mut preset);
        scene.update(&preset);
        Self { index: self.index, ..Self::new(self.backend, scene, self.moment) }
    }

    pub fn with(&self, fix: &Fix) -> Self {
        self.trying(|preset| fix.apply(preset))
    }

    /// The same draw at a few other moments, if it moves with the time or the mouse.
    pub fn at_other_moments(&self) -> impl Iterator<Item = Self> {
        let (uses, now) = (Uses::of(&self.scene, &self.plan, [self.index]), self.moment);
        let others =
            [(0.37, 0.5), (1.9, 0.3), (7.3, 0.8)].into_iter().filter(move |_| uses.time || uses.mouse);
        others.map(move |(later, across)| {
            let mouse = now.size.map(|side| f64::from(side) * across);
            let moment = Moment { mouse, ..Moment::new(now.size, now.seconds + later) };
            Self { moment: self.plan.with_short_past(moment), ..self.trying(|_| {}) }
        })
    }

    /// The fix, if it makes the draw show.
    pub fn if_it_shows(&self, fix: Fix) -> Option<Fix> {
        self.with(&fix).is_visible().then_some(fix)
    }

    /// Whether the draw shows, and a change makes no difference to the picture.
    pub fn looks_the_same_with(&self, change: &Fix) -> bool {
        self.is_visible() && self.with(change).drawn().picture == self.drawn().picture
    }

    pub fn preset(&self) -> &Preset {
        self.scene.preset()
    }

    pub fn draw(&self) -> &Draw {
        &self.preset().draws[self.index]
    }

    pub fn planned(&self) -> &DrawPlan {
        &self.plan.draws[self.index]
    }

    /// The draw's first target. `None` is the picture.
    pub fn target(&self) -> Option<usize> {
        self.plan.passes[self.planned().pass].target
    }

    pub fn call(&self) -> Option<&Call> {
        self.planned().call.as_ref()
    }

    pub fn interface(&self) -> Option<&Interface> {
        self.planned().program.interface()
    }

    pub fn glsl(&self, stage: Stage) -> Option<&str> {
        self.preset().glsl(self.draw().source(stage)?).ok().map(|text| &**text)
    }

    /// A shader with all that it includes. Its lines are not the user's, so no finding or fix may go by them.
    pub fn expanded(&self, stage: Stage) -> Option<&str> {
        self.planned().program.latest.sources.get(stage).map(|text| &**text)
    }

    pub fn mentions(&self, stage: Stage, word: &str) -> bool {
        self.expanded(stage).is_some_and(|text| mentions(text, word))
    }

    /// The last stage before the rasterizer, which is the one that places the vertices.
    pub fn placing_stage(&self) -> Stage {
        self.planned().program.latest.sources.emitter().unwrap_or(Stage::Vertex)
    }

    pub fn at(&self, field: Field) -> FieldPath {
        FieldPath::draw(self.index).field(field)
    }

    pub fn at_attribute(&self, row: usize, field: Field) -> FieldPath {
        FieldPath::draw(self.index).attribute(row).field(field)
    }

    pub fn at_state(&self, field: Field) -> FieldPath {
        self.at(Field::STATE).field(field)
    }

    pub fn at_uniform(&self, key: &str) -> FieldPath {
        self.at(Field::UNIFORMS).key(key)
    }

    /// A finding at one of the draw's fields.
    pub fn finding(
        &self,
        rule: &'static Rule,
        field: Field,
        title: impl Into<String>,
        detail: impl Into<String>,
    ) -> Finding {
        Finding::new(rule, self.at(field), title, detail)
    }

    /// A fix that gives the draw another state.
    pub fn state_fix(&self, label: &str, state: State) -> Fix {
        Fix::draw(label, self.index, move |draw| draw.state = state)
    }

    /// A fix that replaces the text of one of the draw's shaders.
    pub fn glsl_fix(&self, label: impl Into<String>, stage: Stage, text: impl Into<Text>) -> Fix {
        let (draw, text) = (self.index, text.into());
        Fix::new(label, move |preset| preset.set_glsl(draw, stage, text.clone()))
    }

    /// What to call an attribute: its input's name, even where it goes by location.
    pub fn name_of(&self, row: usize) -> String {
        let attribute = &self.draw().attributes[row];
        self.input_fed_by(attribute)
            .map_or_else(|| attribute.label(), |(input, column)| input.column_name(column))
    }

    /// The input that an attribute feeds, and which column of it, if the shader uses that input.
    pub fn input_fed_by(&self, attribute: &Attribute) -> Option<(&Input, u32)> {
        let interface = self.interface()?;
        interface.input_at(attribute.location_in(interface)?)
    }

    pub fn trace(&self) -> Option<&Trace> {
        let trace = || match self.plan.draws.len() > MANY_DRAWS && !self.plan.reads_written(self.index) {
            true => self.call().and_then(|_| self.backend.borrow_mut().trace(&self.alone(), 0, &self.moment)),
            false => self.backend.borrow_mut().trace(&self.scene, self.index, &self.moment),
        };
        self.traces[self.index].get_or_init(trace).as_ref()
    }

    /// The scene with no other draw, which costs the same to plan however many there are.
    fn alone(&self) -> Scene {
        let with_draws = |scene: &Scene, draws| {
            let mut new = scene.clone();
            new.update(&Preset { draws, ..scene.preset().clone() });
            new
        };
        with_draws(self.bare.get_or_init(|| with_draws(&self.scene, Vec::new())), vec![self.draw().clone()])
    }

    pub fn drawn(&self) -> &Drawn {
        self.drawn.get_or_init(|| self.backend.borrow_mut().draw(&self.scene, &self.moment, None))
    }

    pub fn has_failed(&self) -> bool {
        self.backend.borrow().has_failed()
    }

    /// Whether the picture is one colour all over.
    pub fn is_plain(&self) -> bool {
        *self.is_plain.get_or_init(|| self.drawn().picture.is_plain())
    }

    /// Whether this is one more turn of a recorded program's loop over its objects, with nothing illegal in it.
    pub fn is_repetition(&self) -> bool {
        let sources = &self.planned().program.latest.sources;
        let earlier = self.plan.draws[..self.index].iter().filter(|it| it.program.latest.sources == *sources);
        self.preset().recorded
            && earlier.take(RECORDED_DRAWS_EXAMINED).count() == RECORDED_DRAWS_EXAMINED
            && !self.is_plain()
            && self.problems().next().is_none()
    }

    /// Whether any draw has a loop that might not end.
    pub fn may_run_long(&self) -> bool {
        let builds = self.plan.draws.iter().filter_map(|draw| draw.program.working.as_ref());
        let mut stages = builds.flat_map(|build| &build.sources.stages);
        *self.may_run_long.get_or_init(|| stages.any(|(_, text)| guard::may_run_long(text)))
    }

    pub fn fragments(&self) -> usize {
        self.drawn().fragments.get(self.index).copied().unwrap_or(0)
    }

    /// The colours of the pixels that would be different without this draw.
    pub fn visible_pixels(&self) -> &[[u8; 4]] {
        self.visible[self.index].get_or_init(|| {
            if self.fragments() == 0 {
                return Vec::new();
            }
            let without = self.backend.borrow_mut().draw(&self.scene, &self.moment, Some(self.index)).picture;
            let pairs = self.drawn().picture.pixels().iter().zip(without.pixels());
            pairs.filter(|(with, without)| with != without).map(|(with, _)| *with).collect()
        })
    }

    /// Whether it writes no colour on purpose. A mask that lets nothing through in a lone draw is a mistake.
    fn is_for_depth(&self) -> bool {
        let state = &self.draw().state;
        !state.color_write || (state.color_mask == [false; 4] && self.plan.draws.len() > 1)
    }

    pub fn is_visible(&self) -> bool {
        // What these draws leave is for other draws, or other frames, to show.
        if self.draw().target.is_some() || self.is_for_depth() || self.plan.has_feedback() {
            return self.fragments() > 0;
        }
        // Drawing the whole picture once without each of many draws would take too long.
        let is_trusted = || self.index >= DRAWS_LOOKED_AT && !self.is_plain();
        let shows_alone = || is_trusted() || Self::new(self.backend, self.alone(), self.moment).is_visible();
        (self.plan.draws.len() > MANY_DRAWS && self.fragments() > 0 && shows_alone())
            || !self.visible_pixels().is_empty()
    }

    pub fn allows(&self, finding: &Finding) -> bool {
        self.draw().allow.iter().any(|rule| rule == finding.rule.id)
    }

    /// The plan's problems with this draw, or with a buffer that it reads.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        let reads = |buffer| self.preset().reads(self.draw(), buffer);
        let certain = self.plan.problems.iter().filter(|problem| problem.is_certain(self.preset()));
        certain.filter(move |problem| {
            problem.at.index_in(Field::DRAWS) == Some(self.index)
                || problem.at.index_in(Field::BUFFERS).is_some_and(reads)
        })
    }

    /// The problems that a repair takes away with it. With no repair, they all wait on the cause.
    pub fn problems_gone_in(&self, repaired: Option<&Self>, cause: &Finding) -> Vec<String> {
        let remains = |problem: &Problem| {
            repaired.is_some_and(|repaired| repaired.problems().any(|other| other == problem))
        };
        let is_cause = |problem: &Problem| {
            problem.message == cause.detail || (problem.kind == ProblemKind::Input && problem.at == cause.at)
        };
        let gone = self.problems().filter(|problem| !remains(problem) && !is_cause(problem));
        gone.map(|problem| problem.message.clone()).collect()
    }
}
