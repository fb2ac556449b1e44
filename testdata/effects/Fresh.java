import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Writes to new objects, and writes that only look like them. */
class Fresh implements Cloneable {
    private final List<String> names = new ArrayList<>();
    private int[] cells = new int[4];
    private int size;
    Fresh next;

    Fresh() {
        names.add("first");
        cells[0] = 1;
        resize(1);
    }

    Fresh(Fresh previous) {
        previous.next = this;
    }

    private void resize(int size) {
        this.size = size;
        cells = Arrays.copyOf(cells, size);
    }

    static String describe(int n) {
        Fresh scratch = new Fresh();
        scratch.resize(n);
        StringBuilder text = new StringBuilder();
        for (String name : scratch.names) {
            text.append(name).append(scratch.size);
        }
        return text.toString();
    }

    static void eitherOne(Fresh old, boolean which) {
        (which ? old : new Fresh()).size = 0;
    }

    static void laterInLoop(Fresh old) {
        Fresh current = new Fresh();
        for (int i = 0; i < 2; i++) {
            current.size = i;
            current = same(old);
        }
    }

    static void inHandler(Fresh old, int n) {
        Fresh current = old;
        try {
            n = 1 / n;
            current = new Fresh();
        } catch (ArithmeticException e) {
            current.size = n;
        }
    }

    static void throughField(Fresh old) {
        Fresh holder = new Fresh();
        holder.next = old;
        holder.next.size = 0;
    }

    void throughClone() throws CloneNotSupportedException {
        ((Fresh) super.clone()).cells[0] = 2;
    }

    private static Fresh same(Fresh fresh) {
        return fresh;
    }
}
