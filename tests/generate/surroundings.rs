//! Loggers and questions about the machine cost no test, and no test depends on their answers.

use crate::run::{EVERY_CALL, fixtures, generate};

#[test]
fn loggers_and_optional_files_leave_the_rest_to_be_asserted() {
    let log4j = judge::jar("org.apache.logging.log4j:log4j-api:2.23.1").unwrap();
    let jdk = judge::Jdk::pinned().unwrap();
    let classes = jdk.compile("testdata/logged", 11, std::slice::from_ref(&log4j));
    let names = ["reported.Thermostat", "reported.Settings"];
    let generated = generate(&[classes.unwrap(), log4j], &names, &EVERY_CALL);
    let judged = generated.judged();
    let thermostat = judged.iter().find(|it| it.class == names[0]).unwrap();
    assert_eq!((thermostat.covered, thermostat.total), (4, 4));

    let suite = std::fs::read_to_string(generated.class(names[1])["file"].as_str().unwrap());
    let suite = suite.unwrap();
    let is_asserted =
        |call| (suite.lines()).any(|it| it.contains("assertEquals(") && it.contains(call));
    assert!(is_asserted("Settings.twice("), "{suite}");
    for call in ["Settings.mode(", "Settings.home("] {
        assert!(suite.contains(call) && !is_asserted(call), "{suite}");
    }
    for call in [".has(\"", ".purge(", ".mute("] {
        assert!(!suite.contains(call), "{suite}");
    }
}

#[test]
fn the_text_of_a_library_object_is_trusted_only_while_it_is_a_constant() {
    let (folder, jdk) = (tempfile::tempdir().unwrap(), judge::Jdk::pinned().unwrap());
    let library = folder.path().join("library.jar");
    let mut jar = jdk.tool("jar");
    jar.arg("cf")
        .arg(&library)
        .arg("-C")
        .args(fixtures("packed"))
        .arg(".");
    assert!(jar.status().unwrap().success());
    let suite_of = |class, classpath| generate(&[classpath], &[class], &["--rounds=4"]).source(0);
    let keeper = suite_of("packed.Keeper", library.clone());
    assert!(!keeper.contains(".guarded"), "{keeper}");
    let suite = suite_of("packed.Printer", library);
    assert!(
        suite.contains("assertEquals(21, Printer.besideConstant("),
        "{suite}"
    );
    assert!(!suite.contains(".guarded"), "{suite}");
    let own = suite_of("packed.Printer", fixtures("packed").remove(0));
    assert!(
        own.contains("Printer.plain()") && !own.contains(".besideConstant("),
        "{own}"
    );
}
