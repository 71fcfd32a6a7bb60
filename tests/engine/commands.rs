//! Exit codes, limits and messages of the binary.

use std::fs;

use crate::support::*;

const CLOCK: &str = "#version 330 core
uniform float time;
out vec4 color;
void main() { color = vec4(time, 0, 0, 0); }";

fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let preset = |fragment: &str, fields: &str| {
        format!(
            "Preset(\nformat: 1,\ndraws: [(\nvertex: File(\"a.vert\"),\nfragment: {fragment},\n{fields},\n)])"
        )
    };
    let (clock, broken) = (format!("Text({CLOCK:?})"), CLOCK.replace("(time", "(tiem"));
    let files = [
        ("a.vert", COVER.to_owned()),
        ("broken.frag", broken.clone()),
        ("huge.frag", CLOCK.to_owned() + &" ".repeat(1 << 20)),
        ("good.ron", preset(&clock, "count: 3")),
        ("negative.ron", preset(&clock, "count: -3")),
        ("endless.ron", preset(&clock, "count: 3000000, instances: 3000000")),
        ("inline.ron", preset(&format!("Text(r\"{broken}\")"), "count: 3")),
        ("beside.ron", preset("File(\"broken.frag\")", "count: 3")),
        ("huge.ron", preset("File(\"huge.frag\")", "count: 3")),
        ("lost.ron", preset("File(\"lost.frag\")", "count: 3")),
        ("typo.ron", preset(&clock, "cuont: 3")),
    ];
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

#[test]
fn exit_codes_and_messages() {
    let check = |(arguments, code, words): (&str, i32, &str)| {
        let folder = folder();
        let arguments: Vec<&str> = ["render"].into_iter().chain(arguments.split(' ')).collect();
        let (found, said) = vertexlab(folder.path(), &arguments, &[]);
        let drew = folder.path().join("a.png").exists();
        (found != Some(code) || !said.contains(words) || drew != (code == 0))
            .then(|| format!("{arguments:?} exits with {found:?}, picture {drew}: {said}"))
    };
    let cases = [
        ("negative.ron -o a.png", 0, "negative.ron:6: error: draws[0].count"),
        ("inline.ron -o a.png", 1, "inline.ron:8: error"),
        ("beside.ron -o a.png", 1, "broken.frag:4: error"),
        ("lost.ron -o a.png", 1, "cannot read `lost.frag`"),
        ("huge.ron -o a.png", 1, "the limit is 1048576"),
        ("endless.ron -o a.png", 1, "the limit is 30,000,000"),
        ("good.ron -o a.png --size 9000x1", 1, "the limit is 8192"),
        ("typo.ron -o a.png", 2, "typo.ron:6: unknown field `cuont`"),
        ("absent.ron -o a.png", 2, "absent.ron"),
        (". -o a.png", 2, "not a regular file"),
        ("good.ron", 2, "--output"),
        ("good.ron -o good.ron", 2, ".png"),
        ("good.ron -o absent/a.png", 2, "cannot write absent/a.png"),
        ("good.ron -o a.png --size 0x5", 2, "800x600"),
        ("good.ron -o a.png --time NaN", 2, "seconds"),
    ];
    assert_none(cases.map(check));
}

#[test]
fn size_and_time_reach_an_opaque_picture() {
    let folder = folder();
    for (options, size, red) in [(&[][..], [512, 512], 0), (&["--size", "3x2", "--time", "0.2"], [3, 2], 51)]
    {
        let arguments = [&["render", "good.ron", "-o", "a.png"], options].concat();
        assert_eq!(vertexlab(folder.path(), &arguments, &[]), wrote("a.png"));
        let picture = read_png(&folder.path().join("a.png"));
        assert_eq!((picture.size, &picture.rgba[..4]), (size, &[red, 0, 0, 255][..]));
    }
}

