//! Zips from Moodle and Canvas, points, and what goes back to the gradebook and to the students.

use std::{
    collections::BTreeMap,
    fs,
    io::{Cursor, Write},
    path::Path,
};

use vertexlab::preset::{self, Preset, Source};
use zip::{ZipWriter, write::SimpleFileOptions};

use super::{TRIANGLE, repair, rows, with};
use crate::support::{vertexlab, with_slashes};

type Files<'a> = &'a [(&'a str, Vec<u8>)];

fn zip(files: Files<'_>) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        writer.start_file(*name, SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn ron(preset: &Preset) -> Vec<u8> {
    preset::write(preset).into_bytes()
}

fn right() -> Vec<u8> {
    ron(&rows(TRIANGLE, ""))
}

fn table(path: &Path) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_path(path).unwrap().into_deserialize().map(Result::unwrap).collect()
}

/// Grades the first of the files, or the folder that it lies in, with a temporary folder that must be left empty.
fn graded(exercise: &Preset, files: Files<'_>, options: &[&str]) -> tempfile::TempDir {
    let home = tempfile::tempdir().unwrap();
    for (name, bytes) in [("exercise.ron", ron(exercise))].iter().chain(files) {
        fs::create_dir_all(home.path().join(name).parent().unwrap()).unwrap();
        fs::write(home.path().join(name), bytes).unwrap();
    }
    let temporary = home.path().join("temporary");
    fs::create_dir(&temporary).unwrap();
    let arguments = ["grade", "exercise.ron", files[0].0.split('/').next().unwrap(), "--csv", "marks.csv"];
    let environment = ["TMPDIR", "TMP"].map(|name| (name, temporary.to_str().unwrap()));
    let (code, said) = vertexlab(home.path(), &[&arguments, options].concat(), &environment);
    assert!(code < Some(2), "{said}");
    assert_eq!(fs::read_dir(temporary).unwrap().count(), 0);
    home
}

/// Those columns of each row, apart by `|`.
fn columns(home: &tempfile::TempDir, names: &[&str]) -> Vec<String> {
    let row = |row: BTreeMap<String, String>| {
        names.iter().map(|name| with_slashes(&row[*name])).collect::<Vec<_>>().join("|")
    };
    table(&home.path().join("marks.csv")).into_iter().map(row).collect()
}

#[test]
fn moodles_zip_gives_each_student_one_row_and_a_worksheet() {
    let own_zip = zip(&[
        ("week 1/start.ron", ron(&repair(""))),
        ("week 1/mine.ron", right()),
        ("__MACOSX/._mine.ron", vec![0]),
    ]);
    let class = zip(&[
        ("Student Á_11_assignsubmission_file/answer.ron", right()),
        ("Student Á_11_assignsubmission_onlinetext/onlinetext.html", "<p>done</p>".into()),
        ("Student B_12_assignsubmission_file_/work.zip", own_zip),
        ("Student C_13_assignsubmission_file/answer.ron", ron(&repair(""))),
        ("Student D_14_assignsubmission_file/essay.pdf", "%PDF".into()),
    ]);
    let home =
        graded(&repair(""), &[("class.zip", class)], &["--gradebook", "book.csv", "--feedback", "pages"]);
    assert_eq!(
        columns(&home, &["student", "id", "result", "points", "out of"]),
        [
            "Student B|12|pass|10|10",
            "Student C|13|fail|0|10",
            "Student D|14|not graded||10",
            "Student Á|11|pass|10|10"
        ]
    );
    assert_eq!(
        columns(&home, &["file", "remarks"])[0],
        "class.zip/Student B_12_assignsubmission_file_/work.zip/week 1/mine.ron|\
         This is the best of 2 presets. It is the same as the work of Student Á."
    );
    let book = table(&home.path().join("book.csv"));
    let book = book.iter().map(|row| [&*row["Identifier"], &row["Grade"], &row["Last modified (grade)"]]);
    assert_eq!(
        Vec::from_iter(book),
        [["Participant 12", "10", ""], ["Participant 13", "0", ""], ["Participant 11", "10", ""]]
    );

    let page = |name: &str| {
        fs::read_to_string(home.path().join(format!("pages/feedback-Student-{name}.html"))).unwrap()
    };
    assert!(page("B-12").contains("10 of 10 points") && page("B-12").contains("→ <code>8</code>"));
    assert!(!page("B-12").contains("Student Á"), "a student's page names nobody else");
    assert!(page("C-13").contains("Nothing.") && page("D-14").contains("not graded"));
}

#[test]
fn files_that_a_system_has_renamed_still_find_each_other() {
    let mut work = rows(TRIANGLE, "");
    let fragment = work.glsl(&work.draws[0].fragment).unwrap().as_bytes().to_vec();
    work.draws[0].fragment = Source::File("my_2_color.frag".to_owned());
    let moodle = ["A_1_assignsubmission_file_", "A_1_assignsubmission_file_", "B_2_assignsubmission_file_"];
    let canvas = ["studenta_LATE_1_501_", "studenta_LATE_1_502_", "studentb_2_503_"];
    let anonymous = ["anon_x1Y_501_", "anon_x1Y_502_", "LATE_anon_z2W_503_"];
    for (prefixes, expected) in [
        (moodle, ["A|1|pass", "B|2|fail"]),
        (canvas, ["studenta|1|pass", "studentb|2|fail"]),
        (anonymous, ["anon x1Y|x1Y|pass", "anon z2W|z2W|fail"]),
    ] {
        // The second student has not handed in the shader, and must not get the first one's.
        let names =
            [0, 1, 2].map(|nth| prefixes[nth].to_owned() + ["a.ron", "my_2_color.frag", "a.ron"][nth]);
        let class = zip(&[(&names[0], ron(&work)), (&names[1], fragment.clone()), (&names[2], ron(&work))]);
        let home = graded(&repair(""), &[("class.zip", class)], &[]);
        assert_eq!(columns(&home, &["student", "id", "result"]), expected);
        assert_eq!(columns(&home, &["file"])[0], format!("class.zip/{}", names[0]));
    }
}

#[test]
fn canvas_gets_its_own_form_also_from_a_folder() {
    let files = [
        ("in/studenta_7_501_a.ron", right()),
        ("in/studenta_7_502_why.pdf", vec![1]),
        ("in/studentb_8_text.html", vec![1]),
    ];
    let home =
        graded(&Preset { title: "=Week 1".to_owned(), ..repair("") }, &files, &["--gradebook", "book.csv"]);
    assert_eq!(columns(&home, &["student", "id", "result"]), ["studenta|7|pass", "studentb|8|not graded"]);
    let book = fs::read_to_string(home.path().join("book.csv")).unwrap();
    assert_eq!(book, "Student,ID,Section,'=Week 1\nPoints Possible,,,10\nstudenta,7,,10\n");
}

#[test]
fn other_names_are_never_taken_for_one_student() {
    let files = [
        ("in/lab_1_1001_a.ron", right()),
        ("in/lab_1_1002_b.ron", right()),
        ("in/lab_1_1003_c.zip", zip(&[("deep/answer.ron", right()), ("deep/notes.txt", vec![1])])),
    ];
    let home = graded(&repair(""), &files, &["--feedback", "in/pages"]);
    assert_eq!(columns(&home, &["student", "id"]), ["lab_1_1001_a|", "lab_1_1002_b|", "lab_1_1003_c|"]);
    // The pages are nobody's work, and with no ids there is no gradebook.
    let (code, said) = vertexlab(
        home.path(),
        &["grade", "exercise.ron", "in", "--csv", "marks.csv", "--gradebook", "b.csv"],
        &[],
    );
    assert!(code == Some(2) && said.contains("no ids"), "{said}");
    assert_eq!(columns(&home, &["result"]), ["pass"; 3]);
}

#[test]
fn a_bad_zip_costs_one_mark_and_writes_nowhere() {
    let nested = (0..3).fold(zip(&[("a.ron", right())]), |inner, _| zip(&[("in.zip", inner)]));
    let names: Vec<String> = (0..5001).map(|nth| nth.to_string()).collect();
    // The directory at the end of a zip states each file's size, 24 bytes into its entry.
    let mut large = zip(&[("a.ron", right())]);
    let entry = large.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    large[entry + 24..entry + 28].copy_from_slice(&(300u32 << 20).to_le_bytes());
    let files = [
        ("in/a.zip", zip(&[("../../../escaped.ron", right())])),
        ("in/b.zip", nested),
        ("in/c.zip", zip(&names.iter().map(|name| (&**name, Vec::new())).collect::<Vec<_>>())),
        ("in/d.zip", large),
        ("in/e.zip", zip(&[("a.ron", right())])[..90].to_vec()),
        ("in/f.zip", zip(&[("main.cpp", vec![1]), ("a.vert", vec![1])])),
        ("in/g.zip", zip(&[("a.ron", right())])),
    ];
    let home = graded(&repair(""), &files, &[]);
    let causes = [
        "outside itself",
        "within 3 others",
        "5,000 files",
        "256 MiB",
        "cannot be unpacked",
        "holds no preset",
        "pass",
    ];
    let rows = columns(&home, &["result", "what is wrong"]);
    assert!(
        rows.len() == causes.len() && rows.iter().zip(causes).all(|(row, cause)| row.contains(cause)),
        "{rows:#?}"
    );
    assert!(!home.path().join("escaped.ron").exists());
}

/// The goal is the left half of the picture, in white, in at most one draw.
#[test]
fn a_near_miss_earns_some_points_and_the_start_none() {
    let strip = |right: f64, draws: usize| {
        let vertex = format!(
            "void main() {{ gl_Position = vec4(gl_VertexID < 2 ? -1.0 : {right:?}, gl_VertexID % 2 * 2 - 1, 0, 1); }}"
        );
        let draw = crate::support::draw(
            &format!("#version 330 core\n{vertex}"),
            crate::support::WHITE,
            "mode: TriangleStrip, count: 4",
        );
        Preset { draws: vec![draw; draws], ..crate::support::preset("") }
    };
    let exercise = |checks: &str| {
        let task = format!(
            r#"format: 1, exercise: (checks: (most_draws: 1, {checks}), solution: [Replace("draws[0].vertex", ": -1.0", ": 0.0")]),"#
        );
        with(&strip(-1.0, 1), &[("format: 1,", &task)])
    };
    let answers = [(-1.0, 1), (-0.5, 1), (-0.25, 1), (1.0, 1), (0.0, 2), (0.0, 1)]
        .map(|(right, draws)| ron(&strip(right, draws)));
    let files: Vec<_> = ["in/1.ron", "in/2.ron", "in/3.ron", "in/4.ron", "in/5.ron", "in/6.ron"]
        .into_iter()
        .zip(answers)
        .collect();
    assert_eq!(
        columns(&graded(&exercise(""), &files, &[]), &["points"]),
        ["0", "2.5", "3.7", "0", "5", "10"]
    );
    let weighted = exercise(r#"points: {"picture": 16, "most_draws": 4}"#);
    assert_eq!(columns(&graded(&weighted, &files, &[]), &["points"]), ["0", "5", "7.5", "0", "16", "20"]);
    let misfits = vertexlab::course::misfits(&exercise(r#"points: {"most_bytes": 1}"#));
    assert!(
        misfits[0].why.contains("`most_bytes`") && misfits[0].why.contains("`picture`, `most_draws`"),
        "{misfits:?}"
    );
}

#[test]
fn nobody_gets_a_mark_while_a_file_of_theirs_is_unread() {
    let class = zip(&[
        ("A_1_assignsubmission_file/handout.ron", ron(&repair(""))),
        ("A_1_assignsubmission_file/mine.ron", "Preset(".into()),
        ("B_2_assignsubmission_file/handout.ron", ron(&repair(""))),
        ("B_2_assignsubmission_file/mine.rar", "Rar!".into()),
        ("C_3_assignsubmission_file/mine.ron", right()),
        ("C_3_assignsubmission_file/old.rar", "Rar!".into()),
    ]);
    let home = graded(&repair(""), &[("class.zip", class)], &[]);
    assert_eq!(
        columns(&home, &["student", "result", "points"]),
        ["A|not graded|", "B|not graded|", "C|pass|10"]
    );
}

#[test]
fn a_student_is_named_by_a_whole_folder_or_by_a_download_of_one() {
    let files = ["in/a.b/answer.ron", "in/a.c/answer.ron", "in/d/new.ron", "in/d/old.ron"]
        .map(|name| (name, right()));
    assert_eq!(columns(&graded(&repair(""), &files, &[]), &["student"]), ["a.b", "a.c", "d/new", "d/old"]);
    let download = [("submissions.zip", zip(&[("studenta_LATE_7_501_a.ron", right())]))];
    assert_eq!(columns(&graded(&repair(""), &download, &[]), &["student", "id"]), ["studenta|7"]);
}

#[test]
fn wiping_the_picture_earns_less_than_nearly_mending_it() {
    let moved = |by: &str| {
        with(&rows(TRIANGLE, ""), &[("gl_Position = ", &format!("gl_Position = vec4({by}, 0, 0, 0) + "))])
    };
    let task =
        r#"format: 1, exercise: (solution: [Replace("draws[0].vertex", "vec4(0.9, 0, 0, 0) + ", "")]),"#;
    let files = [("in/1.ron", ron(&moved("9.0"))), ("in/2.ron", ron(&moved("0.01")))];
    let points = columns(&graded(&with(&moved("0.9"), &[("format: 1,", task)]), &files, &[]), &["points"]);
    assert!(points[0] == "0" && (4.0..5.0).contains(&points[1].parse::<f64>().unwrap()), "{points:?}");
}
