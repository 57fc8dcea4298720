//! The ZIP containers of Office and Hancom files, and the XML in them.

use std::collections::{HashMap, HashSet};
use std::io::{self, Cursor, Read};

use roxmltree::Node;
use smartfarm_language::decode_text;
use zip::ZipArchive;

use crate::document::Unreadable;

/// What a file may unpack to in all. A ZIP bomb stops here.
const MOST_UNPACKED_BYTES: u64 = 512 << 20;

pub struct Archive {
    zip: ZipArchive<Cursor<Vec<u8>>>,
    budget: Budget,
    left_out: HashSet<String>,
}

pub struct Budget(u64);

impl Default for Budget {
    fn default() -> Self {
        Self(MOST_UNPACKED_BYTES)
    }
}

impl Budget {
    pub fn unpack(&mut self, name: &str, packed: impl Read) -> Result<Vec<u8>, Unreadable> {
        let mut bytes = Vec::new();
        packed
            .take(self.0 + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| Unreadable::Corrupt(format!("{name} cannot be unpacked: {error}")))?;
        self.0 = self.0.checked_sub(bytes.len() as u64).ok_or_else(too_large)?;
        Ok(bytes)
    }
}

fn too_large() -> Unreadable {
    Unreadable::Oversized(format!(
        "the file unpacks to more than {} MiB",
        MOST_UNPACKED_BYTES >> 20
    ))
}

impl Archive {
    pub fn open(bytes: Vec<u8>) -> Result<Self, Unreadable> {
        let zip = ZipArchive::new(Cursor::new(bytes)).map_err(|error| {
            Unreadable::Corrupt(format!("the ZIP container cannot be read: {error}"))
        })?;
        Ok(Self { zip, budget: Budget::default(), left_out: HashSet::new() })
    }

    /// The file itself, for a library that unpacks it. Each part is unpacked once here, since its stated size may be false.
    pub fn packed(&mut self) -> Result<Cursor<Vec<u8>>, Unreadable> {
        let mut left = self.budget.0;
        for at in 0..self.zip.len() {
            // A damaged part is the library's to report, if it needs that one.
            let Ok(part) = self.zip.by_index(at) else { continue };
            let mut part = part.take(left + 1);
            io::copy(&mut part, &mut io::sink()).ok();
            left = part.limit().checked_sub(1).ok_or_else(too_large)?;
        }
        Ok(self.zip.clone().into_inner())
    }

    pub fn holds(&self, name: &str) -> bool {
        self.zip.index_for_name(name).is_some() && !self.left_out.contains(name)
    }

    /// No link leads to the other pictures afterwards. Returns how many they are.
    pub fn keep_pictures(&mut self, is_kept: impl Fn(&[u8]) -> bool) -> Result<usize, Unreadable> {
        let names = self.zip.file_names().flatten().filter(|name| name.contains("/media/"));
        for name in Vec::from_iter(names.map(|name| name.to_string())) {
            if !is_kept(&self.bytes(&name)?) {
                self.left_out.insert(name);
            }
        }
        Ok(self.left_out.len())
    }

    pub fn bytes(&mut self, name: &str) -> Result<Vec<u8>, Unreadable> {
        let part = self
            .zip
            .by_name(name)
            .map_err(|error| Unreadable::Corrupt(format!("{name} cannot be opened: {error}")))?;
        self.budget.unpack(name, part)
    }

    /// Parses a part and hands its root to `read`, which may open other parts meanwhile.
    pub fn xml<T>(
        &mut self,
        name: &str,
        read: impl FnOnce(&mut Self, Node<'_, '_>) -> Result<T, Unreadable>,
    ) -> Result<T, Unreadable> {
        let text = decode_text(&self.bytes(name)?).unwrap_or_default();
        let tree = roxmltree::Document::parse(&text)
            .map_err(|error| Unreadable::Corrupt(format!("{name} is not valid XML: {error}")))?;
        read(self, tree.root_element())
    }

    /// As [`Self::xml`], for a part that a file need not have.
    pub fn optional_xml<T: Default>(
        &mut self,
        name: &str,
        read: impl FnOnce(&mut Self, Node<'_, '_>) -> Result<T, Unreadable>,
    ) -> Result<T, Unreadable> {
        if self.holds(name) { self.xml(name, read) } else { Ok(T::default()) }
    }

    /// The parts that an Office part refers to, by relationship id.
    pub fn links(&mut self, part: &str) -> Result<HashMap<String, String>, Unreadable> {
        let (folder, file) = part.rsplit_once('/').unwrap_or(("", part));
        self.optional_xml(&format!("{folder}/_rels/{file}.rels"), |archive, root| {
            let link = |node: Node<'_, '_>| {
                Some((
                    attribute(node, "Id")?.to_owned(),
                    resolve(folder, attribute(node, "Target")?),
                ))
            };
            Ok(root
                .children()
                .filter_map(link)
                .filter(|(_, target)| archive.holds(target))
                .collect())
        })
    }
}

fn resolve(folder: &str, target: &str) -> String {
    let mut path: Vec<&str> =
        if target.starts_with('/') { Vec::new() } else { folder.split('/').collect() };
    for step in target.split('/') {
        match step {
            "" | "." => {}
            ".." => drop(path.pop()),
            name => path.push(name),
        }
    }
    path.join("/")
}

// Names are compared without their namespace, which differs between the dialects of one format.

pub fn name<'a>(node: Node<'a, '_>) -> &'a str {
    node.tag_name().name()
}

pub fn attribute<'a>(node: Node<'a, '_>, wanted: &str) -> Option<&'a str> {
    // A slide has both `id` and `r:id`, and the second is the one that leads anywhere.
    node.attributes()
        .filter(|attribute| attribute.name() == wanted)
        .max_by_key(|attribute| attribute.namespace().is_some())
        .map(|attribute| attribute.value())
}

pub fn number(node: Node<'_, '_>, wanted: &str) -> Option<usize> {
    attribute(node, wanted)?.parse().ok()
}

pub fn children<'a, 'x>(
    node: Node<'a, 'x>,
    wanted: &'static str,
) -> impl Iterator<Item = Node<'a, 'x>> {
    node.children().filter(move |child| name(*child) == wanted)
}

pub fn descendants<'a, 'x>(
    node: Node<'a, 'x>,
    wanted: &'static str,
) -> impl Iterator<Item = Node<'a, 'x>> {
    node.descendants().filter(move |child| name(*child) == wanted)
}

/// Follows a path of child names.
pub fn find<'a, 'x>(node: Node<'a, 'x>, path: &[&'static str]) -> Option<Node<'a, 'x>> {
    path.iter().try_fold(node, |node, step| children(node, step).next())
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use zip::write::SimpleFileOptions;

    use super::*;

    #[test]
    fn no_library_is_given_a_file_that_unpacks_past_the_budget() {
        // Written as a stream, so no part states its size before its bytes.
        let mut zip = zip::ZipWriter::new_stream(Vec::new());
        for name in ["a", "b"] {
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            zip.write_all(&[0; 500]).unwrap();
        }
        let mut archive = Archive::open(zip.finish().unwrap().into_inner()).unwrap();
        archive.budget = Budget(1000);
        assert!(archive.packed().is_ok());
        archive.budget = Budget(999);
        assert!(matches!(archive.packed(), Err(Unreadable::Oversized(_))));
    }
}
