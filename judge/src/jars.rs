//! Jars at pinned versions, fetched through Maven into `target/jars`.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::{Error, Jdk, Result, cache, succeed};

/// JUnit 5.8 and 4.13 with their engines: the oldest APIs that suites must fit.
pub const JUNIT: &str = "org.junit.platform:junit-platform-console-standalone:1.8.2";
pub const JACOCO_AGENT: &str = "org.jacoco:org.jacoco.agent:0.8.14:runtime";
/// With its extension for JUnit 5, and all that it needs.
pub const MOCKITO: [&str; 5] = [
    "org.mockito:mockito-core:5.20.0",
    "org.mockito:mockito-junit-jupiter:5.20.0",
    "net.bytebuddy:byte-buddy:1.17.7",
    "net.bytebuddy:byte-buddy-agent:1.17.7",
    "org.objenesis:objenesis:3.3",
];
const COPY_GOAL: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy";

/// The jar at `group:artifact:version` or `group:artifact:version:classifier`.
pub fn jar(coordinates: &str) -> Result<PathBuf> {
    Ok(jars(&[coordinates])?.remove(0))
}

/// Like [`jar`], with one run of Maven for all that are missing. Dependencies are not followed.
pub fn jars(coordinates: &[&str]) -> Result<Vec<PathBuf>> {
    let folder = cache::folder("jars")?;
    let path_of = |coordinates: &&str| folder.join(file_name(coordinates));
    let paths: Vec<_> = coordinates.iter().map(path_of).collect();
    if paths.iter().all(|path| path.exists()) {
        return Ok(paths);
    }
    let _lock = cache::lock(folder.join("maven"))?;
    let mut missing = coordinates.to_vec();
    missing.retain(|coordinates| !path_of(coordinates).exists());
    missing.sort_unstable();
    missing.dedup();
    if !missing.is_empty() {
        let staging = tempfile::tempdir_in(&folder)?;
        fs::write(staging.path().join("pom.xml"), pom(&missing)?)?;
        succeed(
            Command::new("mvn")
                .args(["--batch-mode", "--quiet", COPY_GOAL])
                .env("JAVA_HOME", Jdk::pinned()?.home())
                .current_dir(&staging),
        )?;
        for coordinates in &missing {
            let fetched = staging.path().join("jars").join(file_name(coordinates));
            fs::rename(fetched, path_of(coordinates))?;
        }
    }
    Ok(paths)
}

fn file_name(coordinates: &str) -> String {
    coordinates.replace(':', "-") + ".jar"
}

fn pom(coordinates: &[&str]) -> Result<String> {
    let mut items = String::new();
    for coordinates in coordinates {
        let parts: Vec<_> = coordinates.split(':').collect();
        if !(3..=4).contains(&parts.len()) {
            return Err(Error(format!(
                "`{coordinates}` is not group:artifact:version[:classifier]"
            )));
        }
        items += "<artifactItem>";
        for (tag, value) in ["groupId", "artifactId", "version", "classifier"]
            .iter()
            .zip(parts)
        {
            items += &format!("<{tag}>{value}</{tag}>");
        }
        let name = file_name(coordinates);
        items += &format!("<destFileName>{name}</destFileName></artifactItem>\n");
    }
    Ok(format!(
        "<project>
           <modelVersion>4.0.0</modelVersion>
           <groupId>suitesmith</groupId><artifactId>jars</artifactId><version>1</version>
           <build><plugins><plugin>
             <artifactId>maven-dependency-plugin</artifactId>
             <configuration>
               <outputDirectory>jars</outputDirectory>
               <artifactItems>{items}</artifactItems>
             </configuration>
           </plugin></plugins></build>
         </project>"
    ))
}
