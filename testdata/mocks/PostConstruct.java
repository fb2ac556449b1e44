package app;

public @interface PostConstruct {}
