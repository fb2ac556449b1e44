package org.apache.maven.execution;

/** Only for the compiler. */
public interface MavenSession {}
