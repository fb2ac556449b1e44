import java.util.Arrays;
import java.util.List;
import org.apache.log4j.spi.ThrowableInformation;
import org.jetbrains.lincheck.datastructures.Operation;

public class ThrowableInformationOperations {
    /** Set-up calls would do the lazy initialisation before the threads start. */
    public static final int SET_UP = 0;

    private static final Throwable CAUSE = cause();

    private final ThrowableInformation subject = new ThrowableInformation(CAUSE);

    @Operation
    public boolean getThrowable() {
        return subject.getThrowable() == CAUSE;
    }

    @Operation
    public List<String> getThrowableStrRep() {
        return Arrays.asList(subject.getThrowableStrRep());
    }

    /** A fixed trace keeps the text the same in every run. */
    private static Throwable cause() {
        Throwable cause = new Exception("failed");
        StackTraceElement frame = new StackTraceElement("Main", "run", "Main.java", 1);
        cause.setStackTrace(new StackTraceElement[] {frame});
        return cause;
    }
}
