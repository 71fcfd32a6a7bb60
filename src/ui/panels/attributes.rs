//! Pane 2: one row for each `glVertexAttribPointer` call of the chosen draw.

use egui::{Align, Align2, Id, Rect, RichText, Ui, Vec2, vec2};

use super::{NO_DRAW, Pane, empty};
use crate::{
    explain,
    glsl::Input,
    preset::{Attribute, Draw, Field, FieldPath, Preset, limits},
    scene::DrawPlan,
    trace::Focus,
    ui::{
        panel_context::{Marks, PanelContext},
        paste,
        theme::{self, Palette},
        widgets::{self, Cell},
    },
};

const SIZE: f32 = 34.0;
const TYPE: f32 = 36.0;
/// What the type column takes from the others while a row has a packed type.
const PACKED: f32 = 60.0;
const NORM: f32 = 36.0;
const BYTES: f32 = 47.0;
const MORE: f32 = 18.0;
const FIXED: f32 = SIZE + TYPE + NORM + 2.0 * BYTES + MORE + 7.0 * theme::CELL_GAP;

pub fn header(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let Some((index, plan)) = cx.current_draw() else { return };
    if is_locked(cx, index) {
        return widgets::lock_sign(ui, Align2::RIGHT_CENTER, ui.max_rect().expand2(vec2(9.0, 0.0)));
    }
    widgets::tools(ui, |ui| {
        if widgets::add_tool(ui, "Add an attribute") {
            add(cx, index, plan.inputs_to_feed().next());
        }
        super::arrange::menu(ui, cx);
    });
}

fn is_locked(cx: &PanelContext<'_>, draw: usize) -> bool {
    cx.marks.guide.is_locked(&FieldPath::draw(draw).field(Field::ATTRIBUTES))
}

/// Enough for a usual name in each column, and for a handful of rows.
pub fn wanted_size(draw: &Draw, plan: &DrawPlan) -> Vec2 {
    let unfolded = draw.attributes.iter().filter(|attribute| is_unusual(attribute)).count();
    let offers = plan.inputs_to_feed().count();
    vec2(FIXED + 186.0, widgets::form_height((draw.attributes.len() + unfolded + offers).min(6)))
}

/// What is not at its default stays in sight.
fn is_unusual(attribute: &Attribute) -> bool {
    attribute.integer || attribute.divisor > 0 || attribute.column > 0 || !attribute.enabled
}

pub fn body(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    paste::show(ui, cx, Pane::Attributes);
    let Some((index, plan)) = cx.current_draw() else { return empty(ui, NO_DRAW) };
    let has_packed = cx.draft.draws[index].attributes.iter().any(|own| own.component.is_packed());
    let wider = if has_packed { PACKED } else { 0.0 };
    let has_lock_sign = is_locked(cx, index);
    widgets::padded_scroll(ui, FIXED + wider + 140.0, |ui| {
        let flexible = ui.available_width() - FIXED - wider;
        let widths = [(flexible * 0.55).floor(), (flexible * 0.45).floor(), TYPE + wider];
        let attributes = &mut cx.draft.draws[index].attributes;
        if !attributes.is_empty() {
            captions(ui, widths);
        }
        let mut removed = None;
        for (row, attribute) in attributes.iter_mut().enumerate() {
            let at = FieldPath::draw(index).attribute(row);
            let form = Form {
                at,
                row,
                label: attribute.label(),
                preset: cx.scene.preset(),
                plan,
                marks: cx.marks,
                has_lock_sign,
            };
            let top = ui.cursor().top();
            if form.show(ui, attribute, widths) {
                removed = Some(row);
            }
            let line = Rect::from_x_y_ranges(ui.max_rect().x_range(), top..=top + theme::CELL_HEIGHT);
            if cx.view.selection.focus().is_some_and(|focus| focus.attribute == Some(row)) {
                let mark = Rect::from_x_y_ranges(line.left() - 7.0..=line.left() - 3.0, line.y_range());
                ui.painter().rect_filled(mark, 2, Palette::of(ui).attribute(row));
            }
            if ui.rect_contains_pointer(line) {
                cx.view.selection.point(Focus::of_attribute(row));
            }
        }
        if let Some(row) = removed {
            attributes.remove(row);
        }
        ui.add_space(4.0);
        offers(ui, cx, index, plan);
    });
}

