//! What the files of a report hold.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::run::{
    FIELD_NAME, SHARED, class, full_of_markup, generate, items, refuse, render, stderr, succeed,
    suitesmith, text,
};

fn validator(folder: &Path) -> Command {
    let mut java = judge::Jdk::pinned().unwrap().tool("java");
    java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]);
    java.arg(judge::workspace().join("tests/reports/Validate.java"))
        .arg(folder);
    java
}

/// Each query is a file, an XPath, and the value that it should have.
fn validate(folder: &Path, queries: &[(&str, &str, &str)]) {
    let output = succeed(validator(folder).args(queries.iter().flat_map(|it| [it.0, it.1])));
    let expected: Vec<&str> = queries.iter().map(|it| it.2).collect();
    let found = String::from_utf8(output.stdout).unwrap();
    assert_eq!(found.lines().collect::<Vec<_>>(), expected);
}

fn conditions(name: &str) -> Vec<&'static str> {
    let branches = items(&class(&SHARED.stored, name)["details"]["branches"]);
    branches.iter().map(|it| text(&it["condition"])).collect()
}

#[test]
fn the_jdk_accepts_the_xml_and_the_page() {
    let markup = "//class[@name='reports.Markup']/open-branch/@condition";
    let comment = "//div[span='3' and contains(code, 'script')]/code";
    validate(
        &SHARED.folder,
        &[
            (
                "report.xml",
                "//class[@name='reports.Account']/@branches-covered",
                "8",
            ),
            (
                "report.xml",
                "//finding[@method='meanWithdrawal']/@kind",
                "division_by_zero",
            ),
            (
                "report.xml",
                markup,
                &format!("{} < -5", FIELD_NAME.replace('\u{1}', "\\u0001")),
            ),
            (
                "index.html",
                comment,
                r#"/** </code></pre><script>document.title = "broken"</script> &amp; ]]> <!-- */"#,
            ),
            ("index.html", "//div[@id='c0-l25']/@class", "partly"),
            ("index.html", "//div[@id='c0-l26']/@class", "missed"),
            ("index.html", "//div[@id='c0-l28']/@class", "covered"),
            ("index.html", "count(//section[@id='c0']//svg)", "3"),
            (
                "index.html",
                "count(//a[@href != '#top'][not(substring(@href, 2) = //@id)])",
                "0",
            ),
            ("index.html", "count(//script | //link | //@src)", "0"),
        ],
    );
}

#[test]
fn markup_in_every_field_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    let output = render(&full_of_markup(), folder.path());
    let name = r#"reports.Account"'></code></pre></svg><img src=x onerror=alert(1)>&amp;]]><!--\u0000\u001b[2J\u202e\uffff"#;
    validate(
        folder.path(),
        &[
            ("report.xml", "//class/@name", name),
            (
                "index.html",
                "concat('reports.', //section[@id='c0']/h1/text())",
                name,
            ),
            ("index.html", "count(//img | //@onerror | //comment())", "0"),
        ],
    );
    assert!(String::from_utf8(output.stdout).unwrap().starts_with(name));
}

#[test]
fn the_schema_rejects_a_wrong_report() {
    let folder = tempfile::tempdir().unwrap();
    render(&SHARED.stored, folder.path());
    let xml = folder.path().join("report.xml");
    let wrong = fs::read_to_string(&xml)
        .unwrap()
        .replace("branches=\"", "branches=\"x");
    fs::write(xml, wrong).unwrap();
    let output = validator(folder.path()).output().unwrap();
    assert!(
        stderr(&output).contains("cvc-datatype-valid"),
        "{}",
        stderr(&output)
    );
}

#[test]
fn conditions_read_like_the_source() {
    let expected = [
        ["!ready", "ready"],
        ["!names.isEmpty()", "names.isEmpty()"],
        [r"letter != '\''", r"letter == '\''"],
        ["!(ratio < 0.5)", "ratio < 0.5"],
        ["thing instanceof Number", "!(thing instanceof Number)"],
        ["i < cells.length", "i >= cells.length"],
        ["(cells[i] & 1) != 0", "(cells[i] & 1) == 0"],
        ["first == null", "first != null"],
        ["no case matches", "day == 6 || day == 7"],
        ["no case matches", "the case at line 30"],
    ];
    assert_eq!(conditions("Conditions"), expected.as_flattened());
    assert_eq!(
        conditions("Markup")[2],
        r#"text.equals("\u0000\u001b[2J\ud800\uffff")"#
    );
}

