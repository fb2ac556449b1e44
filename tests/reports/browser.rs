//! The page in a real browser.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::run::{SHARED, full_of_markup, render, stderr};

/// Opens a file with no network, and returns the document that the browser built from it.
fn open(file: &Path, fragment: &str, flags: &[&str]) -> String {
    let profile = tempfile::tempdir().unwrap();
    let program = std::env::var_os("SUITESMITH_CHROMIUM").unwrap_or_else(|| "chromium".into());
    let mut browser = Command::new(program);
    browser.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--dump-dom",
    ]);
    // Chromium does not start as root with its sandbox.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&profile.path().metadata().unwrap()) == 0 {
        browser.arg("--no-sandbox");
    }
    browser.arg(format!("--user-data-dir={}", profile.path().display()));
    browser
        .args(flags)
        .arg(format!("file://{}#{fragment}", file.display()));
    let output = browser
        .output()
        .expect("no chromium: run scripts/setup --test, or set SUITESMITH_CHROMIUM");
    assert!(output.status.success(), "{}", stderr(&output));
    String::from_utf8(output.stdout).unwrap()
}

/// How many elements of each name start in some markup. A `<` in quotes starts none.
fn elements(markup: &str) -> BTreeMap<&str, usize> {
    let (mut counts, mut rest) = (BTreeMap::new(), markup);
    while let Some((_, tag)) = rest.split_once('<') {
        let name = tag
            .split(|it: char| !it.is_ascii_alphanumeric())
            .next()
            .unwrap();
        *counts.entry(name).or_default() += 1;
        let mut is_quoted = false;
        let end = tag.find(|it| {
            is_quoted ^= it == '"';
            it == '>' && !is_quoted
        });
        rest = &tag[end.unwrap()..];
    }
    counts.remove("");
    counts
}

#[test]
fn both_of_its_parsers_see_our_elements_and_no_others() {
    let folder = tempfile::tempdir().unwrap();
    render(&full_of_markup(), folder.path());
    let (html, xhtml) = (
        folder.path().join("index.html"),
        folder.path().join("index.xhtml"),
    );
    fs::copy(&html, &xhtml).unwrap();
    let page = fs::read_to_string(&html).unwrap();

    for file in [html, xhtml] {
        let document = open(&file, "", &[]);
        let found = elements(&document);
        assert_eq!(found, elements(&page));
        assert!(found["svg"] > 3 && !found.contains_key("img") && !found.contains_key("script"));
        assert!(document.contains("&lt;img src=x onerror=alert(1)&gt;&amp;amp;]]&gt;"));
        assert!(document.contains("&lt;script&gt;document.title"));
    }
}

#[test]
fn a_class_is_shown_only_when_a_link_leads_into_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut changed = SHARED.stored.clone();
    // A view that is longer than the window would be scrolled, and not be in the picture.
    changed["classes"][2]["open_branches"][0]["detail"] = "something else".into();
    render(&changed, folder.path());
    let looks_the_same = |fragment| {
        let [a, b] = [&SHARED.folder, folder.path()].map(|report| {
            let picture = folder.path().join("picture.png");
            let flag = format!("--screenshot={}", picture.display());
            open(
                &report.join("index.html"),
                fragment,
                &["--window-size=900,3000", &flag],
            );
            fs::read(picture).unwrap()
        });
        a == b
    };

    assert!(looks_the_same(""), "the overview shows a class");
    assert!(!looks_the_same("c2-open"), "the class stays hidden");
}
