package suitesmith.maven;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static suitesmith.maven.Plugins.setting;

import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Has a project's formatters rewrite some files, and no others. */
final class Formatters {
    private static final String SPOTLESS = "spotless-maven-plugin";
    private static final String SPRING = "spring-javaformat-maven-plugin";
    private static final String FMT = "fmt-maven-plugin";

    private Formatters() {}

    static boolean areIn(Handle project) {
        return project.list("BuildPlugins").stream().anyMatch(it -> !configurations(it).isEmpty());
    }

    /** Afterwards the phase {@code validate} formats those of the files that are the project's, and does no more. */
    static void bindAlone(Handle project, List<Path> files) {
        for (Handle plugin : project.list("BuildPlugins")) {
            String name = plugin.get("ArtifactId").text();
            List<Object> executions = new ArrayList<>();
            for (Handle configuration : configurations(plugin)) {
                for (String limit : limits(name, project, files)) {
                    Handle execution = Handle.create("org.apache.maven.model.PluginExecution");
                    execution.call("setId", "suitesmith-" + executions.size());
                    execution.call("setPhase", "validate");
                    execution.call("setGoals", Collections.singletonList(name.equals(FMT) ? "format" : "apply"));
                    execution.call("setConfiguration", Plugins.overridden(configuration, limit));
                    executions.add(execution.value);
                }
            }
            plugin.call("setExecutions", executions);
        }
    }

    /** The different settings with which a plug-in formats Java. Each execution has its plug-in's in it. */
    private static List<Handle> configurations(Handle plugin) {
        String name = plugin.get("ArtifactId").text();
        List<Handle> executions = plugin.list("Executions");
        Map<String, Handle> distinct = new LinkedHashMap<>();
        for (Handle owner : executions.isEmpty() ? Collections.singletonList(plugin) : executions) {
            Handle settings = owner.get("Configuration");
            boolean hasJava = settings.call("getChild", "java").exists()
                    || settings.call("getChild", "formats").exists();
            if (name.equals(SPRING) || name.equals(FMT) || (name.equals(SPOTLESS) && hasJava)) {
                distinct.put(settings.text(), settings);
            }
        }
        return new ArrayList<>(distinct.values());
    }

    /** For each run of a formatter, the settings that keep it to the files. */
    private static List<String> limits(String plugin, Handle project, List<Path> files) {
        List<String> limits = new ArrayList<>();
        List<Handle> roots = plugin.equals(SPOTLESS)
                ? Collections.singletonList(project.get("Basedir"))
                : project.list("TestCompileSourceRoots");
        for (Handle listed : roots) {
            Path root = Paths.get(listed.text());
            List<Path> below = files.stream()
                    .filter(it -> it.startsWith(root.normalize()))
                    .map(root.normalize()::relativize)
                    .collect(toList());
            if (below.isEmpty()) {
                continue;
            }
            if (plugin.equals(SPOTLESS)) {
                limits.add(setting("filePatterns", anyOf(below, root::resolve)));
            } else if (plugin.equals(FMT)) {
                limits.add(setting("filesPathPattern", anyOf(below, root::resolve)));
            } else {
                // Its patterns start at each root, and all but regular expressions ignore case.
                String only = "<root>" + root.toString().replace("&", "&amp;").replace("<", "&lt;") + "</root>";
                limits.add(setting("sourceDirectories", only)
                        + setting("testSourceDirectories", only)
                        + setting("includes", "<include>%regex[" + anyOf(below, it -> it) + "]</include>"));
            }
        }
        return limits;
    }

    /** A regular expression in which no character of a path means something to XML, to Maven or to a plug-in. */
    private static String anyOf(List<Path> files, UnaryOperator<Path> spelling) {
        return files.stream()
                .map(file -> spelling.apply(file).toString().codePoints()
                        .mapToObj(it -> "\\x{" + Integer.toHexString(it) + "}")
                        .collect(joining()))
                .collect(joining("|"));
    }
}
