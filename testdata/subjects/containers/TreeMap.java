package containers;

/**
 * A map in a red-black tree. Under test: put and remove.
 * Mirrored cases share their code, so each helper takes the side on which it works.
 */
public class TreeMap {
    private static final class Entry {
        int key;
        int value;
        boolean red = true;
        Entry parent;
        Entry left;
        Entry right;

        Entry(int key, int value) {
            this.key = key;
            this.value = value;
        }
    }

    private Entry root;
    private int size;

    /** Returns whether the key is new. */
    public boolean put(int key, int value) {
        Entry parent = null;
        boolean onLeft = false;
        for (Entry entry = root; entry != null; entry = child(entry, onLeft)) {
            if (key == entry.key) {
                entry.value = value;
                return false;
            }
            parent = entry;
            onLeft = key < entry.key;
        }
        Entry added = new Entry(key, value);
        link(parent, onLeft, added);
        fixAfterInsertion(added);
        size++;
        return true;
    }

    public boolean remove(int key) {
        Entry entry = find(key);
        if (entry == null) {
            return false;
        }
        deleteEntry(entry);
        size--;
        return true;
    }

    public int getOrDefault(int key, int fallback) {
        Entry entry = find(key);
        return entry == null ? fallback : entry.value;
    }

    public int size() {
        return size;
    }

    private Entry find(int key) {
        Entry entry = root;
        while (entry != null && key != entry.key) {
            entry = key < entry.key ? entry.left : entry.right;
        }
        return entry;
    }

    private void fixAfterInsertion(Entry entry) {
        while (isRed(entry.parent)) {
            Entry parent = entry.parent;
            Entry grandparent = parent.parent;
            boolean onLeft = isLeftChild(parent);
            Entry uncle = child(grandparent, !onLeft);
            grandparent.red = true;
            if (isRed(uncle)) {
                parent.red = false;
                uncle.red = false;
                entry = grandparent;
            } else {
                Entry middle = parent;
                if (isLeftChild(entry) != onLeft) {
                    rotateUp(entry);
                    middle = entry;
                }
                rotateUp(middle);
                middle.red = false;
                break;
            }
        }
        root.red = false;
    }

    private void deleteEntry(Entry entry) {
        if (entry.left != null && entry.right != null) {
            Entry successor = entry.right;
            while (successor.left != null) {
                successor = successor.left;
            }
            entry.key = successor.key;
            entry.value = successor.value;
            entry = successor;
        }
        Entry heir = entry.left != null ? entry.left : entry.right;
        if (heir != null) {
            heir.red = false;
        } else {
            fixAfterDeletion(entry);
        }
        link(entry.parent, isLeftChild(entry), heir);
    }

    /** Rebalances as if the paths through the entry had one black entry fewer. */
    private void fixAfterDeletion(Entry entry) {
        while (entry != root && !entry.red) {
            Entry parent = entry.parent;
            boolean onLeft = isLeftChild(entry);
            Entry sibling = child(parent, !onLeft);
            if (sibling.red) {
                sibling.red = false;
                parent.red = true;
                rotateUp(sibling);
                sibling = child(parent, !onLeft);
            }
            Entry near = child(sibling, onLeft);
            Entry far = child(sibling, !onLeft);
            if (isRed(far)) {
                far.red = false;
            } else if (isRed(near)) {
                rotateUp(near);
                sibling = near;
            } else {
                sibling.red = true;
                entry = parent;
                continue;
            }
            sibling.red = parent.red;
            parent.red = false;
            rotateUp(sibling);
            return;
        }
        entry.red = false;
    }

    /** Puts the entry in its parent's place, and the parent below it. */
    private void rotateUp(Entry entry) {
        Entry parent = entry.parent;
        boolean onLeft = isLeftChild(entry);
        link(parent.parent, isLeftChild(parent), entry);
        link(parent, onLeft, child(entry, !onLeft));
        link(entry, !onLeft, parent);
    }

    private void link(Entry parent, boolean onLeft, Entry child) {
        if (parent == null) {
            root = child;
        } else if (onLeft) {
            parent.left = child;
        } else {
            parent.right = child;
        }
        if (child != null) {
            child.parent = parent;
        }
    }

    private static Entry child(Entry parent, boolean onLeft) {
        return onLeft ? parent.left : parent.right;
    }

    private static boolean isLeftChild(Entry entry) {
        return entry.parent != null && entry.parent.left == entry;
    }

    private static boolean isRed(Entry entry) {
        return entry != null && entry.red;
    }
}
