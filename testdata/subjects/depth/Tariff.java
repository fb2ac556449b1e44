package depth;

/** An abstract class with no subclass here. */
public abstract class Tariff {
    private final int minimumCharge;

    protected Tariff(int minimumCharge) {
        if (minimumCharge < 0) {
            throw new IllegalArgumentException("the minimum charge is negative");
        }
        this.minimumCharge = minimumCharge;
    }

    protected abstract int centsPerMinute();

    protected abstract boolean isOffPeak(int hour);

    public long charge(int hour, int minutes) {
        if (hour < 0 || hour > 23) {
            throw new IllegalArgumentException("no such hour");
        }
        long cents = (long) minutes * centsPerMinute();
        if (isOffPeak(hour) && cents > 1000) {
            cents /= 2;
        }
        return cents < minimumCharge ? minimumCharge : cents;
    }
}
