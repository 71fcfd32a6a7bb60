//! Every kind of mistake, as an edit of a correct preset.

use vertexlab::preset::{
    Attribute, Blend, Compare, Component::*, Face, IndexType, Mode, Real, Rgba, Uniform, Winding, reals,
};

use super::{
    dice::Dice,
    generator::{Arrangement, Dialect, Role, Sample, bytes, index_bytes},
};

/// The fields that may be blamed, from the draw unless they start with `buffers` or `camera`.
/// `None` where the mistake cannot be made in this preset.
type Blame = Option<Vec<String>>;

pub struct Kind {
    pub name: &'static str,
    /// Whether the preset says enough to get the intended picture back.
    pub determined: bool,
    /// Whether it is so often meant that it only gets a note.
    pub noted: bool,
    pub make: fn(&mut Sample, &mut Dice) -> Blame,
}

const fn mendable(name: &'static str, make: fn(&mut Sample, &mut Dice) -> Blame) -> Kind {
    Kind { name, determined: true, noted: false, make }
}

const fn open(name: &'static str, make: fn(&mut Sample, &mut Dice) -> Blame) -> Kind {
    Kind { name, determined: false, noted: false, make }
}

impl Kind {
    const fn only_a_note(self) -> Self {
        Self { noted: true, ..self }
    }
}

