use vertexlab::{
    import::paste,
    preset::Component::{self, *},
    vertex::Numbers,
};

use crate::support::assert_none;

const ROOT: f64 = 0.866_025_403_784;

fn misread(text: &str, types: &[Component], expected: &[f64]) -> Option<String> {
    let pasted = match paste::numbers(text, "vertices") {
        Ok(pasted) => pasted,
        Err(error) => return Some(format!("{text}\nis refused: {error}")),
    };
    let numbers = Numbers::new(&pasted.text.as_str().into(), &[F64]);
    let values: Vec<f64> = (0..numbers.count()).map(|number| numbers.value(number)).collect();
    let is_right = numbers.faults().is_empty()
        && (values.len(), pasted.count) == (expected.len(), expected.len())
        && values.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6)
        && pasted.types.as_deref().unwrap_or_default() == types;
    (!is_right).then(|| format!("{text}\ngives {pasted:?}"))
}

#[test]
fn an_array_in_any_language_gives_its_numbers_and_its_type() {
    let cases: &[(&str, &[Component], &[f64])] = &[
        ("float v[3] = { -.5, 1.f, 0x10 };", &[F32], &[-0.5, 1.0, 16.0]),
        ("static const GLushort order[] = {0, 1, 2,};", &[U16], &[0.0, 1.0, 2.0]),
        ("unsigned char c[4] = {255, 010};", &[U8], &[255.0, 8.0, 0.0, 0.0]),
        (
            "#define S 0.5f\nGLfloat v[] = {-S, (float)1/4, sqrtf(3)/2, 1.0/4};",
            &[F32],
            &[-0.5, 0.25, ROOT, 0.25],
        ),
        (
            "std::vector<glm::vec2> v{ glm::vec2(1, 2), glm::vec2(3), {4, 5} };",
            &[F32],
            &[1., 2., 3., 3., 4., 5.],
        ),
        ("std::array<uint32_t, 2> v = {{7u, static_cast<int>(8.9)}};", &[U32], &[7.0, 8.0]),
        (
            "struct V { float x; unsigned char r, g; };\nV all[] = {{1, 2, 3}, {4, 5, 6}};",
            &[F32, U8, U8, U8, U8],
            &[1., 2., 3., 0., 0., 4., 5., 6., 0., 0.],
        ),
        ("new Float32Array([1/2, −2, Math.sqrt(3)/2])", &[F32], &[0.5, -2.0, ROOT]),
        ("const h = 2, p = [h, -h];\nconst data = new Int16Array(p);", &[I16], &[2.0, -2.0]),
        ("gl.bufferData(gl.ARRAY_BUFFER, new Uint8Array([1, 2]), gl.STATIC_DRAW);", &[U8], &[1.0, 2.0]),
        ("const red = [1, 0];\nconst all = [...red, ...red];", &[], &[1.0, 0.0, 1.0, 0.0]),
        ("v = np.array([[1, 2], [3, 4]], dtype='f4')", &[F32], &[1.0, 2.0, 3.0, 4.0]),
        ("numpy.array((1, 7 // 2), numpy.uint16)", &[U16], &[1.0, 3.0]),
        (
            "v = np.zeros(2, [('p', np.float32, 1), ('c', 'u1', 1)])\nv['p'] = 1, 2\nv['c'] = 9",
            &[F32, U8],
            &[1.0, 9.0, 2.0, 9.0],
        ),
        (
            "const b = new ArrayBuffer(5); new Float32Array(b, 0, 1)[0] = 2; new Uint8Array(b)[4] = 7;",
            &[F32, U8],
            &[2.0, 7.0],
        ),
        ("np.array([0.5, 1])", &[F64], &[0.5, 1.0]),
        ("array.array('H', [1, 2])", &[U16], &[1.0, 2.0]),
        ("(GLfloat * 2)(1, 2)", &[F32], &[1.0, 2.0]),
        ("[[ 0.5 -0.5]\n [ 1.   2. ]]", &[], &[0.5, -0.5, 1.0, 2.0]),
        ("const V: [f32; 3] = [0.5_f32, 1., 3f32.sqrt() / 2.0];", &[F32], &[0.5, 1.0, ROOT]),
        ("let v: Vec<[u16; 2]> = vec![[1, 2], [3, 1_000]];", &[U16], &[1.0, 2.0, 3.0, 1000.0]),
        ("private static final float[] V = { 1f, -2f };", &[F32], &[1.0, -2.0]),
        ("var v = new Vector2[] { new Vector2(1, 2), new(3, 4) };", &[F32], &[1.0, 2.0, 3.0, 4.0]),
        ("const vec2 p[2] = vec2[2](vec2(0, 1), vec2(2, 3));", &[F32], &[0.0, 1.0, 2.0, 3.0]),
        ("vec3(1, 2, 3),\nvec3(4, 5, 6)", &[F32], &[1., 2., 3., 4., 5., 6.]),
        ("int order[] = {0, 1};\nfloat vertices[] = {2, 3};", &[F32], &[2.0, 3.0]),
    ];
    assert_none(cases.iter().map(|(text, types, expected)| misread(text, types, expected)));
}

