//! Pane 2: one row for each `glVertexAttribPointer` call of the chosen draw.

use egui::{Align, Align2, Id, Rect, Response, Ui, Vec2, vec2};
use egui_extras::{Size, Strip};

use super::{InputError, NO_DRAW, Pane, empty, why_no_vertices};
use crate::{
    explain,
    glsl::Input,
    preset::{Attribute, Buffer, Draw, Field, FieldPath, Preset, limits},
    scene::DrawPlan,
    trace::Focus,
    ui::{
        panel_context::{Marks, PanelContext},
        paste,
        theme::{self, Palette},
        widgets::{self, Cell, Column},
    },
};

/// The table scrolls sideways where it has less room than this.
const LEAST_WIDTH: f32 = 390.0;
/// What the type column needs besides, while a row has a packed type.
const PACKED_WIDTH: f32 = 60.0;

pub fn header(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    let Some((index, plan)) = cx.current_draw() else { return };
    if why_no_vertices(&cx.draft.draws[index]).is_some() {
        return;
    }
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
    vec2(418.0, widgets::form_height((draw.attributes.len() + unfolded + offers).min(6)))
}

/// Whether a field in the fold is not at its default, so that the fold starts open.
fn is_unusual(attribute: &Attribute) -> bool {
    attribute.integer || attribute.divisor > 0 || attribute.column > 0 || !attribute.enabled
}

