package counting;

/** In source, no two of its stubs have one class. */
public abstract class Handle {
    public abstract void release();

    public boolean isLike(Handle other) {
        return getClass() == other.getClass();
    }
}