pub const LAYOUT: &[Kind] = &[
    mendable("stride in components", |s, dice| {
        s.one_or_all(dice, &["stride"], |a| a.stride > 0, |a| a.stride /= bytes(a.component))
    }),
    mendable("offset in components", |s, dice| {
        s.one_or_all(dice, &["offset"], |a| a.offset > 0, |a| a.offset /= bytes(a.component))
    }),
    mendable("stride and offset in components", |s, _| {
        s.all(&["stride", "offset"], |a| {
            (a.stride, a.offset) = (a.stride / bytes(a.component), a.offset / bytes(a.component));
        })
    }),
    mendable("stride and offset swapped", |s, dice| {
        s.one_or_all(dice, &["stride", "offset"], |_| true, |a| (a.stride, a.offset) = (a.offset, a.stride))
    }),
    mendable("stride 0 when interleaved", |s, dice| {
        s.one_or_all(dice, &["stride"], shares, |a| a.stride = 0)
    }),
    mendable("stride 0 on matrix columns", |s, _| s.in_role(Role::Matrix, &["stride"], |a| a.stride = 0)),
    mendable("stride of one attribute", |s, dice| {
        s.one_or_all(dice, &["stride"], shares, |a| a.stride = own(a))
    }),
    mendable("stride misses unused columns", |s, _| {
        let first = s.draw.attributes[0].clone();
        let together = |a: &Attribute| a.buffer == first.buffer && a.enabled;
        let used = s.draw.attributes.iter().filter(|a| together(a)).map(|a| a.offset + own(a)).max()?;
        // Data on one line would not show that there are other columns.
        need(used < first.stride && s.tables[s.table_of(&first.buffer)].wrap.is_none())?;
        s.all(&["stride"], |a| a.stride = if together(a) { used } else { a.stride })
    }),
    mendable("stride disagrees", |s, dice| {
        let slip = dice.pick(&[-4, 4, 8]);
        s.one(dice, &["stride"], shares, |a| a.stride += slip)
    }),
    mendable("offset forgotten", |s, dice| {
        s.one_or_all(dice, &["offset"], |a| a.offset > 0, |a| a.offset = 0)
    }),
    mendable("wrong block offset", |s, dice| {
        need(s.arrangement == Arrangement::Planar)?;
        let (count, slip) = (s.vertices as i64, dice.below(3));
        let wrong = |a: &mut Attribute| a.offset = a.offset / count * [1, count - 1, count + 1][slip];
        s.one(dice, &["offset"], |a| a.offset > 0 && a.divisor == 0, wrong)
    }),
    mendable("size in bytes", |s, dice| s.one_or_all(dice, &["size"], |_| true, |a| a.size = own(a))),
    mendable("doubles read as floats", |s, dice| {
        let table = dice.any((0..s.tables.len()).filter(|&table| s.tables[table].types == [F32]))?;
        s.tables[table].types = vec![F64];
        let readers = s.draw.attributes.iter().enumerate().filter(|(_, a)| a.buffer == s.tables[table].name);
        let mut blame: Vec<_> = readers.map(|(index, _)| format!("attributes[{index}].type")).collect();
        blame.push(format!("buffers[{table}].types"));
        Some(blame)
    }),
    mendable("bytes read as floats", |s, dice| {
        let mut blame = s.one(dice, &["type"], |a| a.normalized, |a| a.component = F32)?;
        blame.extend((0..s.tables.len()).map(|table| format!("buffers[{table}].types")));
        Some(blame)
    }),
    mendable("floats read as integers", |s, dice| {
        let wrong = dice.pick(&[I32, U32, U8, I16, F16]);
        s.one(dice, &["type"], |a| a.component == F32, |a| a.component = wrong)
    }),
    mendable("normalized missing", |s, dice| {
        s.one(dice, &["normalized"], |_| true, |a| a.normalized = false)
    }),
    mendable("integer through the float pointer", |s, dice| {
        s.one(dice, &["integer"], |_| true, |a| a.integer = false)
    }),
    mendable("float through the integer pointer", |s, dice| {
        s.one(dice, &["integer"], |_| true, |a| a.integer = true)
    }),
    mendable("divisor missing", |s, dice| s.one_or_all(dice, &["divisor"], |_| true, |a| a.divisor = 0)),
    mendable("divisor on a vertex attribute", |s, dice| {
        s.one(dice, &["divisor"], |_| true, |a| a.divisor = 1)
    }),
    mendable("divisor on the wrong attribute", |s, _| {
        let mut blame = s.in_role(Role::Shift, &["divisor"], |a| a.divisor = 0)?;
        blame.extend(s.in_role(Role::Position, &["divisor"], |a| a.divisor = 1)?);
        Some(blame)
    }),
    open("input unfed", |s, dice| {
        s.draw.attributes.remove(dice.below(s.inputs.len()));
        at(&["attributes", "vertex"])
    }),
    mendable("input disabled", |s, dice| s.one(dice, &["enabled"], |_| true, |a| a.enabled = false)),
    mendable("input misspelt", |s, dice| {
        let index = dice.below(s.inputs.len());
        let name = s.draw.attributes[index].name.as_mut()?;
        *name = misspelt(name, dice)?;
        at(&[&format!("attributes[{index}].name")])
    }),
    mendable("input at a free location", |s, dice| {
        let free = (s.inputs.len() + dice.below(2)) as u32;
        s.one(dice, &["location"], |a| a.location.is_some(), |a| a.location = Some(free))
    }),
    mendable("input at another's location", |s, _| {
        let [first, second, ..] = &mut s.draw.attributes[..] else { return None };
        second.location = Some(first.location?);
        at(&["attributes[0].location", "attributes[1].location"])
    }),
    mendable("two locations swapped", |s, _| {
        let [first, second, ..] = &mut s.draw.attributes[..] else { return None };
        // Inputs of one type can be swapped on purpose.
        need(first.location.is_some() && first.size != second.size && !s.vertex.contains("in vec4"))?;
        std::mem::swap(&mut first.location, &mut second.location);
        at(&["attributes[0].location", "attributes[1].location"])
    }),
    open("input optimized away", |s, _| {
        // Its only use is in an output that the fragment shader has stopped reading.
        need(s.geometry.is_none())?;
        s.attribute(Role::Colour)?;
        s.in_fragment(&format!("vec4({}, 1.0)", s.varying), "vec4(1.0)")?;
        at(&["attributes"])
    })
    .only_a_note(),
    open("number missing from a row", |s, dice| {
        let table = dice.below(s.tables.len());
        need(s.tables[table].wrap.is_none() && s.tables[table].rows.len() > 2)?;
        let row = dice.below(s.tables[table].rows.len());
        let row = Some(&mut s.tables[table].rows[row]).filter(|row| row.len() > 1)?;
        row.remove(dice.below(row.len()));
        at(&[&format!("buffers[{table}].data")])
    }),
];

