package compiling.shadow;

public class Object {
    public interface Listener {
        boolean accepts(java.lang.Object event);

        void close();
    }

    public java.lang.Object[] wrap(Object other) {
        return other == null ? new java.lang.Object[0] : new java.lang.Object[] {other};
    }

    public int tell(Listener listener) {
        return listener.accepts(this) ? 1 : 0;
    }
}
