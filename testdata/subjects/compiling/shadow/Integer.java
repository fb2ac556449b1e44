package compiling.shadow;

public class Integer {
    @java.lang.Override
    public int hashCode() {
        return 1;
    }
}
