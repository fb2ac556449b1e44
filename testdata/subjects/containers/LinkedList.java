package containers;

import java.util.NoSuchElementException;

/** A doubly linked ring with a header. Under test: add, remove and removeLast. */
public class LinkedList {
    private static final class Node {
        final int value;
        Node previous = this;
        Node next = this;

        Node(int value) {
            this.value = value;
        }
    }

    private final Node header = new Node(0);
    private int size;

    public void add(int value) {
        addBefore(header, new Node(value));
    }

    /** Removes the first occurrence of the value. */
    public boolean remove(int value) {
        for (Node node = header.next; node != header; node = node.next) {
            if (node.value == value) {
                unlink(node);
                return true;
            }
        }
        return false;
    }

    public int removeLast() {
        Node last = header.previous;
        if (last == header) {
            throw new NoSuchElementException();
        }
        unlink(last);
        return last.value;
    }

    public int size() {
        return size;
    }

    private void addBefore(Node successor, Node node) {
        node.previous = successor.previous;
        node.next = successor;
        successor.previous.next = node;
        successor.previous = node;
        size++;
    }

    private void unlink(Node node) {
        node.previous.next = node.next;
        node.next.previous = node.previous;
        size--;
    }
}
