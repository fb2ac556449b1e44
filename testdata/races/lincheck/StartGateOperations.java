import app.StartGate;
import org.jetbrains.lincheck.datastructures.Operation;

public class StartGateOperations {
    private final StartGate subject = new StartGate();

    @Operation(blocking = true)
    public void awaitOpen() throws InterruptedException {
        subject.awaitOpen();
    }

    @Operation
    public void open() {
        subject.open();
    }

    @Operation
    public boolean isOpen() {
        return subject.isOpen();
    }

    /** The sequential behaviour; a call that would block throws. */
    public static class Model {
        private boolean open;

        public void awaitOpen() {
            if (!open) {
                throw new UnsupportedOperationException();
            }
        }

        public void open() {
            open = true;
        }

        public boolean isOpen() {
            return open;
        }
    }
}
