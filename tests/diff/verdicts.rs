//! The command on the two versions in `testdata/versions`.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use itertools::Itertools;
use judge::{Jdk, Suite};
use serde_json::{Value, json};

/// Each version with Mockito.
fn classpaths() -> [Vec<PathBuf>; 2] {
    ["old", "new"].map(|it| {
        let classes = judge::fixtures(format!("testdata/versions/{it}")).unwrap();
        [vec![classes], judge::jars(&judge::MOCKITO).unwrap()].concat()
    })
}

#[track_caller]
fn diff(flags: &str, code: i32) -> String {
    let [old, new] = classpaths().map(|it| judge::classpath(it).unwrap());
    let output = Command::new(env!("CARGO_BIN_EXE_suitesmith"))
        .env("JAVA_HOME", Jdk::pinned().unwrap().home())
        .args(["diff", "--old", &old, "--classpath", &new])
        .args(flags.split('|'))
        .output()
        .unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{printed}");
    printed
}

/// Of the whole package.
static REPORT: LazyLock<Value> = LazyLock::new(|| {
    let out = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("differences");
    _ = std::fs::remove_dir_all(&out);
    let flags = format!("--package=shop|--rounds=10|--json|--out|{}", out.display());
    serde_json::from_str(&diff(&flags, 1)).unwrap()
});

fn all(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn class(name: &str) -> &'static Value {
    let name = format!("shop.{name}");
    (all(&REPORT["classes"]).find(|it| it["class"] == name)).unwrap()
}

/// The first of a method's differences, on one line.
fn difference(name: &str, method: &str) -> String {
    let method = all(&class(name)["methods"]).find(|it| it["method"] == method);
    let it = &method.unwrap()["differences"][0];
    let sequence = all(&it["sequence"]).map(text).join(" ");
    format!("{sequence} | {} | {}", text(&it["old"]), text(&it["new"]))
}

