package compiling.shadow;

public class Override {}
