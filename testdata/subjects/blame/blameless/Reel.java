package blame.blameless;

public class Reel {
    private final int size;

    public Reel(int size) {
        this(size, 1);
    }

    public Reel(int size, int step) {
        assert size > 0;
        this.size = size * step;
    }

    public static Reel of(int size) {
        return new Reel(size);
    }

    public int turns(int length) {
        return turns(length, 0);
    }

    public int turns(int length, int spare) {
        assert length >= 0;
        return length + spare + size;
    }
}
