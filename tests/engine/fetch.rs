//! What a vertex shader receives, read back from the driver as bits in pixels.

use proptest::{collection::vec, prelude::*, sample::select};
use vertexlab::{
    preset::{Choice, Component, Mode, Preset},
    scene::Picture,
    vertex::Pointer,
};

use crate::support::{Drawn, Lab, assert_none, draw, preset, samples, text};

const SIZE: [u32; 2] = [64, 32];

/// Each vertex of each instance gets 4 × 4 pixels: a row for each component, a byte in each red.
fn probe(input: &str, bits: &str, data: &str, fields: &str) -> Preset {
    let vertex = format!(
        "#version 330 core
        in {input} a;
        flat out uvec4 bits;
        void main() {{
            bits = {bits};
            gl_PointSize = 4.0;
            gl_Position = vec4((gl_VertexID + 0.5) / 8.0 - 1.0, 1.0 - (gl_InstanceID + 0.5) / 4.0, 0, 1);
        }}"
    );
    let fragment = "#version 330 core
        flat in uvec4 bits;
        out vec4 color;
        void main() {
            ivec2 at = ivec2(gl_FragCoord.xy) % 4;
            color = vec4(float(bits[3 - at.y] >> (8 * at.x) & 255u) / 255.0, 1, 0, 1);
        }";
    let draws = vec![draw(&vertex, fragment, &format!("mode: Points, {fields}"))];
    Preset { draws, ..preset(&format!("buffers: [{data}]")) }
}

fn received(picture: &Picture, vertex: usize, instance: usize) -> Option<[u32; 4]> {
    let pixel = |x: usize, y: usize| picture.pixel((4 * vertex + x) as u32, (4 * instance + y) as u32);
    let component = |y| u32::from_le_bytes([0, 1, 2, 3].map(|x| pixel(x, y)[0]));
    (pixel(0, 0)[1] == 255).then(|| [0, 1, 2, 3].map(component))
}

fn width(component: Component) -> usize {
    format!("{component:?}")[1..].parse::<usize>().unwrap() / 8
}

/// The specification's conversions, worked out from the bits.
fn convert(bytes: &[u8], component: Component, normalized: bool) -> f64 {
    let raw = bytes.iter().rev().fold(0u64, |raw, &byte| raw << 8 | u64::from(byte));
    let (whole, values) = (raw as f64, 256f64.powi(bytes.len() as i32));
    match component {
        Component::F64 => f64::from_bits(raw) as f32 as f64,
        Component::F32 => f32::from_bits(raw as u32).into(),
        Component::F16 => {
            let magnitude = match (raw >> 10 & 31, (raw & 1023) as f64 / 1024.0) {
                (0, fraction) => fraction * 2f64.powi(-14),
                (31, 0.0) => f64::INFINITY,
                (31, _) => f64::NAN,
                (exponent, fraction) => (1.0 + fraction) * 2f64.powi(exponent as i32 - 15),
            };
            if raw >> 15 == 1 { -magnitude } else { magnitude }
        }
        Component::U8 | Component::U16 | Component::U32 if normalized => whole / (values - 1.0),
        Component::U8 | Component::U16 | Component::U32 => whole,
        _ => {
            let signed = if whole >= values / 2.0 { whole - values } else { whole };
            if normalized { (signed / (values / 2.0 - 1.0)).max(-1.0) } else { signed }
        }
    }
}

