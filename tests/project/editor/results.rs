//! What the server offers, and what it shows afterwards.

use serde_json::{Value, json};

use super::{BASKET, Desk, SUITE, assert_has};
use crate::sandbox::{Sandbox, finish};

fn titles(lenses: &[Value], line: u64) -> Vec<&str> {
    let on_line = lenses
        .iter()
        .filter(|it| it["range"]["start"]["line"] == line);
    on_line
        .map(|it| it["command"]["title"].as_str().unwrap())
        .collect()
}

#[test]
fn the_first_lens_writes_the_suite_of_the_command_line_and_shows_its_results() {
    let mut desk = Desk::new();
    let lenses = desk.client.lenses(&desk.basket);
    assert_eq!(lenses.len(), 2 * 5);
    assert_eq!(lenses[0]["command"]["command"], "suitesmith.generate");

    let answer = desk
        .client
        .ask("workspace/executeCommand", lenses[0]["command"].clone())
        .unwrap();

    assert_eq!(answer["uri"], desk.uri(SUITE));
    assert_eq!(desk.heard("window/showDocument")[0]["uri"], answer["uri"]);
    desk.project
        .run("generate --class Basket --out there")
        .exits(0);
    assert_eq!(
        desk.project.read(SUITE),
        desk.project.read("there/shop/BasketGeneratedTest.java")
    );
    let progress = desk.heard("$/progress");
    let kinds = Vec::from_iter(
        progress
            .iter()
            .map(|it| it["value"]["kind"].as_str().unwrap()),
    );
    assert!(
        matches!(kinds[..], ["begin", "report", .., "end"]),
        "{kinds:?}"
    );

    let published = desk.heard("textDocument/publishDiagnostics").pop().unwrap();
    let [finding, hint] = &published["diagnostics"].as_array().unwrap()[..] else {
        panic!("{published}");
    };
    assert_eq!(
        (&finding["severity"], &hint["severity"]),
        (&json!(2), &json!(4))
    );
    assert_eq!(
        finding["range"],
        json!({"start": {"line": 15, "character": 8}, "end": {"line": 15, "character": 29}})
    );
    assert_has(
        &finding["message"],
        r"by zero\nnew Basket().averagePrice();",
    );
    assert_has(
        &hint["message"],
        "No test covers express: proved infeasible",
    );
    assert_has(
        desk.client.hover(&desk.basket, 8, 14),
        "1 test reaches this line\n```text\naddThrows",
    );
    assert_eq!(desk.client.hover(&desk.basket, 13, 0), "");

    let lenses = desk.client.lenses(&desk.basket);
    assert_has(
        titles(&lenses, 2).join("|"),
        "Update tests|Show paths|Report: 9/10 branches",
    );
    let view = desk
        .client
        .ask("suitesmith/results", json!({"uri": desk.basket}))
        .unwrap();
    assert!(
        view["lines"]
            .as_array()
            .unwrap()
            .contains(&json!({"line": 23, "coverage": "partly"}))
    );
    let tests: Vec<String> = serde_json::from_value(view["methods"][0]["tests"].clone()).unwrap();
    assert!(
        tests.len() >= 2 && tests.iter().all(|it| it.starts_with("add")),
        "{tests:?}"
    );
    let shown = desk.run("showTest", json!({"test": tests[1]})).unwrap();
    let line = shown["range"]["start"]["line"].as_u64().unwrap() as usize;
    assert_has(
        desk.project.read(SUITE).lines().nth(line).unwrap(),
        &tests[1],
    );
    let page = desk.run("showReport", json!({})).unwrap();
    let page = url::Url::parse(page["uri"].as_str().unwrap())
        .unwrap()
        .to_file_path()
        .unwrap();
    assert_has(std::fs::read_to_string(page).unwrap(), "cents += price");
    assert!(desk.client.lenses(&desk.uri(SUITE)).is_empty());
}

