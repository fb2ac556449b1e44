//! The classes with known races, and Lincheck's verdict on them.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use judge::Jdk;

/// The jar, the class, and the methods that the bug takes.
const PUBLISHED: [(&str, &str, &str); 3] = [
    (
        "log4j:log4j:1.2.15",
        "org.apache.log4j.spi.ThrowableInformation",
        "getThrowableStrRep",
    ),
    (
        "log4j:log4j:1.2.13",
        "org.apache.log4j.helpers.AppenderAttachableImpl",
        "removeAllAppenders",
    ),
    (
        "org.jctools:jctools-core:3.1.0",
        "org.jctools.maps.NonBlockingHashMapLong",
        "putIfAbsent,remove",
    ),
];

/// With all that it needs.
const LINCHECK: [&str; 18] = [
    "org.jetbrains.lincheck:lincheck:3.7",
    "org.jetbrains.lincheck:lincheck-common:3.7",
    "org.jetbrains.lincheck:lincheck-jvm-agent:3.7",
    "org.jetbrains.lincheck:lincheck-trace:3.7",
    "org.jetbrains.kotlin:kotlin-stdlib:2.2.0",
    "org.jetbrains.kotlin:kotlin-reflect:2.2.0",
    "org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:1.7.3",
    "org.jetbrains.kotlinx:atomicfu-jvm:0.27.0",
    "org.jetbrains:annotations:23.0.0",
    "net.bytebuddy:byte-buddy:1.14.12",
    "net.bytebuddy:byte-buddy-agent:1.14.12",
    "org.ow2.asm:asm:9.9.1",
    "org.ow2.asm:asm-tree:9.9.1",
    "org.ow2.asm:asm-analysis:9.9.1",
    "org.ow2.asm:asm-commons:9.9.1",
    "org.ow2.asm:asm-util:9.9.1",
    "org.java-websocket:Java-WebSocket:1.6.0",
    "org.slf4j:slf4j-api:2.0.13",
];

pub struct Bug {
    /// A folder or a jar.
    pub entry: PathBuf,
    pub class: String,
    /// As findings have it. Empty if it may be any.
    pub kind: String,
    pub methods: Vec<String>,
}

fn bug(entry: PathBuf, class: &str, kind: &str, methods: &str) -> Bug {
    let methods = methods.split(',').map(String::from).collect();
    Bug {
        entry,
        class: class.into(),
        kind: kind.into(),
        methods,
    }
}

pub fn planted() -> Vec<Bug> {
    let classes = judge::fixtures("testdata/races/planted").unwrap();
    let table = fs::read_to_string(judge::workspace().join("testdata/races/planted.tsv")).unwrap();
    let rows = table
        .lines()
        .skip(1)
        .map(|it| Vec::from_iter(it.split('\t')));
    rows.map(|it| bug(classes.clone(), it[0], it[1], it[2]))
        .collect()
}

pub fn published() -> Vec<Bug> {
    let jars = judge::jars(&PUBLISHED.map(|it| it.0)).unwrap();
    let rows = jars.into_iter().zip(PUBLISHED);
    rows.map(|(jar, it)| bug(jar, it.1, "", it.2)).collect()
}

impl Bug {
    pub fn simple_name(&self) -> &str {
        self.class.rsplit('.').next().unwrap()
    }

    /// Whether a finding of a report is this bug, and a real JVM has confirmed it.
    pub fn is(&self, finding: &serde_json::Value) -> bool {
        let calls = finding["threads"].to_string();
        finding["confirmed"] == true
            && (self.kind.is_empty() || finding["kind"] == self.kind)
            && self
                .methods
                .iter()
                .all(|it| calls.contains(&format!(".{it}(")))
    }

    /// The last line that it prints is `found`, `clean`, or `error` with a cause.
    pub fn lincheck(&self) -> Command {
        let (jdk, mut entries) = (Jdk::pinned().unwrap(), judge::jars(&LINCHECK).unwrap());
        entries.push(jdk.compile("benches/races", 11, &entries).unwrap());
        let subjects = planted()
            .into_iter()
            .take(1)
            .chain(published())
            .map(|it| it.entry);
        let all = Vec::from_iter(entries.iter().cloned().chain(subjects));
        entries.push(
            jdk.compile("testdata/races/lincheck", judge::PINNED_JDK, &all)
                .unwrap(),
        );
        entries.push(self.entry.clone());
        let mut java = jdk.tool("java");
        java.args(["-cp", &judge::classpath(entries).unwrap(), "Check"]);
        java.arg(format!("{}Operations", self.simple_name()));
        java
    }
}
