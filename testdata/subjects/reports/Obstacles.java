package reports;

import java.io.File;

/** Each method has branches that stay open for a reason of their own. */
public class Obstacles {
    public static int infeasible(int n) {
        return n > 10 && n < 5 ? 1 : 0;
    }

    public static int files(boolean look) {
        if (look) {
            return describe(new File("settings").getTotalSpace());
        }
        return 0;
    }

    private static int describe(long length) {
        return length > 100 ? 2 : 1;
    }

    public static int clock() {
        return System.nanoTime() < 0 ? 1 : 0;
    }

    public static int slow(boolean flag) {
        int sum = 0;
        for (int i = 0; i < 3_000; i++) {
            sum += i;
        }
        return flag ? sum : 0;
    }

    public static int argument(Pass pass) {
        if (pass == null) {
            return 0;
        }
        return pass.level() > 3 ? 2 : 1;
    }

    public static int dependency(int n) {
        return Dependency.size() > n ? 1 : 0;
    }

    public static int asserts(int n) {
        assert n != 7;
        return n;
    }

    public static int uncredited(int n) {
        int[] none = {};
        if (n == 1) {
            n = none[0];
        }
        return n;
    }

    private static int unused(int n) {
        return n > 0 ? 1 : 0;
    }

    public static int handler(String text) {
        long length = new File("settings").getTotalSpace();
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException e) {
            return length > 0 ? 1 : 0;
        }
    }
}
