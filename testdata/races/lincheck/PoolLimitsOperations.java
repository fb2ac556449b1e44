import app.PoolLimits;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;

@Param(name = "value", gen = IntGen.class, conf = "1:5")
public class PoolLimitsOperations {
    private final PoolLimits subject = new PoolLimits();

    @Operation
    public boolean setMin(@Param(name = "value") int value) {
        return subject.setMin(value);
    }

    @Operation
    public boolean setMax(@Param(name = "value") int value) {
        return subject.setMax(value);
    }

    @Operation
    public int min() {
        return subject.min();
    }

    @Operation
    public int max() {
        return subject.max();
    }
}
