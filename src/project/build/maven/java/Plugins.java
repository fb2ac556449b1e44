package suitesmith.maven;

import java.io.StringReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;

/** Changes what a project's plug-ins do. A flag could not, since a POM's own settings beat it. */
final class Plugins {
    private static final String XML = "org.codehaus.plexus.util.xml.";
    /** These judge or rewrite sources, and no class needs them. */
    private static final List<String> CHECKS = Arrays.asList(
            "animal-sniffer-maven-plugin", "apache-rat-plugin", "detekt-maven-plugin",
            "editorconfig-maven-plugin", "findbugs-maven-plugin", "fmt-maven-plugin", "forbiddenapis",
            "formatter-maven-plugin", "git-code-format-maven-plugin", "glassfish-copyright-maven-plugin",
            "googleformatter-maven-plugin", "impsort-maven-plugin", "ktlint-maven-plugin", "license-maven-plugin",
            "maven-checkstyle-plugin", "maven-java-formatter-plugin", "maven-license-plugin", "maven-pmd-plugin",
            "modernizer-maven-plugin", "prettier-maven-plugin", "qulice-maven-plugin", "rewrite-maven-plugin",
            "sortpom-maven-plugin", "spotbugs-maven-plugin", "spotless-maven-plugin",
            "spring-javaformat-maven-plugin", "tidy-maven-plugin", "xml-format-maven-plugin");

    private Plugins() {}

    /** An outdated or unformatted suite must not stand in the way of a new one. */
    static void leaveTestsAndChecksOut(Handle project) {
        // The compilers of other languages obey this too.
        ((Properties) project.get("Properties").value).setProperty("maven.test.skip", "true");
        for (Handle plugin : project.list("BuildPlugins")) {
            String name = plugin.get("ArtifactId").text();
            if (CHECKS.contains(name)) {
                plugin.call("setExecutions", new ArrayList<>());
            }
            for (Handle execution : plugin.list("Executions")) {
                Handle settings = execution.get("Configuration");
                List<?> goals = (List<?>) execution.get("Goals").value;
                if (name.equals("maven-compiler-plugin") && goals.contains("testCompile")) {
                    execution.call("setConfiguration", overridden(settings, setting("skip", "true")));
                } else if (goals.contains("testResources") && !settings.call("getChild", "skip").exists()) {
                    execution.call("setConfiguration", overridden(settings, setting("skip", "false")));
                }
            }
        }
    }

    /** Null if the project has none of this name. */
    static Handle find(Handle project, String name) {
        return project.list("BuildPlugins").stream()
                .filter(it -> it.get("ArtifactId").text().equals(name))
                .findFirst()
                .orElse(new Handle(null));
    }

    /** An element that takes the place of the POM's, with all that this has in it. */
    static String setting(String name, String xml) {
        return "<" + name + " combine.self='override'>" + xml + "</" + name + ">";
    }

    static Handle overridden(Handle configuration, String settings) {
        StringReader xml = new StringReader("<configuration>" + settings + "</configuration>");
        Handle ours = Handle.type(XML + "Xpp3DomBuilder").call("build", xml);
        return Handle.type(XML + "Xpp3Dom").call("mergeXpp3Dom", ours, configuration);
    }
}
