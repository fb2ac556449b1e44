import app.Credits;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;

@Param(name = "count", gen = IntGen.class, conf = "1:3")
public class CreditsOperations {
    public static final int THREADS = 3;

    private final Credits subject = new Credits();

    @Operation
    public void grant(@Param(name = "count") int count) {
        subject.grant(count);
    }

    @Operation(blocking = true)
    public void spend() throws InterruptedException {
        subject.spend();
    }

    @Operation
    public long available() {
        return subject.available();
    }

    /** The sequential behaviour; a call that would block throws. */
    public static class Model {
        private long available;

        public void grant(int count) {
            available += count;
        }

        public void spend() {
            if (available == 0) {
                throw new UnsupportedOperationException();
            }
            available--;
        }

        public long available() {
            return available;
        }
    }
}
