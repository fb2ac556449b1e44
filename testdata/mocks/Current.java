package app;

public final class Current {
    public interface User {
        boolean hasRole(String role);
    }

    private static final ThreadLocal<User> USER = new ThreadLocal<>();

    private Current() {}

    public static User user() {
        return USER.get();
    }

    static void enter(User user) {
        USER.set(user);
    }
}
