package compiling.other;

public class Heir extends compiling.Guarded {
    @Override
    protected int level(boolean high) {
        return super.level(high);
    }
}