pub const DRAW: &[Kind] = &[
    mendable("count in floats", |s, dice| {
        let all = s.tables[0].rows.concat().len() / s.vertices;
        let each = dice.pick(&[all as i64, s.draw.attributes[0].size]);
        need(s.draw.indices.is_none())?;
        s.recount(|count| count * each)
    }),
    mendable("count in bytes", |s, _| {
        let first = &s.draw.attributes[0];
        let each =
            s.draw.indices.as_ref().map_or(first.stride.max(own(first)), |i| index_bytes(i.index_type));
        s.recount(|count| count * each)
    }),
    mendable("count in triangles", |s, _| {
        need(s.draw.mode == Mode::Triangles)?;
        s.recount(|count| count / 3)
    }),
    mendable("count as an end position", |s, dice| {
        need(s.draw.mode == Mode::Triangles && s.draw.indices.is_none() && s.vertices > 3 && !s.partial)?;
        s.draw.first = 3 * dice.within(1..=s.vertices / 3 - 1) as i64;
        s.draw.count = Some(s.vertices as i64 - s.draw.first);
        s.mark_as_intended();
        s.draw.count = Some(s.vertices as i64);
        at(&["count", "first"])
    }),
    mendable("count of vertices, not indices", |s, _| {
        let vertices = s.vertices as i64;
        need(s.draw.indices.is_some() && s.draw.mode == Mode::Triangles)?;
        s.recount(|_| vertices)
    }),
    mendable("leftover vertices", |s, _| {
        need(matches!(s.draw.mode, Mode::Triangles | Mode::Lines))?;
        s.recount(|count| count - 1)
    }),
    mendable("zero instances", |s, _| {
        s.draw.instances = 0;
        at(&["instances"])
    }),
    mendable("indices stored as floats", |s, _| {
        let table = s.index_table()?;
        s.tables[table].types = vec![F32];
        at(&[&format!("buffers[{table}].types"), "indices.type"])
    }),
    mendable("indices read too wide", |s, dice| s.read_indices_as(dice, |wrong, right| wrong > right)),
    mendable("indices read too narrow", |s, dice| s.read_indices_as(dice, |wrong, right| wrong < right)),
    mendable("indices start at 1", |s, _| {
        let table = s.index_table()?;
        s.tables[table].rows.iter_mut().flatten().for_each(|index| *index += 1.0);
        at(&[&format!("buffers[{table}].data")])
    }),
    mendable("indices overflow their type", |s, _| {
        let table = s.index_table().filter(|_| s.vertices > 256 && !s.partial)?;
        s.tables[table].types = vec![U8];
        s.draw.indices.as_mut()?.index_type = IndexType::U8;
        at(&[&format!("buffers[{table}]"), "indices.type"])
    }),
    open("index out of range", |s, dice| {
        let table = s.index_table()?;
        let row = dice.below(s.tables[table].rows.len());
        s.tables[table].rows[row][0] = (s.vertices + dice.pick(&[0, 1, 30])) as f64;
        at(&[&format!("buffers[{table}].data")])
    }),
    mendable("index offset not in bytes", |s, dice| {
        let triangles = s.draw.count.filter(|&count| count > 3 && s.draw.mode == Mode::Triangles)? / 3;
        need(!s.partial)?;
        let skipped = 3 * dice.within(1..=triangles as usize - 1) as i64;
        let width = index_bytes(s.draw.indices.as_ref()?.index_type);
        // Six bytes are also three 16-bit indices: a sub-range like any other.
        need(skipped % (3 * width) != 0)?;
        s.draw.count = Some(triangles * 3 - skipped);
        s.draw.indices.as_mut()?.offset = skipped * width;
        s.mark_as_intended();
        s.draw.indices.as_mut()?.offset = skipped;
        at(&["indices.offset"])
    }),
];

