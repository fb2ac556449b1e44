package control;

import java.io.IOException;

/** No run gets to its branch. */
public class Shelled {
    public static boolean succeeds(boolean runs) throws IOException, InterruptedException {
        return runs && new ProcessBuilder("true").start().waitFor() == 0;
    }
}
