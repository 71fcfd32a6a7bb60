//! What a draw's shaders received and wrote, and what became of its primitives.

use proptest::{collection::vec, prelude::*, sample::select};
use vertexlab::{
    glsl::Primitive,
    preset::{Choice, Component, Mode},
    trace::{Focus, InputColumn, Records, Table},
    vertex::Section,
};

use crate::support::{Lab, WHITE, assert_none, buffer, on_both_drivers, samples, single, spaced};

const SIZE: [u32; 2] = [16, 16];

/// Every output of a vertex, such as `v 1 2; n 7`.
fn written(records: &Records, vertex: usize) -> String {
    let outputs = records.outputs();
    let outputs =
        outputs.map(|(column, own)| format!("{} {}", own.name, spaced(records.value(column, vertex))));
    outputs.collect::<Vec<_>>().join("; ")
}

/// Checks each input against the output at its place. Gives the first that differs.
fn fetch_mismatch(lab: &mut Lab, input: &str, buffers: &str, fields: &str) -> Option<String> {
    let vertex = format!(
        "#version 330 core\nin {input} a; in vec4 b; flat out {input} x; out vec4 y; void main() {{ x = a; y = b; }}"
    );
    let opened = lab.open(&single(buffers, &vertex, None, WHITE, fields), SIZE);
    let trace = lab.trace(&opened, 0);
    assert!(trace.rows() > 0, "{fields}");
    let inputs = InputColumn::all(&opened.scene, 0, &opened.plan.draws[0]);
    (0..trace.rows()).find_map(|row| {
        let fetch = |input: &InputColumn| input.fetch(&opened.scene, trace.vertex(row), trace.place(row).0);
        let ours: Vec<f64> = inputs.iter().flat_map(|input| fetch(input).value.unwrap()).collect();
        let driver = [0, 1].map(|column| trace.capture.vertices.value(column, row)).concat();
        let floor = if fields.contains("U32, normalized: true") { 3e-7 } else { 1e-37 };
        let slack = |a: f64| if input.starts_with(['i', 'u']) { 0.0 } else { a.abs() * 1e-6 + floor };
        let same = |(a, b): (&f64, &f64)| a == b || (a - b).abs() <= slack(*a) || (a.is_nan() && b.is_nan());
        (ours.len() != driver.len() || !ours.iter().zip(&driver).all(same))
            .then(|| format!("{input}, row {row}: fetched {ours:?}, received {driver:?}: {fields}"))
    })
}

#[test]
fn fetched_values_are_what_the_shader_received() {
    // These keep clear of llvmpipe's two departures: no type's lowest value, and no U32 past I32.
    let byte = |component| match component {
        Component::U32 => (0..128u8).boxed(),
        _ => any::<u8>().prop_map(|byte| byte + u8::from(byte == 128)).boxed(),
    };
    let inputs = ["float", "vec2", "vec3", "vec4", "int", "ivec4", "uvec3", "mat2", "mat3x4"];
    let mut lab = Lab::new();
    let mut failures = Vec::new();
    for &component in Component::PLAIN {
        let format = (select(inputs.to_vec()), 1..=4, any::<bool>(), any::<bool>());
        let layout = (prop_oneof![Just(0), 1..40], 0..13, select(&[0, 0, 1, 2][..]), 0..3, 1..4);
        let indices = proptest::option::of(vec(prop_oneof![4 => 0..9, 1 => Just(255)], 4));
        for (format, layout, indices, bytes) in
            samples((format, layout, indices, vec(byte(component), 450))).take(14)
        {
            let (input, size, normalized, integer) = format;
            let (stride, offset, divisor, first, instances) = layout;
            let integer = integer && component.is_integer();
            // A driver may flush a double that is too small for a float, which an integer input would show.
            let input =
                if component == Component::F64 && input.starts_with(['i', 'u']) { "vec4" } else { input };
            // Read as an integer, a normalized value would show the last bit of the driver's division.
            let normalized = normalized && !input.starts_with(['i', 'u']);
            let column = |column: i32| {
                format!(
                    "(name: \"a\", buffer: \"b\", size: {size}, type: {component:?}, normalized: {normalized}, \
                     integer: {integer}, stride: {stride}, offset: {}, divisor: {divisor}, column: {column}),",
                    offset + 5 * column
                )
            };
            let columns: String = (0..if input.starts_with("mat") { 2 } else { 1 }).map(column).collect();
            let order = match indices {
                Some(_) => "indices: (buffer: \"i\", type: U8, restart: true)".to_owned(),
                None => format!("first: {first}"),
            };
            let buffers = buffer("b", "U8", &spaced(bytes))
                + &buffer("i", "U8", &format!("2 {}", spaced(indices.unwrap_or_default())));
            let fields = format!("count: 5, instances: {instances}, {order}, attributes: [{columns}]");
            failures.push(fetch_mismatch(&mut lab, input, &buffers, &fields));
        }
    }
    assert_none(failures);
}