pub const BLANK: &[Kind] = &[
    open("w is 0", |s, _| {
        need(!s.camera && s.draw.instances == 1 && s.draw.uniforms.is_empty())?;
        let line = s.vertex.lines().find(|line| line.contains("gl_Position ="))?.to_owned();
        s.in_vertex(&line, &line.replace("1.0);", "0.0);"))
    }),
    open("NaN", |s, dice| {
        s.in_vertex("void main", "uniform float extent;\nvoid main")?;
        let spoilt = dice.pick(&["*= extent / extent", "= normalize(gl_Position.xy * extent)"]);
        s.then(&format!("gl_Position.xy {spoilt};"))?;
        at(&["vertex", "uniforms"])
    }),
    open("pixel coordinates", |s, _| {
        need(!s.camera && s.draw.instances == 1)?;
        let table =
            s.move_corners(|at| at[..2].iter_mut().for_each(|x| *x = (*x * 200.0 + 700.0).round()))?;
        at(&["vertex", &table])
    }),
    open("z outside the clip volume", |s, dice| {
        need(!s.camera && s.draw.instances == 1 && s.attribute(Role::Position)?.size > 2)?;
        let z = dice.pick(&[-5.0, -2.0, 1.5, 10.0]);
        at(&["vertex", &s.move_corners(|at| at[2] = z)?])
    }),
    open("outside near or far", |s, dice| {
        need(s.camera)?;
        let (field, value) = dice.pick(&[("camera.near", 10.0), ("camera.far", 1.0)]);
        *(if value > 1.0 { &mut s.around.camera.near } else { &mut s.around.camera.far }) = Real(value);
        at(&[field])
    }),
    open("behind the camera", |s, _| {
        need(s.camera)?;
        s.draw.model.translate = s.around.camera.eye.map(|Real(x)| Real(x * 2.5));
        at(&["camera", "model"])
    }),
    open("all in one place", |s, dice| {
        need(s.draw.mode != Mode::Points && s.dialect != Dialect::WebGl1)?;
        s.then(
            dice.pick(&["gl_Position.xy *= float(1 / 2);", "gl_Position.xy *= float(gl_VertexID / 5000);"]),
        )
    }),
    mendable("all culled", |s, dice| {
        // One that spins shows its other side in time.
        need(s.is_filled() && !s.solid && !s.draw.model.spins())?;
        (s.draw.state.cull, s.draw.state.front) =
            dice.pick(&[(Some(Face::Front), Winding::Ccw), (Some(Face::Back), Winding::Cw)]);
        at(&["state"])
    }),
    mendable("mixed winding", |s, dice| {
        need(s.draw.mode == Mode::Triangles && s.draw.state.cull.is_some() && !s.partial)?;
        let table =
            s.index_table().or((s.tables.len() == 1 && s.arrangement != Arrangement::Planar).then_some(0))?;
        let rows = &mut s.tables[table].rows;
        if s.draw.indices.is_some() {
            let triangle = dice.any((0..rows.len()).filter(|_| rows.len() > 1))?;
            rows[triangle].swap(1, 2);
        } else {
            let triangle = dice.any((0..rows.len() / 3).filter(|_| rows.len() > 3))?;
            rows.swap(3 * triangle + 1, 3 * triangle + 2);
        }
        at(&["state", &format!("buffers[{table}].data")])
    }),
    open("rejected by the depth test", |s, dice| {
        s.draw.state.depth = Some(dice.pick(&[Compare::Greater, Compare::Never, Compare::Equal]));
        at(&["state"])
    }),
    open("all discarded", |s, _| {
        s.in_fragment("void main() {\n", "void main() {\n    if (gl_FragCoord.x > 0.0) discard;\n")
    }),
    open("all transparent", |s, _| {
        s.draw.state.blend = Some(Blend::over());
        s.in_fragment(", 1.0);", ", 0.0);")?;
        at(&["fragment", "state"])
    }),
    open("the background's colour", |s, _| {
        need(s.is_alone())?;
        s.around.clear = Rgba(reals([0.2, 0.4, 0.6, 1.0]));
        s.in_fragment(", 1.0);", " * 0.0 + vec3(0.2, 0.4, 0.6), 1.0);")?;
        at(&["fragment", "clear"])
    }),
    open("no point size", |s, _| {
        need(s.geometry.is_none())?;
        let line = s.vertex.lines().find(|line| line.contains("gl_PointSize"))?.to_owned();
        s.in_vertex(&line, "")
    }),
    open("matrix unset", |s, _| {
        s.draw.uniforms.pop_first()?;
        at(&["uniforms", "vertex"])
    }),
    open("matrix zero", |s, _| {
        *s.draw.uniforms.values_mut().next()? = Uniform::Value(vec![Real(0.0); 16]);
        at(&["uniforms"])
    }),
    mendable("matrix typed row by row", |s, _| {
        let Uniform::Value(numbers) = s.draw.uniforms.values_mut().next()? else { return None };
        *numbers = (0..16).map(|at| numbers[at % 4 * 4 + at / 4]).collect();
        at(&["uniforms"])
    }),
];

