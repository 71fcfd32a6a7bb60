//! A table of numbers by itself, as a preset that shows it.

use glam::DVec3;

use super::{
    Import, ImportError, Input,
    code::{Language, among},
    default_shaders, paste,
};
use crate::{
    mesh::far,
    preset::{Attribute, Buffer, Component, Data, Draw, FieldPath, Mode, Real, Text},
    vertex::Numbers,
};

/// More rows than this are a cloud of points, not triangles that someone has typed.
const MOST_TRIANGLE_ROWS: usize = 300;

/// What columns of these names hold, in the order of their components. ParaView and pandas number them.
const ROLES: [(&str, &[&str]); 4] = [
    (
        "position",
        &[
            "x posx px positionx pointsx easting longitude lon lng 0 points0 position0 pos0",
            "y posy py positiony pointsy northing latitude lat 1 points1 position1 pos1",
            "z posz pz positionz pointsz elevation altitude 2 points2 position2 pos2",
        ],
    ),
    (
        "color",
        &[
            "r red rgb0 rgba0 colors0",
            "g green rgb1 rgba1 colors1",
            "b blue rgb2 rgba2 colors2",
            "a alpha rgba3 colors3",
        ],
    ),
    ("normal", &["nx normalx normals0", "ny normaly normals1", "nz normalz normals2"]),
    ("uv", &["u s texu", "v t texv"]),
];

pub fn import(input: &Input, import: &mut Import) -> Result<(), ImportError> {
    let language = input.path.as_deref().and_then(Language::of_path);
    let pasted = paste::numbers_in(language, &input.text, "vertices")
        .map_err(|error| input.error(error.line, error.cause))?;
    pasted.remarks.iter().for_each(|remark| import.added(input, None, remark));
    let (mut text, types) = (Text::from(pasted.text), pasted.types.unwrap_or(vec![Component::F32]));
    let numbers = Numbers::new(&text, &types);
    let (count, first_row) = (numbers.count(), numbers.line(0).len());
    let has_rows = numbers.lines() > 1 && (2..=16).contains(&first_row) && count.is_multiple_of(first_row);
    let width = if has_rows {
        first_row
    } else {
        [3, 2].into_iter().find(|width| count.is_multiple_of(*width)).unwrap_or(1)
    };
    let named = (pasted.columns.len() == width).then(|| by_names(&pasted.columns)).flatten();
    let parts = match &named {
        Some(roles) => {
            let order = side_by_side(roles, width);
            if !order.is_sorted() {
                let names: Vec<&str> = order.iter().map(|&column| pasted.columns[column].as_str()).collect();
                text = reordered(&numbers, &order, &names);
                let why = "since an attribute reads numbers that stand side by side";
                import.added(input, None, format!("the columns in the order `{}`, {why}", names.join(", ")));
            }
            let place = |column: usize| order.iter().position(|other| *other == column).unwrap_or(column);
            roles.iter().map(|(role, columns)| (*role, place(columns[0]), columns.len())).collect()
        }
        None => by_width(width),
    };
    let is_float = types.iter().all(|component| matches!(component, Component::F32 | Component::F64));
    let moved = is_float.then(|| moved_to_origin(&text, width, parts[0])).flatten();
    if let Some((new, origin)) = &moved {
        text = new.clone();
        import.added(input, None, far::remark(*origin));
    }
    let attribute = |&(name, first, size): &Part| Attribute {
        name: Some(format!("a_{name}")),
        buffer: "vertices".to_owned(),
        size: size as i64,
        component: numbers.component(first),
        stride: numbers.byte_offset(width) as i64,
        offset: numbers.byte_offset(first) as i64,
        ..Attribute::default()
    };
    let rows = count / width;
    let mode =
        if rows.is_multiple_of(3) && rows <= MOST_TRIANGLE_ROWS { Mode::Triangles } else { Mode::Points };
    let shown: Vec<Part> = parts.into_iter().take(2).collect();
    let attributes = shown.iter().map(attribute).collect();
    let mut draw = Draw { attributes, mode, count: Some(rows as i64), ..Draw::default() };
    import.preset.buffers.push(Buffer { name: "vertices".to_owned(), types, data: Data::Numbers(text) });
    default_shaders::shaders(&import.preset, &mut draw, moved.is_some());
    import.preset.draws.push(draw);
    import.came_from(FieldPath::buffer(0), input, 1);

    let layout: Vec<String> = shown
        .iter()
        .map(|(name, first, size)| format!("{} to {} as the {name}", first + 1, first + size))
        .collect();
    let how = if named.is_some() { "by their names" } else { "as a guess" };
    let kind = if mode == Mode::Points { "points" } else { "triangles" };
    let layout = layout.join(" and ");
    let text = format!("shaders and a draw of {kind}, which read each row's numbers {layout}, {how}");
    import.added(input, None, text);
    Ok(())
}

