package containers;

import java.util.NoSuchElementException;

/** A priority queue in a forest of binomial trees. Under test: insert, extractMin and delete. */
public class BinomialHeap {
    private static final class Node {
        int key;
        int degree;
        Node parent;
        /** The child of the highest degree. Its siblings follow by falling degree. */
        Node child;
        Node sibling;

        Node(int key) {
            this.key = key;
        }
    }

    /** The roots, by rising degree. */
    private Node roots;
    private int size;

    public void insert(int key) {
        unionNodes(new Node(key));
        size++;
    }

    public int extractMin() {
        if (roots == null) {
            throw new NoSuchElementException();
        }
        Node min = findMin();
        removeRoot(min);
        return min.key;
    }

    /** Removes one occurrence of the key. */
    public boolean delete(int key) {
        Node node = find(roots, key);
        if (node == null) {
            return false;
        }
        removeRoot(decrease(node));
        return true;
    }

    public int size() {
        return size;
    }

    private Node findMin() {
        Node min = roots;
        for (Node node = roots.sibling; node != null; node = node.sibling) {
            if (node.key < min.key) {
                min = node;
            }
        }
        return min;
    }

    private static Node find(Node first, int key) {
        for (Node node = first; node != null; node = node.sibling) {
            Node found = node.key == key ? node : find(node.child, key);
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    /** Treats the node's key as smaller than any other, and returns the root that it rises to. */
    private static Node decrease(Node node) {
        while (node.parent != null) {
            node.key = node.parent.key;
            node = node.parent;
        }
        return node;
    }

    private void removeRoot(Node root) {
        if (root == roots) {
            roots = root.sibling;
        } else {
            Node before = roots;
            while (before.sibling != root) {
                before = before.sibling;
            }
            before.sibling = root.sibling;
        }
        Node reversed = null;
        Node child = root.child;
        while (child != null) {
            Node next = child.sibling;
            child.parent = null;
            child.sibling = reversed;
            reversed = child;
            child = next;
        }
        unionNodes(reversed);
        size--;
    }

    /** Adds a forest, and links trees until no two have one degree. */
    private void unionNodes(Node forest) {
        roots = merge(roots, forest);
        if (roots == null) {
            return;
        }
        Node previous = null;
        Node current = roots;
        for (Node next = current.sibling; next != null; next = current.sibling) {
            if (current.degree != next.degree || next.sibling != null && next.sibling.degree == current.degree) {
                previous = current;
                current = next;
            } else if (current.key <= next.key) {
                current.sibling = next.sibling;
                adopt(current, next);
            } else {
                if (previous == null) {
                    roots = next;
                } else {
                    previous.sibling = next;
                }
                adopt(next, current);
                current = next;
            }
        }
    }

    private static Node merge(Node first, Node second) {
        if (first == null) {
            return second;
        }
        if (second == null) {
            return first;
        }
        if (first.degree <= second.degree) {
            first.sibling = merge(first.sibling, second);
            return first;
        }
        second.sibling = merge(first, second.sibling);
        return second;
    }

    private static void adopt(Node parent, Node child) {
        child.parent = parent;
        child.sibling = parent.child;
        parent.child = child;
        parent.degree++;
    }
}
