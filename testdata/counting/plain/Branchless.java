package counting;

import java.io.File;

public class Branchless {
    public String name() {
        return "x";
    }

    public long size(String path) {
        return new File(path).getTotalSpace();
    }

    public boolean isThere() {
        return new File("absent").exists();
    }
}
