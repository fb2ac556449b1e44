//! A project in a temporary folder, with a cache of its own.

use std::collections::BTreeMap;
use std::env::join_paths;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use judge::Jdk;
use serde_json::Value;
use tempfile::TempDir;

pub const SUITES: &str = "src/test/java";

/// For the JVM of a build tool, which is not what is tested.
const SHORT_RUN: &str = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmn128m -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote";

pub struct Sandbox {
    pub root: PathBuf,
    folder: TempDir,
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// The bytes of each file below a folder, by its path from there.
pub fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (path, name) = (entry.path(), PathBuf::from(entry.file_name()));
        if path.is_dir() {
            let below = files(&path).into_iter();
            found.extend(below.map(|(file, bytes)| (name.join(file), bytes)));
        } else {
            found.insert(name, fs::read(path).unwrap());
        }
    }
    found
}

pub fn finish(command: &mut Command) -> Ran {
    let output = (command.output()).unwrap_or_else(|error| panic!("{command:?}: {error}"));
    Ran {
        code: output.status.code(),
        stdout: String::from_utf8_lossy(&output.stdout).into(),
        stderr: String::from_utf8_lossy(&output.stderr).into(),
    }
}

/// The checking JVM's runner and Maven's extension, which each test would otherwise compile.
static WARM_CACHE: LazyLock<BTreeMap<PathBuf, Vec<u8>>> = LazyLock::new(|| {
    let sandbox = Sandbox::cold();
    sandbox.run("doctor").exits(0);
    sandbox.write("pom.xml", "");
    finish(sandbox.command("graph").env("PATH", "")).says("cannot run mvn");
    files(&sandbox.folder.path().join("cache"))
});

impl Sandbox {
    fn cold() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("my café");
        fs::create_dir(&root).unwrap();
        Self { root, folder }
    }

    /// Lays folders of `testdata/projects` over each other.
    pub fn of(layers: &[&str]) -> Self {
        let sandbox = Self::cold();
        for (file, bytes) in &*WARM_CACHE {
            sandbox.write(Path::new("../cache").join(file), bytes);
        }
        for layer in layers {
            sandbox.copy(
                &judge::workspace().join("testdata/projects").join(layer),
                "",
            );
        }
        sandbox
    }

    /// Four small classes, compiled into `classes`, which `suitesmith.toml` names.
    pub fn plain() -> Self {
        let sandbox = Self::of(&["plain"]);
        sandbox.copy(
            &judge::fixtures("testdata/projects/plain").unwrap(),
            "classes",
        );
        sandbox.write("suitesmith.toml", "classpath = 'classes'\nrounds = 2\n");
        sandbox
    }

    /// Names Mockito, JUnit and `classes` in `suitesmith.toml`, before these settings. Returns that
    /// class path.
    pub fn use_mockito(&self, settings: &str) -> Vec<PathBuf> {
        let mut classpath = judge::jars(&[&judge::MOCKITO[..], &[judge::JUNIT]].concat()).unwrap();
        classpath.push(self.root.join("classes"));
        let entries = Vec::from_iter(classpath.iter().map(|it| it.display().to_string()));
        self.write("entries", entries.join("\n"));
        self.write(
            "suitesmith.toml",
            format!("classpath = '@entries'\n{settings}"),
        );
        classpath
    }

    /// Compiles sources into a folder.
    pub fn compile(&self, sources: &[&str], classpath: &[PathBuf], out: &str) {
        let mut javac = Jdk::pinned().unwrap().tool("javac");
        javac.args(["-J-XX:TieredStopAtLevel=1", "-g", "-d", out, "-cp"]);
        javac.arg(join_paths(classpath).unwrap()).args(sources);
        finish(javac.current_dir(&self.root).env("LC_ALL", "C.UTF-8")).exits(0);
    }

    pub fn copy(&self, from: &Path, to: &str) {
        for (file, bytes) in files(from) {
            self.write(Path::new(to).join(file), bytes);
        }
    }

    pub fn write(&self, file: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let file = self.root.join(file);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, bytes).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.root.join(file)).unwrap()
    }

    pub fn edit(&self, file: &str, old: &str, new: &str) {
        let text = self.read(file);
        assert!(text.contains(old), "{old} is not in {text}");
        self.write(file, text.replace(old, new));
    }

    pub fn recompile(&self, source: &str) {
        self.compile(&[source], &["classes".into()], "classes");
    }

    /// Any program, in the project's folder. `arguments` is split at spaces.
    pub fn tool(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        (command.args(arguments.split_whitespace()))
            .current_dir(&self.root)
            .env("JAVA_HOME", Jdk::pinned().unwrap().home())
            .env("XDG_CACHE_HOME", self.folder.path().join("cache"))
            .env("MAVEN_OPTS", SHORT_RUN)
            .env(
                "GRADLE_OPTS",
                format!("'-Dorg.gradle.jvmargs={SHORT_RUN}' {SHORT_RUN}"),
            )
            .env("LC_ALL", "C.UTF-8");
        command
    }

    #[track_caller]
    pub fn git(&self, arguments: &str) {
        let identity = "-c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false";
        finish(&mut self.tool("git", &format!("{identity} {arguments}"))).exits(0);
    }

    pub fn command(&self, arguments: &str) -> Command {
        self.tool(env!("CARGO_BIN_EXE_suitesmith"), arguments)
    }

    pub fn run(&self, arguments: &str) -> Ran {
        finish(&mut self.command(arguments))
    }

    /// The classes that these flags choose, from a command that starts no JVM.
    #[track_caller]
    pub fn chosen(&self, flags: &str) -> Vec<String> {
        self.run(&format!("graph --json {flags}"))
            .exits(0)
            .classes()
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert!(all.contains(text), "{text:?} is not in:\n{all}");
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    pub fn classes(&self) -> Vec<String> {
        let json = self.json();
        let classes = json["classes"].as_array().unwrap().iter();
        classes
            .map(|it| it["class"].as_str().unwrap().into())
            .collect()
    }
}
