package compiling;

import compiling.other.Assertions;
import java.util.Map;

/** Types that share a simple name. */
public class SameNames {
    public static class Date {}

    public int count(java.util.Date first, compiling.other.Date second, Date third) {
        return (first == null ? 0 : 1) + (second == null ? 0 : 1) + (third == null ? 0 : 1);
    }

    public int entries(Map.Entry<String, String> first, compiling.other.Date.Entry second) {
        return (first == null ? 0 : 1) + (second == null ? 0 : 1);
    }

    /** A variable named after this parameter would hide the package. */
    public int hide(StringBuilder compiling, java.util.Date first, compiling.other.Date second) {
        return compiling.append('x').length() > 1 && first != null && second != null ? 1 : 0;
    }

    public boolean has(Assertions assertions) {
        return assertions != null;
    }
}
