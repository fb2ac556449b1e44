//! A client of `suitesmith lsp`.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(120);

pub struct Client {
    pub server: Child,
    /// All that the server has sent, but for the answers that were taken.
    pub heard: Vec<Value>,
    messages: Receiver<Value>,
    requests: u64,
}

pub fn uri(file: &Path) -> String {
    url::Url::from_file_path(file).unwrap().into()
}

fn read(output: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        output.read_line(&mut header).ok().filter(|&it| it > 0)?;
    }
    let length = header.trim().strip_prefix("Content-Length: ").unwrap();
    Some(serde_json::from_reader(output.take(length.parse().unwrap())).unwrap())
}

impl Client {
    /// Takes the command that starts the server.
    pub fn start(mut command: Command, capabilities: Value) -> Self {
        let mut server = (command.stdin(Stdio::piped()).stdout(Stdio::piped()))
            .spawn()
            .unwrap();
        let (mut output, (sender, messages)) = (
            BufReader::new(server.stdout.take().unwrap()),
            mpsc::channel(),
        );
        std::thread::spawn(move || {
            std::iter::from_fn(|| read(&mut output)).try_for_each(|it| sender.send(it))
        });
        let mut client = Self {
            server,
            heard: Vec::new(),
            messages,
            requests: 0,
        };
        client
            .ask("initialize", json!({"capabilities": capabilities}))
            .unwrap();
        client.notify("initialized", json!({}));
        client
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.server
            .stdin
            .as_mut()
            .unwrap()
            .write_all(bytes)
            .unwrap();
    }

    pub fn send(&mut self, body: &str) {
        self.write(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    /// Returns its id.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.requests += 1;
        self.send(
            &json!({"jsonrpc": "2.0", "id": self.requests, "method": method, "params": params})
                .to_string(),
        );
        self.requests.into()
    }

    /// Takes the first such message out of those that were heard.
    pub fn wait_for(&mut self, is_it: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(at) = self.heard.iter().position(&is_it) {
                return self.heard.remove(at);
            }
            let next = self.messages.recv_timeout(PATIENCE);
            self.heard
                .push(next.unwrap_or_else(|it| panic!("{it}, after {:#?}", self.heard)));
        }
    }

    /// The result, or the error.
    pub fn answer(&mut self, id: &Value) -> Result<Value, Value> {
        let mut answer = self.wait_for(|it| it.get("id") == Some(id) && it.get("method").is_none());
        answer
            .get_mut("result")
            .map(Value::take)
            .ok_or(answer["error"].take())
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Result<Value, Value> {
        let id = self.request(method, params);
        self.answer(&id)
    }

    pub fn begin(&mut self, command: &str, target: Value) -> Value {
        let params = json!({"command": format!("suitesmith.{command}"), "arguments": [target]});
        self.request("workspace/executeCommand", params)
    }

    pub fn execute(&mut self, command: &str, target: Value) -> Result<Value, Value> {
        let id = self.begin(command, target);
        self.answer(&id)
    }

    pub fn open(&mut self, uri: &str, text: &str) {
        let document = json!({"uri": uri, "languageId": "java", "version": 0, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn change(&mut self, uri: &str, text: &str) {
        let params =
            json!({"textDocument": {"uri": uri, "version": 1}, "contentChanges": [{"text": text}]});
        self.notify("textDocument/didChange", params);
    }

    pub fn lenses(&mut self, uri: &str) -> Vec<Value> {
        let lenses = self.ask(
            "textDocument/codeLens",
            json!({"textDocument": {"uri": uri}}),
        );
        serde_json::from_value(lenses.unwrap()).unwrap()
    }

    /// Empty if there is none.
    pub fn hover(&mut self, uri: &str, line: u64, character: u64) -> String {
        let params = json!({"textDocument": {"uri": uri}, "position": {"line": line, "character": character}});
        let hover = self.ask("textDocument/hover", params).unwrap();
        hover["contents"]["value"]
            .as_str()
            .unwrap_or_default()
            .into()
    }
}

impl Drop for Client {
    /// The end of its input ends the server.
    fn drop(&mut self) {
        _ = self.server.wait();
    }
}
