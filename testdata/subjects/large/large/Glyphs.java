package large;

/** Two initialisers, one inside the other, that each take more than a path may. */
public class Glyphs {
    private static final int[] WIDTHS = new int[5_000_000];
    private static final int COUNT = Kerning.PAIRS.length;

    private static class Kerning {
        static final int[] PAIRS = new int[5_000_000];
    }

    public static int width(boolean isKerned) {
        return isKerned ? COUNT : WIDTHS[0];
    }
}
