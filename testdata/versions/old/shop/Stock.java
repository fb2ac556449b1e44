package shop;

import java.util.function.ToIntFunction;

/** Only the order of two queries changes. */
public class Stock {
    public static int surplus(ToIntFunction<String> count) {
        return count.applyAsInt("in") - count.applyAsInt("out");
    }
}
