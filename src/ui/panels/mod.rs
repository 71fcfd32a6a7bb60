//! One panel a file. Each has a `body`, and most have a `header` with tabs or tools.

mod arrange;
mod attributes;
mod buffers;
mod calls;
mod draw;
mod lesson;
mod log;
mod matrices;
mod memory;
mod picture;
mod pixel;
mod problems;
mod recorded;
mod shaders;
mod spaces;
mod textures;
mod uniforms;
mod vertices;

use super::input_error::InputError;
use egui::{Color32, Context, Label, Rect, Ui, Vec2, vec2};
use serde::{Deserialize, Serialize};

pub use picture::{Overlays, Viewport, projected};
pub use spaces::SpacesView;

use super::{
    Workbench,
    buffer_layout::BufferLayout,
    panel_context::PanelContext,
    theme::{self, Palette},
    widgets,
};
use crate::{
    explain::Finding,
    glsl::Severity,
    preset::{Draw, Field, FieldPath, LayoutKind},
    scene::{DrawPlan, Plan, Scene},
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Pane {
    Buffers,
    Attributes,
    Draw,
    Shaders,
    Picture,
    Problems,
    Log,
    Uniforms,
    Memory,
    Vertices,
    Lesson,
    Pixel,
    Textures,
    Calls,
    Spaces,
    Matrices,
    /// These three are only in the Calls layout, and not in `ALL`.
    Recorded,
    State,
    Source,
}

impl Pane {
    const ALL: [Self; 16] = [
        Self::Buffers,
        Self::Attributes,
        Self::Draw,
        Self::Shaders,
        Self::Picture,
        Self::Problems,
        Self::Log,
        Self::Uniforms,
        Self::Memory,
        Self::Vertices,
        Self::Lesson,
        Self::Pixel,
        Self::Textures,
        Self::Calls,
        Self::Spaces,
        Self::Matrices,
    ];

    /// Every pane that a layout can show.
    pub fn all_in(layout: LayoutKind) -> impl Iterator<Item = Self> {
        let of_calls = [Self::Recorded, Self::State, Self::Source];
        Self::ALL.into_iter().chain(of_calls.into_iter().filter(move |_| layout == LayoutKind::Calls))
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Buffers => "Buffers",
            Self::Attributes => "Attributes",
            Self::Draw => "Draw",
            Self::Shaders => "Shaders",
            Self::Picture => "Picture",
            Self::Problems => "Problems",
            Self::Log => "Compile log",
            Self::Uniforms => "Uniforms",
            Self::Calls => "GL calls",
            Self::Recorded => "Calls",
            Self::State => "State",
            Self::Source => "Source",
            Self::Memory => "Memory",
            Self::Vertices => "Vertices",
            Self::Lesson => "Lesson",
            Self::Pixel => "Pixel",
            Self::Textures => "Textures",
            Self::Spaces => "Spaces",
            Self::Matrices => "Matrices",
        }
    }

    /// The pane's place in the pipeline.
    pub fn number(self) -> Option<u8> {
        (1..).zip(&Self::ALL[..5]).find(|(_, pane)| **pane == self).map(|(number, _)| number)
    }

    /// Whether its header is too full to share a row with the tabs of other panes.
    pub fn has_own_tabs(self) -> bool {
        self.number().is_some()
    }

    /// Whether the pane has nothing to say, and so takes no room. Outside a presentation, those stay that would
    /// otherwise come and go with a click or a typing mistake, and move the picture as they did.
    pub fn is_empty(self, bench: &Workbench) -> bool {
        let (preset, plan, view) = (bench.shown(), bench.plan(), &bench.view);
        let is_presenting = view.projection.is_presenting;
        match self {
            Self::Textures => !textures::is_needed(preset, plan),
            Self::Source => view.run.is_none(),
            Self::Lesson if view.study.is_writing => false,
            Self::Lesson if view.run.is_some() && view.layout == LayoutKind::Calls => true,
            // Elsewhere it shares its place with Pixel, and offers to write some notes.
            Self::Lesson => !bench.has_notes() && (is_presenting || view.layout == LayoutKind::Shader),
            Self::Uniforms if is_presenting => {
                let mut programs = plan.draws.iter().filter_map(|draw| draw.program.interface());
                preset.values.is_empty() && programs.all(|it| it.uniforms.is_empty() && it.blocks.is_empty())
            }
            Self::Pixel => is_presenting && view.viewport.pixel().is_none(),
            Self::Problems => is_presenting && bench.findings().is_empty(),
            Self::Log => is_presenting && plan.shader_problems().next().is_none(),
            _ => false,
        }
    }

    /// The room that the pane needs for the chosen draw, header and all, so that nothing essential is cut off.
    pub fn wanted_size(self, ctx: &Context, draw: Option<(&Draw, &DrawPlan)>) -> Vec2 {
        match (self, draw) {
            (Self::Attributes, Some((draw, plan))) => attributes::wanted_size(draw, plan),
            (Self::Draw, Some(_)) => draw::wanted_size(ctx),
            (Self::Buffers, _) => vec2(280.0, 166.0),
            (Self::Memory, _) => vec2(280.0, 180.0),
            (Self::Lesson, _) => vec2(280.0, 280.0),
            (Self::Picture, _) => vec2(280.0, 220.0),
            (Self::Shaders, _) => vec2(312.0, 140.0),
            _ => vec2(280.0, 140.0),
        }
    }

    /// How many things its tab has to report, and the worst of them.
    pub fn badge(self, plan: &Plan, findings: &[Finding]) -> Option<(usize, Severity)> {
        let severities: Vec<Severity> = match self {
            Self::Problems => findings.iter().map(|finding| finding.severity).collect(),
            Self::Log => plan.shader_problems().map(|problem| problem.severity).collect(),
            _ => return None,
        };
        Some((severities.len(), *severities.iter().min()?))
    }

    pub fn showing(at: &FieldPath) -> Self {
        let within = |field| {
            at.index_in(Field::DRAWS).is_some_and(|draw| at.starts_with(&FieldPath::draw(draw).field(field)))
        };
        let is_in = |field| at.starts_with(&FieldPath::root(field));
        match () {
            () if at.index_in(Field::BUFFERS).is_some() => Self::Buffers,
            () if at.index_in(Field::TEXTURES).or(at.index_in(Field::TARGETS)).is_some() => Self::Textures,
            () if at.shader().is_some() => Self::Shaders,
            () if within(Field::ATTRIBUTES) => Self::Attributes,
            () if [Field::UNIFORMS, Field::SAMPLERS, Field::BLOCKS].into_iter().any(within) => Self::Uniforms,
            () if is_in(Field::VALUES) => Self::Uniforms,
            () if within(Field::MODEL) || is_in(Field::CAMERA) || is_in(Field::CAMERAS) => Self::Matrices,
            () => Self::Draw,
        }
    }

    pub fn header(self, ui: &mut Ui, cx: &mut PanelContext<'_>) {
        match self {
            Self::Buffers => buffers::header(ui, cx),
            Self::Attributes => attributes::header(ui, cx),
            Self::Draw => draw::header(ui, cx),
            Self::Shaders => shaders::header(ui, cx),
            Self::Log => log::header(ui, cx),
            Self::Lesson => lesson::header(ui, cx),
            Self::Picture => picture::header(ui, cx),
            Self::Calls => calls::header(ui, cx),
            Self::Memory => memory::header(ui, cx),
            Self::Vertices => vertices::header(ui, cx),
            Self::Pixel => pixel::header(ui, cx),
            Self::Textures => textures::header(ui, cx),
            Self::State => recorded::state::header(ui, cx),
            Self::Source => recorded::source::header(ui, cx),
            Self::Spaces => spaces::header(ui, cx),
            Self::Problems | Self::Uniforms | Self::Recorded | Self::Matrices => {}
        }
    }

    pub fn body(self, ui: &mut Ui, cx: &mut PanelContext<'_>) {
        match self {
            Self::Log | Self::Uniforms | Self::Vertices | Self::Calls if cx.plan.is_uncompiled() => {
                empty(ui, "The shaders have not been compiled yet.")
            }
            Self::Buffers => buffers::body(ui, cx),
            Self::Attributes => attributes::body(ui, cx),
            Self::Draw => draw::body(ui, cx),
            Self::Shaders => shaders::body(ui, cx),
            Self::Picture => picture::body(ui, cx),
            Self::Problems => problems::body(ui, cx),
            Self::Log => log::body(ui, cx),
            Self::Uniforms => uniforms::body(ui, cx),
            Self::Calls => calls::body(ui, cx),
            Self::Memory => memory::body(ui, cx),
            Self::Vertices => vertices::body(ui, cx),
            Self::Lesson => lesson::body(ui, cx),
            Self::Pixel => pixel::body(ui, cx),
            Self::Textures => textures::body(ui, cx),
            Self::Spaces => spaces::body(ui, cx),
            Self::Matrices => matrices::body(ui, cx),
            Self::Recorded => recorded::list::body(ui, cx),
            Self::State => recorded::state::body(ui, cx),
            Self::Source => recorded::source::body(ui, cx),
        }
    }
}

