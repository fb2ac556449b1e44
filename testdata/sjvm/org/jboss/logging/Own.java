package org.jboss.logging;

/** The project's own code, in the package of a logging library. */
public class Own {
    public static void rotate() {
        if (System.getenv("LOG") != null) new java.io.File("absent").delete();
    }
}
