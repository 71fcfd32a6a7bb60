//! Something for shaders to draw, and the attributes that feed their inputs from it.

use super::{parts::Shader, program::Program};
use crate::{
    counts::counted,
    glsl::{Declaration, Primitive, Scalar, Storage, Type, tree::Kind},
    import::Import,
    mesh::showing,
    preset::{
        Attribute, Buffer, CANVAS, Choice, Compare, Component, Data, Draw, Geometry, IndexType, Indices,
        Mode, Preset, Shape, Stage, Uniform, reals,
    },
    scene::{
        Scene,
        conventions::{self, Role},
    },
};

const MAT4: Type = Type { scalar: Scalar::Float, rows: 4, columns: 4 };

const SQUARE: [[f64; 2]; 4] = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]];
const TRIANGLE: [[f64; 2]; 3] = [[0.0, 0.5], [-0.5, -0.5], [0.5, -0.5]];
const COLORS: [[f64; 3]; 4] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [1.0, 1.0, 1.0]];

pub enum Body {
    /// Corners in clip space, in a buffer of that name which has just the columns that are wanted.
    Flat(&'static str, &'static [[f64; 2]]),
    /// A draw whose attributes are named for what they hold, and which is seen through the camera.
    Solid(Box<Draw>),
    /// So many vertices with no data, for a shader that goes by `gl_VertexID`.
    Bare(i64),
}

impl Body {
    pub const CANVAS: Self = Self::Flat(CANVAS, &SQUARE);

    /// A mesh's vertices have normals and UVs, whether its own draw reads them or not.
    pub fn of_mesh(mut draw: Draw) -> Self {
        let buffer = draw.attributes.first().map(|position| position.buffer.clone());
        draw.attributes.extend(buffer.iter().flat_map(|buffer| showing::columns(buffer)));
        Self::Solid(Box::new(draw))
    }

    pub fn suiting(program: &Program, import: &mut Import) -> Self {
        let first = &program.shaders[0];
        let roles: Vec<Option<Role>> = match first.stage {
            Stage::Vertex => program.inputs().iter().map(|name| Role::of(name)).collect(),
            _ => first.code.globals(Storage::In).map(|input| Role::of(&input.name)).collect(),
        };
        let takes = |role| roles.contains(&Some(role));
        let projects = program.shaders.iter().flat_map(|shader| shader.code.words()).any(|word| {
            let source = conventions::source(word, MAT4, None);
            matches!(
                source,
                Some(Uniform::Projection | Uniform::ViewProjection | Uniform::ModelViewProjection)
            )
        });
        let (body, what) = match first.stage {
            Stage::Vertex if roles.is_empty() => {
                let count = bare_count(first);
                (Self::Bare(count), counted(count, "vertex"))
            }
            _ if takes_quads(&program.shaders) => (Self::Flat("quad", &SQUARE), "a quad to draw".to_owned()),
            Stage::Vertex if projects && !takes(Role::Normal) && program.playground.is_some() => {
                solid(Shape::Grid, import)
            }
            Stage::Vertex if projects && !takes(Role::Normal) => solid(Shape::Cube, import),
            _ if takes(Role::Normal) && (projects || first.stage != Stage::Vertex) => {
                solid(Shape::Sphere, import)
            }
            Stage::Fragment if first.code.needs("v_normal", "MODEL_VERTEX_NORMAL") => {
                solid(Shape::Sphere, import)
            }
            Stage::Fragment => (Self::CANVAS, "a quad that covers the picture".to_owned()),
            _ if program
                .shaders
                .iter()
                .any(|shader| !matches!(shader.stage, Stage::Vertex | Stage::Fragment))
                || (takes(Role::Color) && !takes(Role::Uv)) =>
            {
                (Self::Flat("triangle", &TRIANGLE), "a triangle to draw".to_owned())
            }
            _ => (Self::Flat("quad", &SQUARE), "a quad to draw".to_owned()),
        };
        import.added(&first.input, None, what);
        body
    }

    pub fn is_solid(&self) -> bool {
        matches!(self, Self::Solid(_))
    }

    /// Whether the body has real data for this role, and not only a stand-in.
    pub fn has(&self, role: Role) -> bool {
        match self {
            Self::Flat(..) => matches!(role, Role::Position | Role::Uv),
            Self::Solid(draw) => column(draw, role).is_some(),
            Self::Bare(_) => false,
        }
    }