/// The shader inputs that a draw's attributes feed, each in its attribute's colour.
struct InputColors<'a>(Vec<(&'a str, Color32)>);

impl<'a> InputColors<'a> {
    fn of(ui: &Ui, plan: &'a Plan, draw: usize) -> Self {
        let inputs = plan.draws.get(draw).into_iter().flat_map(|draw| draw.inputs.iter().enumerate());
        Self(
            inputs
                .filter_map(|(row, input)| Some((input.as_deref()?, Palette::of(ui).attribute(row))))
                .collect(),
        )
    }

    fn get(&self, word: &str) -> Option<Color32> {
        self.0.iter().find(|(name, _)| *name == word).map(|(_, color)| *color)
    }
}

/// Writes out the selection's sum along the bottom of a pane, and gives the room above it.
/// With no selection it shows a hint of two sentences. The values come from `bytes`.
fn address_line(ui: &mut Ui, cx: &PanelContext<'_>, bytes: &Scene, [hint, more]: [&str; 2]) -> Rect {
    let (room, line) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().bottom() - 26.0);
    let (palette, colors) = (Palette::of(ui), InputColors::of(ui, cx.plan, cx.view.tabs.draw));
    let sentence = cx.view.selection.focus().zip(cx.current_draw()).and_then(|(focus, (index, plan))| {
        let in_layout = focus.byte.filter(|_| focus.attribute.is_none()).and_then(|byte| {
            BufferLayout::all(cx.scene, cx.plan, index).iter().find_map(|layout| layout.sentence(bytes, byte))
        });
        in_layout.or_else(|| focus.sentence(bytes, &cx.scene.preset().draws[index], plan.call.as_ref()))
    });
    let line = line.shrink2(egui::vec2(theme::PADDING, 0.0));
    // Where the line is short, a sum takes narrower type, and a hint keeps only its first sentence.
    let [whole, short] = match &sentence {
        Some(sentence) => [theme::mono(), theme::small()]
            .map(|font| widgets::prose_in(font, palette.text, sentence, |word| colors.get(word))),
        None => [&format!("{hint} {more}"), hint]
            .map(|text| widgets::prose_in(theme::small(), palette.faint, text, |_| None)),
    };
    let fits = ui.painter().layout_job(whole.clone()).size().x <= line.width();
    ui.place(line, Label::new(if fits { whole } else { short }).truncate());
    room
}

