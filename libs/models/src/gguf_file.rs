//! Finds the settings and tensors of a GGUF file.

use std::collections::HashMap;
use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::str::FromStr;

use half::f16;
use memmap2::Mmap;

use crate::layers::{BLOCK, Block};

const F32: u32 = 0;
const Q8_0: u32 = 8;
const TEXT: u32 = 8;
const LIST: u32 = 9;

pub struct GgufFile {
    pub settings: Settings,
    file: File,
    map: Mmap,
    /// Where the items of each setting that is a list lie.
    lists: HashMap<String, Range<usize>>,
    places: HashMap<String, Place>,
}

/// The texts, flags and 32-bit numbers among a file's settings.
#[derive(Clone, Default)]
pub struct Settings(HashMap<String, String>);

impl Settings {
    pub fn get<T: FromStr>(&self, key: &str) -> Option<T> {
        self.0.get(key)?.parse().ok()
    }

    /// One of those that start with the architecture's name, such as `bert.block_count`.
    pub fn of_model<T: FromStr>(&self, key: &str) -> Option<T> {
        self.get(&format!("{}.{key}", self.0.get("general.architecture")?))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub rows: usize,
    pub columns: usize,
    kind: u32,
    pub start: usize,
}

impl Place {
    pub fn is_quantised(self) -> bool {
        self.kind == Q8_0
    }

    fn row_bytes(self) -> usize {
        if self.is_quantised() { self.columns / BLOCK * (BLOCK + 2) } else { 4 * self.columns }
    }

    fn values(self, row: &[u8]) -> Vec<f32> {
        if !self.is_quantised() {
            return row.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        }
        blocks(row).flat_map(|(scale, steps)| steps.map(|step| scale * f32::from(step))).collect()
    }
}

/// A block is stored as a 16-bit scale and its bytes.
fn blocks(row: &[u8]) -> impl Iterator<Item = Block> {
    row.as_chunks::<{ BLOCK + 2 }>().0.iter().map(|[low, high, steps @ ..]| {
        (f16::from_le_bytes([*low, *high]).to_f32(), steps.map(u8::cast_signed))
    })
}

/// A tensor that stays on disk. Most of an encoder is its words, and few of those are ever used.
pub(crate) struct Table {
    file: File,
    pub place: Place,
}

impl Table {
    pub fn row(&self, row: usize) -> std::io::Result<Vec<f32>> {
        let mut bytes = vec![0; self.place.row_bytes()];
        let start = self.place.start + row * bytes.len();
        self.file.read_exact_at(&mut bytes, start as u64)?;
        Ok(self.place.values(&bytes))
    }
}

impl GgufFile {
    /// None if it is no GGUF file.
    pub fn open(path: &Path) -> Option<Self> {
        let file = File::open(path).ok()?;
        #[expect(unsafe_code)]
        // SAFETY: the map is only read, and a model's file is not changed while it is read.
        let map = unsafe { Mmap::map(&file) }.ok()?;
        let mut header = Header(map.strip_prefix(b"GGUF")?.get(4..)?);
        let (tensors, count) = (header.size()?, header.size()?);
        let (mut settings, mut lists) = (Settings::default(), HashMap::new());
        for _ in 0..count {
            let (key, kind) = (header.name()?, header.word()?);
            let start = map.len() - header.0.len();
            header.skip(kind)?;
            let end = map.len() - header.0.len();
            match kind {
                // After the items' kind and their count.
                LIST => drop(lists.insert(key, start + 12..end)),
                _ => settings.0.extend(Header(&map[start..end]).value(kind).map(|own| (key, own))),
            }
        }
        let mut places = HashMap::new();
        for _ in 0..tensors {
            let name = header.name()?;
            let shape = (0..header.word()?).map(|_| header.size()).collect::<Option<Vec<_>>>()?;
            let (columns, others) = shape.split_first()?;
            let rows = others.iter().try_fold(1usize, |rows, size| rows.checked_mul(*size))?;
            let (kind, start) = (header.word()?, header.size()?);
            places.insert(name, Place { rows, columns: *columns, kind, start });
        }
        let alignment = settings.get("general.alignment").unwrap_or(32);
        let data = (map.len() - header.0.len()).checked_next_multiple_of(alignment)?;
        places.values_mut().for_each(|place| place.start = place.start.saturating_add(data));
        Some(Self { settings, file, map, lists, places })
    }

