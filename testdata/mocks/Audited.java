package app;

public abstract class Audited {
    @Autowired private Notifier notifier;

    protected void audit(String what) {
        notifier.broadcast("audit", what);
    }
}
