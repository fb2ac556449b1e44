package depth;

import java.util.LinkedHashMap;
import java.util.Map;

/** Only its builder makes one. */
public final class Request {
    public enum Method {
        GET,
        POST
    }

    private final Method method;
    private final String path;
    private final String body;
    private final Map<String, String> headers;

    private Request(Builder builder) {
        method = builder.method;
        path = builder.path;
        body = builder.body;
        headers = new LinkedHashMap<>(builder.headers);
    }

    public static Builder builder() {
        return new Builder();
    }

    public boolean isCacheable() {
        return method == Method.GET && !headers.containsKey("Authorization");
    }

    public int contentLength() {
        return body == null ? 0 : body.length();
    }

    public String requestLine() {
        return method + " " + path;
    }

    public static final class Builder {
        private final Map<String, String> headers = new LinkedHashMap<>();
        private Method method = Method.GET;
        private String path;
        private String body;

        private Builder() {}

        public Builder method(Method method) {
            this.method = method;
            return this;
        }

        public Builder path(String path) {
            if (!path.startsWith("/")) {
                throw new IllegalArgumentException("the path is not absolute");
            }
            this.path = path;
            return this;
        }

        public Builder header(String name, String value) {
            headers.put(name, value);
            return this;
        }

        public Builder body(String body) {
            this.body = body;
            return this;
        }

        public Request build() {
            if (path == null) {
                throw new IllegalStateException("there is no path");
            }
            if (body != null && method != Method.POST) {
                throw new IllegalStateException("only POST has a body");
            }
            return new Request(this);
        }
    }
}
