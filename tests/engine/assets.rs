//! Images and other files that a preset names: decoding, the rule on paths, reloading and recovery.

use std::{fs, io::Cursor, path::PathBuf, sync::Arc};

use image::{DynamicImage, ImageFormat, Rgb, RgbImage};
use proptest::{collection::vec, prelude::any};
use vertexlab::{
    document::{
        Document, Part, Progress, assets,
        recovery::{Autosave, RecoverableWork},
    },
    preset::{Bitmap, Preset},
};

use crate::support::{assert_none, preset, share_checked};

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];

/// A PNG of one row.
pub fn png(texels: &[[u8; 4]]) -> Vec<u8> {
    png_of([texels.len() as u32, 1], png::ColorType::Rgba, png::BitDepth::Eight, texels.as_flattened())
}

fn png_of([width, height]: [u32; 2], color: png::ColorType, depth: png::BitDepth, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == png::ColorType::Indexed {
        encoder.set_palette(&[255, 0, 0, 0, 0, 255][..]);
        encoder.set_trns(&[7][..]);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    bytes
}

/// 32 × 16: red on the left, and blue on the right.
fn photograph(format: ImageFormat) -> Vec<u8> {
    let image = RgbImage::from_fn(32, 16, |x, _| Rgb(if x < 16 { [255, 0, 0] } else { [0, 0, 255] }));
    let mut bytes = Cursor::new(Vec::new());
    DynamicImage::from(image).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// The JPEG as a camera that was held upright writes it: with a note to turn it clockwise, and a thumbnail.
fn held_upright(jpeg: &[u8]) -> Vec<u8> {
    let exif = b"Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0\xff\xd8\xff\xd9";
    [&jpeg[..2], &[0xFF, 0xE1, 0, exif.len() as u8 + 2], exif, &jpeg[2..]].concat()
}

fn textured(path: &str) -> Preset {
    preset(&format!("textures: [(name: \"a\", image: File({path:?}))]"))
}

fn decoded(bytes: &[u8]) -> Result<Arc<Bitmap>, String> {
    let embedded = [("a.png".to_owned(), assets::encode(bytes))].into();
    Document::untitled(&Preset { embedded, ..textured("a.png") })
        .preset()
        .image("a.png")
        .cloned()
        .map_err(String::from)
}

struct Disk(tempfile::TempDir);

impl Disk {
    fn with(name: &str, bytes: &[u8]) -> Self {
        let disk = Self(tempfile::tempdir().unwrap());
        fs::write(disk.path(name), bytes).unwrap();
        disk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn document(&self, image: &str) -> Document {
        Document::untitled_in(&textured(image), Some(self.0.path()))
    }
}

fn texels(document: &Document) -> Vec<u8> {
    document.preset().image("a.png").unwrap().bytes.clone()
}

#[test]
fn every_kind_of_png_becomes_rgba_from_the_top() {
    use png::{BitDepth::*, ColorType::*};
    let cases: [(_, _, &[u8], _); 5] = [
        (Rgb, Eight, &[1, 2, 3, 4, 5, 6], [1, 2, 3, 255, 4, 5, 6, 255]),
        (Grayscale, One, &[0x80, 0], [255, 255, 255, 255, 0, 0, 0, 255]),
        (GrayscaleAlpha, Eight, &[1, 2, 3, 4], [1, 1, 1, 2, 3, 3, 3, 4]),
        (Grayscale, Sixteen, &[9, 9, 255, 255], [9, 9, 9, 255, 255, 255, 255, 255]),
        (Indexed, Eight, &[0, 1], [255, 0, 0, 7, 0, 0, 255, 255]),
    ];
    for (color, depth, data, expected) in cases {
        let bitmap = decoded(&png_of([1, 2], color, depth, data)).unwrap();
        assert_eq!((bitmap.size, &bitmap.bytes[..]), ([1, 2], &expected[..]), "{color:?} {depth:?}");
    }
}

#[test]
fn a_photograph_is_turned_as_its_camera_noted() {
    let with_a_video_after_it = [held_upright(&photograph(ImageFormat::Jpeg)), b"ftypmp42".to_vec()].concat();
    let bitmap = decoded(&with_a_video_after_it).unwrap();
    let (top_right, bottom_left) = (&bitmap.bytes[4 * 15..], &bitmap.bytes[4 * 16 * 31..]);
    assert!(bitmap.size == [16, 32] && top_right[0] > 240 && bottom_left[2] > 240);
}

/// Each file is red above blue, and is written here byte by byte from its format's description.
#[test]
fn other_kinds_of_image_are_read_top_row_first() {
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>();
    let bmp = [
        b"BM",
        &*words(&[62, 0, 54, 40, 1, 2, 24 << 16 | 1, 0, 8, 0, 0, 0, 0]),
        &[255, 0, 0, 0, 0, 0, 255, 0],
    ]
    .concat();
    let tga = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 2, 0, 24, 0, 255, 0, 0, 0, 0, 255];
    let gif = b"GIF89a\x01\0\x02\0\x80\0\0\xFF\0\0\0\0\xFF,\0\0\0\0\x01\0\x02\0\0\x02\x02\x44\x0A\0;";
    let hdr = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 1\n\x80\0\0\x83\0\0\x80\x83";
    let header = [
        &[124, 0x1007, 4, 4][..],
        &[0; 14],
        &[32, 4, u32::from_le_bytes(*b"DXT1")],
        &[0; 5],
        &[0x1000, 0, 0, 0, 0],
    ];
    let dds = [b"DDS ", &*words(&header.concat()), &[0x00, 0xF8, 0x1F, 0x00, 0, 0, 0x55, 0x55]].concat();
    let mut webp = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_raw(1, 2, vec![255, 0, 0, 0, 0, 255])
        .unwrap()
        .write_to(&mut webp, ImageFormat::WebP)
        .unwrap();
    let files = [
        ("bmp", &*bmp, 1.0),
        ("TGA", &tga, 1.0),
        ("gif", gif, 1.0),
        ("hdr", hdr, 4.0),
        ("dds", &dds, 1.0),
        ("webp", webp.get_ref(), 1.0),
    ];
    for (extension, bytes, full) in files {
        let (folder, name) = (tempfile::tempdir().unwrap(), format!("a.{extension}"));
        let load = |bytes: &[u8]| {
            std::fs::write(folder.path().join(&name), bytes).unwrap();
            Document::untitled_in(&textured(&name), Some(folder.path())).preset().image(&name).cloned()
        };
        let bitmap = load(bytes).unwrap_or_else(|why| panic!("{why}"));
        let last = (bitmap.size[0] * bitmap.size[1]) as usize - 1;
        assert_eq!(
            [bitmap.texel(0), bitmap.texel(last)],
            [[full, 0.0, 0.0, 1.0], [0.0, 0.0, full, 1.0]],
            "{name}"
        );
        assert!(load(&bytes[..bytes.len() - 5]).is_err(), "{name}, cut short");
    }
}

#[test]
fn a_damaged_image_says_how() {
    let (whole, jpeg) = (photograph(ImageFormat::Png), held_upright(&photograph(ImageFormat::Jpeg)));
    let wide = png_of([9000, 1], png::ColorType::Grayscale, png::BitDepth::Eight, &[0; 9000]);
    let cases = [
        (&whole[..whole.len() / 2], "ends before the image does"),
        (&jpeg[..jpeg.len() - 20], "ends before the image does"),
        (&wide, "9000x1, and the limit is 8192"),
        (b"II*\0 a scan", "holds a Tiff image"),
        (b"<html>Not found</html>", "holds no PNG, JPEG"),
        (b"", "empty"),
    ];
    assert_none(cases.map(|(bytes, words)| {
        let result = decoded(bytes);
        let is_right = result.as_ref().is_err_and(|why| why.contains(words) && why.contains("`a.png`"));
        (!is_right).then(|| format!("{words}: {result:?}"))
    }));
}

#[test]
fn changed_bytes_give_a_whole_image_or_an_error() {
    let [png, jpeg] =
        [photograph(ImageFormat::Png), held_upright(&photograph(ImageFormat::Jpeg))].map(|original| {
            share_checked(150, vec((0..original.len(), any::<u8>()), 1..4), |changes| {
                let mut bytes = original.clone();
                changes.into_iter().for_each(|(at, byte)| bytes[at] = byte);
                let Ok(bitmap) = decoded(&bytes) else { return false };
                assert_eq!(bitmap.bytes.len(), 4 * (bitmap.size[0] * bitmap.size[1]) as usize);
                true
            })
        });
    // A PNG has checksums, and a JPEG has none.
    assert!(png < 0.2 && (0.4..0.9).contains(&jpeg), "the shares that gave an image are {png} and {jpeg}");
}

#[cfg(unix)]
#[test]
fn only_regular_images_on_relative_paths_are_read() {
    let disk = Disk::with("private.txt", &png(&[RED]));
    fs::write(disk.path("UPPER.PNG"), png(&[RED])).unwrap();
    std::os::unix::fs::symlink(disk.path("private.txt"), disk.path("link.png")).unwrap();
    fs::create_dir(disk.path("folder.png")).unwrap();
    let cases = [
        ("private.txt", "not an image file"),
        ("link.png", "not an image file"),
        ("folder.png", "not a regular file"),
        ("absent.png", "cannot read `absent.png`"),
        (disk.path("UPPER.PNG").to_str().unwrap(), "must start from the preset's folder"),
    ]
    .map(|(name, words)| {
        let result = disk.document(name).preset().image(name).cloned();
        (!result.as_ref().is_err_and(|why| why.to_string().contains(words)))
            .then(|| format!("{name}: {result:?}"))
    });
    assert_none(cases);
    assert_eq!(disk.document("UPPER.PNG").preset().image("UPPER.PNG").unwrap().bytes, RED);
}

#[test]
fn an_embedded_file_stands_in_until_that_is_undone() {
    let disk = Disk::with("a.png", &png(&[RED]));
    let mut document = disk.document("a.png");
    let base64 = assets::encode(&png(&[BLUE]));
    let wrapped = format!("\n  {}\n  {}\n", &base64[..30], &base64[30..]);
    document
        .edit(Preset { embedded: [("a.png".into(), wrapped.into())].into(), ..document.preset().clone() });
    assert_eq!(texels(&document), BLUE);
    document.undo();
    assert!(texels(&document) == RED && !document.is_edited());
}

#[test]
fn a_changed_image_reloads_and_a_broken_one_leaves_the_last_good() {
    let disk = Disk::with("a.png", &png(&[RED]));
    let mut document = disk.document("a.png");
    assert_eq!(document.parts()[0].0, Part::Asset("a.png".into()));
    assert!(document.reload_due().is_none());
    for (bytes, is_taken) in [(png(&[BLUE; 9]), true), (b"half".to_vec(), false)] {
        fs::write(disk.path("a.png"), bytes).unwrap();
        let outcomes = document.take_loaded(document.reload_due().unwrap().run(&Progress::default()));
        assert_eq!((outcomes[0].1.is_ok(), &texels(&document)[..4]), (is_taken, &BLUE[..]));
        assert!(!document.is_edited() && document.reload_due().is_none());
    }
}

#[test]
fn recovered_work_finds_its_files_again() {
    let disk = Disk::with("a.png", &png(&[RED]));
    let mut document = disk.document("a.png");
    document.edit(Preset { title: "edited".into(), ..document.preset().clone() });
    Autosave::start(&disk.path("recovery")).keep(&document);
    let restored = RecoverableWork::find(&disk.path("recovery")).remove(0).document;
    assert!(restored.is_edited() && texels(&restored) == RED);
}
