import app.Account;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;

@Param(name = "account", gen = IntGen.class, conf = "0:1")
@Param(name = "amount", gen = IntGen.class, conf = "1:5")
public class AccountOperations {
    private final Account[] accounts = {new Account(5), new Account(5)};

    @Operation
    public void deposit(@Param(name = "account") int account, @Param(name = "amount") int amount) {
        accounts[account].deposit(amount);
    }

    @Operation
    public long balance(@Param(name = "account") int account) {
        return accounts[account].balance();
    }

    @Operation
    public boolean transferTo(
            @Param(name = "account") int from,
            @Param(name = "account") int to,
            @Param(name = "amount") int amount) {
        return accounts[from].transferTo(accounts[to], amount);
    }
}