#[test]
fn each_class_that_a_change_can_affect_gets_a_verdict_and_each_method() {
    let line = |class: &Value| {
        let told = all(&class["methods"]).filter(|it| it["changed"] == true);
        let mut methods =
            told.map(|it| format!("{} {}", text(&it["method"]), text(&it["verdict"])));
        let (name, verdict) = (text(&class["class"]), text(&class["verdict"]));
        format!("{name} {verdict}: {}", methods.join(", "))
            .trim_end()
            .to_owned()
    };
    insta::assert_snapshot!(all(&REPORT["classes"]).map(line).join("\n"), @r#"
    shop.Banner differs: text() differs
    shop.Cart differs: new Cart() no_difference_found, add(String) differs, total(IntSupplier, int[]) no_difference_found, getItems() no_difference_found, fee(boolean) differs, Status.values() differs, Status.valueOf(String) no_difference_found, Status.static {} differs
    shop.Hooked no_difference_found: start() no_difference_found
    shop.Invoice differs: gross(int) differs
    shop.Jobs no_difference_found:
    shop.Loans differs: remind(String, int) differs
    shop.Meter differs: read(int) differs, band(int) differs, share(int, int) differs, halvings(int) differs
    shop.Regions differs: new Regions() no_difference_found, languages() differs, static {} no_difference_found
    shop.Shelf no_difference_found: rows() no_difference_found, price(BigDecimal) no_difference_found
    shop.Stock no_difference_found: surplus(ToIntFunction) no_difference_found
    shop.Tally no_difference_found: new Tally() no_difference_found, mark() no_difference_found, count() no_difference_found, stamp() no_difference_found
    shop.Tax differs: on(int) differs
    shop.Tidy same: sum(int[]) same, offer(int) same
    "#);
}

#[test]
fn a_difference_shows_in_a_result_an_exception_a_later_call_a_collaborator_or_an_endless_run() {
    let methods = [
        ("Invoice", "gross(int)"),
        ("Meter", "band(int)"),
        ("Meter", "share(int, int)"),
        ("Meter", "read(int)"),
        ("Loans", "remind(String, int)"),
        ("Meter", "halvings(int)"),
    ];
    insta::assert_snapshot!(methods.map(|it| difference(it.0, it.1)).join("\n"), @r#"
    assertEquals(4, new Invoice().gross(4)); | returns 4 | returns 5
    assertEquals(1, Meter.band(9128)); | returns 1 | returns 2
    assertThrows(IllegalArgumentException.class, () -> Meter.share(25, 0)); | throws IllegalArgumentException | throws ArithmeticException
    Meter meter = new Meter(); meter.read(0); assertEquals("0 in 1", meter.summary(true)); | returns "0 in 1" | returns "0 in 0"
    when(notifier.isKnown("reader")).thenReturn(true); loans.remind("reader", 15); verify(notifier).send("reader", "late"); | calls send("reader", "late") | calls send("late", "reader")
    assertEquals(0, Meter.halvings(-5)); | returns 0 | does not end within 3 s
    "#);
}

#[test]
fn what_cannot_be_compared_is_listed() {
    assert_eq!(REPORT["added_classes"], json!(["shop.Added"]));
    assert_eq!(
        class("Cart")["listed"],
        json!([{"kind": "removed", "member": "clear()", "old": null, "new": null}])
    );
    insta::assert_snapshot!(diff("--class=Jobs", 0), @r#"
    shop.Jobs: no difference found
      report(): no difference found
      added, not compared: purge()
      declaration of report(), not compared: was @Every(minutes = 5), is @Every(minutes = 10)
      value of RETRIES, not compared: was 3, is 4
    1 class compared: 1 shows no difference
    "#);
}

#[test]
fn a_change_without_a_difference_says_how_much_of_it_was_reached() {
    let (tally, hooked) = (class("Tally"), class("Hooked"));
    assert_ne!(tally["changed_lines"], 0);
    assert_eq!(tally["reached_lines"], tally["changed_lines"]);
    assert_eq!(hooked["changed_lines"], 1);
    assert_eq!(hooked["reached_lines"], 0);
}

#[test]
fn the_written_tests_pass_on_the_old_version_and_fail_on_the_new() {
    let classes = Vec::from_iter(all(&REPORT["classes"]));
    let suites = classpaths().map(|classpath| {
        let of_class = |class: &&Value| {
            let suite = |it| Suite::new(text(it), text(&class["class"]), &classpath);
            all(&class["files"]).map(suite).collect_vec()
        };
        classes.iter().flat_map(of_class).collect_vec()
    });
    let reports = judge::run(&suites.concat()).unwrap();
    let (old, new) = reports.split_at(suites[0].len());

    let methods = classes.iter().flat_map(|it| all(&it["methods"]));
    let count = methods.flat_map(|it| all(&it["differences"])).count();
    assert!(
        old.iter().all(|it| it.is_green() && it.warnings.is_empty()),
        "{old:#?}"
    );
    assert_eq!(old.iter().map(|it| it.passed).sum::<usize>(), count);
    assert_eq!(new.iter().map(|it| it.failed.len()).sum::<usize>(), count);
}

#[test]
fn text_from_the_code_stays_text_in_markdown() {
    insta::assert_snapshot!(diff("--class=Banner|--rounds=2|--markdown", 1), @r#"
    ## What this change does

    1 class compared: 1 differs.

    ### `shop.Banner`: differs

    `text()` differs:

    ````java
    assertEquals("``` @everyone <b>\n# Sale", Banner.text());
    ````

    - **Old:** ```` returns "``` @everyone <b>\n# Sale" ````
    - **New:** `` returns "`[x](y)\u001b[2J" ``
    "#);
}

#[test]
fn nothing_differs_in_a_refactoring_or_in_the_methods_that_were_not_chosen() {
    insta::assert_snapshot!(diff("--class=Tidy|--class=Untouched|--rounds=2", 0), @r#"
    shop.Tidy: same
      same: sum(int[]), offer(int)
    shop.Untouched: same
    2 classes compared: 2 are proved the same
    "#);
    diff("--class=Invoice|--method=title", 0);
}

#[test]
fn input_that_cannot_be_used_is_refused() {
    assert!(diff("--class=Invoise", 2).contains("did you mean shop.Invoice?"));
    assert!(diff("--class=Invoice|--method=gros", 2).contains("gross"));
    assert!(diff("--class=Added", 2).contains("--old has none of the chosen classes"));
    assert!(diff("--class=Invoice|--old=no-such.jar", 2).contains("no-such.jar"));
}

#[test]
fn a_class_that_only_inherits_the_change_differs() {
    assert!(diff("--class=Heir|--rounds=2", 1).contains("assertEquals(1, new Heir().rate());"));
}