#[test]
fn details_tie_tests_to_lines_and_paths() {
    let account = class(&SHARED.stored, "Account");
    let details = &account["details"];
    let index = |it: &Value| it.as_u64().unwrap() as usize;
    let line = |number: u64| {
        items(&details["lines"])
            .iter()
            .find(|it| it["line"] == number)
            .unwrap()
    };

    let [refusal] = items(&line(16)["tests"]) else {
        panic!("one test should reach the throw: {details}");
    };
    let refusal = &details["tests"][index(refusal)];
    assert_eq!(refusal["call"], "Account.deposit(int)");
    assert_eq!(refusal["throws"], "java.lang.IllegalArgumentException");
    let path = items(&refusal["path"]).iter();
    let path: Vec<&str> = path.map(|it| conditions("Account")[index(it)]).collect();
    assert_eq!(path, ["amount <= 0"]);
    assert_eq!(line(26)["reached"], false);

    let end = items(&details["timeline"]).last().unwrap();
    assert_eq!(
        (&end["round"], &end["branches_covered"]),
        (&account["rounds"], &8.into())
    );

    let graphs = &details["graphs"];
    let names = |calls: &Value| {
        let names = items(calls)
            .iter()
            .map(|it| text(&graphs["invokables"][index(it)]));
        names.collect::<Vec<_>>().join(", ")
    };
    let flow = items(&graphs["define_use"])
        .iter()
        .find(|it| text(&it["via"]).ends_with("withdrawals"))
        .unwrap();
    assert_eq!(names(&flow["from"]), "Account.withdraw(int)");
    assert_eq!(
        names(&flow["to"]),
        "Account.withdraw(int), Account.meanWithdrawal()"
    );
    assert_eq!(class(&SHARED.printed, "Account").get("details"), None);
}

#[test]
fn sources_may_be_a_jar_and_what_it_lacks_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let jar = folder.path().join("sources.jar");
    let mut archive = zip::ZipWriter::new(fs::File::create(&jar).unwrap());
    let account = fs::read(crate::run::sources().join("reports/Account.java")).unwrap();
    for (name, bytes) in [("Account", &account[..]), ("Conditions", b"// too short")] {
        let options = zip::write::SimpleFileOptions::default();
        archive
            .start_file(format!("reports/{name}.java"), options)
            .unwrap();
        std::io::Write::write_all(&mut archive, bytes).unwrap();
    }
    archive.finish().unwrap();

    let mut merge = suitesmith("merge");
    let output = succeed(
        merge
            .arg(&SHARED.folder)
            .arg("--report")
            .arg(folder.path())
            .arg("--sources")
            .arg(jar),
    );
    let page = fs::read_to_string(folder.path().join("index.html")).unwrap();
    assert!(page.contains("audit.lock") && !page.contains("too short"));
    assert!(
        stderr(&output).contains("--sources has no reports/Conditions.java"),
        "{}",
        stderr(&output)
    );
}

#[test]
fn bad_arguments_are_refused_before_any_search() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("index.html");
    fs::write(&page, "<p>My own page about suitesmith</p>").unwrap();
    let cases: [(&[&str], &[&str]); 5] = [
        (
            &["--report", "."],
            &["index.html", "not written by suitesmith"],
        ),
        (
            &["--report", "index.html/below"],
            &["cannot write", "below"],
        ),
        (
            &["--report", "new", "--sources", "absent"],
            &["cannot read the sources in absent"],
        ),
        (
            &["--report", "new", "--sources", "index.html"],
            &["neither a folder nor a jar"],
        ),
        (&["--sources", "."], &["--report"]),
    ];
    for (flags, words) in cases {
        refuse(
            generate(&SHARED.classes, folder.path())
                .args(["--class", "reports.Counter"])
                .args(flags),
            words,
        );
    }
    assert!(fs::read_to_string(page).unwrap().contains("My own page"));
    assert!(!folder.path().join("suites").exists());
}

#[test]
fn the_manual_names_every_field() {
    fn check(value: &Value, manual: &str) {
        for (name, value) in value.as_object().into_iter().flatten() {
            assert!(
                manual.contains(&format!("`{name}`")),
                "docs/reports.md lacks `{name}`"
            );
            check(value, manual);
        }
        value
            .as_array()
            .into_iter()
            .flatten()
            .for_each(|it| check(it, manual));
    }
    check(&full_of_markup(), include_str!("../../docs/reports.md"));
}