#[test]
fn every_layout_reads_its_bytes() {
    let mut formats = Vec::new();
    for &component in Component::PLAIN {
        let is_float = format!("{component:?}").starts_with('F');
        for size in 1..=4 {
            formats.extend([(component, size, false, false), (component, size, true, false)]);
            formats.extend((!is_float).then_some((component, size, size == 2, true)));
        }
    }
    // The ends of each range, and the top bytes of ordinary floats, come up often.
    let byte = prop_oneof![any::<u8>(), select(&[0, 0, 0x7f, 0x80, 0xff, 0x3f, 0x40, 0xbf, 0xc0][..])];
    let stride = prop_oneof![1 => Just(0), 4 => 1..40usize, 1 => 250..257usize];
    let divisor = select(&[0usize, 0, 0, 1, 2, 3][..]);
    let layouts = (vec(byte, 2600), stride, 0..13usize, divisor, 0..4usize, 1..7usize, 1..6usize);

    let mut lab = Lab::new();
    for (&(component, size, normalized, integer), layout) in
        formats.iter().chain(&formats).zip(samples(layouts))
    {
        let (mut bytes, stride, offset, divisor, first, count, instances) = layout;
        let (width, signed) = (width(component), format!("{component:?}").starts_with('I'));
        let element = |vertex: usize, instance: usize| instance.checked_div(divisor).unwrap_or(vertex);
        let start = |element: usize| offset + element * if stride == 0 { size * width } else { stride };
        // The last element needs no padding after it.
        bytes.truncate(start(element(first + count - 1, instances - 1)) + size * width);

        let (input, bits) = match (integer, signed) {
            (false, _) => ("vec4", "floatBitsToUint(a)"),
            (true, true) => ("ivec4", "uvec4(a)"),
            (true, false) => ("uvec4", "a"),
        };
        let numbers = bytes.iter().map(u8::to_string).collect::<Vec<_>>().join(" ");
        let fields = format!(
            "first: {first}, count: {count}, instances: {instances}, attributes: [(name: \"a\", buffer: \"b\", \
             size: {size}, type: {component:?}, normalized: {normalized}, integer: {integer}, \
             stride: {stride}, offset: {offset}, divisor: {divisor})]"
        );
        let preset =
            probe(input, bits, &format!("(name: \"b\", types: [U8], data: Numbers({numbers:?}))"), &fields);
        let Drawn { picture, problems, .. } = lab.draw(&preset, SIZE);
        assert_eq!(problems, [], "{fields}");
        let pointer = Pointer::new(&preset.draws[0].attributes[0]).unwrap();

        for (vertex, instance) in (0..16).flat_map(|vertex| (0..8).map(move |instance| (vertex, instance))) {
            let bits = received(&picture, vertex, instance);
            let is_drawn = (first..first + count).contains(&vertex) && instance < instances;
            assert_eq!(bits.is_some(), is_drawn, "vertex {vertex}, instance {instance}: {fields}");
            let Some(bits) = bits else { continue };
            let mut expected = [0.0, 0.0, 0.0, 1.0];
            let stored = bytes[start(element(vertex, instance))..].chunks(width).take(size);
            for (value, bytes) in expected.iter_mut().zip(stored) {
                *value = convert(bytes, component, normalized && !integer);
            }
            let driver = bits.map(|bits| match input {
                "vec4" => f64::from(f32::from_bits(bits)),
                "ivec4" => f64::from(bits as i32),
                _ => f64::from(bits),
            });
            // llvmpipe in Mesa 22.3 departs from the specification twice: it takes an unnormalized u32
            // for signed, and lets a type's lowest value normalize to a little under -1.
            let driver = driver.map(|value| match (component, normalized && !integer) {
                (Component::U32, false) if value < 0.0 => value + 2f64.powi(32),
                (Component::I8 | Component::I16, true) if value > -1.01 => value.max(-1.0),
                _ => value,
            });
            let ours = pointer.fetch(&bytes, pointer.element(vertex as u32, instance as u32)).unwrap();
            let same = |(a, b): (&f64, f64)| {
                let slack = match () {
                    () if integer || b.is_infinite() => 0.0,
                    () if normalized && component.is_integer() => 3e-7,
                    () => b.abs() * 1e-6 + 1e-37,
                };
                *a == b || (a - b).abs() <= slack || (a.is_nan() && b.is_nan())
            };
            assert!(
                [driver, ours].iter().all(|found| found.iter().zip(expected).all(same)),
                "vertex {vertex}: expected {expected:?}, driver {driver:?}, fetch {ours:?}: {fields}"
            );
        }
        assert_eq!(pointer.fetch(&bytes, element(first + count - 1, instances - 1) + 1), None);
    }
}

