import java.io.Serializable;
import java.util.*;
import java.util.function.*;

public class Language {
    enum Colour { RED, GREEN { @Override int weight() { return 2; } }, BLUE; int weight() { return 1; } }
    interface Named { default String name() { return "named" + secret(); } private int secret() { return 7; } }
    interface Titled extends Named { default String name() { return "titled/" + Named.super.name(); } }
    static class Both implements Named, Titled {}
    static class Sheep implements Cloneable {
        int[] wool = {1};
        Sheep copy() throws CloneNotSupportedException { return (Sheep) clone(); }
    }
    static class Goat { Object copy() throws CloneNotSupportedException { return clone(); } }
    static class Broken { static int value = Integer.parseInt("x"); }
    static class Order { static final StringBuilder LOG = new StringBuilder(); }
    static class Base { static { Order.LOG.append("base "); } }
    static class Derived extends Base { static { Order.LOG.append("derived"); } }
    private int hidden = 5;
    class Inner { int peek() { return hidden++; } }

    static String thrown(Runnable action) {
        try {
            action.run();
            return "nothing";
        } catch (RuntimeException | Error e) {
            return e.getClass().getName();
        }
    }

    static int sum(int... values) { int sum = 0; for (int v : values) sum += v; return sum; }
    static int bottomless(int depth) { return bottomless(depth + 1) + 1; }

    public static Object concatenation() {
        Object nothing = null;
        byte b = -3;
        char c = '\u20ac';
        long l = Long.MIN_VALUE;
        return "a" + b + c + l + nothing + (b < 0) + "\u0001" + 1.5f * b + "\u0002" + 1e-7 * b;
    }

    public static Object lambdas() {
        long captured = 1L << 40;
        double half = 0.5;
        IntFunction<String> text = i -> i + ":" + captured + half;
        Supplier<List<String>> make = ArrayList::new;
        Function<Integer, Long> widen = Integer::longValue;
        ToLongFunction<Integer> unbox = Math::abs;
        IntFunction<int[]> array = int[]::new;
        Runnable marked = (Runnable & Serializable) () -> {};
        Supplier<Runnable> constant = () -> () -> {};
        return List.of(text.apply(3), make.get(), widen.apply(4), unbox.applyAsLong(-9),
                array.apply(2).length, marked instanceof Serializable, constant.get() == constant.get());
    }

    public static Object enums() {
        StringBuilder out = new StringBuilder();
        for (Colour colour : Colour.values()) {
            switch (colour) {
                case RED: out.append('r');
                case GREEN: out.append(colour.weight()); break;
                default: out.append(colour);
            }
        }
        return out + " " + Colour.valueOf("GREEN").getDeclaringClass() + thrown(() -> Colour.valueOf("x"));
    }

    public static Object stringSwitch() {
        String out = "";
        for (String key : new String[] {"Aa", "BB", "other"}) {
            switch (key) {
                case "Aa": out += 1; break;
                case "BB": out += 2; break;
                default: out += 0;
            }
        }
        return out;
    }

    public static Object defaultsAndNestmates() {
        Language outer = new Language();
        return new Both().name() + outer.new Inner().peek() + outer.hidden + sum() + sum(1, 2);
    }

    public static Object boxing() {
        Integer a = 127, b = 127, c = 1000, d = 1000;
        Character e = 'x', f = 'x';
        return List.of(a == b, c == d, c.equals(d), e == f, Long.valueOf(5).hashCode(), Double.valueOf(0.0).equals(-0.0));
    }

    public static Object implicitChecks() {
        int[] none = null;
        Object[] strings = new String[1];
        int zero = 0;
        return List.of(thrown(() -> none[0]++), thrown(() -> strings[1] = ""), thrown(() -> strings[0] = 1),
                thrown(() -> sum(1 / zero)), thrown(() -> sum(new int[zero - 1])),
                thrown(() -> ((Integer[]) strings).clone()), thrown(() -> { assert zero > 0; }),
                thrown(() -> System.arraycopy(strings, 0, new int[1], 0, 1)), thrown(() -> bottomless(0)));
    }

    public static Object resourcesAndFinally() {
        StringBuilder log = new StringBuilder();
        try (AutoCloseable a = () -> log.append("a"); AutoCloseable b = () -> { throw new Exception("b"); }) {
            synchronized (log) {
                throw new IllegalStateException("body", new Error("cause"));
            }
        } catch (Exception e) {
            log.append(e).append(e.getCause()).append(Arrays.toString(e.getSuppressed()));
        } finally {
            log.append("!");
        }
        return log;
    }

    public static Object initialisers() {
        new Derived();
        return Order.LOG + " " + thrown(() -> Broken.value++).endsWith("Error");
    }

    public static Object cloning() throws Exception {
        Sheep sheep = new Sheep();
        long[][] grid = new long[2][3];
        try {
            return new Goat().copy();
        } catch (CloneNotSupportedException e) {
            return List.of(sheep.copy() != sheep, sheep.copy().wool == sheep.wool, grid.clone()[1] == grid[1], e.getMessage());
        }
    }

    public static Object stackShuffles() {
        long[] longs = {1, 2};
        int[] ints = {3, 4};
        int i = 0;
        long l = longs[i++]++ + (longs[i] <<= 33) + (ints[i] = ints[i--] + i--);
        return l + Arrays.toString(longs) + Arrays.toString(ints) + i;
    }

    public static Object classQueries() {
        class Local {}
        StringBuilder out = new StringBuilder();
        for (Class<?> c : List.of(int.class, void.class, int[][].class, Map.Entry.class, Local.class,
                new Object() {}.getClass(), Colour.class, Colour.GREEN.getClass(), Both[].class)) {
            out.append(Arrays.asList(c, c.getSimpleName(), c.getCanonicalName(), c.getTypeName(), c.getModifiers(),
                    c.getSuperclass(), Arrays.asList(c.getInterfaces()), c.getComponentType(), c.isEnum(),
                    c.getEnclosingClass(), c.isAnonymousClass(), c.getPackageName(), Object.class.isAssignableFrom(c)));
        }
        return out;
    }

    public static Object reflectedArrays() {
        Object grid = java.lang.reflect.Array.newInstance(long.class, 2, 2);
        Object row = java.lang.reflect.Array.get(grid, 1);
        java.lang.reflect.Array.set(row, 0, 'a');
        java.lang.reflect.Array.setInt(row, 1, -1);
        return Arrays.deepToString((Object[]) grid) + java.lang.reflect.Array.getDouble(row, 0)
                + thrown(() -> java.lang.reflect.Array.getInt(row, 0)) + thrown(() -> java.lang.reflect.Array.getLength(""));
    }

    public static Object plainCollections() {
        Map<String, Integer> hashed = new HashMap<>();
        for (int i = 0; i < 20; i++) hashed.merge("k" + i * i % 13, i, Integer::sum);
        List<Integer> list = new ArrayList<>(hashed.values());
        list.sort(Comparator.reverseOrder());
        return hashed + " " + new TreeMap<>(hashed) + list + Math.max(Math.sqrt(2), Math.abs(-1));
    }
}
