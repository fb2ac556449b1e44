//! Builds inputs, and runs the program on them.

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use program::{Jdk, Program};
use ristretto_classfile::ClassFile;
use serde_json::Value;
use zip::write::SimpleFileOptions;

pub const TILL: &str = "shop/Till.class";
pub const TAX: &str = "shop/Tax.class";
pub const MANIFEST: &str = "META-INF/MANIFEST.MF";

/// A class file from a folder of `testdata/input`.
pub fn compiled(folder: &str, name: &str) -> Vec<u8> {
    let classes = judge::fixtures(Path::new("testdata/input").join(folder)).unwrap();
    fs::read(classes.join(name)).unwrap()
}

pub fn edited(class: &[u8], edit: impl FnOnce(&mut ClassFile<'static>)) -> Vec<u8> {
    let (mut file, mut bytes) = (ClassFile::from_bytes(class).unwrap(), Vec::new());
    edit(&mut file);
    file.to_bytes(&mut bytes).unwrap();
    bytes
}

pub fn jar(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        let options = SimpleFileOptions::default();
        let options = match name.ends_with(".jar") {
            true => options.compression_method(zip::CompressionMethod::Stored),
            false => options,
        };
        writer.start_file(*name, options).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub fn write(folder: impl AsRef<Path>, name: &str, bytes: &[u8]) -> PathBuf {
    let path = folder.as_ref().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, bytes).unwrap();
    path
}

pub fn java_home() -> PathBuf {
    judge::Jdk::pinned().unwrap().home().into()
}

pub fn open(classpath: &[PathBuf]) -> Program {
    Program::open(Jdk::locate(Some(&java_home())).unwrap(), classpath).unwrap()
}

/// `generate` for `shop.Till`, with no budget yet.
pub fn command(classpath: &[PathBuf], out: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_suitesmith"));
    command.env("JAVA_HOME", java_home()).current_dir(out);
    command.args(["generate", "--class", "shop.Till", "--json", "--out"]);
    command.arg(out).arg("--classpath");
    command.arg(judge::classpath(classpath).unwrap());
    command
}

/// The report and the source of a suite whose tests all passed on the real JVM.
pub fn generate(classpath: &[PathBuf]) -> (Value, String) {
    let out = tempfile::tempdir().unwrap();
    let output = command(classpath, out.path())
        .args(["--rounds", "1"])
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    let class = serde_json::from_slice::<Value>(&output.stdout).unwrap()["classes"][0].take();
    assert_eq!(class["left_out"], Value::Array(Vec::new()));
    let source = fs::read_to_string(out.path().join(class["file"].as_str().unwrap())).unwrap();
    (class, source)
}
