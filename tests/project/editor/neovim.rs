//! A real Neovim in a Maven project, set up by the lines in the manual.

use std::io::{BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{BASKET, SAFE, SUITE, assert_has};
use crate::sandbox::{Sandbox, finish};

const PATIENCE: Duration = Duration::from_secs(120);

struct Neovim {
    process: Child,
    output: BufReader<ChildStdout>,
}

impl Neovim {
    fn start(project: &Sandbox) -> Self {
        let manual = std::fs::read_to_string(judge::workspace().join("docs/editors.md")).unwrap();
        let lines = manual.split("```lua").nth(1).unwrap().split("```").next();
        project.write("init.lua", lines.unwrap());
        let program = Path::new(env!("CARGO_BIN_EXE_suitesmith"))
            .parent()
            .unwrap();
        let mut command = project.tool("nvim", "--embed --headless --clean -n -u init.lua");
        command.env(
            "PATH",
            format!("{}:{}", program.display(), std::env::var("PATH").unwrap()),
        );
        command.env("XDG_STATE_HOME", project.root.with_file_name("state"));
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        Self { process, output }
    }

    fn call(&mut self, function: &str, arguments: Value) -> Value {
        let request = rmp_serde::to_vec(&json!([0, 1, function, arguments])).unwrap();
        self.process
            .stdin
            .as_mut()
            .unwrap()
            .write_all(&request)
            .unwrap();
        loop {
            let mut message: Value = rmp_serde::from_read(&mut self.output).unwrap();
            if message[0] == 1 {
                assert_eq!(message[2], Value::Null, "{arguments}");
                return message[3].take();
            }
        }
    }

    fn command(&mut self, command: &str) {
        self.call("nvim_command", json!([command]));
    }

    /// Waits until an expression of Lua has this text in its value, and returns that.
    #[track_caller]
    fn sees(&mut self, expression: &str, text: &str) -> String {
        let start = Instant::now();
        loop {
            let value = self.call(
                "nvim_exec_lua",
                json!([format!("return vim.inspect({expression})"), []]),
            );
            let value = value.as_str().unwrap();
            if value.contains(text) {
                return value.into();
            }
            assert!(start.elapsed() < PATIENCE, "{text:?} is not in {value}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// Runs the first lens on a line of the current buffer.
    fn run_lens(&mut self, line: u32, title: &str) {
        self.sees("vim.lsp.codelens.get({ bufnr = 0 })", title);
        self.command(&format!("{line} | lua vim.lsp.codelens.run()"));
    }

    fn hover(&mut self, keys: &str, text: &str) {
        self.command(&format!("normal! {keys}"));
        self.command("lua vim.lsp.buf.hover()");
        let floating = "vim.b.lsp_floating_preview";
        self.sees(
            &format!("{floating} and vim.fn.getbufline(vim.fn.winbufnr({floating}), 1, '$')"),
            text,
        );
        self.command("fclose");
    }
}

impl Drop for Neovim {
    fn drop(&mut self) {
        _ = self.process.wait();
    }
}

#[test]
fn a_maven_project_gets_its_tests_with_neovim() {
    let project = Sandbox::of(&["editor"]);
    project.write(
        BASKET,
        project
            .read(BASKET)
            .replace('\n', "\r\n")
            .replace("return cents /", "/* 😀 */ return cents /"),
    );
    let (mut neovim, lines) = (Neovim::start(&project), "vim.fn.getline(1, '$')");
    let diagnostics = "vim.diagnostic.get(0)";
    neovim.command("lua vim.ui.select = function(items, _, choose) choose(items[1]) end");
    neovim.command(&format!("edit {BASKET}"));
    neovim.sees("vim.lsp.codelens.get({ bufnr = 0 })", "suitesmith.generate");
    assert!(!project.root.join("target").exists());

    neovim.run_lens(3, "Generate tests");
    neovim.sees(lines, "class BasketGeneratedTest");

    neovim.command(&format!("edit {BASKET}"));
    let shown = neovim.sees(diagnostics, "new Basket().averagePrice();");
    let length = "        /* 😀 */ return cents / items;".len();
    assert_has(&shown, &format!("end_col = {length},\n    end_lnum = 15,"));
    assert_has(&shown, "No test covers express");
    neovim.hover("7G0fa", "when price <= 0");
    neovim.hover("9G^", "1 test reaches this line");

    neovim.command(&format!("edit {SAFE}"));
    neovim.run_lens(3, "Generate tests");
    neovim.sees(
        "vim.lsp.status():find('Tests for Safe: %d+/%d+ branches') ~= nil",
        "true",
    );
    neovim.command("lua server = vim.lsp.get_clients()[1]");
    neovim.command("lua for id, it in pairs(server.requests) do if it.method == 'workspace/executeCommand' then run = id end end");
    neovim.command("lua server:cancel_request(run)");
    neovim.sees("server.requests[run]", "nil");
    assert!(!project.root.join(SUITE.replace("Basket", "Safe")).exists());

    neovim.command(&format!("edit {BASKET}"));
    neovim.command("%s/return 900/return 950/ | %s,cents / items,items == 0 ? 0 : &, | write");
    neovim.sees(&format!("#{diagnostics}"), "0");
    neovim.run_lens(3, "the code has changed");
    neovim.sees(lines, "assertEquals(950");
    neovim.command(&format!("edit {BASKET}"));
    assert!(
        !neovim
            .sees(diagnostics, "No test covers express")
            .contains("Likely bug")
    );

    finish(&mut project.tool("mvn", "--batch-mode --quiet test")).exits(0);
    let results = project.read("target/surefire-reports/TEST-shop.BasketGeneratedTest.xml");
    assert!(results.matches("<testcase").count() >= 6, "{results}");
}
