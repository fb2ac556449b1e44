package suitesmith.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.AnnotationTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticListener;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Compiles suites in memory, and keeps the last one in a file that outlives this JVM. */
final class SuiteCompiler {
    private static final String STORE = "suite.bin";
    /** A build may fail on any warning. Those left out are not about the suite. */
    private static final String LINT = "-Xlint:all,-options,-path,-processing,-classfile";
    private static final Pattern CATEGORY = Pattern.compile("warning: \\[([a-z-]+)]");
    private static final List<String> TEST_ANNOTATIONS = List.of(
            "Test", "org.junit.Test", "org.junit.jupiter.api.Test", "org.testng.annotations.Test",
            "ParameterizedTest", "org.junit.jupiter.params.ParameterizedTest");
    private static final int SAMPLE_TESTS = 40;
    private static final String SAMPLE_TEST = "() { java.util.List<String> all = new java.util.ArrayList<>();"
            + " assertTrue(all.add(\"a\")); assertEquals(1, all.size()); assertEquals(\"a\", all.get(0));"
            + " assertThrows(RuntimeException.class, () -> all.get(new int[] {1}[0])); }";

    private final Path root;
    private final JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    private final Map<String, ByteArrayOutputStream> classes = new HashMap<>();
    private final JavaFileManager files;

    SuiteCompiler(Path root, ClassPath classpath) throws IOException {
        this.root = root;
        // An older JUnit 5 lacks assertions. Those that it has, the stand-in has too when the suite runs.
        int standIn = classpath.paths.size();
        for (int at = standIn - 1; at >= 0; at--) {
            if (String.valueOf(classpath.paths.get(at).getFileName()).contains("junit-jupiter-api")) {
                classpath.move(at, --standIn);
            }
        }
        classpath.insert(standIn, root.resolve("classes"));
        StandardJavaFileManager standard = javac.getStandardFileManager(null, Locale.ROOT, UTF_8);
        standard.setLocationFromPaths(StandardLocation.SOURCE_PATH, List.of());
        files = new ForwardingJavaFileManager<JavaFileManager>(classpath.over(standard, root.resolve("classes"))) {
            @Override
            public JavaFileObject getJavaFileForOutput(
                    Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
                return classFile(name);
            }
        };
    }

    /** Reports the suite's tests in source order, and every error and warning. */
    void compile(String className, int release) throws IOException {
        String simpleName = className.substring(className.lastIndexOf('.') + 1);
        JavacTask task = task(simpleName, Files.readString(root.resolve("suite.txt")), release, SuiteCompiler::report);
        for (CompilationUnitTree unit : task.parse()) {
            for (Tree type : unit.getTypeDecls()) {
                if (type instanceof ClassTree && ((ClassTree) type).getSimpleName().contentEquals(simpleName)) {
                    reportTests((ClassTree) type);
                }
            }
        }
        task.generate();
        try (DataOutputStream out =
                new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(root.resolve(STORE))))) {
            out.writeInt(classes.size());
            for (Map.Entry<String, ByteArrayOutputStream> entry : classes.entrySet()) {
                out.writeUTF(entry.getKey());
                out.writeInt(entry.getValue().size());
                entry.getValue().writeTo(out);
            }
        }
    }

    /** Compiles a sample, since javac takes three times as long over its first source. */
    void warmUp(int release) throws IOException {
        StringBuilder text = new StringBuilder("import static org.junit.jupiter.api.Assertions.*; class Sample {");
        for (int number = 0; number < SAMPLE_TESTS; number++) {
            text.append("@org.junit.jupiter.api.Test void test").append(number).append(SAMPLE_TEST);
        }
        task("Sample", text.append('}').toString(), release, ignored -> {}).generate();
    }

    private JavacTask task(String simpleName, String text, int release, DiagnosticListener<JavaFileObject> listener) {
        List<String> options = new ArrayList<>(levelOptions(release));
        options.addAll(List.of("-proc:none", LINT, "-Xmaxerrs", "1000000", "-Xmaxwarns", "1000000"));
        // Without this, one unknown name hides every undeclared exception.
        options.add("-XDshould-stop.ifError=FLOW");
        classes.clear();
        return (JavacTask) javac.getTask(
                Writer.nullWriter(), files, listener, options, null, List.of(source(simpleName, text)));
    }

    static Map<String, byte[]> lastClasses(Path root) throws IOException {
        Map<String, byte[]> classes = new HashMap<>();
        try (DataInputStream in =
                new DataInputStream(new BufferedInputStream(Files.newInputStream(root.resolve(STORE))))) {
            for (int left = in.readInt(); left > 0; left--) {
                classes.put(in.readUTF(), in.readNBytes(in.readInt()));
            }
        }
        return classes;
    }

    private static List<String> levelOptions(int release) {
        String level = Integer.toString(Math.max(8, Math.min(release, Runtime.version().feature())));
        // Debian's runtime packages hold the compiler, but not its record of older libraries.
        boolean knowsOldLibraries = Files.exists(Path.of(System.getProperty("java.home"), "lib", "ct.sym"));
        return knowsOldLibraries ? List.of("--release", level) : List.of("-source", level, "-target", level);
    }

    private static void report(Diagnostic<? extends JavaFileObject> diagnostic) {
        if (diagnostic.getKind() == Diagnostic.Kind.ERROR) {
            Events.problem("error", diagnostic.getLineNumber(), diagnostic.getMessage(Locale.ROOT));
        } else if (diagnostic.getLineNumber() != Diagnostic.NOPOS) {
            Matcher category = CATEGORY.matcher(diagnostic.toString());
            if (category.find()) {
                Events.problem("warning", diagnostic.getLineNumber(), category.group(1));
            } else if (diagnostic.getCode().contains("auxiliary.class")) {
                // Older compilers leave this category out of the message.
                Events.problem("warning", diagnostic.getLineNumber(), "auxiliaryclass");
            }
        }
    }

    private static void reportTests(ClassTree suite) {
        for (Tree member : suite.getMembers()) {
            if (member instanceof MethodTree) {
                MethodTree method = (MethodTree) member;
                for (AnnotationTree annotation : method.getModifiers().getAnnotations()) {
                    if (TEST_ANNOTATIONS.contains(annotation.getAnnotationType().toString())) {
                        Events.test(method.getName().toString());
                    }
                }
            }
        }
    }

    private static JavaFileObject source(String simpleName, String text) {
        return new SimpleJavaFileObject(URI.create("memory:///Suite.java"), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreEncodingErrors) {
                return text;
            }

            @Override
            public boolean isNameCompatible(String name, Kind kind) {
                return name.equals(simpleName);
            }
        };
    }

    private JavaFileObject classFile(String name) {
        return new SimpleJavaFileObject(URI.create("memory:///Suite.class"), JavaFileObject.Kind.CLASS) {
            @Override
            public OutputStream openOutputStream() {
                return classes.computeIfAbsent(name, absent -> new ByteArrayOutputStream());
            }
        };
    }
}
