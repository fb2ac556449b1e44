//! The JVM process, its folder, and the lines that pass between us.
//!
//! A command is a line of tab-separated fields on the JVM's stdin. An event is such a line on
//! its stdout, behind a marker that sets it apart from whatever else gets written there.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, PipeReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{fs, thread};

use host::child::Child;
use host::home;
use host::scratch::Scratch;
use host::system::{bare_environment, executable_name};
use itertools::Itertools;
use program::{ListedEntry, Withheld};
use solver::cancel;

use super::{
    CompileError, FailureKind, HEAP_LIMIT_MIB, MockitoJars, VerifyError, Warning, confinement,
};

const MARKER: &str = "\u{1}suitesmith\t";
const LONGEST_LINE: u64 = 1 << 18;
const KEPT_OUTPUT: usize = 2000;
/// What HotSpot prints under `-XX:+ExitOnOutOfMemoryError`.
const OUT_OF_MEMORY: &str = "Terminating due to java.lang.OutOfMemoryError";

pub const COMPILE_CLASSPATH: &str = "compile-classpath";

/// As `ClassPath.java` reads it.
pub fn store_classpath(file: &Path, classpath: &[ListedEntry]) -> io::Result<()> {
    let mut text = String::new();
    for ListedEntry { path, packages } in classpath {
        let listed = |all: &Vec<String>| format!(" {} ", all.join(" ").replace('/', "."));
        let packages = packages
            .as_ref()
            .map_or("*".into(), listed)
            .replace('\0', "");
        text += &format!("{}\0{packages}\0", std::path::absolute(path)?.display());
    }
    fs::write(file, text)
}

/// A temporary folder with our Java side in it, from which JVMs are launched.
pub struct Installation {
    java_home: PathBuf,
    /// What tells this build of the JDK from any other.
    pub jdk_identity: String,
    pub folder: Scratch,
    pub mockito: MockitoJars,
}

impl Installation {
    pub fn create(
        java_home: &Path,
        classpath: &[ListedEntry],
        withheld: &Withheld,
    ) -> Result<Self, VerifyError> {
        let release = fs::read_to_string(java_home.join("release")).unwrap_or_default();
        let modules = release.lines().find(|line| line.starts_with("MODULES="));
        if modules.is_some_and(|modules| !modules.contains("jdk.compiler")) {
            return Err(VerifyError::NoCompiler(java_home.to_owned()));
        }
        let folder = Scratch::new()?;
        let root = folder.path();
        for name in ["classes", "work", "home", "tmp"] {
            fs::create_dir(root.join(name))?;
        }
        store_classpath(&root.join("classpath"), classpath)?;
        store_classpath(&root.join(COMPILE_CLASSPATH), classpath)?;
        fs::write(root.join("withheld"), withheld.names().join("\0"))?;
        fs::write(root.join("logging.properties"), "")?;
        let java_home = std::path::absolute(java_home)?;
        Ok(Installation {
            jdk_identity: format!("{} {release}", java_home.display()),
            java_home,
            folder,
            mockito: MockitoJars::default(),
        })
    }

    pub fn store_suite(&self, text: &str) -> io::Result<()> {
        fs::write(self.folder.path().join("suite.txt"), text)
    }

    /// The runner has to be compiled. `arguments` follow its class path.
    pub fn launch_with(&self, arguments: &[OsString]) -> Result<Jvm, VerifyError> {
        let classpath = self.mockito.options(&self.folder.path().join("classes"))?;
        self.spawn(&[&classpath, arguments].concat())
    }

    /// `arguments` follow the options that every JVM of ours has.
    pub fn spawn(&self, arguments: &[OsString]) -> Result<Jvm, VerifyError> {
        let root = self.folder.path();
        let java = self.java_home.join("bin").join(executable_name("java"));
        let (output, output_writer) = io::pipe()?;
        let place =
            |property: &str, name: &str| format!("-D{property}={}", root.join(name).display());
        let mut command = Command::new(&java);
        command
            .args([
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xshare:auto",
            ])
            .args(["-Xms64m", &format!("-Xmx{HEAP_LIMIT_MIB}m")])
            .args(["-XX:+ExitOnOutOfMemoryError", "-XX:-UsePerfData"])
            // The test's own frame is the deepest, and must survive a stack overflow.
            .arg("-XX:MaxJavaStackTraceDepth=100000")
            .args(["-Djava.awt.headless=true", "-Dfile.encoding=UTF-8"])
            .args([place("java.io.tmpdir", "tmp"), place("user.home", "home")])
            .arg(place("java.util.logging.config.file", "logging.properties"))
            // Not the SJVM's, so that a test which depends on it fails.
            .arg("-Duser.name=suitesmith")
            .args(arguments)
            .env_clear()
            .envs(bare_environment(&root.join("home"), &root.join("tmp")))
            .current_dir(root.join("work"))
            .stdin(Stdio::piped())
            .stdout(output_writer.try_clone()?)
            .stderr(output_writer);
        let child = confinement::spawn(command, root)
            .map_err(|source| VerifyError::Start { java, source })?;
        let (sender, messages) = mpsc::channel();
        let root = root.to_owned();
        thread::Builder::new()
            .name("verifier".to_owned())
            .spawn(move || listen(output, &root, &sender))?;
        Ok(Jvm { child, messages })
    }

