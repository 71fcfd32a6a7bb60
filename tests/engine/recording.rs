//! `render --frames`: the clock, the three formats, and what is left on the disk.

use std::{
    fs,
    io::BufReader,
    path::Path,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use image::{AnimationDecoder, codecs::gif::GifDecoder};
use tempfile::TempDir;

use crate::support::{COVER, assert_none, read_png, vertexlab};

/// `clock.ron` shows the time, the frame and the step in its left half. `trail.ron` adds 10 to its last picture.
fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, body: &str, uniforms: &str| {
        let fragment = format!("#version 330 core\nout vec4 color; {body}");
        let draw = format!(
            "(vertex: Text({COVER:?}), fragment: Text({fragment:?}), count: 3, uniforms: {{{uniforms}}})"
        );
        fs::write(folder.path().join(name), format!("Preset(format: 1, draws: [{draw}])")).unwrap();
    };
    write(
        "clock.ron",
        "uniform float time, frame, delta;
        void main() { color = gl_FragCoord.x < 16.0 ? vec4(time, frame / 255.0, delta, 1) : vec4(0); }",
        "\"frame\": Frame, \"delta\": Delta",
    );
    write(
        "trail.ron",
        "uniform sampler2D last; void main() { color = texture(last, vec2(0.5)) + 10.0 / 255.0; }",
        "\"last\": Backbuffer",
    );
    write("broken.ron", "void main() { colour = 1; }", "");
    folder
}

fn render(folder: &TempDir, arguments: &str) -> (Option<i32>, String) {
    let arguments: Vec<&str> = ["render"].into_iter().chain(arguments.split(' ')).collect();
    vertexlab(folder.path(), &arguments, &[])
}

#[track_caller]
fn record(folder: &TempDir, arguments: &str) {
    let (code, said) = render(folder, arguments);
    assert!(code == Some(0) && said.starts_with("wrote ") && said.lines().count() == 1, "{said}");
}

/// Hidden ones too, but not the presets.
fn names(folder: &Path) -> Vec<String> {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<String> = names.filter(|name| !name.ends_with(".ron")).collect();
    names.sort();
    names
}

fn corners(folder: &Path) -> Vec<[u8; 3]> {
    names(folder).iter().map(|name| read_png(&folder.join(name)).pixel(0, 0)).collect()
}

#[test]
fn frames_are_a_fixed_step_apart_from_the_given_time() {
    let folder = folder();
    record(&folder, "clock.ron -o out --frames 3 --fps 5 --time 0.4 --size 4x2");
    let out = folder.path().join("out");
    assert_eq!(names(&out), ["00000.png", "00001.png", "00002.png"]);
    assert_eq!(corners(&out), [[102, 2, 51], [153, 3, 51], [204, 4, 51]]);
}

#[test]
fn each_frame_feeds_the_next_once() {
    let folder = folder();
    record(&folder, "trail.ron -o out --frames 3 --fps 10 --time 0.2 --size 4x2");
    assert_eq!(corners(&folder.path().join("out")), [[30; 3], [40; 3], [50; 3]]);
}

#[test]
fn a_recording_replaces_an_earlier_one_and_nothing_else() {
    let (folder, options) = (folder(), "clock.ron -o out --size 4x2 --frames");
    let out = folder.path().join("out");
    record(&folder, &format!("{options} 4"));
    for name in ["00004.png", "notes.txt"] {
        fs::write(out.join(name), "mine").unwrap();
    }
    record(&folder, &format!("{options} 2"));
    let (code, said) = render(&folder, &format!("{options} 5"));
    assert!(code == Some(2) && said.contains("00004.png"), "{said}");
    assert_eq!(names(&out), ["00000.png", "00001.png", "00004.png", "notes.txt"]);
    assert_eq!(fs::read_to_string(out.join("00004.png")).unwrap(), "mine");
}

#[test]
fn a_gif_has_every_frame_and_keeps_the_pace() {
    let folder = folder();
    let frames = || {
        let file = BufReader::new(fs::File::open(folder.path().join("a.GIF")).unwrap());
        let frames = GifDecoder::new(file).unwrap().into_frames().map(Result::unwrap);
        frames
            .map(|frame| (frame.buffer()[(0, 0)][1], Duration::from(frame.delay()).as_millis()))
            .collect::<Vec<_>>()
    };
    record(&folder, "clock.ron -o a.GIF --frames 3 --fps 30 --size 32x2");
    assert_eq!(frames(), [(0, 30), (1, 40), (2, 30)]);
    record(&folder, "clock.ron -o a.GIF --frames 3 --size 32x2");
    let (code, said) = render(&folder, "clock.ron -o a.GIF --frames 3 --fps 60 --size 32x2");
    assert!(code == Some(0) && said.contains("--fps 50"), "{said}");
    assert_eq!(frames(), [(0, 20), (1, 20), (2, 20)]);
}

