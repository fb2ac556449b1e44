package compiling;

abstract class BridgesBase<T> {
    public abstract BridgesBase<T> copy(T name);

    public int inherited(T value) {
        return value == null ? 0 : 1;
    }
}
