package compiling;

/** The test respells {@code clazz} as a keyword, and {@code _dash_} with hyphens, in the class files. */
public class Names {
    public static class Odd_dash_Type {}

    public int clazz = 1;

    public int get_dash_size() {
        return 2;
    }

    public int clazz() {
        return 3;
    }

    public Odd_dash_Type odd() {
        return new Odd_dash_Type();
    }

    public Object disguised(boolean present) {
        return present ? odd() : null;
    }

    public int append(StringBuilder a_dash_b) {
        return a_dash_b.append('x').length() > 1 ? 1 : 0;
    }

    public int größe(int maß) {
        return maß < 0 ? -1 : 1;
    }

    public int 𝒳$(int 数) {
        return 数 < 0 ? -1 : 1;
    }

    public int price€(int amount) {
        return amount < 0 ? -1 : 1;
    }

    public static int yield(int amount) {
        return amount < 0 ? -1 : 1;
    }
}