#[test]
fn packed_types_give_four_components() {
    let (signed, unsigned) = (Component::I2_10_10_10, Component::U2_10_10_10);
    // From the top: w, z, y, x.
    let word = 0b11_1000000001_0111111111_0000000101u32;
    let cases = [
        (unsigned, false, [5.0, 511.0, 513.0, 3.0]),
        (unsigned, true, [5.0 / 1023.0, 511.0 / 1023.0, 513.0 / 1023.0, 1.0]),
        (signed, false, [5.0, 511.0, -511.0, -1.0]),
        (signed, true, [5.0 / 511.0, 1.0, -1.0, -1.0]),
    ];
    let mut lab = Lab::new();
    let data = format!(r#"(name: "b", types: [U32], data: Numbers("0 0 {word:#x}"))"#);
    for (component, normalized, expected) in cases {
        let fields = format!(
            r#"attributes: [(name: "a", buffer: "b", size: 4, type: {component:?}, normalized: {normalized}, offset: 4)]"#
        );
        let preset = probe("vec4", "floatBitsToUint(a)", &data, &fields);
        let Drawn { picture, problems, .. } = lab.draw(&preset, SIZE);
        assert_eq!((problems, received(&picture, 2, 0)), (vec![], None), "{fields}");
        let driver = received(&picture, 1, 0).unwrap().map(|bits| f64::from(f32::from_bits(bits)));
        let pointer = Pointer::new(&preset.draws[0].attributes[0]).unwrap();
        let ours = pointer.fetch(bytemuck::cast_slice(&[0, 0, word]), 1).unwrap();
        for found in [driver, ours] {
            assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6), "{found:?}: {fields}");
        }
    }
    assert_eq!(Component::packed([5, 511, -511, -1]), word);
    for (fields, blamed) in [("size: 3", "size"), ("size: 4, integer: true", "integer")] {
        let fields = format!(r#"attributes: [(name: "a", buffer: "b", type: U2_10_10_10, {fields})]"#);
        let drawn = lab.draw(&probe("vec4", "floatBitsToUint(a)", &data, &fields), SIZE);
        assert_eq!(drawn.blamed(), format!("draws[0].attributes[0].{blamed}"));
    }
}

