//! No prover rules out a result that a real JVM gives, for seeded programs that depend on identity,
//! static state and their surroundings.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use judge::{Jdk, PINNED_JDK};
use serde_json::Value;

use crate::run::{list, run, text};

/// Each is the parameters besides `n`, some statements, and a condition. `#` stands for a number.
#[rustfmt::skip]
const FEATURES: [(&str, &str, &str); 22] = [
    ("", "Integer a = n, b = n;", "a == b"),
    ("", "Long a = n + #L, b = #L;", "a == b"),
    ("", "Integer a = n, b = n + 1;", "a == b"),
    (", Integer a, Integer b", "", "a != null && a == b"),
    (", Integer a", "", "a != null && a != Integer.valueOf(a.intValue())"),
    (", String s", "", "s == \"go\""),
    (", String s", "", "s != null && s.length() > 2000 + #"),
    (", Cell a, Cell b", "if (a == null || b == null) return 0; a.x = 1; b.x = 2;", "a.x == 2"),
    (", Cell a, Cell b", "", "a != null && a.equals(b)"),
    (", Cell a, Cell b", "", "a != null && b != null && a.x < b.x && b.x < a.x"),
    (", int[] a, int[] b", "if (a == null || b == null || a.length == 0 || b.length == 0) return 0; a[0] = #; b[0] = 9;", "a[0] == 9"),
    ("", "", "Boolean.getBoolean(\"app.debug\")"),
    ("", "", "Early.IS_DEBUG"),
    ("", "", "java.util.Locale.getDefault().getLanguage().equals(\"de\")"),
    ("", "", "!\"I\".toLowerCase().equals(\"i\")"),
    ("", "", "java.util.TimeZone.getDefault().getRawOffset() != 0"),
    ("", "", "\"\\u00e9\".getBytes().length == 1"),
    ("", "", "Shared.TABLE[0] > #"),
    ("", "", "Shared.count > #"),
    ("", "", "!Shared.NAMES.isEmpty()"),
    ("", "", "Shared.constant() > 40 + #"),
    ("", "", "(n & 1) == 0 && (n | 2 * #) % 2 != 0"),
];

const SUPPORT: &str = r#"
class Cell { int x; }
class Early { static final boolean IS_DEBUG = Boolean.getBoolean("app.debug"); }
class Shared {
    static final int[] TABLE = {0};
    static final java.util.List<String> NAMES = new java.util.ArrayList<>();
    private static final int[] CONSTANTS = {31};
    static int count;
    static int constant() { return CONSTANTS[0]; }
}
class BruteForce {
    static Object[] pool(Class<?> type) {
        if (type == int.class) return java.util.stream.IntStream.range(-9, 10).boxed().toArray();
        if (type == Integer.class) return new Object[] {null, 0, 1000};
        if (type == String.class) return new Object[] {null, "", "go", new String("go"), "a".repeat(3000)};
        if (type == Cell.class) return new Object[] {null, new Cell(), new Cell()};
        return new Object[] {null, new int[1], new int[1]};
    }

    static boolean reaches(java.lang.reflect.Method method, Object[] values, int at) throws Exception {
        if (at == values.length) return method.invoke(null, values).equals(77);
        Class<?> type = method.getParameterTypes()[at];
        var choices = new java.util.ArrayList<>(java.util.Arrays.asList(pool(type)));
        if (at > 1) choices.add(values[at - 1]);
        for (Object choice : choices) {
            values[at] = choice;
            if (reaches(method, values, at + 1)) return true;
        }
        return false;
    }

    /** Prints the classes whose method can return 77. */
    public static void main(String[] names) throws Exception {
        if (Early.IS_DEBUG) {
            Shared.TABLE[0] = Shared.count = 99;
            Shared.NAMES.add("a");
        }
        for (String name : names) {
            var method = Class.forName(name).getDeclaredMethods()[0];
            if (reaches(method, new Object[method.getParameterCount()], 0)) System.out.println(name);
        }
    }
}
"#;

const OTHER_JVMS: [&str; 2] = [
    "-Dapp.debug=true -Duser.language=de -Duser.timezone=Asia/Tokyo",
    "-XX:ActiveProcessorCount=77 -Duser.language=tr -Dfile.encoding=ISO-8859-1",
];

type Classes = BTreeSet<String>;

