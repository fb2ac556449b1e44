//! What the JDK's library held in an older release, from the record that `javac --release` uses.

use std::fs::File;
use std::io::{BufReader, Read};
use std::sync::{Mutex, OnceLock, PoisonError};

use ristretto_classfile::ClassFile;
use rustc_hash::{FxHashMap, FxHashSet};
use zip::ZipArchive;

use crate::pool::Pool;
use crate::{Class, ClassId, Method, Origin, Program};

/// Suites fit the release of their class, but at least this one.
const OLDEST: u16 = 8;

#[derive(Default)]
pub struct Releases(OnceLock<Option<Mutex<Record>>>);

struct Record {
    archive: ZipArchive<BufReader<File>>,
    /// For each class, its entries with the set of releases that each stands for.
    entries: FxHashMap<String, Vec<(u64, usize)>>,
    /// For each entry that was read, the names of its members, and its methods with their parameters.
    members: FxHashMap<usize, FxHashSet<String>>,
}

impl Class {
    /// The Java release that tests of this class have to fit.
    pub fn test_release(&self) -> u16 {
        self.attributes.release.max(OLDEST)
    }
}

impl Program {
    pub fn has_class_in(&self, release: u16, class: &Class) -> bool {
        self.ask(release, class, |record| {
            record.entry(release, class).is_some()
        })
    }

    pub fn has_method_in(&self, release: u16, method: &Method) -> bool {
        let wanted = format!("{}{}", method.name, method.parameter_descriptor());
        self.has_member_in(release, method.class, &wanted)
    }

    /// `wanted` is a name, to which a method may add its parameters. The member may have moved up
    /// or down the hierarchy since.
    pub fn has_member_in(&self, release: u16, class: ClassId, wanted: &str) -> bool {
        let is_inherited = !wanted.starts_with("<init>");
        let mut owners = (self.supertypes(class)).take(if is_inherited { usize::MAX } else { 1 });
        self.ask(release, self.class(class), |record| {
            owners.any(|owner| {
                record
                    .entry(release, owner)
                    .is_some_and(|it| record.members(it).contains(wanted))
            })
        })
    }

    /// Without a record, javac cannot tell the releases apart either.
    fn ask(&self, release: u16, class: &Class, question: impl FnOnce(&mut Record) -> bool) -> bool {
        if class.origin != Origin::Jdk || release >= self.jdk.major() {
            return true;
        }
        let open =
            || Record::open(File::open(self.jdk.home().join("lib/ct.sym")).ok()?).map(Mutex::new);
        let record = self.releases.0.get_or_init(open).as_ref();
        record.is_none_or(|it| question(&mut it.lock().unwrap_or_else(PoisonError::into_inner)))
    }
}

/// The class of an entry, and its releases as a set of bits.
///
/// An entry is named like `89A/java.base/java/lang/String.sig`. JDK 11 leaves the module out.
fn parse_name(name: &[u8]) -> Option<(&str, u64)> {
    let name = str::from_utf8(name).ok()?.strip_suffix(".sig")?;
    let (releases, rest) = name.split_once('/')?;
    let in_module = rest.split_once('/').filter(|it| it.0.contains('.'));
    let digits = releases.chars().map_while(|it| it.to_digit(36));
    let releases = digits.fold(0, |set, it| set | 1 << it);
    Some((in_module.map_or(rest, |it| it.1), releases))
}

impl Record {
    fn open(file: File) -> Option<Self> {
        let archive = ZipArchive::new(BufReader::new(file)).ok()?;
        let mut entries: FxHashMap<String, Vec<_>> = FxHashMap::default();
        for (at, name) in archive.file_names_raw().enumerate() {
            if let Some((class, releases)) = parse_name(name) {
                entries
                    .entry(class.into())
                    .or_default()
                    .push((releases, at));
            }
        }
        Some(Self {
            archive,
            entries,
            members: FxHashMap::default(),
        })
    }

    fn entry(&self, release: u16, class: &Class) -> Option<usize> {
        let mut versions = self.entries.get(&class.name)?.iter();
        versions.find_map(|&(releases, at)| (releases >> release & 1 == 1).then_some(at))
    }

    fn members(&mut self, entry: usize) -> &FxHashSet<String> {
        let mut read = || {
            let mut stored = self.archive.by_index(entry).ok()?;
            let mut bytes = Vec::new();
            stored.read_to_end(&mut bytes).ok()?;
            let file = ClassFile::from_bytes(&bytes).ok()?;
            let pool = Pool(&file);
            let signatures = file.methods.iter().map(|method| {
                let descriptor = pool.text(method.descriptor_index).ok()?;
                Some(pool.text(method.name_index).ok()? + descriptor.split_once(')')?.0)
            });
            let fields = file.fields.iter().map(|it| it.name_index);
            let names = fields.chain(file.methods.iter().map(|it| it.name_index));
            let names = names.map(|it| pool.text(it).ok());
            signatures.chain(names).collect::<Option<_>>()
        };
        self.members
            .entry(entry)
            .or_insert_with(|| read().unwrap_or_default())
    }
}
