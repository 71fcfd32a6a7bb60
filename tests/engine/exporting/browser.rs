//! Exported pages in Chromium, one after another in one run of it.

use std::{
    fs,
    io::{BufRead, BufReader},
    os::unix::fs::MetadataExt,
    path::PathBuf,
    process::{Command, Stdio},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use vertexlab::{
    document::Document,
    export::{Language, export},
    scene::Scene,
};

use super::{FRAME, SIZE, VERTEXLAB, differences, export_into, for_all_languages, unrecorded};
use crate::support::{Lab, assert_none, cases, read_png};

const FLAGS: &str = "--headless --use-angle=swiftshader --enable-unsafe-swiftshader --enable-logging=stderr \
    --no-first-run --disable-background-networking --disable-component-update --disable-sync --disable-quic \
    --disable-crash-reporter --disable-dev-shm-usage";

#[test]
fn pages_draw_the_same_picture_in_chromium() {
    let all = [for_all_languages(), cases("correct"), cases("mistaken")].concat();
    let (folder, mut lab) = (tempfile::tempdir().unwrap(), Lab::new());
    // These have a geometry shader, or do not compile.
    let is_refused = |path: &PathBuf| {
        ["geometry", "doubler", "no-break-space"]
            .iter()
            .any(|word| path.file_name().unwrap().to_string_lossy().contains(word))
    };
    let (refused, presets): (Vec<_>, Vec<_>) = all.into_iter().partition(is_refused);
    for path in refused {
        let scene = Scene::new(Document::open(&path).unwrap().preset());
        let files = export(&scene, &lab.0.plan(&scene), Language::WebGl, SIZE);
        assert!(files.is_err(), "{} is left out for no reason", path.display());
    }
    let mut expected = Vec::new();
    for (number, preset) in presets.iter().enumerate() {
        let out = folder.path().join(number.to_string());
        expected.push(export_into(&mut lab, preset, Language::WebGl, &out));
        assert_eq!(fs::read_dir(&out).unwrap().count(), 1, "a page stands alone");
        let next =
            if number + 1 < presets.len() { format!("../{}/index.html", number + 1) } else { String::new() };
        let camera = format!(
            "<head><script>const FRAME = {FRAME}, NEXT = {next:?};\n{}</script>",
            include_str!("camera.js")
        );
        let page = fs::read_to_string(out.join("index.html")).unwrap();
        fs::write(out.join("index.html"), page.replacen("<head>", &camera, 1)).unwrap();
    }

    let mut command = Command::new("chromium");
    command.args(FLAGS.split_whitespace()).arg("--host-resolver-rules=MAP * ~NOTFOUND");
    command.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
    // It will not start as root with its sandbox.
    command.args((fs::metadata(folder.path()).unwrap().uid() == 0).then_some("--no-sandbox"));
    command.arg(format!("file://{}/0/index.html", folder.path().display())).env("HOME", folder.path());
    let mut browser =
        command.stderr(Stdio::piped()).spawn().expect("Chromium is missing; scripts/test installs it");
    let log = BufReader::new(browser.stderr.take().unwrap()).lines().map(Result::unwrap);
    let report = |line: String| Some(line.split_once("\"camera ")?.1.rsplit_once(" end\"")?.0.to_owned());
    let reports: Vec<String> = log.filter_map(report).take(presets.len()).collect();
    browser.kill().unwrap();
    browser.wait().unwrap();

    assert_eq!(reports.len(), presets.len(), "Chromium ended early");
    assert_none(presets.iter().zip(reports).zip(expected).map(|((preset, report), expected)| {
        let failure = match report.strip_prefix("picture ") {
            Some(png) => {
                let path = folder.path().join("canvas.png");
                fs::write(&path, BASE64_STANDARD.decode(png).unwrap()).unwrap();
                differences(&read_png(&path), &expected, 1)?
            }
            None => report,
        };
        Some(format!("{}: {failure}", preset.display()))
    }));
}

#[test]
fn pages_are_recorded_back_to_the_same_picture() {
    let (folder, mut lab) = (tempfile::tempdir().unwrap(), Lab::new());
    assert_none(for_all_languages().iter().map(|preset| {
        let out = folder.path().join(preset.file_stem().unwrap());
        export_into(&mut lab, preset, Language::WebGl, &out);
        let failure = unrecorded(Command::new(VERTEXLAB), &out, &["index.html".into()])?;
        Some(format!("{}: {failure}", preset.display()))
    }));
}