#[test]
fn the_compilers_warnings_come_from_its_cache_too() {
    let folder = folder();
    let doubtful = CLOCK.replace("color = vec4(time", "float unset; color = vec4(unset");
    fs::write(folder.path().join("broken.frag"), doubtful).unwrap();
    let cache = [("MESA_SHADER_CACHE_DIR", folder.path().to_str().unwrap())];
    for _ in 0..2 {
        let (code, said) = vertexlab(folder.path(), &["render", "beside.ron", "-o", "a.png"], &cache);
        assert!(code == Some(0) && said.starts_with("broken.frag:4: warning"), "{said}");
        assert!(said.matches("warning").count() == 1 && said.contains("unset"), "{said}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_linkers_warnings_are_heard_through_a_loops_guard() {
    let folder = folder();
    let vertex = "#version 330\nout float q;\nvoid main() { gl_Position = vec4(0); }";
    let fragment =
        "#version 330\nin float q; out vec4 c;\nvoid main() { for (c = vec4(0); c.x < q;) c += 0.1; }";
    for (name, text) in [("a.vert", vertex), ("broken.frag", fragment)] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let no_cache = [("MESA_SHADER_CACHE_DISABLE", "true")];
    let (_, said) = vertexlab(folder.path(), &["render", "beside.ron", "-o", "a.png"], &no_cache);
    assert!(said.contains("q not written"), "{said}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_chain_of_operations_does_not_run_the_driver_out_of_stack() {
    let folder = folder();
    let twice = |n: usize| format!("float f{n}(float x) {{ return f{0}(f{0}(x)); }}\n", n - 1);
    let chain =
        format!("float f0(float x) {{ return abs(x - 2.0); }}\n{}", (1..=10).map(twice).collect::<String>());
    let glsl = CLOCK.replace("void main", &(chain + "void main")).replace("(time", "(f10(time + 0.2)");
    fs::write(folder.path().join("broken.frag"), glsl).unwrap();
    // A small stack lets a short chain stand in for one that takes long to compile.
    let script =
        "ulimit -s 512 && MESA_SHADER_CACHE_DISABLE=true exec \"$0\" render beside.ron -o a.png --size 1x1";
    let mut command = std::process::Command::new("bash");
    command.args(["-c", script, env!("CARGO_BIN_EXE_vertexlab")]).current_dir(folder.path());
    assert!(command.status().unwrap().success());
    assert_eq!(read_png(&folder.path().join("a.png")).pixel(0, 0), [51, 0, 0]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_missing_or_old_driver_gets_advice() {
    for setting in [("__EGL_VENDOR_LIBRARY_FILENAMES", "absent.json"), ("MESA_GL_VERSION_OVERRIDE", "2.1")] {
        let (code, said) = vertexlab(folder().path(), &["render", "good.ron", "-o", "a.png"], &[setting]);
        assert!(code == Some(2) && said.contains("needs OpenGL 3.3"), "{code:?}: {said}");
    }
}

#[test]
fn strips_too_short_for_a_triangle_draw_nothing_and_do_not_crash() {
    let lesson =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/correct/doubler.ron"))
            .unwrap();
    let many = lesson.replace("count: 3,", "count: 3, instances: 50,");
    let edits = [
        ("max_vertices = 6", "max_vertices = 1"),
        ("max_vertices = 6", "max_vertices = 2"),
        ("EmitVertex();", "EmitVertex(); EndPrimitive();"),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (old, new) in edits {
        std::fs::write(folder.path().join("a.ron"), many.replace(old, new)).unwrap();
        let run = |arguments| vertexlab(folder.path(), arguments, &[("MALLOC_PERTURB_", "1")]).0;
        assert_eq!(
            [run(&["render", "a.ron", "-o", "a.png"]), run(&["check", "a.ron"])],
            [Some(0), Some(1)],
            "{new}"
        );
        assert!(crate::support::read_png(&folder.path().join("a.png")).is_plain(), "{new}");
    }
}

#[test]
fn the_doctor_names_the_driver_and_finds_it_well() {
    for driver in [&[][..], &OPENGL_33, &[("GALLIUM_DRIVER", "softpipe")]] {
        let output = run_vertexlab(folder().path(), &["doctor"], driver);
        let report = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success() && report.contains("6 of 6 tests passed"), "{report}");
        assert!(
            ["System: ", "Device: ", "Context: OpenGL "].iter().all(|line| report.contains(line)),
            "{report}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_doctor_tells_of_a_driver_that_is_missing_or_at_fault() {
    let report = |setting| {
        let output = run_vertexlab(folder().path(), &["doctor"], &[setting]);
        (output.status.code(), String::from_utf8(output.stdout).unwrap())
    };
    let (code, text) = report(("MESA_GL_VERSION_OVERRIDE", "2.1"));
    assert!(code == Some(2) && text.contains("System: ") && text.contains("needs OpenGL 3.3"), "{text}");
    // With this, Mesa takes every call and draws nothing.
    let (code, text) = report(("LP_NO_RAST", "1"));
    assert!(code == Some(1) && text.contains("FAILED: drawing: expected"), "{text}");
}
