package shared;

public class Cell {
    public static final Cell ORIGIN = new Cell();

    final int[] offsets = new int[1];

    private Cell() {}
}
