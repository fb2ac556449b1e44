package app;

public @interface GeneratedValue {}
