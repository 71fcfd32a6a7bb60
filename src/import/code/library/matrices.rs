//! The matrix libraries of tutorials: GLM and its ports, gl-matrix, twgl's `m3` and `m4`, pyrr, linmath,
//! cglm, cgmath, glam and JOML. They differ in where the result goes, and hardly in what it is.

use glam::{DMat3, DMat4, DVec3, DVec4};

use crate::import::code::{Call, Heap, Language, List, Shape, Value, among, vector_type, without_prefix};

/// Where a library puts what it has worked out.
#[derive(Clone, Copy, PartialEq)]
enum Destination {
    Returned,
    FirstArgument,
    LastArgument,
    /// The matrix that is the first operand, be that the receiver or an argument.
    InPlace,
}

pub fn call(heap: &mut Heap, call: &Call<'_>) -> Option<Value> {
    let (qualifier, mut arguments) = (call.qualifier(), call.arguments.to_vec());
    let is_matrix = |value: &Value| heap.list(value).is_some_and(|list| list.shape == Shape::Matrix);
    let receiver = call.receiver.filter(|value| {
        heap.list(value).is_some_and(|list| matches!(list.shape, Shape::Matrix | Shape::Vector))
    });
    let prefixed = ["mat4x4", "glmmat4", "glm"]
        .iter()
        .find_map(|prefix| Some((*prefix, call.plain.strip_prefix(prefix)?)));
    let is_gl_matrix =
        among(qualifier, "mat4 mat3 vec2 vec3 vec4") && !among(call.plain, "create clone fromvalues");
    let (name, destination) = match prefixed.filter(|_| call.name.contains('_')) {
        Some(("mat4x4", name @ "translateinplace")) => (&name[..9], Destination::InPlace),
        Some(("mat4x4", name)) => (name, Destination::FirstArgument),
        Some((_, name)) if among(name, "translate rotate scale identity") => (name, Destination::InPlace),
        Some((_, name)) => (name, Destination::LastArgument),
        None if among(qualifier, "m3 m4") && has_destination(heap, call) => {
            (call.plain, Destination::LastArgument)
        }
        None if is_gl_matrix => (call.plain, gl_matrix_destination(heap, call)),
        None if receiver.is_some_and(is_matrix)
            && matches!(call.language(), Language::Java | Language::JavaScript) =>
        {
            (call.plain, Destination::InPlace)
        }
        None if call.receiver.is_some() && receiver.is_none() && qualifier.is_empty() => return None,
        None => (call.plain, Destination::Returned),
    };
    let target = match destination {
        Destination::FirstArgument if !arguments.is_empty() => Some(arguments.remove(0)),
        Destination::LastArgument => arguments.pop(),
        Destination::InPlace => receiver.or(arguments.first()).cloned(),
        _ => None,
    };
    // `setRotate` starts from the identity, where `rotate` multiplies.
    arguments.splice(..0, receiver.filter(|_| !name.starts_with("set")).cloned());
    let name = without_prefix(name, "createfrom create from make set");
    // `mat4.create()` is the identity.
    let name = if name.is_empty() && among(qualifier, "mat3 mat4") { "identity" } else { operation(name)? };
    let operand = |argument| heap.numbers(argument).filter(|numbers| numbers.len() <= 16);
    let operands: Vec<Vec<f64>> = arguments.iter().map(operand).collect::<Option<_>>()?;
    let numbers = work_out(&Library::of(call), name, operands)?;
    let Some(target) = target else {
        return Some(made(heap, &numbers, call.language() == Language::JavaScript));
    };
    let is_flat = heap.list(&target)?.items.first().is_none_or(|first| first.list().is_none());
    let result = made(heap, &numbers, is_flat);
    heap.change(target.list()?).items = heap.items(&result)?;
    Some(target)
}

/// twgl takes one more matrix, for the result.
fn has_destination(heap: &Heap, call: &Call<'_>) -> bool {
    let operands = match operation(call.plain) {
        Some("multiply") => 2,
        Some("inverse" | "transpose" | "copy") => 1,
        _ => 0,
    };
    call.arguments.len() > operands && call.arguments.last().is_some_and(|last| heap.count(last) >= 9)
}

/// Before its version 2, gl-matrix had the result last, or else changed the matrix itself.
fn gl_matrix_destination(heap: &Heap, call: &Call<'_>) -> Destination {
    let is_step = ["translate", "rotate", "scale"].iter().any(|step| call.plain.starts_with(step));
    match call.arguments {
        [Value::Number(_), ..] => Destination::LastArgument,
        [_, second, ..] if is_step && call.qualifier().starts_with("mat") && heap.count(second) < 9 => {
            Destination::InPlace
        }
        _ => Destination::FirstArgument,
    }
}