    /// `shaders` are the draw's, as they are compiled.
    pub fn feed(&self, draw: &mut Draw, shaders: &[Shader], import: &mut Import) {
        let inputs = roles(&shaders[0], import);
        match self {
            Self::Flat(name, corners) => feed_flat(draw, name, corners, &inputs, import),
            Self::Solid(solid) => {
                let Draw { indices, mode, count, model, state, .. } = Draw::clone(solid);
                *draw = Draw { indices, mode, count, model, state, ..draw.clone() };
                for (input, role) in inputs {
                    if let Some(attribute) = tangents(solid, &input.name, role, import) {
                        draw.attributes.push(Attribute { name: Some(input.name.clone()), ..attribute });
                        continue;
                    }
                    // Normals are the nearest thing to colours and tangents that every solid has.
                    let Some(attribute) = column(solid, role).or(column(solid, Role::Normal)) else {
                        continue;
                    };
                    if column(solid, role).is_none() || is_bitangent(&input.name) {
                        let what = format!("the normals as data for `{}`", input.name);
                        import.added(&shaders[0].input, None, what);
                    }
                    let is_wide = role == Role::Normal && input.type_name == "vec4";
                    let wide = is_wide.then(|| directions(attribute, import)).flatten();
                    let attribute = wide.unwrap_or_else(|| attribute.clone());
                    draw.attributes.push(Attribute { name: Some(input.name.clone()), ..attribute });
                }
            }
            Self::Bare(count) => {
                (draw.count, draw.mode) =
                    (Some(*count), if *count == 4 { Mode::TriangleStrip } else { Mode::Triangles })
            }
        }
        draw.mode = wanted_mode(shaders).unwrap_or(draw.mode);
    }
}

fn column(draw: &Draw, role: Role) -> Option<&Attribute> {
    draw.attributes.iter().find(|attribute| attribute.name.as_deref().and_then(Role::of) == Some(role))
}

/// The attribute for an input that asks for tangents, if the solid has any.
fn tangents(solid: &Draw, name: &str, role: Role, import: &mut Import) -> Option<Attribute> {
    let positions = column(solid, Role::Position).filter(|_| role == Role::Tangent && !is_bitangent(name))?;
    let geometry =
        import.preset.buffers[import.preset.buffer_index(&positions.buffer)?].data.geometry()?.clone();
    if let Geometry::File(path) = &geometry
        && import.preset.loaded_mesh(path).ok()?.why_no_tangents().is_some()
    {
        return None;
    }
    let buffer = Buffer { name: "tangents".to_owned(), data: Data::Tangents(geometry), ..Buffer::default() };
    Some(showing::tangent(add_buffer(buffer, import)))
}

fn is_bitangent(name: &str) -> bool {
    let name = name.replace('_', "").to_lowercase();
    name.contains("bitangent") || name.contains("binorm")
}

/// Three numbers would give a `vec4` a w of 1, and GeeXLab's shaders then move their normals like points.
fn directions(normals: &Attribute, import: &mut Import) -> Option<Attribute> {
    let vertices = &import.preset.buffers[import.preset.buffer_index(&normals.buffer)?];
    let data = Data::Normals(vertices.data.geometry()?.clone());
    let buffer = add_buffer(Buffer { name: "normals".to_owned(), data, ..Buffer::default() }, import);
    Some(Attribute { buffer, size: 4, stride: 16, ..Attribute::default() })
}

/// Where no name says which input is the position, it is the first.
fn roles<'a>(vertex: &'a Shader, import: &mut Import) -> Vec<(&'a Declaration, Role)> {
    let mut inputs: Vec<_> =
        vertex.code.globals(Storage::In).map(|input| (input, Role::of(&input.name))).collect();
    if !inputs.iter().any(|(_, role)| *role == Some(Role::Position)) {
        inputs.iter_mut().take(1).for_each(|(_, role)| *role = role.or(Some(Role::Position)));
    }
    let fed = |(input, role): (&'a Declaration, Option<Role>)| {
        let is_plain =
            input.glsl_type().is_some_and(|glsl_type| glsl_type.columns == 1 && !glsl_type.is_integer());
        if role.is_none() || !is_plain {
            let what = format!("the data for `{}`", input.name);
            import.left_out(&vertex.input, vertex.line_of(&input.name), what);
        }
        Some((input, role.filter(|_| is_plain)?))
    };
    inputs.into_iter().filter_map(fed).collect()
}

