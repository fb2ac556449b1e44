package shared;

public class Context {
    private static final ThreadLocal<String> USER = new ThreadLocal<>();

    public static String getUser() {
        return USER.get();
    }

    public static void setUser(String name) {
        USER.set(name);
    }

    public static boolean isAnonymous() {
        return USER.get() == null;
    }
}
