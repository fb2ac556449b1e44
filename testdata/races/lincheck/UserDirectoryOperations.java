import app.UserDirectory;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;

@Param(name = "name", gen = IntGen.class, conf = "0:2")
@Param(name = "id", gen = IntGen.class, conf = "1:3")
public class UserDirectoryOperations {
    private static final String[] NAMES = {"ann", "bob", "cy"};

    private final UserDirectory subject = new UserDirectory();

    @Operation
    public boolean register(@Param(name = "name") int name, @Param(name = "id") int id) {
        return subject.register(NAMES[name], id);
    }

    @Operation
    public boolean unregister(@Param(name = "name") int name) {
        return subject.unregister(NAMES[name]);
    }

    @Operation
    public int idOf(@Param(name = "name") int name) {
        return subject.idOf(NAMES[name]);
    }
}
