package app;

import java.util.List;
import java.util.Optional;

public interface Repository<T, K> {
    <S extends T> S save(S entity);

    Optional<T> findById(K id);

    List<T> findAll();

    void delete(T entity);

    long count();
}