#[test]
fn results_move_with_their_method_and_an_update_sees_new_classes_on_the_same_jvm() {
    let mut desk = Desk::new();
    desk.run("generate", json!({})).unwrap();
    let (text, jvm) = (desk.project.read(BASKET), desk.jvm());
    let (finding, hint) = (String::from("division_by_zero"), String::from("infeasible"));

    desk.client.change(
        &desk.basket,
        &text.replace("cents;", "cents;\n\n").replace('\n', "\r\n"),
    );
    assert_eq!(
        desk.diagnostics(),
        [(17, finding.clone()), (25, hint.clone())]
    );
    desk.client
        .change(&desk.basket, &text.replace("cents / items", "0"));
    assert_eq!(desk.diagnostics(), [(23, hint.clone())]);
    assert_has(
        titles(&desk.client.lenses(&desk.basket), 2)[0],
        "the code has changed",
    );

    desk.edit("return 900", "return 950");
    desk.messages();
    desk.run("generate", json!({"method": "shipping"})).unwrap();

    assert_has(desk.messages(), "behaviour changed: shipping");
    assert_has(desk.project.read(SUITE), "assertEquals(950");
    assert_eq!(desk.diagnostics(), [(15, finding), (23, hint)]);
    assert_eq!(desk.jvm(), jvm);

    desk.signal_jvm("KILL");
    desk.edit("return 950", "return 975");
    desk.run("generate", json!({"line": 20})).unwrap();
    assert_has(desk.project.read(SUITE), "assertEquals(975");
}

#[test]
fn a_line_gets_its_test_and_a_private_method_those_of_its_callers() {
    let mut desk = Desk::new();
    let text = desk.project.read(BASKET);
    desk.client
        .change(&desk.basket, &format!("// Not saved.\n\n{text}"));
    let at = json!({"line": 27, "character": 0});
    let mut params = json!({"textDocument": {"uri": desk.basket}, "range": {"start": at, "end": at}, "context": {"diagnostics": []}});
    let actions = desk
        .client
        .ask("textDocument/codeAction", params.clone())
        .unwrap();
    assert_eq!(actions[2]["title"], "Cover this line with a test");
    params["context"]["only"] = json!(["source.organizeImports", "quickfix"]);
    assert_eq!(
        desk.client.ask("textDocument/codeAction", params),
        Ok(json!([]))
    );

    let answer = desk
        .client
        .ask("workspace/executeCommand", actions[2]["command"].clone())
        .unwrap();

    assert_has(
        desk.messages(),
        "does not see the unsaved changes in Basket.java\nBasket.java:26: covered by",
    );
    assert_eq!(answer["report"]["tests"], 1);
    assert_has(
        desk.heard("textDocument/publishDiagnostics").pop().unwrap(),
        "Only one line was asked for",
    );
    assert_has(desk.project.read(SUITE), "assertEquals(400");
    assert_eq!(
        desk.client.hover(&desk.basket, 22, 14),
        "No generated test reaches this line"
    );

    desk.run("generate", json!({"method": "isLarge()"}))
        .unwrap();
    let suite = desk.project.read(SUITE);
    assert!(
        suite.contains("assertEquals(900") && !suite.contains("averagePrice()"),
        "{suite}"
    );
    assert!(!suite.contains("--cover"), "{suite}");

    desk.run("coverLine", json!({"line": 10})).unwrap();
    assert_has(desk.project.read(SUITE), "addThrows");
    assert!(!desk.project.read(SUITE).contains("--cover"));
    assert_has(
        desk.run("coverLine", json!({"line": 5})).unwrap_err(),
        "lies in no method",
    );
}

