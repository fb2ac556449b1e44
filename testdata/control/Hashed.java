package control;

/** No search finds its last branch, and nothing proves that dead. */
public class Hashed {
    private static final int[] SALTS = {2, 4};

    public static boolean isKey(boolean isLong) {
        return SALTS[isLong ? 1 : 0] % 2 == 1;
    }
}
