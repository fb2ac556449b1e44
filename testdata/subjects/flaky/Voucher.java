package flaky;

import java.util.Date;

/** Mockito cannot fix this clock, but a date may lie far from it. */
public class Voucher {
    public static int redeem(Date start, long end) {
        if (new Date().before(start)) {
            throw new IllegalStateException("not yet");
        }
        if (System.currentTimeMillis() > end) {
            throw new IllegalStateException("expired");
        }
        return 10;
    }

    public static boolean unstableIsFresh() {
        return System.currentTimeMillis() < 2_000_000_000_000L;
    }
}
