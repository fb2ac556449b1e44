package compiling.other;

/** Hands out types that only this package sees. */
public class Factory {
    static class Product {}

    static class Failure extends RuntimeException {}

    public static Product make() {
        return new Product();
    }

    public static Product fail() {
        throw new Failure();
    }
}
