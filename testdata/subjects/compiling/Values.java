package compiling;

/** Values that are hard to write down, as results and as arguments. */
public class Values {
    public static double number(int kind) {
        switch (kind) {
            case 0: return Double.NaN;
            case 1: return -0.0;
            case 2: return Double.NEGATIVE_INFINITY;
            case 3: return Double.MIN_VALUE;
            default: return 1e300 / 3;
        }
    }

    public static float[] floats(boolean odd) {
        return odd ? new float[] {Float.NaN, -0.0f, 0.1f} : new float[0];
    }

    public static long smallest(boolean wide) {
        return wide ? Long.MIN_VALUE : Integer.MIN_VALUE;
    }

    public static char letter(int kind) {
        return kind == 0 ? '\'' : kind == 1 ? '\n' : kind == 2 ? '\\' : '\ud800';
    }

    public static String text(int kind) {
        switch (kind) {
            case 0: return "say \"hi\" */";
            case 1: return "\\u000a";
            case 2: return "\udc00 alone\0";
            case 3: return "\\é\r\n";
            default: return new String(new char[70_000]);
        }
    }

    public static String sentence(boolean wanted) {
        return wanted
                ? "A sentence that is too long to share a line with the call that returns it, so it needs a variable."
                : "";
    }

    public static boolean isNaN(double value) {
        return value != value;
    }

    public static int classify(String text) {
        return "\"\\u0022".equals(text) ? 1 : "\ud800".equals(text) ? 2 : 0;
    }
}
