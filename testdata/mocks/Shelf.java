package app;

/** A stub of its collaborator has to override a generic method. */
public class Shelf {
    public interface Store<T> {
        <S extends T> S keep(S item);

        int count();
    }

    public interface Notes extends Store<StringBuilder> {}

    public String state(Notes notes) {
        return notes.count() > 3 ? "busy" : "calm";
    }
}
