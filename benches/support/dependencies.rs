//! Artifacts with all that they need at run time, fetched through Maven into `target/jars`.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use judge::Jdk;

use crate::Result;

const CLASSPATH_GOAL: &str =
    "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:build-classpath";

/// The class path of a project that depends on each `group:artifact:version`, in Maven's order.
pub fn resolve(artifacts: &[&str]) -> Result<Vec<PathBuf>> {
    of_pom(&artifacts.join("+").replace(':', "-"), &pom(artifacts)?)
}

/// The class path of a project's tests. It is fetched once for each name.
pub fn of_pom(name: &str, pom: &str) -> Result<Vec<PathBuf>> {
    let cache = judge::workspace().join("target/jars");
    let folder = cache.join(name);
    if !folder.exists() {
        fs::create_dir_all(&cache)?;
        let staging = tempfile::tempdir_in(&cache)?;
        fs::write(staging.path().join("pom.xml"), pom)?;
        let output = Command::new("mvn")
            .args(["--batch-mode", "--quiet", CLASSPATH_GOAL])
            .arg("-Dmdep.outputFile=classpath")
            .env("JAVA_HOME", Jdk::pinned()?.home())
            .current_dir(&staging)
            .output()
            .map_err(|error| format!("cannot run mvn: {error}"))?;
        if !output.status.success() {
            let log = String::from_utf8_lossy(&output.stdout);
            return Err(format!("Maven cannot resolve {name}:\n{log}").into());
        }
        let copies = staging.path().join("jars");
        fs::create_dir(&copies)?;
        let classpath = fs::read_to_string(staging.path().join("classpath"))?;
        for (position, jar) in env::split_paths(&classpath).enumerate() {
            let name = jar.file_name().unwrap_or_default().display();
            fs::copy(&jar, copies.join(format!("{position:03}-{name}")))?;
        }
        fs::rename(copies, &folder)?;
    }
    let jars = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut jars = jars.collect::<Result<Vec<_>>>()?;
    jars.sort();
    Ok(jars)
}

fn pom(artifacts: &[&str]) -> Result<String> {
    let mut dependencies = String::new();
    for artifact in artifacts {
        let [group, name, version] = artifact.split(':').collect::<Vec<_>>()[..] else {
            return Err(format!("`{artifact}` is not group:artifact:version").into());
        };
        dependencies += &format!(
            "<dependency><groupId>{group}</groupId><artifactId>{name}</artifactId>\
             <version>{version}</version></dependency>"
        );
    }
    Ok(format!(
        "<project>
           <modelVersion>4.0.0</modelVersion>
           <groupId>suitesmith</groupId><artifactId>sample</artifactId><version>1</version>
           <dependencies>{dependencies}</dependencies>
         </project>"
    ))
}
