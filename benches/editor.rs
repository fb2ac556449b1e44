//! Times the language server on the Spring Boot fixture, and watches its memory over many requests.

#[path = "../tests/support/lsp.rs"]
mod lsp;
#[path = "support/processes.rs"]
mod processes;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use itertools::Itertools;
use judge::Jdk;
use serde_json::{Value, json};

use lsp::Client;

const RUNS: usize = 7;
/// Two methods of a few lines, and two that take many mocks.
const METHODS: [(&str, &str); 4] = [
    ("Pricing", "total"),
    ("Holidays", "sign"),
    ("Keys", "callsLeft"),
    ("Checkout", "cancel"),
];
const REQUESTS: [usize; 2] = [20, 200];

struct Bench {
    client: Client,
    root: PathBuf,
}

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn report(what: &str, runs: impl FnMut(usize) -> Duration) {
    let times = (0..RUNS).map(runs).sorted().collect_vec();
    println!(
        "| {what} | {:.1?} | {:.1?} |",
        times[RUNS / 2],
        times[RUNS - 1]
    );
}

impl Bench {
    fn start(root: &Path) -> Self {
        let fixture = judge::workspace().join("testdata/projects/boot/.");
        assert!(
            Command::new("cp")
                .arg("-R")
                .args([&fixture, root])
                .status()
                .unwrap()
                .success()
        );
        let mut server = Command::new(env!("CARGO_BIN_EXE_suitesmith"));
        server
            .arg("lsp")
            .env("JAVA_HOME", Jdk::pinned().unwrap().home());
        let client = Client::start(server, json!({"window": {"workDoneProgress": true}}));
        let mut bench = Self {
            client,
            root: root.into(),
        };
        for (class, _) in METHODS {
            let (uri, text) = bench.source(class);
            bench.client.open(&uri, &text);
        }
        bench
    }

    fn file(&self, class: &str) -> PathBuf {
        self.root.join(format!("src/main/java/shop/{class}.java"))
    }

    fn source(&self, class: &str) -> (String, String) {
        (
            lsp::uri(&self.file(class)),
            fs::read_to_string(self.file(class)).unwrap(),
        )
    }

    fn target(&self, (class, method): (&str, &str)) -> Value {
        json!({"uri": self.source(class).0, "method": method})
    }

    /// No suite is there, so nothing that was remembered can serve.
    fn generate_anew(&mut self, method: (&str, &str)) -> Duration {
        _ = fs::remove_dir_all(self.root.join("src/test"));
        self.generate(method)
    }

    fn generate(&mut self, method: (&str, &str)) -> Duration {
        let target = self.target(method);
        timed(|| {
            assert_ne!(
                self.client.execute("generate", target).unwrap()["report"]["tests"],
                0
            )
        })
    }

    /// After an edit, so that the text is parsed again.
    fn lenses(&mut self, uri: &str, text: &str) -> Duration {
        timed(|| {
            self.client.change(uri, text);
            assert!(!self.client.lenses(uri).is_empty());
        })
    }

    fn hover(&mut self, class: &str) -> Duration {
        let uri = self.source(class).0;
        let name = self.client.lenses(&uri).pop().unwrap()["range"]["start"].take();
        let [line, character] = ["line", "character"].map(|it| name[it].as_u64().unwrap());
        timed(|| {
            assert!(
                self.client
                    .hover(&uri, line, character)
                    .starts_with(char::is_numeric)
            )
        })
    }

    fn cancel(&mut self, after: Duration) -> Duration {
        _ = fs::remove_dir_all(self.root.join("src/test"));
        self.client.heard.clear();
        let id = self
            .client
            .begin("generate", json!({"uri": self.source("Checkout").0}));
        self.client
            .wait_for(|it| it["params"]["value"]["kind"] == "report");
        std::thread::sleep(after);
        timed(|| {
            self.client.notify("$/cancelRequest", json!({"id": id}));
            self.client.answer(&id).unwrap_err();
        })
    }

    /// As an editor's own compiler does, which makes the server read the program anew.
    fn recompile(&self) {
        let class = self.root.join("target/classes/shop/Pricing.class");
        fs::write(&class, fs::read(&class).unwrap()).unwrap();
    }

    /// Of the server, and of its JVM.
    fn memory(&self) -> [f64; 2] {
        let (server, resident) = (self.client.server.id().to_string(), |it: &String| {
            processes::mib(it, "VmRSS")
        });
        [
            resident(&server).unwrap(),
            processes::children(&server)
                .iter()
                .filter_map(resident)
                .sum(),
        ]
    }
}

fn times(bench: &mut Bench) {
    let first = bench.generate_anew(METHODS[0]);
    println!(
        "| Request | Median | Slowest |\n|---|--:|--:|\n| The first, with Maven | {first:.1?} | |"
    );
    let (uri, text) = bench.source("Checkout");
    let (head, methods) = text
        .trim_end()
        .trim_end_matches('}')
        .split_once("@Transactional")
        .unwrap();
    let long = format!("{head}{}}}", methods.repeat(250));
    for text in [long, text] {
        report(&format!("Lenses of {} lines", text.lines().count()), |_| {
            bench.lenses(&uri, &text)
        });
    }
    report("Paths on hover", |_| bench.hover("Pricing"));
    for method @ (class, name) in METHODS {
        report(&format!("Tests for {class}.{name}"), |_| {
            bench.generate_anew(method)
        });
    }
    report("The first of them, after a compilation", |_| {
        bench.recompile();
        bench.generate_anew(METHODS[0])
    });
    report("Cancelling, 0 to 1.2 s into a run", |run| {
        bench.cancel(Duration::from_millis(200 * run as u64))
    });
}

fn memory(bench: &mut Bench) {
    for count in 1..=REQUESTS[1] {
        let method = METHODS[count / 5 % METHODS.len()];
        let (uri, text) = bench.source(method.0);
        match count % 5 {
            0 => bench.lenses(&uri, &text),
            1 => bench.generate_anew(method),
            2 => bench.hover(method.0),
            3 => bench.generate(method),
            _ => {
                bench.recompile();
                bench.generate_anew(method)
            }
        };
        bench.client.heard.clear();
        if REQUESTS.contains(&count) {
            let [own, jvm] = bench.memory();
            println!("After {count} requests: {own:.0} MiB, and {jvm:.0} MiB for the JVM");
        }
    }
}

fn main() {
    if env::args().any(|it| it == "--bench") {
        for measure in [times, memory] {
            let folder = tempfile::tempdir().unwrap();
            measure(&mut Bench::start(folder.path()));
        }
    }
}
