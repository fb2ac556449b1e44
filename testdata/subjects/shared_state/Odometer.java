package shared;

/** A number inside state that has a getter and a setter. It is no reference, however large. */
public class Odometer {
    private static int[] metres = {7};

    public static int[] getMetres() {
        return metres;
    }

    public static void setMetres(int[] all) {
        metres = all;
    }

    public static int forbiddenDrive() {
        return metres[0] = 2_000_000_000;
    }

    public static int twice(int n) {
        return 2 * n;
    }
}
