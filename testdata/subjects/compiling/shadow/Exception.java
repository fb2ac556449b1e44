package compiling.shadow;

public class Exception extends java.lang.Exception {}
