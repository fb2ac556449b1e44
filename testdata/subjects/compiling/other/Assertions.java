package compiling.other;

public class Assertions {}
