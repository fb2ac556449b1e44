package app;

public @interface Autowired {}
