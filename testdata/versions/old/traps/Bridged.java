package traps;

public class Bridged extends Base {}
