import app.MailingList;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;

@Param(name = "name", gen = IntGen.class, conf = "0:2")
public class MailingListOperations {
    private static final String[] NAMES = {"ann", "bob", "cy"};

    private final MailingList subject = new MailingList();

    @Operation
    public boolean subscribe(@Param(name = "name") int name) {
        return subject.subscribe(NAMES[name]);
    }

    @Operation
    public boolean unsubscribe(@Param(name = "name") int name) {
        return subject.unsubscribe(NAMES[name]);
    }

    @Operation
    public int size() {
        return subject.size();
    }

    @Operation
    public String header() {
        return subject.header();
    }
}
