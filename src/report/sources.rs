//! Finds source files in folders and archives.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Component, Path, PathBuf};

use itertools::Itertools;
use zip::ZipArchive;

use crate::project::typed::ReadError;

/// A class file can number 65,535 lines, which take far less than this.
const MAX_BYTES: u64 = 16 << 20;

pub struct Sources(Vec<Root>);

enum Root {
    Folder(PathBuf),
    Archive(ZipArchive<BufReader<File>>),
}

impl Root {
    fn open(path: &Path) -> io::Result<Self> {
        let neither = || io::Error::other("it is neither a folder nor a jar or zip file");
        let about = path.metadata()?;
        if about.is_dir() {
            return Ok(Self::Folder(path.into()));
        }
        about.is_file().then_some(()).ok_or_else(neither)?;
        let archive = ZipArchive::new(BufReader::new(File::open(path)?));
        archive.map(Self::Archive).map_err(|_| neither())
    }
}

impl Sources {
    pub fn open(paths: impl IntoIterator<Item = PathBuf>) -> Result<Self, ReadError> {
        let open = |path: PathBuf| {
            let what = format!("the sources in {}", path.display());
            Root::open(&path).map_err(|error| ReadError::new(what, error))
        };
        paths.into_iter().map(open).try_collect().map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The text of a file such as `a/b/Account.java`, with `\n` between its lines.
    pub fn read(&mut self, name: &str) -> Option<String> {
        // The name comes from a class file or a report, and must not lead out of the roots.
        let is_plain = |part| matches!(part, Component::Normal(_));
        Path::new(name).components().all(is_plain).then_some(())?;
        let bytes = self.0.iter_mut().find_map(|root| match root {
            Root::Folder(folder) => {
                let path = Some(folder.join(name)).filter(|it| it.is_file())?;
                read_within_limit(File::open(path).ok()?)
            }
            Root::Archive(archive) => read_within_limit(archive.by_name(name).ok()?),
        })?;
        // Older projects are often in Latin-1, in which any bytes are text.
        let text = String::from_utf8(bytes)
            .unwrap_or_else(|error| error.as_bytes().iter().copied().map(char::from).collect());
        let text = text.trim_start_matches('\u{feff}');
        Some(text.replace("\r\n", "\n").replace('\r', "\n"))
    }
}

fn read_within_limit(reader: impl Read) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    let length = reader.take(MAX_BYTES).read_to_end(&mut bytes).ok()?;
    ((length as u64) < MAX_BYTES).then_some(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_any_line_ends_and_encoding_but_stays_inside_its_roots() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("root");
        std::fs::create_dir(&root).unwrap();
        std::fs::write(root.join("A.java"), b"\xef\xbb\xbfa\r\nb\rc\n").unwrap();
        std::fs::write(root.join("B.java"), b"caf\xe9").unwrap();
        std::fs::write(folder.path().join("C.java"), "outside").unwrap();
        let mut sources = Sources::open([root]).unwrap();

        assert_eq!(sources.read("A.java").unwrap(), "a\nb\nc\n");
        assert_eq!(sources.read("B.java").unwrap(), "café");
        assert_eq!(sources.read("../C.java"), None);
        let absolute = folder.path().join("C.java");
        assert_eq!(sources.read(absolute.to_str().unwrap()), None);
    }
}
