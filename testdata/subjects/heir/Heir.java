package heir;

/** Its superclass, which has a bug, lies in another entry of the class path. */
public class Heir extends blame.guilty.Base {
    public int half(int parts) {
        return split(parts) / 2;
    }
}
