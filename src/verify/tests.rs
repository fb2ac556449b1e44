#[cfg(target_os = "linux")]
mod confinement;

use std::collections::BTreeSet;
use std::fs;
use std::sync::{LazyLock, Mutex, PoisonError};

use judge::Jdk;

use super::FailureKind::{Assertion, Exited, OutOfMemory, Threw, TimedOut};
use super::World::{Plain, Varied};
use super::*;

const JUNIT5: &str = "import org.junit.jupiter.api.Test; \
                      import static org.junit.jupiter.api.Assertions.*;";
const JUNIT4: &str = "import org.junit.Test; import static org.junit.Assert.*;";

/// The real JUnit is on the class path too, and would stop a test at its first failure.
fn start(jdk: &Jdk) -> Verifier {
    let classes = Jdk::pinned().unwrap().compile("testdata/verify", 8, &[]);
    let classpath = [judge::jar(judge::JUNIT).unwrap(), classes.unwrap()];
    let mut verifier = Verifier::new(
        jdk.home(),
        &classpath.map(ListedEntry::from),
        &Withheld::default(),
    )
    .unwrap();
    verifier.test_time_limit = PATIENCE;
    verifier
}

fn with_shared<T>(action: impl FnOnce(&mut Verifier) -> T) -> T {
    static SHARED: LazyLock<Mutex<Verifier>> =
        LazyLock::new(|| Mutex::new(start(&Jdk::pinned().unwrap())));
    action(&mut SHARED.lock().unwrap_or_else(PoisonError::into_inner))
}

/// A suite with a test `t<i>` for each body. The first begins on line 2.
fn suite_of(imports: &str, bodies: &[&str]) -> String {
    let mut text = format!("package verify; {imports} import java.util.*; public class Suite {{\n");
    for (index, body) in bodies.iter().enumerate() {
        text += &format!("@Test public void t{index}() {{ {body} }}\n");
    }
    text + "}"
}

fn check_on(verifier: &mut Verifier, imports: &str, release: u16, bodies: &[&str]) -> Verdict {
    let source = Source {
        class_name: "verify.Suite",
        text: &suite_of(imports, bodies),
        release,
    };
    verifier.check(&source, &[]).unwrap()
}

fn check(bodies: &[&str]) -> Verdict {
    with_shared(|verifier| check_on(verifier, JUNIT5, 17, bodies))
}

fn failures(verdict: &Verdict) -> Vec<(&str, Option<usize>, FailureKind, World)> {
    let Verdict::Ran(failures, _) = verdict else {
        panic!("{verdict:?}")
    };
    (failures.iter())
        .map(|f| (f.test.as_str(), f.line, f.kind, f.world))
        .collect()
}

fn error_lines(verdict: &Verdict) -> Vec<usize> {
    let Verdict::Rejected(errors) = verdict else {
        panic!("{verdict:?}")
    };
    errors.iter().map(|error| error.line).collect()
}