pub fn body(ui: &mut Ui, cx: &mut PanelContext<'_>) {
    paste::show(ui, cx, Pane::Attributes);
    let Some((index, plan)) = cx.current_draw() else { return empty(ui, NO_DRAW) };
    if let Some(why) = why_no_vertices(&cx.draft.draws[index]) {
        return empty(ui, why);
    }
    let has_packed = cx.draft.draws[index].attributes.iter().any(|attribute| attribute.component.is_packed());
    let wider = if has_packed { PACKED_WIDTH } else { 0.0 };
    let (columns, has_lock_sign) = (columns(wider), is_locked(cx, index));
    widgets::padded_scroll(ui, LEAST_WIDTH + wider, |ui| {
        let attributes = &mut cx.draft.draws[index].attributes;
        if !attributes.is_empty() {
            widgets::table_header(ui, &columns);
        }
        let mut removed = None;
        for (row, attribute) in attributes.iter_mut().enumerate() {
            let at = FieldPath::draw(index).attribute(row);
            let (label, preset, marks) = (attribute.label(), cx.scene.preset(), cx.marks);
            let editor = RowEditor { at, row, label, preset, plan, marks, has_lock_sign };
            let top = ui.cursor().top();
            if editor.show(ui, attribute, &columns) {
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

fn columns(extra_for_type: f32) -> [Column; 8] {
    let normalized = "Normalized: map an integer type onto 0 to 1, or -1 to 1 if it is signed";
    let stride = "Bytes from one vertex to the next; 0 is tightly packed. Sums work: `5 * sizeof(float)`";
    let offset = "Bytes before the first vertex's first component. Sums work: `2 * 4`";
    let (input, component) = (Size::remainder().at_least(88.0), Size::exact(36.0 + extra_for_type));
    [
        Column::new("input", input, Align::Min, "The vertex shader's input that this row feeds"),
        Column::new("buffer", Size::remainder(), Align::Min, "The buffer whose bytes it reads"),
        Column::new(
            "size",
            Size::exact(34.0),
            Align::Max,
            "How many components each vertex has, from 1 to 4",
        ),
        Column::new("type", component, Align::Min, "How to read the bytes of each component"),
        Column::new("norm", Size::exact(36.0), Align::Center, normalized),
        Column::new("stride", Size::exact(47.0), Align::Max, stride),
        Column::new("offset", Size::exact(47.0), Align::Max, offset),
        Column::untitled(Size::exact(18.0)),
    ]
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
        let units = "size counts components; stride and offset count bytes";
        widgets::hint(ui, if any { units } else { "The vertex shader reads no inputs." });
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
    let neighbour = attributes.iter().rfind(|attribute| Some(&attribute.buffer) == buffer.as_ref());
    let blank = Attribute {
        name: input.map(|input| input.name.clone()),
        location: input.is_none().then_some((attributes.len() as u32).min(limits::LOCATIONS - 1)),
        size: input.map_or(2, |input| input.glsl_type.rows as i64),
        stride: neighbour.map_or(0, |neighbour| neighbour.stride),
        // With no buffer to read, a constant keeps the draw legal.
        enabled: buffer.is_some(),
        buffer: buffer.unwrap_or_default(),
        ..Attribute::default()
    };
    let columns = input.into_iter().flat_map(|input| cx.plan.draws[index].unfed_columns(input));
    let columns = columns.chain(input.is_none().then_some(0));
    attributes.extend(columns.map(|column| Attribute { column, ..blank.clone() }));
}

/// One attribute's row, and the fold under it.
struct RowEditor<'a> {
    at: FieldPath,
    row: usize,
    label: String,
    preset: &'a Preset,
    plan: &'a DrawPlan,
    marks: Marks<'a>,
    has_lock_sign: bool,
}

impl RowEditor<'_> {
    fn field(&self, ui: &mut Ui, field: Field, width: f32, show: impl FnOnce(Cell<'_>, &mut Ui) -> Response) {
        let name = format!("{} {field}", self.label);
        // A row that is locked as a whole has its padlock on the input.
        let is_row_locked = self.marks.guide.is_locked(&self.at);
        show(
            Cell::new(&name, width).at(&self.at.field(field), self.marks).under_lock_sign(is_row_locked),
            ui,
        );
    }

    /// The arguments of `glVertexAttribPointer`, which are faint while the array is disabled.
    fn pointer(&self, row: &mut Strip<'_, '_>, attribute: &mut Attribute) {
        let Attribute { buffer, size, component, normalized, stride, offset, enabled, .. } = attribute;
        let mut column = |field, show: &mut dyn FnMut(Cell<'_>, &mut Ui) -> Response| {
            row.cell(|ui| {
                ui.multiply_opacity(if *enabled { 1.0 } else { 0.45 });
                self.field(ui, field, ui.available_width(), show);
            })
        };
        column(Field::BUFFER, &mut |cell, ui| {
            cell.menu(ui, &buffer.clone(), |ui| {
                for Buffer { name, .. } in &self.preset.buffers {
                    widgets::code_option(ui, buffer, name.clone(), name);
                }
            })
        });
        column(Field::SIZE, &mut |cell, ui| cell.integer(ui, size));
        column(Field::TYPE, &mut |cell, ui| cell.choice(ui, component));
        column(Field::NORMALIZED, &mut |cell, ui| cell.check(ui, normalized));
        column(Field::STRIDE, &mut |cell, ui| cell.integer(ui, stride));
        column(Field::OFFSET, &mut |cell, ui| cell.integer(ui, offset));
    }

    /// Says whether the row is to be removed.
    fn show(&self, ui: &mut Ui, attribute: &mut Attribute, columns: &[Column]) -> bool {
        let in_fold = |at: &FieldPath| {
            [Field::INTEGER, Field::DIVISOR, Field::COLUMN, Field::ENABLED]
                .iter()
                .any(|&field| *at == self.at.field(field))
        };
        let (fold, has_problem) =
            (Id::unique((&self.at, "fold")), self.marks.problems().any(|problem| in_fold(&problem.at)));
        let mut open = ui.data(|data| data.get_temp(fold)).unwrap_or(is_unusual(attribute) || has_problem);
        let was_open = open;
        open |= self.marks.destination.is_some_and(|place| in_fold(&place.at));

        widgets::table_row(ui, columns, |mut row| {
            row.cell(|ui| self.input(ui, attribute));
            self.pointer(&mut row, attribute);
            row.cell(|ui| {
                ui.spacing_mut().button_padding.x = 4.0;
                let more = widgets::quiet_button(ui, if open { "▾" } else { "▸" })
                    .on_hover_text("Divisor, integer, enabled and more");
                open ^= widgets::name(&more, &format!("More of {}", self.label)).clicked();
            });
        });
        let before = attribute.clone();
        let removed = open && self.fold(ui, attribute);
        if open != was_open || *attribute != before {
            ui.data_mut(|data| data.insert_temp(fold, open));
        }
        removed
    }

    /// The input's name, or a number for its location.
    fn input(&self, ui: &mut Ui, attribute: &mut Attribute) {
        let (palette, field) =
            (Palette::of(ui), if attribute.location.is_some() { Field::LOCATION } else { Field::NAME });
        let (color, cell_name) = (palette.attribute(self.row), format!("attribute {} input", self.row));
        let location = attribute.location.map(|location| location.to_string());
        let text = location.or(attribute.name.clone()).unwrap_or_default();
        let shown = match (attribute.location, self.plan.inputs.get(self.row)) {
            (Some(location), Some(Some(name))) => format!("{location}: {name}"),
            _ => self.label.clone(),
        };
        let parse = |text: &str| match (text.trim(), text.trim().parse()) {
            ("", _) => Err(InputError::NoInput),
            (_, Ok(location)) => Ok((None, Some(location))),
            (name, Err(_)) => Ok((Some(name.to_owned()), None)),
        };
        let cell = Cell::filling(&cell_name)
            .at(&self.at.field(field), self.marks)
            .under_lock_sign(self.has_lock_sign)
            .id(Id::unique((&self.at, "input")));
        if let Some(new) = cell.shown_as(&shown).colors(color, palette.tint(color)).text(ui, &text, parse) {
            (attribute.name, attribute.location) = new;
        }
    }

    /// Says whether the row is to be removed.
    fn fold(&self, ui: &mut Ui, attribute: &mut Attribute) -> bool {
        let caption = |ui: &mut Ui, text: &str, width, tip: &str| {
            widgets::caption(ui, text, width, Align::Max).on_hover_text(tip)
        };
        let removed = widgets::row(ui, |ui| {
            caption(ui, "enabled", 54.0, "A disabled input reads a constant, not a buffer");
            self.field(ui, Field::ENABLED, 20.0, |cell, ui| cell.check(ui, &mut attribute.enabled));
            let tip = "glVertexAttribIPointer: for int and uint inputs, with no conversion to float";
            caption(ui, "integer", 48.0, tip);
            self.field(ui, Field::INTEGER, 20.0, |cell, ui| cell.check(ui, &mut attribute.integer));
            caption(ui, "divisor", 50.0, "0 moves on with each vertex; n moves on after every n instances");
            self.field(ui, Field::DIVISOR, 30.0, |cell, ui| cell.unsigned(ui, &mut attribute.divisor));
            caption(ui, "column", 54.0, "Which column of a matrix input this row feeds");
            self.field(ui, Field::COLUMN, 30.0, |cell, ui| cell.unsigned(ui, &mut attribute.column));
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
