package compiling.shadow;

public class String {}
