package blame.guilty;

public class Base {
    public int split(int parts) {
        return 100 / parts;
    }
}
