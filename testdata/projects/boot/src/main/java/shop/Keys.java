package shop;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.springframework.stereotype.Repository;

@Repository
public class Keys {
    private final DataSource source;

    public Keys(DataSource source) {
        this.source = source;
    }

    public int callsLeft(String key) {
        try (Connection connection = source.getConnection();
                PreparedStatement query = connection.prepareStatement("select * from api_key where id = ?")) {
            query.setString(1, key);
            try (ResultSet row = query.executeQuery()) {
                boolean isValid = row.next() && !row.getBoolean("revoked");
                return isValid ? Math.max(0, row.getInt("quota") - row.getInt("used")) : 0;
            }
        } catch (SQLException failure) {
            if ("40001".equals(failure.getSQLState())) {
                return 0;
            }
            throw new IllegalStateException(failure);
        }
    }
}
