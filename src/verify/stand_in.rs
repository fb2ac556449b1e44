//! Java source for a stand-in for JUnit 5.8 and 4.13.
//!
//! Each assertion has every overload of the real one, so a call that is ambiguous there is
//! ambiguous here. There are hundreds, so they are spelled out from tables, and all forward to
//! `Checks.java`.

use itertools::Itertools;

const BOXES: [(&str, &str); 7] = [
    ("byte", "Byte"),
    ("short", "Short"),
    ("char", "Character"),
    ("int", "Integer"),
    ("long", "Long"),
    ("float", "Float"),
    ("double", "Double"),
];
const FLOATS: [&str; 2] = ["float", "double"];
const EQUALITIES: [&str; 2] = ["assertEquals", "assertNotEquals"];

const TEST_RULE: &str = "package org.junit.rules; import org.junit.runners.model.Statement;
    public interface TestRule { Statement apply(Statement a, org.junit.runner.Description b); }";
const STATEMENT: &str = "package org.junit.runners.model;
    public abstract class Statement { public abstract void evaluate() throws Throwable; }";
const TEMPORARY_FOLDER: &str = "package org.junit.rules;
    public class TemporaryFolder {
        private java.io.File root;
        public void create() throws java.io.IOException {
            root = java.nio.file.Files.createTempDirectory(\"junit\").toFile();
        }
        public java.io.File getRoot() { return root; }
    }";
const SYSTEMS: &str = "package org.junit.jupiter.api.condition; public enum OS { WINDOWS }";
const DISABLED: &str =
    "package org.junit.jupiter.api.condition; public @interface DisabledOnOs { OS[] value(); }";
const CSV_SOURCE: &str = "package org.junit.jupiter.params.provider; import java.lang.annotation.*;
    @Retention(RetentionPolicy.RUNTIME) public @interface CsvSource { String[] value(); }";
const VALUE_SOURCE: &str =
    "package org.junit.jupiter.params.provider; import java.lang.annotation.*;
    @Retention(RetentionPolicy.RUNTIME) public @interface ValueSource {
        String[] strings() default {}; int[] ints() default {}; long[] longs() default {};
        char[] chars() default {}; double[] doubles() default {};
    }";
const TEST_OF_JUNIT4: &str = "package org.junit; import java.lang.annotation.*;
    @Retention(RetentionPolicy.RUNTIME) @Target(ElementType.METHOD)
    public @interface Test { long timeout() default 0; }";
const DESCRIPTION: &str = "package org.junit.runner; public class Description {}";

/// The simple name and the source of each class.
pub fn sources() -> Vec<(&'static str, String)> {
    let annotation = |package, name, target| {
        let source = format!(
            "package {package}; import java.lang.annotation.*;
             @Retention(RetentionPolicy.RUNTIME) @Target(ElementType.{target})
             public @interface {name} {{}}"
        );
        (name, source)
    };
    let takes_class = |package, name| {
        (
            name,
            format!("package {package}; public @interface {name} {{ Class<?> value(); }}"),
        )
    };
    let function = |package, name, parameters, method| {
        let head = format!("package {package}; public interface {name}{parameters}");
        (name, format!("{head} {{ {method} throws Throwable; }}"))
    };
    let functions = "org.junit.jupiter.api.function";
    vec![
        annotation("org.junit.jupiter.api", "Test", "METHOD"),
        annotation("org.junit.jupiter.api", "BeforeEach", "METHOD"),
        annotation("org.junit.jupiter.api", "AfterEach", "METHOD"),
        annotation("org.junit.jupiter.api.parallel", "Isolated", "TYPE"),
        // `Rows.java` reads the two sources.
        annotation("org.junit.jupiter.params", "ParameterizedTest", "METHOD"),
        ("CsvSource", CSV_SOURCE.into()),
        ("ValueSource", VALUE_SOURCE.into()),
        // `Folder.java` fills these two.
        annotation("org.junit.jupiter.api.io", "TempDir", "FIELD"),
        ("TemporaryFolder", TEMPORARY_FOLDER.into()),
        ("OS", SYSTEMS.into()),
        ("DisabledOnOs", DISABLED.into()),
        // These only ever name Mockito's classes, whose work `Mocks.java` does.
        takes_class("org.junit.jupiter.api.extension", "ExtendWith"),
        takes_class("org.junit.runner", "RunWith"),
        function(functions, "Executable", "", "void execute()"),
        function(functions, "ThrowingSupplier", "<T>", "T get()"),
        ("Assertions", junit5()),
        ("Test", TEST_OF_JUNIT4.into()),
        annotation("org.junit", "Before", "METHOD"),
        annotation("org.junit", "After", "METHOD"),
        // Its other rule takes a lock, which one thread has no need of. So no rule is run.
        annotation("org.junit", "Rule", "FIELD"),
        ("TestRule", TEST_RULE.into()),
        ("Statement", STATEMENT.into()),
        ("Description", DESCRIPTION.into()),
        function("org.junit.function", "ThrowingRunnable", "", "void run()"),
        ("Assert", junit4()),
    ]
}

/// The assertions that do more than forward, without their optional message.
const ONLY_IN_JUNIT5: [&str; 9] = [
    // The verifier has a time limit of its own.
    "void assertTimeoutPreemptively(java.time.Duration a, Executable b) { assertDoesNotThrow(b); }",
    "<T> T assertTimeoutPreemptively(java.time.Duration a, ThrowingSupplier<T> b) \
     { return assertDoesNotThrow(b); }",
    "void assertTrue(BooleanSupplier a) { assertTrue(a.getAsBoolean()); }",
    "void assertFalse(BooleanSupplier a) { assertFalse(a.getAsBoolean()); }",
    "<T> T assertInstanceOf(Class<T> a, Object b) { return Checks.assertInstanceOf(a, b); }",
    "<T extends Throwable> T assertThrows(Class<T> a, Executable b) \
     { return Checks.assertThrows(a, b); }",
    "<T extends Throwable> T assertThrowsExactly(Class<T> a, Executable b) \
     { return Checks.assertThrowsExactly(a, b); }",
    "void assertDoesNotThrow(Executable a) \
     { Checks.assertDoesNotThrow(() -> { a.execute(); return null; }); }",
    "<T> T assertDoesNotThrow(ThrowingSupplier<T> a) { return Checks.assertDoesNotThrow(a); }",
];
const ONLY_IN_JUNIT4: [&str; 3] = [
    "void assertEquals(Object[] a, Object[] b) { assertArrayEquals(a, b); }",
    // JUnit 4 insists on a delta, and fails this one whatever the values.
    "void assertEquals(double a, double b) { throw Checks.fail(); }",
    "<T extends Throwable> T assertThrows(Class<T> a, org.junit.function.ThrowingRunnable b) \
     { return Checks.assertThrows(a, b::run); }",
];

/// A `void` assertion that forwards to the check of the same name.
fn forward(name: &str, types: &[&str]) -> String {
    let names = &["a", "b", "c"][..types.len()];
    let mut parameters = (types.iter().zip(names)).map(|(ty, name)| format!("{ty} {name}"));
    let (parameters, arguments) = (parameters.join(", "), names.join(", "));
    format!("void {name}({parameters}) {{ Checks.{name}({arguments}); }}")
}

fn in_both_versions() -> Vec<String> {
    let mut methods = vec![
        forward("assertTrue", &["boolean"]),
        forward("assertFalse", &["boolean"]),
        forward("assertNull", &["Object"]),
        forward("assertNotNull", &["Object"]),
        forward("assertSame", &["Object"; 2]),
        forward("assertNotSame", &["Object"; 2]),
    ];
    for name in EQUALITIES {
        methods.push(forward(name, &["Object"; 2]));
        methods.extend(FLOATS.map(|ty| forward(name, &[ty; 3])));
    }
    for element in ["boolean", "byte", "short", "char", "int", "long", "Object"] {
        let array = &format!("{element}[]");
        methods.push(forward("assertArrayEquals", &[array, array]));
    }
    for element in FLOATS {
        let array = &format!("{element}[]");
        methods.push(forward("assertArrayEquals", &[array, array, element]));
    }
    methods
}

fn junit5() -> String {
    let mut methods = in_both_versions();
    for name in EQUALITIES {
        for (plain, boxed) in BOXES {
            let pairs = [plain, boxed].into_iter().cartesian_product([plain, boxed]);
            methods.extend(pairs.map(|(a, b)| forward(name, &[a, b])));
        }
    }
    methods.extend([
        forward("assertArrayEquals", &["float[]"; 2]),
        forward("assertArrayEquals", &["double[]"; 2]),
        forward("assertIterableEquals", &["Iterable<?>"; 2]),
    ]);
    methods.extend(ONLY_IN_JUNIT5.map(String::from));
    let mut members = String::new();
    for method in methods {
        for last in [")", ", String m)", ", Supplier<String> m)"] {
            members += &format!("public static {}\n", method.replacen(')', last, 1));
        }
    }
    for parameters in [
        "",
        "String m",
        "Supplier<String> m",
        "Throwable t",
        "String m, Throwable t",
    ] {
        members += &format!("public static <V> V fail({parameters}) {{ throw Checks.fail(); }}\n");
    }
    format!(
        "package org.junit.jupiter.api;
         import java.util.function.*;
         import org.junit.jupiter.api.function.*;
         import suitesmith.verify.Checks;
         public class Assertions {{ protected Assertions() {{}}\n{members}}}"
    )
}

fn junit4() -> String {
    let mut methods = in_both_versions();
    methods.extend(EQUALITIES.map(|name| forward(name, &["long"; 2])));
    methods.extend(ONLY_IN_JUNIT4.map(String::from));
    let mut members = String::new();
    for method in methods {
        for first in ["(", "(String m, "] {
            members += &format!("public static {}\n", method.replacen('(', first, 1));
        }
    }
    for parameters in ["", "String m"] {
        members += &format!("public static void fail({parameters}) {{ throw Checks.fail(); }}\n");
    }
    format!(
        "package org.junit;
         import suitesmith.verify.Checks;
         public class Assert {{ protected Assert() {{}}\n{members}}}"
    )
}
