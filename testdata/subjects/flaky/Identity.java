package flaky;

import java.util.HashSet;
import java.util.Set;

public class Identity {
    enum Colour { RED, GREEN, BLUE, BLACK, WHITE }

    public static int unstableHash(boolean ofEnum) {
        return ofEnum ? Colour.RED.hashCode() : new Object().hashCode();
    }

    public static String unstableText(boolean ofArray) {
        return "at " + (ofArray ? new int[0] : new Object());
    }

    public static String unstableOrder(boolean all) {
        return colours(all ? 5 : 4).toString();
    }

    public static int size(boolean all) {
        return colours(all ? 5 : 4).size();
    }

    private static Set<Colour> colours(int count) {
        Set<Colour> colours = new HashSet<>();
        for (int i = 0; i < count; i++) {
            colours.add(Colour.values()[i]);
        }
        return colours;
    }
}
