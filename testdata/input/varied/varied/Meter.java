package varied;

public abstract class Meter {
    protected int count;

    public short reading() {
        return (short) count;
    }
}
