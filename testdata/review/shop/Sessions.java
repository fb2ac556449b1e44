package shop;

public class Sessions {
    private static final ThreadLocal<String> CURRENT = new ThreadLocal<>();

    public void setUser(String user) {
        CURRENT.set(user);
    }

    public String getUser() {
        return CURRENT.get();
    }

    public String greeting() {
        return CURRENT.get() == null ? "Sign in" : "Hello " + CURRENT.get();
    }
}
