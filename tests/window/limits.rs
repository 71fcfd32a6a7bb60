//! Past a limit the window refuses at once, names the limit and goes on working. Nor does it hand on a
//! stranger's choice of files.

use std::{env, fs, os::unix::fs::symlink, process::Command, thread};

use crate::{
    files::{type_path, with_shader_file},
    sharing::share,
    support::*,
    too_large::{self, CPU_SECONDS, Case, DATA_KIB},
};

/// Runs the calling test again in a process of its own, after these shell words. Only there does this give true.
pub fn is_under(prefix: &str) -> bool {
    const MARK: &str = "VERTEXLAB_TEST_IS_CAPPED";
    if env::var_os(MARK).is_some() {
        return true;
    }
    let mut again = Command::new("bash");
    again.args(["-c", &format!("{prefix} \"$0\" --exact \"$1\"")]).arg(env::current_exe().unwrap());
    let output = again.arg(thread::current().name().unwrap()).env(MARK, "1").output().unwrap();
    let report = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(report.contains(" 1 passed"), "{}: {report}", output.status);
    false
}

/// Of this process, with all its threads.
fn cpu_seconds() -> f64 {
    let stat = fs::read_to_string("/proc/self/stat").unwrap();
    let hundredths = stat.rsplit(") ").next().unwrap().split(' ').skip(11).take(2);
    hundredths.map(|field| field.parse::<f64>().unwrap() / 100.0).sum()
}

#[test]
fn what_is_too_large_is_refused_at_once_by_name() {
    if !is_under(&format!("ulimit -t {} -d {DATA_KIB};", 20 * CPU_SECONDS)) {
        return;
    }
    let mut lab = Lab::with(TRIANGLE);
    let mut failures = Vec::new();
    for Case { file, says, opens } in too_large::write(lab.folder.path()) {
        let start = cpu_seconds();
        lab.open(&lab.path(&file));
        lab.rest();
        let took = cpu_seconds() - start;
        if !lab.shows(says) || took > CPU_SECONDS as f64 {
            failures.push(format!("{file} took {took} s, and was to say “{says}”"));
        }
        assert_eq!(lab.file() == Some(lab.path(&file)), opens, "{file}");
        if !opens {
            lab.click("OK");
        }
        lab.open(&lab.path("sample.ron"));
        lab.assert_color(INSIDE, MIXED);
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn a_picture_or_a_recording_that_is_too_large_cannot_be_ordered() {
    let mut lab = Lab::with(TRIANGLE);
    let orders = [
        ("Save or copy the picture…", "Width", "9000", "Save…", "and the limit is 8192"),
        ("Record…", "Length", "2000", "Record…", "50,000 frames, and the limit is 36,000"),
    ];
    for (item, field, value, go, says) in orders {
        share(&mut lab, item);
        lab.settle();
        lab.enter(field, value);
        lab.click(go);
        assert!(lab.shows(says) && !lab.shows("Type its path"), "{:?}", lab.names());
        lab.click("Cancel");
    }
}

/// One triangle, whose positions are in the file that stands for `SIDE`.
const GLTF: &str = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "SIDE", "byteLength": 36}]}"#;

/// It is GLSL, and long enough for three positions.
const SECRET: &str = "// These words are for nobody else to read.\n";

/// Opens a preset that reaches `private/secret.EXTENSION`: as a mesh's side file or else as an include, and
/// by its path or else by a link of that name.
fn reaching(extension: &str, is_side_file: bool, link: Option<&str>) -> Lab {
    let (mut lab, (preset, shader)) = (Lab::new(), with_shader_file("own.frag"));
    let secret = lab.write(&format!("private/secret.{extension}"), SECRET);
    let path = link.map_or(format!("../private/secret.{extension}"), str::to_owned);
    let mesh = r#"buffers: [(name: "mesh", data: Vertices(File("a.gltf"))), "#;
    let (preset, shader) = match is_side_file {
        true => (preset.replace("buffers: [", mesh), shader.to_owned()),
        false => (preset, shader.replace("void main", &format!("#include \"{path}\"\nvoid main"))),
    };
    lab.write("given/own.frag", &shader);
    lab.write("given/a.gltf", &GLTF.replace("SIDE", &path));
    link.inspect(|link| symlink(&secret, lab.path("given").join(link)).unwrap());
    lab.open(&lab.write("given/a.ron", &preset));
    lab
}

#[test]
fn a_file_outside_the_folder_leaves_only_with_consent_however_it_is_reached() {
    let ways = [
        ("glsl", false, None),
        ("glsl", false, Some("a.glsl")),
        ("bin", true, None),
        ("bin", true, Some("a.bin")),
    ];
    for (extension, is_side_file, link) in ways {
        let mut lab = reaching(extension, is_side_file, link);
        let exits: [fn(&mut Lab); 4] = [
            |lab| lab.choose(&["File", "Save As…"]),
            |lab| share(lab, "Save as one file…"),
            |lab| share(lab, "Copy the preset as text"),
            |lab| crate::calls::export(lab, "C project…"),
        ];
        for exit in exits {
            exit(&mut lab);
            lab.settle();
            if lab.shows("Type its path") {
                type_path(&mut lab, "out.ron");
            }
            lab.assert_shows(&format!("private/secret.{extension}, outside the preset's folder"));
            lab.click("Cancel");
            assert!(!lab.path("out.ron").exists());
        }
    }
}

#[test]
fn a_file_of_another_kind_is_never_read_however_it_is_reached() {
    for (is_side_file, link) in [(false, None), (false, Some("a.glsl")), (true, None), (true, Some("a.bin"))]
    {
        let mut lab = reaching("key", is_side_file, link);
        lab.rest();
        let preset = lab.preset();
        assert!(preset.files.values().flatten().all(|text| !text.contains("nobody else")));
        assert!(preset.assets.0.values().all(|asset| asset.content.is_err()));
        assert!(lab.shows(link.unwrap_or("secret.key")) && !lab.shows("nobody else"), "{:?}", lab.names());
    }
}
