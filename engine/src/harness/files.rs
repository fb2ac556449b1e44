//! What a test can assert of the files in its folder.

use indexmap::IndexSet;
use program::{STRING, Type};
use sjvm::{FileState, Vm};
use solver::Primitive;

use super::case::Case;
use super::runner::{Mode, Runner};
use crate::catalog::{FileProbe, Observer, Probe};

const MAX_FILES: usize = 6;

/// What a probe finds, as far as it makes sense of the file.
pub enum Contents {
    Text(String),
    Lines(Vec<String>),
    Bytes(Vec<u8>),
    Flag(bool),
}

/// The ways to look at each file, those that the last call changes first. Each comes with the step
/// that names the file, or else with the first that asks for the folder.
pub fn observers(runner: &mut Runner, case: &Case) -> Vec<(usize, Observer)> {
    let catalog = runner.catalog;
    let Some(first) = case.file_steps(catalog).next() else {
        return Vec::new();
    };
    let [before, after] = [&case.prefix(case.len() - 1), case].map(|case| {
        runner.run(case, Mode::Concrete);
        runner.vm.files()
    });
    let all = || after.iter().chain(&before);
    let changed = all().filter(|it| !(before.contains(it) && after.contains(it)));
    let mut names = IndexSet::<String>::from_iter(changed.chain(all()).map(|it| it.0.clone()));
    names.extend(
        case.file_steps(catalog)
            .filter_map(|it| case.file_name(catalog, it)),
    );
    let mut observers = Vec::new();
    for name in names.into_iter().take(MAX_FILES) {
        let step = case.file_object(catalog, &name).unwrap_or(first);
        let flag = || Type::Primitive(Primitive::Boolean);
        let probes = [
            (FileProbe::Text, Type::class(STRING)),
            (FileProbe::Lines, Type::class("java/util/List")),
            (
                FileProbe::Bytes,
                Type::Array(Type::Primitive(Primitive::Byte).into()),
            ),
            (FileProbe::IsFolder, flag()),
            (FileProbe::Exists, flag()),
        ];
        let observer = |(probe, result)| (step, Observer::new(Probe::File(probe), &name, result));
        observers.extend(probes.map(observer));
    }
    observers
}

pub fn probe(vm: &mut Vm, name: &str, probe: FileProbe) -> Option<Contents> {
    let bytes = match (vm.file(name)?, probe) {
        (state, FileProbe::Exists) => return Some(Contents::Flag(state != FileState::Missing)),
        (FileState::Folder, FileProbe::IsFolder) => return Some(Contents::Flag(true)),
        (FileState::File(bytes), FileProbe::Bytes) => return bytes.map(Contents::Bytes),
        (FileState::File(bytes), FileProbe::Text | FileProbe::Lines) => bytes?,
        _ => return None,
    };
    let is_binary = |it: char| it.is_control() && !"\t\n\r".contains(it);
    let text = String::from_utf8(bytes)
        .ok()
        .filter(|it| !it.contains(is_binary))?;
    if probe == FileProbe::Text {
        return Some(Contents::Text(text));
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    Some(Contents::Lines(text.lines().map(String::from).collect()))
}
