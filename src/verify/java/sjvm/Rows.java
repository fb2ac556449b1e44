package suitesmith.sjvm;

import java.lang.annotation.Annotation;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.BaseStream;

/** The arguments for each run of a parameterised test. */
final class Rows {
    private static final int MAX_ROWS = 200;
    private static final Map<Class<?>, Class<?>> BOXES = Map.of(
            boolean.class, Boolean.class, byte.class, Byte.class, short.class, Short.class, char.class, Character.class,
            int.class, Integer.class, long.class, Long.class, float.class, Float.class, double.class, Double.class);

    interface Instance {
        Object make() throws Throwable;
    }

    private final Class<?> owner;
    private final Method test;
    private final Instance instance;
    private final Class<?>[] types;
    private final List<Object[]> rows = new ArrayList<>();

    private Rows(Class<?> owner, Method test, Instance instance) {
        this.owner = owner;
        this.test = test;
        this.instance = instance;
        this.types = test.getParameterTypes();
    }

    static List<Object[]> of(Class<?> owner, Method test, Instance instance) throws Throwable {
        Rows found = new Rows(owner, test, instance);
        for (Annotation annotation : test.getAnnotations()) {
            found.read(annotation);
        }
        if (found.rows.isEmpty() && Marks.has(test, "ParameterizedTest")) {
            throw new IllegalStateException("its source is unknown");
        }
        return found.rows.isEmpty() ? List.<Object[]>of(new Object[0]) : found.rows;
    }

    private void read(Annotation source) throws Throwable {
        switch (Marks.nameOf(source)) {
            case "ValueSource":
                for (Method element : source.annotationType().getDeclaredMethods()) {
                    addEach(Marks.invoke(element, source));
                }
                break;
            case "NullSource":
                add((Object) null);
                break;
            case "NullAndEmptySource":
                add((Object) null);
                add(empty(types[0]));
                break;
            case "EmptySource":
                add(empty(types[0]));
                break;
            case "CsvSource":
                readTable(source);
                break;
            case "EnumSource":
                readConstants(source);
                break;
            case "MethodSource":
                String[] names = Marks.element(source, "value", new String[0]);
                for (String name : names.length == 0 ? new String[] {""} : names) {
                    readFactory(name.isEmpty() ? test.getName() : name);
                }
                break;
            case "Test":
                readProvider(Marks.element(source, "dataProvider", ""));
                break;
            default:
                break;
        }
    }

    private static Object empty(Class<?> type) {
        return type.isArray() ? Array.newInstance(type.getComponentType(), 0)
                : type == Set.class ? Set.of() : type == Map.class ? Map.of() : type == String.class ? "" : List.of();
    }

    private void readTable(Annotation source) throws Throwable {
        char single = Marks.element(source, "delimiter", '\0');
        String delimiter = single != 0 ? String.valueOf(single) : Marks.element(source, "delimiterString", "");
        List<String> nulls = List.of(Marks.element(source, "nullValues", new String[0]));
        List<String> lines = new ArrayList<>(List.of(Marks.element(source, "value", new String[0])));
        Marks.element(source, "textBlock", "").lines()
                .filter(it -> !it.isBlank() && !it.trim().startsWith("#"))
                .forEach(lines::add);
        boolean hasTitles = Marks.element(source, "useHeadersInDisplayName", false);
        char quote = Marks.element(source, "quoteCharacter", '\'');
        for (String line : lines.subList(hasTitles ? 1 : 0, lines.size())) {
            List<String> cells = cells(line, delimiter.isEmpty() ? "," : delimiter, quote);
            cells.replaceAll(it -> it == null || nulls.contains(it) ? null : it);
            add(cells.toArray());
        }
    }

    /** A cell that is empty and has no quotes is null. */
    private static List<String> cells(String line, String delimiter, char quote) {
        List<String> cells = new ArrayList<>();
        String mark = String.valueOf(quote);
        boolean isQuoted = false;
        int start = 0;
        for (int at = 0; at <= line.length(); at++) {
            if (at == line.length() || !isQuoted && line.startsWith(delimiter, at)) {
                String cell = line.substring(Math.min(start, at), at).trim();
                boolean hasQuotes = cell.length() > 1 && cell.startsWith(mark) && cell.endsWith(mark);
                cells.add(hasQuotes ? cell.substring(1, cell.length() - 1).replace(mark + mark, mark)
                        : cell.isEmpty() ? null : cell);
                start = at + delimiter.length();
            } else if (line.charAt(at) == quote && line.substring(Math.min(start, at), at).trim().matches("(" + mark + ".*)?")) {
                isQuoted = !isQuoted;
            }
        }
        return cells;
    }

