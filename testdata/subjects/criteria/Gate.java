package criteria;

/** No test can open it, but that follows from its state, so nothing is proved. */
public class Gate {
    private static int key;

    public static int pass(int code) {
        return key == 7 ? code : 0;
    }
}
