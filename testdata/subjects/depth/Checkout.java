package depth;

import java.io.IOException;

/** Its collaborator must first ask for a retry, and then accept. */
public class Checkout {
    public enum Outcome {
        PAID,
        PAID_ON_RETRY,
        DECLINED,
        UNREACHABLE
    }

    private static final int CREATED = 201;
    private static final int UNAVAILABLE = 503;

    private final Gateway gateway;

    public Checkout(Gateway gateway) {
        this.gateway = gateway;
    }

    public Outcome pay(String customer, int cents) {
        try {
            int status = gateway.charge(customer, cents);
            if (status == CREATED) {
                return Outcome.PAID;
            }
            if (status == UNAVAILABLE && gateway.charge(customer, cents) == CREATED) {
                return Outcome.PAID_ON_RETRY;
            }
            return Outcome.DECLINED;
        } catch (IOException e) {
            return Outcome.UNREACHABLE;
        }
    }
}
