import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.analysis.IBundleCoverage;
import org.jacoco.core.analysis.IClassCoverage;
import org.jacoco.core.analysis.ICounter;
import org.jacoco.core.analysis.IMethodCoverage;
import org.jacoco.core.tools.ExecFileLoader;
import org.objectweb.asm.Type;

/** JaCoCo's figures for one run. */
final class Branches {
    private final ExecFileLoader run = new ExecFileLoader();
    private final List<Path> classpath;

    Branches(byte[] executionData, List<Path> classpath) throws IOException {
        run.load(new ByteArrayInputStream(executionData));
        this.classpath = classpath;
    }

    /** Reports on a class with its nested classes. */
    void report(String className) throws IOException {
        Map<String, byte[]> classFiles = new TreeMap<>();
        for (Path entry : classpath) {
            if (Files.isRegularFile(entry)) {
                try (FileSystem jar = FileSystems.newFileSystem(entry, (ClassLoader) null)) {
                    collect(jar.getPath("/"), className, classFiles);
                }
            } else {
                collect(entry, className, classFiles);
            }
        }
        if (classFiles.isEmpty()) {
            Judge.emit("error", className + " is not on the class path");
        }
        CoverageBuilder builder = new CoverageBuilder();
        Analyzer analyzer = new Analyzer(run.getExecutionDataStore(), builder);
        for (Map.Entry<String, byte[]> file : classFiles.entrySet()) {
            analyzer.analyzeClass(file.getValue(), file.getKey());
        }
        IBundleCoverage all = builder.getBundle(className);
        ICounter branches = all.getBranchCounter();
        ICounter lines = all.getLineCounter();
        ICounter methods = all.getMethodCounter();
        Judge.emit("class", className, branches.getCoveredCount(), branches.getTotalCount(),
                lines.getCoveredCount(), lines.getTotalCount(), methods.getCoveredCount(), methods.getTotalCount());
        for (IClassCoverage type : builder.getClasses()) {
            for (IMethodCoverage method : type.getMethods()) {
                for (int line = method.getFirstLine(); line <= method.getLastLine(); line++) {
                    ICounter here = method.getLine(line).getBranchCounter();
                    if (here.getMissedCount() > 0) {
                        Judge.emit("missed", name(type, method), line, here.getCoveredCount(), here.getTotalCount());
                    }
                }
            }
        }
    }

    private static void collect(Path root, String className, Map<String, byte[]> classFiles) throws IOException {
        Path outer = root.resolve(className.replace('.', '/'));
        String simpleName = outer.getFileName().toString();
        if (!Files.isDirectory(outer.getParent())) {
            return;
        }
        try (Stream<Path> files = Files.list(outer.getParent())) {
            for (Path file : (Iterable<Path>) files::iterator) {
                String name = file.getFileName().toString();
                if (name.equals(simpleName + ".class") || name.startsWith(simpleName + "$") && name.endsWith(".class")) {
                    classFiles.putIfAbsent(name, Files.readAllBytes(file));
                }
            }
        }
    }

    private static String name(IClassCoverage type, IMethodCoverage method) {
        StringJoiner parameters = new StringJoiner(", ", "(", ")");
        for (Type parameter : Type.getArgumentTypes(method.getDesc())) {
            parameters.add(withoutPackage(parameter.getClassName()));
        }
        return withoutPackage(type.getName()) + "." + method.getName() + parameters;
    }

    private static String withoutPackage(String name) {
        return name.replaceFirst(".*[./]", "");
    }
}
