//! Office 97-2003 and RTF files, which LibreOffice converts to the formats that replaced them.

use std::process::{Command, Stdio};
use std::{fs, io};

use memchr::memmem::find;

use crate::document::Unreadable;

const SAMPLE_BYTES: usize = 32;
const SECONDS: &str = "120";
/// The statuses of `timeout` when it finds no program, and when it has ended one.
const MISSING: i32 = 127;
const KILLED: i32 = 137;

/// A file must not have it run a macro, or fetch what the file links to.
const SETTINGS: &str = r#"<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="DisableMacrosExecution"><value>true</value></prop>
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop></item>
<item oor:path="/org.openoffice.Office.Writer/Content/Update"><prop oor:name="Link"><value>2</value></prop></item>
<item oor:path="/org.openoffice.Office.Calc/Content/Update"><prop oor:name="Link"><value>1</value></prop></item>
</oor:items>"#;

#[derive(Clone, Copy, PartialEq)]
pub struct Older {
    extension: &'static str,
    newer: &'static str,
    filter: &'static str,
}

pub const RTF: Older = Older { extension: "rtf", newer: "docx", filter: "Rich Text Format" };
pub const XLS: Older = Older { extension: "xls", newer: "xlsx", filter: "MS Excel 97" };

/// Each by the stream that its compound file has.
const COMPOUND: [(&str, Older); 4] = [
    ("/WordDocument", Older { extension: "doc", newer: "docx", filter: "MS Word 97" }),
    ("/PowerPoint Document", Older { extension: "ppt", newer: "pptx", filter: "MS PowerPoint 97" }),
    ("/Workbook", XLS),
    ("/Book", XLS),
];

impl Older {
    pub fn of<T>(container: &cfb::CompoundFile<T>) -> Option<Self> {
        COMPOUND.into_iter().find(|(stream, _)| container.is_stream(stream)).map(|(_, own)| own)
    }

    /// Whether a picture of the converted file was in this one. The converter also takes in any picture
    /// on the box that a file links to.
    pub fn holds_picture(self, file: &[u8]) -> impl Fn(&[u8]) -> bool {
        let stored: Vec<u8> = match self == RTF {
            true => file
                .iter()
                .filter(|own| own.is_ascii_hexdigit())
                .map(u8::to_ascii_lowercase)
                .collect(),
            false => file.to_vec(),
        };
        move |picture| {
            let is_stored = |sample: &&[u8]| match self == RTF {
                true => find(&stored, hex::encode(sample).as_bytes()).is_some(),
                false => find(&stored, sample).is_some(),
            };
            // A compound file scatters its sectors, so one sample may lie across two.
            let samples =
                (1..=3).filter_map(|at| picture[picture.len() * at / 4..].get(..SAMPLE_BYTES));
            samples.filter(is_stored).count() >= 2
        }
    }

    /// This blocks for seconds.
    pub fn convert(self, file: &[u8]) -> Result<Vec<u8>, Unreadable> {
        let Self { extension, newer, filter } = self;
        let run = || -> io::Result<(Option<i32>, Option<Vec<u8>>)> {
            let folder = tempfile::tempdir()?;
            let path = |name: &str| folder.path().join(name);
            fs::create_dir(path("user"))?;
            fs::write(path("user/registrymodifications.xcu"), SETTINGS)?;
            fs::write(path(&format!("file.{extension}")), file)?;
            let status = Command::new("timeout")
                .args(["--signal=KILL", SECONDS, "soffice", "--headless", "--norestore"])
                .arg(format!("-env:UserInstallation=file://{}", folder.path().display()))
                .arg(format!("--infilter={filter}"))
                .args(["--convert-to", newer, &format!("file.{extension}")])
                .current_dir(folder.path())
                .envs([("HOME", folder.path()), ("TMPDIR", folder.path())])
                .stdin(Stdio::null())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .status()?;
            Ok((status.code(), fs::read(path(&format!("file.{newer}"))).ok()))
        };
        let instead = format!("or save it as .{newer}");
        match run() {
            Ok((Some(0), Some(converted))) => Ok(converted),
            Ok((Some(KILLED) | None, _)) => Err(Unreadable::Oversized(format!(
                "converting the .{extension} file takes more than {SECONDS} seconds: split it, {instead}"
            ))),
            Ok((Some(MISSING), _)) => Err(Unreadable::Unsupported(format!(
                "a .{extension} file needs LibreOffice: install it on the box, {instead}"
            ))),
            Ok(_) => Err(Unreadable::Corrupt(format!(
                "the .{extension} file is damaged or password-protected: save it as .{newer}, without protection"
            ))),
            Err(error) => {
                Err(Unreadable::Unsupported(format!("LibreOffice cannot be run: {error}")))
            }
        }
    }
}
