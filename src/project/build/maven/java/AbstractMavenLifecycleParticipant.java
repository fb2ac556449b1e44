package org.apache.maven;

import org.apache.maven.execution.MavenSession;

/** Only for the compiler, since a wrapper does not say where Maven's jars are. */
public abstract class AbstractMavenLifecycleParticipant {
    protected AbstractMavenLifecycleParticipant() {}

    public abstract void afterSessionStart(MavenSession session);

    public abstract void afterProjectsRead(MavenSession session);

    public abstract void afterSessionEnd(MavenSession session);
}
