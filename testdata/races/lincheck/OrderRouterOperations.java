import app.OrderRouter;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;

@Param(name = "sku", gen = IntGen.class, conf = "1:5")
public class OrderRouterOperations {
    private final OrderRouter subject = new OrderRouter();

    @Operation
    public int submit(@Param(name = "sku") int sku) {
        return subject.submit(sku);
    }

    @Operation
    public int total() {
        return subject.total();
    }
}
