package compiling.other;

public class Date {
    public static class Entry {}
}