fn captions(ui: &mut Ui, [input, buffer, component]: [f32; 3]) {
    let columns = [
        ("input", input, Align::Min, "The vertex shader's input that this row feeds"),
        ("buffer", buffer, Align::Min, "The buffer whose bytes it reads"),
        ("size", SIZE, Align::Max, "How many components each vertex has, from 1 to 4"),
        ("type", component, Align::Min, "How to read the bytes of each component"),
        (
            "norm",
            NORM,
            Align::Center,
            "Normalized: map an integer type onto 0 to 1, or -1 to 1 if it is signed",
        ),
        (
            "stride",
            BYTES,
            Align::Max,
            "Bytes from one vertex to the next; 0 is tightly packed. Sums work: `5 * sizeof(float)`",
        ),
        ("offset", BYTES, Align::Max, "Bytes before the first vertex's first component. Sums work: `2 * 4`"),
    ];
    widgets::captions(ui, &columns);
}

/// One click for each input that the shader declares and nothing feeds.
fn offers(ui: &mut Ui, cx: &mut PanelContext<'_>, index: usize, plan: &DrawPlan) {
    for input @ Input { name, glsl_type, .. } in plan.inputs_to_feed() {
        let button = ui.button(widgets::prose(ui, &format!("+ Feed `{glsl_type} {name}`"), |_| None));
        if widgets::name(&button, &format!("Feed {name}")).clicked() {
            add(cx, index, Some(input));
        }
    }
    if plan.inputs_to_feed().next().is_none() && ui.cursor().top() + 20.0 < ui.clip_rect().bottom() {
        let any = !cx.draft.draws[index].attributes.is_empty();
        widgets::hint(
            ui,
            if any {
                "size counts components; stride and offset count bytes"
            } else {
                "The vertex shader reads no inputs."
            },
        );
    }
}

/// Gives an input, or a free location, its attributes and the data for them.
fn add(cx: &mut PanelContext<'_>, index: usize, input: Option<&Input>) {
    // In an exercise, the layout is the learner's to find.
    let is_solving = cx.view.study.is_solving(cx.draft);
    if let Some(fix) = explain::feeding(cx.scene, cx.plan, index, input).filter(|_| !is_solving) {
        fix.apply(cx.draft);
        return cx.view.tabs.show_change(cx.scene.preset(), cx.draft);
    }
    let buffer = cx.draft.buffers.get(cx.view.tabs.buffer).map(|buffer| buffer.name.clone());
    let attributes = &mut cx.draft.draws[index].attributes;
    let neighbour = attributes.iter().rfind(|own| Some(&own.buffer) == buffer.as_ref());
    let blank = Attribute {
        name: input.map(|input| input.name.clone()),
        location: input.is_none().then_some((attributes.len() as u32).min(limits::LOCATIONS - 1)),
        size: input.map_or(2, |input| input.glsl_type.rows as i64),
        stride: neighbour.map_or(0, |own| own.stride),
        // With no buffer to read, a constant keeps the draw legal.
        enabled: buffer.is_some(),
        buffer: buffer.unwrap_or_default(),
        ..Attribute::default()
    };
    let columns = input.into_iter().flat_map(|input| cx.plan.draws[index].unfed_columns(input));
    let columns = columns.chain(input.is_none().then_some(0));
    attributes.extend(columns.map(|column| Attribute { column, ..blank.clone() }));
}

struct Form<'a> {
    at: FieldPath,
    row: usize,
    label: String,
    preset: &'a Preset,
    plan: &'a DrawPlan,
    marks: Marks<'a>,
    has_lock_sign: bool,
}

