//! Unpacks the classes and libraries of a Spring Boot or war archive, which javac cannot read.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use host::scratch::Scratch;
use zip::ZipWriter;
use zip::result::ZipResult;

use super::jar::Jar;

pub const CLASSES: [&str; 2] = ["BOOT-INF/classes/", "WEB-INF/classes/"];
const LIBRARIES: [&str; 3] = ["BOOT-INF/lib/", "WEB-INF/lib/", "WEB-INF/lib-provided/"];
/// For the libraries of one archive together.
const MAX_BYTES: u64 = 4 << 30;

/// Jars in the order of search, each with its name in the archive.
type Parts = Vec<(PathBuf, String)>;

/// `None` for a plain jar. No name in the archive becomes part of a path, so none can escape.
pub fn unpack(jar: &Jar) -> Result<Option<(Scratch, Parts)>, String> {
    let has = |prefix: &&str| jar.stored_names().any(|(_, name)| name.starts_with(prefix));
    let classes: Vec<&str> = CLASSES.into_iter().filter(has).collect();
    let libraries: Vec<_> = (jar.stored_names())
        .filter(|(_, name)| is_library(name))
        .collect();
    if classes.is_empty() && libraries.is_empty() {
        return Ok(None);
    }
    let folder = Scratch::new().map_err(|error| format!("cannot unpack it: {error}"))?;
    let (mut parts, mut room) = (Parts::new(), MAX_BYTES);
    let prefixes = classes.into_iter().map(|prefix| (None, prefix));
    for (at, name) in prefixes.chain(libraries.into_iter().map(|(at, name)| (Some(at), name))) {
        let path = folder.path().join(format!("{}.jar", parts.len()));
        match at {
            None => repack(jar, name, &path),
            Some(at) => extract(jar, at, &path, &mut room),
        }
        .map_err(|error| format!("cannot unpack {name}: {error}"))?;
        parts.push((path, name.into()));
    }
    Ok(Some((folder, parts)))
}

fn is_library(name: &str) -> bool {
    let file = LIBRARIES.iter().find_map(|it| name.strip_prefix(it));
    file.is_some_and(|file| file.ends_with(".jar") && !file.contains('/'))
}

/// Makes a jar of the files below `prefix`, which stay compressed.
fn repack(jar: &Jar, prefix: &str, to: &Path) -> ZipResult<()> {
    let mut archive = jar.archive();
    let mut writer = ZipWriter::new(BufWriter::new(File::create(to)?));
    for (at, name) in jar.stored_names().filter(|(_, name)| !name.ends_with('/')) {
        if let Some(name) = name.strip_prefix(prefix) {
            writer.raw_copy_file_rename(archive.by_index_raw(at)?, name)?;
        }
    }
    Ok(writer.finish()?.flush()?)
}

fn extract(jar: &Jar, at: usize, to: &Path, room: &mut u64) -> ZipResult<()> {
    let limit = MAX_BYTES >> 30;
    let too_large = || io::Error::other(format!("the libraries are larger than {limit} GiB"));
    let mut archive = jar.archive();
    let library = archive.by_index(at)?;
    let size = library.size();
    *room = room.checked_sub(size).ok_or_else(too_large)?;
    let mut file = BufWriter::with_capacity(1 << 16, File::create(to)?);
    // One byte more reaches the end, where the checksum is compared.
    io::copy(&mut library.take(size + 1), &mut file)?;
    Ok(file.flush()?)
}