/// What some columns are, the first of them, and how many.
type Part = (&'static str, usize, usize);

/// Whether a heading is one of these names. `Pos X (m)` is `posx`, and `x1` is `x1` or `x`.
fn is_called(heading: &str, names: &str) -> bool {
    let without_unit = heading.split(['(', '[']).next().unwrap_or_default();
    let bare = without_unit.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    among(&bare, names) || among(&bare.replace(char::is_numeric, ""), names)
}

/// Each role with its columns, the position first.
fn by_names(headings: &[String]) -> Option<Vec<(&'static str, Vec<usize>)>> {
    let found = |(role, components): &(&'static str, &[&str])| {
        let column = |names: &&str| headings.iter().position(|heading| is_called(heading, names));
        let columns: Vec<usize> = components.iter().map_while(column).collect();
        (columns.len() > 1).then_some((*role, columns))
    };
    found(&ROLES[0]).map(|_| ROLES.iter().filter_map(found).collect())
}

/// The old column for each new place. A role's columns gather where the first of them stood.
fn side_by_side(roles: &[(&str, Vec<usize>)], width: usize) -> Vec<usize> {
    let mut order = Vec::new();
    for column in 0..width {
        if !order.contains(&column) {
            let role = roles.iter().find(|(_, columns)| columns.contains(&column));
            order.extend(role.map_or(&[column][..], |(_, columns)| columns));
        }
    }
    order
}

/// The old heading is among the comments, so the new one goes right above the numbers.
fn reordered(numbers: &Numbers, order: &[usize], names: &[&str]) -> Text {
    let word = |number: usize| numbers.word(number - number % order.len() + order[number % order.len()]);
    let mut text =
        numbers.with_words((0..numbers.count()).map(|number| (number, word(number)))).unwrap_or_default();
    text.make_mut().insert_str(numbers.span(0).start, &format!("// Now in the order {}\n", names.join(", ")));
    text
}

/// The text with round numbers taken off its positions, and those numbers, if floats would spoil its shape.
fn moved_to_origin(text: &Text, width: usize, (_, first, size): Part) -> Option<(Text, DVec3)> {
    let exact = Numbers::new(text, &[Component::F64]);
    let starts = || (first..exact.count()).step_by(width);
    let place = |start: usize| {
        DVec3::from_array([0, 1, 2].map(|axis| if axis < size { exact.value(start + axis) } else { 0.0 }))
    };
    let read =
        |origin: DVec3| Ok(starts().map(|start| (place(start) - origin).as_vec3()).collect::<Vec<_>>());
    let (_, origin) = far::read_precisely(read, |places| Box::new(places.iter().copied())).ok()?;
    let word = |number: usize, axis: usize| {
        // The subtraction leaves digits past those that a double held.
        let decimals = (13.0 - origin[axis].abs().log10()).clamp(0.0, 13.0) as usize;
        let moved = format!("{:.decimals$}", exact.value(number) - origin[axis]);
        (number, Real(moved.parse::<f64>().unwrap_or_default() + 0.0).to_string())
    };
    let words = starts().flat_map(|start| {
        (0..size).filter(|&axis| origin[axis] != 0.0).map(move |axis| word(start + axis, axis))
    });
    Some((exact.with_words((origin != DVec3::ZERO).then_some(words)?)?, origin))
}

fn by_width(width: usize) -> Vec<Part> {
    match width {
        4 => vec![("position", 0, 2), ("uv", 2, 2)],
        5 => vec![("position", 0, 2), ("color", 2, 3)],
        6.. => vec![("position", 0, 3), ("color", 3, 3)],
        _ => vec![("position", 0, width)],
    }
}
