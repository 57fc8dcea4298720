//! Finds the tensors of a GGUF file. llama.cpp has checked the same file before, so it is sound.

use std::collections::HashMap;
use std::fs::File;
use std::path::Path;

use half::f16;
use memmap2::Mmap;
use sha2::{Digest, Sha256};

use crate::layers::{BLOCK, Block};

const F32: u32 = 0;
const Q8_0: u32 = 8;

pub struct Tensors {
    file: Mmap,
    places: HashMap<String, Place>,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub rows: usize,
    pub columns: usize,
    kind: u32,
    pub start: usize,
}

impl Place {
    pub fn is_quantised(self) -> bool {
        self.kind == Q8_0
    }
}

impl Tensors {
    pub fn open(path: &Path) -> Option<Self> {
        #[expect(unsafe_code)]
        // SAFETY: the map is only read, and a model's file is not changed while it is read.
        let file = unsafe { Mmap::map(&File::open(path).ok()?) }.ok()?;
        let mut header = Header(file.get(8..)?);
        let (tensors, settings, mut alignment) = (header.size()?, header.size()?, 32);
        for _ in 0..settings {
            match (header.text()?, header.word()?) {
                (b"general.alignment", _) => alignment = header.word()? as usize,
                (_, kind) => header.skip(kind)?,
            }
        }
        let mut places = HashMap::new();
        for _ in 0..tensors {
            let name = String::from_utf8_lossy(header.text()?).into_owned();
            let shape = (0..header.word()?).map(|_| header.size()).collect::<Option<Vec<_>>>()?;
            let (columns, rows) = (*shape.first()?, shape[1..].iter().product());
            let (kind, start) = (header.word()?, header.size()?);
            places.insert(name, Place { rows, columns, kind, start });
        }
        let data = (file.len() - header.0.len()).next_multiple_of(alignment);
        places.values_mut().for_each(|place| place.start += data);
        Some(Self { file, places })
    }

    /// Two files with the same have one vocabulary and one shape, whatever their weights.
    pub fn digest_of_header(&self) -> [u8; 32] {
        let end = self.places.values().map(|place| place.start).min().unwrap_or(0);
        Sha256::digest(&self.file[..end.min(self.file.len())]).into()
    }

    pub fn count(&self) -> usize {
        self.places.len()
    }

    /// None if it is missing, or stored in a way that is not read here.
    pub fn find(&self, name: &str) -> Option<Place> {
        self.places.get(name).copied().filter(|place| matches!(place.kind, F32 | Q8_0))
    }

    pub fn row(&self, place: Place, row: usize) -> Vec<f32> {
        let Some(blocks) = self.blocks(place, row) else {
            let bytes = &self.file[place.start + 4 * row * place.columns..][..4 * place.columns];
            return bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        };
        blocks.flat_map(|(scale, steps)| steps.map(|step| scale * f32::from(step))).collect()
    }

    /// None unless the tensor is quantised. A block is stored as a 16-bit scale and its bytes.
    pub fn blocks(&self, place: Place, row: usize) -> Option<impl Iterator<Item = Block>> {
        let length = place.columns / BLOCK * (BLOCK + 2);
        let bytes =
            place.is_quantised().then(|| &self.file[place.start + row * length..][..length]);
        Some(bytes?.as_chunks::<{ BLOCK + 2 }>().0.iter().map(|[low, high, steps @ ..]| {
            (f16::from_le_bytes([*low, *high]).to_f32(), steps.map(u8::cast_signed))
        }))
    }
}

struct Header<'a>(&'a [u8]);

impl<'a> Header<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn word(&mut self) -> Option<u32> {
        Some(u32::from_le_bytes(self.take(4)?.try_into().ok()?))
    }

    fn size(&mut self) -> Option<usize> {
        u64::from_le_bytes(self.take(8)?.try_into().ok()?).try_into().ok()
    }

    fn text(&mut self) -> Option<&'a [u8]> {
        let length = self.size()?;
        self.take(length)
    }

    fn skip(&mut self, kind: u32) -> Option<()> {
        const TEXT: u32 = 8;
        const LIST: u32 = 9;
        const BYTES_BY_KIND: [usize; 13] = [1, 1, 2, 2, 4, 4, 4, 1, 0, 0, 8, 8, 8];
        match kind {
            TEXT => self.text().map(drop),
            LIST => {
                let (kind, count) = (self.word()?, self.size()?);
                (0..count).try_for_each(|_| self.skip(kind))
            }
            _ => self.take(*BYTES_BY_KIND.get(kind as usize)?).map(drop),
        }
    }
}
