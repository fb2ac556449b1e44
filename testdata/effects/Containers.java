import java.util.*;

/** Library objects and arrays in fields. */
class Containers {
    private final List<String> a = new ArrayList<>();
    private final List<String> b = newList();
    private final Map<String, String> map = new HashMap<>();
    private final int[] left = new int[2];
    private final int[] right = new int[2];
    private final List<String> given;
    private final List<String> twin;
    private final List<String> otherTwin;
    private Iterator<String> cursor;
    private int visits;

    Containers(List<String> given) {
        this.given = given;
        twin = otherTwin = new ArrayList<>();
    }

    private static List<String> newList() {
        return new LinkedList<>();
    }

    private static void append(List<String> list, String item) {
        list.add(item);
    }

    void addA(String item) { a.add(item); }
    void addB(String item) { append(b, item); }
    void addBToA() { a.addAll(b); }
    int sizeA() { return a.size(); }
    int sizeB() { return b.size(); }
    void addGiven(String item) { given.add(item); }
    int sizeGiven() { return given.size(); }
    void addTwin(String item) { twin.add(item); }
    int sizeOtherTwin() { return otherTwin.size(); }
    void clearKeys() { map.keySet().clear(); }
    String look(String key) { return map.get(key); }
    void dropFirstOfA() { Iterator<String> items = a.iterator(); items.next(); items.remove(); }
    String firstOfA() { return a.iterator().next(); }
    String advance() { return cursor.next(); }
    void sortA() { Collections.sort(a); }
    void visitA() { a.forEach(item -> visits++); }
    void shift() { System.arraycopy(left, 0, right, 0, 1); }
    void fillLeft() { Arrays.fill(left, 1); }
    int firstLeft() { return left[0]; }
    static int firstOf(int[] any) { return any[0]; }
    static void clear(long[] any) { any[0] = 0; }
    static String shout(String text, Integer n) { return text.trim().repeat(n) + n; }
}
