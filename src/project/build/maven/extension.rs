//! Compiles the extension that we load into Maven, as an init script is into Gradle.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use host::system::executable_name;

use crate::project::build::tool::{BuildError, last_lines, run_to_end};
use crate::project::{cache, walk};

const SOURCES: [(&str, &str); 7] = [
    (
        "AbstractMavenLifecycleParticipant",
        include_str!("java/AbstractMavenLifecycleParticipant.java"),
    ),
    ("Description", include_str!("java/Description.java")),
    ("Extension", include_str!("java/Extension.java")),
    ("Formatters", include_str!("java/Formatters.java")),
    ("Handle", include_str!("java/Handle.java")),
    ("MavenSession", include_str!("java/MavenSession.java")),
    ("Plugins", include_str!("java/Plugins.java")),
];
/// Some JDKs have the compiler's module, but no `javac` and no record of older releases.
const JAVAC: &str = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC \
    --module jdk.compiler/com.sun.tools.javac.Main -source 8 -target 8 -proc:none -nowarn -d .";
const PACKAGE: &str = "suitesmith/maven";
const COMPONENTS: &str = "<component-set><components><component>
    <role>org.apache.maven.AbstractMavenLifecycleParticipant</role>
    <role-hint>suitesmith</role-hint>
    <implementation>suitesmith.maven.Extension</implementation>
</component></components></component-set>";

/// The bytes of each class file in our package, by its name.
type Classes = BTreeMap<String, Vec<u8>>;

/// Returns its entry of the class path, in `scratch`.
pub fn install(scratch: &Path, jdk: &Path) -> Result<PathBuf, BuildError> {
    let entry = cache::Entry::about(&jdk.join(PACKAGE));
    let install = || {
        let classes = match entry.read("") {
            Some(classes) => classes,
            None => compile(&scratch.join("sources"), jdk).inspect(|it| entry.write("", it))?,
        };
        let folder = scratch.join("extension");
        let (package, plexus) = (folder.join(PACKAGE), folder.join("META-INF/plexus"));
        fs::create_dir_all(&package).and(fs::create_dir_all(&plexus))?;
        fs::write(plexus.join("components.xml"), COMPONENTS)?;
        for (name, bytes) in classes {
            fs::write(package.join(name), bytes)?;
        }
        Ok(folder)
    };
    install().map_err(BuildError::Extension)
}

fn compile(folder: &Path, jdk: &Path) -> io::Result<Classes> {
    fs::create_dir(folder)?;
    let java = jdk.join("bin").join(executable_name("java"));
    let mut javac = Command::new(std::path::absolute(java)?);
    javac.args(JAVAC.split_whitespace()).current_dir(folder);
    for (name, source) in SOURCES {
        let file = format!("{name}.java");
        fs::write(folder.join(&file), source)?;
        javac.arg(file);
    }
    let (status, printed) = run_to_end(javac)?;
    if !status.success() {
        return Err(io::Error::other(last_lines(&printed)));
    }
    let files = walk(&folder.join(PACKAGE), &|_| false).into_iter();
    let name = |file: &Path| file.file_name().unwrap_or_default().display().to_string();
    files.map(|it| Ok((name(&it), fs::read(it)?))).collect()
}
