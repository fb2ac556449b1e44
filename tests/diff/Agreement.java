import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Prints each method of the class Pairs that does not do the same in two folders of classes. */
final class Agreement {
    private static final int RUNS = 600;
    private static final int[] INTS = {0, 1, -1, 2, 3, -3, 4, 7, 100, Integer.MAX_VALUE, Integer.MIN_VALUE};
    private static final double[] DOUBLES = {0.0, -0.0, 1, -2.5, 0.1, 1e308, Double.NaN, Double.POSITIVE_INFINITY};

    private Agreement() {}

    public static void main(String[] folders) throws Exception {
        Class<?> old = load(folders[0]);
        Class<?> fresh = load(folders[1]);
        for (Method method : old.getDeclaredMethods()) {
            if (method.getName().matches("m\\d+")) {
                Method twin = fresh.getMethod(method.getName(), int.class, int.class, double.class, int[].class, fresh);
                for (int seed = 0; seed < RUNS; seed++) {
                    if (!run(method, new Random(seed * 7919L)).equals(run(twin, new Random(seed * 7919L)))) {
                        System.out.println(method.getName());
                        break;
                    }
                }
            }
        }
    }

    private static Class<?> load(String folder) throws Exception {
        return new URLClassLoader(new URL[] {Path.of(folder).toUri().toURL()}, null).loadClass("Pairs");
    }

    /** The outcome, and all the state afterwards. Any two inputs of one type may be one object. */
    private static List<Object> run(Method method, Random random) throws ReflectiveOperationException {
        Class<?> type = method.getDeclaringClass();
        int[][] arrays = {null, ints(random), ints(random)};
        Object[] objects = {null, type.getConstructor().newInstance(), type.getConstructor().newInstance()};
        for (Object object : List.of(objects[1], objects[2])) {
            type.getField("f").set(object, number(random));
            type.getField("g").set(object, arrays[random.nextInt(3)]);
        }
        type.getField("s").set(null, number(random));
        StringBuilder log = new StringBuilder();
        type.getField("log").set(null, log);
        List<Object> seen = new ArrayList<>();
        try {
            seen.add(method.invoke(objects[1], number(random), number(random), DOUBLES[random.nextInt(DOUBLES.length)],
                    arrays[random.nextInt(3)], objects[random.nextInt(3)]));
        } catch (InvocationTargetException thrown) {
            seen.add(thrown.getCause().getClass());
        }
        seen.addAll(List.of(log.toString(), Arrays.deepToString(arrays), type.getField("s").get(null)));
        seen.addAll(List.of(type.getField("f").get(objects[1]), type.getField("f").get(objects[2])));
        return seen;
    }

    private static int number(Random random) {
        return INTS[random.nextInt(INTS.length)];
    }

    private static int[] ints(Random random) {
        return random.ints(random.nextInt(5)).map(any -> number(random)).toArray();
    }
}