#[test]
fn columns_constants_and_the_end_of_the_data() {
    let data = r#"(name: "b", data: Numbers("10 11 12 13 14 15 16 17")),
        (name: "order", types: [U8], data: Numbers("2 0 9 1 255 3"))"#;
    let mut lab = Lab::new();
    // Expected: the x of each vertex that is drawn, with `/` between instances.
    let check = |(input, x, fields, expected, blamed): (&str, &str, &str, &str, &str)| {
        let fields = fields
            .replace("(a,", r#"(name: "a", buffer: "b","#)
            .replace("(order", r#"(buffer: "order", type: U8"#);
        let drawn = lab.draw(&probe(input, &format!("uvec4({x})"), data, &fields), SIZE);
        let row = |instance| {
            let xs = (0..16).filter_map(|vertex| received(&drawn.picture, vertex, instance));
            xs.map(|bits| bits[0].to_string()).collect::<Vec<_>>().join(" ")
        };
        let found = (0..8).map(row).filter(|row| !row.is_empty()).collect::<Vec<_>>().join(" / ");
        (found != expected || drawn.blamed().replace("draws[0].", "") != blamed)
            .then(|| format!("{fields}: {found:?}, {:?}", drawn.problems))
    };
    let float = |fields, expected, blamed| ("float", "a", fields, expected, blamed);
    let cases = [
        (
            "mat2",
            "a[0].y * 100 + a[1].x",
            "attributes: [(a, size: 2, stride: 16), (a, size: 2, stride: 16, offset: 8, column: 1)]",
            "1112 1516",
            "",
        ),
        (
            "mat4",
            "a[3].w + a[2].x",
            "attributes: [(a, size: 1, stride: 16, column: 2)]",
            "11 15",
            "attributes attributes attributes",
        ),
        ("vec4", "a.x + a.w", "count: 2, attributes: [(a, size: 4, enabled: false)]", "1 1", ""),
        (
            "vec4",
            "a.y",
            "count: 1, attributes: [(a, size: 4, enabled: false, constant: (1, 7, 3, 4))]",
            "7",
            "",
        ),
        (
            "ivec2",
            "-a.y",
            "count: 1, attributes: [(a, size: 2, enabled: false, constant: (1, -7, 3, 4))]",
            "7",
            "",
        ),
        (
            "uint",
            "a",
            "count: 1, attributes: [(a, size: 1, enabled: false, constant: (4000000000, 0, 0, 1))]",
            "4000000000",
            "",
        ),
        float("attributes: [(a, size: 1), (a, size: 1, offset: 4, stride: 12)]", "11 14 17", ""),
        float("attributes: [(location: 0, buffer: \"b\", size: 4)]", "10 14", ""),
        // Default counts.
        float("first: 1, attributes: [(a, size: 2)]", "12 14 16", ""),
        float("first: 9, attributes: [(a, size: 2)]", "", ""),
        float(
            "attributes: [(a, size: 1), (name: \"z\", buffer: \"b\", size: 3)]",
            "10 11",
            "attributes[1].name",
        ),
        float("attributes: [(a, size: 1, divisor: 1)]", "", "count"),
        float("indices: (order, offset: 3, restart: true), attributes: [(a, size: 1)]", "11 13", ""),
        // Reads past the end.
        float("count: 9, attributes: [(a, size: 3)]", "10 13", "count"),
        float("count: 1, attributes: [(a, size: 1, offset: 29)]", "", "count"),
        float("count: 9, instances: 2, attributes: [(a, size: 4)]", "10 14", "count"),
        float(
            "count: 1, instances: 7, attributes: [(a, size: 4, divisor: 2)]",
            "10 / 10 / 14 / 14",
            "instances",
        ),
        float("indices: (order), attributes: [(a, size: 1)]", "10 12", "indices"),
        float("indices: (order, offset: 3), attributes: [(a, size: 1)]", "11", "indices"),
        float("indices: (order, offset: 5), count: 2, attributes: [(a, size: 1)]", "13", "count"),
        float("indices: (order), first: 1, count: 1, attributes: [(a, size: 1)]", "12", "first"),
        // Illegal calls.
        float("attributes: [(a, size: 12)]", "", "attributes[0].size"),
        float(
            "attributes: [(a, size: 0, stride: -4, offset: -4)]",
            "",
            "attributes[0].size attributes[0].stride attributes[0].offset",
        ),
        float("attributes: [(a, size: 1, integer: true)]", "", "attributes[0].integer"),
        float("attributes: [(name: \"a\", buffer: \"c\", size: 1)]", "", "attributes[0].buffer"),
        float(
            "attributes: [(a, size: 1), (location: 16, buffer: \"b\", size: 1)]",
            "",
            "attributes[1].location attributes[1].location",
        ),
        float("count: -1, instances: -1, first: -1, attributes: [(a, size: 1)]", "", "first instances count"),
        float("count: 2147483647, first: 2147483647, attributes: [(a, size: 1)]", "", "first"),
        float(
            "indices: (buffer: \"order\", type: U16, offset: 1), attributes: [(a, size: 1)]",
            "",
            "indices.offset",
        ),
    ];
    assert_none(cases.map(check));
}

/// The vertices of each primitive, by the specification. Triangles leave out their neighbours.
fn assemble(mode: Mode, run: &[usize]) -> Vec<Vec<usize>> {
    let windows = |length, step| run.windows(length).step_by(step).map(<[usize]>::to_vec).collect::<Vec<_>>();
    let corners = |step| windows(6, step).iter().map(|six| vec![six[0], six[2], six[4]]).collect();
    match mode {
        Mode::Points => windows(1, 1),
        Mode::Lines => windows(2, 2),
        Mode::LineLoop if run.len() > 1 => [windows(2, 1), vec![vec![run[run.len() - 1], run[0]]]].concat(),
        Mode::LineStrip | Mode::LineLoop => windows(2, 1),
        Mode::Triangles => windows(3, 3),
        Mode::TriangleStrip => windows(3, 1),
        Mode::TriangleFan => windows(3, 1).iter().map(|three| vec![run[0], three[1], three[2]]).collect(),
        Mode::LinesAdjacency => windows(4, 4),
        Mode::LineStripAdjacency => windows(4, 1),
        Mode::TrianglesAdjacency => corners(6),
        Mode::TriangleStripAdjacency => corners(2),
        Mode::Patches(vertices) => windows(vertices as usize, vertices as usize),
    }
}

/// Each vertex holds one bit, and each primitive lights the pixel that its bits add up to.
#[test]
fn every_mode_and_index_type_assembles_its_primitives() {
    let vertex = "#version 330 core\nin float a; out float bit; void main() { bit = a; }";
    let fragment = "#version 330 core\nout vec4 color; void main() { color = vec4(1); }";
    let bits: Vec<String> = (0..12).map(|vertex| (1 << vertex).to_string()).collect();
    let shuffled = Just((0..12).collect::<Vec<usize>>()).prop_shuffle();
    let mut random = samples((shuffled, 0..4usize, 0..=12usize));
    let mut lab = Lab::new();
    for &mode in Mode::ALL {
        let (layout, step) = match format!("{mode:?}").as_str() {
            "Points" => ("points", 1),
            "Lines" | "LineLoop" | "LineStrip" => ("lines", 1),
            "LinesAdjacency" | "LineStripAdjacency" => ("lines_adjacency", 1),
            "TrianglesAdjacency" | "TriangleStripAdjacency" => ("triangles_adjacency", 2),
            _ => ("triangles", 1),
        };
        let geometry = format!(
            "#version 330 core
            layout({layout}) in;
            layout(points, max_vertices = 1) out;
            in float bit[];
            void main() {{
                int sum = 0;
                for (int i = 0; i < bit.length(); i += {step}) sum += int(bit[i]);
                gl_Position = vec4((sum % 64 + 0.5) / 32.0 - 1.0, 1.0 - (sum / 64 + 0.5) / 32.0, 0, 1);
                gl_PointSize = 1.0;
                EmitVertex();
            }}"
        );
        let types = [("U8", 1), ("U16", 2), ("U32", 4)];
        let indexed = types.into_iter().flat_map(|index| [Some((index, false)), Some((index, true))]);
        for indices in indexed.chain([None]) {
            let (order, skip, cut) = random.next().unwrap();
            let (mut runs, mut numbers, mut fields) =
                (vec![(skip..12).collect()], vec![], format!("first: {skip}"));
            let mut index_type = "U8";
            if let Some(((name, bytes), restart)) = indices {
                runs = if restart { vec![order[..cut].to_vec(), order[cut..].to_vec()] } else { vec![order] };
                numbers = [vec![99; skip], runs.join(&((1usize << (8 * bytes)) - 1))].concat();
                let offset = skip * bytes;
                fields =
                    format!("indices: (buffer: \"i\", type: {name}, offset: {offset}, restart: {restart})");
                index_type = name;
            }
            let numbers = numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(" ");
            let mut preset = preset(&format!(
                "buffers: [(name: \"b\", data: Numbers({:?})), (name: \"i\", types: [{index_type}], data: Numbers({numbers:?}))]",
                bits.join(" ")
            ));
            fields += &format!(", mode: {mode:?}, attributes: [(name: \"a\", buffer: \"b\", size: 1)]");
            preset.draws.push(draw(vertex, fragment, &fields));
            preset.draws[0].geometry = Some(text(&geometry));

            let Drawn { picture, problems, .. } = lab.draw(&preset, [64, 64]);
            let lit: Vec<u32> = (0..4096).filter(|sum| picture.pixel(sum % 64, sum / 64)[0] > 0).collect();
            let primitives = runs.iter().flat_map(|run| assemble(mode, run));
            let mut expected: Vec<u32> = primitives.map(|ids| ids.iter().map(|id| 1 << id).sum()).collect();
            expected.sort_unstable();
            expected.dedup();
            assert_eq!((lit, problems), (expected, vec![]), "{numbers}: {fields}");
        }
    }
}
