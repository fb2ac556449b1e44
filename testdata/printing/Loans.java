package library;

import java.nio.file.Path;
import java.util.Optional;

/** What the class that the printer's tests build is compiled against. */
class Loans {
    void lend(long id, String reader) { }

    void export(Path folder) { }
}

class Book {
    Book(String title) { }
}

interface BookRepository {
    Optional<Book> findById(long id);

    void save(Book book);
}