pub const SHADERS: &[Kind] = &[
    mendable("names differ between stages", |s, dice| {
        let slip = misspelt(s.varying, dice)?;
        s.vertex = s.vertex.replace(s.varying, &dice.pick(&[slip, "outTone".into()]));
        at(&["vertex", "geometry", "fragment"])
    }),
    open("types differ between stages", |s, _| {
        s.in_fragment(" vec3 ", " vec4 ")?;
        s.in_fragment(", 1.0);", ".rgb, 1.0);")?;
        at(&["vertex", "geometry", "fragment"])
    }),
    open("output never written", |s, _| {
        let line = s.vertex.lines().find(|line| line.contains(&format!("{} =", s.varying)))?.to_owned();
        s.in_vertex(&line, "")
    }),
    mendable("no #version", |s, _| {
        let line =
            s.vertex.lines().next().filter(|line| line.starts_with('#') && s.geometry.is_none())?.to_owned();
        s.in_vertex(&line, "")?;
        s.in_fragment(&line, "")?;
        at(&["vertex", "fragment"])
    }),
    mendable("geometry input against the mode", |s, dice| {
        s.geometry.as_ref()?;
        need(matches!(s.draw.mode, Mode::Points | Mode::Lines | Mode::Triangles))?;
        s.draw.mode = dice.pick(&[Mode::Points, Mode::Lines, Mode::Triangles]);
        at(&["mode", "geometry"])
    }),
    // Below one primitive, merely drawing it corrupts Mesa's heap.
    mendable("max_vertices too small", |s, dice| s.limit_vertices(dice.within(3..=5))),
    mendable("max_vertices too large", |s, dice| s.limit_vertices(dice.pick(&[2000, 100_000]))),
    open("nothing emitted", |s, _| s.in_geometry("EmitVertex();", "")),
    open("outputs not rewritten", |s, _| {
        let line = s.geometry.as_ref()?.lines().find(|line| line.contains("emittedColor ="))?.to_owned();
        s.in_geometry(&line, "")?;
        s.in_geometry("void main() {\n", &format!("void main() {{\n    emittedColor = {}[0];\n", s.varying))
    }),
    mendable("precision missing", |s, _| s.in_fragment("precision mediump float;\n", "")),
    mendable("1 for 1.0 in ES", |s, dice| {
        need(s.dialect != Dialect::Core)?;
        s.then(dice.pick(&[
            "gl_Position.x *= 1;",
            "float zoom = 1;\n    gl_Position.xy *= zoom;",
            "gl_Position.y = gl_Position.y * 2 / 2.0;",
        ]))
    }),
    mendable("another dialect's words", |s, dice| match (s.dialect, dice.below(3)) {
        (Dialect::WebGl1, 0) => s.in_vertex("attribute ", "in "),
        (Dialect::WebGl1, _) => s.in_fragment("varying ", "in "),
        (Dialect::Es3, 0) => s.in_vertex("\nin ", "\nattribute "),
        (Dialect::Es3, 1) => s.in_fragment("\nin ", "\nvarying "),
        (Dialect::Es3, _) => {
            let declared = s.fragment.lines().find(|line| line.starts_with("out "))?.to_owned();
            s.in_fragment(&declared, "")?;
            s.in_fragment(declared.trim_end_matches(';').rsplit(' ').next()?, "gl_FragColor")
        }
        (Dialect::Core, _) => s.in_fragment("vec4(", "float4("),
    }),
    mendable("characters from a web page", |s, dice| match dice.below(4) {
        0 => s.in_vertex("    gl_Position", "\u{a0}\u{a0}gl_Position"),
        1 => s.in_fragment(" = ", "\u{a0}= "),
        2 => s.then("gl_Position.x = gl_Position.x \u{2212} 0.0;"),
        _ => s.in_vertex("void main", "\u{201c}void main").and(s.in_vertex(";\n}", ";\n}\u{201d}")),
    }),
    mendable("misspelt name", |s, dice| {
        let name = dice.pick(&["gl_Position", s.varying, s.inputs[0].1, "vec4"]);
        let (head, body) = s.vertex.split_once("void main")?;
        need(body.contains(name))?;
        s.vertex = format!("{head}void main{}", body.replacen(name, &misspelt(name, dice)?, 1));
        at(&["vertex"])
    }),
    open("semicolon missing", |s, _| {
        s.in_vertex(&format!(";\n    {} =", s.varying), &format!("\n    {} =", s.varying))
    }),
];

