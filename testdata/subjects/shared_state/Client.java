package shared;

/** Nothing in its own suite shows which of its calls leave a trace. */
public class Client {
    public static void forbiddenHit() {
        Meter.hit();
    }

    public static void forbiddenSee() {
        Meter.see("client");
    }

    public static int unstableSerial(boolean negated) {
        return negated ? -Meter.serial() : Meter.serial();
    }

    public static Cell origin() {
        return Cell.ORIGIN;
    }

    /** Only a test that passes the constant makes this change static state. */
    public static boolean shift(Cell cell) {
        if (cell == null) {
            return false;
        }
        cell.offsets[0]++;
        return true;
    }

    public static String quote(boolean twice) {
        return Meter.release(Meter.borrow().append(twice ? "''" : "'"));
    }
}
