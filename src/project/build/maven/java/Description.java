package suitesmith.maven;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** A project's effective POM. What only the running build knows goes into properties, with a line for each value. */
final class Description {
    private final Handle session;
    private final Handle project;
    private final Handle model;

    /** Keeps the plug-ins as they are now. */
    Description(Handle session, Handle project) {
        this.session = session;
        this.project = project;
        model = project.get("Model").call("clone");
        Properties given = (Properties) session.get("UserProperties").value;
        for (String name : given.stringPropertyNames()) {
            if (name.matches("[A-Za-z][\\w.-]*")) {
                model.call("addProperty", name, given.getProperty(name));
            }
        }
        put("formats", Boolean.toString(Formatters.areIn(project)));
    }

    /** Call it after the build, whose plug-ins add roots and resources. */
    void write(Path file) {
        model.get("Build").call("setResources", project.get("Resources"));
        model.get("Build").call("setTestResources", project.get("TestResources"));
        put("base", project.get("Basedir").text());
        put("repository", session.get("LocalRepository").get("Basedir").text());
        put("sources", lines(project.list("CompileSourceRoots")));
        put("testSources", lines(project.list("TestCompileSourceRoots")));
        put("dependencies", dependencies());
        put("jdk", jdk());
        List<Handle> poms = new ArrayList<>();
        for (Handle at = project; at.exists(); at = at.get("Parent")) {
            poms.add(at.get("File"));
        }
        put("poms", lines(poms));
        StringWriter xml = new StringWriter();
        model.call("setModelEncoding", "UTF-8");
        Handle.create("org.apache.maven.model.io.xpp3.MavenXpp3Writer").call("write", xml, model);
        try {
            Files.createDirectories(file.getParent());
            Files.write(file, xml.toString().getBytes(UTF_8));
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }

    /** Each is "group:artifact file". A POM or a native library is on no class path. */
    private String dependencies() {
        return project.list("Artifacts").stream()
                .filter(it -> it.get("ArtifactHandler").call("isAddedToClasspath").value.equals(true))
                .map(it -> it.get("GroupId").text() + ":" + it.get("ArtifactId").text() + " " + it.get("File").text())
                .collect(joining("\n"));
    }

    /** Surefire takes its own toolchain, else the build's, else the JDK that runs Maven. */
    private String jdk() {
        session.call("setCurrentProject", project);
        Handle manager = session.get("Container").call("lookup", "org.apache.maven.toolchain.ToolchainManager");
        Handle settings = Plugins.find(project, "maven-surefire-plugin").get("Configuration");
        Map<String, String> wanted = new HashMap<>();
        for (Handle demand : settings.call("getChild", "jdkToolchain").list("Children")) {
            wanted.put(demand.get("Name").text(), demand.get("Value").text());
        }
        List<Handle> toolchains = new ArrayList<>();
        if (!wanted.isEmpty()) {
            toolchains.addAll(manager.call("getToolchains", session, "jdk", wanted).elements());
        }
        toolchains.add(manager.call("getToolchainFromBuildContext", "jdk", session));
        Handle java = toolchains.get(0).call("findTool", "java");
        return java.exists()
                ? Paths.get(java.text()).getParent().getParent().toString()
                : System.getProperty("java.home");
    }

    private void put(String name, String value) {
        model.call("addProperty", "suitesmith." + name, value);
    }

    private static String lines(List<Handle> values) {
        return values.stream().map(Handle::text).collect(joining("\n"));
    }
}