#[test]
fn a_table_gives_its_numbers_however_it_was_saved() {
    let tables = [
        "0.5,-2\n3,4",
        "\u{feff}x,y\r\n0.5,-2\r\n\r\n3,4\r\n",
        "Lab 3\n\nx (m)\ty (m)\n0,5\t-2\n3\t4",
        "Corners;\nx;y\n0,5;−2\n3;4\n;\n",
        "\"x\",\"y\"\n\"0,5\",\"-2\"\n\"3\",\"4\"",
        "name,x,y\nA,0.5,-2\nB,3,4",
        "  1/2   -2 // first\n  3      4",
        "1 / 2, -2, /* a\n 9 */ 3, sqrt(16)",
        "0.5f,\t-2.0f,\n3.0f,\t4.0f,",
        "0.5 -2; 3 4",
        "name,x,y\nPoint 1,0.5,-2\nPoint 2,3,2^2",
        "name,x,y,\nPoint 1,0.5,-2,\nPoint 2,3,4,",
        "0.5,-2,\n\t3,4",
        "```csv\nx,y,note\nm,-,\n0.5,-2,checked\n3,4,checked\n```",
    ];
    assert_none(tables.map(|text| misread(text, &[], &[0.5, -2.0, 3.0, 4.0])));
}

#[test]
fn rows_comments_and_spellings_are_kept() {
    let code = "float v[] = {\n    // x      y\n     0.50f, 1.0/4, // top\n    -0.50f, 0xA    /* left */\n};";
    assert_eq!(
        paste::numbers(code, "").unwrap().text,
        "\n// x      y\n 0.50f, 0.25, // top\n-0.50f, 0xA,    /* left */\n"
    );
    assert_eq!(paste::numbers("[[1, 2], [3, 4]]", "").unwrap().text, "\n1, 2,\n3, 4,\n");
    assert_eq!(paste::numbers("x;y\n1,5;2", "").unwrap().text, "\n// x;y\n1.5, 2,\n");
}

#[test]
fn a_division_of_whole_numbers_is_what_it_is_in_its_language_and_says_so() {
    let pasted = paste::numbers("float v[] = {1/2, 1};", "").unwrap();
    assert_eq!(pasted.text, "\n0, 1,\n");
    assert!(pasted.remarks[0].contains("`1/2` divides whole numbers"), "{pasted:?}");
}

#[test]
fn what_is_ambiguous_is_refused_with_its_line_and_its_cause() {
    let cases = [
        ("float v[] = {1,\n width, 3};", "line 2: `width` is not a number"),
        ("float v[] = {0.5, 1\n -0.5, 2};", "line 1: `1 -0.5` could be one number or two"),
        ("float v[] = {1, 2\n 3, 4};", "`2 3` is not a number"),
        ("float v[] = {1, 2,\n 3,", "line 1: `{` is never closed"),
        ("int a[] = {1, 2};\nint b[] = {3, 4};", "several arrays (`a`, `b`)"),
        ("const v = [1, 2];\nscramble(v);", "line 2: `scramble(v)` may change the numbers"),
        ("0,5 0,25", "line 1: its commas could be decimal marks"),
        ("0,5\n1,05", "line 2: `05` has a zero in front"),
        ("x\ty\n1,234\t2", "line 2: the mark in `1,234` could be a decimal one"),
        ("1.234,5;2", "`1.234,5` has marks between its thousands"),
        ("0,5;1.5", "`0,5` has a decimal comma and `1.5` a decimal point"),
        ("x,y,z\n1,2,3\n4,,6", "line 3: cell 2 is empty"),
        ("x,y\n1,2\n3", "line 3: this row has 1 number, and the first has 2"),
        ("1,2\n3,#N/A", "line 2: `#N/A` is not a number"),
        ("1,2024-01-02", "looks like a date"),
        ("0.5, O.5, 1", "`O.5` is not a number"),
        ("1,(0.5)", "`(0.5)` could be negative"),
        ("1 200.5,2", "could group thousands"),
        ("0,5\n-0,75", "line 2: its commas could be decimal marks"),
        ("1\t2\t\n\t3\t4", "line 2: its first cell is empty"),
        (",1,2\n3,4,", "line 2: its last cell is empty"),
        ("only words", "it has no numbers"),
    ];
    assert_none(cases.map(|(text, cause)| {
        let outcome = paste::numbers(text, "vertices").map_err(|error| error.to_string());
        (!outcome.as_ref().is_err_and(|error| error.contains(cause)))
            .then(|| format!("{text}\ngives {outcome:?}"))
    }));
}
