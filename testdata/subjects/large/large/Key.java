package large;

/** More constants than a test is offered. */
public final class Key {
    public static final Key A0 = new Key(); public static final Key A1 = new Key();
    public static final Key B0 = new Key(); public static final Key B1 = new Key();
    public static final Key C0 = new Key(); public static final Key C1 = new Key();
    public static final Key D0 = new Key(); public static final Key D1 = new Key();
    public static final Key E0 = new Key(); public static final Key E1 = new Key();
    public static final Key F0 = new Key(); public static final Key F1 = new Key();
    public static final Key G0 = new Key(); public static final Key G1 = new Key();
    public static final Key H0 = new Key(); public static final Key H1 = new Key();
    public static final Key I0 = new Key(); public static final Key I1 = new Key();
    public static final Key J0 = new Key(); public static final Key J1 = new Key();
    public static final Key K0 = new Key(); public static final Key K1 = new Key();
    public static final Key L0 = new Key(); public static final Key L1 = new Key();
    public static final Key WIDTH = new Key();

    private Key() {}
}