/// The ways in which a library differs from GLM.
struct Library {
    /// The rows of a matrix that is made from nothing.
    side: usize,
    takes_degrees: bool,
    /// pyrr turns the other way, and multiplies in the other order.
    is_pyrr: bool,
    /// In twgl, `lookAt` places the camera and so is the inverse of the others', and flat matrices turn clockwise.
    is_twgl: bool,
    is_linmath: bool,
    /// nalgebra's port of GLM has the aspect before the angle.
    has_aspect_first: bool,
    is_vectors: bool,
}

impl Library {
    fn of(call: &Call<'_>) -> Self {
        let qualifier = call.qualifier();
        let is_old_lens = qualifier == "mat4"
            && call.plain == "perspective"
            && matches!(call.arguments, [Value::Number(_), ..]);
        let is_script = call.language() == Language::JavaScript;
        Self {
            side: if among(qualifier, "m3 mat3 Mat3 Matrix3 matrix33") { 3 } else { 4 },
            // The libraries of two textbooks, one with methods and one with bare functions, and old gl-matrix.
            takes_degrees: is_script && (qualifier.is_empty() || is_old_lens),
            is_pyrr: among(qualifier, "matrix44 Matrix44"),
            is_twgl: among(qualifier, "m3 m4"),
            is_linmath: call.name.starts_with("mat4x4_"),
            has_aspect_first: qualifier == "glm" && call.language() == Language::Rust,
            is_vectors: vector_type(qualifier).is_some_and(|shape| shape.columns == 1) || qualifier == "v3",
        }
    }
}

/// One name for each operation.
fn operation(name: &str) -> Option<&'static str> {
    let names = [
        "identity eye",
        "translate translation",
        "scale scaling nonuniformscale scaleaniso",
        "rotate rotation axisangle",
        "rotatex xrotate xrotation rotationx anglex",
        "rotatey yrotate yrotation rotationy angley",
        "rotatez zrotate zrotation rotationz anglez",
        "perspective perspectiverhgl perspectiveprojection perspectiveprojectionmatrix perspectivefieldofview",
        "ortho orthographic orthographicrhgl orthogonalprojection orthogonalprojectionmatrix",
        "lookat lookatrh",
        "projection",
        "multiply mul mult",
        "inverse invert",
        "transpose",
        "copy dup",
        "transformpoint",
        "transformvector",
        "normalize normalized normalise",
        "cross",
        "dot",
        "add addvectors",
        "subtract sub subtractvectors",
    ];
    names.iter().find(|spellings| among(name, spellings)).and_then(|spellings| spellings.split(' ').next())
}

