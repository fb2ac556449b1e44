//! Runs the binary. Most tests read one shared run.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use judge::Jdk;
use serde_json::Value;

/// Text that must never be taken for markup, or reach a terminal as it is.
pub const MARKUP: &str =
    "\"'></code></pre></svg><img src=x onerror=alert(1)>&amp;]]><!--\0\u{1b}[2J\u{202e}\u{ffff}";
/// What the field `Markup.renamedInTheClassFile` is called instead.
pub const FIELD_NAME: &str = "<b>\u{1}&lt\"'<i onload=x>";

pub struct Run {
    pub classes: PathBuf,
    pub folder: PathBuf,
    /// What `--json` printed.
    pub printed: Value,
    pub stderr: String,
    /// The contents of `report.json`.
    pub stored: Value,
}

pub static SHARED: LazyLock<Run> = LazyLock::new(|| {
    // A static is never dropped, so this lies where `cargo clean` finds it.
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("reports");
    _ = fs::remove_dir_all(&root);
    let (classes, folder) = (root.join("classes"), root.join("report"));
    copy_fixtures(&classes);
    let mut command = generate(&classes, &root);
    command.args([
        "--package",
        "reports",
        "--rounds",
        "5",
        "--max-steps",
        "5000",
    ]);
    command
        .arg("--report")
        .arg(&folder)
        .arg("--sources")
        .arg(sources());
    let output = command.output().unwrap();
    // `Pass` gets no suite, and the report is written all the same.
    assert_eq!(output.status.code(), Some(1), "{}", stderr(&output));
    Run {
        printed: serde_json::from_slice(&output.stdout).unwrap(),
        stderr: stderr(&output),
        stored: read_json(&folder.join("report.json")),
        classes,
        folder,
    }
});

/// Leaves two classes out, and gives a field a name that only a class file can have.
fn copy_fixtures(to: &Path) {
    const OLD_NAME: &[u8] = b"renamedInTheClassFile";
    let from = judge::fixtures("testdata/subjects/reports").unwrap();
    fs::create_dir_all(to.join("reports")).unwrap();
    for entry in fs::read_dir(from.join("reports"))
        .unwrap()
        .map(Result::unwrap)
    {
        let mut bytes = fs::read(entry.path()).unwrap();
        if let Some(at) = bytes.windows(OLD_NAME.len()).position(|it| it == OLD_NAME) {
            bytes[at..][..OLD_NAME.len()].copy_from_slice(FIELD_NAME.as_bytes());
        }
        if !["Dependency.class", "Passes.class"]
            .map(OsString::from)
            .contains(&entry.file_name())
        {
            fs::write(to.join("reports").join(entry.file_name()), bytes).unwrap();
        }
    }
}

pub fn sources() -> PathBuf {
    judge::workspace().join("testdata/subjects")
}

pub fn suitesmith(command: &str) -> Command {
    let mut suitesmith = Command::new(env!("CARGO_BIN_EXE_suitesmith"));
    suitesmith.env("JAVA_HOME", Jdk::pinned().unwrap().home());
    suitesmith.arg(command);
    suitesmith
}

/// `generate --json`, which writes its suites below a folder.
pub fn generate(classes: &Path, folder: &Path) -> Command {
    let mut command = suitesmith("generate");
    command.current_dir(folder).arg("--classpath").arg(classes);
    command.args(["--json", "--out"]).arg(folder.join("suites"));
    command
}

/// Makes the files of a report from its JSON.
pub fn render(report: &Value, folder: &Path) -> Output {
    fs::create_dir_all(folder).unwrap();
    let input = folder.join("input.json");
    fs::write(&input, report.to_string()).unwrap();
    succeed(
        suitesmith("merge")
            .arg(input)
            .arg("--report")
            .arg(folder)
            .arg("--sources")
            .arg(sources()),
    )
}

/// The shared report, with markup added to every text that is not a word of the format.
pub fn full_of_markup() -> Value {
    fn add(value: &mut Value, is_word: bool) {
        match value {
            Value::String(text) if !is_word => text.push_str(MARKUP),
            Value::Array(items) => items.iter_mut().for_each(|it| add(it, false)),
            Value::Object(fields) => {
                let is_class = fields.contains_key("status");
                for (name, value) in fields {
                    let is_word = ["status", "criterion", "kind", "cause", "source_file"]
                        .contains(&name.as_str());
                    add(value, is_word || (name == "reason" && !is_class));
                }
            }
            _ => {}
        }
    }
    let mut report = SHARED.stored.clone();
    report["classes"][0]["reason"] = "why".into();
    report["classes"][0]["left_out"] =
        serde_json::json!([{"test": "t", "cause": "differs", "message": "m", "source": "s"}]);
    report["classes"][0]["user_goals"] =
        serde_json::json!([{"goal": "g", "test": "t"}, {"goal": "g"}]);
    add(&mut report, false);
    report
}

pub fn succeed(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", stderr(&output));
    output
}

/// Checks for exit code 2, and a message with all of some words.
pub fn refuse(command: &mut Command, words: &[&str]) {
    let output = command.output().unwrap();
    let message = stderr(&output);
    assert_eq!(output.status.code(), Some(2), "{message}");
    assert!(words.iter().all(|it| message.contains(it)), "{message}");
}

pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}

pub fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

pub fn class<'a>(report: &'a Value, name: &str) -> &'a Value {
    let mut classes = items(&report["classes"]).iter();
    classes
        .find(|it| it["class"] == format!("reports.{name}"))
        .unwrap()
}
