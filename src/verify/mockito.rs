//! The project's own Mockito, which all passes of the checking JVM share.

use std::ffi::OsString;
use std::io;
use std::path::{self, Path, PathBuf};

use engine::catalog::Mockito;
use program::Program;

const LIBRARIES: [&str; 3] = [
    "org/mockito/Mockito",
    "net/bytebuddy/ByteBuddy",
    "org/objenesis/Objenesis",
];
const AGENT: &str = "net/bytebuddy/agent/Installer";

#[derive(Default)]
pub struct MockitoJars {
    libraries: Vec<PathBuf>,
    /// Left to itself, Mockito would start a program and open a socket to attach this.
    agent: Option<PathBuf>,
}

impl MockitoJars {
    pub fn of(program: &Program) -> Self {
        let Some(mockito) = Mockito::find(program) else {
            return Self::default();
        };
        Self {
            libraries: Vec::from_iter(LIBRARIES.iter().filter_map(|it| program.entry_with(it))),
            agent: program.entry_with(AGENT).filter(|_| mockito.is_inline),
        }
    }

    /// Those of a JVM that has these jars after its own classes.
    pub(super) fn options(&self, own_classes: &Path) -> io::Result<Vec<OsString>> {
        let mut entries = vec![own_classes.to_owned()];
        for library in &self.libraries {
            entries.push(path::absolute(library)?);
        }
        let classpath = std::env::join_paths(entries).map_err(io::Error::other)?;
        let mut options = vec!["-cp".into(), classpath];
        if let Some(agent) = &self.agent {
            options.push(OsString::from_iter([
                "-javaagent:".into(),
                path::absolute(agent)?.into_os_string(),
            ]));
        }
        Ok(options)
    }
}
