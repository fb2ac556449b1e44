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

    public static String quote(boolean twice) {
        return Meter.release(Meter.borrow().append(twice ? "''" : "'"));
    }
}
