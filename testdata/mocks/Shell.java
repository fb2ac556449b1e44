package app;

import java.io.IOException;

/** No test may get into it. */
public class Shell {
    public static int run(String command) throws IOException, InterruptedException {
        return new ProcessBuilder(command).start().waitFor();
    }
}