/// A class for each feature, behind a random guard.
fn compile(rng: &mut Rng, folder: &Path) -> (PathBuf, Classes) {
    let mut source = format!("package explain;\n{SUPPORT}");
    for (at, (parameters, statements, condition)) in FEATURES.iter().enumerate() {
        let relation = rng.choice(["<=", ">=", "=="]).unwrap();
        let operand = rng
            .choice(["n", "-n", "n / 2", "n % 3", "(n & 6) - 2"])
            .unwrap();
        let guard = format!("{operand} {relation} 0");
        let body = format!("{statements}\nif ({guard} && {condition})\nreturn 77;\nreturn 0;");
        let body = body.replace('#', &rng.u8(1..8).to_string());
        source += &format!(
            "interface Program{at} {{ static int run(int n{parameters}) {{\n{body}\n}} }}\n"
        );
    }
    std::fs::write(folder.join("Programs.java"), source).unwrap();
    let classes = Jdk::pinned().unwrap().compile(folder, PINNED_JDK, &[]);
    let names = (0..FEATURES.len()).map(|at| format!("explain.Program{at}"));
    (classes.unwrap(), names.collect())
}

fn reaching(classes: &Path, names: &Classes) -> Classes {
    let mut reaching = Classes::new();
    for flags in OTHER_JVMS {
        let mut java = Jdk::pinned().unwrap().tool("java");
        java.args(flags.split(' ')).arg("-cp").arg(classes);
        let output = java.arg("explain.BruteForce").args(names).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        reaching.extend(
            String::from_utf8_lossy(&output.stdout)
                .lines()
                .map(String::from),
        );
    }
    reaching
}

/// The classes whose reports say that 77 is never returned.
fn ruled_out(classes: &Path, flags: &str, says_so: impl Fn(&Value) -> bool) -> Classes {
    let out = tempfile::tempdir().unwrap();
    let mut flags: Vec<&str> = flags.split(' ').collect();
    flags.extend(["--json", "--out", out.path().to_str().unwrap()]);
    let output = run("generate", classes, "Program*", &flags);
    let report: Value =
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    let reports = list(&report["classes"]);
    assert_eq!(reports.len(), FEATURES.len());
    (reports.iter().filter(|it| says_so(it)))
        .map(|it| text(&it["class"]).into())
        .collect()
}

fn ruled_out_by_paths(classes: &Path) -> Classes {
    let explanation = crate::run::json(&run("paths", classes, "Program*", &["--json"]));
    let paths = list(&explanation["paths"]);
    let summaries = list(&explanation["summaries"]).iter().enumerate();
    let complete = summaries.filter(|(at, summary)| {
        list(&summary["cuts"]).is_empty()
            && !paths.iter().any(|it| {
                it["summary"] == *at && it["returns"].as_str().is_some_and(|it| it != "0")
            })
    });
    let class = |it: &Value| format!("explain.{}", text(&it["method"]).split('.').next().unwrap());
    complete.map(|it| class(it.1)).collect()
}

#[test]
fn what_a_prover_rules_out_never_happens_on_a_real_jvm() {
    let folder = tempfile::tempdir().unwrap();
    let (classes, names) = compile(&mut Rng::with_seed(2008), folder.path());
    let reaching = reaching(&classes, &names);
    assert!(reaching.len() >= 16, "{reaching:?}");

    let is_refuted = |it: &Value| {
        let reason = it["user_goals"][0]["reason"].as_str();
        reason.is_some_and(|it| it.starts_with("it is infeasible"))
    };
    let is_exhausted = |it: &Value| {
        let suite = it["file"]
            .as_str()
            .map(|it| std::fs::read_to_string(it).unwrap());
        it["complete"] == true && !suite.unwrap_or_default().contains("(77,")
    };
    let has_infeasible_branch = |it: &Value| {
        list(&it["open_branches"])
            .iter()
            .any(|it| it["reason"] == "infeasible")
    };
    for (prover, ruled_out) in [
        ("paths", ruled_out_by_paths(&classes)),
        (
            "--cover",
            ruled_out(&classes, "--rounds 2 --cover result==77", is_refuted),
        ),
        (
            "--exhaustive",
            ruled_out(
                &classes,
                "--exhaustive --max-calls 2 --criterion exit",
                is_exhausted,
            ),
        ),
        (
            "branches",
            ruled_out(
                &classes,
                "--rounds 5 --criterion branch",
                has_infeasible_branch,
            ),
        ),
    ] {
        assert!(!ruled_out.is_empty(), "{prover} proves nothing");
        let wrong = Vec::from_iter(ruled_out.intersection(&reaching));
        assert!(wrong.is_empty(), "{prover} is wrong about {wrong:?}");
    }
}
