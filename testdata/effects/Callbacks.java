import java.util.*;

/** Flows that pass through library code. Each `write...` defines what its `read...` uses. */
class Callbacks {
    static class Digits extends AbstractList<Integer> {
        int length;

        @Override public Integer get(int index) { return index; }
        @Override public int size() { return length; }
        @Override public void add(int index, Integer digit) { length++; }
    }

    static class Key {
        int id;

        @Override public boolean equals(Object other) { return other instanceof Key key && key.id == id; }
        @Override public int hashCode() { return id; }
        @Override public String toString() { return "key" + id; }
    }

    record Pair(Key key, int n) {}

    private final Set<Key> keys = new HashSet<>();
    private final Map<String, String> recent = new LinkedHashMap<>(4, 1, true);
    private final String[] words = new String[1];
    private final List<String> wordView = Arrays.asList(words);
    private final StringBuilder log = new StringBuilder();
    private final Formatter formatter = new Formatter(log);
    private int sign;
    private int weight;
    private final Set<String> sorted = new TreeSet<>((x, y) -> sign * x.compareTo(y));
    private final Comparator<String> byWeight = Comparator.comparingInt(x -> weight);

    static void fill(List<Integer> list) { list.add(1); }
    static void fillOwnList() { fill(new ArrayList<>()); }

    static void writeInherited(Digits digits) { digits.length = 1; }
    static boolean readInherited(Digits digits) { return digits.contains(1); }

    static void writeCopied(Digits digits) { digits.length = 1; }
    static Object readCopied(Digits digits) { return new ArrayList<>(digits); }

    static void writeIterated(Digits digits) { digits.length = 1; }
    static boolean readIterated(Iterator<Integer> digits) { return digits.hasNext(); }

    static void writeHashed(Key key) { key.id = 1; }
    boolean readHashed(Key key) { return keys.contains(key); }

    static void writePrinted(Key key) { key.id = 1; }
    static String readPrinted(List<Key> keys) { return "all: " + keys; }

    static void writeFormatted(Key key) { key.id = 1; }
    static String readFormatted(Key key) { return String.format("%s", key); }

    static void writeComponent(Key key) { key.id = 1; }
    static int readComponent(Pair pair) { return pair.hashCode(); }

    void writeComparator() { sign = 1; }
    boolean readComparator(String word) { return sorted.add(word); }

    void writeRetained() { weight = 1; }
    int readRetained() { return byWeight.compare("a", "b"); }

    void writeOrder() { recent.get("a"); }
    String readOrder() { return recent.keySet().iterator().next(); }

    void writeArray() { words[0] = "a"; }
    String readArray() { return wordView.get(0); }

    void writeView() { wordView.set(0, "a"); }
    String readView() { return words[0]; }

    void writeWrapper() { formatter.format("a"); }
    int readWrapper() { return log.length(); }

    static void writeDefault() { Locale.setDefault(Locale.ROOT); }
    static Locale readDefault() { return Locale.getDefault(); }
}
