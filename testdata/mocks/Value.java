package app;

public @interface Value {
    String value();
}
