import app.Warehouse;
import org.jetbrains.lincheck.datastructures.Operation;

public class WarehouseOperations {
    private final Warehouse subject = new Warehouse();

    @Operation
    public int restock() {
        return subject.restock();
    }

    @Operation
    public boolean reserve() {
        return subject.reserve();
    }

    @Operation
    public boolean cancel() {
        return subject.cancel();
    }

    @Operation
    public int reserved() {
        return subject.reserved();
    }
}
