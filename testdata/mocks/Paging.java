package app;

/** The next query of the thread gets this page. */
public class Paging {
    private static final ThreadLocal<int[]> PAGE = new ThreadLocal<>();

    public static int[] start(int number, int size) {
        PAGE.set(new int[] {number, size});
        return PAGE.get();
    }
}
