package shop;

public class Accounts {
    public interface Users {
        boolean exists(String email);
        void save(User user);
    }

    public interface Hasher {
        String hash(String password);
    }

    public interface Mailer {
        void send(String recipient, String subject);
    }

    private final Users users;
    private final Hasher hasher;
    private final Mailer mailer;

    public Accounts(Users users, Hasher hasher, Mailer mailer) {
        this.users = users;
        this.hasher = hasher;
        this.mailer = mailer;
    }

    public void register(String email, String password) {
        if (users.exists(email)) {
            return;
        }
        User user = new User();
        user.setEmail(email);
        user.setDigest(hasher.hash(password));
        users.save(user);
        mailer.send(email, "Welcome");
    }
}