    pub fn parameters(&self) -> usize {
        let sizes = self.places.values().map(|place| place.rows.saturating_mul(place.columns));
        sizes.fold(0, usize::saturating_add)
    }

    /// None unless all can be read here, and none lies over another.
    pub(crate) fn count_sound_tensors(&self) -> Option<usize> {
        let mut places =
            self.places.keys().map(|name| self.find(name)).collect::<Option<Vec<_>>>()?;
        places.sort_by_key(|place| place.start);
        let are_apart =
            |[one, next]: &[Place; 2]| one.start + one.rows * one.row_bytes() <= next.start;
        places.array_windows().all(are_apart).then_some(places.len())
    }

    /// The bytes of a list of numbers.
    pub(crate) fn list(&self, key: &str) -> Option<&[u8]> {
        Some(&self.map[self.lists.get(key)?.clone()])
    }

    /// The texts of the tokens, by their number.
    pub fn tokens(&self) -> impl Iterator<Item = &[u8]> {
        let mut list = Header(self.list("tokenizer.ggml.tokens").unwrap_or_default());
        std::iter::from_fn(move || list.text())
    }

    /// None if it is missing, cut short, or stored in a way that is not read here.
    pub(crate) fn find(&self, name: &str) -> Option<Place> {
        let place = *self.places.get(name)?;
        let is_read = place.kind == F32 || (place.is_quantised() && place.columns % BLOCK == 0);
        let is_sound = is_read && place.rows > 0 && (1..self.map.len()).contains(&place.columns);
        let size = is_sound.then(|| place.rows.checked_mul(place.row_bytes()))??;
        (place.start.checked_add(size)? <= self.map.len()).then_some(place)
    }

    pub(crate) fn row(&self, place: Place, row: usize) -> Vec<f32> {
        place.values(self.row_bytes(place, row))
    }

    /// None unless the tensor is quantised.
    pub(crate) fn blocks(&self, place: Place, row: usize) -> Option<impl Iterator<Item = Block>> {
        place.is_quantised().then(|| blocks(self.row_bytes(place, row)))
    }

    pub(crate) fn table(&self, name: &str) -> Option<Table> {
        Some(Table { file: self.file.try_clone().ok()?, place: self.find(name)? })
    }

    fn row_bytes(&self, place: Place, row: usize) -> &[u8] {
        &self.map[place.start + row * place.row_bytes()..][..place.row_bytes()]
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

    fn name(&mut self) -> Option<String> {
        Some(String::from_utf8_lossy(self.text()?).into_owned())
    }

    fn value(&mut self, kind: u32) -> Option<String> {
        Some(match kind {
            4 => self.word()?.to_string(),
            5 => self.word()?.cast_signed().to_string(),
            6 => f32::from_bits(self.word()?).to_string(),
            7 => (self.take(1)? != [0]).to_string(),
            TEXT => self.name()?,
            _ => return None,
        })
    }

    fn skip(&mut self, kind: u32) -> Option<()> {
        const BYTES_BY_KIND: [usize; 13] = [1, 1, 2, 2, 4, 4, 4, 1, 0, 0, 8, 8, 8];
        match kind {
            TEXT => self.text().map(drop),
            LIST => {
                let (kind, count) = (self.word().filter(|kind| *kind != LIST)?, self.size()?);
                (0..count).try_for_each(|_| self.skip(kind))
            }
            _ => self.take(*BYTES_BY_KIND.get(kind as usize)?).map(drop),
        }
    }
}
