//! The GLSL that Vertexlab generates, against the reference compiler. Mesa lets through much that cards do not.

use std::{fs, path::Path, process::Command, time::Duration};

use vertexlab::{
    document::Document,
    driver::Driver,
    glsl::values::{Goal, Instrumentation, ValuesError},
    gpu::values::Inquiry,
    preset::Preset,
    trace::values::Subject,
};

use crate::{loops, support::*};

/// The vertex or pixel that is asked about need not exist.
#[track_caller]
fn assert_copied(error: Option<ValuesError>) {
    assert!(matches!(error, None | Some(ValuesError::NotRun)), "{error:?}");
}

/// Has every kind of copy made of a preset's shaders.
fn use_everything(lab: &mut Lab, preset: &Preset) {
    let opened = lab.open(preset, [16, 16]);
    let Opened { scene, plan, moment, .. } = &opened;
    lab.0.pick(scene, plan, moment, [8, 8]);
    for (index, draw) in preset.draws.iter().enumerate() {
        lab.0.trace(scene, plan, index, moment);
        assert_copied(lab.0.watch_as_color(scene, plan, moment, index, "gl_FragCoord.x").err());
        for (stage, _) in draw.stages() {
            let instrumentation =
                Instrumentation { stage, goal: Goal::Values, file: None, watch: "1.0 + 1.0".to_owned() };
            let subject = Subject::vertex(index, 0, 0);
            let inquiry = Inquiry { instrumentation, subject, turn: None, patience: Duration::ZERO };
            assert_copied(lab.0.values(scene, plan, moment, inquiry).err());
        }
    }
}

/// What glslang has against a file that Mesa has dumped, such as `VS_1f….glsl`.
fn complaint(file: &Path) -> Option<String> {
    let stages =
        [("VS", "vert"), ("TC", "tesc"), ("TE", "tese"), ("GS", "geom"), ("FS", "frag"), ("CS", "comp")];
    let name = file.file_name()?.to_str()?;
    let (_, stage) = stages.into_iter().find(|(start, _)| name.starts_with(start)).unwrap();
    // Some are meant to fail, so that Mesa gives their warnings and not what its cache has.
    let text =
        Some(fs::read_to_string(file).unwrap()).filter(|text| !text.contains("vertexlab_undeclared"))?;
    let output = Command::new("glslangValidator").args(["-S", stage]).arg(file).output();
    let output = output.expect("glslang is missing; scripts/test installs it");
    let said = String::from_utf8_lossy(&output.stdout);
    (!output.status.success()).then(|| format!("{said}{text}"))
}

#[test]
fn what_reaches_the_driver_passes_glslang() {
    let lessons = fs::read_dir(in_repository("presets")).unwrap().map(|entry| entry.unwrap().path());
    let paths = lessons.filter(|path| path.extension().unwrap() == "ron").chain(cases("correct"));
    let documents = paths.map(|path| Document::open(&path).unwrap());
    let presets = documents.map(|document| document.preset().clone()).filter(|own| own.exercise.is_none());
    let presets: Vec<Preset> = presets.chain(loops::samples()).collect();
    let folder = tempfile::tempdir().unwrap();
    let dump = [("MESA_SHADER_DUMP_PATH", &*folder.path().display().to_string().leak())];
    // Without ES, as on macOS, more has to be translated.
    for settings in [&OPENGL_33[..1], &OPENGL_33] {
        let mut lab = Lab::new();
        lab.0 = Driver::default();
        lab.0.environment = [settings, &dump].concat().leak();
        let is_33 = lab.is_33();
        let can_draw = |preset: &&Preset| {
            !is_33 || preset.draws.iter().all(|draw| draw.tess_evaluation.is_none() && draw.compute.is_none())
        };
        presets.iter().filter(can_draw).for_each(|preset| use_everything(&mut lab, preset));
    }
    let files: Vec<_> = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(files.len() > 500, "Mesa has dumped only {} shaders", files.len());
    assert_none(files.iter().filter_map(|file| complaint(file)).take(3).map(Some));
}
