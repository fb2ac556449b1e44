import org.apache.log4j.Appender;
import org.apache.log4j.helpers.AppenderAttachableImpl;
import org.apache.log4j.varia.NullAppender;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;

@Param(name = "index", gen = IntGen.class, conf = "0:2")
public class AppenderAttachableImplOperations {
    private static final String[] NAMES = {"a", "b", "c"};
    private static final Appender[] APPENDERS = {named(0), named(1), named(2)};

    private final AppenderAttachableImpl subject = new AppenderAttachableImpl();

    @Operation
    public void addAppender(@Param(name = "index") int index) {
        subject.addAppender(APPENDERS[index]);
    }

    @Operation
    public int appendLoopOnAppenders() {
        // A NullAppender ignores the event.
        return subject.appendLoopOnAppenders(null);
    }

    @Operation
    public boolean getAllAppenders() {
        // The enumeration is live, so walking it would not be one call.
        return subject.getAllAppenders() != null;
    }

    @Operation
    public String getAppender(@Param(name = "index") int index) {
        Appender found = subject.getAppender(NAMES[index]);
        return found == null ? null : found.getName();
    }

    @Operation
    public boolean isAttached(@Param(name = "index") int index) {
        return subject.isAttached(APPENDERS[index]);
    }

    @Operation
    public void removeAllAppenders() {
        subject.removeAllAppenders();
    }

    @Operation
    public void removeAppender(@Param(name = "index") int index) {
        subject.removeAppender(APPENDERS[index]);
    }

    @Operation
    public void removeAppenderByName(@Param(name = "index") int index) {
        subject.removeAppender(NAMES[index]);
    }

    private static Appender named(int index) {
        Appender appender = new NullAppender();
        appender.setName(NAMES[index]);
        return appender;
    }
}
