//! Image files to texels.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, metadata::Orientation};

use crate::preset::{Bitmap, FileKind, Format, LoadError, limits};

const CUT_SHORT: &str = "the file ends before the image does";

/// Goes by what the file holds, and turns a photograph as its camera noted. Only a TGA has no mark to be known by.
pub fn decode(name: &str, bytes: &[u8]) -> Result<Bitmap, LoadError> {
    let format = match image::guess_format(bytes) {
        Ok(ImageFormat::Jpeg) if !has_jpeg_end(bytes) => return Err(CUT_SHORT.into()),
        Ok(format) if FileKind::Image.fits(&format!(".{}", format.extensions_str()[0])) => format,
        _ if bytes.is_empty() => return Err("the file is empty".into()),
        _ if name.to_lowercase().ends_with(".tga") => ImageFormat::Tga,
        Ok(other) => return Err(format!("it holds a {other:?} image; save it as a PNG or a JPEG").into()),
        Err(_) => return Err("it holds no PNG, JPEG, BMP, GIF, WebP, HDR or DDS image".into()),
    };
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damage)?;
    let ((width, height), most) = (decoder.dimensions(), limits::IMAGE_SIDE);
    if width.max(height) > most {
        let why = format!("it is {width}x{height}, and the limit is {most} pixels a side");
        return Err(LoadError::OverLimit(why));
    }
    if width.min(height) == 0 {
        return Err("the image has no pixels".into());
    }
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut image = DynamicImage::from_decoder(decoder).map_err(damage)?;
    image.apply_orientation(orientation);
    let size = [image.width(), image.height()];
    Ok(match format {
        ImageFormat::Hdr => Bitmap {
            size,
            format: Format::Rgba32F,
            bytes: bytemuck::cast_slice(&image.into_rgba32f()).to_vec(),
        },
        _ => Bitmap { size, format: Format::Rgba8, bytes: image.into_rgba8().into_raw() },
    })
}

fn damage(error: ImageError) -> LoadError {
    match error {
        // Reading from memory fails in no other way.
        ImageError::IoError(_) => CUT_SHORT.into(),
        ImageError::Unsupported(why) => {
            format!("this kind cannot be read, so save it as a PNG ({why})").into()
        }
        other => format!("the image is damaged ({})", other.to_string().trim()).into(),
    }
}

/// The decoder would fill in what is missing with grey, and say nothing.
fn has_jpeg_end(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xDA;
    const END_OF_IMAGE: [u8; 2] = [0xFF, 0xD9];
    // The segments before the first scan may hold a thumbnail, which has an end of its own.
    let mut at = 2;
    while let Some(&[0xFF, marker, high, low]) = bytes.get(at..at + 4) {
        match marker {
            START_OF_SCAN => break,
            0xFF => at += 1,
            _ => at += 2 + usize::from(u16::from_be_bytes([high, low])),
        }
    }
    bytes.get(at..).is_some_and(|scans| memchr::memmem::find(scans, &END_OF_IMAGE).is_some())
}
