package app;

public interface Request {
    interface Session {
        Object getAttribute(String name);

        void invalidate();
    }

    String getParameter(String name);

    Session getSession();

    <T> T getBean(Class<T> type);

    boolean isSecure();

    void reject(int status);
}
