//! `suitesmith lsp`, with a client of our own and with Neovim.

mod guards;
#[path = "../../support/lsp.rs"]
mod lsp;
mod neovim;
mod results;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, finish};
use lsp::Client;

const BASKET: &str = "src/main/java/shop/Basket.java";
const SAFE: &str = "src/main/java/shop/Safe.java";
const SUITE: &str = "src/test/java/shop/BasketGeneratedTest.java";

/// The fixture with a class path in place of its build, and a server that was started elsewhere.
struct Desk {
    client: Client,
    project: Sandbox,
    basket: String,
}

impl Desk {
    fn new() -> Self {
        let project = Sandbox::of(&["editor"]);
        project.copy(
            &judge::fixtures("testdata/projects/editor").unwrap(),
            "classes",
        );
        project.edit(
            "suitesmith.toml",
            "rounds",
            "classpath = 'classes'\nforce = true\nrounds",
        );
        Self::on(project)
    }

    fn on(project: Sandbox) -> Self {
        let mut command = project.command("lsp --stdio");
        command.current_dir(project.root.parent().unwrap());
        let window = json!({"workDoneProgress": true, "showDocument": {"support": true}});
        let (mut client, basket) = (
            Client::start(command, json!({"window": window})),
            lsp::uri(&project.root.join(BASKET)),
        );
        client.open(&basket, &project.read(BASKET));
        Self {
            client,
            project,
            basket,
        }
    }

    fn uri(&self, file: &str) -> String {
        lsp::uri(&self.project.root.join(file))
    }

    /// Runs a command on `Basket`, or on the part of it that these fields name.
    fn run(&mut self, command: &str, mut target: Value) -> Result<Value, Value> {
        target["uri"] = json!(self.basket);
        self.client.execute(command, target)
    }

    /// As typed, saved and compiled.
    fn edit(&mut self, old: &str, new: &str) {
        self.project.edit(BASKET, old, new);
        self.client.change(&self.basket, &self.project.read(BASKET));
        self.project.recompile(BASKET);
    }

    /// The id of the server's one child.
    fn jvm(&self) -> String {
        let mut search = self
            .project
            .tool("pgrep", &format!("-P {}", self.client.server.id()));
        finish(&mut search).exits(0).stdout
    }

    fn signal_jvm(&self, name: &str) {
        finish(
            &mut self
                .project
                .tool("kill", &format!("-{name} {}", self.jvm())),
        )
        .exits(0);
    }

    /// The parameters of all such messages since the last look.
    fn heard(&mut self, method: &str) -> Vec<Value> {
        // Messages are answered in order, so this waits for the effects of the earlier ones.
        self.client.lenses(&self.basket);
        let messages = self
            .client
            .heard
            .extract_if(.., |it| it["method"] == method);
        messages.map(|mut it| it["params"].take()).collect()
    }

    fn messages(&mut self) -> String {
        let all = self.heard("window/showMessage");
        String::from_iter(
            all.iter()
                .map(|it| format!("{}\n", it["message"].as_str().unwrap())),
        )
    }

    /// The line and the code of each that was last published.
    fn diagnostics(&mut self) -> Vec<(u64, String)> {
        let last = self.heard("textDocument/publishDiagnostics").pop().unwrap();
        let brief = |it: &Value| {
            (
                it["range"]["start"]["line"].as_u64().unwrap(),
                it["code"].as_str().unwrap().into(),
            )
        };
        last["diagnostics"]
            .as_array()
            .unwrap()
            .iter()
            .map(brief)
            .collect()
    }
}

#[track_caller]
fn assert_has(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
