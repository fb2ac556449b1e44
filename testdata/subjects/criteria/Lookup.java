package criteria;

public class Lookup {
    public static int at(int[] table, int index) {
        return table[index];
    }

    public static String text(Object value) {
        return (String) value;
    }

    public static int[] table(int size) {
        if (size > 100) {
            throw new IllegalArgumentException("too large");
        }
        return new int[size];
    }
}
