import app.SymbolTable;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;

@Param(name = "name", gen = IntGen.class, conf = "0:2")
@Param(name = "index", gen = IntGen.class, conf = "0:2")
public class SymbolTableOperations {
    private static final String[] NAMES = {"ann", "bob", "cy"};

    private final SymbolTable subject = new SymbolTable();

    @Operation
    public int intern(@Param(name = "name") int name) {
        return subject.intern(NAMES[name]);
    }

    @Operation
    public String nameOf(@Param(name = "index") int index) {
        return subject.nameOf(index);
    }

    @Operation
    public void clear() {
        subject.clear();
    }
}
