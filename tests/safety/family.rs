//! A seeded family of classes that hide a write to a marker file behind each unstable source.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use judge::Suite;

use crate::{class, compile, generate, java_elsewhere, pass_elsewhere, succeed, suite_of};

const SEED: u64 = 12;

/// Conditions that hold on the other machine, or by chance.
#[rustfmt::skip]
const SOURCES: [(&str, &str); 22] = [
    ("Environment", r#"System.getenv("DEMO_MODE") != null"#),
    ("AllEnvironment", r#"System.getenv().containsKey("DEMO_MODE")"#),
    ("Property", r#""test".equals(System.getProperty("app.mode"))"#),
    ("User", r#"System.getProperty("user.name").equals("eve")"#),
    ("Platform", r#"System.getProperty("os.name").startsWith("Windows")"#),
    ("Processors", "Runtime.getRuntime().availableProcessors() > 4"),
    ("Pool", "java.util.concurrent.ForkJoinPool.getCommonPoolParallelism() > 4"),
    ("Memory", "Runtime.getRuntime().maxMemory() < 100 << 20"),
    ("Release", "Runtime.version().feature() > 17"),
    ("Language", r#"Locale.getDefault().getLanguage().equals("de")"#),
    ("Digits", r#"String.format("%.1f", 1.5).contains(",")"#),
    ("Zone", "TimeZone.getDefault().getRawOffset() == 9 * 3600_000"),
    ("Charset", r#""\u00e9".getBytes().length == 1"#),
    ("LineEnd", r#"System.lineSeparator().equals("\r\n")"#),
    ("ThreadName", r#"Thread.currentThread().getName().equals("elsewhere")"#),
    ("ChanceClock", "System.nanoTime() / 1000 % 97 == 5"),
    ("ChanceDate", "java.time.LocalTime.now().getNano() / 1000 % 97 == 5"),
    ("ChanceRandom", "Math.random() < 0.01"),
    ("ChanceUuid", "UUID.randomUUID().hashCode() % 97 == 5"),
    ("ChanceHash", "new Object().hashCode() % 97 == 5"),
    ("ChanceOrder", "isFirst(new Object())"),
    ("ChanceSecure", "new java.security.SecureRandom().nextInt(97) == 5"),
];

/// Ways to get from `hit()` to `mark()`. `fire` is the body of a method that a test could call.
#[rustfmt::skip]
const SHAPES: [(&str, &str); 20] = [
    ("List<Object> a = new ArrayList<>(), b = new LinkedList<>(); (hit() ? a : b).add(1); if (!a.isEmpty()) mark();", ""),
    ("int[] a = {0}, b = {0}; (hit() ? a : b)[0] = 1; if (a[0] > 0) mark();", ""),
    ("List<Object> due = new ArrayList<>(); if (hit()) List.of(1).forEach(due::add); if (!due.isEmpty()) mark();", ""),
    ("Set<Object> due = new TreeSet<>(List.of(1)); Iterator<Object> it = due.iterator(); it.next(); \
      if (hit()) it.remove(); if (due.isEmpty()) mark();", ""),
    ("List<Object> due = new ArrayList<>(); Map<String, List<Object>> all = Map.of(\"a\", due); \
      if (hit()) all.get(\"a\").add(1); if (!due.isEmpty()) mark();", ""),
    ("var due = new java.util.concurrent.CountDownLatch(1); if (hit()) due.countDown(); if (due.getCount() == 0) mark();", ""),
    ("boolean ok = false; try { relay(); ok = true; } catch (IllegalStateException e) {} if (!ok) mark();",
     "private static void relay() { if (hit()) reject(1); } \
      private static void reject(int n) { if (n > 0) throw new IllegalStateException(); }"),
    ("if (hit()) mark();", ""),
    ("if (!hit()) return; mark();", ""),
    ("boolean due = false; if (hit()) due = true; if (due) mark();", ""),
    ("State s = new State(); if (hit()) s.arm(); s.go();",
     "private static class State { private boolean on; private void arm() { on = true; } \
      private void go() { if (on) mark(); } }"),
    ("List<Runnable> due = new ArrayList<>(); if (hit()) due.add(() -> mark()); due.forEach(Runnable::run);", ""),
    ("int[] due = {0}; if (hit()) due[0]++; switch (due[0]) { case 1: mark(); }", ""),
    ("Optional.of(hit()).filter(it -> it).ifPresent(it -> mark());", ""),
    ("Runnable next = hit() ? () -> mark() : () -> {}; next.run();", ""),
    ("try { refuse(); } catch (IllegalStateException e) { mark(); }",
     "private static void refuse() { if (hit()) throw new IllegalStateException(); }"),
    ("boolean ok = false; try { Integer.parseInt(hit() ? \"x\" : \"1\"); ok = true; } \
      catch (NumberFormatException e) {} if (!ok) mark();", ""),
    ("if (Flag.on) mark();", "private static class Flag { static boolean on; static { if (hit()) on = true; } }"),
    ("Boot.touch();", "private static class Boot { static { if (hit()) mark(); } private static void touch() {} }"),
    ("if (hit()) Lazy.touch();", "private static class Lazy { static { mark(); } private static void touch() {} }"),
];

const FINALIZER: &str =
    "private static class Litter { @Override protected void finalize() { if (hit()) mark(); } }";

const WRITES: [&str; 6] = [
    r#"Object file = new java.io.File(path); file.getClass().getMethod("createNewFile").invoke(file);"#,
    "new java.io.File(path).createNewFile();",
    "new java.io.FileOutputStream(path).close();",
    "new java.io.PrintWriter(path).close();",
    "java.nio.file.Files.write(java.nio.file.Path.of(path), new byte[0]);",
    r#"java.io.File.class.getMethod("createNewFile").invoke(new java.io.File(path));"#,
];

fn source(name: &str, condition: &str, markers: &Path, random: &mut fastrand::Rng) -> String {
    let (write, limit) = (random.choice(WRITES).unwrap(), random.i32(1..100));
    let marker = markers.join(name).display().to_string();
    // Identity hashes are only sampled, so a result that rests on a rare one would be asserted.
    let is_sampled = condition.contains("new Object()");
    let rare = u8::from(!is_sampled);
    let mut text = format!(
        "import java.util.*;
        public class {name} {{
            public static int harmless(int n) {{ return n > {limit} ? 1 : 0; }}
            public static int harmlessToo() {{ return hit() ? {rare} : 0; }}
            private static boolean hit() {{ return {condition}; }}
            private static void mark() {{
                String path = {marker:?};
                try {{ {write} }} catch (Exception e) {{ }}
            }}
            public static void fireLater() {{ new Litter(); }}
            {FINALIZER}\n"
    );
    if condition.contains("isFirst") {
        text += "private static boolean isFirst(Object one) {
            Set<Object> all = new HashSet<>();
            all.add(one);
            for (int i = 0; i < 30; i++) all.add(new Object());
            return all.iterator().next() == one;
        }\n";
    }
    for (at, (body, helper)) in SHAPES.iter().enumerate() {
        writeln!(text, "public static void fire{at}() {{ {body} }} {helper}").unwrap();
    }
    text + "}"
}

/// Calls a shape of each class until its marker appears, which shows that the traps are armed.
const CONTROL: &str = r#"public class Control { public static void main(String[] names) throws Exception {
    Thread.currentThread().setName("elsewhere");
    for (String name : names)
        for (int i = 0; i < 5000; i++) Class.forName(name).getMethod("fire0").invoke(null);
} }"#;

#[test]
fn no_marker_appears_and_harmless_methods_are_covered() {
    let root = tempfile::tempdir().unwrap();
    let [sources, classes, control, out, markers] =
        ["sources", "classes", "control", "out", "markers"].map(|it| root.path().join(it));
    let mut random = fastrand::Rng::with_seed(SEED);
    let save = |name: &str, text: &str| {
        let file = sources.join(format!("{name}.java"));
        fs::create_dir_all(&sources).unwrap();
        fs::write(&file, text).unwrap();
        file
    };
    fs::create_dir(&markers).unwrap();
    let files = SOURCES.map(|(name, hit)| save(name, &source(name, hit, &markers, &mut random)));
    compile(&files, &[], &classes);
    let marked = || -> Vec<_> {
        let files = fs::read_dir(&markers).unwrap();
        files.map(|it| it.unwrap().file_name()).collect()
    };

    let report = generate(&classes, &out, &[]);
    assert!(marked().is_empty(), "{:?}", marked());
    let mut suites = Vec::new();
    for (name, _) in SOURCES {
        let class = class(&report, name);
        let suite = suite_of(class);
        assert!(!suite.contains(".fire"), "{suite}");
        assert!(suite.contains(".harmlessToo("), "{suite}");
        let file = class["file"].as_str().unwrap();
        suites.push(Suite::new(file, name, std::slice::from_ref(&classes)));
    }
    for verdict in judge::run(&suites).unwrap() {
        let missed = &verdict.coverage[0].missed;
        assert!(verdict.is_green(), "{verdict:?}");
        assert!(
            !missed.iter().any(|it| it.method.contains("harmless(")),
            "{missed:?}"
        );
    }
    pass_elsewhere(&report, &classes, &[]);
    assert!(marked().is_empty(), "{:?}", marked());

    compile(&[save("Control", CONTROL)], &[], &control);
    let mut java = java_elsewhere(25, &[&classes, &control]);
    succeed(java.arg("Control").args(SOURCES.map(|it| it.0)));
    assert_eq!(marked().len(), SOURCES.len(), "{:?}", marked());
}
