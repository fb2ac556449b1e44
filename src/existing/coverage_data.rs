//! Reads JaCoCo's execution data: for each class, which of its probes have run.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use program::analysis::branches::{Ledger, Signal};
use program::{ClassId, MethodId, Program};
use rustc_hash::{FxHashMap, FxHashSet};

const HEADER: u8 = 0x01;
const SESSION: u8 = 0x10;
const CLASS: u8 = 0x11;
/// The magic number, and the version that JaCoCo has written since 0.7.5.
const MAGIC: [u8; 4] = [0xC0, 0xC0, 0x10, 0x07];

pub type Signals = FxHashSet<(MethodId, Signal)>;

#[derive(Default)]
pub struct CoverageData {
    /// By the internal name of a class and the checksum of its file, the probes as bits.
    classes: FxHashMap<String, FxHashMap<u64, (usize, Vec<u8>)>>,
}

#[derive(Debug, thiserror::Error)]
pub enum DataError {
    #[error("cannot read {path}: {1}", path = host::home::shown(.0))]
    Read(PathBuf, io::Error),
    #[error("{} is no execution data of JaCoCo 0.7.5 or later; name a file such as target/jacoco.exec, and not a report", host::home::shown(.0))]
    Format(PathBuf),
    #[error("{} is cut short or damaged; delete it, and run your tests again", host::home::shown(.0))]
    Damaged(PathBuf),
}

impl CoverageData {
    /// Adds a file. It may hold several runs.
    pub fn read(&mut self, path: &Path) -> Result<(), DataError> {
        let unreadable = |error| DataError::Read(path.into(), error);
        if !path.metadata().map_err(unreadable)?.is_file() {
            return Err(DataError::Format(path.into()));
        }
        let bytes = std::fs::read(path).map_err(unreadable)?;
        if bytes.first() != Some(&HEADER) || !bytes[1..].starts_with(&MAGIC) {
            return Err(DataError::Format(path.into()));
        }
        let mut rest = &bytes[..];
        while !rest.is_empty() {
            self.read_block(&mut rest)
                .ok_or_else(|| DataError::Damaged(path.into()))?;
        }
        Ok(())
    }

    fn read_block(&mut self, rest: &mut &[u8]) -> Option<()> {
        match take(rest)? {
            [HEADER] => (take(rest)? == MAGIC).then_some(()),
            [SESSION] => text(rest).and(take::<16>(rest)).map(drop),
            [CLASS] => {
                let (id, name, count) =
                    (u64::from_be_bytes(take(rest)?), text(rest)?, number(rest)?);
                let bits = rest.split_off(..count.div_ceil(8))?;
                let versions = self.classes.entry(name).or_default();
                let (_, known) = versions.entry(id).or_insert((count, vec![0; bits.len()]));
                known
                    .iter_mut()
                    .zip(bits)
                    .for_each(|(known, bits)| *known |= bits);
                Some(())
            }
            _ => None,
        }
    }

    /// The internal names of the classes that ran.
    pub fn class_names(&self) -> impl Iterator<Item = &str> {
        self.classes.keys().map(String::as_str)
    }

    /// The probes that ran in some classes. `None` if the data is of another version of one.
    pub fn signals(
        &self,
        program: &Program,
        ledger: &Ledger,
        classes: &[ClassId],
    ) -> Option<Signals> {
        let mut signals = Signals::default();
        for class in classes.iter().map(|&it| program.class(it)) {
            let Some(versions) = self.classes.get(&class.name) else {
                continue;
            };
            let (count, bits) = versions.get(&class_id(
                program.resource(&format!("{}.class", class.name))?,
            ))?;
            let accounts = class
                .methods
                .iter()
                .filter_map(|it| Some((*it, ledger.methods.get(it)?)));
            let probes = accounts.flat_map(|(method, it)| {
                (0..it.probe_count() as u32).map(move |at| (method, Signal::Probed(at)))
            });
            let probes = Vec::from_iter(probes);
            (probes.len() == *count).then_some(())?;
            let has_run = |at: &usize| bits[at / 8] >> (at % 8) & 1 == 1;
            signals.extend((0..*count).filter(has_run).map(|at| probes[at]));
        }
        Some(signals)
    }
}

fn take<const N: usize>(rest: &mut &[u8]) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    rest.read_exact(&mut bytes).ok().map(|()| bytes)
}

fn text(rest: &mut &[u8]) -> Option<String> {
    let length = u16::from_be_bytes(take(rest)?);
    Some(String::from_utf8_lossy(rest.split_off(..usize::from(length))?).into())
}

/// Seven bits a byte, the lowest first.
fn number(rest: &mut &[u8]) -> Option<usize> {
    let length = 1 + rest.iter().take(4).position(|it| it & 0x80 == 0)?;
    let bytes = rest.split_off(..length)?.iter().rev();
    Some(bytes.fold(0, |number, byte| number << 7 | usize::from(byte & 0x7F)))
}

/// A CRC-64 of the class file, in which JaCoCo counts Java 9's version as Java 8's.
fn class_id(mut file: Vec<u8>) -> u64 {
    const POLYNOMIAL: u64 = 0xD800_0000_0000_0000;
    if file.get(6..8) == Some(&[0, 53]) {
        file[7] = 52;
    }
    let shift = |sum: u64, _| (sum >> 1) ^ ((sum & 1) * POLYNOMIAL);
    (file.iter()).fold(0, |sum, &byte| (0..8).fold(sum ^ u64::from(byte), shift))
}