    private void readConstants(Annotation source) throws Throwable {
        Class<?> named = Marks.<Class<?>>element(source, "value", types[0]);
        List<String> names = List.of(Marks.element(source, "names", new String[0]));
        String mode = String.valueOf(Marks.<Object>element(source, "mode", "INCLUDE"));
        for (Object constant : (named.getSimpleName().equals("NullEnum") ? types[0] : named).getEnumConstants()) {
            String name = ((Enum<?>) constant).name();
            boolean isNamed = mode.equals("MATCH_ALL") ? names.stream().allMatch(name::matches)
                    : mode.startsWith("MATCH") ? names.stream().anyMatch(name::matches) : names.contains(name);
            if (names.isEmpty() || isNamed != (mode.equals("EXCLUDE") || mode.equals("MATCH_NONE"))) {
                add(constant);
            }
        }
    }

    private void readFactory(String name) throws Throwable {
        String[] parts = name.replace("()", "").split("#");
        for (Method method : Marks.methods(parts.length > 1 ? Class.forName(parts[0]) : owner)) {
            if (method.getName().equals(parts[parts.length - 1]) && method.getParameterCount() == 0) {
                addResultOf(method);
            }
        }
    }

    private void readProvider(String name) throws Throwable {
        for (Method method : name.isEmpty() ? List.<Method>of() : Marks.methods(owner)) {
            Annotation provider = Marks.find(method, "DataProvider");
            if (provider != null && (method.getName().equals(name) || Marks.element(provider, "name", "").equals(name))) {
                addResultOf(method);
            }
        }
    }

    private void addResultOf(Method factory) throws Throwable {
        addEach(Marks.invoke(factory, Modifier.isStatic(factory.getModifiers()) ? null : instance.make()));
    }

    private void addEach(Object all) throws Throwable {
        List<Object> elements = new ArrayList<>();
        for (int i = 0; all.getClass().isArray() && i < Array.getLength(all); i++) {
            elements.add(Array.get(all, i));
        }
        Iterator<?> each = all instanceof BaseStream ? ((BaseStream<?, ?>) all).iterator()
                : all instanceof Iterable ? ((Iterable<?>) all).iterator()
                : all instanceof Iterator ? (Iterator<?>) all : elements.iterator();
        while (each.hasNext() && rows.size() < MAX_ROWS) {
            Object row = each.next();
            if (isA(row, "Arguments")) {
                add((Object[]) Marks.call(row, "get"));
            } else {
                add(row instanceof Object[] ? (Object[]) row : new Object[] {row});
            }
        }
    }

    private static boolean isA(Object value, String name) {
        return value != null && Marks.lineage(value.getClass()).stream()
                .anyMatch(it -> it.getName().startsWith("org.junit.") && it.getSimpleName().equals(name));
    }

    private void add(Object... cells) throws Throwable {
        Object[] row = Arrays.copyOf(cells, Math.min(cells.length, types.length), Object[].class);
        for (int i = 0; i < row.length; i++) {
            Object cell = isA(row[i], "Named") ? Marks.call(row[i], "getPayload") : row[i];
            boolean needsParsing = cell instanceof String && !types[i].isInstance(cell);
            row[i] = needsParsing ? parse((String) cell, BOXES.getOrDefault(types[i], types[i])) : cell;
        }
        rows.add(row);
    }

    private static Object parse(String text, Class<?> type) throws Throwable {
        if (type == Character.class) {
            return text.charAt(0);
        } else if (type == Class.class) {
            return Class.forName(text);
        }
        Object[] argument = {Number.class.isAssignableFrom(type) ? text.replace("_", "") : text};
        for (String name : List.of("decode", "valueOf", "parse", "fromString", "of", "getInstance", "forName")) {
            for (Method method : type.getDeclaredMethods()) {
                boolean takesText = method.getParameterCount() == 1 && method.getParameterTypes()[0].isInstance(text);
                if (method.getName().equals(name) && Modifier.isStatic(method.getModifiers()) && takesText) {
                    return method.invoke(null, argument);
                }
            }
        }
        Constructor<?> constructor = type.getConstructor(String.class);
        return constructor.newInstance(argument);
    }
}
