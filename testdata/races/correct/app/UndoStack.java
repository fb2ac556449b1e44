package app;

import java.util.concurrent.atomic.AtomicReference;

/** A lock-free stack of edit ids. */
public final class UndoStack {
    private static final class Node {
        final int edit;
        final Node next;

        Node(int edit, Node next) {
            this.edit = edit;
            this.next = next;
        }
    }

    private final AtomicReference<Node> top = new AtomicReference<>();

    public void push(int edit) {
        Node head;
        do {
            head = top.get();
        } while (!top.compareAndSet(head, new Node(edit, head)));
    }

    /** Returns null if the stack is empty. */
    public Integer pop() {
        while (true) {
            Node head = top.get();
            if (head == null) {
                return null;
            }
            if (top.compareAndSet(head, head.next)) {
                return head.edit;
            }
        }
    }

    public boolean isEmpty() {
        return top.get() == null;
    }
}
