import app.IdGenerator;
import java.lang.reflect.Field;
import org.jetbrains.lincheck.datastructures.Operation;

public class IdGeneratorOperations {
    /** Set-up calls would do the lazy initialisation before the threads start. */
    public static final int SET_UP = 0;

    /** Every run, the verifier's too, must start without an instance. */
    public IdGeneratorOperations() throws ReflectiveOperationException {
        Field instance = IdGenerator.class.getDeclaredField("instance");
        instance.setAccessible(true);
        instance.set(null, null);
    }

    @Operation
    public long nextId() {
        return IdGenerator.nextId();
    }

    @Operation
    public long next() {
        return IdGenerator.getInstance().next();
    }

    @Operation
    public long issued() {
        return IdGenerator.getInstance().issued();
    }
}