#[cfg(target_os = "linux")]
#[test]
fn an_mp4_plays_back_as_it_was_drawn() {
    let folder = folder();
    record(&folder, "clock.ron --output=-a:b.mp4 --frames 5 --fps 5 --size 33x15");
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.arg("-i").arg(folder.path().join("-a:b.mp4")).args("-f rawvideo -pix_fmt rgb24 -".split(' '));
    let played = ffmpeg.output().expect("ffmpeg is missing; scripts/test installs it");
    assert!(String::from_utf8_lossy(&played.stderr).contains(" 5 fps"));
    let frames: Vec<&[u8]> = played.stdout.chunks(34 * 16 * 3).collect();
    assert_eq!(frames.len(), 5);
    for (frame, index) in frames.into_iter().zip(0..) {
        let is_near =
            frame.iter().zip([51 * index, index, 51]).all(|(found, drawn)| found.abs_diff(drawn) < 6);
        assert!(is_near, "frame {index} starts with {:?}", &frame[..3]);
    }
}

#[test]
fn a_refused_recording_leaves_nothing() {
    let cases = [
        ("broken.ron -o out --frames 2", 1, "does not compile"),
        ("broken.ron -o a.gif --frames 2", 1, "does not compile"),
        ("clock.ron -o out --frames 40000", 1, "40,000 frames, and the limit is 36,000"),
        ("clock.ron -o out --frames 0", 2, "--frames"),
        ("clock.ron -o out --frames 2 --fps 0", 2, "--fps"),
        ("clock.ron -o a.png --fps 2", 2, "--frames"),
        ("clock.ron -o a.gif", 2, "--frames"),
        ("clock.ron -o a.png --frames 2", 2, "a folder, a .gif or an .mp4"),
        ("clock.ron -o a.webm --frames 2", 2, "a folder, a .gif or an .mp4"),
        ("clock.ron -o clock.ron --frames 2", 2, "a folder, a .gif or an .mp4"),
        ("clock.ron -o absent/a.mp4 --frames 2", 2, "cannot write absent/a.mp4"),
    ];
    assert_none(cases.map(|(arguments, code, words)| {
        let folder = folder();
        let ((found, said), left) = (render(&folder, arguments), names(folder.path()));
        (found != Some(code) || !said.contains(words) || !left.is_empty())
            .then(|| format!("{arguments} exits with {found:?} and leaves {left:?}: {said}"))
    }));
}

#[test]
fn without_ffmpeg_the_old_file_stays() {
    let folder = folder();
    fs::write(folder.path().join("a.mp4"), "old").unwrap();
    let nowhere = [("PATH", folder.path().to_str().unwrap())];
    let (code, said) =
        vertexlab(folder.path(), &["render", "clock.ron", "-o", "a.mp4", "--frames", "2"], &nowhere);
    assert!(code == Some(2) && said.contains("needs ffmpeg"), "{said}");
    assert_eq!(names(folder.path()), ["a.mp4"]);
    assert_eq!(fs::read_to_string(folder.path().join("a.mp4")).unwrap(), "old");
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_recording_leaves_nothing() {
    for output in ["out", "a.gif", "a.mp4"] {
        let folder = folder();
        let mut command = Command::new(env!("CARGO_BIN_EXE_vertexlab"));
        command.args(["render", "clock.ron", "-o", output, "--frames", "36000"]).current_dir(folder.path());
        let child = command.stderr(Stdio::piped()).spawn().unwrap();
        let start = Instant::now();
        while names(folder.path()).is_empty() && start.elapsed() < Duration::from_secs(60) {
            std::thread::sleep(Duration::from_millis(5));
        }
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        let ended = child.wait_with_output().unwrap();
        assert!(String::from_utf8_lossy(&ended.stderr).contains("cancelled"), "{ended:?}");
        assert_eq!((ended.status.code(), names(folder.path())), (Some(2), Vec::new()));
    }
}
