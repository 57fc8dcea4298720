//! The pictures of a page that has no text layer, as files that OCR can read.

use hayro_interpret::kurbo::{Affine, Rect};
use hayro_interpret::{Image, ImageData};

/// Fewer pixels than this hold no page of text.
const FEWEST_PIXELS: u32 = 40_000;

pub struct Scan {
    /// Where it lies on the page.
    pub bounds: Rect,
    /// A grey-scale Netpbm file.
    pub file: Vec<u8>,
}

pub fn decode(image: &Image<'_, '_>, placement: Affine) -> Option<Scan> {
    let (width, height) = (image.width(), image.height());
    if width.saturating_mul(height) < FEWEST_PIXELS {
        return None;
    }
    let mut grey = None;
    match image {
        // A stencil is full where it paints, and OCR wants dark ink on light paper.
        Image::Stencil(stencil) => stencil.with_stencil(
            |mask, _| grey = Some((mask.width, mask.data.iter().map(|value| !value).collect())),
            None,
        ),
        Image::Raster(raster) => raster.with_rgba(
            |pixels, _| {
                grey = Some(match pixels {
                    ImageData::Luma(luma) => (luma.width, luma.data),
                    ImageData::Rgb(rgb) => (
                        rgb.width,
                        rgb.data
                            .chunks(3)
                            .map(|pixel| {
                                (pixel.iter().map(|part| u16::from(*part)).sum::<u16>() / 3) as u8
                            })
                            .collect(),
                    ),
                });
            },
            None,
        ),
    }
    let (columns, pixels): (u32, Vec<u8>) = grey.filter(|(columns, _)| *columns > 0)?;
    let mut rows: Vec<&[u8]> = pixels.chunks_exact(columns as usize).collect();
    // OCR copes with a picture that is turned, but not with one that is mirrored.
    if placement.determinant() < 0.0 {
        rows.reverse();
    }
    let file = [format!("P5 {columns} {} 255\n", rows.len()).into_bytes(), rows.concat()].concat();
    Some(Scan {
        bounds: placement.transform_rect_bbox(Rect::new(0.0, 0.0, width.into(), height.into())),
        file,
    })
}