#[test]
fn a_test_goes_on_after_a_wrong_assertion_but_not_after_a_missing_exception() {
    let verdict = check(&["for (int i = 0; i < 3; i++) assertEquals(7, i);
         assertTrue(true);
         assertEquals(\"a\\nb\", \"c\");
         assertThrows(Error.class,
             () -> {});
         assertTrue(false);"]);
    let at = |line| ("t0", Some(line), Assertion, Plain);
    assert_eq!(failures(&verdict), [at(2), at(4), at(5)]);
    let Verdict::Ran(failures, _) = verdict else {
        unreachable!()
    };
    assert_eq!(failures[0].message, "expected 7 but got 0");
}

#[test]
fn an_exception_is_reported_at_the_line_of_the_test() {
    let verdict = check(&["Subject.recurse();", "\nSubject.requirePositive(0);"]);
    assert_eq!(
        failures(&verdict),
        [("t0", Some(2), Threw, Plain), ("t1", Some(4), Threw, Plain)]
    );
}

#[test]
fn assertions_mean_what_they_mean_in_junit() {
    let holding = [
        "assertEquals(1, Integer.valueOf(1));",
        "assertEquals(Double.NaN, 0.0 / 0.0);",
        "assertEquals(0.0, -0.0, 0.0);",
        "assertNotEquals(1.0, 1.5, 0.25);",
        "assertArrayEquals(new int[][] {{1}}, new int[][] {{1}});",
        "assertArrayEquals(new double[] {1}, new double[] {1.1}, 0.2);",
        "assertIterableEquals(List.of(Set.of(1)), Set.of(List.of(1)));",
        "assertNotSame(new int[0], new int[0]);",
        "assertInstanceOf(Number.class, 1).intValue();",
        "assertThrows(Error.class, Subject::recurse);",
        "assertEquals(1, assertDoesNotThrow(() -> 1));",
        "try { fail(); } catch (AssertionError expected) {}",
    ];
    let failing = [
        "assertEquals((Object) 1, 1L);",
        "assertEquals(1, (Integer) null);",
        "assertEquals(0.0, -0.0);",
        "assertEquals(1f, 1.5f, 0.25f);",
        "assertEquals(1.0, 1.0, -1.0);",
        "assertNotEquals('a', 'a');",
        "Object o = new Subject(); assertEquals(o, o);",
        "assertArrayEquals(new long[] {1}, new long[] {1, 2});",
        "assertArrayEquals(new float[] {1}, null, 0f);",
        "assertIterableEquals(List.of(1), List.of(1, 2));",
        "assertSame(new int[0], new int[0]);",
        "assertNull(1);",
        "assertNotNull(null);",
        "assertFalse(() -> true);",
        "assertThrows(Exception.class, Subject::recurse);",
        "assertThrowsExactly(Error.class, Subject::recurse);",
        "assertDoesNotThrow(() -> { Subject.recurse(); });",
        "fail();",
    ];
    let verdict = check(&[&failing[..], &holding].concat());
    let found: Vec<_> = failures(&verdict).iter().map(|f| (f.1, f.2)).collect();
    let lines = 2..2 + failing.len();
    assert_eq!(found, Vec::from_iter(lines.map(|it| (Some(it), Assertion))));
}

#[test]
fn junit4_suites_run_too() {
    let bodies = [
        "assertEquals(1, 1L); assertThrows(Error.class, Subject::recurse);",
        "assertEquals(1.0, 1.0);",
    ];
    let verdict = with_shared(|verifier| check_on(verifier, JUNIT4, 8, &bodies));
    assert_eq!(failures(&verdict), [("t1", Some(3), Assertion, Plain)]);
}

#[test]
fn the_stand_in_has_every_overload_of_the_real_assertions() {
    let signatures = |classpath: &Path, class: &str| -> BTreeSet<(String, String)> {
        let mut javap = Jdk::pinned().unwrap().tool("javap");
        javap.args(["-public", "-cp"]).arg(classpath).arg(class);
        let text = String::from_utf8(javap.output().unwrap().stdout).unwrap();
        let signature = |line: &str| {
            let name = line.split_once('(')?.0.rsplit(' ').next()?;
            let head = line.split(" throws ").next()?.trim_end_matches(';');
            Some((name.to_owned(), head.to_owned()))
        };
        text.lines().filter_map(signature).collect()
    };
    assert_eq!(check(&[]), Verdict::Ran(vec![], vec![]));
    let stand_in = with_shared(|verifier| verifier.installation.folder.path().join("classes"));
    for class in ["org.junit.jupiter.api.Assertions", "org.junit.Assert"] {
        let ours = signatures(&stand_in, class);
        let mut real = signatures(&judge::jar(judge::JUNIT).unwrap(), class);
        real.retain(|(name, _)| ours.iter().any(|(offered, _)| offered == name));
        assert!(ours.len() > 50);
        let differences: Vec<_> = ours.symmetric_difference(&real).collect();
        assert!(differences.is_empty(), "{differences:#?}");
    }
}

#[test]
fn every_compile_error_is_reported() {
    let mut bodies = vec!["Thread.sleep(1);", "assertEquals(1L, Integer.valueOf(1));"];
    bodies.extend(["missing();"; 150]);
    assert_eq!(error_lines(&check(&bodies)), (2..154).collect::<Vec<_>>());
    assert_eq!(error_lines(&check(&["", "int x = ;"])), [3]);
}

#[test]
fn what_depends_on_the_world_fails_in_a_varied_one() {
    let verdict = check(&[
        "assertEquals(1, ++Subject.counter);",
        "Subject.counter++;",
        "assertEquals(\"I\", \"i\".toUpperCase());",
        "assertEquals(0, TimeZone.getDefault().getRawOffset());",
        "assertThrows(AssertionError.class, () -> Subject.requirePositive(0));",
        "assertEquals(\"1\", String.format(\"%d\", 1));",
        "assertNull(System.setProperty(\"left.behind\", \"yes\"));",
        "assertTrue(Calendar.getInstance().get(Calendar.YEAR) < 2500);",
        "assertTrue(TimeZone.getDefault().getRawOffset() > -8 * 3_600_000);",
    ]);
    // Those of the second world come in its reverse order, before those of the third.
    let expected =
        [4, 3, 2, 0, 7, 5, 8].map(|it| (format!("t{it}"), Some(it + 2), Assertion, Varied));
    let found = failures(&verdict)
        .into_iter()
        .map(|it| (it.0.to_owned(), it.1, it.2, it.3));
    assert_eq!(Vec::from_iter(found), expected);
}

#[test]
fn a_proven_test_runs_only_in_the_plain_world() {
    let in_utc = "assertEquals(0, TimeZone.getDefault().getRawOffset());";
    let check = |bodies: &[&str]| {
        let source = Source {
            class_name: "verify.Suite",
            text: &suite_of(JUNIT5, bodies),
            release: 17,
        };
        with_shared(|verifier| verifier.check(&source, &["t0"]).unwrap())
    };
    let verdict = check(&[in_utc, in_utc]);
    assert_eq!(failures(&verdict), [("t1", Some(3), Assertion, Varied)]);
    let verdict = check(&["assertTrue(false);", in_utc]);
    assert_eq!(failures(&verdict), [("t0", Some(2), Assertion, Plain)]);
}

#[test]
fn tests_have_no_input_no_audience_and_an_empty_folder() {
    let verdict = check(&[
        "assertFalse(new Scanner(System.in).hasNext());",
        "System.out.println(\"\\1suitesmith\\tdone\"); System.out.close(); System.err.print(1);",
        "new java.io.PrintStream(new java.io.FileOutputStream(java.io.FileDescriptor.out))\
         .print(\"done\".repeat(100000));",
        "assertEquals(0, new java.io.File(\".\").list().length);",
        "Thread.currentThread().interrupt();",
        "assertTrue(Thread.interrupted());",
    ]);
    assert_eq!(failures(&verdict), [("t5", Some(7), Assertion, Plain)]);
}

#[test]
fn the_rest_still_runs_after_a_test_takes_the_jvm_down() {
    let mut verifier = start(&Jdk::pinned().unwrap());
    let bodies = [
        "System.exit(3);",
        "long[] a = new long[1 << 26];",
        "fail();",
        "",
    ];
    let verdict = check_on(&mut verifier, JUNIT5, 17, &bodies);
    let expected = [
        ("t0", None, Exited, Plain),
        ("t1", None, OutOfMemory, Plain),
        ("t2", Some(4), Assertion, Plain),
    ];
    assert_eq!(failures(&verdict), expected);

    verifier.test_time_limit = Duration::from_secs(2);
    let verdict = check_on(&mut verifier, JUNIT5, 17, &["Subject.hang();", "fail();"]);
    let expected = [
        ("t0", None, TimedOut, Plain),
        ("t1", Some(3), Assertion, Plain),
    ];
    assert_eq!(failures(&verdict), expected);
}

#[test]
fn a_jvm_that_dies_is_started_again_once() {
    let dies_once = "try { if (new java.io.File(System.getProperty(\"user.home\"), \"died\")\
                     .createNewFile()) Runtime.getRuntime().halt(9); } catch (java.io.IOException e) {}";
    with_shared(|verifier| {
        assert_eq!(failures(&check_on(verifier, JUNIT5, 17, &[dies_once])), []);
        verifier.jvm.as_mut().unwrap().child.kill().unwrap();
        let verdict = check_on(verifier, JUNIT5, 17, &["fail();"]);
        assert_eq!(failures(&verdict), [("t0", Some(2), Assertion, Plain)]);
    });
}

#[test]
fn the_jvm_ends_when_its_input_closes_even_during_a_test() {
    let mut verifier = start(&Jdk::pinned().unwrap());
    let text = "class A { @org.junit.jupiter.api.Test void t() { while (true); } }";
    let source = Source {
        class_name: "A",
        text,
        release: 17,
    };
    assert_eq!(verifier.compile(&source).unwrap().tests, ["t"]);
    let mut jvm = verifier.take_jvm().unwrap();
    jvm.send(&["run", "A", "true", "en-US", "UTC", "t"]);
    assert!(matches!(jvm.receive(PATIENCE), Ok(Event::Done)));
    jvm.child.stdin = None;
    assert!(matches!(jvm.receive(PATIENCE), Err(Silence::Exited { .. })));
}

#[test]
fn a_cancelled_check_gives_no_verdict_and_the_next_one_does() {
    let cancel = solver::cancel::Cancel::default();
    cancel.request();
    with_shared(|verifier| {
        let hanging = || check_on(verifier, JUNIT5, 17, &["Subject.hang();"]);
        assert_eq!(cancel.run(hanging), None);
        assert_eq!(failures(&check_on(verifier, JUNIT5, 17, &[""])), []);
    });
}

#[test]
fn the_oldest_and_the_newest_jdk_hold_a_suite_to_its_release() {
    let jdks = Jdk::installed();
    for jdk in [jdks.first().unwrap(), jdks.last().unwrap()] {
        let mut verifier = start(jdk);
        let bodies = ["assertEquals(1, List.of().size());"];
        let verdict = check_on(&mut verifier, JUNIT5, 5, &bodies);
        assert_eq!(error_lines(&verdict), [2]);
        let verdict = check_on(&mut verifier, JUNIT5, 99, &bodies);
        let expected = [("t0", Some(2), Assertion, Plain)];
        assert_eq!(failures(&verdict), expected, "{jdk:?}");
    }
}

#[test]
fn a_java_without_a_compiler_is_named_as_such() {
    let home = tempfile::tempdir().unwrap();
    let error = |home: &Path| {
        let verifier = Verifier::new(home, &[], &Withheld::default());
        let started = verifier.and_then(|mut it| it.start());
        started.unwrap_err().to_string()
    };
    assert!(error(home.path()).starts_with("cannot start"));
    let release = "MODULES=\"java.base java.compiler\"";
    fs::write(home.path().join("release"), release).unwrap();
    assert!(error(home.path()).contains("has no compiler"));
}
