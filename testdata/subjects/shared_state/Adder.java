package shared;

public class Adder {
    public static void add() {
        Registry.count++;
    }
}
