package shop;

import java.time.LocalDate;
import java.util.Objects;

public class User {
    private String email;
    private String digest;
    private LocalDate birthDate;

    public String getEmail() { return email; }
    public void setEmail(String email) { this.email = email; }
    public String getDigest() { return digest; }
    public void setDigest(String digest) { this.digest = digest; }
    public LocalDate getBirthDate() { return birthDate; }
    public void setBirthDate(LocalDate birthDate) { this.birthDate = birthDate; }

    @Override
    public boolean equals(Object other) {
        return other instanceof User && Objects.equals(email, ((User) other).email);
    }

    @Override
    public int hashCode() {
        return 31 + Objects.hashCode(email);
    }
}