/// A scene to take these buffers' bytes from: what the GPU wrote, unless the starting data is wanted.
/// `ui` is dimmed until they have come.
fn bytes_on_show<'a>(
    ui: &mut Ui,
    cx: &PanelContext<'a>,
    buffers: impl IntoIterator<Item = usize>,
) -> &'a Scene {
    let scene = if cx.view.tabs.starting_data { Some(&**cx.scene) } else { cx.written(buffers) };
    ui.multiply_opacity(if scene.is_some() { 1.0 } else { 0.5 });
    scene.unwrap_or(cx.scene)
}

/// The choice between what the GPU has written and the starting data, laid out from the right. Gives a new choice.
fn choice_of_bytes(ui: &mut Ui, pane: Pane, shows_start: bool) -> Option<bool> {
    let choices = [
        (true, "Start", "Starting data", "The data that the first frame starts from"),
        (false, "Live", "Live bytes", "What the GPU has written, just after the chosen draw"),
    ];
    let mut chosen = None;
    for (is_start, label, name, tip) in choices {
        let tab = widgets::Tab::new(label, shows_start == is_start).show(ui).on_hover_text(tip);
        if widgets::name(&tab, &format!("{name} in {}", pane.title())).clicked() {
            chosen = Some(is_start);
        }
    }
    chosen
}

/// The hint in a pane that has nothing to show.
pub fn empty(ui: &mut Ui, text: &str) {
    widgets::padded_scroll(ui, 0.0, |ui| widgets::hint(ui, text));
}

const NO_DRAW: &str = "There is no draw yet. Add one with + in the Draw pane.";

/// The hint for an entry of `draws` that is no draw call.
fn why_no_vertices(draw: &Draw) -> Option<&'static str> {
    match draw.compute {
        Some(_) => Some("A dispatch has no vertices. Its blocks and images are in Uniforms."),
        None => draw.has_no_shaders().then_some("This only clears or copies, so it runs no shaders."),
    }
}

/// What single panes remember. Only each one's own module can see into its part.
#[derive(Default)]
pub struct PaneStates {
    log: log::State,
    matrices: matrices::State,
    memory: memory::State,
    textures: textures::State,
    vertices: vertices::State,
}