fn need(condition: bool) -> Option<()> {
    condition.then_some(())
}

fn at(fields: &[&str]) -> Blame {
    Some(fields.iter().map(|field| field.to_string()).collect())
}

fn own(attribute: &Attribute) -> i64 {
    attribute.size * bytes(attribute.component)
}

fn shares(attribute: &Attribute) -> bool {
    attribute.stride > own(attribute)
}

fn misspelt(name: &str, dice: &mut Dice) -> Option<String> {
    need(name.len() > 3)?;
    let (mut letters, at) = (name.as_bytes().to_vec(), dice.within(2..=name.len() - 2));
    match dice.below(4) {
        0 => drop(letters.remove(at)),
        1 => letters.swap(at, at + 1),
        2 => letters.insert(at, letters[at]),
        _ => letters[at] ^= if letters[at].is_ascii_alphabetic() { 0x20 } else { 0 },
    }
    String::from_utf8(letters).ok().filter(|wrong| wrong != name && !wrong.contains("__"))
}

fn replace(source: &mut String, old: &str, new: &str) -> Option<()> {
    need(source.contains(old) && old != new)?;
    *source = source.replacen(old, new, 1);
    Some(())
}

impl Sample {
    fn mark_as_intended(&mut self) {
        self.intended = Some(self.preset());
    }

    /// Blames `fields` of each attribute that the edit changes.
    fn edit(&mut self, fields: &[&str], mut edit: impl FnMut(usize, &mut Attribute)) -> Blame {
        let mut blame = Vec::new();
        for (index, attribute) in self.draw.attributes.iter_mut().enumerate().filter(|(_, a)| a.enabled) {
            let before = attribute.clone();
            edit(index, attribute);
            if *attribute != before {
                blame.extend(fields.iter().map(|field| format!("attributes[{index}].{field}")));
            }
        }
        (!blame.is_empty()).then_some(blame)
    }

