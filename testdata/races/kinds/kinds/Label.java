package kinds;

/** Another thread can see its hash half done. That rests on the identity of its class. */
public final class Label {
    private int hash;

    public int code() {
        if (hash == 0) {
            hash = 17;
            hash = 37 * hash + getClass().hashCode();
        }
        return hash;
    }
}
