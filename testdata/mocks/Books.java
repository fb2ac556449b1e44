package app;

import java.util.List;

public interface Books extends Repository<Book, Long> {
    List<? extends Book> findByTitle(String title, int limit);
}