    /// Names the cause of a reply that no test is to blame for.
    pub fn explain(&self, reply: Result<Event, Silence>) -> VerifyError {
        VerifyError::Jvm(match reply {
            Err(Silence::Exited { output, .. }) if output.contains("jdk.compiler not in") => {
                return VerifyError::NoCompiler(self.java_home.clone());
            }
            Err(Silence::Exited { status, output }) => {
                return VerifyError::Died(format!("({status})\n{output}").trim().to_owned());
            }
            Err(Silence::OutOfMemory) => format!("it needed more than {HEAP_LIMIT_MIB} MiB"),
            Err(Silence::TimedOut) => "it does not answer".to_owned(),
            Ok(event) => format!("it answered out of turn with {event:?}"),
        })
    }
}

#[derive(Debug)]
pub enum Event {
    /// The compiler found this test.
    Test(String),
    Error(CompileError),
    Warning(Warning),
    /// The running test failed, at this line.
    Failed(FailureKind, Option<usize>, String),
    /// Ends a compilation, the setting up of a pass, or a test.
    Done,
}

impl Event {
    fn parse(line: &str) -> Option<Event> {
        let fields: Vec<&str> = line.splitn(3, '\t').collect();
        let (tag, line, message) = match fields[..] {
            ["done"] => return Some(Event::Done),
            ["test", name] => return Some(Event::Test(name.to_owned())),
            [tag, line, message] => (tag, line.parse().ok()?, message.to_owned()),
            _ => return None,
        };
        let kind = match tag {
            "error" => return Some(Event::Error(CompileError { line, message })),
            "warning" => {
                return Some(Event::Warning(Warning {
                    line,
                    category: message,
                }));
            }
            "assertion" => FailureKind::Assertion,
            "threw" => FailureKind::Threw,
            "memory" => FailureKind::OutOfMemory,
            _ => return None,
        };
        Some(Event::Failed(kind, (line > 0).then_some(line), message))
    }
}

/// Why no event came.
#[derive(Debug)]
pub enum Silence {
    TimedOut,
    OutOfMemory,
    Exited { status: String, output: String },
}

enum Message {
    Event(Event),
    OutOfMemory,
    /// With the start of what was written since the last event.
    Closed(String),
}

fn listen(output: PipeReader, root: &Path, sender: &Sender<Message>) -> Option<()> {
    let mut output = BufReader::new(output);
    let (mut bytes, mut stray) = (Vec::new(), String::new());
    while let Ok(1..) = (&mut output)
        .take(LONGEST_LINE)
        .read_until(b'\n', &mut bytes)
    {
        // Messages go into reports, which should not say where or by whom they were made.
        let line = home::replace_folder(&String::from_utf8_lossy(&bytes), root, "<temporary>");
        let line = home::hidden_in(&line);
        let line = line.trim_end_matches(['\n', '\r']);
        if let Some(event) = line.strip_prefix(MARKER).and_then(Event::parse) {
            stray.clear();
            sender.send(Message::Event(event)).ok()?;
        } else if line.contains(OUT_OF_MEMORY) {
            return sender.send(Message::OutOfMemory).ok();
        } else if stray.len() < KEPT_OUTPUT {
            stray.extend(line.chars().take(KEPT_OUTPUT).chain(['\n']));
        }
        bytes.clear();
    }
    sender.send(Message::Closed(stray)).ok()
}

pub struct Jvm {
    pub child: Child,
    messages: Receiver<Message>,
}

impl Jvm {
    pub fn send(&mut self, fields: &[&str]) {
        if let Some(stdin) = &mut self.child.stdin {
            // This fails only if the JVM is gone, and then `receive` says why.
            let _ = stdin.write_all((fields.join("\t") + "\n").as_bytes());
        }
    }

    pub fn receive(&mut self, limit: Duration) -> Result<Event, Silence> {
        let asked = Instant::now();
        let output = loop {
            cancel::checkpoint();
            match self.messages.recv_timeout(cancel::POLL) {
                Ok(Message::Event(event)) => return Ok(event),
                Ok(Message::OutOfMemory) => return Err(Silence::OutOfMemory),
                Err(RecvTimeoutError::Timeout) if asked.elapsed() < limit => {}
                Err(RecvTimeoutError::Timeout) => return Err(Silence::TimedOut),
                Ok(Message::Closed(output)) => break output,
                Err(RecvTimeoutError::Disconnected) => break String::new(),
            }
        };
        let status = (self.child.kill()).map_or_else(|it| it.to_string(), |it| it.to_string());
        Err(Silence::Exited { status, output })
    }
}
