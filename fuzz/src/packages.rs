//! Files in which one part is changed. Changing their packed bytes would only try the unpacking.

use std::fs;
use std::io::{Cursor, Read, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

const FIXTURES: &str = "libs/formats/fixtures";
const HWP_SECTION: &str = "/BodyText/Section0";
/// Word's own styles take longer to parse than all else.
const LARGEST_PART: usize = 30_000;

pub struct Package {
    parts: Vec<(String, Vec<u8>)>,
    changed: usize,
}

pub fn of(reader: &str) -> Vec<Package> {
    let files: &[(&str, &str)] = match reader {
        "word" => &[
            ("guide.docx", "word/"),
            ("misread/two-row.docx", "word/document"),
            ("misread/symbol-font.docx", "word/document"),
        ],
        "slides" => &[
            ("talk.pptx", "ppt/slides/"),
            ("misread/groups-moved-scaled.pptx", "ppt/slides/"),
            ("misread/two-row.pptx", "ppt/slides/"),
        ],
        "workbook" => &[
            ("log.xlsx", "xl/"),
            ("misread/formats.xlsx", "xl/s"),
            ("misread/two-row-header.xlsx", "xl/worksheets/"),
        ],
        "hancom" => &[("notes.hwpx", "Contents/")],
        other => panic!("there is no reader {other}"),
    };
    let mut all = Vec::from_iter(files.iter().flat_map(|(file, prefix)| of_zip(file, prefix)));
    all.extend(
        (reader == "hancom")
            .then(|| Package { parts: vec![(HWP_SECTION.into(), hwp_table())], changed: 0 }),
    );
    all
}

fn of_zip(file: &str, prefix: &str) -> Vec<Package> {
    let mut zip = ZipArchive::new(fs::File::open(format!("{FIXTURES}/{file}")).unwrap()).unwrap();
    let count = zip.len();
    let part = |at| {
        let (mut part, mut bytes) = (zip.by_index(at).unwrap(), Vec::new());
        part.read_to_end(&mut bytes).unwrap();
        (part.enclosed_name().unwrap().display().to_string(), bytes)
    };
    let mut parts = Vec::from_iter((0..count).map(part));
    parts.retain(|(name, bytes)| {
        bytes.len() <= LARGEST_PART && !name.contains("media/") && !name.contains("theme")
    });
    let changed = (0..parts.len()).filter(|at| parts[*at].0.starts_with(prefix));
    changed.map(|changed| Package { parts: parts.clone(), changed }).collect()
}

/// A paragraph that holds a table of one cell, as records of a tag, a depth and a body.
fn hwp_table() -> Vec<u8> {
    let text = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let records = [
        (66, 0, vec![0; 22]),
        (67, 1, text("온도\x0b lbt\0\0\x0b\r")),
        (68, 1, vec![0; 8]),
        (71, 1, b" lbt".to_vec()),
        (77, 2, vec![0; 20]),
        (72, 2, vec![1; 16]),
        (66, 2, vec![0; 22]),
        (67, 3, text("18도\r")),
        (71, 1, b"deqe".to_vec()),
        (88, 2, [vec![0, 0, 0, 0, 10, 0], text("{a} over b")].concat()),
    ];
    let record = |(tag, depth, body): (u32, u32, Vec<u8>)| {
        [&(tag | depth << 10 | (body.len() as u32) << 20).to_le_bytes()[..], &body].concat()
    };
    records.map(record).concat()
}

impl Package {
    pub fn original(&self) -> &[u8] {
        &self.parts[self.changed].1
    }

    pub fn with(&self, changed: &[u8]) -> Vec<u8> {
        if self.parts[0].0 == HWP_SECTION {
            let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
            file.create_storage("/BodyText").unwrap();
            for (name, bytes) in
                [("/FileHeader", &[0; 256][..]), ("/DocInfo", &[]), (HWP_SECTION, changed)]
            {
                file.create_stream(name).unwrap().write_all(bytes).unwrap();
            }
            return file.into_inner().into_inner();
        }
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (at, (name, bytes)) in self.parts.iter().enumerate() {
            zip.start_file(
                name,
                SimpleFileOptions::default().compression_method(CompressionMethod::Stored),
            )
            .unwrap();
            zip.write_all(if at == self.changed { changed } else { bytes }).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }
}

/// A PDF of one page with these drawing commands. Its reader finds the objects without a table of them.
pub fn page_of(commands: &[u8]) -> Vec<u8> {
    let head = format!(
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n\
         3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R\
         /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n\
         4 0 obj<</Length {}>>stream\n",
        commands.len()
    );
    [head.as_bytes(), commands, b"\nendstream endobj\ntrailer<</Root 1 0 R>>\n"].concat()
}