impl Form<'_> {
    fn field<T>(&self, field: Field, width: f32, show: impl FnOnce(Cell<'_>) -> T) -> T {
        let name = format!("{} {field}", self.label);
        // A row that is locked as a whole has its padlock on the input.
        let is_row_locked = self.marks.guide.is_locked(&self.at);
        show(Cell::new(&name, width).at(&self.at.field(field), self.marks).under_lock_sign(is_row_locked))
    }

    /// Says whether the row is to be removed.
    fn show(&self, ui: &mut Ui, attribute: &mut Attribute, [input, buffer, component]: [f32; 3]) -> bool {
        let in_fold = |at: &FieldPath| {
            [Field::INTEGER, Field::DIVISOR, Field::COLUMN, Field::ENABLED]
                .iter()
                .any(|&field| *at == self.at.field(field))
        };
        let (fold, alarmed) =
            (Id::unique((&self.at, "fold")), self.marks.problems().any(|problem| in_fold(&problem.at)));
        let mut open = ui.data(|data| data.get_temp(fold)).unwrap_or(is_unusual(attribute) || alarmed);
        let was_open = open;
        open |= self.marks.arrival.is_some_and(|place| in_fold(&place.at));

        widgets::row(ui, |ui| {
            self.input(ui, attribute, input);
            ui.scope(|ui| {
                ui.multiply_opacity(if attribute.enabled { 1.0 } else { 0.45 });
                self.field(Field::BUFFER, buffer, |cell| {
                    cell.menu(ui, &attribute.buffer.clone(), |ui| {
                        for name in self.preset.buffers.iter().map(|buffer| &buffer.name) {
                            ui.selectable_value(
                                &mut attribute.buffer,
                                name.clone(),
                                RichText::new(name).monospace(),
                            );
                        }
                    })
                });
                self.field(Field::SIZE, SIZE, |cell| cell.integer(ui, &mut attribute.size));
                self.field(Field::TYPE, component, |cell| cell.choice(ui, &mut attribute.component));
                self.field(Field::NORMALIZED, NORM, |cell| cell.check(ui, &mut attribute.normalized));
                self.field(Field::STRIDE, BYTES, |cell| cell.integer(ui, &mut attribute.stride));
                self.field(Field::OFFSET, BYTES, |cell| cell.integer(ui, &mut attribute.offset));
            });
            ui.spacing_mut().button_padding.x = 4.0;
            let more = widgets::quiet_button(ui, if open { "▾" } else { "▸" })
                .on_hover_text("Divisor, integer, enabled and more");
            open ^= widgets::name(&more, &format!("More of {}", self.label)).clicked();
        });
        let before = attribute.clone();
        let removed = open && self.fold(ui, attribute);
        if open != was_open || *attribute != before {
            ui.data_mut(|data| data.insert_temp(fold, open));
        }
        removed
    }

    /// A name, or a number for a location.
    fn input(&self, ui: &mut Ui, attribute: &mut Attribute, width: f32) {
        let (palette, field) =
            (Palette::of(ui), if attribute.location.is_some() { Field::LOCATION } else { Field::NAME });
        let (color, cell_name) = (palette.attribute(self.row), format!("attribute {} input", self.row));
        let text = attribute
            .location
            .map(|location| location.to_string())
            .or(attribute.name.clone())
            .unwrap_or_default();
        let shown = match (attribute.location, self.plan.inputs.get(self.row)) {
            (Some(location), Some(Some(name))) => format!("{location}: {name}"),
            _ => self.label.clone(),
        };
        let parse = |text: &str| match (text.trim(), text.trim().parse()) {
            ("", _) => Err("Type an input's name, or its location".to_owned()),
            (_, Ok(location)) => Ok((None, Some(location))),
            (name, Err(_)) => Ok((Some(name.to_owned()), None)),
        };
        let cell = Cell::new(&cell_name, width)
            .at(&self.at.field(field), self.marks)
            .under_lock_sign(self.has_lock_sign)
            .id(Id::unique((&self.at, "input")));
        if let (_, Some(new)) =
            cell.left().shown_as(&shown).colors(color, palette.tint(color)).edit(ui, &text, None, parse)
        {
            (attribute.name, attribute.location) = new;
        }
    }

    fn fold(&self, ui: &mut Ui, attribute: &mut Attribute) -> bool {
        let caption = |ui: &mut Ui, text: &str, width, tip: &str| {
            widgets::caption(ui, text, width, Align::Max).on_hover_text(tip)
        };
        let removed = widgets::row(ui, |ui| {
            caption(ui, "enabled", 54.0, "A disabled input reads a constant, not a buffer");
            self.field(Field::ENABLED, 20.0, |cell| cell.check(ui, &mut attribute.enabled));
            caption(
                ui,
                "integer",
                48.0,
                "glVertexAttribIPointer: for int and uint inputs, with no conversion to float",
            );
            self.field(Field::INTEGER, 20.0, |cell| cell.check(ui, &mut attribute.integer));
            caption(ui, "divisor", 50.0, "0 moves on with each vertex; n moves on after every n instances");
            self.field(Field::DIVISOR, 30.0, |cell| cell.unsigned(ui, &mut attribute.divisor));
            caption(ui, "column", 54.0, "Which column of a matrix input this row feeds");
            self.field(Field::COLUMN, 30.0, |cell| cell.unsigned(ui, &mut attribute.column));
            ui.spacing_mut().button_padding.x = 5.0;
            widgets::name(&widgets::quiet_button(ui, "Remove"), &format!("Remove {}", self.label)).clicked()
        });
        if !attribute.enabled {
            widgets::row(ui, |ui| {
                caption(ui, "constant", 76.0, "What every vertex reads while the array is disabled");
                for (axis, value) in ["x", "y", "z", "w"].iter().zip(&mut attribute.constant.0) {
                    Cell::new(&format!("{} constant {axis}", self.label), 56.0)
                        .at(&self.at.field(Field::CONSTANT), self.marks)
                        .id(Id::unique((&self.at, axis)))
                        .real(ui, &mut value.0);
                }
            });
        }
        ui.add_space(4.0);
        removed
    }
}
