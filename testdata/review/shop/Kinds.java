package shop;

public final class Kinds {
    public static final int READ = 11;
    public static final int WRITE = 12;
    public static final int DELETE = 13;
    public static final int PING = 14;
}
