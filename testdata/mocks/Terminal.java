package app;

import java.io.IOException;

/** It makes a collaborator for its subclasses. */
public abstract class Terminal {
    protected int load() throws IOException {
        return new Link(7).ask("load");
    }
}
