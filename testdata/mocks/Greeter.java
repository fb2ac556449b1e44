package app;

import java.io.IOException;

/** Its collaborators are arguments. */
public class Greeter {
    public String greet(Request request) {
        if (request.getParameter("debug") != null) {
            request.reject(400);
            return "no";
        }
        String name = request.getParameter("name");
        if (name == null || name.isEmpty()) {
            return "Hello";
        }
        Object visits = request.getSession().getAttribute("visits");
        if (visits instanceof Integer && (Integer) visits > 3 && "admin".equals(request.getSession().getAttribute("role"))) {
            return "Welcome back, " + name;
        }
        return "Hello, " + name;
    }

    public boolean isStocked(Request request) {
        return request.getBean(Books.class).count() > 0 && request.getBean(Refunds.Sales.class).paidCents("all") > 9;
    }

    public boolean isSolvent(Gateway gateway) throws IOException {
        return gateway.balance("shop") > 0;
    }

    /** Whether the mocks are called depends on the machine. */
    public int unstableLogOut(Request request, int code) {
        if (System.getenv("LOG_OUT") == null) {
            request.reject(request.isSecure() ? 1 : 2);
        }
        return code + 1;
    }
}