#[test]
fn paths_tell_overloads_apart_and_keep_the_users_text_as_text() {
    let mut desk = Desk::new();
    let hostile = r#"/* 😀 */ public String add(long größe) { return größe > 7 ? "```\n[a](command:b)" : "<b>"; }"#;
    desk.edit(
        "private int cents;",
        &format!("private int cents;\n{hostile}"),
    );
    let name = json!({"start": {"line": 5, "character": 23}, "end": {"line": 5, "character": 26}});
    assert_eq!(desk.client.lenses(&desk.basket)[2]["range"], name);

    let hover = desk.client.hover(&desk.basket, 5, 23);

    assert!(
        hover.starts_with("2 paths\n````text\nwhen ") && hover.ends_with("\n````"),
        "{hover}"
    );
    assert_has(&hover, r#"returns "```\n[a](command:b)""#);
    assert_has(
        desk.client.hover(&desk.basket, 7, 17),
        "when price <= 0\n  throws IllegalArgumentException",
    );
    assert_eq!(desk.messages(), "");

    let all = desk.run("showPaths", json!({})).unwrap();
    assert_eq!(all[0]["target"]["method"], "add(long)");
    assert_eq!(all.as_array().unwrap().len(), 5);
    assert_has(
        &desk.heard("window/showDocument")[0]["uri"],
        "Basket.paths.txt",
    );

    desk.run("generate", json!({"method": "add"})).unwrap();
    desk.edit("(command:b)", "(command:c)");
    desk.run("generate", json!({"method": "add"})).unwrap();
    assert_has(desk.messages(), "[a] (command:c)");
}

#[test]
fn a_class_gets_its_suite_in_its_own_module() {
    let project = Sandbox::of(&["sources", "maven"]);
    project.write(
        "suitesmith.toml",
        "rounds = 3\nclass = 'Discount'\nreport = 'report'",
    );
    project.write(BASKET, "");
    let mut desk = Desk::on(project);
    let order = desk.uri("orders/src/main/java/shop/orders/Order.java");

    let answer = desk
        .client
        .execute("generate", json!({"uri": order}))
        .unwrap();

    assert_eq!(
        answer["uri"],
        desk.uri("orders/checks/shop/orders/OrderGeneratedTest.java")
    );
    assert_eq!(answer["report"]["branches_covered"], 2);
    assert!(!desk.project.root.join("report").exists());

    // An editor has since compiled another class, and not this one.
    let (source, other) = (
        "orders/src/main/java/shop/orders/Order.java",
        "orders/target/classes/Other.class",
    );
    assert_has(desk.client.hover(&order, 13, 20), "returns");
    desk.project.edit(source, "> 0", "> 1");
    desk.project.write(other, "");
    assert_has(
        desk.client.hover(&order, 13, 20),
        "older than their sources",
    );
}

#[test]
fn covering_lines_costs_no_test_and_no_later_search() {
    let mut desk = Desk::new();
    desk.project.edit("suitesmith.toml", "force = true\n", "");
    for line in [20, 25, 23] {
        desk.run("coverLine", json!({"line": line})).unwrap();
    }
    assert_eq!(desk.project.read(SUITE).matches("@Test").count(), 3);
    desk.project.run("check").exits(0);
    desk.edit("return 900", "\n\n\n\n\n\nreturn 950");
    desk.project.run("check").exits(1).says("behaviour changed");

    desk.run("generate", json!({"method": "averagePrice"}))
        .unwrap();
    desk.run("coverLine", json!({"line": 10})).unwrap();
    desk.run("generate", json!({"method": "add"})).unwrap();

    let suite = desk.project.read(SUITE);
    assert!(
        suite.contains("addThrows") && !suite.contains("--cover"),
        "{suite}"
    );
}

#[test]
fn hidden_code_is_reached_through_its_makers_and_overloads_need_no_lines() {
    let mut desk = Desk::new();
    desk.edit(
        "private int cents;",
        "private int cents;
        public int pick(String text) { return text == null ? 1 : 2; }
        public int pick(int[] all) { return 3; }
        public int pick(java.util.List<String> all) { return 4; }
        private int secret(int code) { return code > 7 ? 70 : 80; }
        public int ask(int code) {
            java.util.function.IntSupplier it = new java.util.function.IntSupplier() {
                public int getAsInt() { return secret(code); }
            };
            return it.getAsInt();
        }",
    );
    desk.run("generate", json!({"method": "secret"})).unwrap();
    assert_has(desk.project.read(SUITE), "assertEquals(70");

    desk.edit("return 900", "return 950");
    desk.run("generate", json!({"method": "add"})).unwrap();
    assert_has(
        titles(&desk.client.lenses(&desk.basket), 2)[0],
        "the code has changed",
    );

    let mut javac = judge::Jdk::pinned().unwrap().tool("javac");
    javac.args([
        "-J-XX:TieredStopAtLevel=1",
        "-g:none",
        "-d",
        "classes",
        BASKET,
    ]);
    finish(
        javac
            .current_dir(&desk.project.root)
            .env("LC_ALL", "C.UTF-8"),
    )
    .exits(0);
    for (line, result) in [(5, "returns 2"), (6, "returns 3"), (7, "returns 4")] {
        assert_has(desk.client.hover(&desk.basket, line, 20), result);
    }
}
