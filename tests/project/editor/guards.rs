//! What the server refuses, and that it goes on afterwards.

use std::fs;

use serde_json::{Value, json};

use super::{BASKET, Desk, SAFE, SUITE, assert_has};
use crate::sandbox::{Sandbox, finish};

const CANCELLED: i64 = -32800;

fn is_searching(message: &Value) -> bool {
    let text = message["params"]["value"]["message"].as_str();
    text.is_some_and(|it| it.ends_with("branches"))
}

#[test]
fn a_malformed_message_gets_an_error_and_the_server_goes_on() {
    let mut desk = Desk::new();
    let framed = |body: &str| format!("Content-Length: {}\r\n\r\n{body}", body.len());
    for (bytes, id, code) in [
        (framed("{\"id\": 1"), json!(null), -32700),
        (framed(&"[".repeat(100_000)), json!(null), -32700),
        ("Content-Length: many\r\n\r\n{}".into(), json!(null), -32700),
        (
            "Content-Length: 99999999999999\r\n\r\n{}".into(),
            json!(null),
            -32700,
        ),
        (
            "Content-Length: 2\r\n\r\n{\"id\": 1}".into(),
            json!(null),
            -32700,
        ),
        ("hello\n\n".into(), json!(null), -32700),
        (framed("[]"), json!(null), -32600),
        (
            framed(r#"{"id": [], "method": "shutdown"}"#),
            json!(null),
            -32600,
        ),
        (framed(r#"{"id": "a", "method": 7}"#), json!("a"), -32600),
        (
            framed(r#"{"id": "b", "method": "initialize"}"#),
            json!("b"),
            -32600,
        ),
        (
            framed(r#"{"id": "c", "method": "sing"}"#),
            json!("c"),
            -32601,
        ),
        (
            framed(r#"{"id": "d", "method": "textDocument/hover"}"#),
            json!("d"),
            -32602,
        ),
    ] {
        desk.client.write(bytes.as_bytes());
        assert_eq!(
            desk.client.answer(&id).unwrap_err()["code"],
            code,
            "{bytes}"
        );
        assert!(!desk.client.lenses(&desk.basket).is_empty());
    }
    desk.client.notify("textDocument/didOpen", json!(3));
    assert_has(&desk.heard("window/logMessage")[0], "didOpen: invalid type");
    for (command, target, cause) in [
        ("sing", json!({}), "there is no command suitesmith.sing"),
        ("generate", json!(7), "takes one object with a uri"),
        ("generate", json!({"uri": "untitled:1"}), "is no file"),
        (
            "generate",
            json!({"uri": desk.uri("Gone.java")}),
            "cannot read Gone.java",
        ),
        (
            "generate",
            json!({"uri": desk.basket, "method": "sing"}),
            "has no method sing",
        ),
        (
            "showReport",
            json!({"uri": desk.basket}),
            "generate tests for Basket first",
        ),
    ] {
        assert_has(desk.client.execute(command, target).unwrap_err(), cause);
    }
    assert_eq!(desk.client.hover(&desk.basket, u32::MAX.into(), 0), "");

    desk.client.ask("shutdown", Value::Null).unwrap();
    assert_has(desk.run("generate", json!({})).unwrap_err(), "shut down");
    desk.client.notify("exit", Value::Null);
    assert_eq!(desk.client.server.wait().unwrap().code(), Some(0));
}

#[test]
fn opening_and_hovering_run_no_build_and_a_failed_one_names_its_cause() {
    let project = Sandbox::of(&["editor"]);
    project.write("mvnw", "touch ran; exit 1");
    project.write("pom.xml", "");
    let mut desk = Desk::on(project);

    assert!(!desk.client.lenses(&desk.basket).is_empty());
    assert_has(
        desk.client.hover(&desk.basket, 6, 17),
        "the classes may be stale",
    );
    let target = json!({"uri": desk.basket, "method": "add"});
    assert_has(
        desk.client.ask("suitesmith/paths", target).unwrap_err(),
        "stale",
    );
    assert!(!desk.project.root.join("ran").exists());

    assert_has(
        desk.run("showPaths", json!({})).unwrap_err(),
        "Non-readable POM",
    );
    assert!(desk.project.root.join("ran").exists());
    desk.project.write("suitesmith.toml", "budgte = '1s'");
    assert_has(
        desk.run("generate", json!({})).unwrap_err(),
        "line 1: unknown key `budgte`",
    );
    for file in ["pom.xml", "suitesmith.toml"] {
        fs::remove_file(desk.project.root.join(file)).unwrap();
    }
    assert_has(
        desk.run("generate", json!({})).unwrap_err(),
        "there is no pom.xml",
    );
}

#[test]
fn unsaved_edits_to_a_suite_are_never_written_over() {
    let mut desk = Desk::new();
    desk.run("generate", json!({"method": "add"})).unwrap();
    let first = desk.project.read(SUITE);
    std::os::unix::fs::symlink("src", desk.project.root.join("link")).unwrap();
    let suite = desk.uri(&SUITE.replace("src", "link"));
    desk.client
        .open(&suite, &format!("// From the editor's last run.\n{first}"));

    assert_has(
        desk.run("generate", json!({})).unwrap_err(),
        "has unsaved edits",
    );

    desk.client.change(&suite, &first.replace('\n', "\r\n"));
    desk.messages();
    fs::remove_file(desk.project.root.join(SUITE)).unwrap();
    desk.client.heard.clear();
    desk.signal_jvm("STOP");
    let id = desk.client.begin("generate", json!({"uri": desk.basket}));
    desk.client.wait_for(is_searching);
    desk.client.change(&suite, "// Typed during the run.");
    desk.messages();
    desk.signal_jvm("CONT");
    assert_has(desk.client.answer(&id).unwrap_err(), "has unsaved edits");
    assert!(!desk.project.root.join(SUITE).exists());

    // A buffer that only lags behind its file has no edits.
    desk.client.change(&suite, &first);
    for method in ["shipping", "averagePrice"] {
        desk.run("generate", json!({"method": method})).unwrap();
        assert_has(desk.project.read(SUITE), &format!("{method}("));
    }
}

#[test]
fn stale_classes_are_named_and_those_with_errors_get_no_tests() {
    let mut desk = Desk::new();
    desk.run("generate", json!({"method": "shipping"})).unwrap();
    let before = desk.project.read(SUITE);
    desk.project.edit(BASKET, "return 900", "return nine");
    desk.client.change(&desk.basket, &desk.project.read(BASKET));

    assert_has(
        desk.client.hover(&desk.basket, 6, 17),
        "the classes are stale",
    );
    desk.run("showPaths", json!({"method": "add"})).unwrap();
    assert_has(
        desk.messages(),
        "the classes may be stale, since Basket.java is newer",
    );
    desk.project
        .edit(BASKET, "package shop;", "package shop;\n\n\n");
    assert_has(
        desk.run("generate", json!({})).unwrap_err(),
        "the classes are stale; compile Basket.java",
    );

    let mut eclipse = judge::Jdk::pinned().unwrap().tool("java");
    eclipse
        .args(["-XX:TieredStopAtLevel=1", "-jar"])
        .arg(judge::jar("org.eclipse.jdt:ecj:3.36.0").unwrap());
    eclipse.args(["-11", "-proceedOnError", "-d", "classes", BASKET]);
    finish(
        eclipse
            .current_dir(&desk.project.root)
            .env("LC_ALL", "C.UTF-8"),
    )
    .says("nine cannot be resolved");

    assert_has(
        desk.run("generate", json!({})).unwrap_err(),
        "an editor compiled shop.Basket with errors",
    );
    assert_eq!(desk.project.read(SUITE), before);
}

#[test]
fn a_run_keeps_no_request_waiting_and_ends_when_it_is_cancelled() {
    let mut desk = Desk::new();
    let endless = json!({"uri": desk.uri(SAFE)});
    let running = desk.client.begin("generate", endless.clone());
    let token = desk.client.wait_for(is_searching)["params"]["token"].take();
    let waiting = desk.client.begin("generate", json!({"uri": desk.basket}));

    assert_has(desk.client.hover(&desk.basket, 6, 17), "a run is under way");
    desk.client
        .notify("$/cancelRequest", json!({"id": waiting}));
    assert_eq!(desk.client.answer(&waiting).unwrap_err()["code"], CANCELLED);
    desk.client
        .notify("window/workDoneProgress/cancel", json!({"token": token}));
    assert_eq!(desk.client.answer(&running).unwrap_err()["code"], CANCELLED);
    assert!(!desk.project.root.join("src/test").exists());
    assert_has(desk.client.hover(&desk.basket, 6, 17), "2 paths");

    desk.client.heard.clear();
    desk.client.begin("generate", endless);
    desk.client.wait_for(is_searching);
    assert_eq!(desk.client.server.wait().unwrap().code(), Some(1));
}
