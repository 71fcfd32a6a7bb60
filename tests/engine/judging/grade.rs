//! `vertexlab grade`

use std::{fs, path::Path};

use vertexlab::preset::{self, Preset};

use super::{TRIANGLE, repair, rows, triangle_work, with};
use crate::support::*;

fn put(folder: &Path, name: &str, text: &str) {
    fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    fs::write(folder.join(name), text).unwrap();
}

fn class(exercise: &Preset, submissions: &[(&str, Preset)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    put(folder.path(), "teacher/exercise.ron", &preset::write(exercise));
    submissions.iter().for_each(|(name, work)| put(folder.path(), name, &preset::write(work)));
    folder
}

/// The exit code, the CSV's rows, and the page.
fn grade(folder: &Path, arguments: &[&str]) -> (Option<i32>, Vec<Vec<String>>, String) {
    let arguments =
        [&["grade", "teacher/exercise.ron", "--csv", "out.csv", "--html", "out.html"], arguments].concat();
    let (code, errors) = vertexlab(folder, &arguments, &[]);
    let rows =
        csv::Reader::from_path(folder.join("out.csv")).expect(&errors).into_deserialize().map(Result::unwrap);
    (code, rows.collect(), fs::read_to_string(folder.join("out.html")).unwrap())
}

#[track_caller]
fn assert_rows(rows: &[Vec<String>], expected: &[(&str, &str)]) {
    assert_eq!(rows.len(), expected.len(), "{rows:?}");
    assert_none(rows.iter().zip(expected).map(|(row, (name, words))| {
        (with_slashes(&row[0]) != *name || !row[1..4].join(" ").contains(words))
            .then(|| format!("{row:?} is not {name}: {words}"))
    }));
}

#[test]
fn each_bad_submission_fails_by_itself() {
    let solution = rows(TRIANGLE, "");
    let own_checks = with(
        &rows(TRIANGLE, "count: 0"),
        &[("format: 1,", "format: 1, exercise: (checks: (tolerance: 255)),")],
    );
    let looping = with(
        &solution,
        &[("color = vec4(v, 1);", "color = vec4(v, 1); while (color.a > 0.0) color.r += 1.0;")],
    );
    let folder = class(
        &repair(""),
        &[
            ("in/1.ron", repair("")),
            ("in/2.ron", own_checks),
            ("in/3.ron", looping),
            ("in/10.RON", solution.clone()),
            ("in/z/a.ron", solution),
        ],
    );
    put(folder.path(), "in/4.ron", "Preset(format: 1, draws: [");
    fs::File::create(folder.path().join("in/5.ron")).unwrap().set_len(1 << 30).unwrap();

    let (code, table, page) = grade(folder.path(), &["in", "gone.ron", "--timeout", "200"]);
    assert_eq!(code, Some(1));
    assert_rows(
        &table,
        &[
            ("in/1.ron", "Fix: Set offset to 8"),
            ("in/2.ron", "fail The picture is empty"),
            ("in/3.ron", "does not end"),
            ("in/4.ron", "cannot be read as a preset"),
            ("in/5.ron", "1073741824 bytes, and the limit"),
            ("in/10.RON", "pass"),
            ("in/z/a.ron", "pass"),
            ("gone.ron", "cannot be read"),
        ],
    );
    // The goal, four pictures and two differences.
    assert_eq!((page.matches("src=\"data:image/png").count(), page.matches("src=").count()), (7, 7));
    assert_eq!(grade(folder.path(), &["in/z"]).0, Some(0));
}

#[test]
fn a_slow_submission_is_stopped_and_the_next_is_graded() {
    let solution = rows(TRIANGLE, "");
    let folder =
        class(&solution, &[("a.ron", rows(TRIANGLE, "instances: 9000000")), ("b.ron", solution.clone())]);
    assert_rows(
        &grade(folder.path(), &["a.ron", "b.ron", "--timeout", "6"]).1,
        &[("a.ron", "limit of 6 s"), ("b.ron", "pass")],
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_crash_costs_one_mark() {
    let solution = rows(TRIANGLE, "");
    let folder =
        class(&solution, &[("a.ron", rows(TRIANGLE, "instances: 9000000")), ("b.ron", solution.clone())]);
    // The system kills a process that passes this limit of processor time, as it would one that crashes.
    let script = "ulimit -t 3; exec \"$0\" grade teacher/exercise.ron a.ron b.ron --timeout 500";
    let mut command = std::process::Command::new("sh");
    let output =
        command.args(["-c", script, env!("CARGO_BIN_EXE_vertexlab")]).current_dir(&folder).output().unwrap();
    let table = String::from_utf8(output.stdout).unwrap();
    assert!(
        table.contains("a.ron  not graded  While drawing it, the graphics driver crashed")
            && table.contains("b.ron  pass"),
        "{table}"
    );
}

#[cfg(unix)]
#[test]
fn a_submission_uses_only_its_own_files_and_those_handed_out() {
    let solution = rows(TRIANGLE, "");
    let fragment = solution.glsl(&solution.draws[0].fragment).unwrap().to_string();
    let using = |preset: &Preset, file: &str| {
        let mut preset = preset.clone();
        preset.draws[0].fragment = preset::Source::File(file.to_owned());
        preset
    };
    let including =
        with(&solution, &[("in vec3 v; out vec4", "#include \"../private.frag\"\nin vec3 v; out vec4")]);
    let folder = class(
        &using(&repair(""), "given.frag"),
        &[
            ("in/a.ron", using(&solution, "a.frag")),
            ("in/b.ron", using(&solution, "a.frag")),
            ("in/c.ron", using(&solution, "z/own.frag")),
            ("in/d.ron", using(&solution, "../private.frag")),
            ("in/e.ron", including),
            ("in/f.ron", using(&solution, "link.frag")),
            ("in/g.ron", using(&solution, "given.frag")),
            ("in/z/z.ron", using(&solution, "own.frag")),
        ],
    );
    let home = folder.path();
    ["teacher/given.frag", "in/a.frag", "in/z/own.frag"].iter().for_each(|name| put(home, name, &fragment));
    put(home, "private.frag", "#include \"confidential.glsl\"\nconfidential");
    put(home, "confidential.glsl", "confidential");
    std::os::unix::fs::symlink("../private.frag", home.join("in/link.frag")).unwrap();
    std::os::unix::fs::symlink("z/z.ron", home.join("in/h.ron")).unwrap();

    let (_, table, page) = grade(home, &["in"]);
    let refused = "from outside its own work";
    assert_rows(
        &table,
        &[
            ("in/a.ron", "pass"),
            ("in/b.ron", refused),
            ("in/c.ron", refused),
            ("in/d.ron", refused),
            ("in/e.ron", refused),
            ("in/f.ron", refused),
            ("in/g.ron", "pass"),
            ("in/h.ron", "a link"),
            ("in/link.frag", "not graded It is not a preset"),
            ("in/z/z.ron", "pass"),
        ],
    );
    assert!(!page.contains("confidential"));
    assert_eq!(grade(home, &["in/c.ron", "--allow", "in/z"]).0, Some(0));
}

#[cfg(unix)]
#[test]
fn names_and_messages_stay_text() {
    let work = with(&rows(TRIANGLE, ""), &[("buffer: \"b\"", "buffer: \"<script>;=1+1\\u{1b}\"")]);
    let names = ["=1+1.ron", "@a;-2.ron", "<img src=x>\n.ron"];
    let folder = class(&rows(TRIANGLE, ""), &names.map(|name| (name, work.clone())));
    let (_, table, page) = grade(folder.path(), &names);
    assert_rows(
        &table,
        &["'=1+1.ron", "'@a;'-2.ron", "<img src=x> .ron"].map(|name| (name, "<script>;'=1+1 ")),
    );
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script") && !page.contains("<img src=x"));
}

#[test]
fn a_students_copy_from_another_driver_judges_alike() {
    let folder = class(&repair(""), &[]);
    let pack = ["pack", "teacher/exercise.ron", "--strip-solution", "--force", "-o", "teacher/exercise.ron"];
    assert_eq!(vertexlab(folder.path(), &pack, &[("GALLIUM_DRIVER", "softpipe")]).0, Some(0));
    assert!(!fs::read_to_string(folder.path().join("teacher/exercise.ron")).unwrap().contains("solution:"));
    let (work, mut expected) = (triangle_work(), Vec::new());
    for (index, (work, fault)) in work.iter().enumerate() {
        put(folder.path(), &format!("in/{index}.ron"), &preset::write(work));
        expected.push(if fault.is_empty() { "pass" } else { "fail" });
    }
    assert_eq!(Vec::from_iter(grade(folder.path(), &["in"]).1.iter().map(|row| &row[1])), expected);
}

#[test]
fn a_bad_call_grades_nothing_and_harms_nothing() {
    let solution = rows(TRIANGLE, "");
    let folder = class(&with(&solution, &[("v = c", "v = d")]), &[("a.ron", solution.clone())]);
    fs::create_dir(folder.path().join("empty")).unwrap();
    for (arguments, words) in [
        (
            &["teacher/exercise.ron", "a.ron"][..],
            "cannot serve as the exercise: in the goal, a shader does not compile",
        ),
        (&["gone.ron", "a.ron"], "gone.ron"),
        (&["a.ron", "empty"], "no submission"),
        (&["a.ron", "--csv", "a.ron", "a.ron"], "names a preset"),
    ] {
        let (code, errors) = vertexlab(folder.path(), &[&["grade"], arguments].concat(), &[]);
        assert!(code == Some(2) && errors.contains(words), "{arguments:?}: {errors}");
    }
    assert_eq!(fs::read_to_string(folder.path().join("a.ron")).unwrap(), preset::write(&solution));
}

#[test]
fn work_done_in_a_lesson_is_graded_as_it_opens() {
    let lesson = r#"format: 1, steps: [(edits: [Set("draws[0].count", 3)])],"#;
    let mended = with(&rows(TRIANGLE, "count: 2"), &[("format: 1,", lesson)]);
    let work = [("in/a.ron", mended.clone()), ("in/b.ron", rows(TRIANGLE, ""))];
    for goal in [rows(TRIANGLE, ""), mended] {
        let (_, table, _) = grade(class(&goal, &work).path(), &["in"]);
        assert_rows(&table, &[("in/a.ron", "pass"), ("in/b.ron", "pass")]);
    }
}

#[test]
fn everyone_who_handed_in_anything_has_a_row() {
    let work = rows(TRIANGLE, "");
    let names = ["in/a.ron", "in/b.ron.txt", "in/c/answer.txt", "in/d/answer"];
    let folder = class(&work, &names.map(|name| (name, work.clone())));
    for name in [
        "in/a.pdf",
        "in/e/work.ZIP",
        "in/f/main.cpp",
        "in/f/a.vert",
        "in/g.docx",
        "in/Thumbs.db",
        "in/d/ben.zip",
    ] {
        put(folder.path(), name, "PK");
    }
    fs::create_dir(folder.path().join("in/h")).unwrap();
    let (code, table, page) = grade(folder.path(), &["in"]);
    let ungraded = [
        ("in/d/ben.zip", "not graded The zip cannot be unpacked"),
        ("in/e/work.ZIP", "not graded The zip cannot be unpacked"),
        ("in/f", "not graded The folder holds no preset"),
        ("in/g.docx", "not graded It is not a preset"),
        ("in/h", "not graded The folder is empty"),
    ];
    assert_rows(&table, &[&names.map(|name| (name, "pass"))[..], &ungraded].concat());
    assert!(code == Some(1) && page.contains("4 of 9"), "{code:?}");
}

#[test]
fn reports_among_the_answers_are_nobody_s_work_and_replace_nobody_s() {
    let work = rows(TRIANGLE, "");
    let folder = class(&work, &[("in/a.ron", work.clone()), ("in/b.txt", work.clone())]);
    let run = |csv| vertexlab(folder.path(), &["grade", "teacher/exercise.ron", "in", "--csv", csv], &[]);
    assert_eq!([run("in/marks.csv"), run("in/marks.csv")], [(); 2].map(|()| wrote("in/marks.csv")));
    assert_eq!(run("in/b.txt").0, Some(2));
    assert_eq!(fs::read_to_string(folder.path().join("in/b.txt")).unwrap(), preset::write(&work));
}

#[test]
#[cfg(unix)] // Under Wine, a program cannot choose softpipe for another.
fn noise_from_another_driver_is_not_held_against_the_work() {
    let noise = "vec4(fract(sin(dot(gl_FragCoord.xy, vec2(12.9898, 78.233))) * 43758.5453))";
    let solution = format!(
        r#"format: 1, exercise: (solution: [Replace("draws[0].fragment", "vec4(v, 1)", {noise:?})]),"#
    );
    let plain = rows(TRIANGLE, "");
    let work = [("in/a.ron", with(&plain, &[("vec4(v, 1)", noise)])), ("in/b.ron", plain.clone())];
    let folder = class(&with(&plain, &[("format: 1,", &solution)]), &work);
    assert_rows(&grade(folder.path(), &["in"]).1, &[("in/a.ron", "pass"), ("in/b.ron", "fail")]);
    let pack = ["pack", "teacher/exercise.ron", "--strip-solution", "--force", "-o", "teacher/exercise.ron"];
    assert_eq!(vertexlab(folder.path(), &pack, &[("GALLIUM_DRIVER", "softpipe")]).0, Some(0));
    let table = grade(folder.path(), &["in"]).1;
    assert!(table[0][1] != "fail" && table[1][1] == "not graded", "{table:?}");
}