fn work_out(library: &Library, name: &str, mut operands: Vec<Vec<f64>>) -> Option<Vec<f64>> {
    let first = operands.first().and_then(|first| matrix(first)).filter(|_| !library.is_vectors);
    let side = if first.is_some() { operands.remove(0).len().isqrt() } else { library.side };
    let numbers = operands.concat();
    let vector = |at: usize| Some(DVec3::from_slice(numbers.get(at..at + 3)?));
    let angle = |angle: f64| match () {
        () if library.takes_degrees => angle.to_radians(),
        () if library.is_pyrr => -angle,
        () => angle,
    };
    let turn = |axis: DVec3, by: f64| Some(DMat4::from_axis_angle(axis.try_normalize()?, angle(by)));
    let flat = |matrix: DMat3| Some(DMat4::from_mat3(matrix));
    let step = match (name, &numbers[..], first) {
        ("normalize", [_, _, _], None) => return Some(vector(0)?.normalize_or_zero().to_array().into()),
        ("cross", [_, _, _, _, _, _], None) => return Some(vector(0)?.cross(vector(3)?).to_array().into()),
        ("dot", [_, _, _, _, _, _], None) => return Some(vec![vector(0)?.dot(vector(3)?)]),
        ("add", [_, _, _, _, _, _], None) => return Some((vector(0)? + vector(3)?).to_array().into()),
        ("subtract", [_, _, _, _, _, _], None) => return Some((vector(0)? - vector(3)?).to_array().into()),
        _ if library.is_vectors => return None,
        ("identity", ..) => return Some(columns(DMat4::IDENTITY, side)),
        ("inverse", [], Some(first)) => return Some(columns(first.inverse(), side)),
        ("transpose", [], Some(first)) => return Some(columns(first.transpose(), side)),
        ("transformpoint", [_, _, _] | [_, _, _, _], Some(first)) => {
            return Some(first.project_point3(vector(0)?).to_array().into());
        }
        ("transformvector", [_, _, _, _], Some(first)) => {
            return Some((first * DVec4::from_slice(&numbers)).to_array().into());
        }
        ("copy", [], Some(first)) => return Some(columns(first, side)),
        ("multiply", _, Some(first)) if library.is_pyrr => {
            return Some(columns(matrix(&numbers)? * first, side));
        }
        ("multiply", _, Some(_)) => matrix(operands.first()?)?,
        ("translate", &[x, y], _) if side == 3 => flat(DMat3::from_translation([x, y].into()))?,
        ("scale", &[x, y], _) if side == 3 => flat(DMat3::from_scale([x, y].into()))?,
        ("rotate", &[by], _) if side == 3 => flat(DMat3::from_angle(if library.is_twgl { -by } else { by }))?,
        ("projection", &[width, height], _) => {
            flat(DMat3::from_cols_array(&[2.0 / width, 0.0, 0.0, 0.0, -2.0 / height, 0.0, -1.0, 1.0, 1.0]))?
        }
        ("translate", [_, _, _], _) => DMat4::from_translation(vector(0)?),
        ("scale", [_, _, _], _) => DMat4::from_scale(vector(0)?),
        ("scale", &[all], _) => DMat4::from_scale(DVec3::splat(all)),
        // The axis comes first where it is a vector there, and in linmath.
        ("rotate", &[.., by], _) if numbers.len() == 4 && (operands[0].len() == 3 || library.is_linmath) => {
            turn(vector(0)?, by)?
        }
        ("rotate", &[by, _, _, _], _) => turn(vector(1)?, by)?,
        ("rotatex", &[by], _) => turn(DVec3::X, by)?,
        ("rotatey", &[by], _) => turn(DVec3::Y, by)?,
        ("rotatez", &[by], _) => turn(DVec3::Z, by)?,
        ("perspective", &[fov, aspect, near, far], _) => {
            let (fov, aspect) = if library.has_aspect_first { (aspect, fov) } else { (fov, aspect) };
            let fov = if library.is_pyrr { fov.to_radians() } else { angle(fov) };
            DMat4::perspective_rh_gl(fov, aspect, near, far)
        }
        ("ortho", &[left, right, bottom, top], _) => {
            DMat4::orthographic_rh_gl(left, right, bottom, top, -1.0, 1.0)
        }
        ("ortho", &[left, right, bottom, top, near, far], _) => {
            DMat4::orthographic_rh_gl(left, right, bottom, top, near, far)
        }
        ("lookat", _, _) if numbers.len() == 9 => {
            let view = DMat4::look_at_rh(vector(0)?, vector(3)?, vector(6)?);
            if library.is_twgl { view.inverse() } else { view }
        }
        _ => return None,
    };
    Some(columns(first.unwrap_or_default() * step, side))
}

/// A 3 × 3 one is the corner of a 4 × 4 one.
fn matrix(numbers: &[f64]) -> Option<DMat4> {
    match numbers.len() {
        9 => Some(DMat4::from_mat3(DMat3::from_cols_slice(numbers))),
        16 => Some(DMat4::from_cols_slice(numbers)),
        _ => None,
    }
}

fn columns(matrix: DMat4, side: usize) -> Vec<f64> {
    matrix.to_cols_array_2d().iter().take(side).flat_map(|column| column[..side].to_vec()).collect()
}

fn made(heap: &mut Heap, numbers: &[f64], is_flat: bool) -> Value {
    match numbers {
        [only] => Value::real(*only),
        _ if is_flat || numbers.len() <= 4 => heap.vector(numbers.iter().copied()),
        _ => {
            let columns = numbers.chunks(numbers.len().isqrt());
            let columns = columns.map(|column| heap.vector(column.iter().copied())).collect();
            heap.add(List::of(columns, Shape::Matrix))
        }
    }
}

/// A matrix times a matrix or a vector.
pub fn product(heap: &mut Heap, left: &Value, right: &Value) -> Option<Value> {
    let (left, mut right) = (heap.numbers(left)?, heap.numbers(right)?);
    let (side, left) = (left.len().isqrt(), matrix(&left)?);
    let numbers = if right.len() == side {
        right.resize(4, 0.0);
        (left * DVec4::from_slice(&right)).to_array()[..side].to_vec()
    } else {
        columns(left * matrix(&right)?, side)
    };
    Some(made(heap, &numbers, false))
}

pub fn transposed(heap: &mut Heap, of: &Value) -> Option<Value> {
    let (numbers, side) = (heap.numbers(of)?, heap.list(of)?.items.len());
    (numbers.len() == side * side).then_some(())?;
    Some(made(heap, &columns(matrix(&numbers)?.transpose(), side), false))
}
