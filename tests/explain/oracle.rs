//! Compiles the printed summaries with javac, and checks them against the methods on a real JVM.

use std::fmt::Write;
use std::path::Path;

use judge::Jdk;
use serde_json::Value;

use crate::run::{list, text};

const HARNESS: &str = r#"
    static final java.util.Random RANDOM = new java.util.Random(1);
    static final long[] EDGES = {
        Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE, 255, 65536, -128};

    static long anyLong() {
        return switch (RANDOM.nextInt(4)) {
            case 0 -> RANDOM.nextLong();
            case 1 -> EDGES[RANDOM.nextInt(EDGES.length)] + RANDOM.nextInt(3) - 1;
            default -> RANDOM.nextInt(25) - 12;
        };
    }

    static final String[] WORDS = {null, "", "g", "go", "gone", "stop", "stops"};
    static final String[] PIECES = ("a|a|b|A|k|K|x|!|0|1|7|-|+|.|,|,|@| |\t|e|f|0x1p1|NaN|Aa|BB|2147483647|2147483648"
        + "|\u00df|\u0130|\u212a|\u0661|\uff21|\u2003|\u24b6|\ud835\udfd8").split("\\|");

    /** It is no longer than the strings that `paths` tries. */
    static String anyText() {
        var text = new StringBuilder();
        for (int count = RANDOM.nextInt(1 + RANDOM.nextInt(7)); count >= 0; count--) {
            text.append(PIECES[RANDOM.nextInt(PIECES.length)]);
        }
        return text.substring(0, Math.min(text.length(), 16));
    }

    static Object any(String type) {
        return switch (type) {
            case "int" -> (int) anyLong();
            case "long" -> anyLong();
            case "char" -> RANDOM.nextBoolean() ? (char) anyLong() : anyText().charAt(0);
            case "boolean" -> RANDOM.nextBoolean();
            case "double" -> RANDOM.nextInt(9) == 0 ? Double.NaN : anyLong() / 4.0;
            case "String" -> RANDOM.nextInt(4) == 0 ? WORDS[RANDOM.nextInt(WORDS.length)] : anyText();
            default -> RANDOM.nextInt(9) == 0 ? null : RANDOM.ints(RANDOM.nextInt(6)).toArray();
        };
    }

    /** An expression that gives an int may have a narrower type. */
    static Object widened(Object value) {
        if (value instanceof Character letter) {
            return (int) letter;
        }
        return value instanceof Byte small ? (Object) (int) small : value;
    }

    static Object outcome(java.util.concurrent.Callable<Object> call) {
        try {
            return call.call();
        } catch (Exception thrown) {
            return thrown.getClass();
        }
    }

    static void require(boolean holds, String what, Object... inputs) {
        if (!holds) {
            throw new AssertionError(what + " for " + java.util.Arrays.deepToString(inputs));
        }
    }
"#;

/// For each path's example and for random inputs, exactly one condition must hold, and its path
/// must give the real result. Only where the solver gave up may none hold. The methods must be
/// static.
pub fn check(classes: &Path, explanations: &[Value]) {
    let (mut source, mut calls, mut count) = (String::new(), String::new(), 0);
    for explanation in explanations {
        for (at, summary) in list(&explanation["summaries"]).iter().enumerate() {
            let paths = list(&explanation["paths"])
                .iter()
                .filter(|it| it["summary"] == at);
            let paths = Vec::from_iter(paths);
            let has_gaps = list(&summary["cuts"])
                .iter()
                .any(|it| it["bound"] == "solver");
            source += &checker(count, text(&summary["method"]), &paths, has_gaps);
            _ = writeln!(calls, "check{count}();");
            count += 1;
        }
    }
    let source = format!(
        "package explain;\nclass Oracle {{ public static void main(String[] none) {{ {calls} \
         System.out.print({count}); }}\n{source}{HARNESS}}}"
    );
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("Oracle.java");
    std::fs::write(&file, source).unwrap();
    let mut java = Jdk::pinned().unwrap().tool("java");
    java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp"]);
    let output = java.arg(classes).arg(file).output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    assert!(count > 0 && output.stdout.ends_with(count.to_string().as_bytes()));
}

fn checker(number: usize, signature: &str, paths: &[&Value], has_gaps: bool) -> String {
    let (method, declared) = signature.trim_end_matches(')').split_once('(').unwrap();
    let parameters: Vec<(&str, &str)> = declared
        .split(", ")
        .map(|it| it.split_once(' ').unwrap())
        .collect();
    let each = |part: &dyn Fn(&str, &str) -> String| {
        Vec::from_iter(parameters.iter().map(|it| part(it.0, it.1))).join(", ")
    };
    let names = each(&|_, name| name.into());
    let (mut tests, mut examples) = (String::new(), String::new());
    for (at, path) in paths.iter().enumerate() {
        let predicted = match path["throws"].as_str() {
            Some(exception) => format!("{exception}.class"),
            None => text(&path["returns"]).into(),
        };
        let condition = text(&path["condition"]);
        _ = writeln!(
            tests,
            "if ({condition}) {{ require(taken < 0, \"{method}: two paths\", {names}); taken = {at}; predicted = {predicted}; }}"
        );
        let example = each(&|_, name| text(&path["example"][name]).into());
        _ = writeln!(
            examples,
            "require(path{number}({example}) == {at}, \"{method}: example {at} strays\");"
        );
    }
    let random = each(&|ty, _| format!("({ty}) any(\"{ty}\")"));
    format!(
        "static int path{number}({declared}) {{
            int taken = -1;
            Object predicted = null;
            {tests}
            if (taken < 0 && {has_gaps}) return taken;
            require(taken >= 0, \"{method}: no path\", {names});
            require(java.util.Objects.equals(widened(predicted), widened(outcome(() -> {method}({names})))), \"{method}: path \" + taken + \" is wrong\", {names});
            return taken;
        }}
        static void check{number}() {{
            {examples}
            for (int i = 0; i < 2000; i++) path{number}({random});
        }}\n"
    )
}
