package blame.guilty;

public class Derived extends Base {
    public int half(int parts) {
        return split(parts) / 2;
    }
}
