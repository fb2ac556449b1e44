package explain;

/** A sorted list, and methods that depend on the shape of a heap. */
public class Chain {
    static class Link {
        int key;
        Link next;

        int weight() {
            return 1;
        }
    }

    static class Heavy extends Link {
        int load;

        @Override
        int weight() {
            return load;
        }
    }

    static final class Marked extends Link {}

    interface Rule {
        boolean allows(int key);
    }

    static final class Even implements Rule {
        @Override
        public boolean allows(int key) {
            return key % 2 == 0;
        }
    }

    private Link head;

    boolean repOk() {
        for (Link link = head; link != null && link.next != null; link = link.next) {
            if (link.key >= link.next.key) {
                return false;
            }
        }
        return true;
    }

    int gap() {
        if (head == null || head.next == null) {
            return 0;
        }
        return head.key < head.next.key ? 1 : -1;
    }

    int size() {
        int size = 0;
        for (Link link = head; link != null; link = link.next) {
            size++;
        }
        return size;
    }

    static boolean isPair(Link a) {
        return a.next != a && a.next.next == a;
    }

    static int overwritten(Link a, Link b) {
        a.key = 1;
        b.key = 2;
        return a.key;
    }

    static int weigh(Link a) {
        return a.weight();
    }

    static int cleared(Link a) {
        a.next = null;
        return a.next == null ? 1 : 0;
    }

    static int firstKey(Link[] links) {
        return links[0].key;
    }

    static void store(Link[] links, Link link) {
        links[0] = link;
    }

    static boolean ask(Rule rule) {
        return rule.allows(4);
    }

    static Chain ofOne() {
        Chain chain = new Chain();
        chain.head = new Link();
        return chain;
    }

    int stamp(Link link) {
        link.key = 7;
        return head.key;
    }

    static class Cell<T> {
        T item;
        Cell<T> next;
    }

    static int unpack(Cell<? extends Link> cell) {
        return cell.next.item.key;
    }

    static int both(Cell<String> name, Cell<Link> link) {
        return name.item.length() + link.item.key;
    }

    static int peek(Cell<?> cell) {
        return cell.item instanceof Heavy ? 1 : 0;
    }
}
