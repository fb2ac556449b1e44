//! Which JUnit a module has, and the lines to add when its build would not run our suites.

use super::{Module, Tool, version_numbers};
use crate::junit::Framework;

/// The first with `assertThrows`.
const OLDEST_JUNIT4: [u16; 2] = [4, 13];

const MAVEN_JUNIT5: &str = "to <dependencies> in pom.xml:
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.10.2</version>
      <scope>test</scope>
    </dependency>";
const MAVEN_JUNIT4: &str = "to <dependencies> in pom.xml, in place of any older JUnit:
    <dependency>
      <groupId>junit</groupId>
      <artifactId>junit</artifactId>
      <version>4.13.2</version>
      <scope>test</scope>
    </dependency>";
const MAVEN_RUNNER: &str = "to <build><plugins> in pom.xml:
    <plugin>
      <artifactId>maven-surefire-plugin</artifactId>
      <version>3.2.5</version>
    </plugin>";
const GRADLE_JUNIT5: &str = r#"to the build script:
    dependencies {
        testImplementation("org.junit.jupiter:junit-jupiter:5.10.2")
        testRuntimeOnly("org.junit.platform:junit-platform-launcher")
    }"#;
const GRADLE_JUNIT4: &str = r#"to the build script, in place of any older JUnit:
    dependencies {
        testImplementation("junit:junit:4.13.2")
    }"#;
const GRADLE_RUNNER: &str = "to the build script:
    tasks.test {
        useJUnitPlatform()
    }";

impl Module {
    /// The version of a library, going by the name of its jar.
    fn version_of(&self, artifact: &str) -> Option<Vec<u16>> {
        self.classpath.iter().find_map(|entry| {
            let name = entry.file_name()?.to_str()?;
            let version = version_numbers(name.strip_prefix(artifact)?.strip_prefix('-')?);
            (!version.is_empty()).then_some(version)
        })
    }

    fn has(&self, framework: Framework) -> bool {
        match framework {
            Framework::Junit5 => self.version_of("junit-jupiter-api").is_some(),
            Framework::Junit4 => self.version_of("junit") >= Some(OLDEST_JUNIT4.into()),
        }
    }

    /// The JUnit that its build runs. With none, the newer one.
    pub fn framework(&self) -> Framework {
        let runs_junit5 = self.has(Framework::Junit5) && self.runs_junit5;
        match self.version_of("junit") {
            Some(_) if !runs_junit5 => Framework::Junit4,
            _ => Framework::Junit5,
        }
    }

    /// What the build lacks for suites of this framework, if anything.
    pub fn advice(&self, tool: Tool, framework: Framework) -> Option<String> {
        let (needed, library, runner) = match (tool, framework) {
            (Tool::Maven, Framework::Junit5) => ("JUnit 5", MAVEN_JUNIT5, Some(MAVEN_RUNNER)),
            (Tool::Gradle, Framework::Junit5) => ("JUnit 5", GRADLE_JUNIT5, Some(GRADLE_RUNNER)),
            (Tool::Maven, Framework::Junit4) => ("JUnit 4.13", MAVEN_JUNIT4, None),
            (Tool::Gradle, Framework::Junit4) => ("JUnit 4.13", GRADLE_JUNIT4, None),
        };
        let library = Some(library).filter(|_| !self.has(framework));
        let additions = library
            .into_iter()
            .chain(runner.filter(|_| !self.runs_junit5));
        let steps: String = additions.map(|it| format!("\n  Add {it}")).collect();
        let name = &self.name;
        (!steps.is_empty()).then(|| format!("{name} is not set up to run {needed} tests.{steps}"))
    }
}
