//! Loggers and questions about the machine cost no test, and no test depends on their answers.

use crate::run::generate;

#[test]
fn loggers_and_optional_files_leave_the_rest_to_be_asserted() {
    let log4j = judge::jar("org.apache.logging.log4j:log4j-api:2.23.1").unwrap();
    let jdk = judge::Jdk::pinned().unwrap();
    let classes = jdk.compile("testdata/logged", 11, std::slice::from_ref(&log4j));
    let names = ["reported.Thermostat", "reported.Settings"];
    let generated = generate(&[classes.unwrap(), log4j], &names, &["--rounds=4"]);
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
