package shop;

public class Safe {
    public static boolean opens(long code) {
        long mixed = code;
        for (int turn = 0; turn < 200; turn++) {
            mixed = (mixed ^ mixed >>> 29) * 0x9E3779B97F4A7C15L + code;
        }
        return mixed == 42;
    }
}
