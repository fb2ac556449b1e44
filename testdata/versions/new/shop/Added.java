package shop;

public class Added {}
