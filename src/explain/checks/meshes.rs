//! A shape or a file that gives nothing, and a mesh that lacks what a shader reads of it.

use crate::{
    counts::{counted, grouped},
    explain::{Case, Finding, Fix, rule::rules},
    mesh::{Mesh, NORMAL, UV},
    preset::{Field, FieldPath, Mode},
    scene::Feed,
    vertex::Block,
};

rules! {
    "Meshes";
    Error NO_DATA "no-data" "A buffer whose file is missing or damaged, or whose shape cannot be built, is empty. The rest of the preset still draws.";
    Warning NO_UVS "mesh-has-no-uvs" "UVs say where on a texture each vertex lies. Many files have none, and STL never has. Zeros stand in for them, so the whole mesh samples one texel.";
    Warning NO_NORMALS "mesh-has-no-normals" "Lighting needs to know which way a surface faces. Points and lines have no faces to work that out from, so zeros stand in, and `normalize` makes NaN of those.";
    Note PARTLY_DRAWN "mesh-partly-drawn" "A draw's count stays as it is when its mesh file is saved again with more in it. With no count, a draw takes all that there is.";
    Note COMPUTED_NORMALS "normals-computed" "A mesh with no normals gets them from its triangles, smooth except where faces meet at more than 40°. Your own program would have to do the same.";
}

pub fn missing(case: &Case<'_, '_>) -> Option<Finding> {
    let uvs = reading(case, UV, |mesh| !mesh.has_uvs).map(|(at, file, input)| {
        let detail = format!("`{input}` is (0, 0) at every vertex, so a texture shows as one colour. Export it with UVs, or work some out from the position.");
        Finding::new(NO_UVS, at, format!("`{file}` has no UVs"), detail)
    });
    let normals = || {
        let (at, file, input) =
            reading(case, NORMAL, |mesh| !mesh.has_normals && mesh.mode != Mode::Triangles)?;
        let detail = format!(
            "It has no triangles to compute them from either, so `{input}` is (0, 0, 0) at every vertex."
        );
        Some(Finding::new(NO_NORMALS, at, format!("`{file}` has no normals"), detail))
    };
    uvs.filter(|finding| !case.allows(finding)).or_else(normals)
}

pub fn computed_normals(case: &Case<'_, '_>) -> Option<Finding> {
    let (at, file, input) = reading(case, NORMAL, |mesh| !mesh.has_normals && mesh.mode == Mode::Triangles)?;
    let detail = format!("`{input}` gets ones that are computed from its triangles.");
    Some(Finding::new(COMPUTED_NORMALS, at, format!("`{file}` has no normals of its own"), detail))
}

/// The only draw of a mesh file stops before its end.
pub fn partly_drawn(case: &Case<'_, '_>) -> Option<Finding> {
    let (preset, call, held) = (case.preset(), case.call()?, case.planned().natural_count?);
    let (buffer, noun) = match call.indices {
        Some(indices) => (indices.buffer, "index"),
        None => (call.feeds.first()?.buffer, "vertex"),
    };
    let (file, _) = preset.buffers[buffer].data.file().filter(|_| !case.scene.buffers()[buffer].is_raw())?;
    let is_alone = preset.draws.iter().filter(|draw| preset.reads(draw, buffer)).count() == 1;
    (is_alone && (call.asked as usize) < held).then(|| {
        let detail = format!("`count` is {}, and there are {}.", grouped(call.asked), counted(held, noun));
        case.finding(PARTLY_DRAWN, Field::COUNT, format!("Only a part of `{file}` is drawn"), detail)
            .with_fix(Fix::draw("Draw all of it", case.index, |draw| draw.count = None))
    })
}

/// The buffer, the file and the input, where the shader reads this column of a mesh that `lacks` it.
fn reading<'a>(
    case: &'a Case<'_, '_>,
    column: usize,
    lacks: impl Fn(&Mesh) -> bool,
) -> Option<(FieldPath, &'a str, String)> {
    case.call()?.feeds.iter().find_map(|&Feed { attribute, buffer, pointer, .. }| {
        let numbers = &case.scene.buffers()[buffer];
        let Some(Block::Vertices(mesh)) = numbers.block() else { return None };
        let file = case.preset().buffers[buffer].data.geometry()?.label();
        (numbers.number_at(pointer.offset_bytes) % numbers.longest_line().max(1) == column && lacks(mesh))
            .then(|| (FieldPath::buffer(buffer).field(Field::DATA), file, case.name_of(attribute)))
    })
}