#[test]
fn constants_and_odd_bindings_are_fetched_as_received() {
    let constant = r#"(name: "a", buffer: "b", size: 1, enabled: false, constant: (-7.5, 4e9, -3e9, 2.5))"#;
    let cases = [
        ("vec4", constant),
        ("ivec4", constant),
        ("uvec4", constant),
        ("ivec4", ""),
        ("vec2", r#"(location: 1, name: "a", buffer: "b", size: 2)"#),
        ("vec2", r#"(name: "a", buffer: "b", size: 2), (location: 0, buffer: "b", size: 1, offset: 4)"#),
        // A column that the input lacks is the next location.
        ("vec2", r#"(name: "a", buffer: "b", size: 2, column: 1)"#),
        ("mat2", r#"(location: 1, buffer: "b", size: 2)"#),
    ];
    let (mut lab, data) = (Lab::new(), buffer("b", "F32", "1 2 3 4"));
    assert_none(cases.map(|(input, attributes)| {
        fetch_mismatch(&mut lab, input, &data, &format!("count: 2, attributes: [{attributes}]"))
    }));
}

#[test]
fn every_dialect_is_traced_and_picked() {
    let old = [
        "attribute vec2 a; varying vec2 sample; void main() { sample = a * 2.0; gl_Position = vec4(a, 0, 1); }",
        "#ifdef GL_ES\nprecision mediump float;\n#endif\nvarying vec2 sample; void main() { gl_FragColor = sample.xyxy; }",
    ];
    let new = [
        "in vec2 a; out vec2 v; void main() { v = a * 2.0; gl_Position = vec4(a, 0, 1); }",
        "precision mediump float; in vec2 v; out vec4 color; void main() { color = v.xyxy; }",
    ];
    let versions =
        ["", "100", "110", "120", "300 es", "310 es", "320 es", "130", "150", "330 compatibility", "460"];
    on_both_drivers(|lab| {
        for (nth, version) in versions.into_iter().enumerate() {
            let line = if version.is_empty() { String::new() } else { format!("#version {version}\n") };
            let (stages, name) = if nth < 4 { (old, "sample") } else { (new, "v") };
            let [vertex, fragment] = stages.map(|body| line.clone() + body);
            let fragment =
                if nth % 2 == 0 { fragment } else { fragment.replace("gl_FragColor", "gl_FragData[0]") };
            let (data, fields) =
                (buffer("b", "F32", "-1 -1 3 -1 -1 3"), r#"attributes: [(name: "a", buffer: "b", size: 2)]"#);
            let opened = lab.open(&single(&data, &vertex, None, &fragment, fields), SIZE);
            let found = written(&lab.trace(&opened, 0).capture.vertices, 1);
            assert_eq!(found, format!("gl_Position 3 -1 0 1; {name} 6 -2"), "{version}");
            assert!(lab.pick(&opened, [8, 8]).is_some(), "{version}");
        }
    });
}

#[test]
fn every_kind_of_output_is_recorded() {
    let matrices =
        format!("m {}; n {}", spaced([5, 0, 0, 0, 0, 5, 0, 0, 0, 0, 5, 0, 0, 0, 0, 5].repeat(4)), 5);
    let long = (0..20).map(|k| format!("v[{k}] 5 5 5 5; ")).collect::<String>() + "w 5";
    // `i` is 5.
    let cases = [
        ("", "", ""),
        ("", "gl_PointSize = i; gl_Position = vec4(i);", "gl_Position 5 5 5 5; gl_PointSize 5"),
        (
            "flat out ivec2 n; flat out uint u;",
            "n = ivec2(-i, 16777217); u = uint(-i);",
            "n -5 16777217; u 4294967291",
        ),
        ("out mat2x3 m;", "m = mat2x3(i);", "m 5 0 0 0 5 0"),
        (
            "const int N = 2; out vec2 v[N], w;",
            "v[0] = vec2(i); v[1] = vec2(1); w = vec2(2);",
            "v 5 5 1 1; w 2 2",
        ),
        ("struct S { float a; vec2 b; }; out S s;", "s = S(i, vec2(2));", "s.a 5; s.b 2 2"),
        ("struct S { float a; }; out S s[2];", "s[0].a = i; s[1].a = 2;", "s[0].a 5; s[1].a 2"),
        ("out B { float a; flat int n; } b;", "b.a = i; b.n = 2;", "B.a 5; B.n 2"),
        ("out B { float a; vec2 c[1]; };", "a = i; c[0] = vec2(2);", "a 5; c 2 2"),
        ("out gl_PerVertex { vec4 gl_Position; };", "gl_Position = vec4(i);", "gl_Position 5 5 5 5"),
        (
            "invariant gl_Position; out float v;",
            "gl_Position = vec4(1); v = i; return; v = 0;",
            "gl_Position 1 1 1 1; v 5",
        ),
        ("#if 1 && 0\nout float lost;\n#endif\nout float v;", "v = i;", "v 5"),
        ("#if defined(A) || defined(B)\nout float lost;\n#endif", "", ""),
        ("out mat4 m[4]; out float n;", "for (int k = 0; k < 4; k++) m[k] = mat4(i); n = i;", &matrices),
        ("out vec4 v[20]; out float w;", "for (int k = 0; k < 20; k++) v[k] = vec4(i); w = i;", &long),
        // What was never written holds anything, or is left out.
        ("out float v; out vec3 never;", "v = i;", "v 5*"),
        ("out vec3 never;", "", "*"),
    ];
    on_both_drivers(|lab| {
        assert_none(cases.map(|(globals, body, expected)| {
            let vertex = format!(
                "#version 330 core\n{globals}\nvoid main() {{ int i = gl_VertexID + gl_InstanceID; {body} }}"
            );
            let opened =
                lab.open(&single("", &vertex, None, WHITE, "first: 2, count: 3, instances: 2"), SIZE);
            let trace = lab.0.trace(&opened.scene, &opened.plan, 0, &opened.moment);
            let found = trace.map(|trace| (trace.rows(), written(&trace.capture.vertices, 5)));
            let matches = |found: &str| {
                expected.strip_suffix('*').map_or(found == expected, |start| found.starts_with(start))
            };
            (!found.as_ref().is_some_and(|(rows, found)| *rows == 6 && matches(found)))
                .then(|| format!("{vertex}\n{found:?}"))
        }));
    });
}

#[test]
fn primitives_are_those_that_a_geometry_shader_receives() {
    let vertex =
        "#version 330 core\nflat out int id; void main() { id = 10000 * gl_InstanceID + gl_VertexID; }";
    let mut lab = Lab::new();
    let mut failures = Vec::new();
    for &mode in Mode::ALL {
        let geometry = format!(
            "#version 330 core
            layout({}) in; layout(points, max_vertices = 6) out; flat in int id[]; flat out int seen;
            void main() {{ for (int i = 0; i < id.length(); i++) {{ seen = id[i]; EmitVertex(); }} }}",
            Primitive::of(mode).layout()
        );
        let order = buffer("i", "U8", "255 9 8 7 6 5 4 3 255 255 1 255 0 2 4 6 8 10 12 14 16 18 255 3 3");
        let indexed = |restart| format!("indices: (buffer: \"i\", type: U8, restart: {restart})");
        // llvmpipe cuts a draw at 4,096 vertices, and gives a strip the wrong neighbour there.
        let long = if mode == Mode::TriangleStripAdjacency { 4000 } else { 5000 };
        for fields in
            ["first: 3, count: 13".to_owned(), format!("count: {long}"), indexed(false), indexed(true)]
        {
            let fields = format!("{fields}, mode: {mode:?}, instances: 2");
            let opened = lab.open(&single(&order, vertex, Some(&geometry), WHITE, &fields), SIZE);
            let trace = lab.trace(&opened, 0);
            let each =
                (0..2).flat_map(|instance| (0..trace.assembly.primitives()).map(move |nth| (instance, nth)));
            let id = |row| trace.capture.vertices.value(0, row)[0];
            assert_eq!(trace.rasterized().len(), trace.funnel.primitives.0 * mode.arity(), "{fields}");
            failures.push(each.into_iter().find_map(|(instance, nth)| {
                let ours: Vec<f64> = trace.rows_of(instance, nth).into_iter().map(id).collect();
                let seen: Vec<f64> = trace
                    .shapes_of(instance, nth)
                    .map(|shape| trace.rasterized().value(0, shape)[0])
                    .collect();
                (ours != seen)
                    .then(|| format!("{fields}: primitive {nth} of {instance} is {ours:?}, seen as {seen:?}"))
            }));
        }
    }
    assert_none(failures);
}

#[test]
fn emitted_shapes_lead_back_to_their_primitives() {
    let vertex = "#version 330 core\nflat out int id; void main() { id = gl_VertexID; }";
    // Vertex n emits n times. Expected: each shape's source vertex, then its corners in rising order.
    let cases = [
        ("points", "0", "", ""),
        ("points", "id[0]", "", "1:0 2:0 2:1 3:0 3:1 3:2 4:0 4:1 4:2 4:3"),
        ("line_strip", "id[0]", "", "2:01 3:01 3:12 4:01 4:12 4:23"),
        ("line_strip", "id[0]", "if (i == 1) EndPrimitive();", "2:01 3:01 4:01 4:23"),
        ("triangle_strip", "id[0]", "", "3:012 4:012 4:123"),
    ];
    on_both_drivers(|lab| {
        for (layout, count, after, expected) in cases {
            let geometry = format!(
                "#version 330 core
                layout(points) in; layout({layout}, max_vertices = 4) out; flat in int id[]; out float nth;
                void main() {{ for (int i = 0; i < {count}; i++) {{ nth = i; EmitVertex(); {after} }} }}"
            );
            let opened =
                lab.open(&single("", vertex, Some(&geometry), WHITE, "mode: Points, count: 5"), SIZE);
            let trace = lab.trace(&opened, 0);
            let shape = |shape| {
                let mut corners: Vec<String> =
                    trace.corners(shape).map(|corner| spaced(trace.rasterized().value(0, corner))).collect();
                corners.sort();
                format!(
                    "{}:{}",
                    spaced(trace.rows_behind(trace.corners(shape).next().unwrap())),
                    corners.concat()
                )
            };
            assert_eq!(spaced((0..trace.fates.len()).map(shape)), expected, "{geometry}");
        }
    });
}

/// 256 vertices of four numbers are all that OpenGL promises, so tracing has no room for an output of its own.
#[test]
fn a_geometry_shader_that_takes_all_the_room_is_traced_to_its_last_vertex() {
    let vertex = "#version 330 core\nvoid main() { gl_Position = vec4(gl_VertexID, gl_InstanceID, 0, 1); }";
    let geometry = "#version 330 core
        #define ROOM 256
        layout(points) in; layout(points, max_vertices = ROOM) out;
        void main() { for (int i = 0; i < ROOM; i++) { gl_Position = vec4(gl_in[0].gl_Position.xy, i, 1); EmitVertex(); } }";
    let preset = single("", vertex, Some(geometry), WHITE, "mode: Points, count: 3, instances: 2");
    on_both_drivers(|lab| {
        let opened = lab.open(&preset, SIZE);
        let trace = lab.trace(&opened, 0);
        assert_eq!(trace.rasterized().len(), 2 * 3 * 256);
        for corner in 0..2 * 3 * 256 {
            let [instance, primitive, emit] =
                [corner / 768, corner / 256 % 3, corner % 256].map(|own| own as u32);
            assert_eq!(trace.origin(corner), Some([instance, primitive, emit]));
            assert_eq!(
                trace.rasterized().position(corner).to_array(),
                [primitive, instance, emit, 1].map(f64::from)
            );
        }
    });
}

#[test]
fn the_funnel_counts_what_is_lost() {
    let vertex = "#version 330 core\nin vec4 a; void main() { gl_Position = a; }";
    let (front, back) = ("-1 -1 0 1  3 -1 0 1  -1 3 0 1", "-1 -1 0 1  -1 3 0 1  3 -1 0 1");
    // Expected: clipped, culled and fragments.
    let cases = [
        (front, "state: (cull: Back)", [0, 0, 256]),
        (front, "state: (cull: Back, front: Cw), instances: 2", [0, 2, 0]),
        (front, "state: (depth: Less), instances: 2", [0, 0, 256]),
        (back, "state: (cull: Back)", [0, 1, 0]),
        (back, "state: (cull: Front)", [0, 0, 256]),
        ("-9 -9 0 1  9 -9 0 1  0 9 0 1", "", [0, 0, 256]),
        ("0 3 0 1  3 0 0 1  3 3 0 1", "", [1, 0, 0]),
        ("-1 -1 2 1  1 -1 2 1  0 1 2 1", "state: (cull: Front)", [1, 0, 0]),
        ("-1 -1 0 -1  1 -1 0 -1  0 1 0 -1", "", [1, 0, 0]),
        ("-1 -1 0 1  1 0 0 0  0 1 0 0", "state: (cull: Back)", [0, 0, 256]),
        ("-1 -1 0 1  3 1 0 -1  1 3 0 -1", "state: (cull: Back)", [0, 0, 256]),
        ("-1 -1 0 1  1 -1 0 1  NaN 1 0 1", "", [1, 0, 0]),
        ("-1 -1 0 1  1 -1 0 1  1 1 0 1  -1 1 0 1", "mode: TriangleFan, state: (cull: Back)", [0, 0, 256]),
        ("-1 -1 0 1  1 -1 0 1  -1 1 0 1  1 1 0 1", "mode: TriangleStrip, state: (cull: Front)", [0, 2, 0]),
        ("-2 0.1 0 1  2 0.1 0 1  2 2 0 1", "mode: LineStrip, state: (cull: FrontAndBack)", [1, 0, 16]),
    ];
    let mut lab = Lab::new();
    assert_none(cases.map(|(numbers, fields, expected)| {
        let fields = format!(r#"attributes: [(name: "a", buffer: "b", size: 4)], {fields}"#);
        let opened = lab.open(&single(&buffer("b", "F32", numbers), vertex, None, WHITE, &fields), SIZE);
        let funnel = lab.trace(&opened, 0).funnel;
        let found = [funnel.clipped, funnel.culled, lab.0.fragments(0).unwrap()];
        (found != expected).then(|| format!("{numbers}, {fields}: {found:?}"))
    }));
}

#[test]
fn any_layout_can_be_shown() {
    let vertex = "#version 330 core\nin vec4 a, b, c; void main() { gl_Position = a + b; }";
    let number = |most: i64| prop_oneof![12 => 0..most, 1 => select(&[-1, 2048, 2_147_483_647][..])];
    let attribute =
        (1..=4, select(Component::ALL), number(24), number(60), select(&[0, 0, 0, 1, u32::MAX][..]));
    let bytes = prop_oneof![1 => Just(vec![]), 9 => vec(select(&[0, 1, 2, 0x7f, 0x80, 0xff][..]), 0..150)];
    let calls = (select(Mode::ALL), number(3), number(12), number(3), any::<bool>());
    let (mut lab, mut with_rows, mut with_focus) = (Lab::new(), 0, 0);
    for (attributes, bytes, call) in samples((vec(attribute, 1..4), bytes, calls)).take(300) {
        let (mode, first, count, instances, indexed) = call;
        let attribute = |((size, component, stride, offset, divisor), name)| {
            format!(
                "(name: {name:?}, buffer: \"b\", size: {size}, type: {component:?}, stride: {stride}, offset: {offset}, divisor: {divisor}),"
            )
        };
        let fields = format!(
            "mode: {mode:?}, first: {first}, count: {count}, instances: {instances}, attributes: [{}], {}",
            attributes.into_iter().zip(["a", "b", "c"]).map(attribute).collect::<String>(),
            if indexed { "indices: (buffer: \"b\", type: U8, restart: true)" } else { "" }
        );
        let opened =
            lab.open(&single(&buffer("b", "U8", &spaced(&bytes)), vertex, None, WHITE, &fields), SIZE);
        let (scene, plan) = (&opened.scene, &opened.plan);
        let readers = plan.readers(scene, 0, 0);
        let reads: Vec<_> = readers.iter().map(|reader| (reader.pointer, reader.elements.clone())).collect();
        let sections = Section::all(&reads, bytes.len());
        assert!(sections.iter().all(|section| section.rows() <= bytes.len() + 6), "{sections:?}: {fields}");
        let trace = lab.0.trace(scene, plan, 0, &opened.moment);
        for byte in 0..bytes.len() {
            let shows = |section: &Section| {
                let row = section.row_holding(byte);
                let column = byte as i64 - section.start(row);
                section.bytes.contains(&byte)
                    && row < section.rows()
                    && (0..section.stride as i64).contains(&column)
            };
            assert!(reads.is_empty() || sections.iter().any(shows), "byte {byte}, {sections:?}: {fields}");
            let focus = Focus::of_bytes(scene, plan, 0, 0, byte..byte + 1, &[]);
            let reader = readers.iter().find(|reader| Some(reader.attribute) == focus.attribute);
            assert!(
                reader.is_none_or(|reader| focus.highlights(reader, byte..byte + 1)),
                "byte {byte}: {fields}"
            );
            assert!(focus.sentence(scene, &scene.preset().draws[0], plan.draws[0].call.as_ref()).is_some());
            if let Some(trace) = trace.as_ref().filter(|trace| trace.rows() > 0) {
                assert!(focus.moved(trace, 3, 1, -1).row(trace).is_some(), "byte {byte}: {fields}");
                with_focus += usize::from(byte == 0);
            }
        }
        let Some(trace) = &trace else { continue };
        assert!(!trace.capture.cut_short, "{fields}");
        with_rows += usize::from(trace.rows() > 0);
        let inputs = &InputColumn::all(scene, 0, &plan.draws[0]);
        let table = Table { scene, trace, inputs, size: SIZE, emitted: false };
        for row in 0..table.rows().min(40) {
            assert_eq!(table.row(row).len(), table.headings().len(), "{fields}");
            assert_eq!(Focus::of_rows(trace, &[row]).row(trace), Some(row), "{fields}");
        }
    }
    assert!(with_rows >= 40 && with_focus >= 40, "{with_rows} had rows, and {with_focus} bytes too");
}

#[test]
fn a_vertex_leads_back_to_its_indices_however_far_apart_they_lie() {
    let vertex = "#version 330 core\nvoid main() { gl_Position = vec4(gl_VertexID); }";
    for far in [9, 4_000_000_000u32] {
        let indices = buffer("i", "U32", &format!("7 {far} 5 {far} 7 {far}"));
        let mut lab = Lab::new();
        let opened =
            lab.open(&single(&indices, vertex, None, WHITE, r#"indices: (buffer: "i", type: U32)"#), SIZE);
        let trace = lab.trace(&opened, 0);
        let uses = [4, 5, 6, 7, far, far + 1].map(|vertex| trace.uses_of(vertex));
        assert_eq!(uses, [None, Some((2, 1)), None, Some((0, 2)), Some((1, 3)), None]);
    }
}
