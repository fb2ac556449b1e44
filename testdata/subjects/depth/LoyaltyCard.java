package depth;

/** A reward takes 40 calls of one method. */
public class LoyaltyCard {
    private static final int STAMPS_FOR_REWARD = 40;

    private int stamps;

    public void stamp() {
        stamps++;
    }

    public boolean redeem() {
        if (stamps < STAMPS_FOR_REWARD) {
            return false;
        }
        stamps -= STAMPS_FOR_REWARD;
        return true;
    }

    public int stamps() {
        return stamps;
    }
}
