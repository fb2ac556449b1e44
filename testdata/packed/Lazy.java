package packed;

/** A library's class, whose text is made by code that cannot be read. */
public class Lazy {
    static final Lazy NONE = new Lazy();

    private Lazy() {}

    static Object another() {
        return new Lazy();
    }

    @Override
    public String toString() {
        try {
            return (String) Lazy.class.getMethods()[0].invoke(this);
        } catch (ReflectiveOperationException e) {
            return "?";
        }
    }
}
