package containers;

/**
 * A set in an unbalanced search tree. Under test: insert and remove.
 * With n nodes each has 2n + 1 paths, one for each place where the key can fall.
 */
public class BinSearchTree {
    private static final class Node {
        int key;
        Node left;
        Node right;

        Node(int key) {
            this.key = key;
        }
    }

    private Node root;
    private int size;

    public boolean insert(int key) {
        Node parent = null;
        boolean onLeft = false;
        for (Node node = root; node != null; node = onLeft ? node.left : node.right) {
            if (key == node.key) {
                return false;
            }
            parent = node;
            onLeft = key < node.key;
        }
        link(parent, onLeft, new Node(key));
        size++;
        return true;
    }

    public boolean remove(int key) {
        Node parent = null;
        boolean onLeft = false;
        for (Node node = root; node != null; node = onLeft ? node.left : node.right) {
            if (key == node.key) {
                link(parent, onLeft, removeNode(node));
                size--;
                return true;
            }
            parent = node;
            onLeft = key < node.key;
        }
        return false;
    }

    public int size() {
        return size;
    }

    /** Returns the subtree that takes the node's place. */
    private static Node removeNode(Node node) {
        if (node.left == null) {
            return node.right;
        }
        if (node.right == null) {
            return node.left;
        }
        Node parent = node;
        Node successor = node.right;
        while (successor.left != null) {
            parent = successor;
            successor = successor.left;
        }
        node.key = successor.key;
        if (parent == node) {
            parent.right = successor.right;
        } else {
            parent.left = successor.right;
        }
        return node;
    }

    private void link(Node parent, boolean onLeft, Node child) {
        if (parent == null) {
            root = child;
        } else if (onLeft) {
            parent.left = child;
        } else {
            parent.right = child;
        }
    }
}