    fn all(&mut self, fields: &[&str], edit: impl Fn(&mut Attribute)) -> Blame {
        self.edit(fields, |_, attribute| edit(attribute))
    }

    fn one(
        &mut self,
        dice: &mut Dice,
        fields: &[&str],
        fits: fn(&Attribute) -> bool,
        edit: impl Fn(&mut Attribute),
    ) -> Blame {
        let chosen = dice.any((0..self.inputs.len()).filter(|&index| fits(&self.draw.attributes[index])))?;
        self.edit(fields, |index, attribute| need(index == chosen).map_or((), |()| edit(attribute)))
    }

    /// A slip hits one attribute, and a misunderstanding all of them.
    fn one_or_all(
        &mut self,
        dice: &mut Dice,
        fields: &[&str],
        fits: fn(&Attribute) -> bool,
        edit: impl Fn(&mut Attribute),
    ) -> Blame {
        match dice.chance(50) {
            true => self.one(dice, fields, fits, edit),
            false => self.all(fields, |attribute| need(fits(attribute)).map_or((), |()| edit(attribute))),
        }
    }

    fn in_role(&mut self, role: Role, fields: &[&str], edit: impl Fn(&mut Attribute)) -> Blame {
        let inputs = self.inputs.clone();
        self.edit(fields, |index, attribute| need(inputs[index].0 == role).map_or((), |()| edit(attribute)))
    }

    fn attribute(&self, role: Role) -> Option<&Attribute> {
        Some(&self.draw.attributes[self.inputs.iter().position(|input| input.0 == role)?])
    }

    fn is_filled(&self) -> bool {
        matches!(self.draw.mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)
    }

    fn recount(&mut self, wrong: impl Fn(i64) -> i64) -> Blame {
        need(!self.partial)?;
        self.draw.count = Some(wrong(self.draw.count?));
        at(&["count"])
    }

    fn index_table(&self) -> Option<usize> {
        Some(self.table_of(&self.draw.indices.as_ref()?.buffer))
    }

    fn read_indices_as(&mut self, dice: &mut Dice, fits: fn(i64, i64) -> bool) -> Blame {
        let table = self.index_table()?;
        let right = &mut self.draw.indices.as_mut()?.index_type;
        let types = [IndexType::U8, IndexType::U16, IndexType::U32];
        *right =
            dice.any(types.into_iter().filter(|&wrong| fits(index_bytes(wrong), index_bytes(*right))))?;
        at(&["indices.type", &format!("buffers[{table}].types")])
    }

    /// Edits the position in each row, and gives the path of that data.
    fn move_corners(&mut self, edit: impl Fn(&mut [f64])) -> Option<String> {
        let position = self.attribute(Role::Position)?;
        need(position.offset == 0 && position.component == F32)?;
        let table = self.table_of(&position.buffer);
        self.tables[table].rows[..self.vertices].iter_mut().for_each(|row| edit(row));
        Some(format!("buffers[{table}].data"))
    }

    fn in_vertex(&mut self, old: &str, new: &str) -> Blame {
        replace(&mut self.vertex, old, new).and(at(&["vertex"]))
    }

    fn in_geometry(&mut self, old: &str, new: &str) -> Blame {
        replace(self.geometry.as_mut()?, old, new).and(at(&["geometry"]))
    }

    fn in_fragment(&mut self, old: &str, new: &str) -> Blame {
        replace(&mut self.fragment, old, new).and(at(&["fragment"]))
    }

    /// Adds a last statement to the vertex shader.
    fn then(&mut self, statement: &str) -> Blame {
        self.in_vertex(";\n}", &format!(";\n    {statement}\n}}"))
    }

    fn limit_vertices(&mut self, most: usize) -> Blame {
        let (_, rest) = self.geometry.as_ref()?.split_once("max_vertices")?;
        let old = format!("max_vertices{}", rest.split_once(')')?.0);
        self.in_geometry(&old, &format!("max_vertices = {most}"))
    }
}
