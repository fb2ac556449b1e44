package suitesmith.maven;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.execution.MavenSession;

/** Runs inside Maven 3 or 4, on Java 8 or later. It changes the model of this one run, and no POM. */
public final class Extension extends AbstractMavenLifecycleParticipant {
    private final List<Description> descriptions = new ArrayList<>();
    private Path folder;

    public Extension() {}

    @Override
    public void afterSessionStart(MavenSession session) {
        folder = Paths.get(new Handle(session).get("UserProperties").call("get", "suitesmith.folder").text());
        try {
            Files.write(folder.resolve("started"), new byte[0]);
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }

    @Override
    public void afterProjectsRead(MavenSession session) {
        List<Path> files = filesToFormat();
        for (Handle project : new Handle(session).list("Projects")) {
            if (files.isEmpty()) {
                descriptions.add(new Description(new Handle(session), project));
                Plugins.leaveTestsAndChecksOut(project);
            } else {
                Formatters.bindAlone(project, files);
            }
        }
    }

    @Override
    public void afterSessionEnd(MavenSession session) {
        if (new Handle(session).get("Result").list("Exceptions").isEmpty()) {
            for (int at = 0; at < descriptions.size(); at++) {
                descriptions.get(at).write(folder.resolve("answers").resolve(Integer.toString(1_000_000 + at)));
            }
        }
    }

    private List<Path> filesToFormat() {
        List<Path> files = new ArrayList<>();
        Path list = folder.resolve("files");
        try {
            if (Files.exists(list)) {
                for (String file : new String(Files.readAllBytes(list), UTF_8).split("\0")) {
                    files.add(Paths.get(file).normalize());
                }
            }
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
        return files;
    }
}