fn feed_flat(
    draw: &mut Draw,
    name: &str,
    corners: &[[f64; 2]],
    inputs: &[(&Declaration, Role)],
    import: &mut Import,
) {
    let values = |role: Role, nth: usize| match role {
        Role::Position => (vec!["x", "y"], corners[nth].to_vec()),
        Role::Uv => (vec!["u", "v"], corners[nth].map(|place| 0.5 + 0.5 * place).to_vec()),
        Role::Color => (vec!["r", "g", "b"], COLORS[nth].to_vec()),
        Role::Normal => (vec!["nx", "ny", "nz"], vec![0.0, 0.0, 1.0]),
        Role::Tangent => (vec!["tx", "ty", "tz"], vec![1.0, 0.0, 0.0]),
        Role::Count => (vec!["id"], vec![nth as f64]),
    };
    let mut roles: Vec<Role> = inputs.iter().map(|(_, role)| *role).collect();
    roles.sort();
    roles.dedup();
    let size = |role: &Role| values(*role, 0).0.len() as i64;
    let heading: String =
        roles.iter().flat_map(|&role| values(role, 0).0).map(|word| format!("{word:>4}  ")).collect();
    let rows = (0..corners.len()).map(|nth| {
        let numbers = roles.iter().flat_map(|&role| values(role, nth).1);
        format!(" {}\n", numbers.map(|number| format!("{number:>5},")).collect::<String>())
    });
    let buffer =
        add_numbers(name, format!("\n//{}\n{}", heading.trim_end(), rows.collect::<String>()), import);
    draw.attributes.extend(inputs.iter().map(|(input, role)| Attribute {
        name: Some(input.name.clone()),
        buffer: buffer.clone(),
        size: size(role),
        stride: 4 * roles.iter().map(size).sum::<i64>(),
        offset: 4 * roles.iter().take_while(|other| *other != role).map(size).sum::<i64>(),
        ..Attribute::default()
    }));
    draw.count = Some(corners.len() as i64);
    draw.mode = if corners.len() == 4 { Mode::TriangleStrip } else { Mode::Triangles };
}

fn solid(shape: Shape, import: &mut Import) -> (Body, String) {
    let order =
        Buffer { name: "indices".to_owned(), types: vec![Component::U32], data: Data::Indices(shape.into()) };
    let count =
        Scene::new(&Preset { buffers: vec![order.clone()], ..Preset::default() }).buffers()[0].bytes().len()
            / 4;
    let vertices =
        Buffer { name: "vertices".to_owned(), data: Data::Vertices(shape.into()), ..Buffer::default() };
    let attributes = showing::columns(&add_buffer(vertices, import));
    let indices =
        Indices { buffer: add_buffer(order, import), index_type: IndexType::U32, ..Indices::default() };
    let mut draw = Draw {
        attributes: attributes.into(),
        indices: Some(indices),
        count: Some(count as i64),
        ..Draw::default()
    };
    // A sky box puts itself at the far plane.
    draw.state.depth = Some(Compare::LessEqual);
    if shape == Shape::Cube {
        draw.model.rotate = reals([25.0, 35.0, 0.0]);
    }
    (Body::Solid(Box::new(draw)), format!("a {} to draw", shape.label().to_lowercase()))
}

/// The length of the shader's first array, which is likely to hold its corners, or else one triangle's worth.
fn bare_count(vertex: &Shader) -> i64 {
    let lengths = vertex.code.tree.all(Kind::Dimension).filter_map(|dimension| dimension.child(0)?.count());
    lengths.map(i64::from).find(|length| (3..=1024).contains(length)).unwrap_or(3)
}

/// What a geometry shader takes in, or points for a shader that is about them.
fn wanted_mode(shaders: &[Shader]) -> Option<Mode> {
    if shaders.iter().any(|shader| shader.stage.is_tessellation()) {
        return Some(Mode::Patches(if takes_quads(shaders) { 4 } else { 3 }));
    }
    let Some(geometry) = shaders.iter().find(|shader| shader.stage == Stage::Geometry) else {
        return shaders.iter().any(|shader| shader.code.mentions("gl_PointCoord")).then_some(Mode::Points);
    };
    let items = geometry.code.tree.all(Kind::LayoutItem);
    let words: Vec<&str> = items
        .filter(|item| item.ancestors().any(|outer| outer.is(&["in"])))
        .map(|item| item.text())
        .collect();
    let modes = [Mode::Points, Mode::Lines, Mode::LinesAdjacency, Mode::TrianglesAdjacency];
    modes.into_iter().find(|&mode| words.contains(&Primitive::of(mode).layout()))
}

fn takes_quads(shaders: &[Shader]) -> bool {
    shaders.iter().any(|shader| shader.stage == Stage::TessEvaluation && !shader.code.mentions("triangles"))
}

pub fn add_numbers(name: &str, numbers: String, import: &mut Import) -> String {
    add_buffer(
        Buffer { name: name.to_owned(), data: Data::Numbers(numbers.into()), ..Buffer::default() },
        import,
    )
}

/// Gives the buffer's name, or that of an equal one which the preset has already.
pub fn add_buffer(buffer: Buffer, import: &mut Import) -> String {
    let is_same = |other: &&Buffer| other.data == buffer.data && other.types == buffer.types;
    if let Some(same) = import.preset.buffers.iter().find(is_same) {
        return same.name.clone();
    }
    let name = import.preset.free_buffer_name(&buffer.name);
    import.preset.buffers.push(Buffer { name: name.clone(), ..buffer });
    name
}
