package depth;

import java.io.IOException;

/** Has no implementation here. */
public interface Gateway {
    /** Answers with an HTTP status. */
    int charge(String customer, int cents) throws IOException;
}
