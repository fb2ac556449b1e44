package thesis;

/** Each method but the last keeps a search from being complete, in its own way. */
public class Gaps {
    private final Object[] shelves = {"a", null, "c"};

    public int loops(int times) {
        int sum = 0;
        for (int i = 0; i < times; i++) {
            sum += i;
        }
        return sum;
    }

    public boolean pins(int shelf) {
        return shelves[shelf] == null;
    }

    public void hangs(int key) {
        while (key == 7) {
            shelves[0] = null;
        }
    }

    public int switches(int key) {
        switch (key) {
            case 1:
            case 2:
                return 10;
            case 5:
                return 20;
            default:
                return key == 5 ? 30 : 100 / key;
        }
    }
}
