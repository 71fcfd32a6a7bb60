//! What a program's statements leave in its array `v`. The numbers are those that the language itself gives.

use vertexlab::scene::Scene;

use super::{imported, remarks};
use crate::support::assert_none;

/// The numbers that are uploaded, and whether a remark casts doubt on them.
fn uploaded(extension: &str, statements: &str) -> (Vec<f64>, bool) {
    let data = match extension {
        "js" => "new Float32Array(v)",
        "py" => "np.array(v, dtype=np.float32)",
        _ => "v",
    };
    let calls = "glVertexAttribPointer(0, 1, GL_FLOAT, 0, 0, 0);\nglDrawArrays(GL_POINTS, 0, 1);";
    let text = format!("{statements}\nglBufferData(GL_ARRAY_BUFFER, {data}, GL_STATIC_DRAW);\n{calls}");
    let opened = imported(&[(&format!("a.{extension}"), &text)]);
    let scene = Scene::new(opened.document.preset());
    let numbers = &scene.buffers()[0];
    let is_doubted =
        remarks(&opened).iter().any(|remark| remark.contains("could not be") || remark.contains("not known"));
    ((0..numbers.count()).map(|nth| numbers.value(nth)).collect(), is_doubted)
}

#[test]
fn statements_do_what_they_do_in_their_language() {
    let cases: [(&str, &str, &[f64]); 22] = [
        ("js", "let v = [1, 2, 3], i = 0; v[i++] += 10; v[++i]++;", &[11.0, 2.0, 4.0]),
        ("cpp", "float v[] = {1, 2, 3}; int i = 0; v[i++] *= 5; v[i++]--;", &[5.0, 1.0, 3.0]),
        ("py", "v = glm.array(glm.float32, 1, 2).ptr", &[1.0, 2.0]),
        ("js", "let v = [1, 2]; v.forEach((x, i, all) => { all[i] = x + 1 });", &[2.0, 3.0]),
        ("js", "let v = [5, 6].reduce((all, x, i) => all.concat([x * i]), []);", &[0.0, 6.0]),
        ("js", "let v = [1, 2, 3]; v.length = 2;", &[1.0, 2.0]),
        (
            "js",
            "let v = []; switch (2) { default: v.push(9); case 2: v.push(2); case 3: v.push(3) }",
            &[2.0, 3.0],
        ),
        (
            "js",
            "let v = [], all = []; for (let i = 0; i < 2; i++) all.push(() => i); all.forEach(f => v.push(f()));",
            &[0.0, 1.0],
        ),
        ("js", "let v = [Math.round(-2.5)];", &[-2.0]),
        ("py", "v = [round(2.5), 1 if 0 < 5 < 3 else 0, 1 if 3 > 2 > 1 else 0]", &[2.0, 0.0, 1.0]),
        ("py", "v = np.array([1.0, 2.0])\nw = v\nw *= 2", &[2.0, 4.0]),
        ("py", "v = np.array([1.0, 2.0])\nv[1:] += 1", &[1.0, 3.0]),
        (
            "py",
            "v = np.hstack([np.array([[1, 2], [3, 4]]), np.array([[5], [6]])])",
            &[1.0, 2.0, 5.0, 3.0, 4.0, 6.0],
        ),
        (
            "py",
            "v = np.concatenate([np.array([[1], [2]]), np.array([[3], [4]])], axis=1)",
            &[1.0, 3.0, 2.0, 4.0],
        ),
        ("cpp", "std::vector<float> v = {1, 2}; auto w = v; w[0] = 9;", &[1.0, 2.0]),
        ("cpp", "void f(std::vector<float> w) { w[0] = 9; } std::vector<float> v = {1}; f(v);", &[1.0]),
        ("cpp", "float v[] = {1, 2}; for (float x : v) x *= 2; for (auto& x : v) x += 1;", &[2.0, 3.0]),
        ("cpp", "struct P { float x; }; P v[] = {{1}, {2}}; for (P p : v) p.x = 0;", &[1.0, 2.0]),
        (
            "cpp",
            "struct P { float x; P(float x) : x(x) {} }; P a(1); P b = a; b.x = 5; P v[] = {a, b};",
            &[1.0, 5.0],
        ),
        ("cpp", "float v[] = {1, 2}; float& last = v[1]; last = 4; std::swap(v[0], v[1]);", &[4.0, 1.0]),
        ("cpp", "float v[] = {2 || 4, 2 && 4};", &[1.0, 1.0]),
        ("rs", "let mut v = [1f32, 2f32]; for x in v.iter_mut() { *x *= 2.0; }", &[2.0, 4.0]),
    ];
    assert_none(cases.map(|(extension, statements, expected)| {
        let found = uploaded(extension, statements);
        (found != (expected.to_vec(), false)).then(|| format!("{statements}: {found:?}"))
    }));
}

#[test]
fn what_is_not_followed_leaves_the_numbers_in_doubt() {
    let cases = [
        ("js", "let v = isNight() ? [1] : [2];"),
        ("js", "let v = new Float32Array(4); v.subarray(2).set([5, 6]);"),
        ("py", "v = [1, 2]\ndel v[0]"),
        ("py", "v = np.array([1.0, 2.0])\nw = v[1:]\nw[0] = 9"),
        ("py", "v = [i for i, x in enumerate([5, 6], start=1)]"),
    ];
    assert_none(cases.map(|(extension, statements)| {
        let found = uploaded(extension, statements);
        (!found.1).then(|| format!("{statements}: {found:?}"))
    }));
}
