//! Images that are dropped or rewritten, and what leaves the window: presets, pictures and recordings.

use std::{fs, sync::Arc};

use egui::{Event, OutputCommand};
use image::{Rgb, RgbImage};
use vertexlab::preset::{Image, Uniform};

use crate::{
    files::{Dropped, type_path, with_shader_file},
    support::*,
    watching::until,
    xvfb::poll,
};

/// The triangle takes its colour from the top of a texture.
fn sampling() -> String {
    triangle_colored("uniform sampler2D u_image;", "texture(u_image, vec2(0.5, 0.75))")
}

/// Its upper half has that colour. `padding` bytes after its end make it a big file.
fn write_image(lab: &Lab, name: &str, top: [u8; 3], padding: usize) {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let image = RgbImage::from_fn(2, 2, |_, y| Rgb(if y == 0 { top } else { WHITE }));
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    fs::write(lab.path(name), [bytes.into_inner(), vec![0; padding]].concat()).unwrap();
}

fn drop_file(lab: &mut Lab, name: &str) {
    let dropped = Arc::new(Dropped(lab.path(name)));
    lab.harness.input_mut().dropped_files.push(dropped);
    lab.settle();
}

pub fn share(lab: &mut Lab, item: &str) {
    lab.click("File");
    lab.click(&lab.name_with("Share"));
    lab.widget(item).click();
}

/// Runs frames until something goes to the clipboard.
fn copied(lab: &mut Lab) -> OutputCommand {
    poll("something to be copied", || {
        lab.harness.step();
        lab.harness.output().platform_output.commands.first().cloned()
    })
}

#[test]
fn a_dropped_image_is_bound_upright_and_follows_its_file() {
    for padding in [0, 1 << 20] {
        let mut lab = Lab::with(&sampling());
        write_image(&lab, "Wood.PNG", RED, padding);
        drop_file(&mut lab, "Wood.PNG");
        until(&mut lab, |lab| color_at(&lab.picture(), INSIDE) == RED);
        assert_eq!(lab.draw().uniforms["u_image"], Uniform::Texture("Wood".into()));
        assert!(lab.preset().embedded.is_empty());

        write_image(&lab, "Wood.PNG", GREEN, padding + 1);
        until(&mut lab, |lab| color_at(&lab.picture(), INSIDE) == GREEN);
        lab.write("Wood.PNG", "not an image");
        until(&mut lab, |lab| lab.shows("Not reloaded: cannot load Wood.PNG"));
        lab.assert_color(INSIDE, GREEN);

        lab.command(egui::Key::Z);
        assert!(lab.preset().textures.is_empty() && !lab.is_edited());
    }
}

#[test]
fn work_with_no_folder_embeds_an_image() {
    let mut lab = Lab::new();
    write_image(&lab, "a.png", RED, 0);
    lab.choose(&["File", "Add an image…"]);
    type_path(&mut lab, "a.png");
    let preset = lab.preset();
    assert_eq!(preset.textures[0].image, Image::File("a.png".into()));
    assert!(preset.embedded.contains_key("a.png") && preset.image("a.png").unwrap().bytes[..3] == RED);
}

#[test]
fn an_image_goes_to_the_sampler_whose_menu_asked_for_it() {
    let mut lab = Lab::with(&triangle_colored(
        "uniform sampler2D first, second;",
        "texture(first, vec2(0.5)) + texture(second, vec2(0.5))",
    ));
    lab.click("Uniforms");
    for name in ["a", "b"] {
        write_image(&lab, &format!("{name}.png"), RED, 0);
        lab.choose(&["second source", "New texture: image file…"]);
        type_path(&mut lab, &format!("{name}.png"));
        let bound: Vec<_> = lab.draw().uniforms.into_iter().collect();
        assert_eq!(bound, [("second".to_owned(), Uniform::Texture(name.into()))]);
    }
}

#[test]
fn a_preset_is_copied_with_consent_and_pasted_whole() {
    let (mut lab, (preset, shader)) = (Lab::new(), with_shader_file("../outside.frag"));
    lab.write("outside.frag", shader);
    lab.open(&lab.write("work/a.ron", &preset));
    share(&mut lab, "Copy the preset as text");
    lab.settle();
    lab.assert_shows("outside.frag, outside the preset's folder");
    lab.widget("Copy them in").click();
    let OutputCommand::CopyText(text) = copied(&mut lab) else { panic!("no text was copied") };
    drop(lab);

    let mut lab = Lab::new();
    lab.harness.event(Event::Paste(text));
    until(&mut lab, |lab| lab.preset().title == "Sample");
    lab.assert_color(INSIDE, MIXED);
}

#[test]
fn saving_as_one_file_leaves_the_work_where_it_is() {
    let (mut lab, (preset, shader)) = (Lab::new(), with_shader_file("own.frag"));
    lab.write("own.frag", shader);
    lab.open(&lab.write("a.ron", &preset));
    share(&mut lab, "Save as one file…");
    lab.settle();
    type_path(&mut lab, "whole");
    lab.assert_shows("with own.frag inside");
    assert!(lab.read("whole.ron").contains(shader) && lab.file() == Some(lab.path("a.ron")));
}

#[test]
fn the_picture_is_saved_and_copied_at_any_size() {
    let mut lab = Lab::with(TRIANGLE);
    let expected = render(&lab.path("sample.ron"), [300, 20], &[]);
    let ask = |lab: &mut Lab| {
        share(lab, "Save or copy the picture…");
        lab.settle();
        lab.enter("Width", "300");
        lab.enter("Height", "20");
    };
    ask(&mut lab);
    lab.widget("Copy").click();
    let OutputCommand::CopyImage(image) = copied(&mut lab) else { panic!("no image was copied") };
    assert!(image.size == [300, 20] && image.as_raw() == expected.rgba);

    until(&mut lab, |lab| !lab.shows("If you cancel"));
    ask(&mut lab);
    lab.click("Save…");
    type_path(&mut lab, "big");
    until(&mut lab, |lab| lab.shows("Saved "));
    assert!(image::open(lab.path("big.png")).unwrap().as_bytes() == expected.rgba);
    lab.assert_color(INSIDE, MIXED);
}

#[test]
fn a_recording_steps_the_clock_and_a_cancelled_one_leaves_nothing() {
    let fed_back = "vec4(time, texture(u_last, vec2(0.5)).g + 0.2, 0, 1)";
    let preset = triangle_colored("uniform float time; uniform sampler2D u_last;", fed_back);
    let mut lab =
        Lab::with(&preset.replace("attributes:", "uniforms: {\"u_last\": Backbuffer}, attributes:"));
    let record = |lab: &mut Lab, length: &str, folder: &str| {
        share(lab, "Record…");
        lab.settle();
        lab.click("Numbered PNGs");
        for (name, value) in
            [("Width", "16"), ("Height", "16"), ("Start", "0.4"), ("Length", length), ("Rate", "5")]
        {
            lab.enter(name, value);
        }
        lab.click("Record…");
        type_path(lab, folder);
    };
    record(&mut lab, "0.4", "short");
    until(&mut lab, |lab| lab.shows("Saved "));
    let middle = |name| image::open(lab.path("short").join(name)).unwrap().into_rgb8()[(8, 8)].0;
    assert_eq!(["00000.png", "00001.png"].map(middle), [[102, 153, 0], [153, 204, 0]]);
    assert_eq!(fs::read_dir(lab.path("short")).unwrap().count(), 2);

    record(&mut lab, "7000", "long");
    lab.wait_for("of 35000 frames");
    lab.click("Cancel");
    assert!(!lab.path("long").exists());
}
